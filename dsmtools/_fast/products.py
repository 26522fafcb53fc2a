"""Products of sparse matrices."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from dsmtools._fast.compiled import PACK, aligned_zeros, compiled, load, prefetch, store, zeros
from dsmtools._utils import Array, Sparse

_AHEAD = np.uint64(24)  # cells; a large vocabulary's block does not fit in the cache


def product(matrix: Sparse, block: Array, transposed: bool = False) -> Array:
    """Return ``matrix @ block``, or ``matrix.T @ block``, in about half of SciPy's time.

    It works in single precision, on a block of at most `PACK` columns.

    Examples
    --------
    >>> from scipy.sparse import csr_array
    >>> product(csr_array([[1, 2]], dtype="f4"), np.array([[3], [4]])).tolist()
    [[11.0]]
    """
    rows, columns = matrix.shape[::-1] if transposed else matrix.shape
    given, result = aligned_zeros(columns, PACK), aligned_zeros(rows, PACK)
    given[:, : block.shape[1]] = block
    _multiply(matrix.indptr, matrix.indices, matrix.data, given, result, transposed)
    return result[:, : block.shape[1]]


@compiled
def _multiply(
    starts: Array, columns: Array, values: Array, given: Array, result: Array, transposed: bool
) -> None:
    zero, last = zeros(PACK), np.uint64(len(columns) - 1)
    for row in range(len(starts) - 1):
        # Unsigned, so that Numba does not test each position for counting from the end.
        cells = range(np.uint64(starts[row]), np.uint64(starts[row + 1]))
        if transposed:
            own = load(given, row * PACK, zero)
            for cell in cells:
                prefetch(result, columns[min(cell + _AHEAD, last)] * PACK)
                at = columns[cell] * PACK
                store(result, at, load(result, at, zero) + values[cell] * own)
        else:
            sums = zero
            for cell in cells:
                prefetch(given, columns[min(cell + _AHEAD, last)] * PACK)
                sums = sums + values[cell] * load(given, columns[cell] * PACK, zero)
            store(result, row * PACK, sums)


def product_rows(a: Sparse, b: Sparse) -> Iterator[Array]:
    """Yield each row of ``a @ b.T``, as a dense array.

    Rows of counts share their frequent contexts, so such a product has few zeros. SciPy's would
    spend most of its time on keeping it sparse.

    Examples
    --------
    >>> from scipy.sparse import csr_array
    >>> next(product_rows(csr_array([[1.0, 2.0]]), csr_array([[3.0, 4.0], [0.0, 1.0]])))
    array([11.,  2.])
    """
    columns = b.T.tocsr()
    # Unsigned, so that Numba does not test each position for counting from the end.
    starts, rows = columns.indptr.astype(np.uint64), columns.indices.astype(np.uint32)
    for start, end in pairwise(a.indptr):
        sums, held = np.zeros(b.shape[0]), a.indices[start:end].astype(np.int64)
        _add(held, a.data[start:end], starts, rows, columns.data, sums)
        yield sums


@compiled
def _add(
    held: Array, weights: Array, starts: Array, rows: Array, values: Array, sums: Array
) -> None:
    for i in range(len(held)):
        weight = weights[i]
        for cell in range(starts[held[i]], starts[held[i] + 1]):
            sums[rows[cell]] += weight * values[cell]
