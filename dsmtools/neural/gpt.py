"""GPT-2's forward pass, on weights that are named as in its checkpoints.

The small transformer and the pretrained ones share it. Every linear map is ``x @ weight + bias``.
"""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from dsmtools._utils import Array

#: Each block's keys and values for the tokens read so far, so that none is computed twice.
Cache = dict[int, tuple[Array, Array]]


def shapes(
    words: int, length: int, dim: int, layers: int, inner: int | None = None
) -> dict[str, tuple[int, ...]]:
    """Return the name and shape of every weight, with the output vectors tied to the input's."""
    inner = inner or 4 * dim
    block = {
        "ln_1": (dim,),
        "attn.c_attn": (dim, 3 * dim),
        "attn.c_proj": (dim, dim),
        "ln_2": (dim,),
        "mlp.c_fc": (dim, inner),
        "mlp.c_proj": (inner, dim),
    }
    parts = {f"h.{i}.{name}": shape for i in range(layers) for name, shape in block.items()}
    result: dict[str, tuple[int, ...]] = {"wte.weight": (words, dim), "wpe.weight": (length, dim)}
    for name, shape in (parts | {"ln_f": (dim,)}).items():
        result |= {f"{name}.weight": shape, f"{name}.bias": shape[-1:]}
    return result


def forward(
    weights: Mapping[str, Array],
    ids: Array,
    positions: Array,
    allowed: Array,
    heads: int,
    *,
    epsilon: float = 1e-5,
    cache: Cache | None = None,
    attention: list[Array] | None = None,
    xp: Any = np,
) -> list[Array]:
    """Return the embeddings of n tokens, then each block's output, the last one normalised.

    `allowed` has a row for each token, and says which tokens it may attend to: first those in the
    `cache`, then the n. Each block's shares are added to `attention`. Leading axes of `ids` are a
    batch, and `xp` is NumPy, or ``jax.numpy`` for training.
    """

    def linear(x: Array, name: str) -> Array:
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def norm(x: Array, name: str) -> Array:
        x = x - x.mean(-1, keepdims=True)
        x = x / xp.sqrt((x * x).mean(-1, keepdims=True) + epsilon)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def by_head(x: Array) -> Array:
        return x.reshape(*x.shape[:-1], heads, -1).swapaxes(-2, -3)

    x = weights["wte.weight"][ids] + weights["wpe.weight"][positions]
    states = []
    for i in range(sum(name.endswith("ln_1.weight") for name in weights)):
        states.append(x)
        mixed = linear(norm(x, f"h.{i}.ln_1"), f"h.{i}.attn.c_attn")
        query, key, value = map(by_head, xp.split(mixed, 3, axis=-1))
        key, value = remember(cache, i, key, value)
        heard = attend(query, key, value, allowed, attention, xp).swapaxes(-2, -3).reshape(x.shape)
        x = x + linear(heard, f"h.{i}.attn.c_proj")

        y = linear(norm(x, f"h.{i}.ln_2"), f"h.{i}.mlp.c_fc")
        y = 0.5 * y * (1 + xp.tanh(math.sqrt(2 / math.pi) * y * (1 + 0.044715 * y * y)))  # GELU
        x = x + linear(y, f"h.{i}.mlp.c_proj")
    return [*states, norm(x, "ln_f")]


def attend(
    query: Array, key: Array, value: Array, allowed: Array, log: list[Array] | None, xp: Any = np
) -> Array:
    """Average the values, each by how well its key matches the query."""
    scores = query / math.sqrt(key.shape[-1]) @ key.swapaxes(-1, -2)
    scores += xp.where(allowed, 0, -math.inf).astype(scores.dtype)
    shares = softmax(scores, xp)
    if log is not None:
        log.append(shares)
    return shares @ value


def remember(cache: Cache | None, block: int, key: Array, value: Array) -> tuple[Array, Array]:
    """Add new keys and values to those in the cache, and return them all."""
    if cache is None:
        return key, value
    if block in cache:
        keys, values = cache[block]
        key, value = np.concatenate([keys, key], -2), np.concatenate([values, value], -2)
    cache[block] = key, value
    return key, value


def softmax(scores: Array, xp: Any = np) -> Array:
    """Turn each row of scores into probabilities."""
    powers = xp.exp(scores - scores.max(-1, keepdims=True))
    powers /= powers.sum(-1, keepdims=True)
    return powers
