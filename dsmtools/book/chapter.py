"""What a chapter uses to quote numbers, show tables, check claims and note changed settings."""

import os
import re
from collections.abc import Iterable
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd
from IPython import get_ipython
from IPython.core.interactiveshell import ExecutionResult
from IPython.display import display

from dsmtools import plots
from dsmtools._utils.output import CHECKS_VARIABLE, TABLES_VARIABLE, as_text, has_labels
from dsmtools.book.sources import CHAPTERS
from dsmtools.corpus import Corpus
from dsmtools.io.export import to_csv
from dsmtools.space import Space

_HIDDEN = "application/papermill.record/"
_PROSE_LENGTH = 24  # a table with a longer cell reads better aligned to the left
_DEFAULTS: dict[str, object] = {}
_SHOWN: set[bool] = set()  # for each display of the running cell, whether it is a result


class SettingsError(ValueError):
    """The reader's settings cannot work. A notebook shows one line, and no traceback."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Chapter:
    """One run of a chapter. Creating it applies the book's figure style.

    Examples
    --------
    >>> chapter = Chapter()
    >>> chapter.check(0.4 > 0.5, "SGNS leads")
    Does not hold at these settings: SGNS leads
    """

    def __init__(self) -> None:
        plots.use_style()

    def quote(self, name: str, value: object, digits: int = 2) -> None:
        """Keep a number or text for the prose, where the ``glue:text`` role shows it by name.

        A float gets `digits` decimal places, and thousands are separated by commas. In a source
        notebook, the cell shows ``name = value``.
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
            to_csv(_named(frame, name), Path(folder, f"{name}.csv"), force=True)  # our folder

    def data(self, name: str, url: str, sha256: str) -> Path:
        """Return the path of ``data/NAME``, a file whose licence keeps it out of the package.

        It lies beside the notebook in a clone and in the site's zip. Anywhere else, the makers'
        file at `url` is downloaded once, and checked against `sha256`.
        """
        for path in (Path("data", name), CHAPTERS / "data" / name):
            if path.is_file():
                return path
        import pooch

        pooch.get_logger().setLevel("WARNING")
        try:
            return Path(pooch.retrieve(url, f"sha256:{sha256}", path=pooch.os_cache("dsmtools")))
        except OSError:
            raise SettingsError(
                f"Could not download {url}. Go online, or save it as data/{name} beside this "
                "notebook, and run the cell again."
            ) from None

    def check(self, condition: object, claim: str) -> None:
        """Back a claim of the prose.

        In tests, builds and refreshes a false claim raises `AssertionError`. A reader may have
        changed what the prose describes, so anywhere else this prints whether the claim holds.
        """
        if os.environ.get(CHECKS_VARIABLE) != "1":
            print(f"{'Still holds' if condition else 'Does not hold'} at these settings: {claim}")
        elif not condition:
            raise AssertionError(f"The text claims, wrongly: {claim}")

    def require(self, condition: object, message: str) -> None:
        """Stop with a plain message, and no traceback, unless the settings meet a condition."""
        if not condition:
            raise SettingsError(message)

    def require_words(self, corpus: Corpus | Space, words: Iterable[str]) -> None:
        """Stop with a plain message if a corpus, or a space made from it, lacks one of `words`."""
        missing = ", ".join(sorted(set(words) - set(corpus.words))[:5])
        message = f"The corpus is too small to hold every word: it lacks {missing}."
        self.require(not missing, f"{message} Choose a larger size, and run the cells again.")


def _named(table: pd.DataFrame | pd.Series, name: str) -> pd.DataFrame | pd.Series:
    """Head a nameless Series with `name`, where pandas would head it with 0."""
    return table.rename(name) if isinstance(table, pd.Series) and table.name is None else table


def watch(**defaults: object) -> None:
    """From now on, put a note under any result that is shown while a setting has another value."""
    if not _DEFAULTS:
        get_ipython().display_pub.register_hook(_see)
        get_ipython().events.register("post_run_cell", _after_cell)
    _DEFAULTS.update(defaults)


def _see(message: dict[str, Any]) -> dict[str, Any]:
    _SHOWN.add("scrapbook" not in message["content"].get("metadata", {}))  # else only a quote
    return message


def _after_cell(cell: ExecutionResult) -> None:
    now = _DEFAULTS | get_ipython().user_ns
    changed = [name for name, old in _DEFAULTS.items() if not _same(now[name], old)]
    if changed and (any(_SHOWN) or cell.result is not None):
        yours = ", ".join(f"{name} = {now[name]!r:.60}" for name in changed)
        theirs = ", ".join(f"{name} = {_DEFAULTS[name]!r}" for name in changed)
        note = f"This result is for {yours}. The text and captions describe {theirs}."
        style = "border-left: 4px solid #E69F00; padding: 0.3em 0.8em"
        html = f'<div class="mathjax_ignore" style="{style}">{escape(note)}</div>'
        display({"text/html": html, "text/plain": note}, raw=True)
    _SHOWN.clear()


def _same(value: object, default: object) -> bool:
    same = value == default  # an array, if the reader typed one
    return same if isinstance(same, bool) else repr(value) == repr(default)
