"""Tests against people's data: cases worked by hand, and what all such tests share."""

import copy
import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse, stats

import dsmtools as dsm
from dsmtools import Space


def at(**degrees):
    """Words on a circle, so that the cosine of two is that of the angle between them."""
    angles = np.radians(list(degrees.values()))
    return Space(degrees, np.column_stack([np.cos(angles), np.sin(angles)]))


def frame(headings, *rows):
    return pd.DataFrame([row.split(",") for row in rows], columns=headings.split(","))


def cos(degrees):
    return math.cos(math.radians(degrees))


def at_random(count, seed, dim=4):
    vectors = np.random.default_rng(seed).normal(size=(count, dim))
    return Space([f"w{i}" for i in range(count)], vectors)


CIRCLE = at(cat=0, dog=10, cow=30, car=90, bus=120, van=180)
CHAIN = pd.DataFrame({"cue": [f"w{i}" for i in range(40)]}).assign(
    response=[f"w{i + 1}" for i in range(40)]
)


def test_ranks_of_strongest_responses():
    norms = frame(
        "cue,response,strength",
        *["cat,van,0.1", "cat,dog,0.6"],  # dog is nearest to cat
        "dog,car,0.5",  # after cat and cow
        "van,cat,0.2",  # the farthest of five
        *["bus,yak,0.9", "bus,car,0.1"],  # A weaker response does not stand in.
        "yak,cow,0.3",
    )
    score = dsm.evaluate_associations(CIRCLE, norms)
    assert (score.median_rank, score.covered, score.total) == (3, 3, 5)
    assert score.mrr == pytest.approx((1 + 1 / 3 + 1 / 5) / 3)
    assert score.items.set_index("cue")["rank"].dropna().to_dict() == {"cat": 1, "dog": 3, "van": 5}
    assert np.isnan(score.interval).all()


def test_equally_strong_responses_share_a_cue():
    norms = frame("cue,response,strength", "cat,dog,4", "cat,bus,4", "cat,yak,4", "cat,cow,1")
    assert dsm.evaluate_associations(CIRCLE, norms).median_rank == (1 + 4) / 2


def test_association_has_a_direction_and_the_cosine_has_none():
    counts = [[0, 5, 1], [1, 0, 9], [1, 1, 0]]
    space = Space(["stork", "baby", "cry"], counts, readout=np.eye(3))
    norms = frame("cue,response", "stork,baby", "baby,stork")
    ranks = dsm.evaluate_associations(space, norms, metric="association").items
    assert ranks.set_index("cue")["rank"].to_dict() == {"stork": 1, "baby": 2}
    with pytest.raises(ValueError, match="no association read-out"):
        dsm.evaluate_associations(at(stork=0, baby=9), norms, metric="association")


@pytest.mark.parametrize("vectors", [np.zeros((6, 2)), np.outer(np.arange(1, 7), [0.1, 0.7])])
def test_a_space_that_tells_no_words_apart_is_at_chance(vectors):
    space = Space(CIRCLE.words, vectors)
    assert dsm.evaluate_associations(space, frame("cue,response", "cat,dog")).median_rank == 3
    quiz = frame("word,answer,foil1,foil2,foil3", "cat,dog,car,bus,van")
    assert dsm.evaluate_choices(space, quiz).accuracy == 0.25
    members = frame("category,word", "a,cat", "a,dog", "a,cow", "b,car", "b,bus", "b,van")
    score = dsm.evaluate_categories(space, members)
    assert (score.accuracy, score.chance, score.auc) == pytest.approx((0.4, 0.4, 0.5))


@settings(max_examples=20, deadline=None, derandomize=True)
@given(
    st.integers(0, 999),
    st.sampled_from(["cosine", "correlation", "cityblock", "euclidean", "association"]),
    st.sampled_from([np.array, sparse.csr_array]),
)
def test_ranks_are_scipys_however_the_words_are_blocked(seed, metric, store):
    vectors, contexts = np.random.default_rng(seed).integers(0, 3, (2, 12, 3))  # many ties
    space = Space([f"w{i}" for i in range(12)], store(vectors), store(contexts))
    full = space.association_matrix() if metric == "association" else None
    full = space.similarity_matrix(metric=metric) if full is None else full
    np.fill_diagonal(full, -np.inf)
    expected = stats.rankdata(-full.round(9), axis=1).diagonal(1)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("dsmtools.people.norms._RIVALS", 5)
        items = dsm.evaluate_associations(space, CHAIN[:11], metric=metric, resamples=1).items
    assert items.set_index("cue")["rank"][CHAIN["cue"][:11]].tolist() == expected.tolist()


