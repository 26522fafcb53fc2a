"""The texts that a word is read after."""

from collections.abc import Mapping, Sequence

import numpy as np

from dsmtools.corpus import Corpus, Text, as_corpus
from dsmtools.neural.language import bare

#: They say nothing of the word's meaning, and suit a noun, a verb and an adjective alike.
TEMPLATES = ("{}", "The next word is {}")

_WORDS_BEFORE = 40


def openings(words: Sequence[str], contexts: Text, per_word: int) -> dict[str, list[str]]:
    """Return, for each word, the texts before up to `per_word` of its uses, evenly spread.

    Examples
    --------
    >>> openings(["cat"], ["I saw a {}", "{}"], 5)
    {'cat': ['I saw a', '']}
    >>> openings(["cat", "dog"], ["Well, the cat sat.", "Is it a cat?"], 5)
    {'cat': ['Well, the', 'Is it a']}
    """
    if isinstance(contexts, str | Mapping) or hasattr(contexts, "columns"):
        raise ValueError(f"contexts must be a list of texts or a Corpus, not {contexts!r:.60}")
    if not isinstance(contexts, Corpus):
        contexts = list(contexts)
        templates = [x for x in contexts if isinstance(x, str) and "{}" in x]
        if templates and len(templates) == len(contexts):
            return {word: [x.partition("{}")[0].rstrip() for x in templates] for word in words}
        if templates:
            raise ValueError(
                f"contexts mixes sentences with templates, such as {templates[0]!r:.60}; "
                "either all or none of them must hold {}"
            )
    corpus = as_corpus(contexts)
    rows = {word: row for row, word in enumerate(words)}
    owners = np.array([rows.get(x, rows.get(bare(x), -1)) for x in corpus.words])
    owner = owners[corpus.tokens]
    places = np.flatnonzero(owner >= 0)
    places = places[np.argsort(owner[places], kind="stable")]
    ends = np.bincount(owner[places], minlength=len(words)).cumsum()
    bounds = corpus.bounds()
    found: dict[str, list[str]] = {}
    for word, uses in zip(words, np.split(places, ends[:-1]), strict=False):
        n = min(per_word, len(uses))
        for place in (uses[(2 * i + 1) * len(uses) // (2 * n)] for i in range(n)):
            start = max(bounds[bounds.searchsorted(place, "right") - 1], place - _WORDS_BEFORE)
            before = " ".join(corpus.words[i] for i in corpus.tokens[start:place])
            found.setdefault(word, []).append(before)
    return found
