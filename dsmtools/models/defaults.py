"""What "auto" means: settings that follow the text, so that one default suits 21 words and 20,000.

Each rule changes gradually, so a curve over corpus sizes has no step of the rule's own making.
"""

import numpy as np

from dsmtools._utils import Array
from dsmtools.corpus import Corpus, Text, as_corpus


def pruned(text: Text, min_count: int | str) -> Corpus:
    """Drop rare words, whose few contexts make them everybody's neighbours by chance.

    "auto" asks for one occurrence for each 20,000 tokens, and for 5 from 100,000 tokens on.

    Examples
    --------
    >>> pruned(["a b a"], "auto").words, pruned(40_000 * ["a"] + ["b"], "auto").words
    (('a', 'b'), ('a',))
    """
    corpus = as_corpus(text)
    least = min(5, len(corpus.tokens) // 20_000) if min_count == "auto" else int(min_count)
    return corpus if corpus.counts.min() >= least else corpus.prune(least)


def passes(corpus: Corpus, epochs: int | str) -> int:
    """Return the epochs. "auto" reads the average word 300 times, in from 10 to 100 epochs.

    With fewer updates, the vectors of a short text stay crowded in one direction.

    Examples
    --------
    >>> passes(Corpus(10 * ["a b"]), "auto"), passes(Corpus(1_000 * ["a b"]), "auto")
    (30, 10)
    """
    wanted = round(300 * len(corpus.words) / len(corpus.tokens))
    return min(max(10, wanted), 100) if epochs == "auto" else int(epochs)


def function_words(vocabulary: int) -> int:
    """Return how many of the commonest words stand in for a stop list: 2%, and 150 at most.

    Examples
    --------
    >>> function_words(21), function_words(20_000)
    (0, 150)
    """
    return min(150, vocabulary // 50)


def stop_list(corpus: Corpus, stop: int | str) -> Array:
    """Mark the `stop` commonest words with 1, or for "auto" the `function_words`."""
    size = len(corpus.words)
    count = function_words(size) if stop == "auto" else int(stop)
    if count >= size:
        raise ValueError(f"stop={stop} leaves none of the {size:,} words")
    return (np.argsort(np.argsort(-corpus.counts, kind="stable")) < count).astype(float)
