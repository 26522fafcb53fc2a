"""Asr & Jones (2017), section 3.3: adding context vectors."""

from itertools import pairwise

import numpy as np
import pandas as pd

from dsmtools.replication._claims.claim import Finding, claim, listed, two
from dsmtools.replication._claims.runs import (
    COUNT,
    LARGEST,
    PARADIGMATIC,
    PUBLISHED,
    SYNTAGMATIC,
    TABLE_SIZES,
    TASKS,
    TEXTBOOK,
    Runs,
    winner,
)
from dsmtools.replication.verdicts import BAND, LOW, Estimate, every

_SIZES = (*TABLE_SIZES, LARGEST)


def _gains(runs: Runs, model: str, task: str, sizes: tuple[int, ...] = _SIZES) -> list[pd.Series]:
    """Return what w+c adds to the best gap, for each size and corpus."""
    return [runs.best(model, size, task, "w+c") - runs.best(model, size, task) for size in sizes]


def _means(gains: list[pd.Series]) -> str:
    return listed(gain.mean() for gain in gains)


@claim(
    "aj-wc-syn",
    "3.3, Figure 1",
    "06_context_vectors",
    "Adding context vectors helps both models at the syntagmatic task, and SGNS more.",
    "At 1K, 10K and 30K, both models gain, and SGNS gains more than PPMI+SVD.",
)
def _syntagmatic(runs: Runs) -> Finding:
    count, sgns = (_gains(runs, model, SYNTAGMATIC) for model in (COUNT, PUBLISHED))
    leads = [first - second for first, second in zip(sgns, count, strict=True)]
    return [Estimate.of(gain).above(0) for gain in count + sgns + leads], (
        f"PPMI+SVD gains {_means(count)}, and SGNS {_means(sgns)}."
    )


@claim(
    "aj-wc-size",
    "3.3, 3.4",
    "06_context_vectors",
    "With w+c, more text consistently raises the syntagmatic accuracy of SGNS, while that of SVD "
    "is tightly bounded.",
    "(a) SGNS gains from 1K to 30K, and (b) loses no more than 0.05 at any step of 1K, 5K, 10K and "
    "30K. (c) PPMI+SVD scores about the same at 1K and 30K.",
)
def _growth(runs: Runs) -> Finding:
    sgns = [runs.best(PUBLISHED, size, SYNTAGMATIC, "w+c") for size in sorted({5_000, *_SIZES})]
    count = [runs.best(COUNT, size, SYNTAGMATIC, "w+c") for size in (_SIZES[0], LARGEST)]
    tests = [
        Estimate.of(sgns[-1] - sgns[0]).above(0),
        every(Estimate.of(after - before).above(-BAND) for before, after in pairwise(sgns)),
        Estimate.of(count[1] - count[0]).between(-BAND, BAND),
    ]
    return tests, f"SGNS scores {_means(sgns)}. PPMI+SVD scores {_means(count)}."


@claim(
    "aj-wc-par-svd",
    "3.3, Figure 2",
    "06_context_vectors",
    "Adding context vectors significantly lowers the paradigmatic accuracy of SVD.",
    "At 1K, 10K and 30K, the best gap falls by more than 0.05.",
)
def _paradigmatic_count(runs: Runs) -> Finding:
    gains = _gains(runs, COUNT, PARADIGMATIC)
    return [Estimate.of(gain).below(-BAND) for gain in gains], f"It changes by {_means(gains)}."


@claim(
    "aj-wc-par-sgns",
    "3.3, Figure 2",
    "06_context_vectors",
    "Adding context vectors does not change the paradigmatic accuracy of SGNS dramatically, and "
    "raises it slightly.",
    "At 1K, 10K and 30K, the best gap rises, by less than a third of the scale.",
)
def _paradigmatic_sgns(runs: Runs) -> Finding:
    gains = _gains(runs, PUBLISHED, PARADIGMATIC)
    textbook = map(Estimate.of, _gains(runs, TEXTBOOK, PARADIGMATIC, TABLE_SIZES))
    return [Estimate.of(gain).between(0, LOW) for gain in gains], (
        f"It changes by {_means(gains)}, where PPMI+SVD changes by "
        f"{_means(_gains(runs, COUNT, PARADIGMATIC))}. For textbook SGNS the change at 1K and 10K "
        f"is {listed(textbook)}."
    )


def _shortfall(runs: Runs, model: str, measure: str = "gap") -> Estimate:
    """Return how far the best compromise stays below a model's best, on its worse task."""
    scores = [runs.scores(model, TABLE_SIZES[-1], task, measure) for task in TASKS]
    short = [table.rsub(winner(table), axis=0) for table in scores]
    choice = int(np.maximum(*(table.mean().to_numpy() for table in short)).round(9).argmin())
    return max(Estimate.of(table.iloc[:, choice]) for table in short)


@claim(
    "aj-both-tasks",
    "3.3, 4",
    "06_context_vectors",
    "SGNS can learn both tasks at once, while SVD gets better at one at the expense of the other.",
    "At 10K, one setting and representation scores about the same as the model's own best on both "
    "tasks: (a) for SGNS, (b) not for PPMI+SVD.",
)
def _both_tasks(runs: Runs) -> Finding:
    sgns, count, textbook = (_shortfall(runs, model) for model in (PUBLISHED, COUNT, TEXTBOOK))
    ranks = (_shortfall(runs, model, "auc").mean for model in (PUBLISHED, COUNT))
    return [sgns.below(BAND), count.above(BAND)], (
        f"On its worse task, the best compromise falls short by {sgns} for SGNS and by {count} for "
        f"PPMI+SVD. For textbook SGNS it is {textbook}. By AUC, which the paper does not use, the "
        f"first two are {listed(ranks)}."
    )


@claim(
    "aj-ceiling",
    "3.4",
    "07_space_compression",
    "With enough text and tuning, SVD has a lower ceiling than SGNS in both tasks.",
    "At 30K, the best gap over all settings and both representations is higher for SGNS, in each "
    "task.",
)
def _ceiling(runs: Runs) -> Finding:
    def lead(task: str, measure: str) -> Estimate:
        sgns, count = (winner(runs.scores(m, LARGEST, task, measure)) for m in (PUBLISHED, COUNT))
        return Estimate.of(sgns - count)

    gaps = [lead(task, "gap") for task in TASKS]
    alone = runs.best(PUBLISHED, LARGEST, PARADIGMATIC) - runs.best(COUNT, LARGEST, PARADIGMATIC)
    return [gap.above(0) for gap in gaps], (
        f"SGNS leads by {gaps[0]} (paradigmatic) and {gaps[1]} (syntagmatic). With w alone its "
        f"paradigmatic lead is {two(alone.mean())}. By AUC, which the paper does not use, the two "
        f"leads are {listed(lead(task, 'auc').mean for task in TASKS)}."
    )
