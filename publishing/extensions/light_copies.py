"""Trim two things that Sphinx copies again for every page. Neither changes the site."""

from functools import cache
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.builders import Builder


def detach_exercises(app: Sphinx, doctree: nodes.document) -> None:
    """Cut the registry's exercises from their page, which would be pickled along with them."""
    for entry in getattr(app.env, "sphinx_exercise_registry", {}).values():
        if entry["docname"] == app.env.docname:
            entry["node"] = entry["node"].deepcopy()
            for node in entry["node"].findall():
                node.document = None


@cache
def _without_sections(builder: Builder) -> dict[str, nodes.bullet_list]:
    """Return each page's contents, cut down to its title and the pages under it."""
    contents = {page: toc.deepcopy() for page, toc in builder.env.tocs.items()}
    for toc in contents.values():
        for item in toc.children:
            if isinstance(item, nodes.list_item):
                pages = list(item.findall(addnodes.toctree))
                item[1:] = [nodes.bullet_list("", *pages)] if pages else []
    return contents


def shorten_sidebar(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    """Spare Sphinx from copying every heading and function of the book, only to drop them."""
    toctree, whole = context["toctree"], app.env.tocs

    def from_titles(**options: Any) -> str:
        app.env.tocs = _without_sections(app.builder) if options.get("titles_only") else whole
        try:
            return toctree(**options)
        finally:
            app.env.tocs = whole

    context["toctree"] = from_titles


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.connect("doctree-read", detach_exercises, priority=900)  # after sphinx-exercise's own
    app.connect("html-page-context", shorten_sidebar, priority=100)  # before the theme draws it
    return {"parallel_read_safe": True, "parallel_write_safe": True}
