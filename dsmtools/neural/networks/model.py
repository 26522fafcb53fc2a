"""The settings that both networks share, and the ways to train one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Any, Generic, Self, TypeVar

import numpy as np

from dsmtools._utils import Array, checks
from dsmtools.corpus import Corpus, Sentence, as_corpus, generator
from dsmtools.models.base import Batched
from dsmtools.models.defaults import pruned
from dsmtools.neural.networks.network import VECTORS, Network
from dsmtools.neural.stream import Stream
from dsmtools.space import Space

N = TypeVar("N", bound=Network)


@dataclass(frozen=True)
class NetworkModel(Batched, Generic[N]):
    """A network that learns to predict the next word. `SRN` describes the settings."""

    dim: int = 50
    seed: int = 0
    epochs: int | None = None
    rate: float = 0.01
    vectors: str = "hidden"
    length: int = 64
    min_count: int | str = field(default="auto", kw_only=True)
    max_words: int | None = field(default=2_000, kw_only=True)

    def __post_init__(self) -> None:
        checks.whole("dim", self.dim)
        checks.whole("length", self.length)
        checks.whole("seed", self.seed, minimum=0)
        checks.whole_or(None, "epochs", self.epochs, minimum=0)
        checks.whole_or("auto", "min_count", self.min_count)
        checks.whole_or(None, "max_words", self.max_words)
        checks.number("rate", self.rate, 1e-9, 1)
        checks.choice("vectors", self.vectors, VECTORS)

    def fit(self, corpus: Corpus | Iterable[Sentence]) -> Space:
        """Train, and return the space of the chosen `vectors`."""
        return self.train(corpus).space()

    def train(self, corpus: Corpus | Iterable[Sentence]) -> N:
        """Train, and return the whole network."""
        (network,) = self.history(corpus, [1]).values()
        return network

    def snapshots(
        self, corpus: Corpus | Iterable[Sentence], fractions: Iterable[float]
    ) -> dict[int, Space]:
        """Return the space of each network in `history`."""
        return {seen: network.space() for seen, network in self.history(corpus, fractions).items()}

    def history(
        self, corpus: Corpus | Iterable[Sentence], fractions: Iterable[float]
    ) -> dict[int, N]:
        """Return the network at several points of one run, keyed by the number of tokens seen.

        The `fractions` run from 0 (the starting weights) to 1 (what `train` returns).
        """
        text, points = as_corpus(corpus), checks.fractions("the fractions", fractions)
        kept = pruned(text, self.min_count)
        if self.max_words and len(kept.words) > self.max_words:
            kept = kept.prune(max_words=self.max_words)
        blank = self._network(text, kept)
        size, end = len(blank.vocabulary), len(blank.words)
        layers = getattr(self, "layers", 1)
        weights = (2 * size + 12 * layers * self.dim) * self.dim
        cells = (8 + len(points)) * weights + 2 * size**2 + 8 * layers * self.length**2
        checks.fits_in_memory("this network", cells, "lower max_words, dim or length")
        require_jax()
        from dsmtools.neural.networks.training import train  # JAX takes a second to import.

        # Words are numbered by frequency and then by first use, so spelling changes nothing.
        tokens = blank.stream(text).inputs
        _, firsts, counts = np.unique(tokens, return_index=True, return_counts=True)
        ranks = np.argsort(np.lexsort((firsts, -counts, np.arange(size) != end)))
        stream = Stream(ranks[tokens[tokens != end]], text.bounds(), 0, self.length)
        by_word, others = self._start(size, generator(self.seed))
        networks = {}
        for seen, learnt in train(self, self._forward(blank), stream, by_word, others, points):
            networks[seen] = copy(blank)
            networks[seen].weights = learnt | {name: learnt[name][ranks] for name in by_word}
        return networks

    def _start(
        self, size: int, rng: np.random.Generator
    ) -> tuple[dict[str, Array], dict[str, Array]]:
        """Draw the first weights: those with a row for each of `size` tokens, and the others."""
        raise NotImplementedError

    def _forward(self, network: N) -> tuple[Callable[..., Any], Any]:
        """Return a function for JAX to differentiate, and the one setting that it takes.

        It maps weights, rows of ids, their positions, that setting and ``jax`` to logits.
        """
        raise NotImplementedError

    def _network(self, corpus: Corpus, kept: Corpus) -> N:
        """Return a network for the words of `kept`, as yet with no weights."""
        raise NotImplementedError

    def _shared(self) -> object:
        return replace(self, vectors="input")

    @classmethod
    def _fit_batch(cls, models: Sequence[Self], corpus: Corpus) -> Iterator[Space]:
        network = models[0].train(corpus)
        return (network.space(model.vectors) for model in models)


def require_jax() -> None:
    """Say what to install, if the extra is missing."""
    if not (find_spec("jax") and find_spec("optax")):
        raise ValueError(
            "training SRN and Transformer needs jax and optax; "
            'in a clone of the book, run: python -m pip install ".[neural]"'
        )
