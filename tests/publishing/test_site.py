"""The book's settings and extensions, on a tiny book."""

import os
import re
import shutil
import subprocess
import sys
from types import SimpleNamespace
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from PIL import Image

from dsmtools.book.runner import ThisPython
from publishing.extensions.repository_buttons import add_buttons
from tests.helpers import ROOT
from tests.helpers.books import code, quote, write_book
from tests.helpers.notebooks import write_notebook

ACTIONS = {
    "GITHUB_SERVER_URL": "https://github.com",
    "GITHUB_REPOSITORY": "OWNER/BOOK",
    "GITHUB_REF_NAME": "main",
}
CONTENTS = """
format: jb-book
root: chapters/glossary
options: {numbered: 1}
chapters: [glob: chapters/*, glob: docs/*]
"""
TEXT = "It is {glue:text}`gap`, say {cite:t}`three`."
CHART = """
import altair as alt, dsmtools as dsm
dsm.Chapter().quote("gap", -1 / 3)
dsm.interactive.show(alt.Chart(alt.Data(values=[{"word": "</script>"}])).mark_bar(), "One bar")
"""
PICTURE = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
STATE = """
import os, signal, matplotlib.pyplot as plt, pandas as pd
plt.close(plt.figure())
print(os.getcwd(), os.environ["DSMTOOLS_PROGRESS"], hasattr(pd, "left_over"), plt.rcParams)
print(signal.getsignal(signal.SIGTERM), pd.DataFrame([range(1000, 1030)] * 100))
pd.left_over = True
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = tmp_path_factory.mktemp("book")
    shutil.copy(ROOT / "_config.yml", book)
    shutil.copytree(ROOT / "publishing", book / "publishing")
    write_book(book, TEXT, code(CHART, *quote("gap", "stale").outputs), code(PICTURE))
    (book / "docs/install.md").write_text("# Install\n```{downloads}\n```")
    (book / "_toc.yml").write_text(CONTENTS)
    write_notebook(book / "chapters/04_raises.ipynb", "seed = 0", "1 / seed")
    write_notebook(book / "chapters/05_warns.ipynb", STATE, "import numpy as np; np.log(0)")
    write_notebook(book / "chapters/03_state.ipynb", STATE)
    build = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    result = subprocess.run(
        [*build, book, "--warningiserror", "--keep-going"],
        env=os.environ | ACTIONS,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    return result, book / "_build/html"


def read(built, name):
    return (built[1] / f"{name}.html").read_text(encoding="utf-8")


def test_a_raising_cell_fails_the_build(built):
    result, _ = built
    assert result.returncode != 0
    assert "ZeroDivisionError" in result.stderr


def test_a_warning_in_a_cell_is_a_warning_of_the_build(built):
    assert re.search(r"05_warns\.ipynb.*WARNING.*stderr", built[0].stderr)


def test_each_chapter_starts_as_in_a_new_kernel(built):
    book = built[1].parents[1]
    fresh = NotebookClient(
        nbformat.read(book / "chapters/03_state.ipynb", 4),
        kernel_manager_class=ThisPython,
        resources={"metadata": {"path": book / "chapters"}},
    ).execute()
    expected = "".join(output.text for output in fresh.cells[1].outputs)
    assert "100 rows" in expected
    for name in "03_state", "05_warns":
        run = nbformat.read(book / f"_build/jupyter_execute/chapters/{name}.ipynb", 4)
        assert "".join(output.text for output in run.cells[1].outputs) == expected


def test_the_sidebar_lists_pages_and_a_page_its_sections(built):
    page = BeautifulSoup(read(built, "chapters/01_framework"), "html.parser")
    assert "Stages" in page.select_one(".bd-docs-nav a.current").text
    assert "Stage one" not in page.select_one(".bd-docs-nav").text
    assert "Stage one" in page.select_one(".section-nav").text


def test_nothing_else_causes_a_warning(built):
    result, _ = built
    warnings = [line for line in result.stderr.splitlines() if "WARNING" in line]
    assert [line for line in warnings if not re.search(r"(raises|warns)\.ipynb", line)] == []


def test_a_page_quotes_numbers_and_holds_its_chart(built):
    page = read(built, "chapters/02_test")
    assert 'It is <span class="pasted-text">−0.33</span>' in page
    assert "gap = -0.33" not in page
    assert 'aria-label="One bar"' in page
    assert r'{"word":"\u003c/script>"}' in page
    assert "_static/interactive-figures.js" in page


def test_a_picture_has_twice_the_pixels_that_it_is_shown_at(built):
    image = BeautifulSoup(read(built, "chapters/02_test"), "html.parser").select_one("article img")
    shown = float(re.search(r"width: ([\d.]+)px", image["style"])[1])
    with Image.open(built[1] / "chapters" / image["src"]) as file:
        assert file.width == pytest.approx(2 * shown, abs=1)


def test_only_the_search_page_loads_the_index(built):
    assert "searchindex.js" not in read(built, "chapters/02_test")
    assert "searchindex.js" in read(built, "search")


def test_a_page_has_a_binder_button_under_actions(built):
    page = read(built, "chapters/02_test")
    assert "https://mybinder.org/v2/gh/" in page
    assert "urlpath=lab/tree/02_test.ipynb" in page


def test_the_downloads_are_the_edition_and_a_wheel(built):
    assert "_sources/" not in read(built, "chapters/02_test")
    assert "../_downloads/dsm-notebooks/02_test.ipynb" in read(built, "chapters/02_test")
    wheel, notebooks = re.findall(r'href="\.\./(_downloads/\S+)"', read(built, "docs/install"))
    assert "dsmtools/chapters/glossary.md" in ZipFile(built[1] / wheel).namelist()
    page = ZipFile(built[1] / notebooks).read("dsm-notebooks/02_test.ipynb")
    assert page == (built[1] / "_downloads/dsm-notebooks/02_test.ipynb").read_bytes()
    assert b"Zed *et al.* (1999)" in page


@pytest.mark.parametrize(
    ("name", "number"),
    [("00_distributional_hypothesis", "0"), ("primer_python", "B"), ("01_framework", "1")],
)
def test_a_chapter_is_numbered_by_its_file_name(built, name, number):
    page = read(built, f"chapters/{name}")
    assert f'<h1><span class="section-number">{number}. ' in page
    assert '<h2><span class="section-number">' not in page


def test_the_bibliography_has_no_numbers(built):
    page = read(built, "chapters/bibliography")
    assert "Zed, Z., Bee, B., and Sea, C. (1999)" in page
    assert 'class="label"' not in page


def buttons(url):
    config = SimpleNamespace(html_theme_options={"repository_url": url})
    add_buttons(None, config)
    return config.html_theme_options


def test_a_notebook_knows_the_wheels_address_on_github_pages(built):
    notebook = (built[1] / "_downloads/dsm-notebooks/04_raises.ipynb").read_text(encoding="utf-8")
    (wheel,) = built[1].glob("_downloads/*.whl")
    assert f"https://owner.github.io/BOOK/_downloads/{wheel.name}" in notebook


def test_there_are_no_buttons_without_an_address(monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    assert not any(buttons("").values())


def test_the_setting_comes_before_the_actions_environment(monkeypatch):
    for name, value in ACTIONS.items():
        monkeypatch.setenv(name, value)
    assert buttons("")["repository_url"] == "https://github.com/OWNER/BOOK"
    options = buttons("https://github.com/OTHER/BOOK")
    assert options["repository_url"] == "https://github.com/OTHER/BOOK"
    assert options["use_repository_button"]
