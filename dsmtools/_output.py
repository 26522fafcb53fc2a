"""What the book's tables and the exported ones share: digits, row labels and safe writing."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import ROUND_HALF_UP, Decimal, localcontext
from pathlib import Path
from typing import IO

import numpy as np
import pandas as pd

MISSING = "–"
TABLES_VARIABLE = "DSMTOOLS_TABLES"  # the folder in which a run collects a chapter's tables


def as_text(value: object, digits: int, separator: str = "") -> str:
    """Format one value, with fixed digits for a float and never a negative zero.

    Examples
    --------
    >>> [as_text(x, 2, ",") for x in (0.125 - 1e-15, -0.001, 30000, True, "cat")]
    ['0.13', '0.00', '30,000', 'True', 'cat']
    """
    if isinstance(value, float | np.floating) and np.isfinite(value):
        # Rounding to nine places first keeps noise from tipping a tie such as 0.125.
        with localcontext(rounding=ROUND_HALF_UP):
            return format(Decimal(f"{value:.{max(9, digits)}f}"), f"z{separator}.{digits}f")
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return format(value, f"{separator}d")
    return MISSING if pd.isna(value) is True else str(value)


def has_labels(table: pd.DataFrame | pd.Series) -> bool:
    """Tell whether the index says more than the number of each row.

    Examples
    --------
    >>> has_labels(pd.DataFrame({"n": [3]})), has_labels(pd.DataFrame({"n": [3]}, index=["cat"]))
    (False, True)
    """
    index = table.index
    numbered = index.name is None and index.equals(pd.RangeIndex(len(index)))
    return isinstance(table, pd.Series) or not numbered


def check_destination(path: Path) -> None:
    """Refuse a path at which no file can be written."""
    if not path.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {path.parent}")
    if path.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder")
    if not os.access(path.parent, os.W_OK):
        raise PermissionError(f"cannot write {path}: the folder {path.parent} is read-only")


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Open a file for writing, so that a failure leaves any older version whole."""
    check_destination(path)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            yield file
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_atomically(path: str | os.PathLike[str], content: bytes) -> None:
    """Write a whole file by `replacing` it."""
    with replacing(Path(path)) as file:
        file.write(content)
