"""Labelled word vectors: what every model returns, and what every score takes."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from dsmtools import _checks
from dsmtools._types import Array, Matrix, dense
from dsmtools.corpus import normal_form
from dsmtools.stages import metrics


class Space:
    """One vector for each word.

    Parameters
    ----------
    words : sequence of str
        The label of each row.
    vectors : array or sparse matrix
        The word vectors, W.
    contexts : array, optional
        Each word's vector as a context, C, in the same shape.
    readout : array or sparse matrix, optional
        Vectors R in the same shape, such that ``W @ R.T`` is the model's first-order association.
        By default these are the contexts.
    columns : sequence of str, optional
        The label of each dimension.
    settings : mapping, optional
        How the space was made, as plain values.

    Examples
    --------
    >>> space = Space(["cat", "dog", "car"], [[4, 3], [3, 4], [0, -1]])
    >>> space.similarity("cat", "dog")
    0.96
    >>> space.neighbors("cat", n=1)
    [('dog', 0.96)]
    """

    def __init__(
        self,
        words: Iterable[str],
        vectors: Any,
        contexts: Any = None,
        *,
        readout: Any = None,
        columns: Sequence[str] | None = None,
        settings: Mapping[str, Any] | None = None,
    ) -> None:
        self.words = tuple(normal_form(word) for word in _word_list(words))
        if not self.words:
            raise ValueError("a space needs at least one word")
        if len(self._rows) < len(self.words):
            repeated, _ = Counter(self.words).most_common(1)[0]
            raise ValueError(f"the word {repeated!r} has more than one vector")
        self.vectors = _matrix("vectors", vectors)
        rows, width = shape = self.vectors.shape
        if rows != len(self.words):
            raise ValueError(f"there are {len(self.words):,} words but {rows:,} vectors")
        self.contexts = None if contexts is None else _matrix("contexts", contexts, shape)
        self.readout = None if readout is None else _matrix("readout", readout, shape)
        self.columns = None if columns is None else tuple(columns)
        if self.columns is not None and len(self.columns) != width:
            raise ValueError(f"there are {len(self.columns):,} labels for {width:,} columns")
        self.settings = dict(settings or {})

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}

    @property
    def dim(self) -> int:
        """The number of dimensions."""
        return int(self.vectors.shape[1])

    def index(self, word: str) -> int:
        """Return the row of a word, or raise a KeyError that suggests near spellings."""
        row = self._rows.get(word)
        if row is None:
            row = self._rows.get(normal_form(word))
        if row is None:
            raise KeyError(f"{word!r} is not in this space{_checks.suggestion(word, self.words)}")
        return row

    def vector(self, word: str) -> Array:
        """Return a word's vector."""
        return np.array(dense(self.vectors[[self.index(word)]])[0])

    def similarity(self, first: str, second: str, metric: str = "cosine") -> float:
        """Compare two words by "cosine", "correlation", "cityblock" or "euclidean".

        Distances are negated, so that larger always means more alike.
        """
        return float(self._similarities([first, second], metric)[0, 1])

    def similarities(
        self, words: Iterable[str] | None = None, metric: str = "cosine"
    ) -> pd.DataFrame:
        """Compare every pair of `words` (all words by default), as a labelled matrix."""
        labels = self._square(words)
        return pd.DataFrame(self._similarities(labels, metric), labels, labels)

    def _similarities(self, words: Sequence[str], metric: str = "cosine") -> Array:
        rows = self._take(self.vectors, words)
        return metrics.similarities(rows, rows, metric)

    def neighbors(self, word: str, n: int = 5, metric: str = "cosine") -> list[tuple[str, float]]:
        """Return the `n` words most like `word` with their similarities; ties go alphabetically."""
        _checks.whole("n", n)
        own = self.index(word)
        everyone = self.vectors.astype(float, copy=False)
        scores = metrics.similarities(self._take(self.vectors, [word]), everyone, metric)[0]
        order = np.lexsort((np.array(self.words, dtype=object), -scores.round(9)))
        return [(self.words[i], float(scores[i])) for i in order[order != own][:n]]

    def association(self, first: str, second: str) -> float:
        """Read out how strongly `first` calls up `second`, which need not be symmetric.

        This is a cell of an unreduced word-by-word matrix, the product of two rows of a
        word-by-document space, w.c for a model with context vectors, and P(second | first) for a
        topic model.
        """
        return float(self._associations([first, second])[0, 1])

    def associations(self, words: Iterable[str] | None = None) -> pd.DataFrame:
        """Return `association` from each row's word to each column's word."""
        labels = self._square(words)
        return pd.DataFrame(self._associations(labels), labels, labels)

    def _associations(self, words: Sequence[str]) -> Array:
        partners = self.contexts if self.readout is None else self.readout
        if partners is None:
            raise ValueError("this space has word vectors only, so it has no association read-out")
        return dense(self._take(self.vectors, words) @ self._take(partners, words).T)

    def with_contexts(self) -> "Space":
        """Return the w+c space, in which each word's context vector is added to its own.

        Examples
        --------
        >>> Space(["a"], [[1, 0]], contexts=[[0, 2]]).with_contexts().vectors.tolist()
        [[1.0, 2.0]]
        """
        if self.contexts is None:
            raise ValueError(
                "this space has no context vectors to add; "
                "they come from SGNS, CBOW or the SVD of a word-by-word matrix"
            )
        total = self.vectors + self.contexts
        if isinstance(total, np.ndarray):
            # Where w and c cancel, only rounding is left, and a cosine would blow that up.
            lengths = np.linalg.norm(dense(self.vectors), axis=1)
            total[np.linalg.norm(total, axis=1) < 1e-8 * lengths] = 0
        settings = {**self.settings, "representation": "w+c"}
        return Space(self.words, total, columns=self.columns, settings=settings)

    def to_frame(self, words: Iterable[str] | None = None) -> pd.DataFrame:
        """Return the vectors of `words` (all words by default) as a labelled table."""
        labels = list(self.words) if words is None else _word_list(words)
        _checks.fits_in_memory(
            f"a table of {len(labels):,} x {self.dim:,} cells",
            2 * len(labels) * self.dim,
            "pass a shorter list of words",
        )
        columns = range(1, self.dim + 1) if self.columns is None else list(self.columns)
        return pd.DataFrame(dense(self._take(self.vectors, labels)), labels, columns)

    def _take(self, matrix: Matrix, words: Sequence[str]) -> Matrix:
        return matrix[[self.index(word) for word in words]].astype(float, copy=False)

    def _square(self, words: Iterable[str] | None) -> list[str]:
        labels = list(self.words) if words is None else _word_list(words)
        _checks.fits_in_memory(
            f"comparing all pairs of {len(labels):,} words",
            5 * len(labels) ** 2,
            "pass a shorter list of words",
        )
        return labels

    def __contains__(self, word: object) -> bool:
        return word in self._rows or (
            isinstance(word, str) and word != "" and normal_form(word) in self._rows
        )

    def __len__(self) -> int:
        return len(self.words)

    def __repr__(self) -> str:
        return f"<Space: {len(self):,} words, {self.dim:,} dimensions>"


def _word_list(words: Iterable[str]) -> list[str]:
    if isinstance(words, str):
        raise ValueError(f"words must be a list of words, not the single string {words!r:.60}")
    return list(words)


def _matrix(name: str, values: Any, shape: tuple[int, ...] | None = None) -> Matrix:
    """Check a matrix. Dense single precision stays as it is, to halve large files."""
    matrix: Matrix
    if sparse.issparse(values):
        matrix = sparse.csr_array(values, dtype=float)
        matrix.sum_duplicates()
        cells = matrix.data
    else:
        single = getattr(values, "dtype", None) == np.float32
        try:
            matrix = cells = np.asarray(values, dtype=np.float32 if single else float)
        except (TypeError, ValueError):
            raise ValueError(f"{name} must be rows of numbers, all of one length") from None
    if matrix.ndim != 2 or not matrix.shape[1]:
        raise ValueError(f"{name} must be a matrix with a row for each word, not {matrix.shape}")
    if shape is not None and matrix.shape != shape:
        raise ValueError(f"{name} must have the shape of the vectors, {shape}, not {matrix.shape}")
    if not np.isfinite(cells).all():
        raise ValueError(f"{name} hold values that are not finite (NaN or infinity)")
    return matrix
