"""The notebook edition: its text and its updates on a tiny book, and then the book itself."""

import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from mdit_py_plugins.dollarmath import dollarmath_plugin
from myst_parser.config.main import MdParserConfig
from myst_parser.parsers.mdit import create_md_parser
from nbformat.v4 import new_output

from dsmtools.book.interactive import MIME_TYPE
from dsmtools.book.sources import BOOK
from dsmtools.tools import cli
from dsmtools.tools.edition.folder import write_edition
from dsmtools.tools.edition.notebook import FOLDED_LINE, make_notebooks
from dsmtools.tools.edition.pages import Index
from publishing.checks.edition_run import code_cells, differences
from tests.helpers.books import code, printed, quote, write_book

RENDERER = MarkdownIt("commonmark").enable("table").use(dollarmath_plugin)
SITE_PARSER = create_md_parser(
    MdParserConfig(enable_extensions={"amsmath", "colon_fence", "deflist", "dollarmath"}),
    RendererHTML,
)
UNSHOWN = {
    *("amsmath", "dl_open", "footnote_reference_open", "image"),
    *("myst_block_break", "myst_line_comment"),
}
PICTURE = new_output("display_data", {"image/png": "AAAA"})
EXERCISE = "```{exercise} Compute: a sum\n:label: sum\nAdd them.\n```"
START, END = "```{solution-start} sum\n:class: dropdown\n```", "```{solution-end}\n```"


def figure(name, output=PICTURE):
    options = {"figure": {"name": name, "caption": "Of {term}`gap`."}, "image": {"alt": "Bars"}}
    return code("draw()", output, tags=["hide-input"], mystnb=options)


def convert(folder, *cells, name="02_test"):
    return make_notebooks(Index(write_book(folder, *cells)))[f"{name}.ipynb"]


def rendered(notebook):
    texts = [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]
    for cell in notebook.cells:
        texts += [x.get("data", {}).get("text/markdown", "") for x in cell.get("outputs", [])]
    return BeautifulSoup("".join(map(RENDERER.render, texts)), "html.parser")


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("{glue:text}`01_framework.ipynb::size:s` words", "1,000 words"),
        ("{term}`Vectors <Word\nVector>`", "[Vectors](glossary.ipynb#cell-id=term-word-vector)"),
        ("{doc}`01_framework`", "[Stages](01_framework.ipynb)"),
        ("{doc}`this <../docs/text>`", "[this](manual/text.ipynb)"),
        ("[`a`](../docs/text.md#first-part)", "[`a`](manual/text.ipynb#cell-id=first-part)"),
        ("{doc}`../teaching/guide`", "the instructor's guide (on the book's site)"),
        ("{ref}`stage-one`", "[Stage one](01_framework.ipynb#cell-id=stage-one)"),
        ("(x)=\n{ref}`a <x>`", '<a id="x"></a>\n\n[a](02_test.ipynb#cell-id=x)'),
        ("{eq}`eq-primer`", "[(A.1)](primer_mathematics.ipynb#cell-id=eq-primer)"),
        ("{cite:t}`three`", "[Zed *et al.* (1999)](bibliography.ipynb#cell-id=three)"),
        ("{cite:p}`two`", "([Müller and de Vries, 2001](bibliography.ipynb#cell-id=two))"),
        ("$$\nx\n$$ (eq-x)", '<a id="eq-x"></a>\n\n$$\nx \\tag{2.1}\n$$'),
        *[(text, text) for text in ["`` {a}`b` ``", "```\n{a}`b`\n```", "[a](https://b.org)"]],
    ],
)
def test_markup_becomes_plain_markdown(tmp_path, source, expected):
    assert convert(tmp_path, source).cells[1].source == expected


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("{abbr}`SVD`", "role {abbr}"),
        (":::{dropdown} Why?\n```{margin}\n```\n:::", "directive {margin}"),
        ("{term}`gone`", "no term 'gone'"),
        ("{glue:text}`size`", "no quote"),
    ],
)
def test_what_cannot_be_shown_is_refused_by_page(tmp_path, source, complaint):
    with pytest.raises(ValueError, match=f"chapters/02_test: .*{re.escape(complaint)}"):
        convert(tmp_path, source)


