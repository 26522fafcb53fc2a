"""What SGNS trains on: pairs, negative samples, starting weights and the learning rate.

The functions at the end repeat two accidents of word2vecf, the program of Asr & Jones (2017).
Neither matters with a large vocabulary. With 21 words both lower the scores.
"""

from collections.abc import Iterator

import numpy as np

from dsmtools._utils import Array
from dsmtools.corpus import Corpus, generator
from dsmtools.models.defaults import passes
from dsmtools.models.word2vec import Word2Vec
from dsmtools.stages.regions import as_window, room
from dsmtools.stages.weightings import Subsample

RATE_STEP = 10_000
LAST_RATE = 1e-4  # as a share of the first
# Pairs are made for this many candidate positions at a time, which bounds memory.
_BLOCK = 500_000
# Separate random streams, so that changing one setting leaves the other draws as they were.
_START, _STREAM, _NEGATIVES = range(3)


class Training:
    """The random choices of one SGNS run, all fixed by the model's seed."""

    def __init__(self, model: Word2Vec, corpus: Corpus) -> None:
        self.model, self.corpus, self.window = model, corpus, as_window(model.window)
        sides = {"left": [-1], "right": [1]}.get(self.window.direction, [-1, 1])
        distances = range(1, self.window.reach(corpus) + 1)
        self.offsets = np.array(sorted(side * d for side in sides for d in distances), np.int32)
        self._room = room(corpus.bounds(self.window.within))
        # As in word2vecf, a context's frequency is the number of pairs that it is in.
        self.counts = np.zeros(len(corpus.words))
        self.per_epoch = 0
        for _, contexts in self.pairs(epoch=0):
            self.counts += np.bincount(contexts, minlength=len(corpus.words))
            self.per_epoch += len(contexts)
        if not self.per_epoch:
            thinned = len(self.offsets) > 0
            cause = "subsample is too low" if thinned else "no two words share a window"
            raise ValueError(f"there are no pairs to train on: {cause}")
        self.epochs = passes(corpus, model.epochs)
        self.total = self.per_epoch * self.epochs

    def pairs(self, epoch: int) -> Iterator[tuple[Array, Array]]:
        """Yield words and their contexts in corpus order, a block at a time."""
        rng = generator(self.model.seed, _STREAM, epoch)
        tokens, (before, after) = self.corpus.tokens, self._room
        if self.model.subsample is not None:
            threshold = Subsample(self.model.subsample).threshold_for(len(self.corpus.words))
            kept = self.corpus.survivors(threshold, rng)
            bounds = np.concatenate([[0], np.cumsum(kept)])[self.corpus.bounds(self.window.within)]
            tokens, (before, after) = tokens[kept], room(bounds)
        step = max(1, _BLOCK // max(1, len(self.offsets)))
        for start in range(0, len(tokens), step):
            left, right = before[start : start + step], after[start : start + step]
            if self.window.ramped:  # A random reach keeps near pairs more often than far ones.
                reach = rng.integers(1, self.window.size + 1, len(left))
                left, right = np.minimum(left, reach), np.minimum(right, reach)
            inside = (self.offsets[:, None] >= -left) & (self.offsets[:, None] <= right)
            targets, which = np.nonzero(inside.T)
            targets += start
            yield tokens[targets], tokens[targets + self.offsets[which]]

    def start(self, dim: int) -> Array:
        """Return the first word vectors, uniform in +-0.5 / dim."""
        if self.model.accidents in ("word2vecf", "start"):
            return unseeded_start(self.counts, dim)
        draws = generator(self.model.seed, _START).random((len(self.counts), dim))
        return (draws - 0.5) / dim

    def noise(self) -> Array:
        """Return each word's chance of being drawn as a negative sample."""
        weights = np.where(self.counts > 0, self.counts**self.model.noise_power, 0)
        noise = weights / weights.sum()
        if self.model.accidents in ("word2vecf", "negatives"):
            return without_top_word(noise, self.counts)
        return np.asarray(noise)

    def steps(self, neg: int) -> Iterator[tuple[Array, Array, Array]]:
        """Yield blocks of words, targets (the context, then `neg` negatives) and rates."""
        # Drawing from a table of repeated ids is several times faster than from probabilities.
        size = max(2**16, 100 * len(self.counts))
        shares = np.diff(np.rint(np.cumsum(self.noise()) * size), prepend=0).astype(int)
        table = np.repeat(np.arange(len(shares), dtype=np.uint32), shares)
        streams = [generator(self.model.seed, _NEGATIVES, j) for j in range(neg)]
        seen = 0
        for epoch in range(self.epochs):
            for words, contexts in self.pairs(epoch):
                targets = np.empty((neg + 1, len(words)), np.uint32)
                targets[0] = contexts
                for row, rng in zip(targets[1:], streams, strict=True):
                    table.take(rng.integers(size, size=len(words)), out=row, mode="clip")
                done = np.arange(seen - seen % RATE_STEP, seen + len(words), RATE_STEP)
                falling = self.model.rate * np.maximum(1 - done / self.total, LAST_RATE)
                rates = np.repeat(falling.astype(np.float32), RATE_STEP)[seen % RATE_STEP :]
                yield words.astype(np.uint32), targets, rates[: len(words)]
                seen += len(words)


def without_top_word(noise: Array, counts: Array) -> Array:
    """Spread the most frequent word's share of the negative samples evenly over the others.

    word2vecf takes slot 0 of its vocabulary for an end-of-sentence mark, and redraws it.

    Examples
    --------
    >>> without_top_word(np.array([0.5, 0.25, 0.25]), np.array([9, 3, 3])).tolist()
    [0.0, 0.5, 0.5]
    """
    if len(noise) == 1:
        return noise
    top = np.argmax(counts)
    return np.where(np.arange(len(noise)) == top, 0, noise + noise[top] / (len(noise) - 1))


def unseeded_start(counts: Array, dim: int) -> Array:
    """Return the weights that every run of word2vecf starts from, since it never seeds rand().

    They are filled one dimension at a time, over the words in falling frequency.
    """
    draws = glibc_rand(len(counts) * dim).reshape(dim, len(counts)).T
    start = np.empty(draws.shape)
    start[np.argsort(-counts, kind="stable")] = (draws / (2**31 - 1) - 0.5) / dim
    return start


def glibc_rand(n: int) -> Array:
    """Return the first `n` values of the GNU C library's rand() for its default seed, 1.

    Examples
    --------
    >>> glibc_rand(3).tolist()
    [1804289383, 846930886, 1681692777]
    """
    state = [pow(16807, i, 2**31 - 1) for i in range(31)]
    state += state[:3]
    for _ in range(310 + n):  # The first 310 sums are discarded.
        state.append((state[-31] + state[-3]) % 2**32)
    return np.array(state[344:], dtype=np.int64) >> 1
