"""A dense matrix that is stored as a sparse one plus a few outer products."""

from dataclasses import dataclass

import numpy as np

from dsmtools._utils import Array, Sparse, checks


@dataclass(frozen=True)
class OffsetMatrix:
    """The matrix ``sparse + left @ right.T``.

    Centring, or a floor below zero, fills every cell. Kept in this form, the result still fits in
    memory for a large vocabulary, and an SVD only needs to multiply by it.
    """

    sparse: Sparse
    left: Array
    right: Array

    @classmethod
    def of(cls, matrix: "Sparse | OffsetMatrix") -> "OffsetMatrix":
        """Return `matrix` in this form."""
        if isinstance(matrix, OffsetMatrix):
            return matrix
        return cls(matrix, np.empty((matrix.shape[0], 0)), np.empty((matrix.shape[1], 0)))

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and columns."""
        return len(self.left), len(self.right)

    def plus(self, column: Array, row: Array) -> "OffsetMatrix":
        """Add the outer product of two vectors."""
        return OffsetMatrix(
            self.sparse, np.column_stack([self.left, column]), np.column_stack([self.right, row])
        )

    def times(self, block: Array, transposed: bool = False) -> Array:
        """Multiply the matrix, or its transpose, by some columns, in the precision of its cells."""
        if self.sparse.dtype == np.float32:
            from dsmtools._fast import products  # Numba takes a while to import.

            product = products.product(self.sparse, block, transposed)
        else:
            product = (self.sparse.T if transposed else self.sparse) @ block
        if self.left.size:
            left, right = (self.right, self.left) if transposed else (self.left, self.right)
            product += left @ (right.T @ block)
        return np.asarray(product)

    def toarray(self) -> Array:
        """Return every cell."""
        rows, columns = self.shape
        checks.fits_in_memory(
            f"a dense {rows:,} x {columns:,} matrix",
            3 * rows * columns,
            "reduce it with an SVD, or prune the corpus",
        )
        return np.asarray(self.sparse.toarray() + self.left @ self.right.T)
