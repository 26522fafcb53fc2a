"""Rubin et al. (2014), section 3.2: what SVD finds at each dimensionality."""

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from dsmtools.evaluation.designs import associativity
from dsmtools.evaluation.readouts import DECIMALS
from dsmtools.languages.pair_design import PairDesign
from dsmtools.models.count import CountModel
from dsmtools.replication._claims.claim import ROUNDING, Finding, claim, listed, two
from dsmtools.replication._claims.runs import Runs
from dsmtools.replication.verdicts import BAND, HIGH
from dsmtools.stages.reductions import SVD
from dsmtools.stages.regions import Fixed

_CHAPTER = "02_structure_and_svd"
# Published: the associativity of "dataset 2" after SVD of WD, by dimensionality.
_DATASET_2 = {2: 0.59, 4: 0.94, 5: 0.94}


def _cosines(design: PairDesign, structure: str, svd: SVD) -> pd.DataFrame:
    space = CountModel(Fixed("document"), structure, None, svd).fit(design.corpus())
    return space.similarities(design.words).round(DECIMALS)


@claim(
    "ru-wd-svd-subst",
    "3.2",
    _CHAPTER,
    "SVD lets WD capture substitutability. It does so in the first few dimensions, and captures "
    "associativity in higher ones.",
    "(a) The mean best substitutability is high. It peaks (b) never later than associativity, and "
    "(c) earlier in most designs.",
)
def _early_and_late(runs: Runs) -> Finding:
    early, late = (runs.by_dim("SVD", "WD", t) for t in ("substitutability", "associativity"))
    score, peaks = early.max(axis=1).mean(), early.idxmax(axis=1)
    delay = late.idxmax(axis=1) - peaks
    return [score > HIGH, bool((delay >= 0).all()), bool((delay > 0).mean() > 0.5)], (
        f"It reaches {two(score)}, at {peaks.min()} to {peaks.max()} dimensions. It peaks before "
        f"associativity in {(delay > 0).sum()} designs, with it in {(delay == 0).sum()} and after "
        f"it in {(delay < 0).sum()}."
    )


@claim(
    "ru-a3-b1",
    "3.2",
    _CHAPTER,
    "In the design of Figure 2, two dimensions of WD rank substitutability perfectly for all words "
    "but A3 and B1.",
    "The ranking differs from the true one (a) for A3 and B1, and (b) for no other word.",
)
def _exceptions(_: Runs) -> Finding:
    design = PairDesign.rubin()[0]
    ours, truth = _cosines(design, "WD", SVD(2)), design.js_similarity().round(DECIMALS)
    wrong = []
    for word, same in design.same_category().items():
        mates = same & (same.index != word)
        if (rankdata(ours[word][mates]) != rankdata(truth[word][mates])).any():
            wrong.append(word)
    return [{"A3", "B1"} <= set(wrong), set(wrong) <= {"A3", "B1"}], (
        f"It differs for {listed(wrong)}."
    )


@claim(
    "ru-dataset2",
    "3.2",
    "16_replication_report",
    "On dataset 2, WD's associativity is 0.59 at two dimensions, and 0.94 at four or five.",
    "The second design of Figure 3 gives all three figures, within 0.02.",
)
def _dataset2(runs: Runs) -> Finding:
    ours = runs.by_dim("SVD", "WD", "associativity")[list(_DATASET_2)]
    off = (ours - list(_DATASET_2.values())).abs()
    second, nearest = ours.T[2], off.dropna().max(axis=1).idxmin()
    # A cut through a tie has no one value, so it can neither confirm nor refute.
    test = False if (off.T[2] > 2 * ROUNDING).any() else None if second.isna().any() else True
    defined = (f"{two(score)} at {dim} dimensions" for dim, score in second.dropna().items())
    return [test], (
        f"It gives {listed(defined)}, and its cuts at {listed(second.index[second.isna()])} split "
        f"ties. Design {nearest} gives {listed(ours.T[nearest])}, so the paper may mean that one."
    )