def test_priming_by_relation_and_against_peoples_effects():
    items = frame(
        "prime,target,unrelated,relation,effect",
        "dog,cat,car,pets,30",
        "cow,cat,van,pets,20",
        "bus,car,cow,roads,10",
        "yak,cow,car,pets,99",
    )
    gains = [cos(10) - cos(90), cos(30) - cos(180), cos(30) - cos(60)]
    score = dsm.evaluate_priming(CIRCLE, items)
    # The ranks are 2, 3, 1 against 3, 2, 1, so rho = 1 - 6 * 2 / (3 * 8).
    assert (score.priming, score.rho, score.human) == pytest.approx((sum(gains) / 3, 0.5, 20))
    table = score.table[score.table["measure"] == "priming"].set_index("group")
    assert table["value"][["pets", "roads"]].tolist() == pytest.approx(
        [sum(gains[:2]) / 2, gains[2]]
    )
    assert table[["covered", "total"]].to_numpy().tolist() == [[3, 4], [2, 3], [1, 1]]


def test_other_targets_primes_stand_in_for_unrelated_ones():
    items = frame("prime,target", "dog,cat", "cow,cat", "bus,car", "car,van")
    assert dsm.evaluate_priming(CIRCLE, items).items["priming"].tolist() == pytest.approx(
        [
            cos(10) - (cos(120) + cos(90)) / 2,
            cos(30) - (cos(120) + cos(90)) / 2,
            cos(30) - (cos(80) + cos(60)) / 2,
            cos(90) - (cos(170) + cos(150) + cos(60)) / 3,
        ]
    )


def test_choices():
    quiz = frame(
        "word,answer,foil1,foil2",
        "cat,dog,car,van",  # right
        "car,van,bus,",  # wrong, of two
        "car,cat,van,",  # a tie of two
        "cat,dog,yak,van",  # not covered
    )
    score = dsm.evaluate_choices(CIRCLE, quiz)
    assert (score.accuracy, score.covered, score.total) == (0.5, 3, 4)
    assert score.chance == pytest.approx((1 / 3 + 1 / 2 + 1 / 2) / 3)


def test_categories():
    members = frame("category,word", "a,cat", "a,dog", "a,car", "b,bus", "b,van", "b,yak")
    score = dsm.evaluate_categories(CIRCLE, members)
    # From car, bus (30) beats dog (80) and cat (90), which ties with van. From bus, car beats van.
    assert score.items["correct"][:5].tolist() == [1, 1, 0, 0, 1]
    assert score.items["auc"][:5].tolist() == pytest.approx([1, 1, 1.5 / 4, 2 / 3, 1])
    assert (score.accuracy, score.covered, score.total) == (0.6, 5, 6)
    assert score.chance == pytest.approx((3 * 2 / 4 + 2 * 1 / 4) / 5)


def test_a_word_that_shares_another_category_is_no_outsider():
    members = frame("category,word", "a,cat", "a,cow", "b,cat", "b,dog", "c,van")
    first = dsm.evaluate_categories(CIRCLE, members).items.iloc[0]
    assert (first["correct"], first["chance"]) == (1, 0.5)


class Given(dsm.ItemTask):
    """Each item's score is the first number of its word's vector."""

    def item_scores(self, space, metric):
        return {"x": np.array([space.vector(word)[0] for word in self.items["word"]])}

    def measures(self, scores):
        return {"mean": scores["x"].mean(axis=-1)}


def test_intervals_are_as_wide_as_theory_says():
    space = at_random(400, 0)
    error = stats.sem(space.vectors[:, 0])
    low, high = Given(pd.DataFrame({"word": space.words}), "given").evaluate(space).interval
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.1)
    # Copies add no evidence, if they are resampled together.
    copies = type("Copies", (Given,), {"cluster": "word"})
    low, high = copies(pd.DataFrame({"word": space.words * 4}), "given").evaluate(space).interval
    assert high - low == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_few_categories_give_no_interval_however_many_their_members():
    space = at_random(90, 0)
    members = pd.DataFrame({"category": [f"c{i % 9}" for i in range(90)], "word": space.words})
    assert dsm.evaluate_categories(space, members).table["low"].isna().all()


def test_a_comparison_is_paired():
    first = at_random(50, 0)
    second = Space(first.words, first.vectors + 0.01)
    task = Given(pd.DataFrame({"word": first.words}), "given")
    row = task.compare({"first": first, "second": second}).iloc[1]
    assert row["high"] - row["low"] > 0.3
    assert row[["difference", "difference_low", "difference_high"]].tolist() == pytest.approx(
        [0.01] * 3, abs=1e-8
    )


