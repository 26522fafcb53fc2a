"""Tests of free association, priming, multiple choice and category structure."""

from typing import Any

import numpy as np
import pandas as pd

from dsmtools._utils import Array, progress_bar
from dsmtools.evaluation.readouts import compare_each, compare_in_turn, margin, rows_of
from dsmtools.io.norms import read_associations, read_categories, read_choices, read_priming
from dsmtools.people.items import Columns, Data, ItemTask, Score, built_in, name_of, spearman
from dsmtools.space import Space

_RIVALS = 40_000  # at a time, so that millions of vectors are never copied at once


class AssociationTask(ItemTask):
    """Rank each cue's strongest response among all of a space's other words, where 1 is best.

    The measures are ``median_rank`` and ``mrr``, the mean of 1 / rank, which a sweep reports.
    Words that tie in the space share the mean of their ranks, so a space that tells no words apart
    is at chance. If several responses are equally strong, the cue gets the mean rank of those that
    the space has. A cue is covered if the space has it and a strongest response.

    Parameters
    ----------
    norms, **reading
        As for `read_associations`, or "wordnet-pairs".
    name : str, optional
        By default, the file's name.
    """

    unit, word_columns, cluster, swept = "cues", "cue|response", "cue", "mrr"

    def __init__(self, norms: Data, name: str | None = None, **reading: Any) -> None:
        table = read_associations(built_in(norms, "wordnet-pairs"), **reading)
        # A cue may be asked once for each relation.
        keys = [key for key in ("cue", "relation") if key in table]
        top = table[table["strength"] == table.groupby(keys)["strength"].transform("max")]
        top = top.drop_duplicates([*keys, "response"]).sort_values("response", kind="stable")
        top = top.assign(item=top.groupby(keys).ngroup())
        self._pairs = top[["item", "cue", "response"]].to_dict("list")
        items = top.drop_duplicates("item").sort_values("item").drop(columns="item")
        super().__init__(items, name or name_of(norms, "associations"))

    def item_scores(self, space: Space, metric: str) -> Columns:
        """Return each cue's rank."""
        cues, responses = (rows_of(space.words, self._pairs[key]) for key in ("cue", "response"))
        known = (cues >= 0) & (responses >= 0) & (cues != responses)
        owners = np.array(self._pairs["item"])[known]
        ranks = _ranks(space, cues[known], responses[known], metric)
        count = len(self.items)
        with np.errstate(invalid="ignore"):
            return {"rank": np.bincount(owners, ranks, count) / np.bincount(owners, None, count)}

    def measures(self, scores: Columns) -> Columns:
        """Return the median rank and the mean reciprocal rank."""
        ranks = scores["rank"]
        return {"median_rank": np.median(ranks, axis=-1), "mrr": (1 / ranks).mean(axis=-1)}


def _ranks(space: Space, cues: Array, responses: Array, metric: str) -> Array:
    wanted = compare_each(space, cues, responses, metric)
    # A rival that ties passes one of these two limits, and so counts half.
    limits = wanted[:, None] + margin(wanted)[:, None] * [-1, 1]
    ahead = np.zeros(len(cues))
    for start in range(0, len(space), _RIVALS):
        rows = compare_in_turn(space, cues, slice(start, start + _RIVALS), metric)
        for i, rivals in enumerate(progress_bar("Ranking", rows, " cues")):
            for own in (cues[i] - start, responses[i] - start):
                if 0 <= own < len(rivals):
                    rivals[own] = -np.inf
            ahead[i] += np.count_nonzero(rivals > limits[i, :, None]) / 2
    return ahead + 1


def evaluate_associations(space: Space, norms: Data, **options: Any) -> Score:
    """Score free association, with the options of `AssociationTask` and `ItemTask.evaluate`.

    With ``metric="association"``, words are ranked by `Space.association` from the cue.

    Examples
    --------
    >>> import pandas as pd
    >>> space = Space(["cat", "dog", "car"], [[4, 3], [3, 4], [0, -1]])
    >>> norms = pd.DataFrame({"cue": ["cat", "dog", "yak"], "response": ["dog", "car", "cat"]})
    >>> score = evaluate_associations(space, norms)
    >>> score.median_rank, score.covered, score.total
    (1.5, 2, 3)
    """
    return AssociationTask.run(space, norms, **options)


