"""The languages of Rubin et al. (2014): two categories, and documents of two words."""

from collections.abc import Iterable, Sequence
from math import lcm
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components
from scipy.special import entr

from dsmtools._utils import Array, checks
from dsmtools.corpus import Corpus, generator, normal_form

MAX_DOCUMENTS = 1_000_000
# Rubin et al. (2014), Figure 3: one row of each design for each A word.
_FIGURE_3 = (
    "1100 1100 0110 0011",
    "1100 1010 0101 0011",
    "1100 1100 1110 0111",
    "0111 1011 1101 1110",
    "1110 1110 0111 1011",
    "11100 11100 10011 01011 00111",
    "11100 11100 00111 00011 00011",
    "1100 1100 0110 0011 0011 1001",
    "1110000 1110000 0111000 0001110 0000111 0001011",
)


class PairDesign:
    """Which words of category A occur with which words of category B.

    Parameters
    ----------
    pairs : matrix of 0 and 1
        A row for each A word and a column for each B word.
    rows, columns : sequence of str, optional
        The words. By default they are A1, A2, ... and B1, B2, ...

    Examples
    --------
    >>> design = PairDesign([[1, 1], [0, 1]], rows=["dog", "wolf"], columns=["pet", "furry"])
    >>> list(design.corpus())
    [['dog', 'pet'], ['dog', 'furry'], ['wolf', 'furry'], ['wolf', 'furry']]
    """

    def __init__(
        self, pairs: Any, rows: Sequence[str] | None = None, columns: Sequence[str] | None = None
    ) -> None:
        try:
            matrix = np.array(pairs, dtype=float)
        except (TypeError, ValueError):
            raise ValueError("a design must be rows of 0 and 1, all of one length") from None
        if matrix.ndim != 2 or not matrix.size or not np.isin(matrix, (0, 1)).all():
            raise ValueError("a design must be a matrix that holds only 0 and 1")
        self.pairs = matrix.astype(int)
        self.rows = _names(rows, "A", matrix.shape[0])
        self.columns = _names(columns, "B", matrix.shape[1])
        self.words = self.rows + self.columns
        self._index = pd.Index(self.words)  # slower to make than any of the truths
        if len(set(self.words)) < len(self.words):
            raise ValueError(f"the word {max(self.words, key=self.words.count)!r} is given twice")
        partners = np.concatenate([matrix.sum(axis=1), matrix.sum(axis=0)])
        if not partners.all():
            raise ValueError(f"the word {self.words[partners.argmin()]!r} is in no pair")

    @classmethod
    def rubin(cls) -> list["PairDesign"]:
        """Return the nine designs of Rubin et al. (2014), Figure 3."""
        return [cls([list(map(int, row)) for row in text.split()]) for text in _FIGURE_3]

    @classmethod
    def random(
        cls, rows: int = 5, columns: int = 5, density: float = 0.5, seed: int = 0
    ) -> "PairDesign":
        """Draw a design in which each pair occurs with chance `density`.

        As in the paper's designs, a chain of pairs links any two words.

        Examples
        --------
        >>> PairDesign.random(4, 6).pairs.shape
        (4, 6)
        """
        checks.whole("rows", rows, maximum=200)
        checks.whole("columns", columns, maximum=200)
        checks.number("density", density, 0, 1)
        rng = generator(seed)
        for _ in range(1_000):
            pairs = rng.random((rows, columns)) < density
            if connected_components(_both_ways(pairs))[0] == 1:
                return cls(pairs)
        raise ValueError(f"density={density} is too low to link all the words")

    def to_frame(self) -> pd.DataFrame:
        """Return the design with its words as labels."""
        return pd.DataFrame(self.pairs, list(self.rows), list(self.columns))

    def corpus(self) -> Corpus:
        """Return the fewest two-word documents in which all A words are equally frequent."""
        partners = self.pairs.sum(axis=1).tolist()
        each = lcm(*partners)
        checks.number("the design's number of documents", each * len(partners), high=MAX_DOCUMENTS)
        return Corpus(
            [self.rows[i], self.columns[j]]
            for i, j in np.argwhere(self.pairs)
            for _ in range(each // partners[i])
        )

    def pmi(self) -> pd.DataFrame:
        """Return the truth about associativity: log P(a, b) / (P(a) P(b)), or minus infinity."""
        joint = self._joint()
        with np.errstate(divide="ignore"):
            return self._label(np.log(joint / np.outer(joint.sum(axis=1), joint.sum(axis=0))))

    def js_similarity(self) -> pd.DataFrame:
        """Return the truth about substitutability: 1 minus the Jensen-Shannon divergence, in bits.

        Examples
        --------
        >>> PairDesign.rubin()[0].js_similarity().loc["A1", ["A2", "A3", "A4"]].round(2).tolist()
        [1.0, 0.5, 0.0]
        """
        joint = self._joint()
        shares = joint / joint.sum(axis=1, keepdims=True)
        own = entr(shares).sum(axis=1)
        mixed = np.array([entr((row + shares) / 2).sum(axis=1) for row in shares])
        return self._label(np.clip(1 - (mixed - (own[:, None] + own) / 2) / np.log(2), 0, 1))

    def same_category(self) -> pd.DataFrame:
        """Return the truth about categories, in which a word goes with itself too."""
        is_a = np.arange(len(self.words)) < len(self.rows)
        return self._label(is_a[:, None] == is_a)

    def _joint(self) -> Array:
        """Return the chance that a document holds each pair."""
        return _both_ways(self.pairs / self.pairs.sum(axis=1, keepdims=True) / len(self.rows))

    def _label(self, matrix: Array) -> pd.DataFrame:
        return pd.DataFrame(matrix, self._index.copy(), self._index.copy())

    def __repr__(self) -> str:
        return f"<PairDesign: {len(self.rows)} x {len(self.columns)}, {self.pairs.sum()} pairs>"


def _both_ways(block: Array) -> Array:
    rows, columns = block.shape
    return np.block([[np.zeros((rows, rows)), block], [block.T, np.zeros((columns, columns))]])


def _names(given: Iterable[str] | None, letter: str, n: int) -> tuple[str, ...]:
    names = [f"{letter}{i + 1}" for i in range(n)] if given is None else checks.words(given)
    if len(names) != n:
        raise ValueError(f"the design needs a list of {n} {letter} words, not {given!r:.60}")
    return tuple(map(normal_form, names))
