"""`blend` with `combine=one-way`: how well an item answers a query.

The score is how much of the query the item covers. A sentence is also answered by one that says
the same. A named collection tells which concepts are rare in it, and what themes its texts have.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from semkin.engine.arrays.kernels import inner, kernel
from semkin.engine.arrays.tables import Bools, Floats, Longs
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.catalogue import Items, items_of
from semkin.engine.knowledge.information import information_content
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.blend.alignment import Side, survey
from semkin.engine.measures.blend.encoder import Blender, Encoded
from semkin.engine.measures.blend.evidence import Profiles
from semkin.engine.measures.blend.explanation import Explainer
from semkin.engine.measures.blend.gists import gist_scores
from semkin.engine.measures.blend.likeness import is_same
from semkin.engine.measures.blend.profiles import Records
from semkin.engine.measures.blend.themes import Themes, themes_of
from semkin.engine.measures.blend.vocabulary import vocabulary_of, weighed
from semkin.engine.measures.blend.words import ID, IS_DENIED, UNORDERED
from semkin.engine.scoring.measure import Explanation

SHORTEST_SENTENCE = 3
"""In content words."""
SENTENCE_POWER = 1.5
"""Covering part of a sentence says less than covering part of a set or a short phrase."""
LIFT_SIZES, LIFT_STARTS, LIFT_WIDTH = (3, 8), (0.15, 0.5), 0.2
"""From some coverage on, a higher best-match score takes over. That starts later for a longer
sentence, whose coverage alone tells more."""
USUAL_CONTENT, LEAST_CONTENT = 5.0, 0.1
"""A concept with the usual information content in the collection keeps its weight."""

_PAIR = np.array([0]), np.array([1])


@inner
def _contradicts(a: Records, b: Records) -> bool:
    for i in range(len(a)):
        for j in range(len(b)):
            if (a[i].flags ^ b[j].flags) & IS_DENIED and is_same(a[i], b[j]):
                return True
    return False


@kernel
def sentence_pairs(lefts: Side, rights: Side, left: Longs, right: Longs) -> tuple[Longs, Bools]:
    """For each pair: its query's content words if that is a sentence, or else 0; and whether its
    item could say the same."""
    sizes, agree = np.empty(len(left), np.int64), np.empty(len(left), np.bool_)
    for pair in range(len(left)):
        a = lefts.words[lefts.offsets[left[pair]] : lefts.offsets[left[pair] + 1]]
        b = rights.words[rights.offsets[right[pair]] : rights.offsets[right[pair] + 1]]
        size, _, own = survey(a)
        flags = own | survey(b)[2]
        sizes[pair] = size if size >= SHORTEST_SENTENCE and not flags & (ID | UNORDERED) else 0
        agree[pair] = sizes[pair] > 0 and not (flags & IS_DENIED and _contradicts(a, b))
    return sizes, agree


def lifted(
    coverage: Floats, sizes: Any, agree: Bools, best_match: Callable[[Longs], Floats]
) -> tuple[Floats, Floats]:
    """Scores by coverage, and what they gain from the best-match scores of the close pairs."""
    scores = np.where(sizes > 0, coverage**SENTENCE_POWER, coverage)
    gains = (coverage - np.interp(sizes, LIFT_SIZES, LIFT_STARTS)) / LIFT_WIDTH
    gains = np.minimum(1, np.maximum(0, gains)) * agree
    if len(close := gains.nonzero()[0]):
        gains[close] *= np.maximum(0, best_match(close) - scores[close])
    return scores + gains, gains


class OneWay(Blender):
    def __init__(self, resources: Resources) -> None:
        super().__init__(resources.ontology, resources.corpus)
        self._resources = resources

    @cached_property
    def _items(self) -> Items | None:
        collection = self._resources.collection
        return items_of(collection, self.knowledge) if collection else None

    @cached_property
    def themes(self) -> Themes | None:
        if (items := self._items) is None:
            return None
        corpus = self._resources.corpus
        return items.derived(
            "themes", Themes, lambda: themes_of(vocabulary_of(items, self, corpus))
        )

    @cached_property
    def _rarity(self) -> Floats | None:
        """What each concept's weight is multiplied by. The last is for a word that is none."""
        if (items := self._items) is None or not (items.collection.is_set & items.searchable).any():
            return None
        content = information_content(self._resources, "collection").values[:-1]
        return np.append(np.sqrt((content + LEAST_CONTENT) / USUAL_CONTENT), 1)

    def asking(self, side: Side) -> Side:
        """Queries, with their concepts weighed by rarity."""
        if self._rarity is None:
            return side
        words = side.words.copy()
        words["weight"] *= self._rarity[weighed(words, Profiles(self.stored, side.fresh))[1]]
        return side._replace(words=words)

    def parts(
        self, lefts: Encoded, rights: Encoded, left: Longs, right: Longs, one_way: bool
    ) -> Floats:
        lefts = Encoded(self.asking(lefts.side)) if one_way else lefts
        return super().parts(lefts, rights, left, right, one_way)

    def score(
        self, lefts: Encoded, rights: Encoded, left: Longs, right: Longs, one_way: bool = True
    ) -> Floats:
        scores, by_gist, _ = self._aligned(lefts, rights, left, right)
        if len(long := by_gist.nonzero()[0]):
            topical = self._by_topic(lefts, rights, left[long], right[long])
            scores[long] += by_gist[long] * (topical - scores[long])
        return scores

    def _by_topic(self, lefts: Encoded, rights: Encoded, left: Longs, right: Longs) -> Floats:
        """What a long query scores: by gists, less where the collection's themes part the two."""
        scores = gist_scores(self.cosines(lefts, rights, left, right))
        if self.themes is None:
            return scores
        a, b = self.themes.directions(lefts.side, left), self.themes.directions(rights.side, right)
        return scores * self.themes.factors(a, b)

    def _aligned(
        self, lefts: Encoded, rights: Encoded, left: Longs, right: Longs
    ) -> tuple[Floats, Floats, Bools]:
        """Scores by alignment, the parts that topics give instead, and which pairs are lifted."""
        coverage, by_gist = self.parts(lefts, rights, left, right, True)
        sizes, agree = sentence_pairs(lefts.side, rights.side, left, right)

        def best_match(close: Longs) -> Floats:
            aligned, long = self.parts(lefts, rights, left[close], right[close], False)
            return np.asarray(aligned * (1 - long))

        scores, gains = lifted(coverage, sizes, agree, best_match)
        return scores, by_gist, gains > 0

    def explain(self, a: Input, b: Input) -> Explanation:
        encoded = self.encode([a, b])
        _, (by_gist,), (is_lifted,) = self._aligned(encoded, encoded, *_PAIR)
        found = Explainer(self, a, b, not is_lifted).explanation()
        score, total = self.score(encoded, encoded, *_PAIR)[0], sum(m.share for m in found.matches)
        matches = [replace(m, share=float(m.share * score / total)) for m in found.matches]
        notes = ["The two say much the same, so they are matched both ways."] if is_lifted else []
        if by_gist and self.themes and self.themes.trust:
            notes.append("Topics count for less where the collection's themes part the two.")
        return replace(found, matches=matches, notes=found.notes + notes)
