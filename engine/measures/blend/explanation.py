"""Say why a pair scored as it did, from what the scoring left in its workspace."""

from collections.abc import Iterator
from itertools import product
from typing import Any

import numpy as np

from semkin.engine.data.inputs import ConceptRef, Input, Word
from semkin.engine.measures.blend import alignment, gists, kinship, words
from semkin.engine.measures.blend.encoder import Blender
from semkin.engine.measures.blend.evidence import Profiles
from semkin.engine.scoring.measure import Explanation, Match
from semkin.engine.text.terms import PROPER
from semkin.engine.text.tokens import AFTER_STOP, CAPITAL

MOST_MATCHES = 200
"""Beyond these, the smallest shares are reported as one."""
_MOST_SENSES, _MOST_SHARED, _MOST_LISTED = 3, 3, 12
_PAIR = np.array([0]), np.array([1])
_PENALTIES = (
    "One side denies what the other states",
    "Numbers that differ or are missing count against the match",
    "Each side has a noun or a name with no close match",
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
Link = tuple[int | None, int | None]
"""The mentions that a share of the score belongs to."""


class Explainer:
    def __init__(self, blender: Blender, a: Input, b: Input, one_way: bool) -> None:
        self._blender, self._one_way = blender, one_way
        self._reading = blender.matcher.read([a, b])
        self._encoded = blender.encode_reading(self._reading)
        self._words = self._encoded.side.words
        start, middle, end = self._reading.offsets.tolist()
        self._sides = range(start, middle), range(middle, end)
        self._is_full = not one_way and np.sum(self._words["flags"] & words.FUNCTION == 0) == 2
        self._shares: dict[Link, float] = {}
        self._likeness: dict[Link, float] = {}
        self._notes: list[str] = []

    def explanation(self) -> Explanation:
        encoded = self._encoded
        (aligned,), (by_gist,) = self._blender.parts(encoded, encoded, *_PAIR, self._one_way)
        if aligned > 0:
            self._share_by_partners(aligned * (1 - by_gist))
        if by_gist > 0:
            self._share_by_gists(by_gist)
            self._notes.append(f"Long texts: {by_gist:.0%} of the score compares overall topics.")
        ranked = sorted(self._shares, key=lambda link: -self._shares[link])
        matches = [self._match(link) for link in ranked[:MOST_MATCHES]]
        if rest := sum(self._shares[link] for link in ranked[MOST_MATCHES:]):
            matches.append(Match(None, None, rest, "many smaller matches"))
        if not matches:
            self._notes.append(
                "No word is like any on the other side, so there is nothing to go on."
            )
        left, right = ([*map(self._word, side)] for side in self._sides)
        matches.sort(key=lambda match: -match.share)
        return Explanation(left, right, matches, self._notes + list(self._guesses()))

    def _share_by_partners(self, score: float) -> None:
        space, (lefts, rights) = self._blender.workspace, self._sides
        if self._one_way:
            lefts = lefts[:: (len(lefts) - 1) // alignment.MOST_ALIGNED + 1]
        sides = [(lefts, rights)] if self._one_way else [(lefts, rights), (rights, lefts)]
        scale = score / space.factors[0] / len(sides)
        for side, (own, others) in enumerate(sides):
            unmatched = []
            for mention, partner in zip(own, space.partners[side], strict=False):
                if partner["credit"] > 0:
                    other = others[partner["place"]]
                    link = (other, mention) if side else (mention, other)
                    self._add(link, scale * partner["credit"])
                    self._likeness[link] = float(partner["likeness"])
                if partner["match"] < 0.3 and not self._words[mention]["flags"] & words.FUNCTION:
                    unmatched.append(mention)
            if unmatched:
                place = ("left", "right")[side]
                self._notes.append(f"No good match, on the {place}: {self._listed(unmatched)}.")
        for penalty, factor in zip(_PENALTIES, space.factors[1:], strict=True):
            if factor < 0.995:
                self._notes.append(f"{penalty}, which takes {1 - factor:.0%} off the score.")

    def _share_by_gists(self, by_gist: float) -> None:
        """Give each left lemma its part of the dot product, beside the same word on the right."""
        blender, side = self._blender, self._encoded.side
        found, _ = blender.gists(self._encoded, np.arange(2))
        (cosine,) = cosines = blender.cosines(self._encoded, self._encoded, *_PAIR)
        (own,) = gists.gist_cosines(found, found, *_PAIR, gists.summing_space(blender.nodes))
        score = by_gist * gists.gist_scores(cosines)[0]
        if score and own < cosine:
            self._add((None, None), by_corpus := score * (1 - max(0, own) / cosine))
            score -= by_corpus
        dense = np.zeros((2, blender.nodes + gists.LITERAL_NODES))
        for text in (0, 1):
            span = slice(*found.offsets[text : text + 2])
            dense[text, found.nodes[span]] = found.values[span]
        pull = np.where(dense[0] > 0, dense[1], 0)
        pull[: blender.nodes] -= (
            found.usual[1] * blender.model.background * (dense[0, : blender.nodes] > 0)
        )
        lefts, rights = (self._words[mentions.start : mentions.stop] for mentions in self._sides)
        parts = gists.gist_parts(lefts, Profiles(blender.stored, side.fresh), pull)
        lemmas, firsts, repeats = np.unique(lefts["lemma"], return_index=True, return_inverse=True)
        parts = np.bincount(repeats, parts).clip(0)
        same = dict(zip(rights["lemma"][::-1].tolist(), self._sides[1][::-1], strict=True))
        for lemma, first, part in zip(lemmas.tolist(), firsts.tolist(), parts, strict=True):
            if score and part:
                self._add((first, same.get(lemma)), score * part / parts.sum())

    def _add(self, link: Link, share: float) -> None:
        self._shares[link] = self._shares.get(link, 0) + float(share)

    def _match(self, link: Link) -> Match:
        left, right = link
        if left is None:
            return Match(None, None, self._shares[link], "close topics in the corpus")
        if right is None:
            return Match(self._word(left), None, self._shares[link], "fits the other text's topic")
        relation, via = self._reason(left, right)
        a, b = self._word(left, via), self._word(right, via)
        if a.denied != b.denied:
            relation += ", but one is denied"
        refs = tuple(map(self._blender.knowledge.ref, via))
        return Match(a, b, self._shares[link], relation, refs, self._likeness.get(link, 1.0))

    def _reason(self, left: int, right: int) -> Reason:
        a, b = self._words[left], self._words[right]
        either, both = a["flags"] | b["flags"], a["flags"] & b["flags"]
        if a["lemma"] == b["lemma"] or a["letters"] == b["letters"]:
            senses = [] if both & words.FUNCTION else self._senses(left)[:1]
            return "same concept" if both & words.ID else "same word", senses
        if both & words.FUNCTION:
            return "same kind of function word", []
        if both & words.NUMERIC:
            return "same number" if a["value"] == b["value"] else "different numbers", []
        if either & words.GUESSED and a["row"] == b["row"]:
            return "likely misspelling", []
        first, second = self._profile(a), self._profile(b)
        if found := self._kinship(first, second):
            return found
        if a["part_count"] + b["part_count"] > 2 and {*a["parts"]} & {*b["parts"]} - {0}:
            return "shared word", []
        if concepts := self._shared(first, second):
            return "related through", concepts
        if a["context"] and b["context"]:
            return "used in like contexts", []
        return "similar spelling" if either & words.ODD else "used in like definitions", []

    def _kinship(self, a: Any, b: Any) -> Reason | None:
        """The strongest relation that two profiles' marks show."""
        found, agreed = [], 0
        for mine, other in product(*(p["marks"][: p["mark_count"]].tolist() for p in (a, b))):
            kind = int(kinship.EVIDENCE[mine >> 5 & 7, other >> 5 & 7])
            strength = (mine & kinship.FULL) * (other & kinship.FULL)
            if mine >> 8 != other >> 8:
                continue
            if kind in (kinship.SYNONYM, kinship.SAME_POLE):
                agreed = max(agreed, strength)
            least = _CLOSE_COUSINS if kind == kinship.COUSIN else _WEAK_EVIDENCE
            if kind in _RELATIONS and strength > least:
                found.append((-strength, [*_RELATIONS].index(kind), kind, mine >> 8))
        found = [row for row in found if row[2] != kinship.OPPOSED or -row[0] > agreed]
        if not found:
            return None
        # A shared ancestor is the reason only where there is no other.
        *_, kind, concept = min(found, key=lambda row: (row[2] == kinship.COUSIN, row))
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
        return self._blender.stored[row] if row >= 0 else self._encoded.side.fresh[-1 - row]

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
