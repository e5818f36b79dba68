"""The cosine of two concept vectors, and the runs of entries that it comes from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.data.inputs import Input, Word
from semkin.engine.data.ontology import Tree
from semkin.engine.knowledge.resources import Resources
from semkin.engine.measures.hct.relevancy import (
    DROPPED,
    FIRST_LEAF,
    VIRTUAL_ROOT,
    ConceptVectors,
    Weights,
    concept_vectors,
    cosines,
    direct_concepts,
)
from semkin.engine.scoring.measure import Explanation, Match, Settings
from semkin.engine.text.matcher import Reading

_NO_PARTS = np.empty(0)


class _TreeEncoding(NamedTuple):
    vectors: ConceptVectors
    tree: Tree
    reading: Reading


class TreeScorer:
    def __init__(self, resources: Resources, settings: Settings) -> None:
        decay, descendants = float(settings.get("decay", 1)), bool(settings["descendants"])
        # Weighing a run of descendants needs every concept's height.
        is_weighed = descendants and decay < 1
        self._taxonomy = resources.ontology if is_weighed else resources.ontology.taxonomy
        self._leaves = bool(settings["leaves"])
        summary = self._taxonomy.summary
        # The floor keeps a very deep tree's weights from underflowing to 0.
        by_height = np.maximum(decay ** (2.0 * np.arange(int(summary["depth"]) + 1)), 1e-100)
        cumulative = np.empty(0)
        if is_weighed:
            cumulative = np.pad(by_height[resources.ontology.whole.tree.height].cumsum(), (1, 0))
        virtual_root = float(by_height[-1]) if int(summary["roots"]) > 1 else 0.0
        self._weights = Weights(
            float(settings["weight"]), descendants, virtual_root, by_height, cumulative
        )

    @property
    def is_fetching(self) -> bool:
        return self._taxonomy.is_fetching

    def encode(self, inputs: Sequence[Input]) -> _TreeEncoding:
        return self._vectors(*self._read(inputs))

    def score(
        self, lefts: _TreeEncoding, rights: _TreeEncoding, left: Longs, right: Longs
    ) -> Floats:
        height = lefts.tree.height
        return cosines(lefts.vectors, rights.vectors, left, right, height, self._weights, _NO_PARTS)

    def unknown(self, encoded: _TreeEncoding) -> list[list[str]]:
        return encoded.reading.unknown()

    def explain(self, a: Input, b: Input) -> Explanation:
        reading, direct = self._read([a, b])
        vectors, tree, _ = self._vectors(reading, direct)
        parts = np.zeros(vectors.offsets[1])
        pair = np.array([0]), np.array([1])
        score = cosines(vectors, vectors, *pair, tree.height, self._weights, parts)[0]
        sides = [self._words(reading, direct, side) for side in (0, 1)]
        left, right = (_DirectConcepts(words, tree) for words in sides)
        matches = [
            self._match(
                int(vectors.firsts[run]),
                int(vectors.lasts[run]),
                left,
                right,
                score * part / parts.sum(),
            )
            for run, part in enumerate(parts.tolist())
            if part
        ]
        notes = [] if score else ["The two share no concept, so there is nothing to go on."]
        outside = reading.written(np.flatnonzero((direct == DROPPED) & reading.is_content()))
        if ignored := list(dict.fromkeys(outside[0] + outside[1])):
            notes.append(f"Outside the concept tree, and so left out: {', '.join(ignored)}.")
        lefts, rights = ([word for _, word in side] for side in sides)
        return Explanation(lefts, rights, sorted(matches, key=lambda match: -match.share), notes)

    def _read(self, inputs: Sequence[Input]) -> tuple[Reading, Longs]:
        reading = self._taxonomy.matcher.read(inputs)
        return reading, direct_concepts(reading.mentions, reading.offsets, self._leaves)

    def _vectors(self, reading: Reading, direct: Longs) -> _TreeEncoding:
        tree = self._taxonomy.tree_above(direct)
        return _TreeEncoding(
            concept_vectors(direct, reading.offsets, tree, self._weights), tree, reading
        )

    def _words(self, reading: Reading, direct: Longs, side: int) -> list[tuple[int, Word]]:
        words = []
        for mention in range(reading.offsets[side], reading.offsets[side + 1]):
            if (concept := int(direct[mention])) != DROPPED:
                reached = (self._taxonomy.ref(concept),) if concept < FIRST_LEAF else ()
                words.append((concept, reading.word(mention, reached)))
        return words

    def _match(
        self, first: int, last: int, left: "_DirectConcepts", right: "_DirectConcepts", share: float
    ) -> Match:
        """The reason for the left vector's run from `first` to `last`."""
        if first == VIRTUAL_ROOT:
            return Match(None, None, share, "the root above all concepts")
        if first >= FIRST_LEAF:
            return Match(left.words[first], right.words[first], share, "same word")
        above = left.above(first, last) if self._weights.descendants else None
        if above is not None and first not in left.words:
            _, partner = right.nearest(above)
            via = (self._taxonomy.ref(above),)
            return Match(left.words[above], partner, share, "shared descendants", via)
        concept, word = left.nearest(first)
        other, partner = right.nearest(first)
        relation = {
            (True, True): "same concept",
            (False, False): "shared ancestor" if other > first else "shared descendants",
        }.get((concept == first, other == first), "one is a kind of the other")
        return Match(word, partner, share, relation, (self._taxonomy.ref(first),))


class _DirectConcepts:
    """One input's direct concepts, each with the first word that reached it."""

    def __init__(self, words: list[tuple[int, Word]], tree: Tree) -> None:
        self.words = dict(reversed(words))
        self._sorted = np.array(sorted(self.words), np.int64)
        self._tree = tree

    def above(self, first: int, last: int) -> int | None:
        """The lowest direct concept that is an ancestor of all of a run."""
        earlier = self._sorted[: self._sorted.searchsorted(first)]
        ancestors = earlier[self._tree.last[earlier] >= last]
        return int(ancestors[-1]) if len(ancestors) else None

    def nearest(self, concept: int) -> tuple[int, Word]:
        """The first direct concept at or below this one, or else the lowest above it."""
        later = self._sorted[self._sorted.searchsorted(concept) :]
        is_below = len(later) > 0 and later[0] <= self._tree.last[concept]
        found = int(later[0]) if is_below else self.above(concept, concept) or 0
        return found, self.words[found]
