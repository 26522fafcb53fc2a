"""The published tables, the rules for verdicts, and the claims."""

import contextlib
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from dsmtools import CountModel, PairDesign, Sliding, Window, pick, replication
from dsmtools.evaluation.designs import word_scores
from dsmtools.replication import asr_jones, rubin, wider_regions
from dsmtools.replication._claims import ru
from dsmtools.replication.shared import experiment, sharing
from dsmtools.replication.verdicts import VERDICTS, Estimate, every, generally, verdict
from dsmtools.tools.cli import main

# How far each well-defined cell may be from the paper. SGNS varies most, and more on less text.
TOLERANCES = {
    "table2/1000/svd/paradigmatic": 0.015,
    "table2/1000/svd/syntagmatic": 0.015,
    "table2/1000/sgns/paradigmatic": 0.07,
    "table2/1000/sgns/syntagmatic": 0.08,
    "table2/10000/svd/paradigmatic": 0.015,
    "table2/10000/svd/syntagmatic": 0.015,
    "table2/10000/sgns/paradigmatic": 0.03,
    "table2/10000/sgns/syntagmatic": 0.04,
    "table3/raw/ww/associativity": 0.02,
    "table3/raw/wd/associativity": 0.01,
    "table3/raw/ww/substitutability": 0.01,
    "table3/raw/wd/substitutability": 0.01,
    "table3/raw/ww/categorical": 0.01,
    "table3/raw/wd/categorical": 0.01,
    "table3/svd/wd/associativity": 0.01,
    "table3/svd/ww/substitutability": 0.01,
    "table3/svd/wd/substitutability": 0.01,
    "table3/svd/ww/categorical": 0.01,
}
CHEAP = ["ru-table3", "ru-dataset2", "aj-examples", "aj-independent", "aj-neighbours"]
outcomes = st.lists(st.sampled_from([True, False, None]), min_size=1, max_size=5)


def replicate(*options):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main(["replicate", *options]) == 0
    return out.getvalue()


@pytest.fixture(scope="module")
def cells():
    """In a full test run, this shares its experiment with chapter 4."""
    return pd.read_csv(io.StringIO(replicate("--csv")))


@pytest.fixture(scope="module")
def claims():
    """A few cheap claims. Chapter S1 runs them all."""
    return replication.claims(seed=1, repeats=2, ids=CHEAP).set_index("id", drop=False)


@pytest.fixture(scope="module")
def scores():
    return rubin.scores()


def test_the_csv_has_a_row_for_each_cell(cells):
    assert list(cells.columns) == ["cell", "paper", "ours", "sd"]
    assert sorted(cells.cell) == sorted([*TOLERANCES, *rubin.ILL_DEFINED])
    assert ((cells.sd > 0) == cells.cell.str.startswith("table2")).all()
    assert cells.notna().all(axis=None)


@pytest.mark.parametrize("cell", TOLERANCES)
def test_a_cell_is_within_its_tolerance_of_the_paper(cells, cell):
    row = cells.set_index("cell").loc[cell]
    assert row.ours == pytest.approx(row.paper, abs=TOLERANCES[cell])


def test_ties_move_the_two_other_cells(cells):
    ours = cells.set_index("cell").ours
    through_ties = replication.table3(tie_seed=0).set_index("cell").ours
    assert (through_ties - ours)[list(rubin.ILL_DEFINED)].min() > 0.02


def test_the_text_is_laid_out_like_the_papers():
    text = replicate()
    rows = [line.split() for line in text.splitlines()]
    assert ["1000", "SVD", "0.828"] in [row[:3] for row in rows]
    assert ["SVD", "paper", "0.17*", "0.94", "0.92", "0.88", "1.00", "0.15*"] in rows
    assert "* Not well defined" in text
    with_neg_0 = next(row[-1] for row in rows if row[:2] == ["SGNS", "0.535"])
    assert float(with_neg_0) > 0.2
    assert max(map(len, text.splitlines())) < 80


def test_the_seed_changes_the_table():
    first, other = (asr_jones.table2(1, 1, seed).ours for seed in (0, 1))
    assert (first != other).all()


@pytest.mark.parametrize(
    "options", ["--repeats 0", "--seed -1", "--jobs 0", "--claims --repeats 1", "--claims --jobs 0"]
)
def test_a_bad_option_is_named(options, capsys):
    assert main(["replicate", *options.split()]) == 1
    out, err = capsys.readouterr()
    assert out == ""
    assert options.split()[-2].strip("-") in err


