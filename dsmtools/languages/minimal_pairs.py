"""Minimal pairs for agreement across relative clauses, and keeping them out of a corpus."""

from collections.abc import Iterable, Mapping
from itertools import product

import numpy as np
import pandas as pd

from dsmtools._utils import checks
from dsmtools.corpus import Corpus, generator, normal_form
from dsmtools.languages.definition import categories_of
from dsmtools.languages.grammar import Grammar

_OTHER = {"SG": "PL", "PL": "SG"}


def agreement_pairs(
    each: int = 16, clauses: int = 3, seed: int = 0, embedded: bool = False
) -> pd.DataFrame:
    """Draw subjects from `Grammar.elman_1991`, each with a verb that agrees and one that does not.

    Parameters
    ----------
    each : int
        How many pairs to draw for each shape, number of clauses and value of `attractor`. It must
        be even, since half have a singular subject, and at most 128. No beginning is repeated.
    clauses : int
        The most relative clauses in a subject, up to 10. A chain of n needs a grammar whose
        `depth` is 3n + 1, and a nest of n needs 2n + 1.
    seed : int
        Fixes the words.
    embedded : bool
        Put the subject inside another noun's clause (*girls who* boy who sees dogs *chases*), so
        that agreeing with the first word cannot pass. The grammar's `depth` must be 2 greater.

    Returns
    -------
    DataFrame
        `shape` is "chain" (*boys who chase cat who feeds girl*) or "nested" (*boys who cat who girl
        feeds chases*). `attractor` is True if every other noun has the other number than the
        subject, and False if all have the same. `beginning` is the subject with its `clauses`
        clauses, and `right` and `wrong` are the two forms of one verb.

    Examples
    --------
    >>> pairs = agreement_pairs(each=2, clauses=1)
    >>> len(pairs), list(pairs)
    (8, ['shape', 'clauses', 'attractor', 'beginning', 'right', 'wrong'])
    """
    checks.whole("each", each, maximum=128)
    checks.whole("clauses", clauses, maximum=10)
    if each % 2:
        raise ValueError(f"each must be even, so that half the subjects are singular, not {each}")
    words, rng, rows = _classes(), generator(seed), []
    kinds = product(range(1, clauses + 1), ["chain", "nested"], [False, True], _OTHER)
    for depth, shape, attractor, number in kinds:
        others = _OTHER[number] if attractor else number
        opening, verb = ([f"NOUN-{others}", "WHO"], "VERB") if embedded else ([], "INTRANS")
        frame = opening + _frame(shape, [number] + [others] * depth)
        beginnings: set[str] = set()
        while len(beginnings) < each // 2:
            beginnings.add(" ".join(rng.choice(words[name]) for name in frame))
        verbs = list(zip(*(words[f"{verb}-{n}"] for n in (number, _OTHER[number])), strict=True))
        for beginning in sorted(beginnings):
            rows.append((shape, depth, attractor, beginning, *verbs[rng.integers(len(verbs))]))
    columns = ["shape", "clauses", "attractor", "beginning", "right", "wrong"]
    return pd.DataFrame(rows, columns=columns)


def _classes() -> dict[str, tuple[str, ...]]:
    """Return the categories of Elman (1991), with the verbs that can take an object as one."""
    words = dict(Grammar.elman_1991().categories)
    for number in _OTHER:
        words[f"VERB-{number}"] = words.pop(f"TRANS-{number}") + words.pop(f"EITHER-{number}")
    return words


def _frame(shape: str, numbers: list[str]) -> list[str]:
    """Return the categories of a noun phrase whose nouns have these numbers, in order."""
    first, *rest = numbers
    if not rest:
        return [f"NOUN-{first}"]
    if shape == "chain":
        return [f"NOUN-{first}", "WHO", f"VERB-{first}", *_frame(shape, rest)]
    return [f"NOUN-{first}", "WHO", *_frame(shape, rest), f"VERB-{rest[0]}"]


def hold_out(
    corpus: Corpus, phrases: Iterable[str], categories: Mapping[str, Iterable[str]] | None = None
) -> Corpus:
    """Drop every sentence that holds the pattern of one of `phrases`, at any place.

    In a pattern, a word stands for all that share one of `categories` with it, or else for itself.
    Otherwise a model that has grouped its words could still pass a test from memory. By default,
    the words of `Grammar.elman_1991` have their categories if the corpus has no other words, and
    its verbs that can take an object count as alike. ``{}`` holds out word for word.

    Examples
    --------
    >>> corpus = Corpus(["old cats sleep", "old dogs eat", "old cat sleeps"])
    >>> list(hold_out(corpus, ["old cats"], {"PLURAL": ["cats", "dogs"]}))
    [['old', 'cat', 'sleeps']]
    """
    listed = [normal_form(phrase).split() for phrase in checks.words(phrases)]
    if not all(listed):
        raise ValueError("a phrase to hold out must have a word in it")
    if categories is None:
        categories = _classes() if {*corpus.words} <= {*Grammar.elman_1991().words} else {}
    groups = list(categories_of(categories).values()) if categories else []
    patterns = {
        tuple(frozenset([word]).union(*(x for x in groups if word in x)) for word in phrase)
        for phrase in listed
    }
    sentence = np.repeat(np.arange(len(corpus)), np.diff(corpus.bounds()))
    ends, found = corpus.bounds()[sentence + 1], np.zeros(len(corpus), bool)
    ids = {word: i for i, word in enumerate(corpus.words)}
    for pattern in patterns:
        starts = np.flatnonzero(np.arange(len(ends)) + len(pattern) <= ends)
        for offset, words in enumerate(pattern):
            fits = np.isin(corpus.tokens[starts + offset], [ids.get(word, -1) for word in words])
            starts = starts[fits]
        found[sentence[starts]] = True
    if found.all():
        raise ValueError("every sentence holds one of the phrases, so none would be left")
    return corpus.keep(~found[sentence], "hold_out", phrases=len(listed))
