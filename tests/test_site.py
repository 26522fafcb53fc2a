"""The book's settings and extensions, on a tiny book."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from _ext.repository_buttons import add_buttons
from tests.notebooks import write_notebook

ROOT = Path(__file__).parents[1]
ACTIONS = {
    "GITHUB_SERVER_URL": "https://github.com",
    "GITHUB_REPOSITORY": "OWNER/BOOK",
    "GITHUB_REF_NAME": "main",
}
CONTENTS = """
format: jb-book
root: sound
options: {numbered: true}
chapters: [file: raises, file: a, file: b, file: c, file: d]
"""
CHART = """
import altair as alt, dsmtools as dsm
dsm.Chapter(at_defaults=True).quote("gap", 1 / 3)
dsm.interactive.show(alt.Chart(alt.Data(values=[{"word": "</script>"}])).mark_bar(), "One bar")
"""


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    book = tmp_path_factory.mktemp("book")
    shutil.copy(ROOT / "_config.yml", book)
    shutil.copytree(ROOT / "_ext", book / "_ext")
    (book / "chapters").mkdir()
    (book / "chapters/references.bib").touch()
    for name in "abcd":  # Sphinx reads fewer than six pages in one process
        (book / f"{name}.md").write_text(f"# {name}")
    (book / "_toc.yml").write_text(CONTENTS)
    write_notebook(book / "sound.ipynb", "seed = 0", CHART, text="# A\nIt is {glue:text}`gap`.")
    write_notebook(book / "raises.ipynb", "seed = 0", "1 / seed")
    build = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()", "build"]
    result = subprocess.run(
        [*build, book, "--warningiserror", "--keep-going"],
        env=os.environ | ACTIONS,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    return result, (book / "_build/html/sound.html").read_text(encoding="utf-8")


def test_a_raising_cell_fails_the_build(built):
    result, _ = built
    assert result.returncode != 0
    assert "ZeroDivisionError" in result.stderr


def test_nothing_else_causes_a_warning(built):
    result, _ = built
    warnings = [line for line in result.stderr.splitlines() if "WARNING" in line]
    assert [line for line in warnings if "raises.ipynb" not in line] == []


def test_a_page_quotes_numbers_and_holds_its_chart(built):
    _, page = built
    assert 'It is <span class="pasted-text">0.33</span>' in page
    assert "gap = 0.33" not in page
    assert 'aria-label="One bar"' in page
    assert r'{"word":"\u003c/script>"}' in page
    assert "_static/interactive-figures.js" in page


def test_a_page_has_a_binder_button_under_actions(built):
    _, page = built
    assert "https://mybinder.org/v2/gh/" in page
    assert "urlpath=lab/tree/sound.ipynb" in page


def buttons(url):
    config = SimpleNamespace(html_theme_options={"repository_url": url})
    add_buttons(None, config)
    return config.html_theme_options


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