def unshown(text):
    """Name the forms in a text that the site shows, and that the edition would not rewrite."""
    found = {}
    for token in SITE_PARSER.parse(text, found):
        directive = token.info.startswith("{")
        if token.type in UNSHOWN or (token.type == "colon_fence" and not directive):
            yield token.type
        elif token.level and (directive or token.type in ("myst_target", "math_block_label")):
            yield f"{token.type} in a list or a quote"
        elif directive:
            yield from unshown(token.content)
        yield from (child.type for child in token.children or () if child.type in UNSHOWN)
    yield from found.get("references", {})


@pytest.mark.parametrize(
    "source",
    [
        "- a\n  ```{note}\n  b\n  ```",
        "word\n: meaning",
        "a[^1]\n\n[^1]: b",
        ":::{dropdown} Why?\n% hidden\n:::",
        "\\begin{align}\nx\n\\end{align}",
        "![a](a.png)",
        "[a]: https://example.org",
    ],
)
def test_a_form_that_only_the_site_can_show_is_noticed(source):
    assert list(unshown(source))


def test_no_page_has_a_form_that_only_the_site_can_show():
    for page in Index(BOOK).pages.values():
        text = "\n\n".join(cell.source for cell in page.cells if cell.cell_type == "markdown")
        assert not list(unshown(text)), page.name
        assert re.fullmatch("(startend)*", "".join(re.findall(r"\{solution-(\w+)\}", text)))


def test_quoted_text_stays_text(tmp_path):
    text = r"<b> *a* [0.1, 0.2](x) a_b_ $1 and $2 | `c` \ &amp;"
    page = rendered(convert(tmp_path, quote("odd", text), "It is {glue:text}`odd`"))
    assert page.p.text == f"It is {text}"


def test_a_figure_has_its_anchor_above_and_its_caption_in_a_cell_below(tmp_path):
    cells = convert(tmp_path, figure("fig-a"), "See {numref}`fig-b`.", figure("fig-b")).cells
    assert cells[3].source == 'See [Figure 2.2](#fig-b).\n\n<a id="fig-b"></a>'
    assert cells[4].metadata.jupyter.source_hidden
    assert cells[4].outputs[0].metadata["image/png"]["alt"] == "Bars"
    assert cells[5].source == "**Figure 2.2.** Of [gap](glossary.ipynb#cell-id=term-gap)."


def test_a_link_from_another_notebook_leads_to_the_cell_that_shows_its_target(tmp_path):
    box = ":::{admonition} Two\n$$ a $$ (eq-a)\n\n$$ b $$ (eq-b)\n:::"
    book = write_book(tmp_path, f"Above.\n\n(there)=\n## There\n{box}\nBelow.", figure("fig-a"))
    (book / "docs/text.md").write_text("# Text\n{ref}`there` {eq}`eq-b` {numref}`fig-a`")
    notebooks = make_notebooks(Index(book))
    cells = {f"../02_test.ipynb#cell-id={x.id}": x.source for x in notebooks["02_test.ipynb"].cells}
    there, equation, drawn = rendered(notebooks["manual/text.ipynb"])("a", href=True)[:3]
    assert cells[there["href"]] == '<a id="there"></a>\n\n## There'
    assert "b \\tag{2.2}" in cells[equation["href"]]
    assert cells[drawn["href"]].endswith("draw()")


def test_a_solution_is_one_folded_cell_with_its_results(tmp_path):
    html = "<div>\n<style scoped>\n\n a {}\n</style>\n<table>\n\n    <td>3</td></table></div>"
    table = new_output("display_data", {"text/html": html})
    starter = code("# Your sum", tags=["starter", "remove-cell"])
    solution = [code("a = 1\n\nprint(a)", printed("1\n\n<b>\n"), table), figure("fig-a"), "So."]
    notebook = convert(tmp_path, EXERCISE, starter, START, *solution, f"{END}\nAfterwards.")
    assert [x.source for x in notebook.cells if x.cell_type == "code"] == ["# Your sum"]
    details = rendered(notebook).details
    assert details.summary.text == "Solution to Exercise 2.1"
    assert [x.text for x in details("pre")] == ["a = 1\n\nprint(a)\n", "1\n\n<b>", "draw()\n"]
    assert (details.td.text, details.img["alt"]) == ("3", "Bars")
    assert "So." in details.text
    assert "Afterwards" not in details.text


