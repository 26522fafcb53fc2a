"""GloVe: vectors whose dot products are fitted to the logarithms of counts."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from dsmtools._fast import glove as fast
from dsmtools._fast.compiled import PACK, aligned_zeros
from dsmtools._utils import Array, checks, progress_bar
from dsmtools._utils.checks import Auto, Checked, Natural, Positive, Whole
from dsmtools.corpus import Corpus, Text, generator
from dsmtools.models.base import settings_of
from dsmtools.models.defaults import pruned
from dsmtools.space import Space
from dsmtools.stages.regions import Window
from dsmtools.stages.structures import word_by_word

_CHUNK = 100_000  # steps between two looks at the progress bar, and at Ctrl-C


def descend(vectors: Array, biases: Array, cells: Array, rate: float) -> None:
    """Take one AdaGrad step for each cell, in place, as the authors' program `glove.c` does.

    The words have a row each, and then the contexts. A row holds its values, and the sums of their
    squared steps, which start at 1. This loop defines the result; `_fast.glove` gets it sooner.
    """
    for i, j, log_count, weight in cells:
        w, c = vectors[[i, j], 0]
        error = weight * (w @ c + biases[i, 0] + biases[j, 0] - log_count)
        for row, other in (i, c), (j, w):
            step = rate * np.clip(error * other, -100, 100)
            vectors[row, 0] -= step / np.sqrt(vectors[row, 1])
            vectors[row, 1] += step**2
            # The rate does not slow the biases, so they take up frequency before the vectors can.
            biases[row, 0] -= error / np.sqrt(biases[row, 1])
            biases[row, 1] += error**2


class _Harmonic(Window):
    def weight(self, distance: int) -> float:
        return 1 / distance


@dataclass(frozen=True)
class GloVe(Checked):
    """Global vectors (Pennington et al. 2014), which are trained on counts and not on the text.

    Over the cells x > 0 of a word-by-word matrix, it minimises the sum of
    f(x) (w.c + b + b' - log x)^2, where b and b' are biases of the word and of the context, and
    f(x) = min(1, x / x_max)^alpha. AdaGrad takes one step for each cell, in a shuffled order.

    Parameters
    ----------
    dim : int
        The length of each vector.
    seed : int
        Fixes the starting weights and the order of the cells.
    window : int or Window
        A number is a window inside a sentence, in which a word d places away counts 1 / d. A
        `Window` has its own weights.
    epochs : int
        Passes over the cells.
    rate : float
        AdaGrad's learning rate for the vectors. That of the biases is 1.
    x_max, alpha : float
        The count from which a cell has its full weight, and how the weight rises until then.
    min_count : int or "auto"
        As for `CountModel`.

    Notes
    -----
    The window, epochs, rate and alpha default to those of the authors' program, and `x_max` to
    that of their demonstration: their 100 is for billions of tokens. As with every model the space
    holds w, and `Space.with_contexts` gives the w+c that their program saves. The biases are not
    kept. A pair that never occurs is not in the sum, though in a small grammar most of the
    structure is in just those pairs.

    Examples
    --------
    >>> from dsmtools import Grammar
    >>> GloVe().fit(Grammar.elman().sample(10_000)).neighbors("man", 1)[0][0]
    'woman'
    """

    dim: Whole = 100
    seed: Natural = 0
    window: int | Window = 15
    epochs: Natural = 25
    rate: Annotated[float, 1e-9, 1] = 0.05
    x_max: Positive = 10.0
    alpha: Annotated[float, 0, 2] = 0.75
    min_count: Whole | Auto = "auto"

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.choice("the window's direction", self._region().direction, ("both", "left", "right"))

    def fit(self, corpus: Text) -> Space:
        """Train, and return the word vectors with their context vectors."""
        (space,) = self.snapshots(corpus, [1]).values()
        return space

    def snapshots(self, corpus: Text, fractions: Iterable[float]) -> dict[int, Space]:
        """Return the space at several points of one run, keyed by the number of steps taken.

        The `fractions` run from 0 (the starting weights) to 1 (what `fit` returns).
        """
        points = checks.fractions("the fractions", fractions)
        text, rng = pruned(corpus, self.min_count), generator(self.seed)
        vectors, biases = self._start(2 * len(text.words), rng)
        cells = self._cells(text, rng)
        steps = len(cells) * self.epochs
        done, spaces, settings = 0, {}, settings_of(self, text.source)
        with progress_bar("GloVe", steps, unit=" cells") as bar:
            for stop in sorted({round(fraction * steps) for fraction in points}):
                while done < stop:
                    some = cells[done % len(cells) :][: min(_CHUNK, stop - done)]
                    fast.descend(vectors, biases, some, float(self.rate))
                    done += len(some)
                    bar.update(len(some))
                W, C = np.split(vectors[:, 0, : self.dim].copy(), 2)
                spaces[stop] = Space(text.words, W, C, settings=settings)
        return spaces

    def _region(self) -> Window:
        return self.window if isinstance(self.window, Window) else _Harmonic(self.window)

    def _start(self, rows: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Return the vectors and biases of `descend`, uniform in +-0.5 / dim."""
        vectors = aligned_zeros(rows, 2, self.dim + -self.dim % PACK)
        biases = aligned_zeros(rows, 2)
        draws = (rng.random((rows, self.dim + 1)) - 0.5) / self.dim
        vectors[:, 0, : self.dim], biases[:, 0] = draws[:, :-1], draws[:, -1]
        vectors[:, 1] = biases[:, 1] = 1
        return vectors, biases

    def _cells(self, corpus: Corpus, rng: np.random.Generator) -> Array:
        """Return each cell's word, its context's row, log x and f(x), shuffled."""
        counts = word_by_word(corpus, self._region()).sorted_indices().tocoo()
        if not counts.nnz:
            raise ValueError("there are no pairs to train on: no two words share a window")
        # Single precision drops the last bits, where processors differ.
        cells = np.empty(counts.nnz, [("i", "i4"), ("j", "i4"), ("log", "f4"), ("weight", "f4")])
        cells["i"], cells["j"] = counts.row, counts.col + len(corpus.words)
        cells["log"] = np.log(counts.data)
        cells["weight"] = np.minimum(1, counts.data / self.x_max) ** self.alpha
        return cells[rng.permutation(len(cells))]