class PrimingTask(ItemTask):
    """Compare each target with its related prime and with an unrelated one.

    The measure ``priming`` is the mean of related minus unrelated. If the items have people's
    effects, ``rho`` is Spearman's correlation with them, and ``human`` is their mean. Items with a
    relation are also scored by relation. If they name no unrelated primes, a target's baseline is
    its mean over the primes of other targets, as if those were dealt out again at random.

    Parameters
    ----------
    items, **reading
        As for `read_priming`.
    name : str, optional
        By default, the file's name.
    """

    word_columns, cluster = "prime|target|unrelated", "target"

    def __init__(self, items: Data, name: str | None = None, **reading: Any) -> None:
        super().__init__(read_priming(items, **reading), name or name_of(items, "priming"))
        self.has_rivals = "unrelated" not in self.items

    def item_scores(self, space: Space, metric: str) -> Columns:
        """Return each item's related minus unrelated, and people's effect."""
        items = self.items
        primes, targets = (rows_of(space.words, items[key]) for key in ("prime", "target"))
        if "unrelated" in items:
            base = compare_each(space, rows_of(space.words, items["unrelated"]), targets, metric)
        else:
            base = _other_primes(space, primes, targets, metric)
        scores = {"priming": compare_each(space, primes, targets, metric) - base}
        return scores | ({"effect": items["effect"].to_numpy()} if "effect" in items else {})

    def measures(self, scores: Columns) -> Columns:
        """Return the mean priming and, if there are people's effects, its fit to them."""
        found = {"priming": scores["priming"].mean(axis=-1)}
        if "effect" in scores:
            found["rho"] = spearman(scores["priming"], scores["effect"])
            found["human"] = scores["effect"].mean(axis=-1)
        return found


def _other_primes(space: Space, primes: Array, targets: Array, metric: str) -> Array:
    """Average each target over the known primes that are neither paired with it nor itself."""
    pool = np.unique(primes[primes >= 0])
    known = np.flatnonzero(targets >= 0)
    sums, counts = np.zeros((2, len(known)))
    compared = compare_in_turn(space, pool, targets[known], metric)
    for prime, values in zip(pool, compared, strict=True):
        others = ~np.isin(targets[known], [prime, *targets[primes == prime]])
        sums, counts = sums + values * others, counts + others
    means = np.full(len(targets), np.nan)
    means[known] = sums / np.where(counts, counts, np.nan)
    return means


def evaluate_priming(space: Space, items: Data, **options: Any) -> Score:
    """Score priming, with the options of `PrimingTask` and `ItemTask.evaluate`.

    Examples
    --------
    >>> import pandas as pd
    >>> space = Space(["cat", "dog", "car"], [[4, 3], [3, 4], [0, -1]])
    >>> items = pd.DataFrame({"prime": ["cat"], "target": ["dog"], "unrelated": ["car"]})
    >>> evaluate_priming(space, items).priming
    1.76
    """
    return PrimingTask.run(space, items, **options)


class ChoiceTask(ItemTask):
    """Answer each question with the option that is nearest to its word.

    The measure is ``accuracy``, beside the ``chance`` level. If the answer ties for first place,
    it earns what a guess among the tied options would. A question is covered if the space has its
    word and all of its options.

    Parameters
    ----------
    questions, **reading
        As for `read_choices`, or "wordnet-choices".
    name : str, optional
        By default, the file's name.
    """

    unit, word_columns = "questions", r"word|answer|foil\d+"
    cluster, has_rivals = "word", False

    def __init__(self, questions: Data, name: str | None = None, **reading: Any) -> None:
        table = read_choices(built_in(questions, "wordnet-choices"), **reading)
        super().__init__(table, name or name_of(questions, "choices"))

    def item_scores(self, space: Space, metric: str) -> Columns:
        """Return the credit for each question, and what a guess would earn."""
        options = self.items.filter(regex="^(answer|foil)").to_numpy()
        words = np.repeat(rows_of(space.words, self.items["word"]), options.shape[1])
        values = compare_each(space, words, rows_of(space.words, options.ravel()), metric)
        values = np.where(options == "", -np.inf, values.reshape(options.shape))
        best = values.max(axis=1, keepdims=True)
        tied = values >= best - margin(best)
        with np.errstate(invalid="ignore"):  # An unknown word makes this 0 / 0.
            return {"correct": tied[:, 0] / tied.sum(axis=1), "chance": 1 / (options != "").sum(1)}

    def measures(self, scores: Columns) -> Columns:
        """Return the accuracy and the chance level."""
        return {"accuracy": scores["correct"].mean(-1), "chance": scores["chance"].mean(-1)}


