"""The best items for a query: score candidates, the likeliest first, until the rest fall short."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.tables import Bools, Floats, Longs
from semkin.engine.data.inputs import Input
from semkin.engine.knowledge.catalogue import Catalogue
from semkin.engine.scoring.measure import Scorer
from semkin.engine.search.postings import Overlaps

_ITEMS_A_CHUNK = 5000
_MOST_KEPT_ENCODED = 150_000
_TIE = 1e-6
_SORTED_AHEAD = 8


class Wanted(NamedTuple):
    k: int
    least: float
    allowed: Bools
    exhaustive: bool = False


class Candidates(NamedTuple):
    """The items that may be hits. With no estimates of their scores, all of them are scored."""

    items: Longs
    estimates: NDArray[Any] | None = None
    sample: int = 0
    """How many, beyond k, to score before trusting the estimates. 0 if they are the scores."""


class Index:
    """Finds candidates for one scorer. This one suits any, as it puts forward every item."""

    def __init__(self, scorer: Scorer[Any], catalogue: Catalogue) -> None:
        self.scorer = scorer
        self.catalogue = catalogue

    def candidates(self, query: Any, wanted: Wanted) -> Candidates:
        """For one input, as the scorer encodes it."""
        return Candidates(np.flatnonzero(wanted.allowed))

    def overlaps(self, least: float, threads: int) -> Overlaps | None:
        """A way to find the pairs that may score this much, if there is one."""
        return None

    def within_reach(self, pairs: Longs, least: float) -> Bools:
        """A second look at pairs that overlap, before they are scored."""
        return np.ones(len(pairs), np.bool_)

    def encoded(self, items: Longs) -> tuple[Any, Longs]:
        """An encoding that includes these items, and their places in it."""
        return self.scorer.encode(self.catalogue.inputs(items.tolist())), np.arange(len(items))

    def scores(self, query: Any, items: Longs) -> Floats:
        """The scorer's own score of each item."""
        scores, chunks = np.empty(len(items)), items // _ITEMS_A_CHUNK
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
            if 2 * len(items) < end - start or start >= _MOST_KEPT_ENCODED:
                return self.encoded(items)
            self._chunks[chunk] = self.scorer.encode(self.catalogue.inputs(range(start, end)))
        return self._chunks[chunk], items - start


def ranked(index: Index, query: Input, wanted: Wanted) -> list[tuple[int, float]]:
    """The best items' numbers and scores. Of two that tie, the shorter comes first."""
    encoded = index.scorer.encode([query])
    found = index.candidates(encoded, wanted)
    if found.estimates is None or wanted.exhaustive:
        items, scores = found.items, index.scores(encoded, found.items)
    elif found.sample:
        items, scores = _promising(index, encoded, found, wanted)
    else:
        items, scores = found.items, found.estimates
    best = _best(index.catalogue, items, scores, wanted.k)
    best = best[(scores[best] > 0) & (scores[best] >= wanted.least)]
    return list(zip(items[best].tolist(), scores[best].tolist(), strict=True))


def _best(catalogue: Catalogue, items: Longs, values: NDArray[Any], count: int) -> Longs:
    """The places of the highest values, in order."""
    least = np.partition(values, -count)[-count] - _TIE if count < len(values) else -np.inf
    top = np.flatnonzero(values >= least)
    order = np.lexsort((items[top], catalogue.sizes[items[top]], -values[top].round(9)))
    return top[order[:count]]


def _promising(index: Index, query: Any, found: Candidates, wanted: Wanted) -> tuple[Longs, Floats]:
    """Score more and more items, until the next could not be a hit even if its estimate were as
    far too low as any has been so far. The estimates thus need no calibration."""
    items, estimates, sample = found
    assert estimates is not None
    scores, order, count = np.empty(0), items[:0], wanted.k + sample
    while True:
        if len(order) < min(len(items), 2 * count):
            order = _best(index.catalogue, items, estimates, _SORTED_AHEAD * count)
        scores = np.append(scores, index.scores(query, items[order[len(scores) : count]]))
        if count >= len(items):
            break
        shortfall = max(0, (scores - estimates[order[:count]]).max())
        bar = max(np.partition(scores, -wanted.k)[-wanted.k] + _TIE, wanted.least - _TIE)
        ceilings = np.minimum(1, estimates[order[count : 2 * count]] + shortfall)
        if not (more := int((ceilings >= bar).sum())):
            break
        count += more
    return items[order[: len(scores)]], scores
