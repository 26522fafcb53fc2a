"""What can be asked of any trained network. All of it is NumPy."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal, get_args

import numpy as np
from scipy import sparse

from dsmtools._utils import Array, checks, progress_bar
from dsmtools.corpus import Corpus, Sentence, Text, as_corpus
from dsmtools.models.base import settings_of
from dsmtools.neural.gpt import Cache, softmax
from dsmtools.neural.language import WordModel
from dsmtools.neural.stream import Stream
from dsmtools.space import Space

Weights = dict[str, Array]
Vectors = Literal["input", "output", "hidden"]
_TOKENS = 1024  # at a time, which bounds memory


class Network(WordModel):
    """A trained network, as `SRN.train` and `Transformer.train` return.

    Attributes
    ----------
    weights : dict
        NumPy arrays by name. The input and output weights have a row for each of `vocabulary`.
    dim : int
        The length of a hidden state.
    """

    def __init__(self, model: Any, corpus: Corpus, kept: Corpus) -> None:
        super().__init__(model, corpus, kept.words, unknown=False)
        self.weights: Weights = {}
        self.dim, self._corpus, self._source = int(model.dim), corpus, kept.source

    def states(self, sentence: Sentence) -> Array:
        """Return the hidden state after each of a sentence's `pieces`, as rows."""
        return self._through(self.ids(sentence))

    def probabilities(self, sentence: Sentence) -> Array:
        """Return a row for each of `pieces`: the chance of each of `vocabulary` coming next."""
        return softmax(self._logits(self._through(self.ids(sentence))))

    def space(self, vectors: str | None = None, corpus: Text | None = None) -> Space:
        """Return a vector for each word.

        In each kind of space, ``association(a, b)`` is the predicted probability that b comes
        next, averaged over the occurrences of a. What a row lacks of 1 goes to the marks.

        Parameters
        ----------
        vectors : {"input", "output", "hidden"}, optional
            The weights by which a word is read, those by which it is predicted, or the mean of
            the last layer's states just after it is read. By default, as the model says. The
            output vectors are the contexts of the other two.
        corpus : Corpus, optional
            The text to average over, by default the training text. The space has those of its
            words that the network keeps.
        """
        vectors = self.model.vectors if vectors is None else vectors
        checks.choice("vectors", vectors, get_args(Vectors))
        means = self._training_means if corpus is None else self._means(as_corpus(corpus))
        rows, hidden, transitions = means
        reading, predicting = (matrix[rows] for matrix in self._embeddings())
        return Space(
            [self.words[row] for row in rows],
            {"input": reading, "output": predicting, "hidden": hidden.copy()}[vectors],
            None if vectors == "output" else predicting,
            transitions=transitions,
            settings=settings_of(self.model, self._source) | {"vectors": vectors},
        )

    def _embeddings(self) -> tuple[Array, Array]:
        """Return the input and the output vectors."""
        raise NotImplementedError

    def _last_states(self, ids: Array) -> Array:
        """Return the states that predict, for stretches of ids along the last axis."""
        raise NotImplementedError

    def _logits(self, states: Array) -> Array:
        return states @ self._embeddings()[1].T

    def _through(self, ids: Array) -> Array:
        """Return `_last_states` for one sentence of any length."""
        cuts = range(self.model.length, len(ids), self.model.length)
        return np.concatenate([self._last_states(part) for part in np.split(ids, cuts)])

    def _next(self, ids: Array, cache: Cache) -> Array:
        return self._logits(self._through(ids)[-1])

    def _read(self, stream: Stream) -> Iterator[tuple[Array, Array, Array]]:
        """Yield batches of the stream's originals: their places, states and predictions."""
        with progress_bar("Reading", len(np.unique(stream.originals)), unit=" tokens") as bar:
            for cells in stream.distinct(_TOKENS):
                states = self._last_states(stream.inputs[cells]).reshape(-1, self.dim)
                yield cells.ravel(), states, softmax(self._logits(states))
                bar.update(cells.size)

    def _chances(self, stream: Stream) -> Array:
        chances = np.zeros(len(stream.targets))
        for places, _, predictions in self._read(stream):
            chances[places] = predictions[np.arange(len(places)), stream.targets[places]]
        return chances[stream.originals]

    @cached_property
    def _training_means(self) -> tuple[Array, Array, Array]:
        return self._means(self._corpus)

    def _means(self, corpus: Corpus) -> tuple[Array, Array, Array]:
        """Return the rows of a text's words, and the mean state and prediction after each."""
        size, stream = len(self.vocabulary), self.stream(corpus)
        copies, counts = np.bincount(stream.originals), np.bincount(stream.inputs)
        hidden, following = np.zeros((size, self.dim)), np.zeros((size, size))
        for places, states, predictions in self._read(stream):
            present, which = np.unique(stream.inputs[places], return_inverse=True)
            shares = copies[places] / counts[stream.inputs[places]]
            averaging = sparse.csr_array((shares, (which, np.arange(len(places)))))
            hidden[present] += averaging @ states
            following[present] += averaging @ predictions
        rows = np.flatnonzero(counts[: len(self.words)])
        transitions = following[np.ix_(rows, rows)]
        transitions.flags.writeable = False  # The spaces of one network share it.
        return rows, hidden[rows], transitions

    def __repr__(self) -> str:
        size = sum(values.size for values in self.weights.values())
        return (
            f"<Trained {type(self.model).__name__}: {len(self.words):,} words, "
            f"{self.dim:,} dimensions, {size:,} weights>"
        )
