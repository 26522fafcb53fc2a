"""The tasks of Asr & Jones (2017), which ask whether related words are more alike than the rest."""

import warnings
from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from dsmtools._utils import Array, checks
from dsmtools.evaluation.readouts import DECIMALS, Scored, matrix_of, padded_matrix
from dsmtools.languages.grammar import Grammar
from dsmtools.space import Space

MEASURES = ("gap", "auc")


class Task:
    """Pairs of words that a model should find alike, and pairs that it should not.

    Parameters
    ----------
    name : str
        What the task is called in tables.
    related : DataFrame
        A square matrix of booleans, labelled with words. Order within a pair does not matter.
    unrelated : DataFrame, optional
        The pairs to compare them with. By default, all other pairs of different words.

    Attributes
    ----------
    words : tuple of str
        The words that the task needs.
    counts : tuple of int
        How many related pairs there are, and how many unrelated ones.

    Examples
    --------
    >>> pets = Task.from_groups("pets", [["cat", "dog"], ["car"]])
    >>> space = Space(["cat", "dog", "car"], [[1, 0], [1, 0], [0, 1]])
    >>> pets, pets.score(space)
    (<Task pets: 1 related and 2 unrelated pairs>, 1.0)
    """

    def __init__(
        self, name: str, related: pd.DataFrame, unrelated: pd.DataFrame | None = None
    ) -> None:
        checks.instance("related", related, pd.DataFrame, "a DataFrame of booleans, with labels")
        self.name, self.words = name, tuple(related.index)
        marks = self._symmetric(related)
        others = ~marks if unrelated is None else self._symmetric(unrelated) & ~marks
        self._pairs = np.flatnonzero(np.triu(marks, 1)), np.flatnonzero(np.triu(others, 1))
        self.counts = len(self._pairs[0]), len(self._pairs[1])
        for kind, count in zip(("positive", "negative"), self.counts, strict=True):
            if not count:
                cause = "no two words are" if kind == "positive" else "all pairs of words are"
                raise ValueError(f"the {name} task has no {kind} pairs: {cause} related that way")

    def _symmetric(self, frame: pd.DataFrame) -> Array:
        marks = matrix_of(frame, self.words, "") > 0
        return np.asarray(marks | marks.T)

    @classmethod
    def from_groups(cls, name: str, groups: Iterable[Iterable[str]]) -> "Task":
        """Make a task in which two words are related if they share a group."""
        members = [list(dict.fromkeys(checks.words(group))) for group in groups]
        words = list(dict.fromkeys(word for group in members for word in group))
        related = pd.DataFrame(False, words, words)
        for group in members:
            related.loc[group, group] = True
        return cls(name, related)

    @classmethod
    def paradigmatic(cls, grammar: Grammar) -> "Task":
        """Words that share a category, against all other pairs."""
        return cls("paradigmatic", _checked(grammar).same_category())

    @classmethod
    def syntagmatic(cls, grammar: Grammar, readings: Mapping[str, str] | None = None) -> "Task":
        """Words that share a frame, against those that do not. Held-out pairs are left out.

        `Grammar.same_frame` explains `readings`.
        """
        allowed, held = _checked(grammar).same_frame(readings), grammar.held_out_pairs()
        return cls("syntagmatic", allowed & ~held, ~allowed & ~held)

    @classmethod
    def generalisation(cls, grammar: Grammar) -> "Task":
        """Held-out pairs, against pairs that no frame allows. Neither kind is in any corpus."""
        if not _checked(grammar).held_out:
            raise ValueError("the generalisation task has no positive pairs: none is held out")
        return cls("generalisation", grammar.held_out_pairs(), ~grammar.same_frame())

    @classmethod
    def all_for(cls, grammar: Grammar) -> list["Task"]:
        """Return the two tasks of the paper, and generalisation if some pairs are held out."""
        tasks = [cls.paradigmatic(grammar), cls.syntagmatic(grammar)]
        return [*tasks, cls.generalisation(grammar)] if grammar.held_out else tasks

    def score(self, space: Scored, measure: str = "gap", metric: str = "auto") -> float:
        """Measure how far the related pairs stand above the unrelated ones.

        Parameters
        ----------
        space : Space or DataFrame
            A space, or any labelled matrix such as ``space.associations()``. The two cells of a
            pair are averaged. A word that a space lacks brings a warning and counts against
            `coverage`. As in `sweep`, its similarity to all others is 0, or the mean distance.
        measure : {"gap", "auc"}
            "gap" is the mean similarity of related pairs minus that of the others. "auc" is the
            chance that a related pair outranks another one, with ties counting half. It ignores
            how spread out the space is, and chance level is 0.5.
        metric : str
            As for `Space.similarity`, or "association" for `Space.association`.
        """
        checks.choice("measure", measure, MEASURES)
        if not isinstance(space, Space):
            matrix = matrix_of(space, self.words, metric)
            return self.score_matrix((matrix + matrix.T) / 2, measure)
        if missing := [word for word in self.words if word not in space]:
            warnings.warn(
                f"the space lacks {len(missing):,} of the {len(self.words):,} words of the "
                f"{self.name} task, such as {missing[0]!r}; they count as like no other word",
                stacklevel=2,
            )
        return self.score_matrix(padded_matrix(space, self.words, metric), measure)

    def coverage(self, space: Space) -> float:
        """Return the share of the task's words that a space has."""
        return sum(word in space for word in self.words) / len(self.words)

    def score_matrix(self, matrix: Array, measure: str) -> float:
        """Return the `score` of a symmetric array that has a row for each of `words`."""
        related, others = (matrix.take(pairs) for pairs in self._pairs)
        if measure == "gap":
            return float(related.sum() / len(related) - others.sum() / len(others))
        related, others = np.sort(related.round(DECIMALS)), np.sort(others.round(DECIMALS))
        wins = others.searchsorted(related, "left") + others.searchsorted(related, "right")
        return float(wins.sum() / (2 * len(related) * len(others)))

    def __repr__(self) -> str:
        related, others = self.counts
        return f"<Task {self.name}: {related:,} related and {others:,} unrelated pairs>"


