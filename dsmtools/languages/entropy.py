"""The exact entropy of a language's sentences, in bits."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import log

from scipy.special import entr

from dsmtools._utils import Array
from dsmtools.languages.boxes import Box
from dsmtools.languages.phrases import Node, Tree

MAX_STEPS = 5_000_000

# The boxes that a sentence's beginning can belong to, each with its share of the chance.
_Belief = tuple[tuple[int, float], ...]


def bits(chances: Array | Sequence[float]) -> float:
    """Return the entropy of one choice: the sum of -p log2 p."""
    return float(entr(chances).sum()) / log(2)


def of_boxes(boxes: Sequence[Box], distinct: bool) -> float:
    """Add up the entropy of a sentence's length, and then of each of its words in turn.

    A sentence in several boxes counts as one, so each beginning is followed until its boxes cannot
    overlap: they are `distinct`, or of one frame. Beginnings that leave one belief are merged.
    """
    ahead = [[bits(chances) for chances in box.chances] for box in boxes]
    beliefs: dict[_Belief, float] = {tuple(enumerate(box.chance for box in boxes)): 1.0}
    total, steps, place = 0.0, 0, -1  # The length comes first, at place -1.
    while beliefs:
        later: dict[_Belief, float] = defaultdict(float)
        for belief, chance in beliefs.items():
            for shares, times in _next(boxes, belief, place).items():
                p, frames = sum(x for _, x in shares), {boxes[i].frame for i, _ in shares}
                if distinct or len(frames) == 1:  # Choose a box, and then each word left in it.
                    words = sum(x * sum(ahead[i][place + 1 :]) for i, x in shares)
                    total += chance * times * (bits([x for _, x in shares]) + words)
                    continue
                total += chance * times * bits([p])
                if p > 0 and place + 1 < len(frames.pop()):
                    after = tuple((i, round(x / p, 13)) for i, x in shares)
                    if after not in later:  # Work is counted when it is found, to refuse early.
                        steps += sum(len(boxes[i].ids[place + 1]) for i, _ in shares)
                    later[after] += chance * times * p
                if steps > MAX_STEPS:
                    raise ValueError(
                        f"the frames overlap in so many ways that the exact entropy would take "
                        f"over {MAX_STEPS:,} steps; use fewer words, frames or held-out pairs"
                    )
        beliefs, place = later, place + 1
    return total


def _next(boxes: Sequence[Box], belief: _Belief, place: int) -> Counter[_Belief]:
    """Return each word's joint chance with the boxes at `place`, counting alike words together."""
    joint = defaultdict(list)
    for i, share in belief:
        box = boxes[i]
        if place < 0:
            joint[len(box.frame)].append((i, share))
            continue
        for word, p in zip(box.ids[place].tolist(), box.chances[place].tolist(), strict=True):
            joint[word].append((i, share * p))
    return Counter(map(tuple, joint.values()))


def of_derivations(tree: Tree, categories: Mapping[str, Array]) -> float:
    """Add up the entropy of every choice of rule and word, as often as it is expected."""
    choices = {node: [*rules.values()] for node, rules in tree.rules.items()}
    return sum(
        often * bits(choices[node] if node in choices else categories[node.name])
        for node, often in tree.expected.items()
    )


def is_deterministic(tree: Tree, categories: Mapping[str, Iterable[int]]) -> bool:
    """Tell whether the next word always settles the next part of a rule.

    Such a grammar, LL(1) once common beginnings are shared, has one derivation for each sentence.
    """
    first = {Node(name): frozenset(categories[name]) for name in tree.categories}
    for node, rules in tree.rules.items():
        first[node] = frozenset().union(*(first[rule[0]] for rule in rules))
    follow: dict[Node, set[int]] = defaultdict(set)
    for node in reversed(tree.rules):  # Wholes come before their parts.
        options: dict[tuple[Node, ...], set[tuple[Node, ...]]] = defaultdict(set)
        for rule in tree.rules[node]:
            for i in range(len(rule) + 1):
                options[rule[:i]].add(rule[i : i + 1])  # Empty where the rule ends.
        for beginning, parts in options.items():
            words = [first[part[0]] if part else follow[node] for part in parts]
            possible = set[int]().union(*words)
            if len(possible) < sum(map(len, words)):
                return False
            if beginning:
                follow[beginning[-1]] |= possible
    return True
