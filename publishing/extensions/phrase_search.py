"""Give the search page the book's prose, by which ``phrase_search.js`` ranks the results.

Sphinx's own index records only which words a page has: not their order, nor how often they occur.
"""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util import docname_join

SCRIPT = "phrase-search.js"


def _heading(node: nodes.Element) -> nodes.Element | None:
    """Return the title of a section, or the term of a glossary's entry. A solution has neither."""
    if node.tagname == "section" and node[0].tagname == "title":
        return node[0]
    return node[0] if node.tagname == "definition_list_item" and node[0]["ids"] else None


def passages(doctree: nodes.document) -> list[dict[str, Any]]:
    """Return each section's anchor, heading, prose and linked terms, without its subsections'."""
    found: dict[int, dict[str, Any]] = {}
    for block in doctree.findall(lambda node: isinstance(node, nodes.paragraph | nodes.caption)):
        section = block.parent
        while section and not _heading(section):
            section = section.parent
        if section:
            anchor, heading = (section["ids"] or section[0]["ids"])[0], section[0].astext()
            new = {"anchor": anchor, "heading": heading, "text": "", "terms": []}
            passage = found.setdefault(id(section), new)
            passage["text"] += " ".join(block.astext().split()) + "\n"
            links = block.findall(addnodes.pending_xref)
            passage["terms"] += [link["reftarget"] for link in links if link["reftype"] == "term"]
    return list(found.values())


def lessons(doctree: nodes.document, page: str, labels: dict[str, tuple]) -> list[dict[str, Any]]:
    """Return the terms of each entry of a glossary, with the pages that it sends the reader to."""

    def destination(link: addnodes.pending_xref) -> str:
        if link["reftype"] == "ref":
            return labels.get(link["reftarget"], ("",))[0]
        return docname_join(page, link["reftarget"])

    return [
        {
            "terms": [term.astext() for term in entry.findall(nodes.term)],
            "pages": [
                destination(link)
                for link in entry.findall(addnodes.pending_xref)
                if link["reftype"] in ("doc", "ref")
            ],
        }
        for glossary in doctree.findall(addnodes.glossary)
        for entry in glossary.findall(nodes.definition_list_item)
    ]


def note_prose(app: Sphinx, doctree: nodes.document) -> None:
    """Keep a page's passages as it is read, which spares loading every page again."""
    glossary = next(doctree.findall(addnodes.glossary), None) is not None
    app.env.metadata[app.env.docname] |= {"passages": passages(doctree), "glossary": glossary}


def add_script(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    """Load the prose on the search page alone."""
    if page == "search":
        app.add_js_file(SCRIPT)


def write_script(app: Sphinx, error: Exception | None) -> None:
    """Write the prose into the script itself, as a page opened from a folder can fetch nothing."""
    if error or app.builder.format != "html":
        return
    prose, glossary = {}, []
    for page in sorted(app.env.found_docs):
        prose[page] = app.env.metadata[page]["passages"]
        if app.env.metadata[page]["glossary"]:
            labels = app.env.domaindata["std"]["anonlabels"]
            glossary += lessons(app.env.get_doctree(page), page, labels)
    data = json.dumps({"prose": prose, "glossary": glossary}, separators=(",", ":"))
    rank = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    Path(app.outdir, "_static", SCRIPT).write_text(f"const BOOK = {data};\n{rank}", "utf-8")


def setup(app: Sphinx) -> dict[str, int]:
    """Register the extension."""
    app.connect("doctree-read", note_prose, priority=900)
    app.connect("html-page-context", add_script)
    app.connect("build-finished", write_script)
    return {"env_version": 1, "parallel_read_safe": True, "parallel_write_safe": True}
