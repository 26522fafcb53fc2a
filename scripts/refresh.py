"""Run notebooks and store their outputs, leaving no diff when no result has changed.

The solutions to a chapter's problems run after it. Their output is printed, and not stored.
"""

import argparse
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError

from dsmtools._utils.files import write_atomically
from dsmtools.book.runner import ThisPython
from publishing.checks.chapters import enforce_checks, lacks_book_model, solutions

# Nothing here varies with the machine, unlike what a kernel reports about itself.
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}


def refresh(path: Path) -> bool:
    """Refresh one notebook, and tell whether all ran. If a cell fails, it is left as it was."""
    if lacks_book_model(path):
        reason = "needs a pretrained model: run `dsmtools fetch`"
        print(f"{path}: NOT RUN, since it {reason}", file=sys.stderr, flush=True)
        return False
    notebook = nbformat.read(path, as_version=4)
    problems = nbformat.v4.new_code_cell(solutions(path))
    notebook.cells.append(problems)
    failure: Exception | None = None
    try:
        NotebookClient(
            notebook,
            kernel_name="python3",
            kernel_manager_class=ThisPython,
            record_timing=False,
            coalesce_streams=True,
            store_widget_state=False,
            resources={"metadata": {"path": str(path.parent)}},
        ).execute()
    except (CellExecutionError, DeadKernelError) as error:
        failure = error
    notebook.cells.pop()
    for output in problems.outputs:
        print(output.get("text") or output.get("data", {}).get("text/plain", ""), flush=True)
    if failure:
        part = "its problems' solutions" if problems.outputs else "the chapter"
        print(f"{path}: FAILED in {part}\n{failure}", file=sys.stderr, flush=True)
        if not problems.outputs:
            return False
    notebook.metadata.update(METADATA)
    notebook.metadata.pop("jupytext", None)
    for cell in notebook.cells:
        cell.metadata.pop("execution", None)
    content = (nbformat.writes(notebook) + "\n").encode("utf-8")
    changed = content != path.read_bytes()
    if changed:
        write_atomically(path, content)
    print(f"{path}: {'updated' if changed else 'unchanged'}", flush=True)
    return failure is None


def main() -> int:
    """Refresh the notebooks named on the command line, two at a time."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("notebooks", nargs="+", type=Path)
    notebooks = parser.parse_args().notebooks
    enforce_checks()
    with ProcessPoolExecutor(min(2, len(notebooks))) as pool:
        return list(pool.map(refresh, notebooks)).count(False)


if __name__ == "__main__":
    sys.exit(main())
