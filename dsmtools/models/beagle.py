"""BEAGLE: a word's vector is the sum of random vectors that stand for what surrounded it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np
from scipy import fft, sparse

from dsmtools._utils import Array, checks, progress_bar
from dsmtools._utils.checks import Auto, Checked, Natural, Whole
from dsmtools.corpus import Corpus, Text, generator, normal_form
from dsmtools.models.base import settings_of
from dsmtools.models.defaults import pruned, stop_list
from dsmtools.space import Space
from dsmtools.stages.metrics import similarities, unit
from dsmtools.stages.regions import Fixed, room
from dsmtools.stages.structures import word_by_document

# Numbers in one batch of vectors: few enough to stay in the processor's cache.
_BATCH = 2**15


@dataclass(frozen=True)
class BEAGLE(Checked):
    """Bound Encoding of the Aggregate Language Environment (Jones & Mewhort 2007).

    Each word has a fixed, random `environment` vector. A word's context vector sums those of the
    other tokens in its sentences. Its order vector sums every n-gram that it stands in, with the
    `placeholder` for the word itself, joined from left to right by `bind`.

    ``association(a, b)`` is the product of a's vector with what b would add by following a. For
    context, that estimates how often they share a sentence; for order, how often b follows a.

    Parameters
    ----------
    dim : int
        The length of each vector. Chance similarities are about 1 / sqrt(dim).
    information : {"both", "context", "order"}
        "both" scales a word's two vectors to length 1 and adds them. (Jones's program scales
        them at each occurrence instead.) Order takes nearly all of the time.
    ngram : int
        The longest n-gram.
    stop : int or "auto"
        Leave this many of the most frequent words out of context sums, as a stop list would.
        For "auto", see `function_words`.
    seed : int
        Fixes the environment vectors, the placeholder and the permutations.
    stop_vectors : bool
        Give the stopped words context vectors of their own. Jones's program does not, but its
        list holds no content words, and the commonest words do.
    min_count : int or "auto"
        As for `CountModel`.

    Examples
    --------
    >>> model = BEAGLE()
    >>> space = model.fit(["a dog bit the mailman", "a cat bit the vet"])
    >>> space.neighbors("dog", 1)[0][0], model.decode(space, "dog", "right")[0][0]
    ('cat', 'bit')
    """

    dim: Annotated[int, 2] = 1024
    information: Literal["both", "context", "order"] = "both"
    ngram: Annotated[int, 2, 20] = 7
    stop: Natural | Auto = "auto"
    seed: Natural = 0
    stop_vectors: bool = True
    min_count: Whole | Auto = "auto"

    def fit(self, corpus: Text) -> Space:
        """Accumulate each word's vector."""
        corpus = pruned(corpus, self.min_count)
        cells = 7 * (len(corpus.words) + self.ngram) * int(self.dim)
        checks.fits_in_memory("BEAGLE", cells, "lower dim, or prune the corpus")
        environment = self.environment(corpus.words)
        if self.information == "context":
            vectors, readout = self._context(corpus, environment), environment
        else:
            vectors = self._order(corpus, environment)
            readout = self.bind(self.placeholder, environment)
        if self.information == "both":
            vectors = unit(vectors) + unit(self._context(corpus, environment))
            readout += environment
        settings = settings_of(self, corpus.source)
        return Space(corpus.words, vectors, readout=readout, settings=settings)

    def environment(self, words: Iterable[str]) -> Array:
        """Return a row from N(0, 1 / dim) for each word, fixed by the seed and the word alone."""
        spellings = map(normal_form, checks.words(words))
        return np.array([self._random(2, *map(ord, word)) for word in spellings])

    @property
    def placeholder(self) -> Array:
        """The random vector that stands for a word in its own n-grams."""
        return self._random(0)

    def bind(self, left: Array, right: Array) -> Array:
        """Return the circular convolution of two vectors, after permuting each in its own way.

        The result resembles neither, and the permutations make it depend on which came first.
        """
        first, second = self._permutations()
        return fft.irfft(_spectrum(left, first) * _spectrum(right, second), self.dim)

    def decode(
        self, space: Space, word: str, side: str = "right", n: int = 5
    ) -> list[tuple[str, float]]:
        """Recall the `n` words likeliest to stand directly to the "left" or "right" of `word`.

        Circular correlation with the placeholder undoes `bind`, and leaves a noisy sum of the
        neighbours' environment vectors. Each word comes with its cosine to that sum.
        """
        checks.choice("side", side, ("left", "right"))
        checks.whole("n", n)
        if space.settings.get("information") == "context":
            raise ValueError("information='context' stores no word order to decode")
        needed = {"model": "BEAGLE", "dim": self.dim, "seed": self.seed}
        if any(space.settings.get(name) != value for name, value in needed.items()):
            raise ValueError(f"decode needs a space that this model made: {self!r}")
        first, second = self._permutations()
        own, other = (first, second) if side == "right" else (second, first)
        key = _spectrum(self.placeholder, own).conj()
        trace = fft.irfft(fft.rfft(space.vector(word)) * key, self.dim)[np.argsort(other)]
        cosines = similarities(trace[None], self.environment(space.words))[0]
        best = np.argsort(-cosines, kind="stable")[:n]
        return [(space.words[i], float(cosines[i])) for i in best]

    def _random(self, *stream: int) -> Array:
        return generator(self.seed, *stream).normal(0, self.dim**-0.5, self.dim)

    def _permutations(self) -> tuple[Array, Array]:
        rng = generator(self.seed, 1)
        return rng.permutation(self.dim), rng.permutation(self.dim)

    def _context(self, corpus: Corpus, environment: Array) -> Array:
        """Add up whole sentences, less each token itself, without forming all pairs of words."""
        heard = 1 - stop_list(corpus, self.stop)[:, None]
        environment = heard * environment
        sentences = sparse.csr_array(word_by_document(corpus, Fixed("sentence")).T)
        total = -corpus.counts[:, None] * environment
        for start in range(0, len(corpus), len(heard) + 4096):
            some = sentences[start : start + len(heard) + 4096]
            total += some.T @ (some @ environment)
        # A word that was always alone is left with rounding error, which a cosine would blow up.
        total[np.linalg.norm(total, axis=1) < 1e-9 * corpus.counts] = 0
        return total if self.stop_vectors else total * heard

    def _order(self, corpus: Corpus, environment: Array) -> Array:
        """Grow the n-grams that start at each token, one word at a time.

        Convolution is a product of spectra, and sums stay spectra to the end. Only the permutation
        of an n-gram that grows further needs a trip back from the Fourier domain.
        """
        first, second = self._permutations()
        # The placeholder is the last row of each table.
        table = np.vstack([environment, self.placeholder])
        as_left, as_right = _spectrum(table, first), _spectrum(table, second)
        tokens, after, repeats = _distinct_sentences(corpus)
        memory = np.zeros_like(as_left[:-1])
        size = max(1, _BATCH // self.dim)
        with progress_bar("BEAGLE", len(tokens), " tokens") as bar:
            for start in range(0, len(tokens), size):
                near = tokens[start : start + size + self.ngram]
                sums = np.zeros((len(near), memory.shape[1]), complex)
                following = after[start : start + size]
                at = np.flatnonzero(following)
                # grams[j] has the placeholder in place j, and the last has none yet.
                grams = as_left[np.stack([np.full(len(at), -1), near[at]])]
                for last in range(1, self.ngram):
                    word = as_right[near[at + last]]
                    grown = np.empty((last + 2, *word.shape), complex)
                    np.multiply(grams[:-1], word, out=grown[:-2])
                    grown[-2], grown[-1] = grams[-1] * as_right[-1], grams[-1] * word
                    for place in range(last + 1):
                        sums[at + place] += grown[place]
                    more = following[at] > last
                    if last + 1 == self.ngram or not more.any():
                        break
                    at, grams = at[more], _spectrum(fft.irfft(grown[:, more], self.dim), first)
                words, rows = np.unique(near, return_inverse=True)
                weights = repeats[start : start + len(near)], (rows, np.arange(len(near)))
                memory[words] += sparse.csr_array(weights) @ sums
                bar.update(len(following))
        return fft.irfft(memory, self.dim)


def _spectrum(vectors: Array, permutation: Array) -> Array:
    return fft.rfft(np.take(vectors, permutation, axis=-1))


def _distinct_sentences(corpus: Corpus) -> tuple[Array, Array, Array]:
    """Return each distinct sentence once: tokens, how many follow each, and how often it occurs."""
    spans = pairwise(corpus.bounds().tolist())
    seen = Counter(corpus.tokens[start:stop].tobytes() for start, stop in spans)
    lengths = np.array([len(text) for text in seen]) // corpus.tokens.itemsize
    _, after = room(np.concatenate([[0], np.cumsum(lengths)]))
    tokens = np.frombuffer(b"".join(seen), corpus.tokens.dtype)
    return tokens, after, np.repeat(list(seen.values()), lengths)