@claim(
    "ru-wd-full-rank",
    "3.2",
    _CHAPTER,
    "WD regains associativity in higher dimensions because the reduced space approaches the "
    "original one.",
    "With all dimensions kept, mean associativity is about the same as for raw WD.",
)
def _full_rank(runs: Runs) -> Finding:
    scores = runs.by_dim("SVD", "WD", "associativity")
    full, raw = (
        scores.ffill(axis=1).iloc[:, -1].mean(),
        runs.by_design("raw", "WD", "associativity"),
    )
    ranks = scores.notna().iloc[:, ::-1].idxmax(axis=1)
    weighted = [
        associativity(_cosines(design, "WD", SVD(int(rank), eig=1)), design)
        for design, rank in zip(PairDesign.rubin(), ranks, strict=True)
    ]
    return [abs(full - raw.mean()) < BAND], (
        f"It is {two(full)}, against {two(raw.mean())}, for the unweighted singular vectors that "
        f"reproduce Table 3. Weighted by their singular values they give {two(np.mean(weighted))}, "
        "so the argument is right for that form of SVD."
    )


@claim(
    "ru-ww-svd-cat",
    "3.2",
    _CHAPTER,
    "SVD of WW recovers the categories perfectly, typically in two dimensions, and even for words "
    "such as sparrow and dog that share no context.",
    "At two dimensions, (a) the score rounds to 1.00 in every design, and (b) so does the cosine "
    "of sparrow and dog.",
)
def _categories(runs: Runs) -> Finding:
    perfect = runs.by_dim("SVD", "WW", "categorical")[2] > 1 - ROUNDING / 2
    cosine = _cosines(PairDesign.rubin()[0], "WW", SVD(2))["A1"]["A4"]
    return [bool(perfect.all()), cosine > 1 - ROUNDING / 2], (
        f"The score is perfect in {perfect.sum()} of {len(perfect)} designs, against a mean of "
        f"{two(runs.by_design('raw', 'WW', 'categorical').mean())} without SVD. The cosine is "
        f"{two(cosine)}."
    )


@claim(
    "ru-category-excludes",
    "3.2",
    _CHAPTER,
    "A space that scores 1 for categories scores 0 for substitutability, since all words of a "
    "category are then equally similar.",
    "Wherever WW scores 1 for categories, (a) the cosines within a category are equal, and (b) the "
    "substitutability of every word that has a true order to find is 0.",
)
def _excludes(runs: Runs) -> Finding:
    categories, scores = (runs.by_dim("SVD", "WW", t) for t in ("categorical", "substitutability"))
    designs, equal, zero, seen = PairDesign.rubin(), [], [], []
    for row, column in np.argwhere(categories == 1):
        design, score = designs[row], scores.to_numpy()[row, column]
        mates = design.same_category() & ~np.eye(len(design.words), dtype=bool)
        cosines = _cosines(design, "WW", SVD(int(scores.columns[column])))
        equal.append(cosines.where(mates).nunique().max() == 1)
        # The convention gives a point to each word whose true similarities are all equal.
        free = (design.js_similarity().round(DECIMALS).where(mates).nunique() == 1).mean()
        zero.append(np.isclose(score, free))
        seen.append(score)
    return [all(equal), all(zero)], (
        f"Of {len(seen)} such spaces, (a) is true in {sum(equal)} and (b) in {sum(zero)}. "
        "Strictly, the correlation is undefined. The convention that reproduces Table 3 gives a "
        f"mean of {two(np.mean(seen))}, from words whose true similarities are all equal."
    )


@claim(
    "ru-single-dim",
    "3.2",
    _CHAPTER,
    "No single dimensionality does as well as Table 3 at two tasks: substitutability and "
    "categories for WW, or associativity and substitutability for WD.",
    "For each structure, even if each design takes its own best compromise, the two mean scores "
    "together fall short of our Table 3 by more than its rounding, 0.01.",
)
def _single_dim(runs: Runs) -> Finding:
    short = []
    for structure, task in (("WW", "categorical"), ("WD", "associativity")):
        first, second = (runs.by_dim("SVD", structure, t) for t in (task, "substitutability"))
        short.append(first.max(axis=1) + second.max(axis=1) - (first + second).max(axis=1))
    ww, wd = (listed(x.index[x.round(DECIMALS) == 0]) for x in short)
    return [x.mean() > ROUNDING for x in short], (
        f"They fall short by {two(short[0].mean())} for WW and by {two(short[1].mean())} for WD. "
        f"Single designs can escape the trade: {ww} for WW, and {wd} for WD."
    )
