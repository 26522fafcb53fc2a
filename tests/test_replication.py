"""The published tables, the rules for verdicts, and the claims."""

import contextlib
import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from dsmtools import PairDesign, replication
from dsmtools.cli import main
from dsmtools.replication import asr_jones, rubin
from dsmtools.replication.verdicts import VERDICTS, Estimate, every, verdict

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
outcomes = st.lists(st.sampled_from([True, False, None]), min_size=1, max_size=5)


def replicate(*options):
    with contextlib.redirect_stdout(io.StringIO()) as out:
        assert main(["replicate", *options]) == 0
    return out.getvalue()


@pytest.fixture(scope="module")
def cells():
    return pd.read_csv(io.StringIO(replicate("--csv")))


@pytest.fixture(scope="module")
def claims():
    """A small run. The chapter checks the verdicts of a full one."""
    text = replicate("--claims", "--csv", "--repeats", "2", "--seed", "1")
    return pd.read_csv(io.StringIO(text), dtype=str).set_index("id", drop=False)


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
    text = replicate("--repeats", "1")
    rows = [line.split() for line in text.splitlines()]
    assert ["1K", "SVD", "0.828"] in [row[:3] for row in rows]
    assert ["SVD", "paper", "0.17*", "0.94", "0.92", "0.88", "1.00", "0.15*"] in rows
    assert "* Not well defined" in text
    assert max(map(len, text.splitlines())) < 80


def test_the_seed_changes_the_table_and_jobs_do_not():
    first, parallel, other = (
        asr_jones.table2(1, 1, seed, jobs).ours for seed, jobs in [(0, 1), (0, 2), (1, 1)]
    )
    assert first.equals(parallel)
    assert not first.equals(other)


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


def test_every_claim_names_a_chapter_of_the_book(claims):
    contents = (Path(__file__).parents[1] / "_toc.yml").read_text().split()
    assert {f"chapters/{name}" for name in claims.chapter} <= set(contents)


def test_a_claim_does_not_depend_on_the_others(claims):
    ids = ["aj-clusters", "aj-best-dim", "ru-table3"]
    alone = replication.claims(seed=1, repeats=2, ids=ids)
    assert alone.to_numpy().tolist() == claims.loc[ids].to_numpy().tolist()


def test_the_claim_about_table_2_judges_table_2(claims):
    table = asr_jones.table2(repeats=2, seed=1)
    off = (table.ours - table.paper).abs().groupby(table.model).max()
    assert f"{off['SVD']:.3f} for PPMI+SVD and {off['SGNS']:.3f}" in claims.evidence["aj-table2"]


def test_the_seed_changes_the_evidence(claims):
    other = replication.claims(seed=2, repeats=2, ids="aj-closer")
    assert other.evidence[0] != claims.evidence["aj-closer"]


def test_a_verdict_follows_the_data(claims, monkeypatch):
    assert claims.verdict["ru-frequencies"] == "holds"
    monkeypatch.setattr(PairDesign, "rubin", lambda: [PairDesign([[1, 1], [0, 1]])])
    assert replication.claims(ids=["ru-frequencies"]).verdict[0] == "partly"


def test_the_claims_as_text(claims, monkeypatch):
    monkeypatch.setattr(replication, "claims", lambda *_: claims)
    text = replicate("--claims")
    assert "aj-independent: fails (section 1)" in text
    assert text.count("  Criterion  ") == len(claims)
    assert max(map(len, text.splitlines())) < 80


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
