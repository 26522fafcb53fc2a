"""What the book's tables and the exported ones share: digits and row labels."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal, localcontext

import numpy as np
import pandas as pd

MISSING = "–"
CHECKS_VARIABLE = "DSMTOOLS_CHECKS"  # 1 in tests, builds and refreshes: a false claim is an error
SHARED_VARIABLE = "DSMTOOLS_SHARED"  # the folder in which one such run keeps its experiments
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


def listed(items: Iterable[object]) -> str:
    """Write "a, b and c", with two decimals for floats."""
    *rest, last = [as_text(item, 2) for item in items] or ["none"]
    return f"{', '.join(rest)} and {last}" if rest else last
