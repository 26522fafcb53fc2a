"""The three scores of Rubin et al. (2014): rank correlations with a pair design's truth."""

import numpy as np
import pandas as pd
import scipy

from dsmtools._utils import Array, checks
from dsmtools.evaluation.readouts import DECIMALS, Scored, matrix_of
from dsmtools.languages.pair_design import PairDesign

RELATIONS = ("associativity", "substitutability", "categorical")


def associativity(
    space: Scored, design: PairDesign, metric: str = "auto", undefined: str = "paper"
) -> float:
    """Rank the words of the other category by similarity, and compare with their PMI.

    The score is Spearman's correlation for each word, averaged over all words. Pairs that never
    occur tie for last.

    Parameters
    ----------
    space : Space or DataFrame
        A space, or any labelled matrix such as ``space.associations()``.
    design : PairDesign
        The truth.
    metric : str
        As for `Space.similarity`.
    undefined : {"paper", "skip"}
        A correlation with a constant is undefined. The published table comes out if two constants
        score 1, and one constant scores 0. "skip" leaves such words out of the mean, which is NaN
        if none is left.

    Examples
    --------
    >>> from dsmtools import VSM
    >>> design = PairDesign.rubin()[0]
    >>> round(associativity(VSM().fit(design.corpus()), design), 2)
    1.0
    """
    return _agreement(space, design, "associativity", metric, undefined)


def substitutability(
    space: Scored, design: PairDesign, metric: str = "auto", undefined: str = "paper"
) -> float:
    """Rank the other words of a word's category, and compare with `PairDesign.js_similarity`.

    The arguments are those of `associativity`.
    """
    return _agreement(space, design, "substitutability", metric, undefined)


def categorical(
    space: Scored, design: PairDesign, metric: str = "auto", undefined: str = "paper"
) -> float:
    """Rank all words, the word itself included, and compare with sharing its category.

    The arguments are those of `associativity`.
    """
    return _agreement(space, design, "categorical", metric, undefined)


def word_scores(
    space: Scored, design: PairDesign, relation: str, metric: str = "auto"
) -> pd.Series:
    """Return each word's rank correlation for one relation, or NaN where it is undefined.

    Examples
    --------
    >>> from dsmtools import VSM
    >>> design = PairDesign.rubin()[0]
    >>> word_scores(VSM().fit(design.corpus()), design, "associativity").round(2).unique().tolist()
    [1.0]
    """
    checks.choice("relation", relation, RELATIONS)
    return pd.Series(_correlations(space, design, relation, metric)[0], list(design.words))


def _agreement(
    space: Scored, design: PairDesign, relation: str, metric: str, undefined: str
) -> float:
    checks.choice("undefined", undefined, ("paper", "skip"))
    scores, by_convention = _correlations(space, design, relation, metric)
    kept = by_convention if undefined == "paper" else scores[~np.isnan(scores)]
    return float(kept.mean()) if len(kept) else np.nan


def _correlations(
    space: Scored, design: PairDesign, relation: str, metric: str
) -> tuple[Array, Array]:
    """Return every word's correlation, and the paper's score for each word that has partners."""
    checks.instance("design", design, PairDesign, "a PairDesign")
    same = design.same_category().to_numpy()
    if relation == "associativity":
        truth, compared = design.pmi().to_numpy(), ~same
    elif relation == "substitutability":
        truth, compared = design.js_similarity().to_numpy(), same & ~np.eye(len(same), dtype=bool)
    else:
        truth, compared = same, np.ones_like(same)
    both = np.array([matrix_of(space, list(design.words), metric), truth]).round(DECIMALS)
    if not compared.any():
        raise ValueError("the design has no pairs to compare: each category has one word")
    # All words are ranked in one call. Pairs that are not compared go last, and then count as 0.
    ranks = scipy.stats.rankdata(np.where(compared, np.nan_to_num(both), np.inf), axis=2)
    ranks = compared * (ranks - (compared.sum(axis=1, keepdims=True) + 1) / 2)
    spreads = np.linalg.norm(ranks, axis=2)
    with np.errstate(invalid="ignore"):
        scores = ranks.prod(axis=0).sum(axis=1) / spreads.prod(axis=0)
    by_convention = np.where(spreads.all(axis=0), scores, ~spreads.any(axis=0))
    return scores, by_convention[compared.any(axis=1)]
