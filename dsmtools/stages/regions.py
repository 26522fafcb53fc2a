"""Stage 1, the encoding region: which tokens count as having occurred together."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal, TypeAlias

import numpy as np

from dsmtools._utils import Array, checks
from dsmtools._utils.checks import Checked
from dsmtools.corpus import Corpus, Unit


class _Spans(Checked):
    spans: Callable[[Corpus], tuple[Array, Array]]

    def texts(self, corpus: Corpus) -> list[list[str]]:
        """Return the words of each region."""
        spans = zip(*self.spans(corpus), strict=True)
        return [[corpus.words[i] for i in corpus.tokens[start:stop]] for start, stop in spans]


@dataclass(frozen=True)
class Fixed(_Spans):
    """Each sentence, paragraph or document is one region.

    Examples
    --------
    >>> Fixed("sentence").texts(Corpus(["a b c", "d e"]))
    [['a', 'b', 'c'], ['d', 'e']]
    """

    unit: Unit = "document"

    def spans(self, corpus: Corpus) -> tuple[Array, Array]:
        """Return where each region starts and stops in ``corpus.tokens``."""
        bounds = corpus.bounds(self.unit)
        return bounds[:-1], bounds[1:]


@dataclass(frozen=True)
class Sliding(_Spans):
    """Every run of `size` tokens is one region.

    Runs cross sentences but stay `within` a document, unless told otherwise. A document shorter
    than `size` is one region.

    Examples
    --------
    >>> Sliding(3).texts(Corpus(["a b c d"]))
    [['a', 'b', 'c'], ['b', 'c', 'd']]
    """

    size: Annotated[int, 2]
    within: Unit = "document"

    def spans(self, corpus: Corpus) -> tuple[Array, Array]:
        """Return where each region starts and stops in ``corpus.tokens``."""
        before, after = room(corpus.bounds(self.within))
        starts = np.flatnonzero((after >= self.size - 1) | (before == 0))
        return starts, starts + np.minimum(after[starts] + 1, self.size)


@dataclass(frozen=True)
class Window(Checked):
    """The `size` words on either side of each target word.

    Parameters
    ----------
    size : int
        How far the window reaches.
    ramped : bool
        Give a word d places away the weight ``size - d + 1`` in place of 1.
    direction : {"both", "left", "right", "separate"}
        Which side counts. "separate" gives each word two columns, one for each side.
    within : {"sentence", "paragraph", "document"}
        The boundary that the window does not cross.

    Examples
    --------
    >>> [Window(3, ramped=True).weight(distance) for distance in (1, 2, 3)]
    [3, 2, 1]
    """

    size: int
    ramped: bool = False
    direction: Literal["both", "left", "right", "separate"] = "both"
    within: Unit = "sentence"

    def __post_init__(self) -> None:
        super().__post_init__()
        checks.whole("window", self.size)

    def weight(self, distance: int) -> float:
        """Return what a word `distance` places from the target adds to a count."""
        return self.size - distance + 1 if self.ramped else 1

    def reach(self, corpus: Corpus) -> int:
        """Return the greatest distance that occurs, which a short text limits."""
        return min(self.size, int(np.diff(corpus.bounds(self.within)).max()) - 1)

    def neighbours(self, corpus: Corpus) -> Iterator[tuple[Array, int]]:
        """Yield, for each distance, the positions that have a token that far to their right."""
        _, after = room(corpus.bounds(self.within))
        for distance in range(1, self.reach(corpus) + 1):
            yield np.flatnonzero(after >= distance), distance


Region: TypeAlias = Fixed | Sliding | Window


def as_window(window: int | Window) -> Window:
    """Read a plain number as word2vec's window: ramped, and inside a sentence."""
    return window if isinstance(window, Window) else Window(window, ramped=True)


def room(bounds: Array) -> tuple[Array, Array]:
    """Return how many tokens of its own unit stand before and after each token."""
    lengths = np.diff(bounds).astype(np.int32)
    before = np.arange(bounds[-1], dtype=np.int32)
    before -= np.repeat(bounds[:-1].astype(np.int32), lengths)
    return before, np.repeat(lengths - 1, lengths) - before
