"""A measure bound to its settings and to fixed versions of its datasets, and its results."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.data.inputs import Input
from semkin.engine.data.store import Dataset
from semkin.engine.errors import InputError
from semkin.engine.knowledge.resources import Resources
from semkin.engine.scoring.batches import as_input, numbered, score_pairs
from semkin.engine.scoring.measure import Explanation, Match, Measure, Scorer

Given = str | Sequence[str]
"""A text, a concept's id, or a list of those, which is a set."""

_FIRST, _SECOND = np.array([0]), np.array([1])
_INPUTS_A_BATCH = 2000


class Comparison:
    """How alike two inputs are. The reasons are worked out when they are first asked for."""

    def __init__(
        self, scoring: "Scoring", a: Input, b: Input, score: float, encoded: Any = None
    ) -> None:
        self.scoring = scoring
        self.a, self.b = a, b
        self.score = score
        self._encoded = encoded

    @property
    def measure(self) -> str:
        return self.scoring.measure.name

    @cached_property
    def unknown(self) -> list[str]:
        """The words of either input that the datasets do not know."""
        scorer = self.scoring.scorer
        return _merged(*scorer.unknown(self._encoded or scorer.encode([self.a, self.b])))

    @cached_property
    def explanation(self) -> Explanation:
        return self.scoring.scorer.explain(self.a, self.b)

    @property
    def matches(self) -> list[Match]:
        return self.explanation.matches

    @property
    def notes(self) -> list[str]:
        return self.explanation.notes

    def as_dict(self, explain: bool = False) -> dict[str, Any]:
        """The result as JSON values. A score of 0 always comes with its notes."""
        result = {
            "score": self.score,
            "measure": self.measure,
            "settings": self.scoring.options,
            "unknown": self.unknown,
        }
        if explain:
            return result | self.explanation.as_dict()
        return result | {"notes": [] if self.score else self.notes}

    def __repr__(self) -> str:
        return f"Comparison(score={self.score:.4f}, measure={self.measure!r})"


class Scores(NamedTuple):
    scores: Floats
    unknown: list[list[str]]
    """For each pair, the words that the datasets do not know."""


@dataclass
class Scoring:
    measure: Measure
    options: dict[str, Any]
    """The keywords that give this scoring again: its datasets' names and every setting."""
    datasets: tuple[Dataset, ...]
    resources: Resources
    scorer: Scorer[Any]
    threads: int
    has_compared: bool = False
    """If so, its tables have been derived and its kernels compiled."""

    def compare(self, a: Given, b: Given) -> Comparison:
        first, second = as_input(a, "The first input"), as_input(b, "The second input")
        encoded = self.scorer.encode((first, second))
        score = self.scorer.score(encoded, encoded, _FIRST, _SECOND).item()
        self.has_compared = True
        return Comparison(self, first, second, score, encoded)

    def score(self, lefts: Iterable[Given], rights: Iterable[Given]) -> Floats:
        return score_pairs(self.scorer, *_paired(lefts, rights), self.threads)

    def score_in_detail(self, lefts: Iterable[Given], rights: Iterable[Given]) -> Scores:
        inputs, left, right = _paired(lefts, rights)
        unknown: dict[int, list[str]] = {}
        scores = score_pairs(self.scorer, inputs, left, right, self.threads, unknown)
        pairs = zip(left.tolist(), right.tolist(), strict=True)
        return Scores(scores, [_merged(unknown[i], unknown[j]) for i, j in pairs])

    def unknown(self, inputs: Sequence[Input]) -> list[list[str]]:
        """For each input, the words that the datasets do not know."""
        starts = range(0, len(inputs), _INPUTS_A_BATCH)
        batches = (self.scorer.encode(inputs[start : start + _INPUTS_A_BATCH]) for start in starts)
        return [words for encoded in batches for words in self.scorer.unknown(encoded)]


def _paired(lefts: Iterable[Given], rights: Iterable[Given]) -> tuple[list[Input], Longs, Longs]:
    inputs, (left, right) = numbered(lefts=lefts, rights=rights)
    if len(left) != len(right):
        raise InputError(
            f"There are {len(left):,} lefts and {len(right):,} rights. Give one of each a pair."
        )
    return inputs, left, right


def _merged(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys(first + second)) if first and second else first + second
