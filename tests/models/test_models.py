"""What every model must do, and the awkward inputs of count models."""

import os
import subprocess
import sys
import warnings
from types import SimpleNamespace

import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import dsmtools as dsm
from dsmtools.models.base import label

COUNT_MODELS = [
    dsm.HAL(3),
    dsm.COALS(),
    dsm.COALS(3),
    dsm.LSA(3),
    dsm.VSM(tfidf=True),
    dsm.PPMI(subsample=0.05, smoothing=0.75),
    dsm.PPMISVD(3),
    dsm.PPMISVD(3, eig=0.5, floor=-1, centre=True),
    dsm.CountModel(dsm.Sliding(3), "wd", "ppmi", dsm.SVD(2)),
]
MODELS = [*COUNT_MODELS, dsm.BEAGLE(64), dsm.TopicModel(3, 10), dsm.CBOW(4)]
TEXT = ["a b c d", "b c e", "a e f g", "g g d", "c f a b", "d e"]
sentences = st.lists(st.lists(st.sampled_from("abcdefg"), min_size=1, max_size=5), max_size=6)


def random_text(words, documents):
    drawn = np.random.default_rng(0).integers(words, size=(documents, 6))
    return dsm.Corpus([f"w{i}" for i in row] for row in drawn)


@pytest.mark.filterwarnings("ignore::dsmtools.DimensionWarning")
@pytest.mark.parametrize("model", COUNT_MODELS, ids=label)
@given(sentences, st.permutations("abcdefg"), st.randoms(use_true_random=False))
def test_names_and_document_order_do_not_matter(model, extra, names, random):
    text = [["a", "b"], ["c", "d"], ["e", "f", "g"], *extra]
    renamed = [[names["abcdefg".index(word)] for word in sentence] for sentence in text]
    random.shuffle(renamed)
    first, second = model.fit(text), model.fit(renamed)
    assert_allclose(
        first.similarities(["a", "b", "c", "d", "e", "f", "g"]),
        second.similarities(names),
        atol=1e-6,
    )
    assert_allclose(first.associations(), second.associations(names), atol=1e-6)


@pytest.mark.parametrize("model", MODELS, ids=label)
def test_a_generator_gives_the_same_as_a_list(model):
    space = model.fit(TEXT)
    assert_array_equal(space.to_frame(), model.fit(line.split() for line in TEXT).to_frame())
    assert space.settings["model"] == type(model).__name__
    assert space.settings["dsmtools"] == dsm.__version__
    assert np.isfinite(space.associations()).all(axis=None)


@pytest.mark.parametrize("model", MODELS, ids=label)
def test_an_empty_corpus_is_refused(model):
    with pytest.raises(ValueError, match="empty"):
        model.fit([[], ""])


def test_two_processes_with_different_hash_seeds_agree():
    script = """
import hashlib, numpy as np, dsmtools as dsm
text = [[f"w{i}" for i in row] for row in np.random.default_rng(0).integers(2000, size=(2000, 5))]
for model in dsm.PPMISVD(3), dsm.LSA(3), dsm.BEAGLE(16), dsm.TopicModel(3, 3), dsm.CBOW(4):
    for corpus in text, text[:9]:
        print(hashlib.sha256(model.fit(corpus).vectors.tobytes()).hexdigest())
"""
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script],
            env={**os.environ, "PYTHONHASHSEED": n, "OPENBLAS_NUM_THREADS": n},
        )
        for n in "12"
    )
    assert first == second
    assert len(set(first.split())) == 10


def test_fit_all_equals_fitting_one_by_one():
    corpus = random_text(1500, 1500)
    models = [*dsm.grid(dsm.PPMISVD(), dim=[2, 5], eig=[0, 1]), dsm.LSA(2), dsm.COALS(2)]
    for model, space in zip(models, dsm.fit_all(models, corpus), strict=True):
        assert_array_equal(space.vectors, model.fit(corpus).vectors)


