"""Elman's simple recurrent network."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from dsmtools._utils import Array
from dsmtools.neural.networks.model import NetworkModel
from dsmtools.neural.networks.network import Network, Weights


class TrainedSRN(Network):
    """A trained `SRN`.

    Its `weights` are "input" and "output" (a row for each of `vocabulary`), "recurrent",
    "hidden_bias" and "output_bias".
    """

    def _embeddings(self) -> tuple[Array, Array]:
        return self.weights["input"], self.weights["output"]

    def _last_states(self, ids: Array) -> Array:
        w, state, states = self.weights, np.zeros(self.dim), []
        for word in ids.T:
            state = np.tanh(w["input"][word] + state @ w["recurrent"] + w["hidden_bias"])
            states.append(state)
        return np.stack(states, axis=-2)

    def _logits(self, states: Array) -> Array:
        return super()._logits(states) + self.weights["output_bias"]


@dataclass(frozen=True)
class SRN(NetworkModel[TrainedSRN]):
    """The simple recurrent network (Elman 1990), which learns by predicting the next word.

    The hidden state h starts each sentence at zero. For each word it becomes
    tanh(input[word] + h @ recurrent + hidden_bias), and the chances of the next word are
    softmax(output @ h + output_bias). Training needs the extra ``neural``.

    Parameters
    ----------
    dim : int
        The number of hidden units, which is the length of each vector.
    seed : int
        Fixes the starting weights. Nothing else is random, since the text is read in order.
    epochs : int, optional
        Passes over the corpus. By default, the fewest that make 500 updates of 128 tokens. With
        0 the network is untrained.
    rate : float
        The first learning rate of Adam. It falls linearly towards zero.
    vectors : {"hidden", "input", "output"}
        What `fit` returns; see `Network.space`.
    length : int
        The most tokens that are read at a stretch. In a longer sentence the network starts afresh
        after each stretch, so every word is predicted, but some from little context.
    min_count, max_words : int
        Rarer words, and those past the commonest `max_words` (None for no limit), are read as
        ``"<unk>"`` and get no vector. Time grows with the number of words that are kept.
    through_time : bool
        Pass errors back to the start of the sentence. With False they stop at the previous state,
        which is then an input like any other, as it was for Elman.

    Examples
    --------
    >>> from dsmtools import Grammar
    >>> network = SRN().train(Grammar.elman().sample(2_000))
    >>> sorted(network.predict("man eat").index[:2])
    ['cookie', 'sandwich']
    >>> network.space().neighbors("cat", 1)[0][0]
    'mouse'
    """

    through_time: bool = True
    _trained = TrainedSRN

    def _start(self, size: int, rng: np.random.Generator) -> tuple[Weights, Weights]:
        recurrent = rng.normal(0, 0.1 / np.sqrt(self.dim), (self.dim, self.dim))
        reading, predicting = rng.normal(0, 0.02, (size, 2, self.dim)).swapaxes(0, 1)
        return (
            {"input": reading, "output": predicting, "output_bias": np.zeros(size)},
            {"recurrent": recurrent, "hidden_bias": np.zeros(self.dim)},
        )

    def _forward(self, network: TrainedSRN) -> tuple[Callable[..., Any], Any]:
        return _logits, bool(self.through_time)


def _logits(w: Mapping[str, Any], ids: Any, positions: Any, through_time: bool, jax: Any) -> Any:
    def forward(vectors: Any, goes_on: Any, recurrent: Any) -> Any:
        def step(state: Any, token: Any) -> Any:
            state = jax.numpy.tanh(token[0] + (token[1] * state) @ recurrent)
            return state, state

        _, states = jax.lax.scan(step, jax.numpy.zeros_like(vectors[0]), (vectors, goes_on))
        return states, (states, goes_on, recurrent)

    def backward(kept: Any, errors: Any) -> Any:
        """Pass errors back. JAX's own rule, which sums `recurrent`'s word by word, is slower."""
        states, goes_on, recurrent = kept

        def step(later: Any, token: Any) -> Any:
            error, slope, joined = token
            error = (error + later) * slope
            return joined * (error @ recurrent.T) if through_time else later, error

        tokens = errors, 1 - states**2, goes_on
        _, errors = jax.lax.scan(step, jax.numpy.zeros_like(errors[0]), tokens, reverse=True)
        return errors, None, jax.numpy.einsum("tbi,tbj->ij", goes_on[1:] * states[:-1], errors[1:])

    read = jax.custom_vjp(lambda *given: forward(*given)[0])
    read.defvjp(forward, backward)
    states = read(w["input"][ids.T] + w["hidden_bias"], positions.T[..., None] > 0, w["recurrent"])
    return states.swapaxes(0, 1) @ w["output"].T + w["output_bias"]
