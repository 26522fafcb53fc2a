"""Stage 3, second half: the singular value decomposition."""

import math
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import numpy as np
from scipy import linalg, sparse
from threadpoolctl import ThreadpoolController

from dsmtools._fast.offset import OffsetMatrix
from dsmtools._fast.svd import leading
from dsmtools._utils import Array, checks
from dsmtools._utils.checks import Checked, Natural, Whole
from dsmtools.corpus import generator

# Relative to the largest singular value: a smaller value is null, and a smaller step is a tie.
TOLERANCE = 1e-8
_controller = cache(ThreadpoolController)  # It is slow to find the libraries.


class DimensionWarning(UserWarning):
    """A space has another number of dimensions than was asked for."""


class Decomposition(NamedTuple):
    """``matrix = u @ diag(s) @ v.T``, largest values first, without null directions."""

    u: Array
    s: Array
    v: Array

    @property
    def gaps(self) -> list[int]:
        """The numbers of leading directions that can be kept without splitting a tie."""
        steps = -np.diff(self.s, append=0)
        return [int(i) + 1 for i in np.flatnonzero(steps > TOLERANCE * self.s[0])]


@dataclass(frozen=True)
class SVD(Checked):
    """Keep the `dim` strongest directions: words are U S^eig, and contexts are V S^eig.

    Directions with a singular value of zero are never kept. Equal singular values have no order,
    so a cut between them would depend on arithmetic noise: the cut moves back to the last gap
    (or on to the first, if there is none before it). Both cases give a `DimensionWarning`.

    Parameters
    ----------
    dim : int
        The number of directions.
    eig : float
        The power of the singular values: 0 weighs all directions alike, 1 is the classic SVD.
        At 0, a space that keeps every direction has all its words at right angles.
    drop : int
        Skip this many leading directions first.
    tie_seed : int, optional
        Cut through a tie after all, in a random basis, to see how much that matters.

    Examples
    --------
    >>> SVD(dim=1, eig=1).reduce(decompose([[3, 0], [0, 2]])).tolist()
    [[3.0], [0.0]]
    """

    dim: Whole
    eig: Annotated[float, -4, 4] = 0.5
    drop: Natural = 0
    tie_seed: Natural | None = None

    @property
    def needs(self) -> int:
        """How many directions must be computed: one past the cut, to see if it splits a tie."""
        return self.drop + self.dim + 1

    def reduce(self, parts: Decomposition, side: str = "u") -> Array:
        """Return the vectors of the rows (side "u") or of the columns (side "v")."""
        checks.choice("side", side, ("u", "v"))
        vectors, s, gaps = getattr(parts, side), parts.s, parts.gaps
        start, stop = self.drop, min(self.drop + self.dim, len(s))
        if start >= len(s):
            raise ValueError(f"drop={self.drop} leaves nothing: the matrix has rank {len(s)}")
        if self.tie_seed is not None:  # Turn each set of tied directions at random.
            rng, sizes = generator(self.tie_seed), np.diff([0, *gaps])
            turns = (linalg.polar(rng.normal(size=(n, n)))[0] for n in sizes)
            vectors = vectors @ linalg.block_diag(*turns)
        else:
            if start and start not in gaps:
                raise ValueError(f"drop={start} splits equal singular values; gaps are {gaps[:6]}")
            later = [gap for gap in gaps if gap > start]
            stop = max((gap for gap in later if gap <= stop), default=later[0])
        kept = vectors[:, start:stop]
        # A word outside the kept directions holds only noise, which a cosine would blow up.
        inside = np.linalg.norm(kept, axis=1, keepdims=True) > TOLERANCE
        return np.asarray(kept * inside * s[start:stop] ** self.eig)


def decompose(matrix: Any, k: int | None = None) -> Decomposition:
    """Return the SVD of a matrix, with signs and tied directions fixed by the data alone.

    A small matrix is decomposed in full by LAPACK. Of a large one, only the first `k` directions
    are found, with errors of about 1e-6 at most.

    Examples
    --------
    >>> parts = decompose([[0, 2, 0], [2, 0, 0], [0, 0, 1]])
    >>> parts.s.tolist(), parts.gaps
    ([2.0, 2.0, 1.0], [2, 3])
    """
    if not isinstance(matrix, OffsetMatrix):
        cells: Any = matrix if sparse.issparse(matrix) else np.asarray(matrix)
        matrix = OffsetMatrix.of(sparse.csr_array(cells, dtype=float))
    with one_thread():
        partial = k and not in_full(matrix.shape, k)
        u, s, v = leading(matrix, k, TOLERANCE) if k and partial else _complete(matrix)
        if s[0] < 1e-12:
            raise ValueError("the matrix is all zeros: the corpus has no co-occurrences to reduce")
        rank = int((s > TOLERANCE * s[0]).sum())
        parts = Decomposition(u[:, :rank], s[:rank], v[:, :rank])
        signs = np.ones(len(s))
        for start, stop in pairwise([0, *parts.gaps]):
            if stop - start == 1:
                signs[start] = np.sign(u[_longest(np.abs(u[:, start])), start])
            else:
                rotation = _standard_basis(u[:, start:stop])
                u[:, start:stop] = u[:, start:stop] @ rotation
                v[:, start:stop] = v[:, start:stop] @ rotation
        u *= signs
        v *= signs
    return parts


def in_full(shape: tuple[int, ...], k: int) -> bool:
    """Tell whether `decompose` computes every direction, in which case `k` does not matter."""
    return (min(shape) <= 1_200 and shape[0] * shape[1] <= 3_000_000) or k >= min(shape) // 2


def one_thread() -> Any:
    """Limit BLAS to one thread: more would change the last digits, and spin on sparse work."""
    return _controller().limit(limits=1, user_api="blas")


def _complete(matrix: OffsetMatrix) -> tuple[Array, Array, Array]:
    """Return U, S and V. This defines the result, whose first directions `_fast.svd` finds."""
    cells = 3 * math.prod(matrix.shape) + 5 * min(matrix.shape) ** 2
    checks.fits_in_memory("a full SVD of this matrix", cells, "lower dim, or prune the corpus")
    u, s, vt = linalg.svd(matrix.toarray(), full_matrices=False)
    return u, s, vt.T


def _standard_basis(block: Array) -> Array:
    """Turn tied directions so that each points at the word that is longest in what remains."""
    rest, axes = block.copy(), []
    for _ in range(block.shape[1]):
        lengths = np.linalg.norm(rest, axis=1)
        longest = _longest(lengths)
        axes.append(rest[longest] / lengths[longest])
        rest -= np.outer(rest @ axes[-1], axes[-1])
    return np.column_stack(axes)


def _longest(lengths: Array) -> int:
    """Return the first position that holds the greatest length, give or take rounding."""
    return int(np.argmax(lengths >= lengths.max() * (1 - 1e-6)))
