"""``dsmtools run``, ``make refresh`` and nbval, on tiny notebooks."""

import signal
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from dsmtools.book import runner
from dsmtools.book.runner import ThisPython
from dsmtools.tools.cli import main
from scripts.refresh import refresh
from tests.helpers import ROOT
from tests.helpers.notebooks import write_notebook

# Stands in for Chapter.save, whose imports would take most of each test's time.
SAVE = """
import os, pathlib
assert seed >= 0, "a negative seed"
pathlib.Path(os.environ["DSMTOOLS_TABLES"], f"seed{seed}.csv").write_text("1")
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def names(folder):
    return sorted(path.name for path in Path(folder).glob("[!.]*"))


def test_parameters_drive_the_tables(capsys):
    code = """
import pandas as pd, dsmtools as dsm
chapter = dsm.Chapter()
chapter.table(pd.DataFrame({"size": sizes, "floor": floor}), "sizes")
chapter.check(floor == 0, "the floor is zero")
"""
    write_notebook("tiny.ipynb", "floor = 0.0\nsizes = [10]", code)
    assert main(["run", "tiny.ipynb", "-p", "floor", "-1e-5", "-p", "sizes", "5,1e3"]) == 0
    notebook, table = capsys.readouterr().out.splitlines()
    assert Path(table) == Path("runs/tiny/sizes.csv")
    assert pd.read_csv(table).to_dict("list") == {"size": [5, 1000], "floor": [-1e-5] * 2}
    assert "Does not hold at these settings" in Path(notebook).read_text(encoding="utf-8")


def test_a_misspelt_parameter_lists_the_valid_names_and_runs_nothing(capsys):
    write_notebook("tiny.ipynb", "seed = 0\nsizes = [10]", "open('ran', 'w').close()")
    assert main(["run", "tiny.ipynb", "-p", "sed", "1"]) == 1
    assert capsys.readouterr().err == (
        "dsmtools: error: unknown parameter 'sed'; did you mean 'seed'? There are: seed, sizes\n"
    )
    assert names(".") == ["tiny.ipynb"]


def test_list_shows_the_settings_and_runs_nothing(capsys):
    write_notebook("tiny.ipynb", "seed = 0\nsizes = [10]", "open('ran', 'w').close()")
    assert main(["run", "tiny.ipynb", "--list", "-p", "seed", "3"]) == 0
    assert capsys.readouterr().out == "seed = 3\nsizes = [10]\n"
    assert names(".") == ["tiny.ipynb"]


def test_a_chapter_is_found_by_number_or_name(tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "CHAPTERS", tmp_path)
    path = write_notebook(tmp_path / "05_corpus_size.ipynb", "seed = 0")
    for name in ["5", "05", "corpus_size", "Corpus-Size", "05_corpus_size"]:
        assert runner.find_chapter(name) == path
    with pytest.raises(ValueError, match="the chapters are: 05_corpus_size"):
        runner.find_chapter("size")


def test_a_second_run_replaces_its_own_results_but_keeps_the_readers_edits():
    write_notebook("tiny.ipynb", "seed = 0", SAVE)
    runner.run_chapter("tiny.ipynb", "out")
    Path("out/seed0.csv").write_text("edited")
    Path("out/notes.txt").write_text("mine")
    with pytest.warns(UserWarning, match=r"moved seed0\.csv"):
        runner.run_chapter("tiny.ipynb", "out", {"seed": 1})
    assert names("out") == ["notes.txt", "previous", "seed1.csv", "tiny.ipynb"]
    assert names("out/previous") == ["seed0.csv"]
    assert Path("out/previous/seed0.csv").read_text() == "edited"


def test_a_raising_cell_fails_the_run_and_sets_older_results_aside(capsys):
    write_notebook("tiny.ipynb", "seed = 0", SAVE)
    assert main(["run", "tiny.ipynb", "--out", "out"]) == 0
    assert main(["run", "tiny.ipynb", "--out", "out", "-p", "seed", "-1"]) == 1
    assert "tiny failed: AssertionError in cell [3]: a negative seed" in capsys.readouterr().err
    assert names("out") == ["previous", "tiny.ipynb"]
    assert names("out/previous") == ["seed0.csv", "tiny.ipynb"]


def test_a_check_that_cannot_run_at_other_settings_is_only_reported():
    notebook = nbformat.read(write_notebook("tiny.ipynb", "seed = 0", "[1][seed]", SAVE), 4)
    notebook.cells[2].metadata.tags = ["remove-cell"]
    nbformat.write(notebook, "tiny.ipynb")
    executed, table = runner.run_chapter("tiny.ipynb", "out", {"seed": 1})
    assert "Cannot be checked at these settings: IndexError" in executed.read_text("utf-8")
    assert table.name == "seed1.csv"


def test_a_finished_kernel_is_not_interrupted(monkeypatch):
    signals = []

    async def record(manager, number):
        signals.append(number)

    monkeypatch.setattr(ThisPython, "_async_signal_kernel", record)
    runner.run_chapter(write_notebook("tiny.ipynb", "seed = 0"), "out")
    assert signal.SIGINT not in signals


def publish(text):
    for folder in ("new", "out"):
        Path(folder).mkdir(exist_ok=True)
    Path("new/scores.csv").write_text(text)
    runner.publish(Path("new"), Path("out/.lab.json"), replace=True)


def test_a_full_disk_leaves_the_old_results(monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    publish("old")
    monkeypatch.setattr(runner, "write_atomically", full)
    with pytest.raises(OSError, match="No space left on device"):
        publish("new")
    assert sorted(path.name for path in Path("out").iterdir()) == [".lab.json", "scores.csv"]
    assert Path("out/scores.csv").read_text() == "old"


def test_a_damaged_record_loses_nothing():
    publish("old")
    Path("out/.lab.json").write_text("")
    with pytest.warns(UserWarning, match="moved scores"):
        publish("new")
    assert Path("out/previous/scores.csv").read_text() == "old"


@pytest.mark.parametrize(("out", "cause"), [(".", "would replace"), ("tiny.ipynb", "is a file")])
def test_results_never_replace_the_chapter(out, cause):
    write_notebook("tiny.ipynb", "seed = 0")
    with pytest.raises((ValueError, NotADirectoryError), match=cause):
        runner.run_chapter("tiny.ipynb", out)


def test_refresh_stores_outputs_without_bars_and_then_changes_nothing(tmp_path, monkeypatch):
    monkeypatch.delenv("DSMTOOLS_PROGRESS")
    code = "from dsmtools._utils import progress_bar\nprogress_bar('work', 1).disable"
    path = write_notebook(tmp_path / "tiny.ipynb", "seed = 0", code)
    assert refresh(path)
    assert nbformat.read(path, 4).cells[-1].outputs[0].data == {"text/plain": "True"}
    first = path.read_bytes()
    assert refresh(path)
    assert path.read_bytes() == first


def test_refresh_leaves_a_failing_notebook_as_it_was(tmp_path):
    path = write_notebook(tmp_path / "tiny.ipynb", "seed = 0", "1 / seed")
    before = path.read_bytes()
    assert not refresh(path)
    assert path.read_bytes() == before


def test_nbval_fails_on_a_raising_cell_and_on_a_changed_result(tmp_path):
    path = write_notebook(tmp_path / "tiny.ipynb", "seed = 0", "print(0.25)", "1 / seed")
    notebook = nbformat.read(path, 4)
    notebook.cells[2].update(
        execution_count=2, outputs=[nbformat.v4.new_output("stream", text="0.26\n")]
    )
    nbformat.write(notebook, path)
    settings = ROOT / "pyproject.toml"
    command = [sys.executable, "-m", "pytest", "-c", settings, "--rootdir", tmp_path, path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert "2 failed, 1 passed" in result.stdout
    assert "Cell outputs differ" in result.stdout
    assert "ZeroDivisionError" in result.stdout
