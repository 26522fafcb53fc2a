"""`dsmtools.models.sgns.model.descend`, compiled. Every sum has a fixed order, so processors agree.

Each kernel takes one gradient step for each pair, in place. Pair t has the word ``words[t]``,
the true context ``targets[0, t]`` and the negative samples ``targets[1:, t]``. W and C have the
axes word, dimension and model. A model with fewer dimensions is padded with zeros, which stay zero.
"""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np
from numba import njit

from dsmtools._fast.compiled import (
    PACK,
    aligned_zeros,
    clip,
    compiled,
    load,
    prefetch,
    store,
    total,
    zeros,
)
from dsmtools._utils import Array

f32 = np.float32
_AHEAD = 4  # pairs
_inlined = njit(error_model="numpy", forceinline=True)


class Lanes:
    """The weights of models that differ only in dim and neg, laid out for the kernel that suits."""

    def __init__(self, starts: Sequence[Array], negs: Sequence[int], large: bool) -> None:
        dims = [start.shape[1] for start in starts]
        self.kernel, length, width = abreast, max(dims), len(dims) + -len(dims) % PACK
        if len(dims) == 1:
            self.kernel = partial(alone, 0 if large else length)
            length, width = length + -length % PACK, 1
        self.W, self.C = (aligned_zeros(len(starts[0]), length, width) for _ in "WC")
        self.w, self.takes = aligned_zeros(length, width), aligned_zeros(max(negs) + 1, width)
        lanes = np.argsort(np.argsort(np.negative(negs), kind="stable"))
        self.places = [np.s_[:, :dim, lane] for dim, lane in zip(dims, lanes, strict=True)]
        for place, lane, start, neg in zip(self.places, lanes, starts, negs, strict=True):
            self.W[place], self.takes[: neg + 1, lane] = start, 1

    def descend(self, words: Array, targets: Array, rates: Array) -> None:
        """Take a step for each pair, in every model."""
        self.kernel(self.W, self.C, self.w, words, np.ascontiguousarray(targets), rates, self.takes)

    def weights(self) -> list[tuple[Array, Array]]:
        """Return a copy of each model's W and C."""
        return [(self.W[at].astype(float), self.C[at].astype(float)) for at in self.places]


@_inlined
def sigmoid(x: Any) -> Any:
    """1 / (1 + exp(-x)) to within 5e-5, as a ratio of polynomials, for a number or a pack."""
    h = clip(x * f32(0.5), f32(-4.97), f32(4.97))
    s = h * h
    top = f32(135135) + s * (f32(17325) + s * (f32(378) + s))
    bottom = f32(135135) + s * (f32(62370) + s * (f32(3150) + s * f32(28)))
    return f32(0.5) + f32(0.5) * h * top / bottom


@compiled
def abreast(
    W: Array, C: Array, w: Array, words: Array, targets: Array, rates: Array, takes: Array
) -> None:
    """Train a multiple of `PACK` models, a pack at a time, each to the last bit as if `alone`.

    ``takes[j, m]`` is 1 if model m uses target j, and the models are in order of falling `neg`.
    `w` is room for one row of W.
    """
    dim, lanes = W.shape[1], W.shape[2]
    size, zero = dim * lanes, zeros(PACK)
    for t in range(len(words)):
        word, rate = words[t] * size, rates[t]
        for m in range(0, lanes, PACK):
            for d in range(dim):
                store(w, d * lanes + m, load(W, word + d * lanes + m, zero))
        for j in range(len(targets)):
            if j > 0 and targets[j, t] == targets[0, t]:
                continue
            target, label = targets[j, t] * size, f32(j == 0)
            for m in range(0, lanes, PACK):
                if not takes[j, m]:
                    break
                dot = zero
                for d in range(dim):
                    at = d * lanes + m
                    dot = dot + load(w, at, zero) * load(C, target + at, zero)
                g = load(takes, j * lanes + m, zero) * rate * (label - sigmoid(dot))
                for d in range(dim):
                    at = d * lanes + m
                    c = load(C, target + at, zero)
                    store(W, word + at, load(W, word + at, zero) + g * c)
                    store(C, target + at, c + g * load(w, at, zero))


@_inlined
def _dot(few: int, w: Array, C: Array, target: int) -> Any:
    if few:
        dot = zeros(1)
        for d in range(few):
            dot = dot + load(w, d, dot) * load(C, target * len(w) + d, dot)
        return total(dot)
    sums = zero = zeros(PACK)
    for at in range(0, len(w), PACK):
        sums = sums + load(w, at, zero) * load(C, target * len(w) + at, zero)
    return total(sums)


@compiled
def alone(
    few: int, W: Array, C: Array, w: Array, words: Array, targets: Array, rates: Array, dots: Array
) -> None:
    """Train one model, a pack of dimensions at a time. `dots` is room for a pair's dot products.

    A model that could train `abreast` must sum in that order: `few` is its dim, and otherwise 0.
    """
    dim, zero = len(w), zeros(PACK)
    for t in range(len(words)):
        word, soon = words[t] * dim, min(t + _AHEAD, len(words) - 1)
        for at in range(0, dim, PACK):
            prefetch(W, words[soon] * dim + at)
            store(w, at, load(W, word + at, zero))
        # All dot products come first, so that none waits for the update before it.
        for j in range(len(targets)):
            dots[j, 0] = _dot(few, w, C, targets[j, t])
        for j in range(len(targets)):
            if j > 0 and targets[j, t] == targets[0, t]:
                continue
            for earlier in range(1, j):
                if targets[earlier, t] == targets[j, t]:  # Drawn twice, so its vector has moved.
                    dots[j, 0] = _dot(few, w, C, targets[j, t])
            g = rates[t] * (f32(j == 0) - sigmoid(dots[j, 0]))
            target, later = targets[j, t] * dim, targets[j, soon] * dim
            for at in range(0, dim, PACK):
                prefetch(C, later + at)
                c = load(C, target + at, zero)
                store(W, word + at, load(W, word + at, zero) + g * c)
                store(C, target + at, c + g * load(w, at, zero))
