"""The best items for a query: score candidates, the likeliest first, until none can do better."""

from typing import Any, NamedTuple

import numpy as np

from semkin.engine.measure import Input, Scorer
from semkin.engine.search.catalogue import Catalogue
from semkin.engine.tables import Bools, Floats, Longs, Singles

_ITEMS_A_CHUNK = 2000
_MOST_KEPT_ENCODED = 250_000


class Index:
    """Finds candidates for one scorer. This one suits any, as it puts forward every item."""

    def __init__(self, scorer: Scorer[Any], catalogue: Catalogue) -> None:
        self.scorer = scorer
        self.catalogue = catalogue

    def ceilings(self, query: Input, encoded: Any) -> Singles:
        """By item: a score that it is not expected to pass, or 0 if it is no hit."""
        return np.full(len(self.catalogue), np.inf, np.float32)

    def encoded(self, numbers: Longs) -> tuple[Any, Longs]:
        """An encoding that includes these items, and their places in it."""
        return self.scorer.encode(self.catalogue.inputs(numbers.tolist())), np.arange(len(numbers))

    def scores(self, query: Any, numbers: Longs) -> Floats:
        scores = np.empty(len(numbers))
        for start in range(0, len(numbers), _ITEMS_A_CHUNK):
            items, places = self.encoded(numbers[start : start + _ITEMS_A_CHUNK])
            first = np.zeros(len(places), np.int64)
            scores[start : start + len(places)] = self.scorer.score(query, items, first, places)
        return scores


class Wanted(NamedTuple):
    k: int
    least: float
    allowed: Bools
    exhaustive: bool = False


def ranked(index: Index, query: Input, wanted: Wanted) -> list[tuple[int, float]]:
    """The best items' numbers and scores."""
    encoded = index.scorer.encode([query])
    numbers = np.flatnonzero((index.ceilings(query, encoded) > 0) & wanted.allowed)
    scores = index.scores(encoded, numbers)
    best = np.argsort(-scores, kind="stable")[: wanted.k]
    best = best[(scores[best] > 0) & (scores[best] >= wanted.least)]
    return list(zip(numbers[best].tolist(), scores[best].tolist(), strict=True))
