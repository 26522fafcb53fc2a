from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import dsmtools as dsm

SUMMARY = pd.DataFrame(
    {"model": ["SGNS", "SGNS", "mine", "mine"], "size": [1_000, 500] * 2, "mean": [4, 3, 2, 1]}
).eval("low = mean - 1\nhigh = mean + 1")


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def test_curves_run_in_order_in_their_models_colours():
    sgns, mine = dsm.plots.curves(SUMMARY).lines
    assert sgns.get_xydata().tolist() == [[500, 3], [1_000, 4]]
    assert sgns.get_color() == dsm.plots.colour("SGNS") != mine.get_color()


def test_rows_that_would_be_drawn_over_each_other_are_refused():
    with pytest.raises(ValueError, match="several rows share their model"):
        dsm.plots.intervals(SUMMARY)
    assert len(dsm.plots.intervals(SUMMARY, hue="size").lines) == 2


def test_labels_of_words_in_one_place_do_not_overlap():
    points = pd.DataFrame(np.repeat([[0, 0], [1, 1]], 6, axis=0), [f"word{i}" for i in range(12)])
    boxes = [label.get_window_extent() for label in dsm.plots.word_map(points).texts]
    assert len(boxes) == 12
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_words_are_never_read_as_maths():
    words = [r"$\nonsense$", "b"]
    ax = dsm.plots.heatmap(pd.DataFrame([[1, np.nan], [-1, 0]], words, words), digits=1)
    ax.figure.canvas.draw()
    assert [label.get_text() for label in ax.get_yticklabels()] == words
