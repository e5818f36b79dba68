"""Flat arrays that hold rows of unequal length, so that stores can map them and kernels read them.

A *table* is an array, a JSON value, or a NamedTuple or dataclass of tables.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Bytes = NDArray[np.uint8]
Ints = NDArray[np.int32]
Longs = NDArray[np.int64]
Singles = NDArray[np.float32]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]


def offsets_of(lengths: Iterable[int] | NDArray[Any]) -> Longs:
    """Where each row starts, and where the last one ends."""
    sizes = lengths if isinstance(lengths, np.ndarray) else np.fromiter(lengths, np.int64)
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def owners_of(offsets: Longs) -> Ints:
    """The row that each value belongs to."""
    return np.repeat(np.arange(len(offsets) - 1, dtype=np.int32), np.diff(offsets))


def spans(starts: NDArray[Any], ends: NDArray[Any]) -> tuple[Longs, Longs]:
    """Ranges laid end to end: where each begins, and their members."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    return offsets, np.arange(offsets[-1]) + np.repeat(starts - offsets[:-1], lengths)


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

    def transposed(self, size: int) -> "Ragged":
        """For each of `size` values, the rows that hold it."""
        return Ragged.from_pairs(self.values, owners_of(self.offsets), size)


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

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        return self.data[self.offsets[index] : self.offsets[index + 1]].tobytes().decode()

    def __iter__(self) -> Iterator[str]:
        data = self.data.tobytes()
        return (data[start:end].decode() for start, end in pairwise(self.offsets.tolist()))
