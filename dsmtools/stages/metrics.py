"""Stage 4, the similarity metric. Larger always means more alike, so distances are negated."""

from typing import Any

import numpy as np
from scipy import sparse

from dsmtools._utils import Array, Matrix, checks, dense

METRICS = ("cosine", "correlation", "cityblock", "euclidean")


def similarities(a: Matrix, b: Matrix, metric: str = "cosine") -> Array:
    """Compare every row of `a` with every row of `b`.

    Parameters
    ----------
    a, b : array
        Both dense or both sparse.
    metric : {"cosine", "correlation", "cityblock", "euclidean"}
        Cosine is 0 for a row of zeros, and correlation is 0 for a constant row.

    Examples
    --------
    >>> a, b = np.array([[3.0, 4.0]]), np.array([[3.0, 0.0]])
    >>> [similarities(a, b, metric).round(2).item() for metric in METRICS]
    [0.6, -1.0, -4.0, -4.0]
    """
    metric = "cityblock" if metric == "city-block" else metric
    checks.choice("metric", metric, METRICS)
    if metric in ("cityblock", "euclidean"):
        return 0.0 - _distances(a, b, 1 if metric == "cityblock" else 2)
    inner: Any = a @ b.T
    products, squares = dense(inner), [_squares(a)] * 2 if a is b else [_squares(a), _squares(b)]
    if metric == "correlation":
        # Centring by sums keeps sparse rows sparse.
        sums = [rows.sum(axis=1) / np.sqrt(a.shape[1]) for rows in (a, b)]
        products = products - np.outer(*sums)
        squares = [
            np.where(square - total**2 > 1e-12 * square, square - total**2, 0)
            for square, total in zip(squares, sums, strict=True)
        ]
    lengths = np.outer(np.sqrt(squares[0]), np.sqrt(squares[1]))
    cosines = np.divide(products, lengths, out=np.zeros(lengths.shape), where=lengths > 0)
    return np.asarray(np.clip(cosines, -1, 1))


def _squares(rows: Matrix) -> Array:
    if isinstance(rows, sparse.csr_array):
        return np.asarray(rows.power(2).sum(axis=1))
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


def _distances(a: Matrix, b: Matrix, power: int) -> Array:
    if not isinstance(b, sparse.csr_array):
        return np.array([np.linalg.norm(b - row, power, axis=1) for row in dense(a)])
    # Only the cells that a row of b stores change the distance from that of the zero vector.
    owners = np.repeat(np.arange(b.shape[0]), np.diff(b.indptr))
    distances = np.empty((a.shape[0], b.shape[0]))
    for i in range(a.shape[0]):
        row = dense(a[[i]])[0]
        met = row[b.indices]
        whole = (np.abs(row) ** power).sum()
        unmet = whole - np.bincount(owners, np.abs(met) ** power, b.shape[0])
        unmet[unmet < 1e-12 * whole] = 0
        distances[i] = unmet + np.bincount(owners, np.abs(b.data - met) ** power, b.shape[0])
    return np.asarray(distances ** (1 / power))


def unit(rows: Any) -> Any:
    """Scale each row to length 1, unless it is all zeros."""
    lengths = np.sqrt(_squares(rows))
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ rows
