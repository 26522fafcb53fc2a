"""Stage 2, the representational structure: regions become a matrix of counts."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from dsmtools._utils import Array, Sparse, checks
from dsmtools.corpus import Corpus
from dsmtools.stages.regions import Region, Window

_SMALLER = "use a smaller region, or prune the corpus"
# A sparse cell holds a value and an index, and building a matrix copies it about twice.
_BYTES_PER_CELL = 36


def word_by_document(corpus: Corpus, region: Region) -> Sparse:
    """Count each word (row) in each region (column).

    A `Window` gives one column to each token, holding that token and its neighbours.

    Examples
    --------
    >>> from dsmtools import Fixed
    >>> word_by_document(Corpus(["a b a", "b c"]), Fixed()).toarray().tolist()
    [[2.0, 0.0], [1.0, 1.0], [0.0, 1.0]]
    """
    if isinstance(region, Window):
        return _word_by_window(corpus, region)
    starts, stops = region.spans(corpus)
    lengths = stops - starts
    checks.fits_in_memory("counting these regions", lengths.sum(), _SMALLER, _BYTES_PER_CELL)
    columns = np.repeat(np.arange(len(starts), dtype=np.int32), lengths)
    positions = np.arange(len(columns)) + (stops - np.cumsum(lengths))[columns]
    return _tally(corpus.tokens[positions], columns, (len(corpus.words), len(starts)))


def word_by_word(corpus: Corpus, region: Region) -> Sparse:
    """Count how often each word (row) occurs with each other word (column).

    In a `Fixed` or `Sliding` region every pair of tokens adds 1 to both of its cells, and a
    repeated word adds 1 to the diagonal (Rubin et al. 2014, Figure 1). In a `Window` each token
    is a target in turn, so a repeated word reaches the diagonal from both sides.

    Examples
    --------
    >>> from dsmtools import Fixed
    >>> word_by_word(Corpus(["a b a"]), Fixed()).toarray().tolist()
    [[1.0, 2.0], [2.0, 0.0]]
    """
    if isinstance(region, Window):
        tokens, size = corpus.tokens, len(corpus.words)
        cells = min(size**2, 2 * region.reach(corpus) * len(tokens))
        checks.fits_in_memory("counting this window", cells, _SMALLER, _BYTES_PER_CELL)
        right = sparse.csr_array((size, size))
        for at, distance in region.neighbours(corpus):
            pairs = _tally(tokens[at], tokens[at + distance], (size, size))
            right = right + region.weight(distance) * pairs
        left = sparse.csr_array(right.T)
        if region.direction == "separate":
            return sparse.csr_array(sparse.hstack([left, right], format="csr"))
        if region.direction == "both":
            return right + left
        return right if region.direction == "right" else left
    counts = word_by_document(corpus, region)
    distinct = np.bincount(counts.indices).astype(float)
    cells = min(len(corpus.words) ** 2, distinct @ distinct)
    checks.fits_in_memory("pairing the words of these regions", cells, _SMALLER, _BYTES_PER_CELL)
    products = counts @ counts.T
    # n tokens of one word make n(n - 1)/2 pairs, where the product has n squared.
    surplus = (products.diagonal() + counts.sum(axis=1)) / 2
    return sparse.csr_array(products - sparse.diags_array(surplus))


def _word_by_window(corpus: Corpus, window: Window) -> Sparse:
    if window.direction == "separate":
        raise ValueError("direction='separate' needs words as columns: use structure='ww'")
    tokens, shape = corpus.tokens, (len(corpus.words), len(corpus.tokens))
    cells = (2 * window.reach(corpus) + 1) * len(tokens)
    checks.fits_in_memory("counting this window", cells, _SMALLER, _BYTES_PER_CELL)
    counts = window.weight(0) * _tally(tokens, np.arange(len(tokens)), shape)
    for at, distance in window.neighbours(corpus):
        if window.direction != "left":
            counts = counts + window.weight(distance) * _tally(tokens[at + distance], at, shape)
        if window.direction != "right":
            counts = counts + window.weight(distance) * _tally(tokens[at], at + distance, shape)
    return counts


def _tally(rows: Array, columns: Array, shape: tuple[int, int]) -> Sparse:
    """Count how often each (row, column) pair occurs."""
    kind = np.int32 if shape[0] * shape[1] < 2**31 else np.int64  # Narrow numbers sort faster.
    cells, counts = np.unique(rows.astype(kind) * shape[1] + columns, return_counts=True)
    starts = cells.searchsorted(np.arange(shape[0] + 1, dtype=kind) * shape[1])
    places = (x.astype(np.int32) for x in (cells % shape[1], starts))
    return sparse.csr_array((counts.astype(float), *places), shape=shape)


def column_labels(words: Sequence[str], region: Region) -> list[str]:
    """Name the columns of a word-by-word matrix."""
    if isinstance(region, Window) and region.direction == "separate":
        return [f"{word} ({side})" for side in ("left", "right") for word in words]
    return list(words)
