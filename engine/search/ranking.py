"""The best items for each of many queries."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from semkin.engine.arrays.tables import (
    Bools,
    Floats,
    Ints,
    Longs,
    Ragged,
    offsets_of,
    owners_of,
    stacked_offsets,
)
from semkin.engine.arrays.threads import in_threads
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.progress import track
from semkin.engine.scoring.measure import Scorer

_ITEMS_A_CHUNK = 5000
_MOST_KEPT_ENCODED = 150_000
_QUERIES_A_STEP = 64


class Wanted(NamedTuple):
    k: int
    least: float
    allowed: Bools
    exhaustive: bool = False
    sure: int | None = None
    """If given, only so many hits must be the best. The others need only be good rivals."""


class Ranking(NamedTuple):
    """Query i has rows `offsets[i]` to `offsets[i + 1]`, the best first."""

    offsets: Longs
    items: Ints
    scores: Floats

    @classmethod
    def of(cls, candidates: Ragged, scores: Floats, sizes: Longs, k: int, least: float = 0) -> Self:
        """The best candidates that score above 0. Of two that tie, the smaller comes first."""
        kept = np.flatnonzero((scores > 0) & (scores >= least))
        owners, items = owners_of(candidates.offsets)[kept], candidates.values[kept]
        keys = (owners.astype(np.int64) << 40) - np.rint(scores[kept] * 1e9).astype(np.int64)
        order = np.argsort(keys)
        # Sorting by several keys is slow, so only the ties are.
        is_repeat = np.diff(keys[order], prepend=1) == 0
        tied = order[places := np.flatnonzero(is_repeat | np.roll(is_repeat, -1))]
        order[places] = tied[np.lexsort((items[tied], sizes[items[tied]], keys[tied]))]
        counts = np.bincount(owners, minlength=len(candidates.offsets) - 1)
        best = order[np.arange(len(order)) - offsets_of(counts)[owners] < k]
        return cls(offsets_of(counts.clip(0, k)), items[best], scores[kept[best]])

    @classmethod
    def stacked(cls, parts: Sequence["Ranking"]) -> Self:
        offsets, items, scores = zip(*parts, strict=True)
        return cls(stacked_offsets(offsets), np.concatenate(items), np.concatenate(scores))

    def row(self, query: int) -> list[tuple[int, float]]:
        span = slice(self.offsets[query], self.offsets[query + 1])
        return list(zip(self.items[span].tolist(), self.scores[span].tolist(), strict=True))


class Index:
    """Ranks a catalogue for one scorer. This one suits any, as it scores every item."""

    def __init__(self, scorer: Scorer[Any], catalogue: Catalogue) -> None:
        self.scorer = scorer
        self.catalogue = catalogue

    def item(self, number: int) -> Input:
        """As it is scored."""
        return self.catalogue.input(number)

    def rank(self, queries: Sequence[Input], wanted: Wanted, threads: int = 1) -> Ranking:
        """There must be at least one query."""

        def answer(query: Input) -> Ranking:
            return self.best_of(*self.scan(self.scorer.encode([query]), wanted), wanted)

        starts = range(0, len(queries), _QUERIES_A_STEP)
        steps = (queries[at : at + _QUERIES_A_STEP] for at in tracked(starts))
        return Ranking.stacked([own for step in steps for own in in_threads(answer, step, threads)])

    def best_of(self, items: Longs, scores: Floats, wanted: Wanted) -> Ranking:
        """For one query."""
        if len(items) > wanted.k:
            top = scores >= np.partition(scores, -wanted.k)[-wanted.k] - 1e-6
            items, scores = items[top], scores[top]
        candidates = Ragged(np.array([0, len(items)]), items.astype(np.int32))
        return Ranking.of(candidates, scores, self.catalogue.sizes, wanted.k, wanted.least)

    def scan(self, query: Any, wanted: Wanted) -> tuple[Longs, Floats]:
        """Every item that may be a hit for one encoded input, and its score."""
        items = np.flatnonzero(wanted.allowed)
        return items, self.scores(query, items)

    def scores(self, query: Any, items: Longs) -> Floats:
        scores, chunks = np.empty(len(items)), items // _ITEMS_A_CHUNK
        if 2 * len(items) < min(len(self.catalogue), _ITEMS_A_CHUNK):
            chunks[:] = -1
        for chunk in np.unique(chunks).tolist():
            chosen = chunks == chunk
            encoded, places = self._in_chunk(chunk, items[chosen])
            scores[chosen] = self.scorer.score(query, encoded, np.zeros_like(places), places)
        return scores

    @cached_property
    def _chunks(self) -> dict[int, Any]:
        return {}

    def _in_chunk(self, chunk: int, items: Longs) -> tuple[Any, Longs]:
        """A chunk that is mostly wanted is kept, as one scan is often followed by more."""
        start = chunk * _ITEMS_A_CHUNK
        if chunk not in self._chunks:
            end = min(start + _ITEMS_A_CHUNK, len(self.catalogue))
            if 2 * len(items) < end - start or not 0 <= start < _MOST_KEPT_ENCODED:
                own = self.catalogue.inputs(items.tolist())
                return self.scorer.encode(own), np.arange(len(items))
            self._chunks[chunk] = self.scorer.encode(self.catalogue.inputs(range(start, end)))
        return self._chunks[chunk], items - start


def tracked(steps: range, stage: str = "Searching") -> Any:
    """With progress, unless there is only one step."""
    return track(steps, stage, every=1) if len(steps) > 1 else steps
