"""What SGNS and CBOW share: their settings, and training through gensim."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Annotated, Any, cast

import numpy as np

from dsmtools._utils import checks, progress_bar
from dsmtools._utils.checks import Auto, Checked, Natural, Positive, Whole
from dsmtools.corpus import Corpus, Text
from dsmtools.models.base import settings_of
from dsmtools.models.defaults import passes, pruned
from dsmtools.space import Space
from dsmtools.stages.regions import Window, as_window
from dsmtools.stages.weightings import Subsample

# gensim silently drops whatever follows this many tokens of one text.
_LONGEST = 10_000


@dataclass(frozen=True)
class Word2Vec(Checked):
    """The settings of both models, which `SGNS` describes."""

    dim: Whole = 100
    neg: Natural = 5
    window: int | Window = 5
    epochs: Whole | Auto = "auto"
    seed: Natural = 0
    rate: Positive = 0.1
    noise_power: Annotated[float, 0, 2] = 0.75
    subsample: Positive | Auto | None = "auto"
    min_count: Whole | Auto = "auto"
    accidents = cast(str | None, None)  # Only SGNS has any.

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.subsample not in (None, "auto"):
            checks.number("subsample", self.subsample, high=0.5)
        directions = ("both", "left", "right")
        checks.choice("the window's direction", as_window(self.window).direction, directions)


@dataclass(frozen=True)
class CBOW(Word2Vec):
    """Continuous bag of words: predict a word from the mean of its contexts.

    It comes from Mikolov, Chen, Corrado & Dean (2013). gensim trains it, on one thread so that the
    seed fixes the result. The settings are those of `SGNS` with ``engine="gensim"``.

    Examples
    --------
    >>> CBOW(dim=4).fit(["man eat cookie", "woman eat sandwich"])
    <Space: 5 words, 4 dimensions>
    """

    def __post_init__(self) -> None:
        super().__post_init__()
        check_for_gensim(self)

    def fit(self, corpus: Text) -> Space:
        """Train, and return the word vectors with their context vectors."""
        return fit_by_gensim(self, pruned(corpus, self.min_count), skip_gram=False)


def check_for_gensim(model: Word2Vec) -> None:
    """Refuse the settings that gensim cannot train with."""
    checks.choice("the window's direction", as_window(model.window).direction, ("both",))
    # It holds these in 32 bits, and waits for ever if they overflow.
    checks.number("window", as_window(model.window).size, high=1e9)
    checks.number("neg", model.neg, high=1e6)
    if model.neg == 0:
        raise ValueError("gensim cannot train with neg=0; SGNS with engine='numba' can")


def fit_by_gensim(model: Word2Vec, corpus: Corpus, skip_gram: bool) -> Space:
    """Train gensim's Word2Vec with nothing pruned or cut."""
    import gensim  # It takes a second to import.

    window = as_window(model.window)
    if not window.reach(corpus):
        raise ValueError("there are no pairs to train on: no two words share a window")
    thinning = model.subsample and Subsample(model.subsample).threshold_for(len(corpus.words))
    trainer = gensim.models.Word2Vec(
        vector_size=model.dim,
        sg=int(skip_gram),
        negative=model.neg,
        window=window.size,
        shrink_windows=window.ramped,
        alpha=model.rate,
        min_alpha=1e-4 * min(1, model.rate / 0.025),  # Else a low rate would hardly fall, or rise.
        ns_exponent=model.noise_power,
        sample=thinning or 0,
        min_count=1,
        seed=model.seed % 2**32,
        workers=1,
    )
    trainer.build_vocab_from_freq(dict(zip(corpus.words, corpus.counts.tolist(), strict=True)))
    epochs = passes(corpus, model.epochs)
    with progress_bar(type(model).__name__, epochs * len(corpus.tokens), " tokens") as bar:
        texts = _Texts(corpus, window.within, bar)
        trainer.train(texts, total_words=len(corpus.tokens), epochs=epochs)
    rows = [trainer.wv.key_to_index[word] for word in corpus.words]
    vectors, contexts = trainer.wv.vectors[rows], trainer.syn1neg[rows]
    return Space(corpus.words, vectors, contexts, settings=settings_of(model, corpus.source))


@dataclass
class _Texts:
    """The corpus as lists of words, with long texts in pieces that gensim reads whole."""

    corpus: Corpus
    unit: str
    bar: Any

    def __iter__(self) -> Iterator[list[str]]:
        tokens = np.array(self.corpus.words, dtype=object)[self.corpus.tokens].tolist()
        for start, stop in pairwise(self.corpus.bounds(self.unit).tolist()):
            for first in range(start, stop, _LONGEST):
                yield tokens[first : min(first + _LONGEST, stop)]
            self.bar.update(stop - start)
