"""The first directions of a large SVD, in single precision wherever that gives the same result.

They are found by block Lanczos with thick restarts. A sparse matrix costs far less a vector when it
multiplies a block of them, and a block finds as many copies of a tied eigenvalue as it has vectors.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from scipy import linalg, sparse

from dsmtools._fast.offset import OffsetMatrix
from dsmtools._utils import Array, checks, progress_bar
from dsmtools.corpus import generator

# Stored cells from which single precision saves enough time to be worth a try.
SINGLE_FROM = 500_000
#: The vectors in a block.
WIDTH = 16
_MOST_STEPS = 10_000


def leading(matrix: OffsetMatrix, k: int, tolerance: float) -> tuple[Array, Array, Array]:
    """Return U, S and V for `k` directions. A step under `tolerance` x S[0] is a tie."""
    if matrix.shape[0] < matrix.shape[1]:
        # Stored by its long side, the matrix is read in order and only the short side at random.
        tall = OffsetMatrix(sparse.csr_array(matrix.sparse.T), matrix.right, matrix.left)
        return leading(tall, k, tolerance)[::-1]
    cells = k * (6 * matrix.shape[1] + 2 * matrix.shape[0])
    checks.fits_in_memory(f"an SVD with {k - 1:,} dimensions", cells, "lower dim")
    if not matrix.times(generator(0).standard_normal(matrix.shape[1])).any():
        return np.empty(0), np.zeros(1), np.empty(0)
    if matrix.sparse.nnz >= SINGLE_FROM and (parts := _in_single(matrix, k)):
        return parts
    width = WIDTH
    while True:  # The block must be wider than any tie before the last, or a copy may be missed.
        u, s, v = _both_sides(matrix, _right_side(matrix, k, width)[1])
        gaps = np.flatnonzero(-np.diff(s) > tolerance * s[0])
        longest = int(np.diff(gaps, prepend=-1).max(initial=0))
        if longest < width:
            return u, s, v
        width = 2 * longest


def _right_side(tall: OffsetMatrix, k: int, width: int = WIDTH) -> tuple[Array, Array]:
    """Return the squares of the first `k` singular values, and V, from the Gram matrix."""

    def gram(block: Array) -> Array:
        return tall.times(tall.times(block), transposed=True)

    values, v = leading_eigenvectors(gram, tall.shape[1], k, tall.sparse.dtype, width)
    return values, np.ascontiguousarray(v, dtype=float)


def _in_single(tall: OffsetMatrix, k: int) -> tuple[Array, Array, Array] | None:
    """Decompose in single precision, unless a weak direction or a near tie needs double."""
    cells = tall.sparse
    single = sparse.csr_array((cells.data.astype("f4"), cells.indices, cells.indptr), cells.shape)
    rough = replace(tall, sparse=single)
    values, v = _right_side(rough, k)
    s = np.sqrt(values.clip(0))
    if s[-1] < s[0] / 30 or (-np.diff(s) < 1e-6 * s[0]).any():
        return None
    return _both_sides(rough, v) if _settle_faint_rows(tall, values, v) else None


def _settle_faint_rows(tall: OffsetMatrix, values: Array, v: Array) -> bool:
    """Recompute, in place, the rows of V that are too short to stand out from rounding error.

    Rare words have such rows, and a cosine would blow their error up. With the other rows held,
    repeating V = A'AV / S^2 gives them their neighbours' accuracy. Tell whether they settled.
    """
    faint = np.flatnonzero(np.linalg.norm(v[:, :-1], axis=1) < 1e-4)
    if not len(faint):
        return True
    v[faint] = 0
    own = OffsetMatrix(tall.sparse[:, faint], tall.left, tall.right[faint])
    touched = np.flatnonzero(np.diff(own.sparse.indptr) + tall.left.any(axis=1))
    own = OffsetMatrix(own.sparse[touched], own.left[touched], own.right)
    others = OffsetMatrix(tall.sparse[touched], own.left, tall.right).times(v)
    change = own.times(others, transposed=True) / values
    for _ in range(100):
        v[faint] += change
        if np.abs(change).max() < 1e-14:
            return True
        change = own.times(own.times(change), transposed=True) / values
    return False


def _both_sides(tall: OffsetMatrix, v: Array) -> tuple[Array, Array, Array]:
    v /= np.linalg.norm(v, axis=0)
    u = np.empty((tall.shape[0], v.shape[1]))
    for at in range(0, v.shape[1], WIDTH):  # In blocks, to need little more room than U.
        u[:, at : at + WIDTH] = tall.times(v[:, at : at + WIDTH])
    # Lengths, not roots of eigenvalues, so that a null direction comes out near 1e-16, not 1e-8.
    s = np.sqrt(np.einsum("ij,ij->j", u, u))
    u /= np.where(s > 0, s, 1)
    return u, np.minimum.accumulate(s), v


def leading_eigenvectors(
    times: Callable[[Array], Array], size: int, k: int, dtype: Any, width: int = WIDTH
) -> tuple[Array, Array]:
    """Return the `k` largest eigenvalues of a matrix with no negative ones, and their vectors.

    Parameters
    ----------
    times : callable
        Multiplies the matrix by a block of at most `width` columns.
    size : int
        The number of its rows.
    k : int
        How many to find.
    dtype : {np.float32, np.float64}
        The precision, which leaves residuals of 4e-6 or 1e-10 of each eigenvalue.
    width : int
        The vectors in a block. Further copies of a tied value may be missed.

    Examples
    --------
    >>> scales = 1 / np.arange(1.0, 501)[:, None]
    >>> leading_eigenvectors(lambda x: scales * x, 500, 2, np.float64)[0].round(9).tolist()
    [1.0, 0.5]
    """
    limit, kept = k + max(2 * k, 12 * width), k + 2 * width
    if size < limit + 2 * width:  # The basis would fill the whole space.
        parts = (np.eye(size, min(width, size - at), -at, dtype) for at in range(0, size, width))
        values, vectors = linalg.eigh(np.hstack([times(part) for part in parts]))
        return values[::-1][:k], vectors[:, ::-1][:, :k]
    tolerance = 4e-6 if dtype == np.float32 else 1e-10
    rng = generator(0)
    # The rows of `basis` are orthonormal, and `small` is the matrix as seen from them.
    basis, small = np.empty((limit, size), dtype), np.zeros((limit + width, limit))
    block = _orthonormal(rng.standard_normal((size, width), dtype), basis[:0], 0, rng)
    used, coupled, next_test = 0, 0, 2 * k // width
    with progress_bar("SVD", None, unit=" steps") as bar:
        for step in range(_MOST_STEPS):
            bar.update()
            new, used = slice(used, used + width), used + width
            basis[new], image = block.T, times(block)
            small[new, new] = basis[new] @ image
            block = _orthonormal(image, basis[:used], coupled, rng)
            small[used : used + width, new] = link = block.T @ image
            coupled, full = new.start, used + width > limit
            if step < next_test and not full:
                continue
            values, turn = linalg.eigh(small[:used, :used], driver="evd")
            values, turn = values[::-1][:kept], turn[:, ::-1][:, :kept]
            residuals = link @ turn[new]
            noise = 100 * np.finfo(dtype).eps * values[0]  # A null value is only this.
            allowed = np.where(values[:k] > noise, tolerance * values[:k], noise)
            excess = (np.linalg.norm(residuals[:, :k], axis=0) / allowed).max()
            if excess <= 1:
                return values[:k], basis[:used].T @ turn[:, :k].astype(dtype)
            next_test = step + int(np.log2(excess))  # A step seldom more than halves a residual.
            if full:  # Start again from the best vectors so far.
                basis[:kept] = turn.T.astype(dtype) @ basis[:used]
                small[:] = 0
                small[: kept + width, :kept] = np.vstack([np.diag(values), residuals])
                used, coupled = kept, 0
    raise ValueError(f"the SVD did not converge in {_MOST_STEPS:,} steps; try another dim")


def _orthonormal(block: Array, basis: Array, coupled: int, rng: np.random.Generator) -> Array:
    """Return orthonormal columns that span what `block` adds to `basis`, or else random ones.

    But for rounding, the block overlaps only the rows from `coupled` on, so those go first.
    """
    limits = np.finfo(block.dtype)
    for attempt in count():
        rows = basis if attempt else basis[coupled:]
        block = block - rows.T @ (rows @ block)
        squares, axes = np.linalg.eigh(block.T @ block)
        block = block @ (axes / np.sqrt(squares.clip(limits.eps * squares[-1] + limits.tiny)))
        if attempt and 0.5 < squares[0] <= squares[-1] < 2:
            break
        if attempt:  # The matrix may have run out of directions, and left a column of zeros.
            block += limits.eps / len(block) ** 0.5 * rng.standard_normal(block.shape, block.dtype)
    return block