@pytest.mark.parametrize(
    "model", [dsm.LSA(300, eig=0), dsm.PPMISVD(300), dsm.COALS(300)], ids=label
)
def test_dim_above_the_rank_is_capped_with_a_warning(model):
    text = ["cat eats fish", "dog eats fish", "bird sings"]
    unreduced = dsm.CountModel(
        model.stages().region, model.stages().structure, model.stages().weighting
    )
    rank = np.linalg.matrix_rank(unreduced.fit(text).to_frame())
    with pytest.warns(dsm.DimensionWarning, match=f"dim=300 .* {rank} dimensions"):
        space = model.fit(text)
    assert space.dim == rank < len(space)
    if not isinstance(model, dsm.LSA):  # A null direction would tell these two apart.
        assert space.similarity("cat", "dog") == pytest.approx(1)


@pytest.mark.parametrize(
    "model",
    [dsm.HAL(), dsm.COALS(), dsm.COALS(3), dsm.PPMI(), dsm.PPMISVD(3), dsm.LSA(2), dsm.BEAGLE(64)],
    ids=label,
)
def test_a_word_without_neighbours_has_similarity_zero(model):
    with warnings.catch_warnings(action="error"):
        space = model.fit([*TEXT, *TEXT, "alone"])
        for metric in ("cosine", "correlation"):
            assert (space.similarities(metric=metric)["alone"] == 0).all()


@pytest.mark.parametrize("model", [dsm.HAL(), dsm.PPMI(), dsm.BEAGLE(64, "order", 2)], ids=label)
def test_the_end_of_a_long_text_counts(model):
    space = model.fit([["filler"] * 10_000 + ["x", "y"] * 50])
    assert space.association("x", "y") > max(space.association("x", "filler"), 0)


def test_coals_keeps_the_most_frequent_columns():
    space = dsm.COALS(columns=2).fit(["z z z y a", "y b"])
    assert space.columns == ("y", "z")
    assert space.association("y", "a") == 0 < space.association("b", "y")


def test_coals_can_skip_the_commonest_columns():
    assert dsm.COALS(columns=(1, 3)).fit(["z z z y a", "y b"]).columns == ("a", "y")


def test_coals_reduces_to_u_with_no_singular_values():
    u = np.linalg.svd(dsm.COALS().fit(TEXT).to_frame())[0][:, :3]
    vectors = dsm.COALS(3).fit(TEXT).vectors
    assert_allclose(vectors @ vectors.T, u @ u.T, atol=1e-9)


def test_a_full_svd_reads_out_the_weighted_cells():
    window = dsm.Window(2, direction="right")
    cells = dsm.PPMI(window).fit(TEXT).to_frame()
    reduced = dsm.PPMISVD(np.linalg.matrix_rank(cells), eig=0.5, window=window).fit(TEXT)
    assert_allclose(reduced.associations(), cells, atol=1e-9)


def test_a_function_can_be_a_weighting():
    raw = dsm.CountModel().fit(TEXT).to_frame()
    roots = dsm.CountModel(weighting=[lambda counts: counts.sqrt(), "row-sum"]).fit(TEXT)
    assert_allclose(roots.to_frame(), (raw**0.5).div((raw**0.5).sum(axis=1), axis=0))


