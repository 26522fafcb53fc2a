"""`dsmtools.models.glove.descend`, a pack of dimensions at a time.

It differs only in how a dot product is rounded. That sum has a fixed order, so processors agree.
"""

import numpy as np

from dsmtools._fast.compiled import PACK, clip, compiled, load, prefetch, root, store, total, zeros
from dsmtools._utils import Array

_AHEAD = 2  # cells


@compiled
def descend(vectors: Array, biases: Array, cells: Array, rate: float) -> None:
    """Take a step for each cell. Vectors are padded to whole packs with zeros, which stay zero."""
    width, zero, eta, limit = vectors.shape[2], zeros(PACK), np.float32(rate), np.float32(100)
    for t, cell in enumerate(cells):
        soon, products = cells[min(t + _AHEAD, len(cells) - 1)], zero
        for at in range(0, 2 * width, PACK):
            prefetch(vectors, 2 * width * soon.i + at)
            prefetch(vectors, 2 * width * soon.j + at)
        word, context = 2 * width * cell.i, 2 * width * cell.j
        for at in range(0, width, PACK):
            products = products + load(vectors, word + at, zero) * load(vectors, context + at, zero)
        error = cell.weight * (total(products) + biases[cell.i, 0] + biases[cell.j, 0] - cell.log)
        for at in range(0, width, PACK):
            w, c = load(vectors, word + at, zero), load(vectors, context + at, zero)
            for place, value, other in ((word + at, w, c), (context + at, c, w)):
                step = eta * clip(error * other, -limit, limit)
                squares = load(vectors, place + width, zero)
                store(vectors, place, value - step / root(squares))
                store(vectors, place + width, squares + step * step)
        for row in (cell.i, cell.j):
            biases[row, 0] -= error / np.sqrt(biases[row, 1])
            biases[row, 1] += error * error
