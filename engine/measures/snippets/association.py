"""Association rules, and the similarity that Chen et al. build from them."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Ints, Longs
from semkin.engine.data.records import Record
from semkin.engine.data.snippets import Supports
from semkin.engine.errors import NotFoundError
from semkin.engine.measures.snippets.finders import CorpusFinder
from semkin.engine.measures.snippets.queries import Query, own_words


class Features(NamedTuple):
    """The frequent words of a pair's sample, and conf(word => a) and conf(word => b)."""

    words: Longs
    supports: Ints
    a: Floats
    b: Floats
    threshold: int
    snippets: int

    def lengths(self) -> float:
        return math.sqrt((self.a @ self.a) * (self.b @ self.b))

    def similarity(self) -> float:
        """The paper's equation 12."""
        lengths = self.lengths()
        return min(1.0, float(self.a @ self.b) / lengths) if lengths else 0.0


def as_count(min_support: float, snippets: int) -> int:
    """A support below 1 is a fraction of the snippets."""
    count = min_support * snippets if min_support < 1 else min_support
    return math.ceil(count - 1e-9)


def features_of(supports: Supports, min_support: float) -> Features:
    """The paper's steps 1 to 5. One scan gives the counts of both of its passes."""
    words, (alone, with_a, with_b), totals = supports
    snippets, support_a, support_b = totals.tolist()
    threshold = max(1, min(as_count(min_support, snippets), support_a, support_b))  # Equation 9.
    if threshold > 1:
        frequent = alone >= threshold
        words, alone, with_a, with_b = (row[frequent] for row in (words, alone, with_a, with_b))
    return Features(words, alone, with_a / alone, with_b / alone, threshold, snippets)


@dataclass(frozen=True)
class Rule(Record):
    """feature => term, counted over the whole corpus."""

    feature: str
    support: int
    """The snippets that hold both."""
    confidence: float
    """The share of the feature's snippets that hold the term."""
    converse: float
    """The confidence of term => feature."""
    lift: float
    """How many times more often they meet than chance would have it."""


def rules_of(
    finder: CorpusFinder, query: Query, k: int, min_support: float, min_confidence: float
) -> list[Rule]:
    """The k rules with the greatest support times confidence."""
    [side] = finder.sought([query])
    least = as_count(min_support, finder.size)
    size, keys, tally, counts, spelling = finder.rows.company(side, least)
    if not size:
        sought = " or ".join(repr(phrase.text[:60]) for phrase in query[:5])
        raise NotFoundError(f"No snippet holds {sought}. Check its spelling, or add text.")
    terms = np.flatnonzero(~np.isin(keys, own_words(query)))
    terms = terms[tally[terms] / counts[terms] >= min_confidence]
    together = tally[terms]
    confidences = together / counts[terms]
    best = np.lexsort((-together, -together * confidences))[:k]
    words = map(spelling, terms[best].tolist())
    return [
        Rule(word, support, confidence, support / size, confidence * finder.size / size)
        for word, support, confidence in zip(
            words, together[best].tolist(), confidences[best].tolist(), strict=True
        )
    ]
