"""A language as a few boxes, so that it can be counted and sampled without being listed.

A box is every sentence that takes one word from each of some sets. A frame is a box. Taking away a
held-out pair, or the sentences of another frame, leaves smaller boxes.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from itertools import permutations, product
from math import prod
from typing import NamedTuple

import numpy as np

from dsmtools._utils import Array
from dsmtools.corpus import Corpus
from dsmtools.languages.definition import Frame
from dsmtools.stages.regions import Region, Window
from dsmtools.stages.structures import word_by_word

MAX_BOXES = 20_000
Sets = tuple[frozenset[int], ...]
#: The sentences that have one of these words in each of these slots.
Hole = dict[int, frozenset[int]]


class Box(NamedTuple):
    """Sentences of one frame: their total chance, and each slot's word ids and chances."""

    frame: Frame
    chance: float
    ids: list[Array]
    chances: list[Array]


def weighted_boxes(
    frames: Mapping[Frame, float],
    weights: Mapping[str, Mapping[int, float]],
    held_out: Sequence[tuple[int, int]],
    by_frame: bool,
) -> list[Box]:
    """Return boxes whose chances sum to 1. Unless `by_frame`, no sentence is in two of them."""

    @cache
    def slot(category: str, words: frozenset[int]) -> tuple[float, Array, Array]:
        raw = np.array([weights[category][i] for i in sorted(words)])
        return float(raw.sum()), np.array(sorted(words)), raw / raw.sum()

    members = {name: frozenset(words) for name, words in weights.items()}
    boxes: list[Box] = []
    earlier: list[Sets] = []
    # A sentence that fits two frames goes to the heavier one, whatever the order of the file.
    for frame in sorted(frames, key=lambda frame: (-frames[frame], frame)):
        whole = tuple(members[name] for name in frame)
        holes = [dict(enumerate(x)) for x in earlier if len(x) == len(frame) and not by_frame]
        for (a, b), (i, j) in product(held_out, permutations(range(len(frame)), 2)):
            if a in whole[i] and b in whole[j]:
                holes.append({i: frozenset([a]), j: frozenset([b])})
        parts = [whole]
        for hole in holes:
            parts = [rest for part in parts for rest in _minus(part, hole)]
            if len(boxes) + len(parts) > MAX_BOXES:
                raise ValueError(
                    f"held-out pairs and overlapping frames split the language into more than "
                    f"{MAX_BOXES:,} parts; hold out fewer pairs, or use shorter frames"
                )
        earlier.append(whole)
        weighed = (zip(*map(slot, frame, part), strict=True) for part in parts)
        own = [Box(frame, prod(sums), [*ids], [*chances]) for sums, ids, chances in weighed]
        scale = frames[frame] / (sum(box.chance for box in own) if by_frame and own else 1)
        boxes += [box._replace(chance=box.chance * scale) for box in own]
    total = sum(box.chance for box in boxes)
    return [box._replace(chance=box.chance / total) for box in boxes]


def draw(boxes: list[Box], n: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Return the word ids of `n` random sentences, and where each sentence starts."""
    which = _pick(np.array([box.chance for box in boxes]), rng.random(n))
    bounds = np.concatenate([[0], np.cumsum(np.array([len(box.frame) for box in boxes])[which])])
    luck, tokens = rng.random(bounds[-1]), np.empty(bounds[-1], np.int32)
    cuts = np.cumsum(np.bincount(which, minlength=len(boxes)))[:-1]
    for box, starts in zip(boxes, np.split(bounds[np.argsort(which)], cuts), strict=True):
        for slot, (ids, chances) in enumerate(zip(box.ids, box.chances, strict=True)):
            tokens[starts + slot] = ids[_pick(chances, luck[starts + slot])]
    return tokens, bounds


def expected_counts(boxes: list[Box], region: Region, words: int, sides: int) -> Array:
    """Return the mean counts of one sentence, by word, side and context word."""
    counts = np.zeros((words, sides, words))
    # Counting one sentence of distinct words shows what each pair of places adds.
    adds = {
        n: word_by_word(Corpus([[f"{i:02}" for i in range(n)]]), region).toarray()
        for n in {len(box.frame) for box in boxes}
    }
    for box in boxes:
        pairs = adds[len(box.frame)]
        for i, column in np.argwhere(pairs):
            side, j = divmod(column, len(box.frame))
            cells = np.outer(box.chance * pairs[i, column] * box.chances[i], box.chances[j])
            counts[:, side][np.ix_(box.ids[i], box.ids[j])] += cells
    if not isinstance(region, Window):  # A repeated word counts once on the diagonal.
        np.fill_diagonal(counts[:, 0], counts[:, 0].diagonal() / 2)
    return counts


def _pick(chances: Array, luck: Array) -> Array:
    return np.searchsorted(np.cumsum(chances)[:-1], luck, side="right")


def _minus(box: Sets, hole: Hole) -> list[Sets]:
    """Split the sentences outside `hole` by the first slot in which they leave it."""
    for i, words in hole.items():
        if words.isdisjoint(box[i]):
            return [box]
    shared = [words & hole[i] if i in hole else words for i, words in enumerate(box)]
    return [(*shared[:i], rest, *box[i + 1 :]) for i in sorted(hole) if (rest := box[i] - hole[i])]