def test_every_claim_is_complete(claims):
    assert list(claims) == ["id", "claim", "section", "criterion", "evidence", "verdict", "chapter"]
    assert claims.notna().all(axis=None)
    assert claims.id.str.fullmatch(r"(aj|ru)-[a-z0-9-]+").all()
    assert claims.verdict.isin(VERDICTS).all()
    assert not claims.evidence.str.contains(r"\bnan\b|np\.").any()


def test_a_claim_does_not_depend_on_the_others(claims):
    ids = ["aj-neighbours", "ru-table3"]
    alone = replication.claims(seed=1, repeats=2, ids=ids)
    assert alone.to_numpy().tolist() == claims.loc[ids].to_numpy().tolist()


def test_the_seed_changes_the_evidence(claims):
    other = replication.claims(seed=2, repeats=2, ids="aj-neighbours")
    assert other.evidence[0] != claims.evidence["aj-neighbours"]


def test_the_claims_as_text(claims, monkeypatch):
    monkeypatch.setattr(replication, "claims", lambda *_: claims)
    text, slips = replicate("--claims").split("Slips of the pen")
    assert "aj-independent: partly (section 1)" in text
    assert "Chapter    02_structure_and_svd" in text
    assert text.count("  Criterion  ") == len(claims)
    assert "ru-dataset2" in slips
    assert "ru-table3" not in slips
    assert max(map(len, (text + slips).splitlines())) < 80


def test_the_claims_as_csv(claims, monkeypatch):
    monkeypatch.setattr(replication, "claims", lambda *_: claims)
    printed = pd.read_csv(io.StringIO(replicate("--claims", "--csv")), dtype=str)
    assert printed.to_dict("records") == claims.to_dict("records")


def overwrite(table, value, **where):
    return table.assign(value=table.value.mask(table.index.isin(pick(table, **where).index), value))


@pytest.mark.parametrize(
    ("name", "value", "where"),
    [
        ("ru-table3", 0.5, {}),
        ("ru-wd-assoc", 0.98, {"design": 3}),
        ("ru-ww-subst", 0.98, {"design": 3}),
        ("ru-svd-keeps", 0.85, {"reduction": "SVD"}),
        ("ru-failures", 0.4, {"design": 3}),
        ("ru-wd-svd-subst", 0.6, {"task": "substitutability", "dim": [2, 3, 4]}),
        ("ru-wd-full-rank", 1.0, {"dim": 2}),
        ("ru-ww-svd-cat", 0.9, {"task": "categorical"}),
        ("ru-single-dim", 1.0, {"dim": [2, 3, 4]}),
        ("ru-consistent", 0.5, {"design": [1, 2]}),
        ("ru-dataset2", 0.8, {"design": 3}),
        ("ru-one-space", 0.7, {"design": 3, "dim": 2}),
        ("ru-row-normalisation", 0.5, {"reduction": "SVD"}),
        ("ru-metrics", 0.5, {}),
    ],
)
def test_other_scores_would_change_the_verdict(name, value, where, scores, monkeypatch):
    monkeypatch.setattr(rubin, "scores", lambda *_, **__: scores)
    before = replication.claims(ids=name).verdict[0]
    monkeypatch.setattr(rubin, "scores", lambda *_, **__: overwrite(scores, value, **where))
    assert VERDICTS.index(replication.claims(ids=name).verdict[0]) > VERDICTS.index(before)


@pytest.mark.parametrize(
    ("name", "pairs"),
    [
        ("ru-frequencies", [[1, 1], [0, 1]]),
        ("ru-category-excludes", [[1, 1, 0], [1, 0, 0], [0, 0, 1]]),
    ],
)
def test_another_design_would_change_the_verdict(name, pairs, monkeypatch):
    assert replication.claims(ids=name).verdict[0] == "holds"
    monkeypatch.setattr(PairDesign, "rubin", lambda: [PairDesign(pairs)])
    assert replication.claims(ids=name).verdict[0] == "fails"


@pytest.mark.parametrize(
    ("name", "module", "part", "other"),
    [
        ("ru-sliding-regions", ru, "Sliding", lambda size: Sliding(size + 1)),
        ("ru-figure1", ru, "CountModel", lambda *stages: CountModel(*stages, "ppmi")),
        ("ru-two-words", rubin, "Sliding", Window),
        ("ru-wd-zero", ru, "CountModel", lambda **_: CountModel(structure="WW")),
        ("ru-a3-b1", ru, "word_scores", lambda *_: pd.Series({"A1": 0, "A3": 1, "B1": 1})),
    ],
)
def test_another_model_would_change_the_verdict(name, module, part, other, monkeypatch):
    before = replication.claims(ids=name).verdict[0]
    monkeypatch.setattr(module, part, other)
    assert replication.claims(ids=name).verdict[0] != before


