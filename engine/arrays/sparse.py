"""Sparse matrices as flat arrays, which kernels can read and stores can map."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from semkin.engine.arrays.tables import Bools, Ints, Longs, Singles, offsets_of

SparseRow = tuple[Ints, Singles]


class Sparse(NamedTuple):
    offsets: Longs
    columns: Ints
    values: Singles

    @classmethod
    def of(cls, rows: Sequence[SparseRow]) -> "Sparse":
        return cls(
            offsets_of(len(columns) for columns, _ in rows),
            np.concatenate([np.empty(0, np.int32), *(columns for columns, _ in rows)]),
            np.concatenate([np.empty(0, np.float32), *(values for _, values in rows)]),
        )

    def row(self, index: int) -> SparseRow:
        span = slice(self.offsets[index], self.offsets[index + 1])
        return self.columns[span], self.values[span]

    def where(self, kept: Bools) -> "Sparse":
        """The same rows, with only some entries."""
        return Sparse(offsets_of(kept)[self.offsets], self.columns[kept], self.values[kept])

    def scipy(self, width: int) -> Any:
        from scipy.sparse import csr_array

        shape = len(self.offsets) - 1, width
        return csr_array((self.values, self.columns, self.offsets), shape, copy=True)

    def transposed(self, width: int) -> "Sparse":
        """Zeros are dropped, and repeats are added up. Each row comes out in order."""
        matrix = self.scipy(width).tocsc()
        matrix.sum_duplicates()
        matrix.eliminate_zeros()
        return Sparse(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32), matrix.data)
