"""Read the book's pages and their MyST, and number what can be referred to as the site does."""

import ast
import posixpath
import re
import string
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path

import nbformat
from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin
from nbformat.v4 import new_markdown_cell
from pybtex.database import parse_file

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_PARSER.use(colon_fence_plugin).use(dollarmath_plugin).use(myst_block_plugin)
_DIRECTIVE = re.compile(r"(\{[\w:-]+\})\s*(.*)")
_OPTION = re.compile(r":([\w-]+):(.*)")
START = "chapters/intro"  # the start page stands in for the site's landing page
START_FILE = "start_here.ipynb"

# Pages for instructors and authors, and those that only Sphinx can make, with what to call them.
SITE_ONLY = {
    "chapters/participate": "the experiment",
    "chapters/playground": "the playground",
    "docs/api/*": "the reference",
    "docs/architecture": "the page on the package's design",
    "docs/contributing": "the page for contributors",
    "docs/maintaining": "the page for maintainers",
    "teaching/assignments": "the page on the assignments",
    "teaching/grading": "the page on handing out and grading",
    "teaching/guide": "the instructor's guide",
}


@dataclass
class Block:
    """A piece of a page.

    Its `kind` is ``prose``, ``code``, ``heading``, ``maths``, ``target`` or a directive's name in
    braces. Its `argument` is a heading's marks, a label or a directive's title.
    """

    kind: str
    text: str = ""
    argument: str = ""
    options: dict[str, str] = field(default_factory=dict)


def split(text: str) -> Iterator[Block]:
    r"""Yield the top-level blocks of a text.

    Examples
    --------
    >>> [block.kind for block in split("(a)=\n# A\nText\n:::{dropdown} Why?\nBecause.\n:::")]
    ['target', 'heading', 'prose', '{dropdown}']
    """
    lines, tokens = text.split("\n"), _PARSER.parse(text)
    for position, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        if token.type == "myst_target":
            yield Block("target", argument=token.content)
        elif token.type == "math_block_label":
            yield Block("maths", token.content.strip(), token.info)
        elif token.type == "heading_open":
            yield Block("heading", tokens[position + 1].content, "#" * int(token.tag[1]))
        elif directive := _DIRECTIVE.fullmatch(token.info.strip()):
            body, options = token.content.split("\n"), {}
            while body and (option := _OPTION.fullmatch(body[0])):
                options[option[1]] = option[2].strip()
                body.pop(0)
            yield Block(directive[1], "\n".join(body).strip("\n"), directive[2], options)
        else:
            kind = "code" if token.type in ("fence", "code_block", "math_block") else "prose"
            yield Block(kind, "\n".join(lines[slice(*token.map)]).rstrip())


def glossary_entries(block: Block) -> list[tuple[list[str], str]]:
    """Return the terms and the definition of each entry of a ``glossary``, in order."""
    found = re.findall(r"((?:^\S.*\n)+)((?:^(?: .*)?\n)+)", f"{block.text}\n", re.MULTILINE)
    return sorted(
        ((terms.splitlines(), text) for terms, text in found), key=lambda x: x[0][0].lower()
    )


def slug(title: str) -> str:
    """Make the anchor by which Markdown links refer to a heading.

    Examples
    --------
    >>> slug("Without `make`, as on Windows")
    'without-make-as-on-windows'
    """
    return re.sub(r"[^\w-]", "", title.lower().replace(" ", "-"))


@dataclass
class Page:
    """One source. Its `name` is the site's, such as ``chapters/04_vanilla``."""

    name: str
    cells: list[nbformat.NotebookNode]
    number: str = ""  # only a chapter has one

    @property
    def file(self) -> str:
        """The notebook's path within the edition."""
        folder, stem = posixpath.split(self.name)
        if self.name == START:
            return START_FILE
        return f"manual/{stem}.ipynb" if folder == "docs" else f"{stem}.ipynb"

    def locate(self, path: str) -> str:
        """Return the name of the page that `path` means when this page links to it."""
        path = path.removesuffix(".md").removesuffix(".ipynb")
        return posixpath.normpath(posixpath.join(posixpath.dirname(self.name), path)).lstrip("/")


def chapter_numbers(names: Iterable[str]) -> dict[str, str]:
    """Number chapters by their file names, in reading order. The site does the same.

    Examples
    --------
    >>> chapter_numbers(["S1_c", "01_b", "primer_python", "00_a", "primer_mathematics"])
    {'00_a': '0', 'primer_mathematics': 'A', 'primer_python': 'B', '01_b': '1', 'S1_c': 'S1'}
    """
    letters = iter(string.ascii_uppercase)
    numbers = {}
    for name in sorted(names):
        prefix = posixpath.basename(name).partition("_")[0]
        numbers[name] = prefix.removeprefix("0") if prefix[-1].isdigit() else next(letters)
    order = sorted(numbers, key=lambda name: (numbers[name] != "0", not numbers[name].isalpha()))
    return {name: numbers[name] for name in order}


