"""What a chapter uses to quote numbers, show tables and check its claims."""

import os
import re
from html import escape
from pathlib import Path

import pandas as pd
from IPython.display import display

from dsmtools import plots
from dsmtools._output import TABLES_VARIABLE, as_text, has_labels
from dsmtools.export import to_csv

__all__ = ["Chapter"]

_HIDDEN = "application/papermill.record/"
_PROSE_LENGTH = 24  # a table with a longer cell reads better aligned to the left


class Chapter:
    """One run of a chapter. Creating it applies the book's figure style.

    Parameters
    ----------
    at_defaults
        Whether the run has the settings that the prose describes.

    Examples
    --------
    >>> seed = 1
    >>> chapter = Chapter(at_defaults=seed == 0)
    Running with changed settings. The text describes the defaults, so results may differ from it.
    >>> chapter.check(0.4 > 0.5, "SGNS leads")
    Does not hold at these settings: SGNS leads
    """

    def __init__(self, *, at_defaults: bool) -> None:
        self.at_defaults = bool(at_defaults)
        plots.use_style()
        if self.at_defaults:
            print("Running with the default settings, which the text describes.")
        else:
            print(
                "Running with changed settings. "
                "The text describes the defaults, so results may differ from it."
            )

    def quote(self, name: str, value: object, digits: int = 2) -> None:
        """Keep a number or text for the prose, where the ``glue:text`` role shows it by name.

        A float gets `digits` decimal places, and thousands are separated by commas. JupyterLab
        leaves the name in the prose, so there the cell shows ``name = value``.
        """
        text = as_text(value, digits, separator=",")
        line = f'<span class="mathjax_ignore">{escape(name)} = {escape(text)}</span>'
        # The output of myst_nb.glue(display=False), without two seconds of imports per chapter.
        display(
            {f"{_HIDDEN}text/plain": repr(text), "text/html": line},
            metadata={"scrapbook": {"name": name, "mime_prefix": _HIDDEN}},
            raw=True,
        )

    def table(self, frame: pd.DataFrame | pd.Series, name: str, digits: int = 2) -> None:
        """Show every cell of a table, floats with `digits` decimal places, and `save` it."""
        self.save(frame, name)
        text = pd.DataFrame(_named(frame, name), dtype=object).map(as_text, digits=digits)
        classes = ["mathjax_ignore"]
        if any(len(cell) > _PROSE_LENGTH for cell in text.to_numpy().flat):
            classes.append("prose")
        index = has_labels(frame)
        if index and text.index.name is not None and text.columns.names == [None]:
            # One header row, where pandas would give the index's name a row of its own.
            text = text.rename_axis(columns=str(text.index.name)).rename_axis(index=None)
        html = text.to_html(index=index, border=0, classes=classes)
        display({"text/html": html, "text/plain": text.to_string(index=index)}, raw=True)

    def save(self, frame: pd.DataFrame | pd.Series, name: str) -> None:
        """Under ``dsmtools run``, write a table at full precision as ``NAME.csv``."""
        if not re.fullmatch(r"\w[\w.+-]*", name):
            raise ValueError(f"{name!r} cannot name a file: use letters, digits and underscores")
        if folder := os.environ.get(TABLES_VARIABLE):
            to_csv(_named(frame, name), Path(folder, f"{name}.csv"))

    def check(self, condition: object, claim: str) -> None:
        """Back a claim of the prose.

        At the default settings a false claim raises `AssertionError`. At other settings, which
        the prose does not describe, this only prints whether the claim still holds.
        """
        if not self.at_defaults:
            print(f"{'Still holds' if condition else 'Does not hold'} at these settings: {claim}")
        elif not condition:
            raise AssertionError(f"The text claims, wrongly: {claim}")


def _named(table: pd.DataFrame | pd.Series, name: str) -> pd.DataFrame | pd.Series:
    """Head a nameless Series with `name`, where pandas would head it with 0."""
    return table.rename(name) if isinstance(table, pd.Series) and table.name is None else table
