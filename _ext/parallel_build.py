"""Execute two chapters at a time, for which ``jupyter-book build`` has no option."""

from sphinx.application import Sphinx


def use_two_processes(app: Sphinx) -> None:
    """Read pages in parallel wherever Sphinx can, which is everywhere but on Windows."""
    # This extension only copies files, but does not declare itself safe.
    app.extensions["sphinx-mathjax-offline"].parallel_read_safe = True
    app.parallel = 2


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.connect("builder-inited", use_two_processes)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
