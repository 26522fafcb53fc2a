"""`dsmtools lab`: its settings, its refusals and its report."""

import re
import shlex
from html import unescape
from html.parser import HTMLParser
from pathlib import Path

import matplotlib as mpl
import nbformat
import pandas as pd
import papermill
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from scipy import stats

import dsmtools as dsm
from dsmtools.book import params
from dsmtools.book.lab import analysis, contenders, report
from dsmtools.book.lab.run import MAX_SIZE, choose, suited_to
from dsmtools.models.catalogue import CATALOGUE
from dsmtools.replication import asr_jones
from dsmtools.tools.cli import main
from dsmtools.tools.cli.book import OPTIONS

TINY = 'frames = ["PET EAT"]\n[categories]\nPET = ["cat", "dog"]\nEAT = ["eats"]\n'
TERSE = TINY.replace('["PET EAT"]', '{"PET EAT" = 1, PET = 99}')
AWKWARD = ["<script>", "$x$", "=1+1", "кошка", "猫", "{{7*7}}"]
# The awkward words are ambiguous, so that the design check has to name each.
GRAMMAR = f"""
frames = ["<b> V", "N V", "V FOOD"]
held_out = [["pet", "eat"]]
[categories]
"<b>" = {AWKWARD}
N = {[*AWKWARD, "pet"]}
V = ["eat", "see"]
FOOD = {{ hay = 1, oats = 1, truffle = 1e-9 }}  # </pre><img src=x>
"""
NAME = "my <i> $g$.toml"
OWN = """
import numpy as np
from dsmtools import HAL, Space

class Tags:
    cache_version = 1

    def __init__(self, dim, seed=0):
        self.dim, self.seed = dim, seed

    def fit(self, corpus):
        rng = np.random.default_rng(self.seed)
        return Space(corpus.words, rng.normal(size=(len(corpus.words), self.dim)))
"""


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    (folder / NAME).write_text(GRAMMAR, encoding="utf-8")
    options = "--sizes 200,50 --corpora 4 --dims 2,3 --eigs 1 --negs 1 --seed 7"
    options += " --window 1 --epochs 2"
    (folder / "mine.py").write_text(OWN)
    places = [folder / NAME, "--out", folder / "out", "--cache", folder / "cache"]
    places += ["--also", f"ppmi,HAL,coals,Lsa,{folder / 'mine.py'}"]
    assert main(["lab", *map(str, places), *options.split()]) == 0
    return folder / "out"


@pytest.fixture(scope="module")
def page(out):
    return (out / "report.html").read_text(encoding="utf-8")


def preformatted(page, name):
    return unescape(re.search(rf'<pre id="{name}">\n?(.*?)</pre>', page, re.S)[1])


def test_leaves_a_report_a_notebook_and_tables(out):
    tables = "comparison design differences frequencies infinite_data overall scores summary"
    expected = {"report.html", "lab.ipynb", *(f"{name}.csv" for name in tables.split())}
    assert {path.name for path in out.glob("[!.]*")} == expected
    assert any(out.with_name("cache").iterdir())


def test_the_scores_are_those_of_a_sweep_with_the_options(out):
    scores = pd.read_csv(out / "scores.csv")
    assert set(scores.model) == {"PPMI+SVD", "SGNS", "PPMI", "HAL", "COALS", "LSA", "Tags"}
    grammar = dsm.Grammar.read(out.with_name(NAME))
    models = dsm.grid(asr_jones.sgns(window=dsm.Window(1), epochs=2, seed=7), dim=[2, 3])
    direct = dsm.sweep(grammar, models, [50, 200], 4, seed=7, shuffled=True)
    direct = direct.query("size == 200 or not shuffled").sort_values("size", kind="stable")
    assert scores[scores.model == "SGNS"].value.tolist() == pytest.approx(direct.value.tolist())


