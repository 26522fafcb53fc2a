"""Run a chapter through papermill, and collect what it leaves."""

import hashlib
import json
import os
import sys
import tempfile
import textwrap
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TextIO

import nbformat
import papermill
import zmq
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat.v4 import new_code_cell
from traitlets import default

from dsmtools._utils import FileName
from dsmtools._utils.files import check_folder, free_name, write_atomically
from dsmtools._utils.output import TABLES_VARIABLE
from dsmtools.book import params
from dsmtools.book.sources import CHAPTERS

_FORGIVING = """try:
{}
except Exception as problem:
    print(f"Cannot be checked at these settings: {{problem!r}}")"""


class ThisPython(AsyncKernelManager):
    """Ignores installed kernel specs: a user's own ``python3`` may lack this package."""

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        """Start without progress bars, which would stay in the executed notebook."""
        env = options.pop("env", os.environ) | {"DSMTOOLS_PROGRESS": "0"}
        await super().start_kernel(**options, env=env)

    async def _async_interrupt_kernel(self) -> None:
        # Jupyter interrupts every kernel that it shuts down. One that is still finishing its last
        # reply then prints "KeyboardInterrupt caught in kernel" after a successful run.
        if not self.shutting_down:
            await super()._async_interrupt_kernel()

    @default("kernel_spec_manager")
    def _only_the_native_kernel(self) -> KernelSpecManager:
        return KernelSpecManager(kernel_dirs=[])

    @default("transport_encryption")
    def _encrypt(self) -> str:
        # Without encryption the kernel prints a warning at every start.
        return "auto" if zmq.has("curve") else "disabled"


def find_chapter(chapter: FileName) -> Path:
    """Find a notebook by its path, or a chapter by its number, its name or both.

    Examples
    --------
    >>> find_chapter("vanilla").name
    '04_vanilla.ipynb'
    >>> find_chapter("4") == find_chapter("04_vanilla")
    True
    """
    path = Path(chapter)
    if path.suffix.lower() == ".ipynb" and path.is_file():
        return path
    wanted = str(chapter).lower().removesuffix(".ipynb").replace("-", "_")
    notebooks = sorted(CHAPTERS.glob("*.ipynb"))
    for notebook in notebooks:
        number, _, name = notebook.stem.lower().partition("_")
        if wanted in (notebook.stem.lower(), name, number, number.removeprefix("0")):
            return notebook
    listed = ", ".join(notebook.stem for notebook in notebooks)
    raise ValueError(f"no chapter or notebook {str(chapter)!r}; the chapters are: {listed}")


def run_chapter(
    chapter: FileName,
    out: FileName,
    parameters: Mapping[str, object] | None = None,
    *,
    echo: TextIO | None = None,
) -> list[Path]:
    """Execute a chapter with this environment's Python, in the current folder.

    A successful run replaces the files of the chapter's last run in `out`. Any other file in
    its way, and any result edited since, is moved to ``out/previous`` with a warning. A failed run
    moves the last results there too, and leaves only the notebook that shows the error.

    Parameters
    ----------
    chapter
        Anything that `find_chapter` takes.
    out
        The folder for the executed notebook and its tables, which is made if need be.
    parameters
        Values for names in the notebook's ``parameters`` cell.
    echo
        Where to repeat what the cells print, as they print it.

    Returns
    -------
    list of pathlib.Path
        The files left in `out`, the notebook first.

    Raises
    ------
    ValueError
        Before anything runs, if a parameter is unknown; afterwards, if a cell failed.

    Examples
    --------
    >>> run_chapter("vanilla", "runs/typo", {"sed": 1})
    Traceback (most recent call last):
    ValueError: unknown parameter 'sed'; did you mean 'seed'? There are: ...
    """
    source, out, parameters = find_chapter(chapter), Path(out), dict(parameters or {})
    notebook = params.read_notebook(source)
    params.check_names(parameters, params.defaults(notebook))
    if out.exists() and out.samefile(source.parent):
        raise ValueError(f"the results would replace {source} itself; choose another folder")
    if parameters and source.parent.resolve() == CHAPTERS.resolve():
        cell = new_code_cell(params.watch_code(params.defaults(notebook)))
        cell.metadata.jupyter = {"source_hidden": True}
        tagged = ["parameters" in x.metadata.get("tags", []) for x in notebook.cells]
        notebook.cells.insert(tagged.index(True) + 1, cell)
    check_folder(out)
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(".partial", ".", out) as folder:
        executed = Path(folder, source.name).absolute()
        if failure := _execute(notebook, parameters, executed, echo):
            for partial in set(executed.parent.iterdir()) - {executed}:
                partial.unlink()
        files = publish(Path(folder), out / f".{source.stem}.json", replace=not failure)
    if failure:
        see = f" (see {out / source.name})" if files else ""
        raise ValueError(f"{source.stem} failed: {failure}{see}")
    return sorted(files, key=lambda path: path.name != source.name)


def _execute(
    notebook: nbformat.NotebookNode, parameters: dict[str, object], path: Path, echo: TextIO | None
) -> str:
    """Run `notebook` into `path`, with its tables beside it, and describe any failure."""
    for cell in notebook.cells:
        if cell.cell_type == "code":  # cells after a failure must not show the book's results
            cell.update(outputs=[], execution_count=None)
            # A check is written for the default settings, and must not stop a run with others.
            if parameters and cell.metadata.get("tags") == ["remove-cell"]:
                cell.source = _FORGIVING.format(textwrap.indent(cell.source, "    "))
    os.environ[TABLES_VARIABLE] = str(path.parent)
    try:
        # papermill reads braces in a path as a template, and a notebook's name may hold them.
        papermill.execute_notebook(
            notebook,
            str(path).replace("{", "{{").replace("}", "}}"),
            parameters,
            kernel_name="python3",
            language="python",
            kernel_manager_class=ThisPython,
            request_save_on_cell_execute=False,
            progress_bar=sys.stderr.isatty() and not echo,
            stdout_file=echo,
        )
    except papermill.PapermillExecutionError as error:
        if error.ename == "SettingsError":
            return str(error.evalue)
        return f"{error.ename} in cell [{error.exec_count}]: {error.evalue}"
    except DeadKernelError:
        return "the kernel stopped, because it was interrupted or ran out of memory"
    finally:
        del os.environ[TABLES_VARIABLE]
    return ""


def publish(folder: Path, record: Path, replace: bool) -> list[Path]:
    """Move a run's files from `folder` to beside `record`, which lists those of the last run.

    With `replace`, the listed files that nobody has edited are deleted. Anything else that is
    listed or in the way is moved to ``previous``, with a warning.
    """
    out, digests = record.parent, {path.name: _digest(path) for path in sorted(folder.iterdir())}
    try:
        earlier = dict(json.loads(record.read_bytes()))
    except (FileNotFoundError, ValueError, TypeError):
        earlier = {}
    # The last step that needs room on the disk: from here on, files are only renamed.
    write_atomically(folder / record.name, json.dumps(digests).encode())
    for old in [path for path in sorted(out.iterdir()) if path.name in earlier | digests]:
        if replace and old.is_file() and earlier.get(old.name) == _digest(old):
            old.unlink()
        else:
            place = out / "previous" / old.name
            place.parent.mkdir(exist_ok=True)
            place = old.rename(free_name(place) if place.exists() else place)
            warnings.warn(f"moved {old.name} to {place}", stacklevel=3)
    return [(folder / name).replace(out / name) for name in [*digests, record.name]][:-1]


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
