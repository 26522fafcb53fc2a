"""Write the edition into a folder that may hold a student's work."""

import base64
import hashlib
import importlib.util
import json
from pathlib import Path
from typing import Any, Literal

import nbformat

from dsmtools._utils.files import write_atomically
from dsmtools.book.interactive import MIME_TYPE
from dsmtools.book.sources import BOOK
from dsmtools.tools.edition.notebook import make_notebooks
from dsmtools.tools.edition.pages import Index

Outcome = Literal["written", "current", "changed", "outdated"]

# What JupyterLab, Colab and VS Code record in a cell that is only run or looked at.
_TRACES = {
    *("collapsed", "execution", "jupyter", "scrolled", "trusted"),
    *("cellView", "colab", "executionInfo", "id", "outputId", "vscode"),
}


def write_edition(folder: Path, book: Path = BOOK, site: str = "") -> dict[Path, Outcome]:
    """Write the notebooks, with any data beside them, and return what became of each.

    A notebook records a digest of its cells as they were written. It is replaced only if they
    still match and the book has moved on. Otherwise it is left alone: as ``current``, as
    ``changed`` by its reader, or as ``outdated`` if it has been changed and so has the book.
    `site` is the address at which the book is published, if that is known.
    """
    if folder.exists() and not folder.is_dir():
        raise ValueError(f"{folder} is a file; the notebooks need a folder")
    if folder.resolve() == (book / "chapters").resolve():
        raise ValueError(f"{folder} holds the book's sources; choose another folder")
    notebooks = make_notebooks(Index(book), site)
    for source in filter(Path.is_file, book.glob("chapters/data/**/*")):
        copy = folder / source.relative_to(book / "chapters")
        if not copy.exists():  # it may be the reader's own
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(copy, source.read_bytes())
    return {folder / file: _update(folder / file, notebooks[file]) for file in notebooks}


def _update(path: Path, notebook: nbformat.NotebookNode) -> Outcome:
    stamp = {"edition": _digest(notebook), "cells": _typed(notebook)}
    if path.exists() or path.is_symlink():
        try:
            old = json.loads(path.read_bytes())
            old_stamp = old["metadata"]["dsmtools"]
            intact = _typed(old) == old_stamp["cells"]
        except (OSError, ValueError, LookupError, TypeError):
            return "outdated"  # not a notebook of ours, or too damaged to tell
        if old_stamp == stamp:
            return "current" if intact else "changed"
        if not intact:
            return "outdated"
    notebook.metadata["dsmtools"] = stamp
    _add_still_pictures(notebook)
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, f"{nbformat.writes(notebook)}\n".encode())
    return "written"


def _typed(notebook: dict[str, Any]) -> str:
    """Digest what a reader can type. Running the last cell adds an empty one, which is ignored."""
    cells = []
    for cell in notebook["cells"]:
        if source := "".join(cell["source"]):
            metadata = {key: cell["metadata"][key] for key in set(cell["metadata"]) - _TRACES}
            cells.append([cell["cell_type"], source, metadata, cell.get("attachments") or None])
    return _digest(cells)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def _add_still_pictures(notebook: nbformat.NotebookNode) -> None:
    """Give each chart a picture, as JupyterLab draws no chart in a notebook that you have not run.

    This needs the extra ``interactive``. Without it, a chart shows its description.
    """
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    charts = [output for output in outputs if MIME_TYPE in output.get("data", {})]
    if charts and importlib.util.find_spec("vl_convert"):
        import vl_convert

        for chart in charts:
            picture = vl_convert.vegalite_to_png(chart.data[MIME_TYPE], vl_version="5.21")
            chart.data["image/png"] = base64.b64encode(picture).decode()
