"""Flat arrays that hold rows of unequal length, so that stores can map them and kernels read them.

A *table* is an array, a JSON value, or a NamedTuple or dataclass of tables.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from semkin.engine.arrays.kernels import kernel

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Singles = NDArray[np.float32]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

ABSENT = -1


def offsets_of(lengths: Iterable[int] | NDArray[Any]) -> Longs:
    """Where each row starts, and where the last one ends."""
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def stacked_offsets(parts: Iterable[Longs]) -> Longs:
    return offsets_of(np.concatenate([np.diff(part) for part in parts]))


def owners_of(offsets: Longs) -> Ints:
    """The row that each value belongs to."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def spans(starts: NDArray[Any], ends: NDArray[Any]) -> tuple[Longs, Longs]:
    """Ranges laid end to end: where each begins, and their members."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    return offsets, np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


def places_in(ascending: NDArray[Any], wanted: NDArray[Any]) -> Longs:
    """Where each wanted value is, or `ABSENT`."""
    if not len(ascending):
        return np.full(len(wanted), ABSENT)
    places = np.minimum(ascending.searchsorted(wanted), len(ascending) - 1)
    return np.where(ascending[places] == wanted, places, ABSENT)


def unit_rows(vectors: NDArray[Any]) -> NDArray[Any]:
    """Rows of length 1. One that is only rounding error becomes 0."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.asarray(vectors / np.where(lengths > 1e-9, lengths, np.inf))


class Ragged(NamedTuple):
    """Rows of integers. Row i is `values[offsets[i]:offsets[i + 1]]`."""

    offsets: Longs
    values: Ints

    @classmethod
    def from_pairs(cls, rows: NDArray[Any], values: NDArray[Any], size: int) -> "Ragged":
        """Group values into `size` rows, each in ascending order."""
        order = np.lexsort((values, rows))
        return cls(offsets_of(np.bincount(rows, minlength=size)), values[order].astype(np.int32))

    def row(self, index: int) -> Ints:
        return self.values[self.offsets[index] : self.offsets[index + 1]]

    @classmethod
    def stacked(cls, tables: Sequence["Ragged"]) -> "Ragged":
        offsets = stacked_offsets(table.offsets for table in tables)
        return cls(offsets, np.concatenate([table.values for table in tables]))

    def take(self, rows: NDArray[Any]) -> "Ragged":
        offsets, places = spans(self.offsets[rows], self.offsets[rows + 1])
        return Ragged(offsets, self.values[places])

    def where(self, kept: Bools) -> "Ragged":
        """The same rows, with only some values."""
        return Ragged(offsets_of(kept)[self.offsets], self.values[kept])

    def transposed(self, size: int, wanted: Bools | None = None) -> "Ragged":
        """For each of `size` values, the rows that hold it. Only `wanted` rows are listed."""
        wanted = np.ones(len(self.offsets) - 1, np.bool_) if wanted is None else wanted
        return Ragged(*_transposed(self, wanted, np.zeros(size + 2, np.int64)))


@kernel
def _transposed(table: Ragged, wanted: Bools, ends: Longs) -> tuple[Longs, Ints]:
    for row in range(len(wanted)):
        for at in range(table.offsets[row], table.offsets[row + 1] * wanted[row]):
            ends[table.values[at] + 2] += 1
    for value in range(2, len(ends)):
        ends[value] += ends[value - 1]
    rows = np.empty(ends[-1], np.int32)
    for row in range(len(wanted)):
        for at in range(table.offsets[row], table.offsets[row + 1] * wanted[row]):
            value = table.values[at] + 1
            rows[ends[value]] = row
            ends[value] += 1
    return ends[:-1], rows


@dataclass(frozen=True, eq=False)
class Strings:
    """A list of strings, as UTF-8."""

    offsets: Longs
    data: Bytes

    @classmethod
    def of(cls, strings: Iterable[str]) -> Self:
        encoded = [string.encode(errors="replace") for string in strings]
        data = np.frombuffer(bytearray().join(encoded), np.uint8)
        return cls(offsets_of(map(len, encoded)), data)

    @classmethod
    def stacked(cls, lists: Sequence["Strings"]) -> Self:
        offsets = stacked_offsets(own.offsets for own in lists)
        return cls(offsets, np.concatenate([own.data for own in lists]))

    def part(self, start: int, size: int) -> "Strings":
        offsets = self.offsets[start : start + size + 1]
        return Strings(offsets - offsets[0], self.data[offsets[0] : offsets[-1]])

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        start, end = self.offsets.item(index), self.offsets.item(index + 1)
        return self.data[start:end].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        data = self.data.tobytes()
        return (data[start:end].decode() for start, end in pairwise(self.offsets.tolist()))
