"""Run notebooks and store their outputs, leaving no diff when no result has changed."""

import argparse
import sys
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from dsmtools._kernel import ThisPython
from dsmtools._output import write_atomically

# Nothing here varies with the machine, unlike what a kernel reports about itself.
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def client(notebook: nbformat.NotebookNode, folder: Path) -> NotebookClient:
    """Return a client that executes `notebook` in place, in `folder`."""
    return NotebookClient(
        notebook,
        kernel_name="python3",
        kernel_manager_class=ThisPython,
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": str(folder)}},
    )


def store(notebook: nbformat.NotebookNode, path: Path) -> bool:
    """Write `notebook` without what differs from run to run, and tell whether the file changed."""
    metadata: dict[str, Any] = {**notebook.metadata, **METADATA}
    metadata.pop("widgets", None)
    notebook.metadata = nbformat.from_dict(metadata)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    content = (nbformat.writes(notebook) + "\n").encode("utf-8")
    if path.exists() and path.read_bytes() == content:
        return False
    write_atomically(path, content)
    return True


def main() -> int:
    """Refresh the notebooks named on the command line. One that fails is left as it was."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="+", type=Path)
    failed = False
    for path in parser.parse_args().notebooks:
        notebook = nbformat.read(path, as_version=4)
        try:
            client(notebook, path.parent).execute()
        except CellExecutionError as error:
            print(f"{path}: FAILED\n{error}", file=sys.stderr)
            failed = True
        else:
            print(f"{path}: {'updated' if store(notebook, path) else 'unchanged'}", flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
