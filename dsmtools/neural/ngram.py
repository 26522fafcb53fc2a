"""Predicting the next word by counting, with interpolated Kneser-Ney smoothing."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from dsmtools._utils import Array
from dsmtools._utils.checks import Checked
from dsmtools.corpus import Corpus, Text, as_corpus
from dsmtools.neural.gpt import Cache
from dsmtools.neural.language import WordModel
from dsmtools.neural.stream import Stream


@dataclass(frozen=True)
class NGram(Checked):
    """An n-gram language model with interpolated Kneser-Ney smoothing.

    P(word | context) = (max(count - discount, 0) + discount * kinds * P(word | shorter)) / total

    The context was followed `total` times by `kinds` different words, and `count` times by this
    one. The shorter context lacks the first word, and in it a word counts once for each different
    word that stood there. Below the empty context all tokens are equally likely, ``"<unk>"`` too,
    so nothing has a chance of zero. End marks fill the context before a sentence.

    Parameters
    ----------
    order : int
        The length of the runs that are counted: a word and the `order` - 1 before it.
    discount : float
        What is taken from each count for the words that were not seen there, up to 1.

    Examples
    --------
    >>> model = NGram(order=2).train(["the cat sat", "the cat ran", "the dog sat"])
    >>> model.surprisal("the cat flew").round(1).to_dict()
    {'the': 0.4, 'cat': 1.1, 'flew': 4.1}
    >>> model.generate("the dog", temperature=0)
    'sat'
    """

    order: Annotated[int, 1, 20] = 3
    discount: Annotated[float, 1e-9, 1] = 0.75

    def train(self, corpus: Text) -> "TrainedNGram":
        """Count a text, and return the language model."""
        return TrainedNGram(self, as_corpus(corpus))


class TrainedNGram(WordModel):
    """A trained `NGram`."""

    def __init__(self, model: NGram, corpus: Corpus) -> None:
        super().__init__(model, corpus, corpus.words, unknown=True)
        stream, size = self.stream(corpus), len(self.vocabulary)

        # Number the contexts of each length. A context is a shorter one and one earlier word, and
        # any such pair is stored as the single number context * size + word.
        context, known = np.zeros(len(stream.targets), np.int64), []
        for earlier in self._earlier(stream):
            context, contexts = pd.factorize(context * size + earlier, sort=True)
            known.append(contexts)

        # Count what follows the longest contexts. Each different run then counts once in the next.
        runs, self._tables = context * size + stream.targets, list[tuple[Array, ...]]()
        for contexts in reversed(known):
            runs, counts = np.unique(runs, return_counts=True)
            context, word = np.divmod(runs, size)
            total, kinds = np.bincount(context, counts), np.bincount(context)
            self._tables.insert(0, (contexts, runs, counts, total, kinds))
            runs = contexts[context] // size * size + word

    def _earlier(self, stream: Stream) -> list[Array]:
        """Return zeros for the empty context, then the token 1, 2, ... places before each."""
        places = np.arange(len(stream.inputs))
        backs = (np.minimum(back, stream.positions) for back in range(self.model.order - 1))
        return [np.zeros_like(places), *(stream.inputs[places - back] for back in backs)]

    def _smoothed(self, earlier: list[Array], words: Array) -> Array:
        size, discount = len(self.vocabulary), self.model.discount
        chance = np.full(len(words), 1 / size)
        context, seen = np.zeros(1, np.int64), np.ones(1, bool)
        for word, (contexts, runs, counts, total, kinds) in zip(earlier, self._tables, strict=True):
            context, found = _find(contexts, context * size + word)
            seen = seen & found
            run, found = _find(runs, context * size + words)
            kept = np.maximum(counts[run] * found - discount, 0)
            mixed = (kept + discount * kinds[context] * chance) / total[context]
            chance = np.where(seen, mixed, chance)
        return chance

    def _chances(self, stream: Stream) -> Array:
        return self._smoothed(self._earlier(stream), stream.targets)

    def _next(self, ids: Array, cache: Cache) -> Array:
        stream = Stream(ids[1:], np.array([0, len(ids) - 1]), end=ids[0])
        earlier = [tokens[-1:] for tokens in self._earlier(stream)]
        return np.log(self._smoothed(earlier, np.arange(len(self.vocabulary))))

    def __repr__(self) -> str:
        return f"<Trained NGram: order {self.model.order}, {len(self.words):,} words>"


def _find(keys: Array, wanted: Array) -> tuple[Array, Array]:
    """Return the place of each wanted number among sorted keys, and whether it is really there."""
    places = keys.searchsorted(wanted).clip(max=len(keys) - 1)
    return places, keys[places] == wanted
