import errno
from pathlib import Path

import pytest

from dsmtools import PPMISVD, Grammar, Space
from dsmtools._utils import files
from dsmtools.tools.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    sentences = Grammar.elman().sample(500)
    Path("text.txt").write_text("".join(f"{' '.join(s).capitalize()}.\n" for s in sentences))

    def command(line, status=0):
        assert main(line.split()) == status
        return capsys.readouterr()[status]

    return command


def test_a_network_keeps_the_commonest_words_of_a_rich_text(run):
    Path("rich.txt").write_text("".join(f"common w{i}\n" for i in range(6_000)))
    run("train rich.txt --no-tokenise --model srn -p epochs 0 --out v.bin")
    space = Space.load("v.bin")
    assert (len(space), "common" in space) == (2_000, True)


def test_train_then_neighbors_then_evaluate(run):
    run("train text.txt --model PPMI+SVD --dim 6 --out v.bin")
    lines = run("neighbors v.bin CAT -n 2").splitlines()
    assert [len(lines), lines[0].split("\t")[0]] == [2, "mouse"]
    Path("r.csv").write_text("cat;mouse;9,5\ncat;eat;2\ncat;yak;5\n")
    assert run("evaluate v.bin r.csv") == (
        "r.csv: rho 1.000, 95% interval -1.000 to 1.000, 2 of 3 pairs covered\n"
    )
    assert "did you mean 'mouse'" in run("neighbors v.bin mouze", 1)


def test_evaluate_defaults_to_both_built_in_sets(run, capsys):
    Space(["tiger", "jaguar", "animal"], [[1, 0], [2, 1], [0, 1]]).save("v.txt")
    assert main(["evaluate", "v.txt"]) == 1
    out, err = capsys.readouterr()
    assert "3 of 353 pairs" in out
    assert "simlex999: none of the 999" in err


def test_options_reach_the_model_and_the_file(run):
    out = run(
        "train text.txt --model sgns --dim 3 --window 1 --seed 7 -p ramped no -p neg 0 "
        "-p epochs 1 --keep-case --max-words 9 --with-contexts --out v.npz"
    )
    assert "SGNS(dim=3, neg=0, window=Window(size=1), epochs=1, seed=7)" in out
    space = Space.load("v.npz")
    assert (len(space), space.settings["representation"]) == (9, "w+c")
    assert space.settings["source"]["lower"] is False


def test_rare_words_go_and_common_ones_are_thinned_unless_told_otherwise(run):
    Path("large.txt").write_text("a b c d\nb a e\n" * 15_000 + "rare a\n")
    run("train large.txt --model ppmi --out v.npz")
    space = Space.load("v.npz")
    assert ("rare" in space, space.settings["subsample"]) == (False, "auto")
    run("train large.txt --model ppmi --min-count 1 -p subsample None --out v.npz")
    space = Space.load("v.npz")
    assert ("rare" in space, space.settings["subsample"]) == (True, None)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        # The text is missing too, so these are refused before any work.
        ("missing.txt --out no/v.npz", "no folder no"),
        ("missing.txt --out .", "is a folder"),
        ("missing.txt --out v.npz.gz", "can be compressed"),
        (
            "missing.txt --out v.npz --model lsa --window 3",
            "lsa: unknown parameter 'window'. There are: dim",
        ),
        ("missing.txt --out v.npz --dim 0", "dim must be"),
        ("missing.txt --out v.npz --model lsa --with-contexts", "context vectors"),
        ("missing.txt --out v.npz", "missing.txt"),
        ("text.txt --out text.txt", "overwrite"),
        (". --out v.npz", "join the text"),
        ("text.txt --out v.npz --min-count 9999", "min_count=9999"),
        ("text.txt --out v.npz --model lsa --document file", "only one"),
    ],
)
def test_bad_requests_get_one_line_and_leave_no_file(run, line, message):
    error = run(f"train {line}", 1)
    assert message in error
    assert error.count("\n") == 1
    assert [path.name for path in Path().iterdir()] == ["text.txt"]


def test_the_options_for_reading_reach_the_readers(run):
    Path("p.csv").write_text("n,post\n1,Größe eats fish\n2,dog eats meat\n", encoding="utf-8")
    run("train p.csv --field post --model ppmi --out v.txt")
    Path("v.txt").write_bytes(Path("v.txt").read_text(encoding="utf-8").encode("cp1252"))
    Path("r.csv").write_text("a,dog-n,fish-n,1\nb,dog-n,eats-v,NA\nc,fish-n,meat-n,9\n")
    assert "größe" in run("neighbors v.txt dog --vector-encoding cp1252")
    assert "2 of 2 pairs" in run("evaluate v.txt r.csv --words 2 3 --skip-missing --drop-tags")


@pytest.mark.parametrize("name", ["notes.txt", "notes.csv", "notes.bin", "notes.npz"])
def test_only_vectors_are_overwritten_unless_forced(run, name):
    Path(name).write_text("cat dog 7\n")
    assert "--force" in run(f"train missing.txt --out {name}", 1)
    assert Path(name).read_text() == "cat dog 7\n"
    run(f"train text.txt --dim 2 --out {name} --force")
    run(f"train text.txt --dim 3 --out {name}")
    assert Space.load(name).dim == 3


def test_a_file_that_appears_during_training_is_kept(run, monkeypatch):
    def fit(self, corpus):
        Path("v.txt").write_text("my notes")
        return Space(["a"], [[1]])

    monkeypatch.setattr(PPMISVD, "fit", fit)
    assert "--force" in run("train text.txt --out v.txt", 1)
    assert Path("v.txt").read_text() == "my notes"


@pytest.mark.parametrize(
    ("error", "status", "line"),
    [
        (OSError(errno.ENOSPC, "No space left on device"), 1, "v.npz: No space left on device"),
        (KeyboardInterrupt(), 130, "interrupted"),
    ],
)
def test_a_failed_write_gives_one_line_and_keeps_the_old_file(
    run, monkeypatch, capsys, error, status, line
):
    def fail(file, **arrays):
        file.write(b"half")
        raise error

    Space(["old"], [[1]]).save("v.npz")
    monkeypatch.setattr("numpy.savez", fail)
    assert main(["train", "text.txt", "--dim", "2", "--out", "v.npz"]) == status
    assert capsys.readouterr().err == f"dsmtools: error: {line}\n"
    assert Space.load("v.npz").words == ("old",)
    assert sorted(path.name for path in Path().iterdir()) == ["text.txt", "v.npz"]


def test_a_folder_is_checked_without_being_made(tmp_path):
    files.check_folder(tmp_path / "new" / "deeper")
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "new").touch()
    with pytest.raises(NotADirectoryError, match="new is a file"):
        files.check_folder(tmp_path / "new" / "deeper")


def test_the_built_in_prose_can_be_trained_on(tmp_path, capsys):
    out = str(tmp_path / "prose.npz")
    assert main(["train", "prose", "--model", "vsm", "--max-words", "50", "--out", out]) == 0
    assert "<Space: 50 words" in capsys.readouterr().out
