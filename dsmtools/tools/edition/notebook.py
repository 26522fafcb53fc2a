"""Assemble the notebook that a student gets from one page."""

import copy
import html
import posixpath
import re
from collections.abc import Mapping
from itertools import groupby, pairwise
from typing import Any

from nbformat import NotebookNode as Node
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import dsmtools
from dsmtools._utils import checks
from dsmtools.book import params
from dsmtools.book.interactive import MIME_TYPE
from dsmtools.tools.edition.pages import START, Index, figure_options, is_kept, split, tags
from dsmtools.tools.edition.text import ANCHOR, Blocks, anchor, folded

# A chapter may be downloaded alone, so this cannot lean on a link.
INSTALL_NOTE = (
    "*This notebook needs the package `dsmtools`, which is not on PyPI. In Colab, the set-up cell "
    "installs it. Elsewhere, if its import fails, open this chapter on the book's site and choose* "
    "How to run them *in the download menu.*"
)
# JupyterLab shows the first line of a collapsed cell.
FOLDED_LINE = "# Folded code: run it, but you need not read it\n"
SET_UP_LINE = "# @title Set-up: run it, but you need not read it\n"  # Colab folds it by that mark
_COLLAPSED = {"jupyter": {"source_hidden": True}, "cellView": "form"}  # for JupyterLab; for Colab
_METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
# Unless it is centred, a heading over several columns seems to be the last one's.
_SPANNING = re.compile(r'(<th colspan="\d+") halign="left"')
_LINK = re.compile(r"\]\(([\w./-]+\.ipynb)#([^()\s]+)\)")
WHEEL = f"dsmtools-{dsmtools.__version__}-py3-none-any.whl"
# ``publishing/static/wheel_address.js`` rewrites the first line as the notebook is downloaded.
_CODE = """wheel_address = "{address}"

import sys
from importlib.util import find_spec

in_colab = "google.colab" in sys.modules
if in_colab and wheel_address and not find_spec("dsmtools"):
    %pip install --quiet "$wheel_address" "dsmtools[book]"
if in_colab and not find_spec("dsmtools"):
    from google.colab import files

    print("Choose the .whl file that you saved from the book's page on installing.")
    for content in files.upload().values():
        with open("{wheel}", "wb") as wheel_file:
            wheel_file.write(content)
        %pip install --quiet "./{wheel}[book]"
"""


def make_notebooks(index: Index, site: str = "") -> dict[str, Node]:
    """Convert every page, and return the notebooks by path. Unknown markup is a `ValueError`."""
    notebooks = {}
    for page in index.pages.values():
        with checks.blaming(page.name):
            cells = _cells(Blocks(index, page), site)
        notebooks[page.file] = new_notebook(cells=cells, metadata=copy.deepcopy(_METADATA))
    _aim_at_cells(notebooks)
    return notebooks


def _cells(blocks: Blocks, site: str) -> list[Node]:
    """Gather a page's text into cells between its code. Each takes the name of its first anchor."""
    cells: list[Node] = []
    for is_text, run in groupby(_items(blocks, site), lambda item: isinstance(item, str)):
        items = list(filter(None, run))
        cells += [new_markdown_cell("\n\n".join(items))] if is_text else items
    # A name still fits when a student keeps an older copy of a notebook.
    names = [x.metadata.pop("name", None) or [*ANCHOR.findall(x.source), ""][0] for x in cells]
    for place, (cell, name) in enumerate(zip(cells, names, strict=True)):
        usable = re.fullmatch(r"[\w-]{1,64}", name, re.ASCII) and name not in names[place + 1 :]
        cell.id = name if usable else f"cell-{place}"
    ran = (cell for cell in cells if cell.cell_type == "code" and cell.id != "set-up")
    for count, cell in enumerate(ran, 1):
        for numbered in (x for x in [cell, *cell.outputs] if "execution_count" in x):
            numbered.execution_count = count
    return cells


def _items(blocks: Blocks, site: str) -> list[Any]:
    """List a page's pieces of text and its code cells, with None wherever a new cell begins.

    A solution becomes one folded Markdown cell. As code cells it could not be kept shut: running a
    cell opens its output, and stepping through a collapsed section opens that.
    """
    items: list[Any] = []
    index, page = blocks.index, blocks.page
    for cell in filter(is_kept, page.cells):
        if cell.cell_type == "code":
            items += _code(cell, blocks, site)
            continue
        items.append(None)
        for block in split(cell.source):
            if block.kind == "{solution-start}":
                start, number = len(items), index.labels[block.argument].number
            elif block.kind == "{solution-end}":
                solution = "\n\n".join(map(_as_markdown, filter(None, items[start:])))
                items[start:] = [None, folded(f"Solution to Exercise {number}", solution), None]
            else:
                for piece in blocks.pieces(block):
                    # A cell begins at each heading and anchor, so that a link to it leads there.
                    marked = block.kind == "heading" or ANCHOR.search(piece)
                    if marked and not ANCHOR.fullmatch(items[-1] or ""):
                        items.append(None)
                    items.append(piece)
    chapters = [name for name, other in index.pages.items() if other.number]
    onward = [f"Next: {{doc}}`/{b}` · " for a, b in pairwise(chapters) if a == page.name]
    links = blocks("".join(onward) + f"{{doc}}`All chapters </{START}>`")
    return items if page.name == START else [*items, None, "---", links]


