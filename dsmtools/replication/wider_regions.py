"""The conjecture of Rubin et al. (2014) that larger regions let WW capture associativity."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from dsmtools._utils import Array, checks
from dsmtools.corpus import generator
from dsmtools.languages.pair_design import PairDesign
from dsmtools.replication.rubin import SCORES
from dsmtools.replication.shared import experiment
from dsmtools.space import Space


def with_verbs(design: PairDesign, chances: Array, tokens: int) -> Space:
    """Return the expected WW rows of a design's words, if `tokens` verbs follow every pair.

    `chances` holds P(verb | A word), with a row for each A word. A B word meets the verbs of the
    A words that it occurs with, as *pet* meets *chased* in "pet dog chased".
    """
    pairs = design.pairs / design.pairs.sum(axis=1, keepdims=True)
    rows, columns = pairs.shape
    a_words = [np.zeros((rows, rows)), pairs, tokens * chances]
    b_words = [pairs.T, np.zeros((columns, columns)), tokens * pairs.T @ chances]
    return Space(design.words, np.block([a_words, b_words]))


@experiment
def scores(
    designs: int = 20, words: int = 6, added: Sequence[int] = (1, 2, 4, 8), seed: int = 0
) -> pd.DataFrame:
    """Score raw WW on random designs, as a region takes in more of the verbs after each pair.

    Parameters
    ----------
    designs, words : int
        How many designs, and how many words in each category. There are as many verbs.
    added : list of int
        How many verbs a region takes in. 0 and 1 are always included.
    seed : int
        Fixes the designs, and which A words share verbs.

    Returns
    -------
    DataFrame
        The ``value`` for each ``design``, ``task``, size of ``region`` and kind of ``verbs``.
        Each A word takes one "private" verb, or two "shared" ones that others may take too, or,
        as a control, all verbs alike ("unrelated").
    """
    checks.whole("designs", designs)
    checks.whole("words", words, minimum=2)
    counts = sorted({0, 1, *added})
    checks.whole("added", counts[0], minimum=0)
    rng, rows = generator(seed), []
    for number in range(designs):
        design = PairDesign.random(words, words, seed=int(rng.integers(2**31)))
        kinds = {
            "private": np.eye(words),
            "shared": rng.permuted(np.tile((np.arange(words) < 2) / 2, (words, 1)), axis=1),
            "unrelated": np.full((words, words), 1 / words),
        }
        for verbs, chances in kinds.items():
            for tokens in counts:
                space = with_verbs(design, chances, tokens)
                for task, score in SCORES.items():
                    rows.append((number, verbs, 2 + tokens, task, score(space, design)))
    return pd.DataFrame(rows, columns=["design", "verbs", "region", "task", "value"])
