"""Llama's forward pass, which differs from GPT-2's in ``gpt.py`` in four ways.

1. No position vector is added. Queries and keys are turned by an angle that grows with position.
2. Normalising only rescales, and nothing has a bias.
3. Several heads share one key and one value, which makes the cache smaller.
4. In the two-layer network, one set of hidden units gates another.
"""

from collections.abc import Mapping

import numpy as np

from dsmtools._utils import Array
from dsmtools.neural.gpt import Cache, attend, remember


def shapes(
    words: int, dim: int, layers: int, inner: int, heads: int, key_heads: int
) -> dict[str, tuple[int, ...]]:
    """Return the name and shape of every weight, with the output vectors tied to the input's."""
    block = {
        "input_layernorm": (dim,),
        "self_attn.q_proj": (dim, dim),
        "self_attn.k_proj": (dim // heads * key_heads, dim),
        "self_attn.v_proj": (dim // heads * key_heads, dim),
        "self_attn.o_proj": (dim, dim),
        "post_attention_layernorm": (dim,),
        "mlp.gate_proj": (inner, dim),
        "mlp.up_proj": (inner, dim),
        "mlp.down_proj": (dim, inner),
    }
    parts = {f"layers.{i}.{name}.weight": x for i in range(layers) for name, x in block.items()}
    return {"wte.weight": (words, dim), **parts, "norm.weight": (dim,)}


def forward(
    weights: Mapping[str, Array],
    ids: Array,
    positions: Array,
    allowed: Array,
    heads: int,
    *,
    epsilon: float = 1e-6,
    theta: float = 10_000,
    cache: Cache | None = None,
    attention: list[Array] | None = None,
) -> list[Array]:
    """Do what `gpt.forward` does, for one text. The greater `theta`, the slower the turning."""
    x = weights["wte.weight"][ids]
    size = x.shape[-1] // heads
    key_heads = len(weights["layers.0.self_attn.k_proj.weight"]) // size
    angles = np.outer(positions, theta ** (-np.arange(0, size, 2) / size))
    cos, sin = np.cos(angles).astype(x.dtype), np.sin(angles).astype(x.dtype)

    def linear(x: Array, name: str) -> Array:
        return x @ weights[f"{name}.weight"].T

    def norm(x: Array, name: str) -> Array:
        return x / np.sqrt((x * x).mean(-1, keepdims=True) + epsilon) * weights[f"{name}.weight"]

    def by_head(x: Array) -> Array:  # key heads, the heads that share each, tokens, size
        return x.reshape(len(x), key_heads, -1, size).transpose(1, 2, 0, 3)

    def turn(x: Array) -> Array:
        a, b = x[..., : size // 2], x[..., size // 2 :]
        return np.concatenate([a * cos - b * sin, a * sin + b * cos], -1)

    states = []
    for i in range(sum(name.endswith("input_layernorm.weight") for name in weights)):
        states.append(x)
        y = norm(x, f"layers.{i}.input_layernorm")
        query, key, value = (by_head(linear(y, f"layers.{i}.self_attn.{c}_proj")) for c in "qkv")
        key, value = remember(cache, i, turn(key), value)
        heard = attend(turn(query), key, value, allowed, attention).transpose(2, 0, 1, 3)
        x = x + linear(heard.reshape(x.shape), f"layers.{i}.self_attn.o_proj")

        y = norm(x, f"layers.{i}.post_attention_layernorm")
        gate = linear(y, f"layers.{i}.mlp.gate_proj")
        gate = 0.5 * gate * (1 + np.tanh(0.5 * gate))  # SiLU: the gate times its logistic function
        x = x + linear(gate * linear(y, f"layers.{i}.mlp.up_proj"), f"layers.{i}.mlp.down_proj")
    return [*states, norm(x, "norm")]