def _code(source: Node, blocks: Blocks, site: str) -> list[Any]:
    """Return a code cell, with the text and the set-up that stand around it."""
    figure = figure_options(source)
    cell = new_code_cell(source.source, outputs=shown(source))
    if kept := tags(source) & {"parameters", "starter"}:
        cell.metadata.tags = sorted(kept)
    if tags(source) & {"hide-input", "remove-input"}:
        cell.source = FOLDED_LINE + cell.source
        cell.metadata.update(_COLLAPSED)
    for output in (output for output in cell.outputs if "data" in output):
        if "alt" in figure and "image/png" in output.data:
            output.metadata.setdefault("image/png", {})["alt"] = figure["alt"]
        if table := output.data.get("text/html"):
            output.data["text/html"] = _SPANNING.sub(r'\1 style="text-align:center"', table)
    if "parameters" in kept:  # The set-up is not above it, where a reader might not run it.
        defaults = params.defaults(new_notebook(cells=[source]))
        code = f"{SET_UP_LINE}{install_code(site)}\n{params.watch_code(defaults)}"
        return [INSTALL_NOTE, cell, new_code_cell(code, metadata=_COLLAPSED | {"name": "set-up"})]
    if "caption" not in figure:
        return [cell]
    number = blocks.index.labels[figure["name"]].number
    caption = f"**Figure {number}.** {blocks(figure['caption'])}"
    if any(MIME_TYPE in output.get("data", {}) for output in cell.outputs):
        caption += " *Run the notebook to make this figure interactive.*"
    cell.metadata.name = figure["name"]
    return [anchor(figure["name"]), cell, caption]  # above the figure, so that a link shows it


def shown(cell: Node) -> list[Node]:
    """Return a copy of a cell's outputs, without the numbers that it quotes for the prose."""
    return [copy.deepcopy(x) for x in cell.outputs if "scrapbook" not in x.get("metadata", {})]


def _as_markdown(item: Node | str) -> str:
    """Write a code cell and its outputs as text, to be shown inside a folded solution."""
    if isinstance(item, str):
        return item
    code = f"```python\n{item.source.removeprefix(FOLDED_LINE)}\n```"
    parts = [folded("Folded code", code) if item.source.startswith(FOLDED_LINE) else code]
    for output in item.outputs:
        data = output.get("data", {})
        if "image/png" in data:  # Colab shows no attachments, so it goes in its own address.
            alt = html.escape(output.metadata.get("image/png", {}).get("alt", ""))
            picture = "".join(data["image/png"].split())
            parts.append(f'<img alt="{alt}" src="data:image/png;base64,{picture}">')
        elif "text/html" in data:  # A blank line would end the HTML.
            table = re.sub(r"<style.*?</style>|\n\s*", "", data["text/html"], flags=re.DOTALL)
            parts.append(table.replace("<table", '<table style="margin:1em 0"'))
        else:  # Without the label, it reads as more code.
            text = html.escape(data.get("text/plain", output.get("text")).rstrip())
            parts.append(f'*Output:*\n\n<pre style="margin-bottom:1em">{text}</pre>')
    return "\n\n".join(parts)


def _aim_at_cells(notebooks: Mapping[str, Node]) -> None:
    """Rewrite each link to an anchor in another notebook, as one to the cell that holds it.

    JupyterLab looks for an anchor before it has drawn the notebook that a link opens, and so finds
    none. It does find a cell by its id. Links to a chapter's own figures and equations keep their
    anchors, which need no particular viewer.
    """
    cells = [(file, cell) for file, notebook in notebooks.items() for cell in notebook.cells]
    ids = {(file, name): cell.id for file, cell in cells for name in ANCHOR.findall(cell.source)}
    ids |= {(file, cell.id): cell.id for file, cell in cells}  # a figure's anchor is above its cell
    for file, cell in cells:
        for link in _LINK.finditer(cell.source if cell.cell_type == "markdown" else ""):
            target = posixpath.normpath(posixpath.join(posixpath.dirname(file), link[1]))
            if found := ids.get((target, link[2])):
                cell.source = cell.source.replace(link[0], f"]({link[1]}#cell-id={found})")


def install_code(site: str) -> str:
    """Return code that takes the wheel from the site at `site` or, failing that, asks for it."""
    address = f"{site.rstrip('/')}/_downloads/{WHEEL}" if site else ""
    return _CODE.format(address=address, wheel=WHEEL)
