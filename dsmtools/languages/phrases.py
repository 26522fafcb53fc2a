"""Frames whose places can be phrases, which can hold phrases in turn.

Recursion is unrolled: a phrase becomes one `Node` for each depth that it has left. Everything is
then a finite sum over nodes, and needs no list of the sentences.
"""

from collections import defaultdict
from collections.abc import Mapping
from itertools import combinations, product
from math import fsum, prod
from typing import NamedTuple

import numpy as np

from dsmtools._utils import Array
from dsmtools.languages.definition import MAX_FRAMES, MAX_SLOTS, Frame, Rules


class Node(NamedTuple):
    """A phrase with room for `depth` levels of phrases inside it, or a category."""

    name: str
    depth: int = -1


class Tree:
    """The choices that make a sentence.

    Attributes
    ----------
    rules : dict
        For each phrase's node, its sequences of nodes with their chances. Parts come before
        wholes, so the last node is `root`, the sentence.
    expected : dict
        How often each node is expected to occur in a sentence.
    categories : list of str
        Those that some sentence can use.
    longest, listable
        The most words in a sentence, and whether the frames of categories are few and short.
    """

    def __init__(self, frames: Rules, phrases: Mapping[str, Rules], depth: int) -> None:
        written = {**phrases, "": frames}
        possible: dict[Node, dict[tuple[Node, ...], float]] = {}
        for left, name in [*product(range(depth), phrases), (depth, "")]:
            # A rule that would go too deep is dropped, and the others share its chance.
            kept = {
                tuple(Node(x, left - 1) if x in phrases else Node(x) for x in rule): weight
                for rule, weight in written[name].items()
                if all(x not in phrases or Node(x, left - 1) in possible for x in rule)
            }
            if kept:
                total = fsum(kept.values())
                possible[Node(name, left)] = {rule: x / total for rule, x in sorted(kept.items())}
        self.root, self.phrases = Node("", depth), tuple(phrases)
        if len(possible.get(self.root, ())) < len(frames):
            stuck = min(
                x for f in frames for x in f if x in phrases and (x, depth - 1) not in possible
            )
            raise ValueError(
                f"the phrase {stuck} cannot end within a depth of {depth}; "
                "raise depth, or give it a rule that holds no phrase"
            )
        self.expected: dict[Node, float] = defaultdict(float, {self.root: 1.0})
        for node in reversed(possible):
            for rule, chance in possible[node].items() if node in self.expected else ():
                for part in rule:
                    self.expected[part] += chance * self.expected[node]
        self.rules = {node: rules for node, rules in possible.items() if node in self.expected}
        self.categories = sorted(node.name for node in self.expected if node not in self.rules)
        length, ways = dict[Node, int](), dict[Node, int]()
        for node, rules in self.rules.items():
            length[node] = max(sum(length.get(x, 1) for x in rule) for rule in rules)
            ways[node] = min(sum(prod(ways.get(x, 1) for x in rule) for rule in rules), 10**9)
        self.longest = length[self.root]
        self.listable = ways[self.root] <= MAX_FRAMES and self.longest <= MAX_SLOTS

    def flat(self) -> Rules:
        """List every frame of categories with its chance. It must be `listable`."""
        made: dict[Node, Rules] = {Node(name): {(name,): 1.0} for name in self.categories}
        for node, rules in self.rules.items():
            made[node] = defaultdict(float)
            for rule, chance in rules.items():
                for parts in product(*(made[part].items() for part in rule)):
                    frames, chances = zip(*parts, strict=True)
                    made[node][sum(frames, ())] += chance * prod(chances)
        return dict(made[self.root])

    def meetings(self) -> set[Frame]:
        """Return the pairs of categories that fill two places of one rule.

        A phrase stands for the categories that its own rules name, and not for those of the
        phrases inside it, unless a rule names no category.
        """
        own = {Node(name): {name} for name in self.categories}
        pairs: set[Frame] = set()
        for node, rules in self.rules.items():
            own[node] = set()
            for rule in rules:
                heads = [part for part in rule if part not in self.rules] or rule
                own[node].update(*(own[part] for part in heads))
                pairs.update(*(product(own[a], own[b]) for a, b in combinations(rule, 2)))
        return pairs

    def draw(self, n: int, rng: np.random.Generator) -> tuple[Array, Array]:
        """Return `n` sentences as positions in `categories`, and where each sentence starts."""
        nodes = [*map(Node, self.categories), *sorted(self.rules)]
        number = {node: i for i, node in enumerate(nodes)}
        # A category's one rule is itself, so every symbol can be rewritten in every round.
        choices = [self.rules.get(node, {(node,): 1.0}) for node in nodes]
        rules = [[number[part] for part in rule] for choice in choices for rule in choice]
        lengths, parts = np.array([*map(len, rules)]), np.concatenate(rules)
        # Symbol i owns the stretch from i to i + 1, which its rules divide by their chances.
        ends = [i + np.append(np.cumsum([*x.values()])[:-1], 1) for i, x in enumerate(choices)]
        symbols, bounds = np.full(n, number[self.root]), np.arange(n + 1)
        while symbols.max() >= len(self.categories):
            luck = symbols + rng.random(len(symbols)) * (1 - 1e-9)
            chosen = np.searchsorted(np.concatenate(ends), luck, side="right")
            starts = np.concatenate([[0], np.cumsum(lengths[chosen])])
            shift = (np.cumsum(lengths) - lengths)[chosen] - starts[:-1]
            symbols = parts[np.repeat(shift, lengths[chosen]) + np.arange(starts[-1])]
            bounds = starts[bounds]
        return symbols, bounds
