"""A measure bound to its settings and datasets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Floats, Longs
from semkin.engine.data.inputs import Input
from semkin.engine.errors import InputError
from semkin.engine.knowledge.resources import Resources
from semkin.engine.scoring.batches import numbered, score_pairs
from semkin.engine.scoring.measure import Measure, Scorer, Value

Given = str | Sequence[str]
"""A text, a concept's id, or a list of those, which is a set."""
Keywords = dict[str, Value | list[str]]
"""Those that give the same scores again: the datasets' names and every setting."""

_FIRST, _SECOND = np.array([0]), np.array([1])
_INPUTS_A_BATCH = 2000


class Scores(NamedTuple):
    scores: Floats
    unknown: list[list[str]]
    """For each pair, the words that the datasets do not know."""


@dataclass
class BoundMeasure:
    measure: Measure
    options: dict[str, Any]
    """Its `Keywords`."""
    resources: Resources
    scorer: Scorer[Any]
    threads: int

    def score_pair(self, a: Input, b: Input) -> tuple[float, Any]:
        """The score, and the two inputs as the scorer encodes them."""
        encoded = self.scorer.encode((a, b))
        return self.scorer.score(encoded, encoded, _FIRST, _SECOND).item(), encoded

    def score(self, lefts: Iterable[Given], rights: Iterable[Given]) -> Floats:
        return score_pairs(self.scorer, *_paired(lefts, rights), self.threads)

    def score_in_detail(self, lefts: Iterable[Given], rights: Iterable[Given]) -> Scores:
        inputs, left, right = _paired(lefts, rights)
        unknown: dict[int, list[str]] = {}
        scores = score_pairs(self.scorer, inputs, left, right, self.threads, unknown)
        pairs = zip(left.tolist(), right.tolist(), strict=True)
        return Scores(scores, [merged(unknown[i], unknown[j]) for i, j in pairs])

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


def merged(first: list[str], second: list[str]) -> list[str]:
    return list(dict.fromkeys(first + second)) if first and second else first + second
