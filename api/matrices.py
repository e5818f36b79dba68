"""Every input of one list against every input of another, or of itself."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from semkin.api.collections import Collections
from semkin.api.scoring import Given, Scoring
from semkin.api.session import restarting
from semkin.engine.arrays.tables import Floats
from semkin.engine.data.inputs import Input
from semkin.engine.errors import InputError, LimitError
from semkin.engine.scoring.batches import numbered
from semkin.engine.scoring.matrix import bands

MOST_CELLS = 2**29
"""In memory, which is 4 GB. A file may have any number."""


@dataclass(frozen=True)
class Matrix:
    """A table of scores that is worked out as it is read."""

    scoring: Scoring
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
                "Read them with `kin.matrix_blocks`, or write them with `semkin matrix -o FILE`."
            )
        scores, start = np.zeros(self.shape), 0
        mirror = self.rows == self.columns and self.scoring.options.get("combine") != "one-way"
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


class Matrices(Collections):
    def matrix(
        self,
        rows: Iterable[Given] | None = None,
        columns: Iterable[Given] | None = None,
        measure: str | None = None,
        **options: Any,
    ) -> Floats:
        """The score of each row against each column, as `matrix_blocks` describes."""
        # A generator would be used up if the scoring had to start again.
        rows, columns = (list(s) if isinstance(s, Iterator) else s for s in (rows, columns))
        fill = restarting(lambda _: self.matrix_blocks(rows, columns, measure, **options).array())
        return fill(self)

    def matrix_blocks(
        self,
        rows: Iterable[Given] | None = None,
        columns: Iterable[Given] | None = None,
        measure: str | None = None,
        **options: Any,
    ) -> Matrix:
        """A matrix of any size, to read in blocks.

        With no `columns`, they are the items of the `collection` if one is named, or else the rows.
        A collection alone is scored against itself.
        """
        given = {"rows": rows, "columns": columns}
        sides = {name: side for name, side in given.items() if side is not None}
        inputs, places = numbered(**sides)
        lists = [[inputs[place] for place in side.tolist()] for side in places]
        if (collection := options.pop("collection", None)) is None:
            if not lists:
                raise InputError("Give a list of inputs, or name a collection.")
            return Matrix(self.scoring(measure, **options), lists[0], lists[-1])
        bound = self._bound(collection, measure, **options)
        if columns is not None:
            return Matrix(bound.scoring, lists[0], lists[-1])
        items = bound.items.inputs(range(len(bound.items)))
        ids, blank = list(bound.items.collection.ids), np.flatnonzero(~bound.items.searchable)
        return Matrix(bound.scoring, lists[0] if lists else items, items, ids, blank.tolist())
