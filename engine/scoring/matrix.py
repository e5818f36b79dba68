"""Score every input of one list against every input of another, a band of rows at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np

from semkin.engine.arrays.tables import Floats
from semkin.engine.arrays.threads import in_threads
from semkin.engine.data.inputs import Input
from semkin.engine.errors import LimitError
from semkin.engine.messages import Call
from semkin.engine.progress import report
from semkin.engine.scoring.bound import BoundMeasure
from semkin.engine.scoring.measure import Scorer

MOST_CELLS = 2**29
"""In memory, which is 4 GB. A file may have any number."""
_CHARACTERS_A_GROUP = 500_000
_CELLS_A_JOB = 100_000
_JOBS_A_THREAD = 4


def _groups(inputs: Sequence[Input]) -> list[tuple[int, int]]:
    """Runs of inputs that are little enough text to encode at once."""
    sizes = [len(given) if isinstance(given, str) else sum(map(len, given)) for given in inputs]
    _, firsts = np.unique(np.cumsum(sizes) // _CHARACTERS_A_GROUP, return_index=True)
    return list(pairwise([*firsts.tolist(), len(inputs)]))


def bands(
    scorer: Scorer[Any],
    rows: Sequence[Input],
    columns: Sequence[Input],
    threads: int,
    upper: bool = False,
) -> Iterator[Floats]:
    """Consecutive rows of the matrix. Memory grows with the lists, never with their product.

    With `upper`, cells below the diagonal are left as 0, for a caller that can mirror them.
    """
    groups = _groups(columns)
    encoded = in_threads(lambda group: scorer.encode(columns[slice(*group)]), groups, threads)

    def band(span: tuple[int, int]) -> Floats:
        start, stop = span
        lefts, scores = scorer.encode(rows[start:stop]), np.zeros((stop - start, len(columns)))
        for (first, end), rights in zip(groups, encoded, strict=True):
            wanted = np.arange(first, end) >= upper * np.arange(start, stop)[:, None]
            left, right = np.divmod(np.flatnonzero(wanted), end - first)
            if len(left):
                scores[:, first:end][wanted] = scorer.score(lefts, rights, left, right)
        return scores

    jobs = threads * _JOBS_A_THREAD
    step = max(1, min(_CELLS_A_JOB // max(1, len(columns)), len(rows) // (_JOBS_A_THREAD * jobs)))
    spans = [
        (start, min(end, start + step))
        for first, end in _groups(rows)
        for start in range(first, end, step)
    ]
    for done in range(0, len(spans), jobs):
        report("Scoring", spans[done][0], len(rows))
        yield from in_threads(band, spans[done : done + jobs], threads)


@dataclass(frozen=True)
class Matrix:
    """A table of scores that is worked out as it is read."""

    scoring: BoundMeasure
    rows: list[Input]
    columns: list[Input]
    ids: list[str] = field(default_factory=list)
    """The columns' ids, where they are a collection's items."""
    blank: list[int] = field(default_factory=list)
    """Items with no concept that the ontology has. They score 0."""

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def blocks(self) -> Iterator[Floats]:
        """A few whole rows at a time, in order."""
        return self._bands(upper=False)

    def _bands(self, upper: bool) -> Iterator[Floats]:
        scoring = self.scoring
        for band in bands(scoring.scorer, self.rows, self.columns, scoring.threads, upper):
            band[:, self.blank] = 0
            yield band

    def array(self) -> Floats:
        if len(self.rows) * len(self.columns) > MOST_CELLS:
            raise LimitError(
                f"{len(self.rows):,} by {len(self.columns):,} scores are too many to hold. "
                "Read them a few rows at a time with ",
                Call("matrix_blocks"),
                ".",
            )
        scores, start = np.zeros(self.shape), 0
        is_one_sided = self.scoring.options.get("combine") in ("one-way", "relevance")
        mirror = self.rows == self.columns and not is_one_sided
        for band in self._bands(upper=mirror):
            for row, values in enumerate(band, start):
                scores[row] = values
                if mirror:
                    scores[row, :row] = scores[:row, row]
            start += len(band)
        return scores

    def unknown(self) -> list[str]:
        """The words of either list that the datasets do not know."""
        stand_ins = {self.columns[column] for column in self.blank}
        inputs = [
            given for given in dict.fromkeys(self.rows + self.columns) if given not in stand_ins
        ]
        found = self.scoring.unknown(inputs)
        return list(dict.fromkeys(word for words in found for word in words))
