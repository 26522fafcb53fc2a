"""The large SVD beside ARPACK in single precision, and the error of both against double."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

import dsmtools as dsm
from benchmarks.measure import cpu_seconds, in_turns, show, target
from benchmarks.text import DIM, MIN_COUNT, SMOOTHING, SUBSAMPLE, WINDOW
from dsmtools._utils import Array, Sparse

MATRICES = {
    "PPMI": dsm.PPMI(dsm.Window(WINDOW, ramped=True), SUBSAMPLE, SMOOTHING, min_count=1),
    "LSA": dsm.CountModel(dsm.Fixed("document"), "wd", "log-entropy"),
}


def arpack(matrix: Sparse, dtype: str = "f4", tolerance: float = 1e-5) -> Array:
    """Return U by SciPy's ARPACK on the Gram matrix. V is computed too, as `decompose` must."""
    cells: Any = matrix.astype(dtype)
    size, transposed = cells.shape[0], cells.T
    gram = LinearOperator((size, size), lambda x: cells @ (transposed @ x), dtype=cells.dtype)
    start = np.random.default_rng(0).standard_normal(size).astype(dtype)
    u = eigsh(gram, DIM + 1, v0=start, ncv=3 * DIM // 2 + 21, tol=tolerance)[1].astype(float)
    return u[:, np.argsort(-np.linalg.norm(matrix.T @ u, axis=0))]


TOOLS = {"dsmtools": lambda matrix: dsm.decompose(matrix, DIM + 1).u, "ARPACK": arpack}


def cosines(u: Array) -> Array:
    """Compare every tenth word with every other such word."""
    some = u[::10, :DIM] / np.linalg.norm(u[::10, :DIM], axis=1, keepdims=True)
    return some @ some.T


def trial(name: str, folder: str) -> dict[str, Any]:
    """Time one decomposition, after a small one that loads the code."""
    matrix = sparse.csr_array(sparse.load_npz(Path(folder, "matrix.npz")))
    dsm.decompose(matrix[: int(matrix.indptr.searchsorted(600_000))], 2)
    start = cpu_seconds()
    u = TOOLS[name](matrix)
    seconds = cpu_seconds() - start
    error = np.abs(cosines(u) - cosines(np.load(Path(folder, "u.npy")))).max()
    return {"CPU s": seconds, "Worst cosine's error, millionths": error * 1e6}


def run(rounds: int) -> None:
    """Print both solvers' costs and errors on each matrix, then the targets."""
    corpus, targets = dsm.datasets.wordnet_glosses().prune(MIN_COUNT), []
    for name, model in MATRICES.items():
        matrix = sparse.csr_array(model.fit(corpus).vectors)
        with TemporaryDirectory() as folder:
            sparse.save_npz(Path(folder, "matrix.npz"), matrix, compressed=False)
            np.save(Path(folder, "u.npy"), arpack(matrix, "f8", 1e-9))
            ours, peer = in_turns(f"The SVD of the {name} matrix", trial, TOOLS, rounds, folder)
        speed = peer["CPU s"] / ours["CPU s"]
        targets.append(target(f"SVD of {name}: speed over ARPACK's", speed, least=2))
    show("Targets", targets)
