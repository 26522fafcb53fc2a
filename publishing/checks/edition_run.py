"""Run chapters of the notebook edition, and compare their outputs with those of the sources.

The edition has no checks and no quoted numbers, and does have starter cells, so this shows that
none of them matters to a result. Each solution is run as if it had been copied into a cell.
"""

import argparse
import re
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell

from dsmtools.book.interactive import MIME_TYPE
from dsmtools.book.runner import ThisPython
from dsmtools.book.sources import BOOK
from dsmtools.tools.edition.folder import write_edition
from dsmtools.tools.edition.pages import tags
from publishing.checks.chapters import lacks_book_model

QUICK = ["00_distributional_hypothesis", "01_framework", "03_grammar"]


def code_cells(notebook: nbformat.NotebookNode) -> list[nbformat.NotebookNode]:
    """Return the code of an edition's notebook in order, with that of its solutions."""
    cells = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cells.append(cell)
        elif ">Solution to Exercise" in cell.source:
            blocks = re.findall(r"^```python\n(.*?)\n```$", cell.source, re.MULTILINE | re.DOTALL)
            cells += map(new_code_cell, blocks)
    return cells


def results(cell: nbformat.NotebookNode) -> list[object]:
    """Return what a cell shows. A picture's bytes vary with the machine, so it is only counted."""
    found: list[object] = []
    for output in cell.outputs:
        data = output.get("data", {})
        if "image/png" in data and MIME_TYPE not in data:
            found.append("a picture")
        elif "nbval-ignore-output" not in tags(cell) and "scrapbook" not in output.get(
            "metadata", {}
        ):
            found.append(data or output.text)
    return found


def differences(path: Path, source: Path) -> list[str]:
    """Run one notebook of the edition, and return a line for each cell that differs."""
    notebook = nbformat.read(path, as_version=4)
    notebook.cells = code_cells(notebook)
    client = NotebookClient(
        notebook,
        kernel_manager_class=ThisPython,
        coalesce_streams=True,
        resources={"metadata": {"path": str(path.parent)}},
    )
    try:
        client.execute()
    except CellExecutionError as error:
        return [f"{path.name}: {error}"]
    stored = [
        cell
        for cell in nbformat.read(source, as_version=4).cells
        if cell.cell_type == "code" and ("remove-cell" not in tags(cell) or "starter" in tags(cell))
    ]
    faults = []
    for ours, theirs in zip([x for x in notebook.cells if x.id != "set-up"], stored, strict=True):
        ours.metadata.tags = sorted(tags(theirs))
        if results(ours) != results(theirs):
            faults.append(f"{path.name}: another result from\n{theirs.source}")
    return faults


def main() -> int:
    """Run the chapters named on the command line, two at a time."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", default=QUICK, help="parts of names, or all")
    wanted = parser.parse_args().chapters
    sources = sorted(BOOK.glob("chapters/*.ipynb"))
    if wanted != ["all"]:
        if missing := [part for part in wanted if not any(part in x.stem for x in sources)]:
            parser.error(f"no chapter's file name contains {missing[0]!r}")
        sources = [path for path in sources if any(part in path.stem for part in wanted)]
    for path in list(filter(lacks_book_model, sources)):
        print(f"{path.name}: not run, since it needs `dsmtools fetch`")
        sources.remove(path)
    with tempfile.TemporaryDirectory() as folder, ProcessPoolExecutor(2) as pool:
        write_edition(Path(folder))
        paths = [Path(folder, source.name) for source in sources]
        faults = [fault for found in pool.map(differences, paths, sources) for fault in found]
    print(*faults, f"Chapters run: {len(sources)}. Differences: {len(faults)}", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
