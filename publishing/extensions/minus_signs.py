"""Set quoted negative numbers with a minus sign, as the notebook edition does."""

from docutils import nodes
from sphinx.application import Sphinx

from dsmtools.tools.edition.pages import with_minus_signs


def replace_hyphens(app: Sphinx, doctree: nodes.document, page: str) -> None:
    """Rewrite the text of each ``glue:text`` role."""
    for quote in doctree.findall(nodes.inline):
        if "pasted-text" in quote["classes"]:
            quote[:] = [nodes.Text(with_minus_signs(quote.astext()))]


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.connect("doctree-resolved", replace_hyphens)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
