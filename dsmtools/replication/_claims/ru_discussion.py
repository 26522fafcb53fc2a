"""Rubin et al. (2014), section 4: the conjectures."""

import numpy as np

from dsmtools.languages.pair_design import PairDesign
from dsmtools.models.count import CountModel
from dsmtools.replication import rubin
from dsmtools.replication._claims.claim import Finding, claim, listed, two
from dsmtools.replication._claims.runs import Runs
from dsmtools.replication.verdicts import BAND, HIGH
from dsmtools.stages.regions import Fixed

_CHAPTER = "14_three_relations"


def _with_verbs(task: str) -> list[float]:
    """Return raw WW's mean score once a verb follows each pair, as in "pet dog chased".

    The paper does not say how verbs are chosen, so these are the two extremes: each A word has a
    verb of its own, or takes every verb alike.
    """
    model, scores = CountModel(Fixed("document"), "ww"), []
    for design in PairDesign.rubin():
        pairs = list(design.corpus())
        own = [[b, a, f"verb{a}"] for a, b in pairs]
        every = [[b, a, f"verb{other}"] for a, b in pairs for other in design.rows]
        scores.append([rubin.SCORES[task](model.fit(text), design) for text in (own, every)])
    return list(np.mean(scores, axis=0))


@claim(
    "ru-one-space",
    "4",
    _CHAPTER,
    "One set of similarities may not be enough to capture all three relations.",
    "None of the four models has three high scores, in any design or dimensionality.",
)
def _one_space(runs: Runs) -> Finding:
    weakest = runs.designs.groupby(["design", "structure", "dim"], dropna=False)["value"].min()
    return [bool(weakest.max() <= HIGH)], (
        f"Over {len(weakest)} spaces, the weakest of the three scores is at most "
        f"{two(weakest.max())}."
    )


@claim(
    "ru-wide-regions",
    "4",
    _CHAPTER,
    "Larger regions should let WW capture associativity, through third words that a pair shares "
    "(a conjecture).",
    "With a verb added to each pair of the nine designs, raw WW's mean associativity is high: "
    "(a) if each A word has its own verb, and (b) if all take the same verbs.",
)
def _wide_regions(runs: Runs) -> Finding:
    scores = _with_verbs("associativity")
    return [score > HIGH for score in scores], (
        f"From {two(runs.by_design('raw', 'WW', 'associativity').mean())}, it goes to "
        f"{listed(scores)}. The added word must carry information about the pair."
    )


@claim(
    "ru-wide-cost",
    "4",
    _CHAPTER,
    "Larger regions may harm the other relations (a conjecture).",
    "With a verb added to each pair, raw WW's substitutability or category score falls by more "
    "than 0.05: (a) if each A word has its own verb, and (b) if all take the same verbs.",
)
def _wide_cost(runs: Runs) -> Finding:
    falls = [
        runs.by_design("raw", "WW", task).mean() - np.array(_with_verbs(task))
        for task in ("substitutability", "categorical")
    ]
    return list(np.maximum(*falls) > BAND), (
        f"Substitutability falls by {listed(falls[0])}, and the category score by "
        f"{listed(falls[1])}."
    )
