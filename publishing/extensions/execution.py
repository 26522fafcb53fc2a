"""Execute the chapters two at a time, in the kernel that ``make refresh`` uses.

``jupyter-book build`` has an option for neither. With ``DSMTOOLS_PREVIEW=1`` nothing is executed,
and the pages show the stored outputs.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import sphinx.builders
from nbclient import NotebookClient
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.environment import BuildEnvironment
from sphinx.util import logging

from dsmtools.book.runner import ThisPython
from publishing.checks.chapters import enforce_checks, lacks_book_model
from publishing.forked_kernel import Forking, warm_up

# These share nothing between pages while reading, but do not declare it.
SAFE = {"sphinx-mathjax-offline", "sphinx_jupyterbook_latex", "sphinx_multitoc_numbering"}
FORK = sys.platform == "linux"  # Windows cannot, and the system libraries of macOS may crash
RETINA = "--InlineBackend.figure_formats=retina"


class SharpFigures(ThisPython):
    """Draws at double resolution, so that a figure can be enlarged, printed and projected."""

    async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
        """Start the kernel with that one setting more, and on Linux by forking."""
        options["extra_arguments"] = [*options.get("extra_arguments", []), RETINA]
        if FORK:
            self.provisioner = Forking(kernel_spec=self.kernel_spec, parent=self)
        await super().start_kernel(**options)


def use_two_processes(app: Sphinx, env: BuildEnvironment, pages: list[str]) -> None:
    """Read pages in parallel wherever Sphinx can, which is everywhere but on Windows."""

    def deal(pages: Sequence[str], processes: int) -> list[list[str]]:
        # Sphinx's alphabetical batches would give one process most chapters. But each process
        # sends all of Sphinx's state back, so the pages that run nothing share one.
        run = [page for page in pages if str(env.doc2path(page)).endswith(".ipynb")]
        rest = [page for page in pages if page not in run]
        chapters = [run] if app.config.nb_execution_mode == "off" else [[page] for page in run]
        return list(filter(None, [rest, *chapters]))

    for name in app.extensions.keys() & SAFE:
        app.extensions[name].parallel_read_safe = True
    app.parallel = 2
    if FORK and app.config.nb_execution_mode != "off":
        warm_up()
    gc.freeze()  # a forked process would copy all the memory that it searched for garbage
    sphinx.builders.make_chunks = deal  # type: ignore[attr-defined, assignment]


def use_one_process(app: Sphinx, env: BuildEnvironment) -> None:
    """Write the pages in this process: forking for them costs more than it saves."""
    app.parallel = 1


def use_stored_outputs(app: Sphinx, config: Config) -> None:
    """Execute nothing in a preview, and no chapter whose pretrained model is missing."""
    if os.environ.get("DSMTOOLS_PREVIEW") == "1":
        config.nb_execution_mode = "off"
        return
    for path in filter(lacks_book_model, Path(app.srcdir).glob("chapters/*.ipynb")):
        config.nb_execution_excludepatterns = [*config.nb_execution_excludepatterns, path.name]
        logging.getLogger(__name__).info(
            "%s shows its stored outputs: to run it, first run `dsmtools fetch`", path.name
        )


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    gc.set_threshold(500_000)  # Sphinx makes millions of objects, and keeps most
    atexit.register(gc.freeze)  # or Python spends seconds freeing them one by one
    enforce_checks()
    NotebookClient.kernel_manager_class = SharpFigures  # type: ignore[assignment]
    app.connect("config-inited", use_stored_outputs)
    app.connect("env-before-read-docs", use_two_processes)
    app.connect("env-updated", use_one_process)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