@pytest.mark.parametrize(
    "model",
    [
        dsm.PPMISVD(1000),
        dsm.LSA(400),
        dsm.CountModel(dsm.Window(1), weighting=dsm.ClippedPMI(floor=-1)),
        dsm.CountModel(dsm.Window(1), weighting=dsm.Centre()),
        dsm.CountModel(dsm.Fixed("document")),
        dsm.CountModel(dsm.Sliding(500), "wd"),
        dsm.HAL(500),
        dsm.BEAGLE(),
    ],
    ids=label,
)
def test_a_request_beyond_memory_is_refused(model, monkeypatch):
    corpus = dsm.Corpus([*random_text(2000, 2000), [f"w{i}" for i in range(2000)]])
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(total=2e7))
    with pytest.raises(ValueError, match=r"GB, over the limit .*; (lower|use|reduce)"):
        model.fit(corpus)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: dsm.HAL(0), "window must be"),
        (lambda: dsm.LSA(2.5), "dim must be"),
        (lambda: dsm.PPMI(shift=0), "shift must be"),
        (lambda: dsm.PPMISVD(centre="no"), "True or False"),
        (lambda: dsm.CountModel(region=2), "region must be"),
        (lambda: dsm.CountModel(weighting="pmi"), "'ppmi'"),
        (lambda: dsm.CountModel(weighting=dsm.RowSum), r"write RowSum\(\)"),
        (lambda: dsm.CountModel(reduction=2), "reduction must be"),
        (lambda: dsm.COALS(columns=(5, 5)), "columns must be .* at least 6"),
        (lambda: dsm.COALS(columns=(7, 9)).fit(TEXT), "skips all 7 words"),
        (lambda: dsm.CountModel(structure="wd", columns=5), "structure='ww'"),
        (lambda: dsm.CountModel(dsm.HAL().stages().region, "wd").fit(TEXT), "structure='ww'"),
        (lambda: dsm.CountModel(weighting=[dsm.Centre(), "ppmi"]).fit(TEXT), "cannot follow"),
        (lambda: dsm.CountModel(weighting=lambda x: x[:2]).fit(TEXT), "same shape"),
        (lambda: dsm.CountModel(weighting=lambda x: x * np.inf).fit(TEXT), "not finite"),
        (lambda: dsm.PPMISVD(2).fit(["a", "b"]), "no co-occurrences"),
        (lambda: dsm.PPMI().fit_counts(pd.DataFrame([[-1]], ["a"])), "not negative"),
        (lambda: dsm.BEAGLE(information="item"), "'context'"),
        (lambda: dsm.BEAGLE(stop=7).fit(TEXT), "leaves none"),
        (lambda: dsm.TopicModel(alpha=0), "alpha must be"),
        (lambda: dsm.CBOW(neg=0), "neg=0"),
        (lambda: dsm.CBOW().fit(["a", "b"]), "no pairs to train"),
    ],
)
def test_bad_settings_name_the_cause(attempt, cause):
    with pytest.raises(ValueError, match=cause):
        attempt()


def test_cbow_groups_words_that_share_contexts():
    frames = ["the {} purrs softly", "one {} drives past"]
    groups = [["cat", "kitten"], ["car", "van"]]
    text = [frame.format(w) for frame, words in zip(frames, groups, strict=True) for w in words]
    space = dsm.CBOW(8, neg=3, epochs=5).fit(text * 100)
    assert [space.neighbors(word, 1)[0][0] for word in ("cat", "car")] == ["kitten", "van"]
    guesses = space.associations().loc[["the", "cat", "softly"]].mean()
    assert guesses.idxmax() == "purrs"
    assert not np.allclose(space.vectors, dsm.CBOW(8, 3, epochs=5, seed=1).fit(text * 100).vectors)


def test_cbow_predicts_from_all_its_contexts_at_once():
    # Beside "a" alone, x and y are equally likely. Only the other context tells them apart.
    text = ["a x p", "a y q", "b z p"] * 3_000
    space = dsm.CBOW(12, neg=5, window=1).fit(text)
    blank = (space.vector("a") + space.vector("p")) / 2
    scores = dict(zip(space.words, space.contexts @ blank, strict=True))
    # Skip-gram learns one context at a time, which holds this score near log(1 / (5 x 1/9)).
    assert scores["x"] > 3 > 0 > scores["y"]


def test_cbow_trains_past_gensims_limit_on_one_text():
    space = dsm.CBOW(4).fit([["filler"] * 10_000 + ["x", "y"] * 500])
    assert space.association("x", "y") > space.association("x", "filler") + 1


def test_a_space_that_the_cap_leaves_blind_says_so():
    with pytest.warns(dsm.DimensionWarning, match="right angles"):
        space = dsm.PPMISVD(eig=0).fit(["a b c", "a b", "c a"])
    assert space.similarity("a", "b") == pytest.approx(0, abs=1e-9)
