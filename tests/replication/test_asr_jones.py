"""The experiments of Asr & Jones (2017), on which the claims and chapters 4 to 8 draw."""

import inspect

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linprog

import dsmtools as dsm
from dsmtools.book import params
from dsmtools.replication import asr_jones, claims, geometry, shared
from tests.helpers import ROOT

GRAMMAR = dsm.Grammar.elman()
MODELS = {"count": [dsm.PPMISVD(dim=9)], "predict": dsm.grid(dsm.SGNS(seed=3), dim=[2, 5])}


def test_scores_are_those_of_one_sweep():
    keys = ["model", "setting", "size", "corpus", "representation", "task", "measure"]
    ours = asr_jones.scores(MODELS, [300, 200, 300], 2, seed=4)
    whole = dsm.sweep(GRAMMAR, MODELS, [300, 200], 2, 4, tasks=asr_jones.tasks())
    assert ours.set_index(keys).value.to_dict() == whole.set_index(keys).value.to_dict()


def test_a_model_at_one_size_is_swept_once_under_any_name(monkeypatch):
    sizes, sweep = [], asr_jones.sweep
    monkeypatch.delenv("DSMTOOLS_SHARED", raising=False)
    monkeypatch.setattr(asr_jones, "sweep", lambda *a, **k: sizes.extend(a[2]) or sweep(*a, **k))
    with shared.sharing():
        asr_jones.scores({"SVD": [dsm.PPMISVD(dim=3)]}, [200], 2)
        table = asr_jones.scores({"counting": (dsm.PPMISVD(dim=3),)}, (200, 300), 2)
    assert sizes == [200, 300]
    assert set(table.model) == {"counting"}


def test_spaces_are_the_ones_that_were_scored():
    task = asr_jones.tasks()[0]
    kept = geometry.measure(geometry.spaces(MODELS, 300, 2, 4), lambda x: {"gap": task.score(x)})
    swept = dsm.pick(asr_jones.scores(MODELS, [300], 2, 4), task=task.name, measure="gap")
    both = kept.merge(swept, on=["model", "corpus", "dim", "representation"])
    assert len(both) == len(kept) == 12
    np.testing.assert_allclose(both.value_x, both.value_y, atol=1e-5)


def test_no_negatives_can_raise_only_a_cell_of_sgns():
    cells = asr_jones.table2(repeats=1, corpora=2).set_index("cell")
    gain = cells.with_neg_0 - cells.ours
    assert (gain >= 0).all()
    assert (gain[cells.model == "SVD"] == 0).all()
    assert gain["table2/1000/sgns/syntagmatic"] > 0


@pytest.mark.parametrize(("floor", "eig"), [(0, 0.0), (-2, 0.5)])
def test_offset_spectrum_agrees_with_the_staged_model(floor, eig):
    def spectrum(dim):
        stages = dsm.Window(2), "ww", dsm.ClippedPMI(floor=floor), dsm.SVD(dim, eig=eig)
        return geometry.spectrum(dsm.fit_exact(dsm.CountModel(*stages), GRAMMAR).with_contexts())

    staged = pd.DataFrame(map(spectrum, [3, 8])).mean()
    found = geometry.offset_spectrum(floor, 0, [3, 8], eig)
    assert found["mean, reduced"] == pytest.approx(staged["mean"])
    assert found["minimum, reduced"] == pytest.approx(staged["minimum"])


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=4, max_size=6))
def test_separation_is_1_exactly_when_a_line_parts_the_group(places):
    points = pd.DataFrame(places, list("abcdef")[: len(places)], dtype=float)
    sides = np.where(points.index.isin(["a", "b"]), 1, -1)[:, None]
    rows = sides * np.c_[points, np.ones(len(points))]
    line = linprog([0, 0, 0], -rows, -np.ones(len(rows)), bounds=(None, None))
    score = geometry.separation(points, ["a", "b"])
    assert (score == 1) == line.success


def test_a_map_ignores_lengths_and_never_stretches_a_distance():
    vectors = np.random.default_rng(0).normal(size=(6, 5))
    space, longer = (
        dsm.Space(["a", "b", "c", "d", "e", "f"], vectors * x) for x in (1, np.c_[1:7])
    )
    points = geometry.project(space).to_numpy()
    np.testing.assert_allclose(geometry.project(longer), points, atol=1e-9)
    drawn = np.linalg.norm(points[:, None] - points, axis=2)
    assert (drawn**2 <= 2 - 2 * space.similarities().to_numpy() + 1e-9).all()


def test_the_animates_fail_on_a_map_that_scatters_them(monkeypatch):
    assert claims(repeats=3, ids="aj-animate").verdict[0] == "holds"
    classes = {"animates": ["man", "cat", "rock", "plate", "eat", "sleep"]}
    monkeypatch.setattr(geometry, "word_classes", lambda: classes)
    assert claims(repeats=3, ids="aj-animate").verdict[0] in ("fails", "undetermined")


def test_the_cause_holds_if_reduction_compresses_any_matrix(monkeypatch):
    assert claims(ids="aj-compression-cause").verdict[0] == "partly"
    for after, expected in [(0.6, "holds"), (0.2, "fails")]:
        spectrum = {"mean, unreduced": 0.2, "mean, reduced": after}
        monkeypatch.setattr(geometry, "offset_spectrum", lambda *_, found=spectrum: found)
        assert claims(ids="aj-compression-cause").verdict[0] == expected


def test_chapter_4_shows_the_run_of_table_2_that_the_claims_judge():
    chapter = params.defaults(nbformat.read(ROOT / "chapters/04_vanilla.ipynb", as_version=4))
    judged = inspect.signature(claims).parameters
    for name in ["seed", "repeats"]:
        assert chapter[name] == judged[name].default, name