@pytest.mark.parametrize("name", ["ru-wide-regions", "ru-wide-cost"])
def test_a_conjecture_would_fail_if_verbs_changed_nothing(name, monkeypatch):
    flat = wider_regions.scores(designs=2, added=[1]).assign(value=0.5)
    monkeypatch.setattr(wider_regions, "scores", lambda **_: flat)
    assert replication.claims(ids=name).verdict[0] == "fails"


def test_expected_rows_with_verbs_match_a_counted_corpus():
    design = PairDesign.rubin()[2]
    chances = np.array([[1, 1, 0], [0, 1, 1], [0, 1, 1], [1, 0, 1]]) / 2
    takes = dict(zip(design.rows, map(np.flatnonzero, chances), strict=True))
    text = [[b, a, f"verb{verb}"] for a, b in design.corpus() for verb in takes[a]]
    counted = CountModel().fit(text).similarities(design.words)
    np.testing.assert_allclose(counted, wider_regions.with_verbs(design, chances, 1).similarities())


@settings(max_examples=25)
@given(st.integers(0, 1000), st.integers(2, 6), st.integers(2, 6))
def test_word_scores_are_spearmans(seed, rows, columns):
    design = PairDesign.random(rows, columns, 0.6, seed)
    values = np.random.default_rng(seed).integers(0, 3, (rows + columns,) * 2)
    matrix = pd.DataFrame(values, design.words, design.words)
    truth, other = design.pmi().round(9), ~design.same_category()
    for word, score in word_scores(matrix, design, "associativity").items():
        x, y = matrix.loc[word][other[word]], truth.loc[word][other[word]]
        defined = x.nunique() > 1 and y.nunique() > 1
        expected = stats.spearmanr(x, y).statistic if defined else np.nan
        assert score == pytest.approx(expected, nan_ok=True)


def test_an_experiment_runs_once_while_it_is_shared(monkeypatch):
    monkeypatch.delenv("DSMTOOLS_SHARED", raising=False)

    @experiment
    def draw(size):
        return np.random.default_rng().random(size).tolist()

    with sharing():
        first = draw(3)
        assert draw(size=3) == first
        assert draw(4)[:3] != first
    assert draw(3) != first


def test_an_unknown_claim_is_named():
    with pytest.raises(ValueError, match="no claim 'aj-sise'; did you mean 'aj-size'"):
        replication.claims(ids=["aj-sise"])


@given(outcomes)
def test_a_verdict_is_undetermined_exactly_when_an_open_test_matters(tests):
    ends = {verdict([end if test is None else test for test in tests]) for end in (True, False)}
    assert verdict(tests) == (ends.pop() if len(ends) == 1 else "undetermined")


@given(outcomes)
def test_joined_tests_pass_only_if_the_claim_would_hold(tests):
    assert (every(tests) is True) == (verdict(tests) == "holds")
    assert (every(tests) is False) == (False in tests)


@given(st.lists(st.sampled_from([True, True, True, False, None]), min_size=1, max_size=20))
def test_a_general_statement_is_judged_by_its_share_of_cases(cases):
    shares = [np.mean([end if case is None else case for case in cases]) for end in (True, False)]
    ends = {"holds" if x >= 0.9 else "partly" if x > 0.5 else "fails" for x in shares}
    assert verdict(generally(cases)) == (ends.pop() if len(ends) == 1 else "undetermined")


@given(st.integers(0, 1000), st.integers(2, 30), st.floats(-1, 1))
def test_an_estimate_decides_as_a_t_test_does(seed, n, bound):
    values = np.random.default_rng(seed).normal(size=n)
    estimate = Estimate.of([*values, np.nan])
    clear = stats.ttest_1samp(values, bound).pvalue < 0.05
    assert estimate.above(bound) == (values.mean() > bound if clear else None)
    assert estimate.below(bound) == (values.mean() < bound if clear else None)


def test_nothing_is_concluded_from_too_little():
    with pytest.raises(ValueError, match="at least two"):
        Estimate.of([0.5])
    with pytest.raises(ValueError, match="at least one"):
        verdict([])