def test_the_report_scores_on_corpora_that_did_not_choose(out, page):
    rows = pd.read_csv(out / "scores.csv").query(
        "model == 'SGNS' and task == 'syntagmatic' and measure == 'gap' and size == 200"
    )
    values = rows[~rows.shuffled].pivot(
        index=["setting", "representation"], columns="corpus", values="value"
    )
    expected = values.loc[values[[0, 1]].mean(axis=1).idxmax(), [2, 3]].mean()
    shown = re.search(r"<h3>Syntagmatic.*?<th>SGNS</th>\s*<td>(\S+)", page, re.S)[1]
    assert float(shown.replace("−", "-")) == pytest.approx(expected, abs=0.005)


def test_the_shuffled_baseline_has_its_interval(out, page):
    row = pd.read_csv(out / "comparison.csv").query("task == 'syntagmatic' and model == 'HAL'")
    scores = pd.read_csv(out / "scores.csv")
    values = dsm.pick(scores, task="syntagmatic", model="HAL", measure="auc", shuffled=True)
    low, high = stats.ttest_1samp(dsm.pick(values, corpus=[2, 3]).value, 0).confidence_interval()
    assert (row.shuffled_low.item(), row.shuffled_high.item()) == pytest.approx((low, high))
    shown = re.search(r"<h3>Syntagmatic.*?<th>HAL</th>(.*?)</tr>", page, re.S)[1]
    assert float(re.findall(r"± ([\d.]+)", shown)[2]) == pytest.approx((high - low) / 2, abs=0.005)
    report.draw_comparison(figure := Figure(), pd.read_csv(out / "summary.csv"))
    ends = [line[:, 0].tolist() for line in figure.axes[3].collections[-1].get_segments()]
    assert pytest.approx([low, high]) in ends


@pytest.mark.parametrize(
    ("runner_up", "verdict"),
    [([0.7, 0.71, 0.72], "HAL leads overall"), ([0.6, 0.95, 0.7], "not clearly ahead of SGNS.")],
)
def test_the_leader_must_be_ahead_of_every_other_model(runner_up, verdict):
    scores = {"PPMI+SVD": [0.5, 0.51, 0.5], "SGNS": runner_up, "HAL": [0.8, 0.82, 0.82]}
    rows = [
        (model, 100, corpus, task, "auc", value + shift * (model == "SGNS"))
        for model, values in scores.items()
        for corpus, value in enumerate(values)
        for task, shift in [("a", 0.2), ("b", -0.2)]
    ]
    table = pd.DataFrame(rows, columns=["model", "size", "corpus", "task", "measure", "value"])
    overall = analysis.overall(table)
    assert overall.model.tolist() == ["HAL", "SGNS", "PPMI+SVD"]
    assert overall.difference.iloc[2] == pytest.approx(-0.31)
    assert verdict in report.headline(overall)


def test_every_model_of_the_catalogue_can_join():
    # With 16 dimensions, the networks share their compiled code with other tests.
    models = contenders([16], [0], [0], window=1, seed=3, also=list(CATALOGUE))
    assert models["SRN"] == [dsm.SRN(dim=16, seed=3)]
    table = dsm.sweep(dsm.Grammar.elman(), models, 50, corpora=1)
    assert set(table.model) == {entry.name for entry in CATALOGUE.values()}
    assert set(table.window.dropna()) == {1, "Window(size=1)"}  # the papers' models keep a flat one
    assert set(table.seed.dropna()) == {3}


@pytest.mark.parametrize(
    ("more", "name", "expected"),
    [
        ("", "", {"Tags": [2, 3]}),
        ("one = Tags(5)", ":one", {"one": [5]}),
        ("models = {'a': [Tags(4), Tags(6)], 'b': Tags}", "", {"a": [4, 6], "b": [2, 3]}),
        ("", ":Tag", "defines no Tag"),
        ("models = {'SGNS': HAL()}", "", "already has a model SGNS"),
        ("class Odd(Tags):\n def __init__(self, rate): pass", "", "cannot build Odd .*'rate'"),
        ("1 / 0", "", "mine.py, line 14: ZeroDivisionError"),
        ("def (", "", "mine.py: SyntaxError: .*line 14"),
    ],
)
def test_models_from_a_file(tmp_path, more, name, expected):
    (tmp_path / "mine.py").write_text(OWN + more)
    arguments = [2, 3], [0], [1], 2, 1, 0, [f"{tmp_path / 'mine.py'}{name}"]
    if isinstance(expected, str):
        with pytest.raises(ValueError, match=expected):
            contenders(*arguments)
    else:
        own = dict(list(contenders(*arguments).items())[2:])
        table = dsm.sweep(dsm.Grammar.elman(), own, 50, corpora=1)
        assert table.groupby("model").dims.unique().map(list).to_dict() == expected


