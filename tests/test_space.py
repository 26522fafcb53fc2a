import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from dsmtools import Space

WORDS = ["cat", "dog", "car", "void"]
ROWS = np.array([[4.0, 3, 0], [3, 4, 1], [0, -1, 5], [0, 0, 0]])
METRICS = ["cosine", "correlation", "cityblock", "euclidean"]


@pytest.fixture(params=[np.array, sparse.csr_array])
def space(request):
    return Space(WORDS, request.param(ROWS), request.param(ROWS[::-1]))


@pytest.mark.parametrize("metric", METRICS)
def test_similarities_agree_with_scipy(space, metric):
    expected = (metric in METRICS[:2]) - cdist(ROWS[:3], ROWS[:3], metric)
    np.testing.assert_allclose(space.similarities(WORDS[:3], metric), expected, atol=1e-12)


@pytest.mark.parametrize("metric", METRICS[:2])
def test_a_row_of_zeros_has_similarity_zero(space, metric):
    assert space.similarities(metric=metric).loc["void"].tolist() == [0, 0, 0, 0]


def test_neighbours_leave_out_the_word_and_break_ties_by_name(space):
    assert [word for word, _ in space.neighbors("cat", 10)] == ["dog", "void", "car"]
    assert [word for word, _ in space.neighbors("void")] == ["car", "cat", "dog"]


def test_neighbours_in_a_large_vocabulary():
    rows = np.random.default_rng(0).normal(size=(25_000, 4))
    rows[-1] = 2 * rows[0]
    space = Space([f"w{i}" for i in range(len(rows))], rows)
    assert space.neighbors("w0", 1) == [("w24999", pytest.approx(1))]


def test_association_and_contexts(space):
    np.testing.assert_allclose(space.associations(), ROWS @ ROWS[::-1].T)
    np.testing.assert_allclose(space.with_contexts().to_frame(), ROWS + ROWS[::-1])


def test_an_unknown_word_gets_suggestions(space):
    with pytest.raises(KeyError, match=r"'Dogg'.*did you mean 'dog'"):
        space.vector("Dogg")


def test_either_spelling_of_an_accent_is_found():
    assert Space(["cafe\u0301"], [[1]]).index("caf\xe9") == 0
    assert "cafe\u0301" in Space(["caf\xe9"], [[1]])


def test_dense_requests_beyond_memory_are_refused(tmp_path):
    huge = Space(["a", "b"], sparse.csr_array((2, 10**13)))
    for request in (huge.to_frame, huge.to_gensim, lambda: huge.save(tmp_path / "a.bin")):
        with pytest.raises(ValueError, match="memory"):
            request()
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Space(["a", "a"], [[1], [2]]), "'a' has more than one"),
        (lambda: Space(["a"], [[1], [2]]), "1 words but 2 vectors"),
        (lambda: Space(["a"], [[np.nan]]), "not finite"),
        (lambda: Space(["a", "b"], [[1], [2, 3]]), "one length"),
        (lambda: Space(["a"], [[1]], [[1, 2]]), "shape"),
        (lambda: Space("ab", [[1], [2]]), "a list of words"),
        (lambda: Space(["a"], [[1]]).with_contexts(), "no context vectors"),
        (lambda: Space(["a"], [[1]]).association("a", "a"), "no association"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


@pytest.mark.parametrize("stored", [np.array, sparse.csr_array])
@pytest.mark.parametrize("metric", ["cosine", "correlation", "cityblock", "euclidean"])
def test_a_words_vector_finds_the_word_and_then_its_neighbours(stored, metric):
    space = Space(list("abcde"), stored(np.random.default_rng(0).normal(size=(5, 4))))
    found = space.neighbors(space.vector("c"), 4, metric)
    assert [word for word, _ in found] == ["c", *dict(space.neighbors("c", 3, metric))]


@pytest.mark.parametrize("vector", [[1], ["cat", "dog"], None, [1, np.nan]])
def test_a_vector_that_does_not_fit_is_refused(vector):
    with pytest.raises(ValueError, match="vector"):
        Space(["cat"], [[1, 2]]).neighbors(vector)