def test_a_folded_title_keeps_its_emphasis_and_its_mathematics(tmp_path):
    cell = convert(tmp_path, ":::{dropdown} Is *cat* $a*b*c$?\nNo.\n:::").cells[1]
    assert ">Is <em>cat</em> $a*b*c$?</summary>" in cell.source


def test_the_glossary_and_the_bibliography_are_in_order(tmp_path):
    glossary = rendered(convert(tmp_path, name="glossary"))
    assert [term.text for term in glossary("strong")] == ["gap", "word vector"]
    entries = rendered(convert(tmp_path, name="bibliography"))("p")[:2]
    assert [entry.text.replace("\n", " ") for entry in entries] == [
        "Müller, A., and de\xa0Vries, B. (2001). First. Press.",
        "Zed, Z., Bee, B., and Sea, C. (1999). Last. Mind, 7.",
    ]


def test_a_chart_has_a_picture_until_it_is_run(tmp_path):
    spec = {"mark": "bar", "data": {"values": [{"a": 1}]}}
    chart = figure("fig-a", new_output("display_data", {MIME_TYPE: spec}))
    write_edition(tmp_path, write_book(tmp_path / "book", chart))
    data = nbformat.read(tmp_path / "02_test.ipynb", 4).cells[1].outputs[0].data
    assert data[MIME_TYPE] == spec
    assert data["image/png"].startswith("iVBOR")


