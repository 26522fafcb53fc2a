"""A text as a model reads it: each token, with the token that it should predict."""

from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from math import ceil

import numpy as np

from dsmtools._utils import Array


class Stream:
    """Sentences that each begin by reading the end mark, and finish by predicting it.

    A network reads a *stretch* at a time: a sentence, or `length` tokens of a longer one.

    Examples
    --------
    >>> stream = Stream(np.array([1, 2, 3, 4]), np.array([0, 1, 4]), end=9, length=3)
    >>> stream.inputs.tolist(), stream.targets.tolist(), stream.positions.tolist()
    ([9, 1, 9, 2, 3, 4], [1, 9, 2, 3, 4, 9], [0, 1, 0, 1, 2, 0])
    """

    def __init__(self, tokens: Array, bounds: Array, end: int, length: int | None = None) -> None:
        self.inputs = np.insert(tokens, bounds[:-1], end)
        self.targets = np.insert(tokens, bounds[1:], end)
        starts = np.repeat(bounds[:-1] + np.arange(len(bounds) - 1), np.diff(bounds) + 1)
        self.positions = (np.arange(len(starts)) - starts) % (length or len(starts))
        self.bounds = np.append(np.flatnonzero(self.positions == 0), len(starts))

    def rows(self, width: int) -> Array:
        """Pack whole stretches into rows, in order. Give each cell's token, or -1 for padding."""
        starts = [0]
        for start, stop in pairwise(self.bounds.tolist()):
            if stop - starts[-1] > width:
                starts.append(start)
        cells = np.array(starts)[:, None] + np.arange(width)
        return np.where(cells < np.array([*starts[1:], len(self.inputs)])[:, None], cells, -1)

    @cached_property
    def originals(self) -> Array:
        """Each token's place in the first copy of its stretch. A grammar repeats itself a lot."""
        pairs, firsts = np.column_stack([self.inputs, self.targets]), dict[bytes, int]()
        stretches = pairwise(self.bounds.tolist())
        starts = [firsts.setdefault(pairs[a:b].tobytes(), a) for a, b in stretches]
        return np.repeat(starts, np.diff(self.bounds)) + self.positions

    def distinct(self, most: int) -> Iterator[Array]:
        """Yield the places of the `originals`, a stretch to a row, about `most` at a time."""
        starts, lengths = self.bounds[:-1], np.diff(self.bounds)
        for n in np.unique(lengths):
            cells = starts[(self.originals[starts] == starts) & (lengths == n), None] + np.arange(n)
            yield from np.array_split(cells, ceil(cells.size / max(most, n)))
