"""Rubin et al. (2014), section 3.2: Table 3, and what it shows."""

import numpy as np
import pandas as pd

from dsmtools.languages.pair_design import PairDesign
from dsmtools.models.classic import VSM
from dsmtools.replication import rubin
from dsmtools.replication._claims.claim import ROUNDING, Finding, claim, listed, two
from dsmtools.replication._claims.runs import Runs
from dsmtools.replication.verdicts import HIGH, LOW

_CHAPTER = "02_structure_and_svd"
_FAILURES = ("WW", "associativity"), ("WD", "categorical")
_SUCCESSES = (
    ("raw", "WD", "associativity"),
    ("raw", "WW", "substitutability"),
    ("SVD", "WD", "substitutability"),
    ("SVD", "WW", "categorical"),
)


def _perfect(scores: pd.Series) -> Finding:
    perfect = scores > 1 - ROUNDING / 2
    return [bool(perfect.all())], (f"It does in {perfect.sum()} of {len(scores)} designs.")


@claim(
    "ru-table3",
    "3.2, Table 3",
    _CHAPTER,
    "The twelve rank correlations of Table 3.",
    "Each cell is within 0.02 of ours, with the SVD cut only between unequal singular values.",
)
def _table3(runs: Runs) -> Finding:
    cells = rubin._cells(runs.designs)
    near = (cells["ours"] - cells["paper"]).abs() <= 2 * ROUNDING
    others = (
        f"{x['reduction']} of {x['structure']}, {x['task']} ({two(x['ours'])}; paper "
        f"{two(x['paper'])})"
        for x in cells[~near].to_dict("records")
    )
    tied = cells.loc[~near, "cell"].isin(rubin.ILL_DEFINED).sum()
    return near.tolist(), (
        f"{near.sum()} of {len(near)} cells are. The others are {listed(others)}. Of these, "
        f"{tied} are not well defined, as they depend on cuts through tied singular values."
    )


@claim(
    "ru-wd-assoc",
    "3.2",
    _CHAPTER,
    "Raw WD captures associativity perfectly.",
    "The score rounds to 1.00 in every design.",
)
def _wd_associativity(runs: Runs) -> Finding:
    return _perfect(runs.by_design("raw", "WD", "associativity"))


@claim(
    "ru-ww-subst",
    "3.2",
    _CHAPTER,
    "Raw WW captures substitutability perfectly.",
    "The score rounds to 1.00 in every design.",
)
def _ww_substitutability(runs: Runs) -> Finding:
    return _perfect(runs.by_design("raw", "WW", "substitutability"))


@claim(
    "ru-wd-zero",
    "3.2",
    _CHAPTER,
    "In raw WD, two different words of one category always have a cosine of zero.",
    "Every such cosine is zero, in every design.",
)
def _wd_zero(runs: Runs) -> Finding:
    cosines = np.concatenate(
        [
            VSM().fit(d.corpus()).similarities(d.words).to_numpy()[np.triu(d.same_category(), 1)]
            for d in PairDesign.rubin()
        ]
    )
    score = runs.by_design("raw", "WD", "substitutability").mean()
    return [not cosines.any()], (
        f"{(cosines == 0).sum()} of {len(cosines)} are. A rank correlation with a constant is "
        f"undefined, so raw WD's substitutability of {two(score)} reflects only a convention."
    )


@claim(
    "ru-svd-keeps",
    "3.2",
    _CHAPTER,
    "At its best dimensionality, SVD costs WD little associativity and WW little substitutability.",
    "Both mean scores are still high after SVD.",
)
def _svd_keeps(runs: Runs) -> Finding:
    before, after = (
        [runs.by_design(reduction, *cell[1:]).mean() for cell in _SUCCESSES[:2]]
        for reduction in ("raw", "SVD")
    )
    return [score > HIGH for score in after], f"They go from {listed(before)} to {listed(after)}."


@claim(
    "ru-failures",
    "3.2, 4",
    _CHAPTER,
    "With or without SVD, WW never captures associativity and WD never captures categories.",
    "Each of the two scores is low in every design, raw and at every dimensionality.",
)
def _failures(runs: Runs) -> Finding:
    highest = [max(runs.by_design(r, *cell).max() for r in ("raw", "SVD")) for cell in _FAILURES]
    return [score < LOW for score in highest], f"The highest scores anywhere are {listed(highest)}."


@claim(
    "ru-metrics",
    "3.1.2, footnote 2",
    "16_replication_report",
    "The broad trends are the same for the cosine, city-block and correlation metrics.",
    "Under each metric: raw WD beats raw WW at associativity and loses at substitutability; SVD "
    "raises WD's substitutability and WW's category score; and the two failures stay low.",
)
def _metrics(runs: Runs) -> Finding:
    tests, reduced = [], []
    for table in (
        runs.designs,
        rubin.scores(metric="cityblock"),
        rubin.scores(metric="correlation"),
    ):
        x = rubin._cells(table).set_index(["reduction", "structure", "task"])["ours"]
        tests += [
            x["raw", "WD", "associativity"] > x["raw", "WW", "associativity"],
            x["raw", "WW", "substitutability"] > x["raw", "WD", "substitutability"],
            x["SVD", "WD", "substitutability"] > x["raw", "WD", "substitutability"],
            x["SVD", "WW", "categorical"] > x["raw", "WW", "categorical"],
            *(max(x["raw", *cell], x["SVD", *cell]) < LOW for cell in _FAILURES),
        ]
        reduced.append(x["SVD", "WD", "substitutability"])
    return tests, (
        f"{sum(tests)} of these {len(tests)} comparisons come out so. Their sizes vary: after SVD, "
        f"WD's substitutability is {listed(reduced)} under the three metrics."
    )


@claim(
    "ru-consistent",
    "3.2, footnote 6",
    _CHAPTER,
    "The results are highly consistent over the nine designs.",
    "Each main result holds in every design. High: raw WD's associativity, raw WW's "
    "substitutability, and after SVD, WD's substitutability and WW's category score. Low: the two "
    "failures.",
)
def _consistent(runs: Runs) -> Finding:
    scores = {cell: runs.by_design(*cell) for cell in _SUCCESSES}
    met = {cell: values > HIGH for cell, values in scores.items()}
    for cell in _FAILURES:
        scores["SVD", *cell] = runs.by_design("SVD", *cell)
        met["SVD", *cell] = scores["SVD", *cell].clip(runs.by_design("raw", *cell)) < LOW
    misses = [
        f"{cell[0]} of {cell[1]}, {cell[2]}, design {design} ({two(score)})"
        for cell, passed in met.items()
        for design, score in scores[cell][~passed].items()
    ]
    cases = sum(map(len, met.values()))
    return [bool(passed.all()) for passed in met.values()], (
        f"{cases - len(misses)} of {cases} cases come out so. Exceptions: {listed(misses)}."
    )