def test_a_smaller_vocabulary_wins_no_comparison():
    large = at_random(200, 0)
    small = Space([word.upper() for word in large.words[:31]], large.vectors[:31])
    task = dsm.AssociationTask(CHAIN)
    assert task.evaluate(small).median_rank < task.evaluate(large).median_rank
    table = task.compare({"large": large, "small": small})
    assert table["covered"].tolist() == [30] * 4
    assert not table.filter(like="difference").to_numpy().any()


def test_the_order_of_the_lines_and_of_the_words_has_no_effect():
    space = at_random(41, 1)
    backwards = Space(space.words[::-1], space.vectors[::-1])
    members = pd.DataFrame({"category": [f"c{i % 10}" for i in range(41)], "word": space.words})
    primes = CHAIN.set_axis(["prime", "target"], axis=1).assign(effect=range(40))
    for evaluate, items in [
        (dsm.evaluate_associations, CHAIN),
        (dsm.evaluate_categories, members),
        (dsm.evaluate_priming, primes),
    ]:
        score = evaluate(space, items, resamples=50)
        assert score.interval[0] < score.value < score.interval[1]
        again = evaluate(backwards, items[::-1], resamples=50)
        assert again.interval == pytest.approx(score.interval)


def test_a_score_can_be_copied_and_names_what_it_lacks():
    score = dsm.evaluate_associations(at_random(41, 0), CHAIN, resamples=5)
    assert copy.deepcopy(score).mrr == score.mrr
    with pytest.raises(AttributeError, match="no measure 'accuracy'"):
        _ = score.accuracy


@pytest.mark.parametrize(
    "task",
    [
        dsm.AssociationTask(frame("cue,response", "yak,gnu")),
        dsm.PrimingTask(frame("prime,target", "yak,gnu")),
        dsm.ChoiceTask(frame("word,answer,foil1", "yak,gnu,emu")),
        dsm.CategoryTask(frame("category,word", "beast,gnu")),
    ],
    ids=repr,
)
def test_mistakes_are_named(task):
    with pytest.raises(ValueError, match=r"none of the 1 \w+ is covered"):
        task.evaluate(CIRCLE)
    with pytest.raises(ValueError, match=r"a (dict that names each )?Space"):
        task.evaluate(dsm.PPMI())
    with pytest.raises(ValueError, match=r"metric .*association"):
        task.evaluate(CIRCLE, "cosign")
    with pytest.raises(ValueError, match="dict that names each Space"):
        task.compare([CIRCLE, CIRCLE])


def test_a_sweep_passes_on_its_metric_and_its_representations():
    grammar, model = dsm.Grammar.elman(), dsm.PPMISVD(dim=5)
    task = dsm.PrimingTask(frame("prime,target,unrelated", "cat,eat,glass", "cat,yak,glass"))
    options = {"representations": ["w", "association"], "metric": "euclidean"}
    table = dsm.sweep(grammar, model, [math.inf], tasks=[task], **options)
    space = dsm.fit_exact(model, grammar)
    distance = space.similarities(metric="euclidean")["eat"]
    expected = [x["cat"] - x["glass"] for x in (distance, space.associations()["eat"])]
    assert table["value"].tolist() == pytest.approx(expected, abs=1e-8)
    assert table["coverage"].tolist() == [0.5, 0.5]


def test_every_task_works_in_a_sweep_and_its_cache(tmp_path, monkeypatch):
    grammar, model = dsm.Grammar.elman(), dsm.PPMISVD(dim=5)
    rated = [("cat", "mouse", 9), ("cat", "eat", 3), ("man", "glass", 1)]
    tasks = [
        dsm.AssociationTask(frame("cue,response", "cat,mouse", "man,eat")),
        dsm.PrimingTask(frame("prime,target,unrelated", "cat,mouse,glass")),
        dsm.ChoiceTask(frame("word,answer,foil1", "cat,mouse,eat")),
        dsm.CategoryTask(frame("category,word", "a,cat", "a,mouse", "b,eat")),
        dsm.PairTask(rated),
    ]

    def run():
        options = {"representations": ["w"], "cache": tmp_path}
        return dsm.sweep(grammar, model, [300], 1, tasks=tasks, **options)

    table = run()
    space = model.fit(grammar.sample(300, int(table["corpus_seed"][0])))
    measures = ["mrr", "priming", "accuracy", "accuracy", "rho"]
    expected = [getattr(t.evaluate(space), m) for t, m in zip(tasks, measures, strict=True)]
    assert table["value"].tolist() == pytest.approx(expected)
    with monkeypatch.context() as patch:
        patch.setattr(dsm.PairTask, "item_scores", None)
        pd.testing.assert_frame_equal(run(), table)
    tasks[-1] = dsm.PairTask([(a, b, -rating) for a, b, rating in rated])
    assert run()["value"].iloc[-1] == pytest.approx(-expected[-1])
