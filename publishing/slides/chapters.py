"""Find the figures, tables, questions and numbers that an outline names."""

import ast
import base64
import copy
import difflib
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

import lxml.html
import nbformat
import vl_convert
import yaml

from dsmtools.book.interactive import MIME_TYPE
from dsmtools.tools.edition.notebook import shown
from dsmtools.tools.edition.pages import Block, Index, Page, Target, figure_options, split
from dsmtools.tools.edition.text import Inline
from publishing.slides.content import Picture, Table
from publishing.slides.text import bare

_RELATIVE_LINK = re.compile(r"\[([^\[\]]*)\]\((?!\w+:)[^()\s]+\)")
_PLAYGROUND_LINK = re.compile(r"\{play\}`([^`<]+?)\s*<[^`>]+>`")
# A room reads from further off than a browser does. Any larger, and 21 rows' labels would touch.
_STILL_TYPE = {
    "axis": {"labelFontSize": 13, "titleFontSize": 15},
    "axisQuantitative": {"labelSeparation": 4},
    "legend": {"labelFontSize": 14, "titleFontSize": 15},
    "title": {"fontSize": 16},
    "text": {"fontSize": 14},
}


class _Unlinked(Inline):
    """A deck travels without the site, so it keeps only the words of a link to the book."""

    def link(self, text: str, target: Target) -> str:
        page = self.index.pages.get(target.page)
        if page and page.number and not target.anchor and text == self.index.titles[page.name]:
            return f"chapter\u00a0{page.number}"  # a bare title would not read as one
        return text

    def __call__(self, text: str) -> str:
        plain = super().__call__(_PLAYGROUND_LINK.sub(r"\1", _RELATIVE_LINK.sub(r"\1", text)))
        return re.sub(r"(^|[.?]\s+)chapter(?=\u00a0)", r"\1Chapter", plain)


class Book:
    """The book in `folder`.

    Results come from the notebooks that a build left in `executed`, and otherwise from the stored
    outputs. If the site has an `address`, the source of each figure is a link.
    """

    def __init__(self, folder: Path, executed: Path | None = None, address: str = "") -> None:
        self.folder, self.address, self.index = folder, address.rstrip("/"), Index(folder)
        self.settings = yaml.safe_load((folder / "_config.yml").read_text(encoding="utf-8"))
        for name, page in self.index.pages.items() if executed else ():
            if (notebook := Path(str(executed), f"{name}.ipynb")).exists():
                page.cells = nbformat.read(notebook, as_version=4).cells
            # MyST-NB moves the quoted numbers out of the notebook.
            if (quotes := notebook.with_suffix(".glue.json")).exists():
                for key, output in json.loads(quotes.read_bytes()).items():
                    self.index.quotes[name, key] = ast.literal_eval(output["data"]["text/plain"])

    def plain(self, text: str, page: str = "chapters/outline") -> str:
        """Resolve the roles in a text, as if it stood on `page`."""
        return _Unlinked(self.index, Page(page, []))(text)

    def where(self, name: str) -> str:
        """Say where a class finds a page of ``chapters``, such as the playground."""
        stems = [path.stem for path in self.folder.glob("chapters/*") if path.is_file()]
        if name not in stems:
            raise unknown("page", name, stems)
        path = f"chapters/{name}.html"
        return f"<{self.address}/{path}>" if self.address else f"On the book's site: **{path}**"

    def figure(self, name: str, *settings: str) -> tuple[Picture, str, str]:
        """Return a figure, its source and its caption.

        An interactive one gives a still picture, with `settings` such as ``t=1`` for its controls.
        """
        figures = {key: x for key, x in self.index.labels.items() if x.kind == "Figure"}
        if name not in figures:
            raise unknown("figure", name, figures)
        target = figures[name]
        cells = self.index.pages[target.page].cells
        cell = next(cell for cell in cells if figure_options(cell).get("name") == name)
        source, alt = f"Figure {target.number}", figure_options(cell).get("alt", "")
        if chart := _output(cell, MIME_TYPE):
            picture = Picture(
                _still(json.dumps(_set(chart, settings))), alt or chart["description"]
            )
            source += ", interactive in the book"
        elif settings:
            raise ValueError(f"the figure {name!r} has no controls to set")
        elif png := _output(cell, "image/png"):
            picture = Picture(base64.b64decode(png), alt)
        else:
            raise ValueError(f"the figure {name!r} has no picture: run its chapter")
        if self.address:
            source = f"[{source}]({self.address}/{target.page}.html#{name})"
        return picture, source, self.plain(target.title, target.page)

    def table(self, name: str, *omitted: str) -> tuple[Table, str]:
        """Return the table that ``CHAPTER::NAME`` shows with `chapter.table`, and its source."""
        page, key = self._locate(name)
        cells = [cell for cell in page.cells if cell.cell_type == "code"]
        tables = {found: cell for cell in cells for found in _table_names(cell.source)}
        if key not in tables or not (html := _output(tables[key], "text/html")):
            raise unknown(f"table in {page.name} called", key, tables)
        table = _read_html(html)
        for heading in omitted:
            if heading not in (headings := [*map(bare, table.rows[0])]):
                raise unknown("column", heading, headings)
            if table.merges:
                raise ValueError("a table whose headings span columns must be shown whole")
            x = headings.index(heading)
            table.rows = [row[:x] + row[x + 1 :] for row in table.rows]
        return table, f"Chapter {page.number}"

    def prediction(self, name: str) -> tuple[str, str, str]:
        """Return the prediction that ``CHAPTER::WORDS`` picks, any folded answer and its source."""
        page, words = self._locate(name)
        found: dict[str, str] = {}
        for block in _blocks(page):
            if block.argument in ("Predict", "Explore"):
                found[block.text] = ""
            elif block.argument == "What to look for" and found:
                found[list(found)[-1]] = block.text
        return self._choose("prediction", page, words, found)

    def check(self, name: str) -> tuple[str, str, str]:
        """Return the self-check question that ``CHAPTER::WORDS`` picks, its answer and source."""
        page, words = self._locate(name)
        found, heading = {}, ""
        for block in _blocks(page):
            heading = block.text if block.kind == "heading" else heading
            if heading == "Check yourself" and block.kind == "{dropdown}":
                found[block.argument] = block.text
        return self._choose("self-check question", page, words, found)

    def _locate(self, name: str) -> tuple[Page, str]:
        stem, _, key = name.partition("::")
        stems = [Path(page.name).name for page in self.index.pages.values() if page.number]
        if stem not in stems:
            raise unknown("chapter", stem, stems)
        return self.index.pages[f"chapters/{stem}"], key.strip()

    def _choose(
        self, kind: str, page: Page, words: str, answers: dict[str, str]
    ) -> tuple[str, str, str]:
        found = [question for question in answers if _loosely(words) in _loosely(question)]
        if len(found) != 1:
            listed = "".join(f"\n  {_loosely(question)}" for question in answers) or " none"
            raise ValueError(f"{words!r} must pick one {kind} of {page.name}, which has:{listed}")
        question, answer = (self.plain(text, page.name) for text in (found[0], answers[found[0]]))
        return question, answer, f"Chapter {page.number}"


