"""The settings that both networks share, and the ways to train one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Annotated, Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from dsmtools._utils import checks
from dsmtools._utils.checks import Auto, Checked, Natural, Whole
from dsmtools.corpus import Corpus, Text, as_corpus, generator
from dsmtools.models.base import Batched
from dsmtools.models.defaults import pruned
from dsmtools.neural.networks.network import Network, Vectors, Weights
from dsmtools.neural.stream import Stream
from dsmtools.space import Space

N = TypeVar("N", bound=Network)


@dataclass(frozen=True)
class NetworkModel(Checked, Batched, Generic[N]):
    """A network that learns to predict the next word. `SRN` describes the settings."""

    dim: Whole = 50
    seed: Natural = 0
    epochs: Natural | None = None
    rate: Annotated[float, 1e-9, 1] = 0.01
    vectors: Vectors = "hidden"
    length: Whole = 64
    min_count: Whole | Auto = field(default="auto", kw_only=True)
    max_words: Whole | None = field(default=2_000, kw_only=True)
    _trained: ClassVar[Any]  # the kind of `Network` that training gives

    def fit(self, corpus: Text) -> Space:
        """Train, and return the space of the chosen `vectors`."""
        return self.train(corpus).space()

    def train(self, corpus: Text) -> N:
        """Train, and return the whole network."""
        (network,) = self.history(corpus, [1]).values()
        return network

    def snapshots(self, corpus: Text, fractions: Iterable[float]) -> dict[int, Space]:
        """Return the space of each network in `history`."""
        return {seen: network.space() for seen, network in self.history(corpus, fractions).items()}

    def history(self, corpus: Text, fractions: Iterable[float]) -> dict[int, N]:
        """Return the network at several points of one run, keyed by the number of tokens seen.

        The `fractions` run from 0 (the starting weights) to 1 (what `train` returns).
        """
        text, points = as_corpus(corpus), checks.fractions("the fractions", fractions)
        kept = pruned(text, self.min_count)
        if self.max_words and len(kept.words) > self.max_words:
            kept = kept.prune(max_words=self.max_words)
        blank = self._trained(self, text, kept)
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

    def _start(self, size: int, rng: np.random.Generator) -> tuple[Weights, Weights]:
        """Draw the first weights: those with a row for each of `size` tokens, and the others."""
        raise NotImplementedError

    def _forward(self, network: N) -> tuple[Callable[..., Any], Any]:
        """Return a function for JAX to differentiate, and the one setting that it takes.

        It maps weights, rows of ids, their positions, that setting and ``jax`` to logits.
        """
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
