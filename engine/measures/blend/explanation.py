"""Say why a pair scored as it did, from what the scoring left in its workspace."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from semkin.engine.arrays.kernels import kernel
from semkin.engine.arrays.tables import Floats, Ints
from semkin.engine.data.inputs import ConceptRef, Input, Word, members_of
from semkin.engine.measures.blend import centroids, kinship, wholes, words
from semkin.engine.measures.blend.differences import FACTS, NO_WORD
from semkin.engine.measures.blend.encoder import Blender
from semkin.engine.measures.blend.evidence import (
    NodeIndex,
    Profiles,
    add_evidence,
    forget_words,
    gather,
    index_words,
    profile_of,
    vector_of,
)
from semkin.engine.measures.blend.kinship import KINDS_OF_EVIDENCE
from semkin.engine.measures.blend.likeness import BlendTables, likeness, opposition
from semkin.engine.measures.blend.poles import FROM, TO
from semkin.engine.measures.blend.profiles import RecordArray
from semkin.engine.measures.blend.word_pairs import is_contrary
from semkin.engine.scoring.measure import Explanation, Match
from semkin.engine.text.figures.records import LABEL, are_equal
from semkin.engine.text.terms import PROPER
from semkin.engine.text.tokens import AFTER_STOP, CAPITAL

MOST_MATCHES = 200
"""Beyond these, the smallest shares are reported as one."""
_MOST_SENSES, _MOST_SHARED, _MOST_LISTED = 3, 3, 12
PAIR = np.array([0]), np.array([1])
_PENALTIES = (
    "One side denies what the other states",
    "Numbers that differ or are missing count against the match",
    "The same words have changed places",
)
_RELATIONS = {
    kinship.SYNONYM: "same concept",
    kinship.OPPOSED: "opposites",
    kinship.COGNATE: "same root",
    kinship.NARROWER: "is a kind of",
    kinship.BROADER: "is more general than",
    kinship.COUSIN: "are kinds of one thing",
}
_WEAK_EVIDENCE, _CLOSE_COUSINS = 0.15 * kinship.FULL**2, 0.4 * kinship.FULL**2

Reason = tuple[str, list[int]]
"""A relation in words, and the concepts that it goes through."""
MentionPair = tuple[int | None, int | None]
"""The mentions that a share of the score belongs to. The right one may instead be one of these."""
_VECTORS, _MODEL = -1, -2


@kernel
def _evidence_on(pair: RecordArray, profiles: Profiles) -> tuple[Ints, float]:
    """The evidence on two words: a row for each of the left one's marks, then a row for all of
    them. And how far the words are opposites."""
    a, b = profile_of(profiles, pair[0]), profile_of(profiles, pair[1])
    evidence = np.zeros((a.mark_count + 1, KINDS_OF_EVIDENCE), np.int32)
    for at in range(a.mark_count):
        for mark in b.marks[: b.mark_count]:
            if mark >> 8 == a.marks[at] >> 8:
                add_evidence(evidence, at, a.marks[at], mark)
                add_evidence(evidence, a.mark_count, a.marks[at], mark)
    return evidence, opposition(evidence[-1])


@kernel
def _unaided(
    tables: BlendTables, pair: RecordArray, profiles: Profiles, is_full: bool, index: NodeIndex
) -> float:
    """The likeness of two words without their embeddings."""
    first, a, b = pair[:1], profile_of(profiles, pair[0]), profile_of(profiles, pair[1])
    index_words(index, first, profiles, is_full)
    gather(index, len(first), b, is_full)
    forget_words(index, first, profiles, is_full)
    cosine = index.evidence[0, kinship.SHARED] * vector_of(a, is_full)[1] * vector_of(b, is_full)[1]
    return likeness(tables, pair[0], pair[1], cosine, index.evidence[0], is_full)


@kernel
def _are_contrary(pair: RecordArray) -> bool:
    return is_contrary(pair[0], pair[1])


@kernel
def _are_equal(pair: RecordArray) -> bool:
    return are_equal(pair[0], pair[1])


def explain_best_match(blender: Blender, a: Input, b: Input) -> Explanation:
    explainer = Explainer(blender, a, b)
    _, (by_centroid,) = blender.parts(explainer.encoded, explainer.encoded, *PAIR)
    explainer.add_alignment(1 - by_centroid)
    if by_centroid:
        explainer.add_centroids(by_centroid)
    explainer.lower_by_facts()
    return explainer.explanation()


def differences_between(blender: Blender, a: Input, b: Input, score: float) -> list[str]:
    """A note on the facts that differ, if any do, and on what they take off this score."""
    explainer = Explainer(blender, a, b)
    explainer.add((None, None), score)
    explainer.lower_by_facts()
    return explainer.notes


def relation_between(blender: Blender, a: str, b: str) -> tuple[str, tuple[ConceptRef, ...]]:
    """Of two words or phrases, with the concepts that it goes through."""
    explainer = Explainer(blender, a, b)
    relation, via = explainer.reason(*explainer.encoded.lists.offsets[:2].tolist())
    return relation, tuple(map(blender.knowledge.ref, via))


class Explainer:
    """Gathers the shares of a score, one part of it at a time."""

    def __init__(self, blender: Blender, a: Input, b: Input) -> None:
        self._blender = blender
        self._reading = blender.matcher.read([a, b])
        self._written = ["\n".join(members_of(given)) for given in (a, b)]
        self.encoded = blender.encode_reading(self._reading)
        self._words = self.encoded.lists.words
        start, middle, end = self._reading.offsets.tolist()
        self._sides = range(start, middle), range(middle, end)
        self._profiles, self._is_full = Profiles(blender.stored, self.encoded.lists.fresh), False
        self._shares: dict[MentionPair, float] = {}
        self._likeness: dict[MentionPair, float] = {}
        self.notes: list[str] = []

    def explanation(self) -> Explanation:
        ranked = sorted(self._shares, key=lambda link: -self._shares[link])
        matches = [self._match(link) for link in ranked[:MOST_MATCHES]]
        if rest := sum(self._shares[link] for link in ranked[MOST_MATCHES:]):
            matches.append(Match(None, None, rest, "many smaller matches"))
        if not matches:
            self.notes.append(
                "No word is like any on the other side, so there is nothing to go on."
            )
        left, right = ([*map(self._word, side)] for side in self._sides)
        matches.sort(key=lambda match: -match.share)
        return Explanation(left, right, matches, self.notes + list(self._guesses()))

    def add_alignment(self, part: float) -> None:
        """For a part of the score that is the alignment's."""
        (aligned,), _ = self._blender.parts(self.encoded, self.encoded, *PAIR)
        if not aligned * part:
            return
        self._is_full = bool(np.sum(self._words["flags"] & words.FUNCTION == 0) == 2)
        space, (lefts, rights) = self._blender.workspace, self._sides
        sides = [(lefts, rights), (rights, lefts)]
        # What each unit of coverage is worth, after the curve and the penalties.
        parts = part * aligned * space.embedded.parts / space.embedded.parts.sum()
        scale = parts[wholes.BY_ONTOLOGY] / max(space.factors[0], 1e-30) / len(sides)
        for side, (own, others) in enumerate(sides):
            unmatched = []
            for mention, partner in zip(own, space.partners[side], strict=False):
                if partner["credit"] > 0:
                    other = others[partner["place"]]
                    link = (other, mention) if side else (mention, other)
                    self.add(link, scale * partner["credit"])
                    self._likeness[link] = float(partner["likeness"])
                if partner["match"] < 0.3 and not self._words[mention]["flags"] & words.FUNCTION:
                    unmatched.append(mention)
            if unmatched:
                place = ("left", "right")[side]
                self.notes.append(f"No good match, on the {place}: {self._listed(unmatched)}.")
        for penalty, factor in zip(_PENALTIES, space.factors[1:], strict=True):
            if factor < 0.995:
                self.notes.append(f"{penalty}, which takes {1 - factor:.0%} off the score.")
        self._add_wholes(parts, False)

    def _add_wholes(self, parts: Floats, is_document: bool) -> None:
        """Each left word has its part of the product of the two texts' sums of embeddings."""
        if parts[wholes.BY_MODEL] > 0:
            self.add((None, _MODEL), parts[wholes.BY_MODEL])
        if parts[wholes.BY_VECTORS] <= 0:
            return
        lefts, rights = (self._words[side.start : side.stop] for side in self._sides)
        dots = wholes.parts_of_product(
            self._blender.tables, lefts, rights, self._profiles, is_document
        )
        _, firsts, repeats = np.unique(lefts["lemma"], return_index=True, return_inverse=True)
        # Words that count against the match take from the others' shares, in proportion.
        dots = np.bincount(repeats, dots).clip(0)
        for first, dot in zip(firsts.tolist(), dots / dots.sum(), strict=True):
            if dot > 0:
                self.add((first, _VECTORS), parts[wholes.BY_VECTORS] * dot)

    def add_centroids(self, part: float, kept: float = 1) -> None:
        """Give each left lemma its part of the dot product, beside the same word on the right."""
        self.notes.append(f"Long texts: {part:.0%} of the score compares overall topics.")
        blender = self._blender
        found, _ = blender.centroids(self.encoded, np.arange(2))
        (cosine,) = blender.cosines(self.encoded, self.encoded, *PAIR)
        (own,) = centroids.centroid_cosines(
            found, found, *PAIR, centroids.summing_space(blender.nodes)
        )
        (parts,) = part * kept * blender.document_parts(self.encoded, self.encoded, *PAIR)
        self._add_wholes(parts, True)
        if cosine <= 0:
            return
        scale = parts[wholes.BY_ONTOLOGY] / max(own, cosine)
        if own < cosine:
            self.add((None, None), scale * (cosine - max(0, own)))
        dense = np.zeros((2, blender.nodes + centroids.LITERAL_NODES))
        for text in (0, 1):
            span = slice(*found.offsets[text : text + 2])
            dense[text, found.nodes[span]] = found.values[span]
        pull = np.where(dense[0] > 0, dense[1], 0)
        pull[: blender.nodes] -= (
            found.usual[1] * blender.model.background * (dense[0, : blender.nodes] > 0)
        )
        lefts, rights = (self._words[mentions.start : mentions.stop] for mentions in self._sides)
        dots = (
            centroids.centroid_parts(blender.tables, lefts, self._profiles, pull) / found.lengths[0]
        )
        lemmas, firsts, repeats = np.unique(lefts["lemma"], return_index=True, return_inverse=True)
        dots = np.bincount(repeats, dots)
        # Words that count against the match take from the others' shares, in proportion.
        scale *= max(0, dots.sum()) / max(1e-30, dots.clip(0).sum())
        same = dict(zip(rights["lemma"][::-1].tolist(), self._sides[1][::-1], strict=True))
        for lemma, first, dot in zip(lemmas.tolist(), firsts.tolist(), dots, strict=True):
            if scale * dot > 0:
                self.add((first, same.get(lemma)), scale * dot)

    def lower_by_facts(self) -> None:
        """Name each fact that differs, and take its cost from every share so far."""
        score = np.array([sum(self._shares.values())], np.float64)
        (factor,), (places,) = self._blender.differences(self.encoded, self.encoded, *PAIR, score)
        self._shares = {link: share * float(factor) for link, share in self._shares.items()}
        named = [
            f"{fact} ({' / '.join(map(self._fact, (fact, fact), self._sides, both))})"
            for fact, both in zip(FACTS, places.tolist(), strict=True)
            if max(both) != NO_WORD
        ]
        if named:
            cost = f", which takes {1 - factor:.0%} off the score" if factor < 0.995 else ""
            self.notes.insert(0, f"They differ in {' and '.join(named)}{cost}.")

    def _fact(self, fact: str, side: range, place: int) -> str:
        """A word as written, with the rest of its figure and what denies or directs it."""
        if place == NO_WORD:
            return "none"
        found = self._words[side.start : side.stop]
        word, first, last = found[place], place, place
        is_near = (found["dimension"] == word["dimension"]) & (found["amount"] == word["amount"])
        is_near &= word["dimension"] != 0
        while last + 1 < len(found) and is_near[last + 1]:
            last += 1
        while first > 0 and is_near[first - 1]:
            first -= 1
        if fact == "direction" and not word["pole"]:
            first = max(
                np.flatnonzero(np.isin(found["pole"][:first], (FROM, TO))).tolist() or [first]
            )
        elif first > 0 and word["pole"] and len(self._reading.word(side[first]).text) == 1:  # A+
            first -= 1
        start, end = (self._reading.word(side[at]) for at in (first, last))
        text = self._written[side is self._sides[1]][start.start : end.end]
        return f"{text!r}, denied" if word["flags"] & words.IS_DENIED else repr(text)

    def add(self, link: MentionPair, share: float) -> None:
        self._shares[link] = self._shares.get(link, 0) + float(share)

    def _match(self, link: MentionPair) -> Match:
        left, right = link
        if right == _MODEL and (model := self._blender.sentence_model):
            return Match(None, None, self._shares[link], f"close in the model {model.name}")
        if right == _VECTORS and left is not None:
            relation = "near the other text in pretrained vectors"
            return Match(self._word(left), None, self._shares[link], relation)
        if left is None:
            return Match(None, None, self._shares[link], "close topics in the corpus")
        if right is None:
            return Match(self._word(left), None, self._shares[link], "fits the other text's topic")
        relation, via = self.reason(left, right)
        a, b = self._word(left, via), self._word(right, via)
        if _are_contrary(self._words[[left, right]]):
            relation += ", but one is denied"
        refs = tuple(map(self._blender.knowledge.ref, via))
        return Match(a, b, self._shares[link], relation, refs, self._likeness.get(link, 1.0))

    def reason(self, left: int, right: int) -> Reason:
        a, b = self._words[left], self._words[right]
        either, both = a["flags"] | b["flags"], a["flags"] & b["flags"]
        if a["lemma"] == b["lemma"] or a["letters"] == b["letters"]:
            senses = [] if both & words.FUNCTION else self._senses(left)[:1]
            return "same concept" if both & words.ID else "same word", senses
        if both & words.FUNCTION:
            return "same kind of function word", []
        if both & words.IN_FIGURE and _are_equal(self._words[[left, right]]):
            return "same code" if LABEL in (a["dimension"], b["dimension"]) else "same quantity", []
        if both & words.NUMERIC:
            return "same number" if a["value"] == b["value"] else "different numbers", []
        if either & words.GUESSED and a["row"] == b["row"]:
            return "likely misspelling", []
        first, second = self._profile(a), self._profile(b)
        if found := self._kinship(self._words[[left, right]]):
            return found
        if a["part_count"] + b["part_count"] > 2 and {*a["parts"]} & {*b["parts"]} - {0}:
            return "shared word", []
        tables, index, pair = self._blender.tables, self._blender.workspace.lookup, [left, right]
        unaided = _unaided(tables, self._words[pair], self._profiles, self._is_full, index)
        if 2 * unaided < self._likeness.get((left, right), 0):
            return "close in pretrained vectors", []
        if concepts := self._shared(first, second):
            return "related through", concepts
        if a["context"] and b["context"]:
            return "used in like contexts", []
        return "similar spelling" if either & words.ODD else "used in like definitions", []

    def _kinship(self, pair: RecordArray) -> Reason | None:
        """The strongest relation that two words' marks show."""
        (evidence, opposed), (a, b) = _evidence_on(pair, self._profiles), map(self._profile, pair)
        strengths = evidence[-1].tolist()
        strengths[kinship.OPPOSED] *= opposed > 0
        # A shared ancestor is the reason only where there is no other.
        kind = max(_RELATIONS, key=lambda kind: strengths[kind] * (kind != kinship.COUSIN))
        if strengths[kind] <= _WEAK_EVIDENCE:
            kind = kinship.COUSIN
            if strengths[kind] <= _CLOSE_COUSINS:
                return None
        concept = int(a["marks"][np.flatnonzero(evidence[:-1, kind] == strengths[kind])].min() >> 8)
        if kind == kinship.COUSIN:
            return _RELATIONS[kind], self._route_up(a, concept) + self._route_up(b, concept)[-2::-1]
        if kind not in (kinship.NARROWER, kinship.BROADER):
            return _RELATIONS[kind], [concept]
        route = self._route_up(a if kind == kinship.NARROWER else b, concept)
        return _RELATIONS[kind], route if kind == kinship.NARROWER else route[::-1]

    def _route_up(self, profile: Any, ancestor: int) -> list[int]:
        """A shortest chain of is-a edges from one of a word's senses to an ancestor."""
        marks = profile["marks"][: profile["mark_count"]].tolist()
        routes = [[mark >> 8] for mark in marks if mark >> 5 & 7 == kinship.SENSE]
        seen = set()
        for route in routes:
            for parent in self._blender.knowledge.whole.parents.row(route[-1]).tolist():
                if parent == ancestor:
                    return [*route, parent]
                if parent not in seen:
                    seen.add(parent)
                    routes.append([*route, parent])
        return [ancestor]

    def _shared(self, a: Any, b: Any) -> list[int]:
        """The concepts that add most to two vectors' dot product, the nearest to `a` first."""
        entries = "full" if self._is_full else "entries"
        first, second = (p[entries][p[entries] > 0].astype(np.int64) for p in (a, b))
        nodes, mine, other = np.intersect1d(first >> 8, second >> 8, return_indices=True)
        first, second = first[mine] & 255, second[other] & 255
        ranked = np.argsort(-first * second, kind="stable")
        kept = ranked[nodes[ranked] < len(self._blender.knowledge.whole)][:_MOST_SHARED]
        return [*map(int, nodes[kept[np.argsort(second[kept] / first[kept], kind="stable")]])]

    def _profile(self, word: Any) -> Any:
        row = word["row"]
        return self._blender.stored[row] if row >= 0 else self.encoded.lists.fresh[-1 - row]

    def _word(self, mention: int, via: list[int] | None = None) -> Word:
        """A mention with its commonest senses, after any that the match goes through."""
        is_function = self._words[mention]["flags"] & words.FUNCTION
        senses = [] if is_function else self._senses(mention)
        if via:
            senses.sort(key=lambda sense: sense not in via)
        refs: tuple[ConceptRef, ...] = tuple(
            map(self._blender.knowledge.ref, senses[:_MOST_SENSES])
        )
        return self._reading.word(mention, refs)

    def _senses(self, mention: int) -> list[int]:
        """The commonest first; but for a word with a capital, any names before those."""
        mentions, senses = self._reading.mentions, self._reading.senses(mention)
        is_name = mentions.traits[mentions.senses[mention] :][: len(senses)] & PROPER > 0
        if mentions.flags[mention] & (CAPITAL | AFTER_STOP) == CAPITAL:
            senses = senses[np.argsort(~is_name, kind="stable")]
        return [*map(int, senses)]

    def _listed(self, mentions: list[int]) -> str:
        texts = list(dict.fromkeys(self._reading.word(mention).text for mention in mentions))
        return ", ".join(texts[:_MOST_LISTED]) + (" and more" if texts[_MOST_LISTED:] else "")

    def _guesses(self) -> Iterator[str]:
        guessed = np.flatnonzero(self._words["flags"] & words.GUESSED).tolist()
        rows = {self._reading.word(at).text: self._words[at]["row"] for at in guessed}
        for text, row in list(rows.items())[:_MOST_LISTED]:
            yield f"Read {text!r} as {self._blender.model.spellings[row].lower()!r}."