def unknown(kind: str, name: str, known: Iterable[str]) -> ValueError:
    """Complain of a name, and suggest the nearest that exist."""
    nearest = ", ".join(difflib.get_close_matches(name, list(known), cutoff=0))
    return ValueError(f"there is no {kind} {name!r}" + (nearest and f"; the nearest are {nearest}"))


def _loosely(text: str) -> str:
    return " ".join(text.replace("*", "").lower().split())


def _blocks(page: Page) -> Iterator[Block]:
    for cell in page.cells:
        if cell.cell_type == "markdown":
            yield from split(cell.source)


def _output(cell: nbformat.NotebookNode, kind: str) -> Any:
    return next((x.data[kind] for x in shown(cell) if kind in x.get("data", {})), None)


def _table_names(source: str) -> Iterator[str]:
    for call in ast.walk(ast.parse(source)) if "chapter.table(" in source else ():
        if isinstance(call, ast.Call) and ast.unparse(call.func) == "chapter.table":
            yield from (str(x.value) for x in call.args[1:2] if isinstance(x, ast.Constant))


def _set(chart: dict[str, Any], settings: Iterable[str]) -> dict[str, Any]:
    chart = copy.deepcopy(chart)
    controls = {control["name"]: control for control in chart["params"] if "bind" in control}
    for name, _, value in (setting.partition("=") for setting in settings):
        if name not in controls:
            raise unknown("control", name, controls)
        bind = controls[name]["bind"]
        if "options" in bind:
            choices = {str(option): option for option in bind["options"]}
        else:
            steps = range(round((bind["max"] - bind["min"]) / bind["step"]) + 1)
            values = (round(bind["min"] + step * bind["step"], 9) for step in steps)
            choices = {f"{number:g}": number for number in values}
        if value not in choices:
            raise unknown(f"{name} of", value, choices)
        controls[name]["value"] = choices[value]
    return chart


@cache
def _still(chart: str) -> bytes:
    spec = json.loads(chart)
    config = spec.setdefault("config", {})
    for part, sizes in _STILL_TYPE.items():
        config[part] = config.get(part, {}) | sizes
    return vl_convert.vegalite_to_png(spec, vl_version="5.21", scale=2.5)


def _read_html(html: str) -> Table:
    """Read a table as pandas writes it. A label that spans rows stands in the first of them."""
    root = lxml.html.fromstring(html)
    table, spanned = Table([], len(root.findall(".//thead/tr"))), set()
    for y, line in enumerate(root.iter("tr")):
        row: list[str] = []
        for cell in line:
            while (y, len(row)) in spanned:
                row.append("")
            x, across = len(row), int(cell.get("colspan", 1))
            spanned |= {(y + down, x) for down in range(int(cell.get("rowspan", 1)))}
            text = re.sub(r"^-(?=\d)", "−", cell.text_content().strip())
            row += [re.sub(r"[\\`*_\[\]<$&]", r"\\\g<0>", text), *[""] * (across - 1)]
            table.merges += [(y, x, x + across - 1)] * (across > 1)
        table.rows.append(row)
    names = table.rows[table.header - 1]
    if table.header > 1 and not names[-1]:  # the names of the row labels have a row to themselves
        table.header -= 1
        del table.rows[table.header]
        labels = sum(map(bool, names))
        for row in table.rows[: table.header]:
            row[:labels] = [""] * labels
        table.rows[table.header - 1][:labels] = names[:labels]
    return table
