"""Skip-gram with negative sampling."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Literal, Self

import numpy as np
from scipy.special import expit as sigmoid

from dsmtools._utils import Array, checks, progress_bar
from dsmtools.corpus import Corpus, Text, as_corpus
from dsmtools.models.base import Batched, settings_of
from dsmtools.models.defaults import pruned
from dsmtools.models.sgns.training import Training
from dsmtools.models.word2vec import Word2Vec, check_for_gensim, fit_by_gensim
from dsmtools.space import Space

_ABREAST = 48  # models, whose weights stay in the processor's cache
_FEWEST = 4  # Fewer models train faster alone than padded to a pack.


def descend(W: Array, C: Array, words: Array, targets: Array, rates: Array) -> None:
    """Take a gradient step for each pair in a block of `Training.steps`, in place.

    This loop defines the result. `_fast.sgns` gets it sooner, with a sigmoid that is good to 5e-5.
    """
    for word, (context, *drawn), rate in zip(words, targets.T, rates, strict=True):
        w, before = W[word], W[word].copy()
        for target, label in [(context, 1)] + [(other, 0) for other in drawn if other != context]:
            c = C[target]
            g = rate * (label - sigmoid(sum(before * c)))
            w += g * c
            c += g * before


@dataclass(frozen=True)
class SGNS(Word2Vec, Batched):
    """Skip-gram with negative sampling (Mikolov et al. 2013).

    For each word w and context c in the corpus, one gradient step raises
    log sigmoid(w.c) + sum of log sigmoid(-w.n) over `neg` random contexts n. A negative sample
    equal to the true context is skipped. W starts uniform in +-0.5 / dim, and C at zero.

    The default rate and epochs suit texts of up to some millions of tokens. For the settings of
    Asr & Jones (2017), see `dsmtools.replication.asr_jones.sgns`.

    Parameters
    ----------
    dim : int
        The length of each vector.
    neg : int
        Negative samples for each pair. With 0, only the true pairs are learnt.
    window : int or Window
        A number is a ramped window inside a sentence: each token draws its reach from 1 to that
        size, as in word2vec. ``Window(2)`` is a flat one.
    epochs : int or "auto"
        Passes over the corpus. For "auto", see `passes`.
    seed : int
        Fixes the starting weights and every draw.
    rate : float
        The first learning rate. It falls linearly towards zero, a step every 10,000 pairs.
    noise_power : float
        Negative samples are drawn in proportion to frequency to this power.
    subsample : float, "auto" or None
        Thin out frequent words anew in each epoch; see `Corpus.subsample` and `Subsample`.
    min_count : int or "auto"
        As for `CountModel`.
    engine : {"numba", "gensim"}
        The package's own kernel gives the same result on any processor. gensim's serves as an
        outside check, and departs from it as the notes say.
    accidents : {"word2vecf", "negatives", "start"}, optional
        "word2vecf" repeats two accidents of the program that Asr & Jones (2017) used: the most
        frequent word is never a negative sample, and the starting weights ignore the seed. The
        other two values repeat one accident each.

    Notes
    -----
    gensim differs in three ways that can show.

    - It skips any pair with w.c beyond -6 or 6, even a true pair that it has badly wrong. So a
      pair that early text has taught it to reject is not learnt from later text, and a homonym
      can keep its first sense where this kernel leans to the last.
    - `subsample` keeps a word of frequency f with the chance sqrt(t / f) + t / f, not sqrt(t / f).
      For one rule in both engines, thin the text with `Corpus.subsample` instead.
    - Its rate falls once in 10,000 tokens, towards 0.0001 or 1/250 of `rate`, whichever is less.

    Examples
    --------
    >>> from dsmtools import Grammar
    >>> SGNS(dim=9).fit(Grammar.elman().sample(10_000)).neighbors("cat", 1)[0][0]
    'mouse'
    """

    engine: Literal["numba", "gensim"] = "numba"
    accidents: Literal["word2vecf", "negatives", "start"] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.engine == "gensim":
            check_for_gensim(self)
            if self.accidents is not None:
                raise ValueError("accidents needs engine='numba'")

    def fit(self, corpus: Text) -> Space:
        """Train, and return the word vectors with their context vectors."""
        return next(self._fit_batch([self], as_corpus(corpus)))

    def snapshots(self, corpus: Corpus, fractions: Iterable[float]) -> dict[int, Space]:
        """Return the space at several points of one run, keyed by the number of pairs seen.

        The `fractions` run from 0 (the starting weights) to 1 (what `fit` returns).

        Examples
        --------
        >>> list(SGNS(dim=2, epochs=5).snapshots(Corpus(["a b"]), [0, 0.5, 1]))
        [0, 5, 10]
        """
        if self.engine != "numba":
            raise ValueError("snapshots needs engine='numba'")
        points = checks.fractions("the fractions", fractions)
        training = Training(self, pruned(corpus, self.min_count))
        stops = sorted({round(fraction * training.total) for fraction in points})
        # Random windows and subsampling make the total an estimate, so the end is asked for apart.
        runs = _train([self], training, [stop for stop in stops if stop < training.total])
        return {stop: space for stop, (space,) in zip(stops, runs, strict=False)}

    def _shared(self) -> object:
        return replace(self, dim=1, neg=1) if self.engine == "numba" else self

    @classmethod
    def _fit_batch(cls, models: Sequence[Self], corpus: Corpus) -> Iterator[Space]:
        corpus = pruned(corpus, models[0].min_count)
        if models[0].engine == "gensim":
            return (fit_by_gensim(model, corpus, skip_gram=True) for model in models)
        training, spaces = Training(models[0], corpus), dict[SGNS, Space]()
        # Similar lengths together waste the least on padding.
        small = sorted((x for x in models if not _is_large(x, corpus)), key=lambda x: x.dim)
        for start in range(0, len(small), _ABREAST):
            if len(part := small[start : start + _ABREAST]) >= _FEWEST:
                spaces.update(zip(part, next(_train(part, training)), strict=True))
        return (spaces.get(model) or next(_train([model], training))[0] for model in models)


def _is_large(model: SGNS, corpus: Corpus) -> bool:
    """Tell whether a model's own dimensions fill the processor, so that it always trains alone."""
    return model.dim >= 32 and len(corpus.words) >= 1_000


def _train(
    models: Sequence[SGNS], training: Training, stops: Sequence[int] = ()
) -> Iterator[list[Space]]:
    """Train models that differ only in dim and neg. Yield their spaces at each stop and the end."""
    from dsmtools._fast.sgns import Lanes  # Numba takes a while to import.

    corpus, start, negs = training.corpus, cache(training.start), [model.neg for model in models]
    lanes = Lanes([start(model.dim) for model in models], negs, _is_large(models[0], corpus))

    def spaces() -> list[Space]:
        if not np.isfinite(lanes.W).all():
            raise ValueError(f"training diverged: rate={models[0].rate} is too high")
        return [
            Space(corpus.words, W, C, settings=settings_of(model, corpus.source))
            for model, (W, C) in zip(models, lanes.weights(), strict=True)
        ]

    seen, waiting = 0, sorted(stops)
    with progress_bar("SGNS", training.total, unit=" pairs") as bar:
        for block in training.steps(max(negs)):
            done, size = 0, len(block[0])
            while waiting and waiting[0] < seen + size:
                cut = waiting.pop(0) - seen
                lanes.descend(*(part[..., done:cut] for part in block))
                done = cut
                yield spaces()
            lanes.descend(*(part[..., done:] for part in block))
            seen += size
            bar.update(size)
    for _ in range(len(waiting) + 1):
        yield spaces()