EDITS = {
    "run": lambda cells: cells[1].update(outputs=[printed("2")], execution_count=9),
    "unfolded": lambda cells: cells[1].metadata.update(jupyter={}, scrolled=True),
    "empty cell": lambda cells: cells.append(code("")),
    "code": lambda cells: cells[1].update(source="a = 2"),
    "note": lambda cells: cells[0].update(source="Mine"),
    "deletion": lambda cells: cells.pop(1),
    "slide": lambda cells: cells[1].metadata.update(slideshow={"slide_type": "slide"}),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_update_replaces_a_notebook_only_if_nothing_was_typed(tmp_path, edit):
    book, path = write_book(tmp_path / "book", code("a = 1")), tmp_path / "02_test.ipynb"
    assert set(write_edition(tmp_path, book).values()) == {"written"}
    notebook = nbformat.read(path, 4)
    EDITS[edit](notebook.cells)
    nbformat.write(notebook, path)
    saved, typed = path.read_bytes(), edit not in ("run", "unfolded", "empty cell")
    assert write_edition(tmp_path, book)[path] == ("changed" if typed else "current")
    assert path.read_bytes() == saved
    write_book(book, code("a = 3"))
    assert write_edition(tmp_path, book)[path] == ("outdated" if typed else "written")
    assert (path.read_bytes() == saved) == typed


@pytest.mark.parametrize("content", [b"", b"\xff{", b"[]", b'{"cells": [], "metadata": {}}'])
def test_a_file_that_is_not_ours_is_kept(tmp_path, content):
    path = tmp_path / "02_test.ipynb"
    path.write_bytes(content)
    assert write_edition(tmp_path, write_book(tmp_path / "book"))[path] == "outdated"
    assert path.read_bytes() == content


def test_data_lies_beside_the_notebooks_and_never_replaces_a_readers_file(tmp_path):
    book = write_book(tmp_path / "book")
    for path, text in [("book/chapters/data/a/", "ours"), ("out/data/a/", "mine")]:
        (tmp_path / path).mkdir(parents=True)
        (tmp_path / path / "times.csv").write_text(text)
    (book / "chapters/data/a/LICENSE").write_text("terms")
    write_edition(tmp_path / "out", book)
    found = {path.name: path.read_text() for path in (tmp_path / "out/data/a").iterdir()}
    assert found == {"times.csv": "mine", "LICENSE": "terms"}


def test_the_sources_and_a_file_are_refused_as_the_folder(tmp_path):
    book = write_book(tmp_path)
    with pytest.raises(ValueError, match="sources"):
        write_edition(book / "chapters", book)
    with pytest.raises(ValueError, match="is a file"):
        write_edition(book / "docs/api.md", book)


def test_running_the_edition_finds_a_result_that_needs_a_removed_cell(tmp_path):
    cells = [code("a = 1"), code("a = 2", tags=["remove-cell"]), code("print(3)", printed("3\n"))]
    book = write_book(
        tmp_path / "book", *cells, EXERCISE, START, code("print(a)", printed("2\n")), END
    )
    write_edition(tmp_path, book)
    found = differences(tmp_path / "02_test.ipynb", book / "chapters/02_test.ipynb")
    assert found == ["02_test.ipynb: another result from\nprint(a)"]


@pytest.fixture(scope="module")
def edition(tmp_path_factory):
    folder = tmp_path_factory.mktemp("edition")
    assert cli.main(["notebooks", str(folder)]) == 0
    return folder


def test_the_command_says_what_it_kept(edition, capsys):
    path = edition / "start_here.ipynb"
    original = path.read_text(encoding="utf-8")
    path.write_text(original.replace("# Start here", "# My start"), encoding="utf-8")
    assert cli.main(["notebooks", str(edition)]) == 0
    path.write_text(original, encoding="utf-8")
    assert f"Kept {path}: you have changed it.\nNotebooks written: 0." in capsys.readouterr().out


def test_no_page_has_raw_markup_or_a_dead_link(edition):
    notebooks = {path: nbformat.read(path, 4) for path in edition.rglob("*.ipynb")}
    pages = {path: rendered(notebook) for path, notebook in notebooks.items()}
    cells = {path: {f"cell-id={x.id}" for x in notebooks[path].cells} for path in notebooks}
    assert not {path.stem for path in pages} & {"counting", "sgns", "mystery", "guide"}
    for path, page in pages.items():
        for link in page("a", href=lambda href: href and ":" not in href):
            file, _, anchor = link["href"].partition("#")
            target = cells[(path.parent / file).resolve() if file else path]
            if file and anchor:
                assert anchor in target, (path.name, link)
            else:
                assert not anchor or len(page("a", id=anchor)) == 1, (path.name, link)
    for path, page in pages.items():
        for literal in page.select("pre, code, .math"):
            literal.clear()
        assert not re.findall(r"\{[\w:-]+\}|:::|\]\(|\*\*|`|\)=", page.text), path.name


@pytest.mark.parametrize("source", sorted(BOOK.glob("chapters/*.ipynb")), ids=lambda x: x.stem)
def test_a_chapter_has_the_code_of_its_source_and_no_check(edition, source):
    notebook = nbformat.read(edition / source.name, 4)
    nbformat.validate(notebook)
    expected = []
    for cell in json.loads(source.read_bytes())["cells"]:
        tags = cell["metadata"].get("tags", [])
        if cell["cell_type"] == "code" and ("starter" in tags or "remove-cell" not in tags):
            expected.append("".join(cell["source"]))
    cells = [cell for cell in code_cells(notebook) if cell.id != "set-up"]
    assert [cell.source.removeprefix(FOLDED_LINE) for cell in cells] == expected
    assert not re.search(r"chapter\.(check|quote)\(|scrapbook", json.dumps(notebook))
    assert [cell.id for cell in notebook.cells].count("set-up") == 1
    assert sum("not on PyPI" in cell.source for cell in notebook.cells) == 1
    assert 'halign=\\"left' not in json.dumps(notebook)  # a spanning heading is centred
    exercises = [x for x in notebook.cells if "starter" in x.metadata.get("tags", [])]
    assert len(exercises) == len(rendered(notebook)("summary", string=re.compile("^Solution to")))
