"""Stage 3, first half: weightings, which rescale counts and keep the shape of the matrix.

A weighting is any function from a sparse matrix to a matrix of the same shape.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, TypeAlias

import numpy as np
from scipy import sparse

from dsmtools._fast.offset import OffsetMatrix
from dsmtools._utils import Array, Sparse, checks
from dsmtools._utils.checks import Checked, Positive
from dsmtools.corpus import keep_chance

Weighting: TypeAlias = Callable[[Any], Any]

# A cell exactly at chance comes out as +-1e-16, and must not count as above it.
_NOISE = 1e-12


@dataclass(frozen=True)
class RowSum:
    """Divide each row by its sum, which turns counts into P(column | word).

    Examples
    --------
    >>> RowSum()(sparse.csr_array([[1.0, 3.0]])).toarray().tolist()
    [[0.25, 0.75]]
    """

    def __call__(self, counts: Sparse) -> Sparse:
        """Return the weighted matrix."""
        return _with_values(counts, counts.data / _by_row(counts, counts.sum(axis=1)))


@dataclass(frozen=True)
class ClippedPMI(Checked):
    """Pointwise mutual information, cut off from below: max(PMI - log(shift), floor).

    PMI is log[P(w, c) / (P(w) P(c))], or log[P(c | w) / P(c)]. The defaults give positive PMI.

    Parameters
    ----------
    smoothing : float
        Raise context counts to this power in P(c); 0.75 tames rare contexts.
    shift : float
        Subtract its logarithm, as SGNS does implicitly with that many negative samples.
    floor : float
        The lowest value, at most 0. Pairs that never occur get it.
    base : float
        The base of the logarithm.

    Examples
    --------
    >>> ClippedPMI(base=2)(sparse.csr_array([[2.0, 0.0], [0.0, 2.0]])).toarray().tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """

    smoothing: Annotated[float, 0, 1] = 1.0
    shift: Positive = 1.0
    floor: Annotated[float, -math.inf, 0] = 0.0
    base: Annotated[float, 1.01] = math.e

    def __call__(self, counts: Sparse) -> Sparse | OffsetMatrix:
        """Return the weighted matrix."""
        totals = counts.sum(axis=0)
        smoothed = np.where(totals > 0, totals**self.smoothing, 0)
        p_context = smoothed / (smoothed.sum() or 1)
        pmi = np.log(counts.data / _by_row(counts, counts.sum(axis=1)) / p_context[counts.indices])
        pmi = (pmi - math.log(self.shift)) / math.log(self.base) - self.floor
        pmi[pmi < _NOISE] = 0  # What is left stands above the floor.
        above = _with_values(counts, pmi)
        if self.floor == 0:
            return above
        rows, columns = counts.shape
        return OffsetMatrix.of(above).plus(np.ones(rows), np.full(columns, self.floor))


@dataclass(frozen=True)
class Correlation:
    """The weighting of COALS: the square root of each positive word-context correlation.

    With total T and margins R and C, a count x has r = (Tx - RC) / sqrt(R(T - R) C(T - C)).

    Examples
    --------
    >>> Correlation()(sparse.csr_array([[2.0, 0.0], [0.0, 2.0]])).toarray().tolist()
    [[1.0, 0.0], [0.0, 1.0]]
    """

    def __call__(self, counts: Sparse) -> Sparse:
        """Return the weighted matrix."""
        total = counts.sum()
        row, column = _by_row(counts, counts.sum(axis=1)), counts.sum(axis=0)[counts.indices]
        excess = total * counts.data - row * column
        spread = np.sqrt(row * np.abs(total - row) * column * np.abs(total - column))
        above = (excess > _NOISE * row * column) & (spread > 0)
        r = np.divide(excess, spread, out=np.zeros_like(excess), where=above)
        return _with_values(counts, np.sqrt(r))


@dataclass(frozen=True)
class LogEntropy:
    """The weighting of LSA: log(1 + f) (1 + sum(p log p) / log(documents)).

    p is the share of a word's occurrences in each document, so a word that is spread evenly
    over all documents gets no weight. With one document, only the logarithm applies.

    Examples
    --------
    >>> LogEntropy()(sparse.csr_array([[1.0, 1.0], [1.0, 0.0]])).toarray().round(2).tolist()
    [[0.0, 0.0], [0.69, 0.0]]
    """

    def __call__(self, counts: Sparse) -> Sparse:
        """Return the weighted matrix."""
        shares = RowSum()(counts)
        entropy = -_with_values(shares, shares.data * np.log(shares.data)).sum(axis=1)
        weights = 1 - entropy / np.log(max(counts.shape[1], 2))
        weights[weights < _NOISE] = 0
        return _with_values(counts, np.log1p(counts.data) * _by_row(counts, weights))


@dataclass(frozen=True)
class TfIdf:
    """Multiply each count by log(documents / documents that hold the word).

    This scales whole rows, so it changes cosines between words only ahead of a reduction.

    Examples
    --------
    >>> TfIdf()(sparse.csr_array([[1.0, 1.0], [2.0, 0.0]])).toarray().round(2).tolist()
    [[0.0, 0.0], [1.39, 0.0]]
    """

    def __call__(self, counts: Sparse) -> Sparse:
        """Return the weighted matrix."""
        holding = _by_row(counts, np.diff(counts.indptr))
        return _with_values(counts, counts.data * np.log(counts.shape[1] / holding))


@dataclass(frozen=True)
class Subsample:
    """Weight each pair by the chance that both words survive word2vec's subsampling.

    A word with share f of the counts has the chance min(1, sqrt(threshold / f)). Unlike
    `Corpus.subsample`, this needs no seed, and does not bring distant words into the window.
    For the threshold "auto", see `threshold_for`.

    Examples
    --------
    >>> Subsample(0.125)(sparse.csr_array([[0.0, 8.0], [8.0, 0.0]])).toarray().tolist()
    [[0.0, 2.0], [2.0, 0.0]]
    """

    threshold: float | str = "auto"

    def __post_init__(self) -> None:
        if self.threshold != "auto":
            checks.positive("the subsampling threshold", self.threshold)

    def threshold_for(self, vocabulary: int) -> float:
        """Return the threshold. "auto" thins words that are over twice as frequent as the average.

        That is word2vec's usual 0.0001 at 20,000 words, and leaves a small language nearly whole.
        """
        return min(0.5, 2 / vocabulary) if self.threshold == "auto" else float(self.threshold)

    def __call__(self, counts: Sparse) -> Sparse:
        """Return the weighted matrix."""
        threshold = self.threshold_for(counts.shape[0])
        rows, columns = (keep_chance(counts.sum(axis=axis), threshold) for axis in (1, 0))
        return _with_values(counts, counts.data * (_by_row(counts, rows) * columns[counts.indices]))


@dataclass(frozen=True)
class Centre:
    """Subtract row and column means, so that word vectors and context vectors both average zero.

    Centring both ways keeps a symmetric matrix symmetric. It must be the last weighting.

    Examples
    --------
    >>> Centre()(sparse.csr_array([[2.0, 0.0], [0.0, 2.0]])).toarray().tolist()
    [[1.0, -1.0], [-1.0, 1.0]]
    """

    def __call__(self, values: Sparse | OffsetMatrix) -> OffsetMatrix:
        """Return the weighted matrix."""
        matrix = OffsetMatrix.of(values)
        down, across = (np.ones((length, 1)) for length in matrix.shape)
        row_means = matrix.times(across) / len(across)
        column_means = matrix.times(down, transposed=True) / len(down)
        return matrix.plus(row_means.mean() - row_means, across).plus(-down, column_means)


NAMED: dict[str, Weighting] = {
    "row-sum": RowSum(),
    "ppmi": ClippedPMI(),
    "correlation": Correlation(),
    "log-entropy": LogEntropy(),
    "tf-idf": TfIdf(),
}


def as_steps(weighting: Weighting | str | Sequence[Weighting | str] | None) -> list[Weighting]:
    """Return the weightings that an argument stands for, in order."""
    listed = weighting if isinstance(weighting, list | tuple) else [weighting]
    for step in listed:
        if isinstance(step, type):
            raise ValueError(f"weighting needs an instance: write {step.__name__}()")
        if step is not None and not callable(step):
            checks.choice("weighting", step, NAMED)
    return [step if callable(step) else NAMED[str(step)] for step in listed if step is not None]


def weigh(counts: Sparse, steps: Sequence[Weighting]) -> Sparse | OffsetMatrix:
    """Apply weightings in order."""
    matrix: Sparse | OffsetMatrix = counts
    for step in steps:
        if isinstance(matrix, OffsetMatrix) and not isinstance(step, Centre):
            raise ValueError(f"{step!r} cannot follow centring or a floor below zero")
        result: Any = step(matrix)
        if getattr(result, "shape", None) != counts.shape:
            raise ValueError(f"the weighting {step!r} must return a matrix of the same shape")
        if not isinstance(result, OffsetMatrix):
            result = sparse.csr_array(result, dtype=float)
            result.eliminate_zeros()
            if not np.isfinite(result.data).all():
                raise ValueError(f"the weighting {step!r} gave values that are not finite")
        matrix = result
    return matrix


def _by_row(matrix: Sparse, values: Array) -> Array:
    """Spread one value for each row over that row's stored cells."""
    return np.repeat(values, np.diff(matrix.indptr))


def _with_values(matrix: Sparse, values: Array) -> Sparse:
    result = sparse.csr_array((values, matrix.indices.copy(), matrix.indptr.copy()), matrix.shape)
    result.eliminate_zeros()
    return result
