"""A small causal transformer, built as GPT-2 is."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from dsmtools._utils import Array
from dsmtools._utils.checks import Whole
from dsmtools.corpus import Sentence
from dsmtools.neural import gpt
from dsmtools.neural.networks.model import NetworkModel
from dsmtools.neural.networks.network import Network, Weights


class TrainedTransformer(Network):
    """A trained `Transformer`.

    Its `weights` have the names of GPT-2's: "wte.weight" holds the input vectors, "wpe.weight"
    the positions, "h.0.attn.c_attn.weight" and so on the blocks, and "lm_head.weight" the output
    vectors.
    """

    @property
    def heads(self) -> int:
        """The number of attention heads in each block."""
        return int(self.model.heads or 2 - self.dim % 2)

    @property
    def layers(self) -> int:
        """The number of blocks."""
        return int(self.model.layers)

    def states(self, sentence: Sentence) -> Array:
        """Return the states of a sentence's n `pieces`, in the shape (layers + 1, n, dim).

        Layer 0 is each word's vector plus its position's. The last layer has been normalised.
        """
        return np.stack(self._pass(self.ids(sentence)))

    def attention(self, sentence: Sentence) -> Array:
        """Return the attention of each piece (row) to each piece, as (layers, heads, n, n)."""
        shares: list[Array] = []
        self._pass(self.ids(sentence), shares)
        return np.stack(shares)

    def _pass(self, ids: Array, attention: list[Array] | None = None) -> list[Array]:
        n = ids.shape[-1]
        if n > self.model.length:
            raise ValueError(
                f"this transformer sees at most {self.model.length - 1:,} words at once, not "
                f"{n - 1:,}; shorten the sentence, or train with a greater length"
            )
        positions, allowed = np.arange(n), np.tri(n, dtype=bool)
        return gpt.forward(self.weights, ids, positions, allowed, self.heads, attention=attention)

    def _embeddings(self) -> tuple[Array, Array]:
        return self.weights["wte.weight"], self.weights["lm_head.weight"]

    def _last_states(self, ids: Array) -> Array:
        return self._pass(ids)[-1]


@dataclass(frozen=True)
class Transformer(NetworkModel[TrainedTransformer]):
    """A causal transformer, which learns by predicting the next word.

    It is GPT-2 in small: learnt positions, then blocks in which attention and a two-layer network
    each read a normalised copy of the state and add to it. Unlike GPT-2 it keeps its input and
    output vectors apart, as SGNS and `SRN` do. Training needs the extra ``neural``.

    Parameters
    ----------
    dim, seed, epochs, rate, length, min_count, max_words : number
        As for `SRN`. There are `length` position vectors.
    vectors : {"hidden", "input", "output"}
        As for `SRN`.
    layers : int
        The number of blocks.
    heads : int, optional
        The attention heads of each block, which share out `dim` equally. By default there are
        two, or one if `dim` is odd.

    Examples
    --------
    >>> from dsmtools import Grammar
    >>> network = Transformer().train(Grammar.elman().sample(2_000))
    >>> sorted(network.predict("man eat").index[:2])
    ['cookie', 'sandwich']
    >>> network.pieces("man eat"), network.attention("man eat").shape
    (['<end>', 'man', 'eat'], (1, 2, 3, 3))
    """

    rate: Annotated[float, 1e-9, 1] = 0.003
    layers: Whole = 1
    heads: Whole | None = None
    _trained = TrainedTransformer

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.heads and self.dim % self.heads:
            raise ValueError(f"dim={self.dim} cannot be shared equally by {self.heads} heads")

    def _start(self, size: int, rng: np.random.Generator) -> tuple[Weights, Weights]:
        weights = {}
        for name, shape in gpt.shapes(0, self.length, self.dim, self.layers).items():
            if len(shape) == 1:
                weights[name] = np.full(shape, float(name.endswith("weight")))
            elif name != "wte.weight":
                spread = 0.02 if name == "wpe.weight" else 0.5 / np.sqrt(shape[0])
                weights[name] = rng.normal(0, spread, shape)
        reading, predicting = rng.normal(0, 0.02, (size, 2, self.dim)).swapaxes(0, 1)
        return {"wte.weight": reading, "lm_head.weight": predicting}, weights

    def _forward(self, network: TrainedTransformer) -> tuple[Callable[..., Any], Any]:
        return _logits, network.heads


def _logits(w: Mapping[str, Any], ids: Any, positions: Any, heads: int, jax: Any) -> Any:
    # A row holds several sentences, and a token may look back only to the start of its own.
    places = np.arange(ids.shape[-1])
    back = places[:, None] - places
    allowed = (back >= 0) & (back <= positions[:, None, :, None])
    states = gpt.forward(w, ids, positions, allowed, heads, xp=jax.numpy)
    return states[-1] @ w["lm_head.weight"].T