def test_a_recursive_grammar_goes_without_infinite_data(tmp_path):
    grammar = Path(dsm.__file__).parent / "data" / "elman_1991.toml"
    options = "--sizes 100 --corpora 4 --dims 3 --eigs 0 --negs 1 --jobs 2"
    assert main(["lab", str(grammar), "--out", str(tmp_path), *options.split()]) == 0
    assert "no result for infinite data" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert not (tmp_path / "infinite_data.csv").exists()


def test_a_model_that_raises_is_named(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("g.toml").write_text(TINY)
    Path("mine.py").write_text("class Broken:\n    def fit(self, corpus):\n        return 1 / 0")
    options = "--sizes 50 --corpora 4 --dims 2 --eigs 0 --negs 1 --also mine.py"
    assert main(["lab", "g.toml", *options.split()]) == 1
    line = capsys.readouterr().err.splitlines()[-1]
    assert "Broken" in line
    assert "division by zero" in line


def test_the_report_is_self_contained_and_has_none_of_the_users_markup(page):
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    parser.feed(page)
    addresses = [value for _, own in tags for key, value in own.items() if key in ("src", "href")]
    assert all(address.startswith("data:") for address in addresses)
    assert [bool(own["alt"]) for tag, own in tags if tag == "img"] == [True, True]
    assert "script" not in dict(tags)
    assert "<i> $g$" not in page


def test_words_stay_text(out, page):
    design = unescape(page.partition("Design check")[2].partition("</table>")[0])
    assert all(f"{word} (<b>, N)" in design for word in AWKWARD)
    words = pd.read_csv(out / "frequencies.csv").word
    assert set(words) >= {"'=1+1", "<script>", "$x$", "猫"}


def test_the_report_holds_what_is_needed_to_repeat_it(page):
    assert preformatted(page, "grammar") == GRAMMAR
    _, command, name, *flags = shlex.split(preformatted(page, "command"))
    assert (command, name) == ("lab", NAME)
    texts = dict(flag.removeprefix("--").split("=") for flag in flags)
    assert set(texts) == set(OPTIONS) - {"jobs"}
    again = choose(dsm.Grammar.elman(), texts)
    assert (again["sizes"], again["seed"], again["eigs"]) == ([50, 200], 7, [1])
    assert f"pandas&nbsp;{pd.__version__}" in page


def test_the_report_warns_of_words_that_never_occur(page):
    assert "hold only 92% of the" in page  # 11 of the 12


def test_the_notebook_has_its_results_and_runs_again_from_its_own_folder(out, monkeypatch):
    monkeypatch.chdir(out)
    cells, names = nbformat.read("lab.ipynb", as_version=4).cells[1:], {}
    assert sum("image/png" in x.get("data", {}) for cell in cells for x in cell.outputs) == 2
    with mpl.rc_context():
        for cell in cells:
            exec(cell.source, names)
    names["plt"].close("all")
    saved = pd.read_csv(out / "scores.csv").value.tolist()
    assert names["tables"]["scores"].value.tolist() == pytest.approx(saved)


def test_the_smallest_grammar_runs_with_the_defaults(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("tiny.toml").write_text(TINY)
    assert main(["lab", "tiny.toml"]) == 0
    listed, news = capsys.readouterr()
    assert "Size 5 of 5" in news
    assert "leads overall" in news
    page = Path(listed.splitlines()[-1])
    assert page == Path("runs/tiny/report.html")
    text = page.read_text(encoding="utf-8")
    assert "generalisation was not tested" in text
    assert "too rare" not in text
    assert not re.search(r">\s*(nan|–)|± (nan|–)", text)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (None, "", "g.toml: No such file"),
        ("frames = [", "", "g.toml: not valid TOML"),
        (TINY.replace("PET EAT", "PET EET"), "", "undefined category 'EET'"),
        (TINY.replace(', "dog"', ""), "", "g.toml: the paradigmatic task has no positive pairs"),
        (TINY.replace("PET EAT", "PET EAT PET"), "", "syntagmatic task has no negative pairs"),
        (TINY.replace('"eats"', str([*map(str, range(1999))])[1:-1]), "", "at most 2,000 words"),
        (TERSE, "--sizes 500", "most sentences have one word"),
        (TINY, "--corpora 3", "--corpora must be at least 4"),
        (TINY, "--sizes 1,000", "no thousands separator"),
        (TINY, "--sizes 1e9", "--sizes must be at most"),
        (TINY, "--dims ,", "--dims needs one or more numbers"),
        (TINY, "--dims 2.5", "not a whole number"),
        (TINY, "--seed -1", "--seed must be a whole number"),
        (TINY, "--jobs 0", "--jobs must be a whole number"),
        (TINY, "--also lsd", "there is no model 'lsd'; the catalogue has: HAL"),
        (TINY, "--also mine.py", "there is no file mine.py"),
        (TINY, "--out g.toml/out", "g.toml is a file"),
        (TINY, "--cache g.toml", "g.toml is a file"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_gets_one_line_before_any_work(
    tmp_path, monkeypatch, capsys, text, options, message
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        papermill, "execute_notebook", lambda *_, **__: pytest.fail("the work began")
    )
    if text:
        Path("g.toml").write_text(text)
    assert main(["lab", "g.toml", *options.split()]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line


def test_the_example_is_a_sound_grammar_with_held_out_pairs(tmp_path, capsys):
    assert main(["lab", "--example"]) == 0
    (tmp_path / "mine.toml").write_text(capsys.readouterr().out)
    grammar = dsm.Grammar.read(tmp_path / "mine.toml")
    design = dsm.check_design(grammar)
    assert grammar.held_out
    assert design.both == design.unused == design.indistinguishable == []


def test_the_help_states_the_true_defaults():
    defaults = choose(dsm.Grammar.elman(), {})
    assert set(defaults) == set(OPTIONS)
    for name, (_, text) in OPTIONS.items():
        if stated := re.search(r"default: ([\d.,]+)\)", text):
            assert params.parse({name: stated[1]}, defaults)[name] == defaults[name]


def test_sentences_of_one_word_do_not_count_towards_the_sizes():
    categories = {"PET": ["cat", "dog"], "EAT": ["eats"]}
    full = suited_to(dsm.Grammar(["PET EAT"], categories))
    terse = suited_to(dsm.Grammar({"PET EAT": 1, "PET": 99}, categories))
    assert terse["sizes"] == [100 * size for size in full["sizes"]]


@given(st.integers(3, 80), st.integers(1, 25), st.integers(2, 12))
def test_the_suited_settings_are_valid_for_any_grammar(categories, words, length):
    grammar = dsm.Grammar.random(categories, words, categories, lengths=[min(length, categories)])
    suited = suited_to(grammar)
    assert suited["sizes"] == sorted(set(suited["sizes"]))
    assert 10 <= suited["sizes"][0] < suited["sizes"][-1] <= MAX_SIZE
    assert 2 <= suited["dims"][0] <= suited["dims"][-1] <= min(len(grammar.words), 100)


@given(st.floats(-1, 1), st.floats(0, 1))
def test_swapping_the_models_swaps_the_verdict(mean, margin):
    means = pd.Series([mean, -mean])
    table = pd.DataFrame({"low": means - margin, "high": means + margin})
    verdicts = set(analysis.with_verdicts(table).verdict)
    assert verdicts in ({"ahead", "behind"}, {"level"}, {"unclear"})
