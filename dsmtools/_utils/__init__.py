"""Small helpers that know nothing of semantic models. Here are the types and the progress bar."""

import os
import sys
from collections.abc import Iterable
from operator import length_hint
from typing import Any, TypeAlias

from numpy.typing import NDArray
from scipy.sparse import csr_array
from tqdm import tqdm

Array: TypeAlias = NDArray[Any]
Sparse: TypeAlias = csr_array
Matrix: TypeAlias = Array | Sparse
FileName: TypeAlias = str | os.PathLike[str]


def dense(matrix: Matrix) -> Array:
    """Return the matrix as a NumPy array."""
    return matrix.toarray() if isinstance(matrix, csr_array) else matrix


def progress_bar(
    description: str, work: Iterable | int | None, unit: str = "it", show: bool | None = None
) -> Any:
    """Return a bar that appears on standard error once the work has taken two seconds.

    `work` is the items to loop over, or else the number of steps, if that is known.
    ``DSMTOOLS_PROGRESS=0`` turns bars off, which keeps them out of stored notebook outputs.
    `show` overrides both the delay and that setting.
    """
    items, total = (work, length_hint(work) or None) if isinstance(work, Iterable) else (None, work)
    return tqdm(
        items,
        desc=description,
        total=total,
        unit=unit,
        unit_scale=total is None or total >= 10_000,
        file=sys.stderr,
        delay=0 if show else 2,
        mininterval=0.1 if sys.stderr.isatty() else 3,  # A log file keeps every update.
        leave=False,
        disable=os.environ.get("DSMTOOLS_PROGRESS") == "0" if show is None else not show,
    )
