"""Find a test's words in a space, and compare them there, by a metric or by "association"."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from dsmtools._utils import Array, checks, dense
from dsmtools.io.text import normalise
from dsmtools.space import Space
from dsmtools.stages import metrics

# Scores rank values rounded to this many places, or they would rank floating-point noise.
DECIMALS = 9
Scored: TypeAlias = Space | pd.DataFrame  # or any labelled matrix of similarities
_TOGETHER = 32  # pairs, whose cosines cost little more than those of one
_BLOCK = 128  # rows, which `compare_in_turn` multiplies at a time


def padded_matrix(space: Space, words: Sequence[str], readout: str) -> Array:
    """Compare all pairs of `words` by a metric or by "association", though some be missing.

    A missing word has similarity 0 to all others, or the mean distance under a distance metric.
    Its pairs stay in a task, so that scores from corpora of different sizes can be compared.
    """
    known = [word for word in words if word in space]
    if not known:
        raise ValueError(f"a space has none of the words of a task, such as {words[0]!r}")
    if readout == "association":
        matrix = space.association_matrix(known)
        matrix = (matrix + matrix.T) / 2
    else:
        matrix = space.similarity_matrix(known, readout)
    if len(known) == len(words):
        return matrix
    distance = readout not in ("auto", "association", "cosine", "correlation")
    full = np.full((len(words),) * 2, matrix.mean() if distance else 0.0)
    seen = [word in space for word in words]
    full[np.ix_(seen, seen)] = matrix
    return full


def matrix_of(space: Scored, words: Sequence[str], metric: str) -> Array:
    """Compare all pairs of `words` in a space, or look them up in a labelled matrix."""
    if isinstance(space, Space):
        return space.similarity_matrix(words, metric)
    checks.instance("what is scored", space, pd.DataFrame, "a Space from fit, or a labelled matrix")
    for word in words:
        if word not in space.index or word not in space.columns:
            hint = checks.suggestion(word, map(str, space.index))
            raise KeyError(f"{word!r} is not a row and a column of the matrix{hint}")
    in_order = space.index.tolist() == list(words) == space.columns.tolist()  # `loc` is slow.
    values = (space if in_order else space.loc[list(words), list(words)]).to_numpy(float, copy=True)
    if np.isnan(values).any():
        raise ValueError("the matrix of similarities has missing values")
    return values


def rows_of(vocabulary: Sequence[str], words: Iterable[str]) -> Array:
    """Find each word as written, then regardless of case. An unknown word has the row -1.

    Examples
    --------
    >>> rows_of(["cat", "Paris"], ["CAT", "paris", "yak"]).tolist()
    [0, 1, -1]
    """
    exact = {word: row for row, word in enumerate(vocabulary)}
    # Of several spellings the last wins, which is the one in lower case.
    folded = {_fold(word): exact[word] for word in sorted(exact)}
    rows = [exact.get(normalise(x, lower=False), folded.get(_fold(x), -1)) for x in words]
    return np.array(rows, dtype=int)


def compare_rows(space: Space, first: Any, second: Any, metric: str) -> Array:
    """Compare each of some rows with each of some others."""
    if metric == "association" and space.transitions is not None:
        return dense(space.transitions[first][:, second]).astype(float)
    a, b = _sides(space, first, second, metric)
    return dense(a @ b.T) if metric == "association" else metrics.similarities(a, b, metric)


def compare_in_turn(space: Space, first: Any, second: Any, metric: str) -> Iterator[Array]:
    """Yield the rows of `compare_rows` one by one, which is quicker and smaller for many words."""
    if metric == "association" and space.transitions is not None:
        yield from (compare_rows(space, [row], second, metric)[0] for row in first)
        return
    a, b = _sides(space, first, second, metric)
    if metric == "cosine":
        a, b = metrics.unit(a), metrics.unit(b)
    product = metric in ("cosine", "association")
    if product and isinstance(a, sparse.csr_array) and isinstance(b, sparse.csr_array):
        from dsmtools._fast.products import product_rows  # Numba is slow to import.

        yield from product_rows(a, b)
        return
    for start in range(0, a.shape[0], _BLOCK):
        some = a[start : start + _BLOCK]
        yield from dense(some @ b.T) if product else metrics.similarities(some, b, metric)


def _sides(space: Space, first: Any, second: Any, metric: str) -> tuple[Any, Any]:
    others = space.partners() if metric == "association" else space.vectors
    return space.vectors[first].astype(float), others[second].astype(float)


def compare_each(space: Space, first: Array, second: Array, metric: str) -> Array:
    """Compare the first row with its partner, and so on. A pair with an unknown word gives NaN."""
    values = np.full(len(first), np.nan)
    known = np.flatnonzero((first >= 0) & (second >= 0))
    step = _TOGETHER if metric in ("cosine", "correlation", "association") else 1
    for start in range(0, len(known), step):
        some = known[start : start + step]
        values[some] = compare_rows(space, first[some], second[some], metric).diagonal()
    return values


def margin(values: Array) -> Array:
    """Return how far another value may lie from each of these and still tie with it."""
    return np.asarray(1e-9 * np.abs(values) + 1e-13)


def shared_words(vocabularies: Iterable[Iterable[str]]) -> tuple[str, ...]:
    """Return the words that every vocabulary has, regardless of case."""
    if not (shared := set.intersection(*(set(map(_fold, words)) for words in vocabularies))):
        raise ValueError("no word is in all of the spaces")
    return tuple(sorted(shared))


def cut_to(space: Space, shared: Iterable[str]) -> Space:
    """Cut a space down to some `shared_words`, since fewer rivals make any ranking easier."""
    wanted = set(shared)
    rows = [row for row, word in enumerate(space.words) if _fold(word) in wanted]
    if len(rows) == len(space):
        return space
    matrices = space.vectors, space.contexts, space.readout
    vectors, contexts, readout = (None if x is None else x[rows] for x in matrices)
    square = None if space.transitions is None else space.transitions[rows][:, rows]
    words = [space.words[row] for row in rows]
    parts: dict[str, Any] = {"readout": readout, "transitions": square, "settings": space.settings}
    return Space(words, vectors, contexts, **parts)


def _fold(word: str) -> str:
    return word.lower() if word.isascii() else normalise(word).casefold()
