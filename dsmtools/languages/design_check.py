"""What in a grammar could mislead a comparison of models, found before any is trained."""

import copy
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dsmtools._utils import checks
from dsmtools.languages.grammar import Grammar

_SHOWN = 8


@dataclass(frozen=True)
class DesignCheck:
    """The findings of `check_design`.

    Attributes
    ----------
    both : list of pairs
        Pairs that are paradigmatic and syntagmatic at once, which confounds the two tasks.
    ambiguous : dict
        Words in several categories, with those categories.
    unused : list of str
        Words that no frame can produce.
    indistinguishable : list of tuples
        Groups of categories with the same words, or with the same contexts in the same
        proportions. No distributional model can tell them apart.
    order_only : list of tuples
        Groups of categories that look the same in a flat window, though not in whole sentences.
    frequencies : Series
        Each word's expected count in one sentence.
    depth : int or None
        If the frames were too many to list, the lower depth at which contexts were compared.
    """

    both: list[tuple[str, str]]
    ambiguous: dict[str, list[str]]
    unused: list[str]
    indistinguishable: list[tuple[str, ...]]
    order_only: list[tuple[str, ...]]
    frequencies: pd.Series
    depth: int | None = None

    @property
    def imbalance(self) -> float:
        """How many times more frequent the commonest word is than the rarest."""
        return float(self.frequencies.max() / self.frequencies.min())

    def to_frame(self) -> pd.DataFrame:
        """Return one row for each check, with the first few cases."""
        cases = {
            "pairs with both relations": ["–".join(pair) for pair in self.both],
            "ambiguous words": [f"{w} ({', '.join(c)})" for w, c in self.ambiguous.items()],
            "unused words": self.unused,
            "indistinguishable categories": [" = ".join(g) for g in self.indistinguishable],
            "categories alike in a flat window": [" = ".join(g) for g in self.order_only],
        }
        rows = {name: (len(found), _some(found)) for name, found in cases.items()}
        if self.depth:
            rows["depth to which contexts were compared"] = self.depth, "deeper frames are too many"
        often = self.frequencies.round(12)
        rare = int((often < often.max() / 10).sum())
        ratio = f"{often.idxmax()} is {self.imbalance:,.1f} times as frequent as {often.idxmin()}"
        even = often.max() == often.min()
        rows["words under a tenth of the top frequency"] = rare, "all are equal" if even else ratio
        table = pd.DataFrame.from_dict(rows, orient="index", columns=["found", "details"])
        return table.rename_axis("check")

    def __repr__(self) -> str:
        rows = self.to_frame().itertuples()
        return "\n".join(f"{name}: {found} ({details})" for name, found, details in rows)


def check_design(grammar: Grammar, window: int = 2) -> DesignCheck:
    """Look for confounds in a grammar.

    Parameters
    ----------
    grammar : Grammar
        The language.
    window : int
        The flat window that the models will use.

    Examples
    --------
    >>> check_design(Grammar.elman()).both
    [('man', 'woman'), ('cat', 'mouse')]
    """
    checks.whole("window", window)
    marks = np.triu(grammar.same_category().to_numpy() & grammar.same_frame().to_numpy())
    homes = defaultdict(list)
    for name, words in grammar.used.items():
        for word in words:
            homes[word].append(name)
    listed = dict.fromkeys(word for words in grammar.categories.values() for word in words)
    # Categories with the same words make the same contexts, whatever they are called.
    sets = {name: frozenset(words) for name, words in grammar.used.items()}

    # Held-out pairs are gaps for a model to bridge, not differences for it to find.
    listable = grammar.replace(held_out=())
    while not listable.listable:
        try:
            listable = listable.replace(depth=listable.depth - 1)
        except ValueError:
            raise ValueError("check_design cannot list the frames at any depth") from None
    in_sentences = {name: defaultdict[Any, float](float) for name in listable.used}
    in_windows = copy.deepcopy(in_sentences)
    for box in listable.parts("check_design"):
        slots = [sets[name] for name in box.frame]
        for i, name in enumerate(box.frame):
            in_sentences[name][*slots[:i], None, *slots[i + 1 :]] += box.chance
            for near in slots[max(0, i - window) : i] + slots[i + 1 : i + 1 + window]:
                in_windows[name][near] += box.chance
    twins = list(dict.fromkeys(_alike(in_sentences) + _groups(sets)))
    return DesignCheck(
        both=[(grammar.words[i], grammar.words[j]) for i, j in np.argwhere(marks)],
        ambiguous={word: names for word, names in homes.items() if len(names) > 1},
        unused=[word for word in listed if word not in homes],
        indistinguishable=twins,
        order_only=[group for group in _alike(in_windows) if group not in twins],
        frequencies=grammar.frequencies(),
        depth=listable.depth if listable.depth < grammar.depth and grammar.phrases else None,
    )


def _alike(contexts: Mapping[str, Mapping[Any, float]]) -> list[tuple[str, ...]]:
    """Group the categories that have the same contexts, in the same proportions."""
    keys = {}
    for name, chances in contexts.items():
        total = sum(chances.values())
        keys[name] = frozenset((x, round(chance / total, 9)) for x, chance in chances.items())
    return _groups(keys)


def _groups(keys: dict[str, frozenset]) -> list[tuple[str, ...]]:
    groups = defaultdict(list)
    for name, key in keys.items():
        groups[key].append(name)
    return [tuple(names) for names in groups.values() if len(names) > 1]


def _some(cases: list[str]) -> str:
    more = f"; and {len(cases) - _SHOWN:,} more" if len(cases) > _SHOWN else ""
    return "; ".join(cases[:_SHOWN]) + more or "none"
