"""The playground's arithmetic and its reading of text. The browser check covers its page."""

import random

import numpy as np
import pytest
from scipy import linalg

from publishing.checks.reading import sentences
from publishing.playground import HERE
from publishing.playground.presets import ANIMALS, STORY
from tests.publishing.node import evaluate, needs_node

pytestmark = needs_node
LOGIC = [HERE / f"js/{name}.js" for name in ("scores", "scaling", "model", "view")]
PIECES = ["Dr.", "(Mrs.", "al.", "e.g.", "Cat", "l’été!", "3.50,", "İz", "a-b", "no?”", "…", "猫。"]
SETTINGS = {"language": "sentences", "model": "count", "region": "sentence", "structure": "ww"}
SETTINGS |= {"weighting": "none", "reduction": "none", "metric": "cosine", "vectors": "w"}


def jumble(seed):
    rng = random.Random(seed)
    width, choices = rng.randint(1, 12), [*PIECES, *["word", "and"] * rng.randint(0, 40)]
    lengths = rng.choices([0, 1, width, width, width], k=rng.randint(1, 9))
    lines = [" ".join(rng.choices(choices, k=n)) for n in lengths]
    return rng.choice(["\n", "\r\n"]).join(["It begins. And so it goes on", *lines])


def test_text_is_cut_as_the_package_cuts_it():
    texts = [STORY.read_text(encoding="utf-8"), *map(jumble, range(300))]
    assert evaluate("TEXTS.map(readSentences)", [], TEXTS=texts) == list(map(sentences, texts))


def test_a_full_stop_does_not_join_a_list_of_sentences():
    long = "the old robin sings in the garden\n" * 5
    texts = [f"{ANIMALS}\nbats fly.", f"{ANIMALS}\nbats fly. bats hang.", f"{long}bats fly."]
    assert evaluate("TEXTS.map((x) => readSentences(x).length)", [], TEXTS=texts) == [11, 12, 6]


def test_the_strongest_directions_are_lapacks_even_with_ties():
    rng = np.random.default_rng(0)
    block = rng.poisson(0.2, (50, 50))
    matrices = [rng.poisson(0.1, (150, 200)), linalg.block_diag(block, block, block), np.eye(30)]
    matrices += [np.ones((40, 5)), *(rng.poisson(0.5, (n, n)) + np.eye(n) for n in range(1, 20))]
    found = evaluate(
        "MATRICES.map(sparse).map((x) => reduce(x, { dim: 7, eig: 1, structure: 'wd' }).w)",
        [],
        MATRICES=[matrix.tolist() for matrix in matrices],
    )
    assert [len(w[0]) for w in found[:4]] == [7, 6, 30, 1]
    for matrix, w in zip(matrices, map(np.array, found), strict=True):
        u, s, _ = linalg.svd(matrix)
        wanted = u[:, : w.shape[1]] * s[: w.shape[1]]
        assert w @ w.T == pytest.approx(wanted @ wanted.T, abs=1e-7)


def test_a_large_table_shows_the_columns_that_matter():
    lines = [f"cat a{i:02}" for i in range(30)] + ["cat zebra", "dog zebra"] * 3
    settings = SETTINGS | {"text": "\n".join(lines), "word": "cat"}
    view = evaluate("viewOf(SETTINGS)", LOGIC, SETTINGS=settings, PRESETS={})
    table, words = view["tables"]["counts"], view["language"]["words"]
    assert [words[i] for i in table["rows"][:2]] == ["cat", "dog"]
    assert table["headings"][0]["word"] == "zebra"


def test_a_long_text_says_what_it_leaves_out():
    common = " ".join(f"w{i}." for i in range(1_000))
    settings = SETTINGS | {"text": f"{common} {common} rare words", "word": ""}
    size = evaluate("viewOf(SETTINGS).size", LOGIC, SETTINGS=settings, PRESETS={})
    assert "2,002 words" in size
    assert "leaves out 2 others (0.1% of the text), such as rare, words." in size
