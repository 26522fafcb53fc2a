"""Write result tables for spreadsheets and for papers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dsmtools._utils import FileName
from dsmtools._utils.files import check_output, write_atomically
from dsmtools._utils.output import MISSING, as_text, has_labels

_LATEX = str.maketrans(
    {char: "\\" + char for char in "&%$#_{}"}
    | {char: "{" + char + "}" for char in "[*"}  # after \\ these would be read as its options
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
    }
)


def to_csv(table: pd.DataFrame | pd.Series, path: FileName, *, force: bool = False) -> None:
    """Write a table at full precision as a CSV file that is safe to open in a spreadsheet.

    Text that starts with ``=``, ``+``, ``-`` or ``@`` gets a leading apostrophe, so that it is
    not run as a formula. The file is UTF-8 with a byte-order mark, which Excel needs.

    Parameters
    ----------
    table
        The table. Its index is written too, unless it is unnamed and only numbers the rows.
    path
        The file to write. An older one is replaced only if it has the same headings.
    force
        Replace any file.
    """
    safe = _relabel(pd.DataFrame(table).astype(object).map(_defuse), _defuse)
    # With both characters in the line ending, a cell that holds either one is quoted.
    text = safe.to_csv(index=has_labels(table), lineterminator="\r\n")
    headings = text.partition("\n")[0].encode("utf-8-sig")
    _write(path, text.encode("utf-8-sig"), "an export with these headings", headings, force)


def to_latex(
    table: pd.DataFrame | pd.Series,
    path: FileName | None = None,
    digits: int = 3,
    *,
    force: bool = False,
) -> str:
    r"""Return a table as a LaTeX ``tabular`` for the booktabs package, with its text escaped.

    Parameters
    ----------
    table
        The table. Its index is shown too, unless it is unnamed and only numbers the rows.
    path
        A file to write as well. An older one is replaced only if it starts with a ``tabular``.
    digits
        Decimal places for floating-point numbers. In a column ``p``, a value below the last
        place is written as a bound, such as $<$0.001.
    force
        Replace any file.

    Examples
    --------
    >>> import pandas as pd
    >>> print(to_latex(pd.DataFrame({"model": ["w_c"], "gap": [-0.25]})))
    \begin{tabular}{lr}
    \toprule
    model & gap \\
    \midrule
    w\_c & $-$0.250 \\
    \bottomrule
    \end{tabular}
    """

    def cell(value: object) -> str:
        text = as_text(value, digits).translate(_LATEX)
        signed = text.replace("-", "$-$") if isinstance(value, int | float | np.number) else text
        return signed.replace(MISSING, "--")

    frame, index = pd.DataFrame(table), has_labels(table)
    alignment = "l" * frame.index.nlevels * index + "".join(
        "r" if pd.api.types.is_numeric_dtype(dtype) else "l" for dtype in frame.dtypes
    )
    cells = frame.astype(object).map(cell)
    if "p" in frame.columns and pd.api.types.is_float_dtype(frame["p"]):
        cells["p"] = cells["p"].mask(frame["p"] < 10**-digits, f"$<${10**-digits:.{digits}f}")
    cells = _relabel(cells, lambda label: None if label is None else str(label).translate(_LATEX))
    text = cells.to_latex(index=index, column_format=alignment, escape=False, multirow=False)
    if path is not None:
        _write(path, text.encode(), "a LaTeX table", rb"\begin{tabular}", force)
    return text


def _write(path: FileName, content: bytes, kind: str, start: bytes, force: bool) -> None:
    """Write a file, over an older one only if that has the same `start`."""
    path = Path(path).expanduser()
    check_output(path, kind, lambda old: old.read_bytes().startswith(start), force)
    write_atomically(path, content)


def _defuse(value: object) -> object:
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def _relabel(frame: pd.DataFrame, change: Callable[[Any], Any]) -> pd.DataFrame:
    """Apply `change` to every row label, column label and axis name."""
    return frame.rename(index=change, columns=change).rename_axis(
        index=[change(name) for name in frame.index.names],
        columns=[change(name) for name in frame.columns.names],
    )
