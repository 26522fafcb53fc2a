"""Execute the chapters two at a time, in the kernel that ``make refresh`` uses.

``jupyter-book build`` has an option for neither.
"""

import sphinx.builders
from nbclient import NotebookClient
from sphinx.application import Sphinx

from dsmtools._kernel import ThisPython


def use_two_processes(app: Sphinx) -> None:
    """Read pages in parallel wherever Sphinx can, which is everywhere but on Windows."""
    # This extension only copies files, but does not declare itself safe.
    app.extensions["sphinx-mathjax-offline"].parallel_read_safe = True
    app.parallel = 2
    # Sphinx deals pages out in alphabetical batches, which would give one process every chapter.
    sphinx.builders.make_chunks = lambda pages, _: [[page] for page in pages]  # type: ignore[attr-defined]


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    NotebookClient.kernel_manager_class = ThisPython  # type: ignore[assignment]
    app.connect("builder-inited", use_two_processes)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