def paradigmatic(
    space: Scored, grammar: Grammar, measure: str = "gap", metric: str = "auto"
) -> float:
    """Score how alike the words of one category are; see `Task.score`.

    Here, in `syntagmatic` and in `generalisation`, the space must have every word of the grammar.

    Examples
    --------
    >>> from dsmtools import fit_exact
    >>> from dsmtools.replication.asr_jones import ppmi_svd
    >>> grammar = Grammar.elman()
    >>> round(paradigmatic(fit_exact(ppmi_svd(dim=9), grammar), grammar), 2)
    0.83
    """
    return _in_full(Task.paradigmatic(grammar), space, measure, metric)


def syntagmatic(
    space: Scored,
    grammar: Grammar,
    measure: str = "gap",
    metric: str = "auto",
    *,
    readings: Mapping[str, str] | None = None,
) -> float:
    """Score how alike the words of one frame are; see `Task.score` and `Grammar.same_frame`."""
    return _in_full(Task.syntagmatic(grammar, readings), space, measure, metric)


def generalisation(
    space: Scored, grammar: Grammar, measure: str = "gap", metric: str = "auto"
) -> float:
    """Score held-out pairs against pairs that no frame allows; see `Task.score`."""
    return _in_full(Task.generalisation(grammar), space, measure, metric)


def _in_full(task: Task, space: Scored, measure: str, metric: str) -> float:
    if isinstance(space, Space):
        for word in task.words:
            space.index(word)  # Its KeyError suggests near spellings.
    return task.score(space, measure, metric)


def _checked(grammar: Grammar) -> Grammar:
    checks.instance("grammar", grammar, Grammar, "a Grammar")
    return grammar