def site_only(name: str) -> str | None:
    """Return what to call a page that the edition leaves out, or None for any other page."""
    return SITE_ONLY.get(name) or SITE_ONLY.get(f"{posixpath.dirname(name)}/*")


def read_pages(book: Path) -> dict[str, Page]:
    """Read the start page, the chapters in order, and the pages that they refer to."""
    texts = {START: Path(__file__).with_name("start_here.md")}
    for path in sorted([*book.glob("chapters/*.md"), *book.glob("docs/*.md")]):
        texts.setdefault(f"{path.parent.name}/{path.stem}", path)
    pages = [Page(x, [new_markdown_cell(texts[x].read_text("utf-8"))]) for x in texts]
    numbers = chapter_numbers(f"chapters/{path.stem}" for path in book.glob("chapters/*.ipynb"))
    pages[1:1] = [Page(x, nbformat.read(book / f"{x}.ipynb", 4).cells, numbers[x]) for x in numbers]
    return {page.name: page for page in pages if not site_only(page.name)}


def tags(cell: nbformat.NotebookNode) -> set[str]:
    """Return a cell's tags."""
    return set(cell.metadata.get("tags", []))


def is_kept(cell: nbformat.NotebookNode) -> bool:
    """Tell whether a student gets a cell. The site drops starter cells too."""
    return "remove-cell" not in tags(cell) or "starter" in tags(cell)


def figure_options(cell: nbformat.NotebookNode) -> dict[str, str]:
    """Return the ``caption``, ``name`` and ``alt`` of the figure that a cell draws, if any."""
    options = cell.metadata.get("mystnb", {})
    return {**options.get("figure", {}), **options.get("image", {})}


@dataclass(frozen=True)
class Target:
    """A place to link to. Figures, equations and exercises have a `kind` and a `number`."""

    page: str
    anchor: str = ""
    title: str = ""
    kind: str = ""
    number: str = ""


class Index:
    """The pages of the book in the folder `book`, with their labels, terms and quoted numbers."""

    def __init__(self, book: Path) -> None:
        self.pages = read_pages(book)
        self.references = parse_file(book / "chapters/references.bib")
        self.titles: dict[str, str] = {}
        self.labels: dict[str, Target] = {}
        self.terms: dict[str, Target] = {}
        self.quotes: dict[tuple[str, str], str] = {}
        for page in self.pages.values():
            for cell in page.cells:
                if cell.cell_type == "markdown":
                    self._read(page, cell.source)
                elif "caption" in (figure := figure_options(cell)) and is_kept(cell):
                    self._add(page, figure["name"], figure["caption"], "Figure")
                for output in cell.get("outputs", []):
                    if quote := output.get("metadata", {}).get("scrapbook"):
                        text = ast.literal_eval(output.data[f"{quote.mime_prefix}text/plain"])
                        self.quotes[page.name, quote.name] = with_minus_signs(text)

    def _read(self, page: Page, text: str) -> None:
        for block, following in pairwise([*split(text), Block("prose")]):
            if block.kind == "heading":
                self.titles.setdefault(page.name, block.text)
            elif block.kind == "target":
                self._add(page, block.argument, following.text * (following.kind == "heading"))
            elif block.kind == "maths":
                self._add(page, block.argument, kind="Equation")
            elif block.kind == "{exercise}":
                self._add(page, block.options["label"], block.argument, "Exercise")
            elif block.kind == "{glossary}":
                for term in (term for terms, _ in glossary_entries(block) for term in terms):
                    self.terms[term.lower()] = Target(
                        page.name, "term-" + re.sub(r"\W+", "-", term)
                    )
            if block.kind in ("{admonition}", "{dropdown}", "{exercise}"):
                self._read(page, block.text)

    def _add(self, page: Page, label: str, title: str = "", kind: str = "") -> None:
        count = 1 + sum((x.page, x.kind) == (page.name, kind) for x in self.labels.values())
        number = f"{page.number}.{count}".lstrip(".") if kind else ""
        self.labels[label] = Target(page.name, label, title, kind, number)


def with_minus_signs(text: str) -> str:
    """Give negative numbers the minus sign that the prose around them has.

    Examples
    --------
    >>> with_minus_signs("-0.5 to [-1, 2], skip-gram, 1e-5, 2-9")
    '−0.5 to [−1, 2], skip-gram, 1e-5, 2-9'
    """
    return re.sub(r"(?<![^\s(\[])-(?=\d)", "−", text)
