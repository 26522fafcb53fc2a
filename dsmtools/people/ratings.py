"""Score a space against people's ratings of word pairs."""

import os
import re
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dsmtools import datasets
from dsmtools._utils.output import listed
from dsmtools.evaluation.readouts import compare_each, rows_of
from dsmtools.io.norms import read_ratings
from dsmtools.people.items import (
    Columns,
    Data,
    ItemTask,
    Score,
    as_score,
    built_in,
    name_of,
    spearman,
    take_scoring,
)
from dsmtools.space import Space


class PairTask(ItemTask):
    """Rated pairs as a task for `sweep` or `ItemTask.compare`. The measure is Spearman's ``rho``.

    If over a tenth of the rows repeat a pair, as with a row for each rater, each pair gets its mean
    rating. A published set that repeats a pair or two is scored as published.

    Parameters
    ----------
    ratings : str, path, DataFrame or list of (word, word, rating)
        "wordsim353", "wordsim353-sim", "wordsim353-rel", "simlex999", "men", a file for
        `read_ratings`, or the pairs themselves.
    name : str, optional
        By default, the name of the file or of the built-in ratings.
    **reading
        The options of `read_ratings`.

    Examples
    --------
    >>> PairTask("simlex999")
    <PairTask simlex999: 999 pairs>
    """

    unit, cluster, has_rivals, limit = "pairs", "pair", False, 1.0

    def __init__(self, ratings: Data, name: str | None = None, **reading: Any) -> None:
        table = _read(ratings, **reading)
        first, second = (table[key].str.casefold() for key in ("word1", "word2"))
        pair = (first + " " + second).where(first < second, second + " " + first)
        if pair.duplicated().mean() > 0.1:
            # The two orders stay apart, since association has a direction, but are drawn together.
            rows = table.assign(pair=pair).groupby(["word1", "word2"], sort=False)
            table = rows.agg({"rating": "mean", "pair": "first"}).reset_index()
        super().__init__(table, name or name_of(ratings, "ratings"))

    def item_scores(self, space: Space, metric: str) -> Columns:
        """Return each pair's rating and similarity."""
        pairs = self.items
        first, second = (rows_of(space.words, pairs[key]) for key in ("word1", "word2"))
        similarity = compare_each(space, first, second, metric)
        return {"rating": pairs["rating"].to_numpy(), "similarity": similarity}

    def measures(self, scores: Columns) -> Columns:
        """Return rho, with a warning if it is undefined."""
        rho = spearman(scores["rating"], scores["similarity"])
        if rho.ndim < 2 and np.isnan(rho).any():  # Resamples have two dimensions.
            same = "rating" if np.ptp(scores["rating"]) == 0 else "similarity"
            count = scores["rating"].shape[-1]
            problem = f"rho is undefined: every covered pair ({count:,}) has the same {same}"
            warnings.warn(problem, stacklevel=2)
        return {"rho": rho}

    def uncovered(self) -> str:
        """Say what is wrong when no pair is covered."""
        tagged = bool(re.search(r".[-_/]\w{1,5}$", self.words[0]))
        remedy = "; to drop any parts of speech, use drop_tags=True or --drop-tags"
        return super().uncovered() + remedy * tagged


def evaluate_pairs(space: Space, ratings: Data = "wordsim353", **options: Any) -> Score:
    """Score rated pairs, with the options of `PairTask` and `ItemTask.evaluate`.

    Examples
    --------
    >>> space = Space(["cat", "dog", "car"], [[4, 3], [3, 4], [0, -1]])
    >>> evaluate_pairs(space, [("cat", "dog", 9), ("cat", "car", 2), ("cat", "yak", 6)])
    Score(measure='rho', value=1.0, interval=(-1.0, 1.0), covered=2, total=3)
    """
    return PairTask.run(space, ratings, **options)


def compare_pairs(
    first: Space, second: Space, ratings: Data = "wordsim353", **options: Any
) -> Score:
    """Find how much better one space fits the ratings than another, on the pairs both cover.

    The measures are the ``difference`` in rho, with a paired interval, and the ``first`` and
    ``second`` space's rho. The options are those of `evaluate_pairs`.

    Examples
    --------
    >>> good = Space(["cat", "dog", "car"], [[4, 3], [3, 4], [0, -1]])
    >>> bad = Space(["cat", "car", "dog"], good.vectors)
    >>> compare_pairs(good, bad, [("cat", "dog", 9), ("cat", "car", 2)]).difference
    2.0
    """
    scoring = take_scoring(options)
    task = PairTask(ratings, **options)
    table = task.compare({"second": second, "first": first}, **scoring)[::-1]
    table = table.assign(measure=table.pop("space"))
    ends = {"value": "difference", "low": "difference_low", "high": "difference_high"}
    lead = table[:1].assign(measure="difference", **{x: table[y] for x, y in ends.items()})
    return as_score(pd.concat([lead, table], ignore_index=True).iloc[:, :-3], task.items)


def covered_pairs(ratings: Data, words: Iterable[str]) -> pd.DataFrame:
    """Keep the pairs within a vocabulary, so that several spaces can sit the same test.

    Examples
    --------
    >>> covered_pairs("wordsim353", ["cat", "tiger"])
       word1  word2  rating
    0  tiger    cat    7.35
    1  tiger  tiger   10.00
    """
    pairs, vocabulary = _read(ratings), list(words)
    first, second = (rows_of(vocabulary, pairs[key]) for key in ("word1", "word2"))
    return pairs[(first >= 0) & (second >= 0)].reset_index(drop=True)


def _read(ratings: Data, **reading: Any) -> pd.DataFrame:
    if (table := built_in(ratings, *datasets.RATINGS)) is not ratings:
        return pd.DataFrame(table)
    if not isinstance(ratings, str | os.PathLike):
        return read_ratings(pd.DataFrame(ratings), **reading)
    if not Path(ratings).expanduser().exists():
        known = listed(datasets.RATINGS)
        raise FileNotFoundError(f"there is no ratings file {ratings}; built in are {known}")
    return read_ratings(ratings, **reading)
