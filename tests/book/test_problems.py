"""What the notice of changed settings and the instructors' solutions ask of a chapter."""

import re

import nbformat
import pytest

from dsmtools.book import params, runner
from publishing.checks.chapters import solutions
from scripts.refresh import refresh
from tests.helpers import ROOT
from tests.helpers.notebooks import write_notebook
from tests.project.test_chapters import names_used, tags

chapters = pytest.mark.parametrize(
    "path", sorted(ROOT.glob("chapters/*.ipynb")), ids=lambda path: path.stem
)


@chapters
def test_settings_are_literals_that_no_other_cell_assigns(path):
    notebook = nbformat.read(path, 4)
    for cell in notebook.cells:
        if "parameters" in tags(cell):
            exec(cell.source, {}, values := {})
            assert values == params.defaults(notebook)
        elif cell.cell_type == "code":
            assert not names_used(cell.source)[1] & set(params.defaults(notebook)), cell.source


@chapters
def test_each_problem_has_a_solution_that_needs_only_what_a_reader_has_run(path):
    cells = nbformat.read(path, 4).cells
    text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    problems = text.partition("\n## Problems\n")[2].partition("\n## ")[0]
    solved = re.findall(r"^# %% Problem (\d)", solutions(path), re.MULTILINE)
    assert solved == re.findall(r"^(\d)\. ", problems, re.MULTILINE)
    unseen, in_exercise = set(), False
    for cell in cells:
        if cell.cell_type == "markdown":
            for mark in re.findall(r"\{solution-(start|end)\}", cell.source):
                in_exercise = mark == "start"
        elif in_exercise or "remove-cell" in tags(cell):
            unseen |= names_used(cell.source)[1]
        else:
            unseen -= names_used(cell.source)[1]
    assert not names_used(solutions(path))[0] & unseen


def test_refresh_runs_the_solutions_and_stores_nothing_of_them(tmp_path, capsys):
    (tmp_path / "chapters").mkdir()
    (tmp_path / "teaching/solutions").mkdir(parents=True)
    path = write_notebook(tmp_path / "chapters/a.ipynb", "size = 6", "print(size)")
    (tmp_path / "teaching/solutions/a.py").write_text("print('twice', 2 * size)\nassert size == 7")
    assert not refresh(path)
    out, err = capsys.readouterr()
    assert "twice 12" in out
    assert "FAILED in its problems' solutions" in err
    assert nbformat.read(path, 4).cells[-1].outputs[0].text == "6\n"
    assert "twice" not in path.read_text()


def test_results_say_when_the_text_describes_other_settings(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "CHAPTERS", tmp_path)
    code = {
        "import dsmtools as dsm, pandas as pd\nchapter = dsm.Chapter()": False,
        "chapter.table(pd.Series(sizes), 'sizes')": True,
        "import matplotlib.pyplot as plt\nplt.plot(sizes);": True,
        "chapter.quote('n', 1)": False,
        "len(sizes)": True,
        "word = 'cat'\nlen(sizes)": False,
    }
    write_notebook(tmp_path / "01_a.ipynb", "sizes = [1, 2]\nword = 'cat'", *code)
    executed = runner.run_chapter("a", tmp_path / "out", {"word": "<b>", "sizes": [1, 2]})[0]
    cells = nbformat.read(executed, 4).cells[-len(code) :]
    last = [cell.outputs[-1].data if cell.outputs else {} for cell in cells]
    note = "This result is for word = '<b>'. The text and captions describe word = 'cat'."
    assert [data.get("text/plain") == note for data in last] == list(code.values())
    assert "<b>" not in last[1]["text/html"]