def evaluate_choices(space: Space, questions: Data = "wordnet-choices", **options: Any) -> Score:
    """Score multiple choice, with the options of `ChoiceTask` and `ItemTask.evaluate`.

    Examples
    --------
    >>> import pandas as pd
    >>> space = Space(["cat", "dog", "car"], [[4, 3], [3, 4], [0, -1]])
    >>> quiz = pd.DataFrame({"word": ["cat"], "answer": ["dog"], "foil1": ["car"]})
    >>> score = evaluate_choices(space, quiz)
    >>> score.accuracy, score.chance
    (1.0, 0.5)
    """
    return ChoiceTask.run(space, questions, **options)


class CategoryTask(ItemTask):
    """Compare each member of a category with its fellows and with the test's other words.

    ``accuracy`` is how often the nearest of these is a fellow, with ties shared, beside its
    ``chance`` level. ``auc`` is the chance that a fellow is nearer than an outsider, with ties
    counting half. A word that shares another category with the member is neither. A member is
    covered if the space has it, a fellow and an outsider. Members are not independent, so whole
    categories are resampled, and an interval needs ten.

    Parameters
    ----------
    members, **reading
        As for `read_categories`, or "wordnet-categories".
    name : str, optional
        By default, the file's name.
    """

    unit, group, cluster = "members", "category", "category"

    def __init__(self, members: Data, name: str | None = None, **reading: Any) -> None:
        table = read_categories(built_in(members, "wordnet-categories"), **reading)
        super().__init__(table, name or name_of(members, "categories"))

    def item_scores(self, space: Space, metric: str) -> Columns:
        """Return each member's credit, its area under the curve and what a guess would earn."""
        items = self.items
        rows, categories = rows_of(space.words, items["word"]), pd.factorize(items["category"])[0]
        known = np.flatnonzero(rows >= 0)
        pool, places = np.unique(rows[known], return_inverse=True)
        belongs = np.zeros((categories.max() + 1, len(pool)), bool)
        belongs[categories[known], places] = True
        scores = np.full((len(items), 3), np.nan)
        compared = compare_in_turn(space, rows[known], pool, metric)
        for item, place, values in zip(known, places, compared, strict=True):
            fellows = values[belongs[categories[item]] & (pool != rows[item])]
            others = np.sort(values[~belongs[belongs[:, place]].any(axis=0)])
            if len(fellows) and len(others):
                rivals = np.concatenate([fellows, others])
                nearest = rivals >= rivals.max() - margin(rivals.max())
                wins = others.searchsorted(fellows + margin(fellows) * [[-1], [1]])
                credit = nearest[: len(fellows)].sum() / nearest.sum()
                scores[item] = credit, wins.mean() / len(others), len(fellows) / len(rivals)
        return dict(zip(("correct", "auc", "chance"), scores.T, strict=True))

    def measures(self, scores: Columns) -> Columns:
        """Return the accuracy, the mean area under the curve and the accuracy's chance level."""
        names = {"accuracy": "correct", "auc": "auc", "chance": "chance"}
        return {name: scores[key].mean(axis=-1) for name, key in names.items()}

    def uncovered(self) -> str:
        """Say what is wrong when no member is covered."""
        return (
            f"none of the {len(self.items):,} members is covered: the space must have two words "
            "of one category and a word of another"
        )


def evaluate_categories(
    space: Space, members: Data = "wordnet-categories", **options: Any
) -> Score:
    """Score categories, with the options of `CategoryTask` and `ItemTask.evaluate`.

    Examples
    --------
    >>> space = Space(["cat", "dog", "car"], [[4, 3], [3, 4], [0, -1]])
    >>> members = pd.DataFrame({"category": ["pet", "pet", "vehicle"], "word": space.words})
    >>> score = evaluate_categories(space, members)
    >>> score.accuracy, score.covered, score.total
    (1.0, 2, 3)
    """
    return CategoryTask.run(space, members, **options)
