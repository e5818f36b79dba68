"""Say why an item scored as it did for a query: each part of the score, word by word."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from semkin.engine.arrays.tables import Ragged
from semkin.engine.data.inputs import ConceptRef, Input, Word
from semkin.engine.measures.blend.explanation import (
    MOST_MATCHES,
    differences_between,
    relation_between,
)
from semkin.engine.measures.blend.ranking import coverage
from semkin.engine.measures.blend.ranking.coverage import BACKWARD, CONTEXT, FORWARD, ORDER, VECTOR
from semkin.engine.measures.blend.ranking.encoding import RankEncoding
from semkin.engine.measures.blend.ranking.links import SAME_STEM, SAME_WORD
from semkin.engine.measures.blend.ranking.passages import LABEL
from semkin.engine.measures.blend.ranking.ranker import Ranker
from semkin.engine.measures.blend.ranking.vocabulary import (
    ABSENT_FINDING,
    CONCEPT,
    MINOR,
    NEGATED,
    QUANTITY,
)
from semkin.engine.measures.blend.ranking.weigher import MUTUAL
from semkin.engine.scoring.measure import Explanation, Match

_FIRST = np.array([0])
_ONE_PAIR = Ragged(np.array([0, 1]), np.zeros(1, np.int32))
_MOST_LISTED, _POOR_MATCH = 12, 0.3


def explanation_of(ranker: Ranker, a: Input, b: Input) -> Explanation:
    pair = _Pair(ranker, a, b)
    if ranker.combine != MUTUAL:
        return pair.explanation()
    backward = _Pair(ranker, b, a)
    found, lesser = pair.explanation(), min(pair.score, backward.score)
    if backward.score < pair.score:
        own = backward.explanation()
        found = Explanation(
            own.right, own.left, [*map(_reversed, own.matches)], backward.notes("right")
        )
    (score,) = ranker.mutual(*pair.sides, _FIRST, _FIRST, np.array([pair.score]))
    if score > lesser - 1e-12:
        return found
    matches = [replace(match, share=float(match.share * score / lesser)) for match in found.matches]
    notes = differences_between(ranker.blender, a, b, lesser)
    return replace(found, matches=matches, notes=notes + found.notes)


def _reversed(match: Match) -> Match:
    relation = _REVERSED.get(match.relation, match.relation)
    return replace(
        match, left=match.right, right=match.left, via=match.via[::-1], relation=relation
    )


_REVERSED = {"is a kind of": "is more general than", "is more general than": "is a kind of"}


class _Pair:
    def __init__(self, ranker: Ranker, a: Input, b: Input) -> None:
        self._ranker, self.sides = ranker, (ranker.encode([a]), ranker.encode([b]))
        self._queries, item = ranker.queries(self.sides[0], _FIRST), self.sides[1]
        self._linked = linked = ranker.all_links(self._queries, item, _ONE_PAIR)
        self._scored = scored = ranker.scored(self._queries, item, _ONE_PAIR, linked)
        self.score, self._cover = float(scored.scores[0]), scored.covers[0]
        self._passage, offer = (passage := int(self._cover["passage"])), ranker.offer(item)
        _, self._partners = ranker.partners(self._queries, item, _ONE_PAIR, linked)
        self._first, end = offer.passages.offsets[passage : passage + 2].tolist()
        self._weights = offer.weights[self._first : end].astype(np.float64)
        self._words = self._written(self.sides[0], a, 0), self._written(item, b, passage)

    def _written(self, encoded: RankEncoding, given: Input, passage: int) -> list[list[Word]]:
        """By word and slot. The words of a concept's name have the span of its id."""
        own = self._ranker.bundles([given])[0][passage][1]
        words = self._ranker.reader.written(own)
        if own is given:
            return words
        return [[replace(word, start=0, end=len(given)) for word in slots] for slots in words]

    def explanation(self) -> Explanation:
        matches = sorted(self._matches(), key=lambda match: -match.share)
        if rest := sum(match.share for match in matches[MOST_MATCHES:]):
            matches[MOST_MATCHES:] = [Match(None, None, rest, "many smaller matches")]
            matches.sort(key=lambda match: -match.share)
        left, right = (list(dict.fromkeys(slots[-1] for slots in side)) for side in self._words)
        return Explanation(left, right, matches, self.notes("left"))

    def _matches(self) -> Iterator[Match]:
        parts, asking = self._scored.parts[0], self._queries.asking
        # What a whole unit of each part is worth in this score.
        covered = self._cover["parts"]
        worth = np.divide(parts[: len(covered)], covered, np.zeros(len(covered)), where=covered > 0)
        shares: dict[tuple[Word, Word], float] = defaultdict(float)
        links: dict[tuple[Word, Word], int] = {}

        def add(asked: int, found: int, link: int, share: float) -> None:
            record, place = self._linked.evidence[link], int(asking.places[asked])
            a = self._words[0][place][asking.terms[asked].tolist().index(record["asked"])]
            slot = self.sides[1].passages.terms[found].tolist().index(record["found"])
            pair = a, self._words[1][found - self._first][slot]
            shares[pair] += float(share)
            links.setdefault(pair, link)

        for asked, (weight, own) in enumerate(
            zip(asking.weights, self._partners.asked, strict=False)
        ):
            if share := weight * (worth[FORWARD] * own["match"] + worth[ORDER] * own["order"]):
                add(asked, own["place"], own["link"], share)
        for found, (weight, own) in enumerate(
            zip(self._weights, self._partners.found, strict=False)
        ):
            if share := weight * worth[BACKWARD] * own["match"]:
                add(own["place"], self._first + found, own["link"], share / self._weights.sum())
        weighed, kinds = self._ranker.linker.weigh(*self.sides, self._linked.evidence)
        for (a, b), share in shares.items():
            link = links[a, b]
            relation, via = self._reason(a, b, self._linked.evidence[link], kinds[link].tolist())
            yield Match(a, b, share, relation, via, float(weighed[link]["forward"]))

        relations = {
            VECTOR: "close as wholes, in pretrained vectors",
            CONTEXT: "found among its names, its definition and its parents",
        } | {at: whole.relation for at, whole in enumerate(self._ranker.wholes, coverage.PARTS)}
        yield from (
            Match(None, None, float(parts[at]), own) for at, own in relations.items() if parts[at]
        )
        if self._cover["exact"] and (rest := self.score - float(parts.sum())) > 1e-9:
            is_label = self.sides[1].passages.roles[self._passage] == LABEL
            yield Match(
                None,
                None,
                rest,
                "the very same" if is_label else "one of its synonyms, word for word",
            )

    def _reason(
        self, a: Word, b: Word, link: np.void, evidence: list[float]
    ) -> tuple[str, tuple[ConceptRef, ...]]:
        asked, found = (side.vocabulary for side in self.sides)
        flags = int(asked.flags[link["asked"]]), int(found.flags[link["found"]])
        via: tuple[ConceptRef, ...] = ()
        if flags[0] & CONCEPT:
            ends = int(asked.concepts[link["asked"]]), int(found.concepts[link["found"]])
            route = dict.fromkeys([ends[0], int(link["ancestor"]), ends[1]])
            via = tuple(map(self._ranker.knowledge.ref, route))
            kind = "is more general than" if link["ancestor"] == ends[0] else "is a kind of"
            relation = ("same concept", kind, "are kinds of one thing")[len(route) - 1]
        elif link["sameness"] == SAME_WORD or (
            link["sameness"] != SAME_STEM and evidence[0] == max(evidence)
        ):
            is_same = asked.stems[link["asked"]] == found.stems[link["found"]]
            if flags[0] & QUANTITY:
                return "same quantity", ()
            texts = asked.text(link["asked"]), found.text(link["found"])
            if link["substitution"] > link["meaning"]:
                return "stand for each other in the ontology's synonyms", ()
            relation, via = (
                ("same word", a.concepts[:1])
                if is_same
                else relation_between(self._ranker.blender, *texts)
            )
        elif link["sameness"] == SAME_STEM:
            relation = "same root"
        else:
            relation = (
                "close in pretrained vectors" if evidence[1] > evidence[2] else "similar spelling"
            )
        return relation + ", but one is denied" * bool((flags[0] ^ flags[1]) & NEGATED), via

    def notes(self, side: str) -> list[str]:
        fit, cover, asking = self._ranker.fit, self._cover, self._queries.asking
        if not cover["is_hit"] and not self.score:
            return ["No word is like any on the other side, so there is nothing to go on."]
        is_missed = self._partners.asked["match"][: len(asking.places)] < _POOR_MATCH
        places = asking.places[is_missed & (asking.flags & (MINOR | ABSENT_FINDING) == 0)]
        missed = list(dict.fromkeys(self._words[0][place][0].text for place in places.tolist()))
        listed = ", ".join(missed[:_MOST_LISTED]) + " and more" * (len(missed) > _MOST_LISTED)
        losses = {
            "One side contradicts the other": 1
            - max(0, 1 - cover["conflict"]) ** fit.conflict_power,
            "Each side has a code or a number that the other lacks": fit.clash_loss
            * cover["clash"],
            "One side denies what the other states": fit.denial_loss * cover["denial"],
        }
        notes = (
            [f"No good match, on the {side}: {listed}."]
            if missed and asking.lengths[0] <= coverage.MOST_ASKED
            else []
        )
        return notes + [
            f"{why}, which takes {loss:.0%} off the score."
            for why, loss in losses.items()
            if loss > 0.005
        ]
