"""What all tests made of items share: coverage, one bootstrap, one comparison, one sweep task."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, TypeAlias, final

import numpy as np
import pandas as pd

from dsmtools import datasets
from dsmtools._utils import Array, FileName, checks, progress_bar
from dsmtools.corpus import generator
from dsmtools.evaluation.readouts import DECIMALS, cut_to, shared_words
from dsmtools.space import Space
from dsmtools.stages.metrics import METRICS

Columns: TypeAlias = Mapping[str, Array]
Data: TypeAlias = FileName | pd.DataFrame | Sequence[Any]
_FEWEST = 10  # with fewer units, a bootstrap interval is far too narrow
_CELLS = 200_000  # resamples are drawn in blocks of about this many items


@dataclass(frozen=True)
class Score:
    """How one space did on an `ItemTask`. Each measure is an attribute too, as in ``.accuracy``.

    Attributes
    ----------
    measure, value, interval
        The test's main measure, its value and its 95% bootstrap interval.
    covered, total : int
        How many items the space could answer, and how many there are.
    table : DataFrame
        The value, low, high, covered and total of each measure, for "all" items and each group.
    items : DataFrame
        Every item with its own scores, which are NaN if it is not covered.
    """

    measure: str
    value: float
    interval: tuple[float, float]
    covered: int
    total: int
    table: pd.DataFrame = field(repr=False, compare=False)
    items: pd.DataFrame = field(repr=False, compare=False)

    @property
    def pairs(self) -> pd.DataFrame:
        """The `items`, when they are rated pairs."""
        return self.items

    def __getattr__(self, name: str) -> float:
        table = vars(self).get("table")  # It is absent while a copy is being made.
        if table is None or name not in set(table["measure"]):
            raise AttributeError(f"this score has no measure {name!r}")
        return float(table.loc[table["measure"] == name, "value"].iloc[0])


class ItemTask(ABC):
    """A test whose items are scored one by one. It can be one of the tasks of a `sweep`.

    A subclass gives `item_scores` and `measures`. An item with an unknown word is left out and
    counted. Words are looked up as written, then regardless of case.

    Attributes
    ----------
    name : str
        What the task is called in tables.
    """

    #: What the items are called in messages.
    unit: ClassVar[str] = "items"
    #: The columns of `items` that hold words.
    word_columns: ClassVar[str] = "word.*"
    #: The column of `items`, if they have it, by which scores are broken down.
    group: ClassVar[str] = "relation"
    #: A column of `items` whose equal values are resampled together, as they are not independent.
    cluster: ClassVar[str | None] = None
    #: Whether an item's score depends on which other words the space has.
    has_rivals = True
    #: The bound of the measures, if they have one. With too few items, the interval runs to it.
    limit: ClassVar[float] = np.nan
    #: The measure that `score` returns, of which more is better. By default, the first.
    swept: ClassVar[str | None] = None

    def __init__(self, items: pd.DataFrame, name: str) -> None:
        self.name = name
        self._items = items.to_dict("list")  # Plain data, by which a sweep's cache knows the task.

    @property
    def items(self) -> pd.DataFrame:
        """A new table with a row for each item."""
        return pd.DataFrame(self._items)

    @property
    def words(self) -> tuple[str, ...]:
        """The words that the task uses."""
        cells = self.items.filter(regex=f"^({self.word_columns})$").to_numpy().ravel()
        return tuple(dict.fromkeys(filter(None, cells)))

    @abstractmethod
    def item_scores(self, space: Space, metric: str) -> Columns:
        """Return arrays with a number for each item. NaN in any means that it is not covered."""

    @abstractmethod
    def measures(self, scores: Columns) -> Columns:
        """Sum up covered items' scores along the last axis. The main measure comes first."""

    def units(self) -> Array:
        """Number what each item rests on, with a column for each way in which items share it."""
        items = self.items
        labels = items.get(self.cluster, items.index)
        return np.asarray(pd.factorize(labels, sort=True)[0][:, None])

    def marks(self, space: Space, metric: str = "auto") -> dict[str, Array]:
        """Return the `item_scores`, or refuse a space that covers no item."""
        checks.instance("space", space, Space, "a Space, as a model's fit returns")
        metric = space.metric_for(metric).replace("city-block", "cityblock")
        checks.choice("metric", metric, (*METRICS, "association"))
        marks = dict(self.item_scores(space, metric))
        self._covered([marks])
        return marks

    def totals(self, marks: Sequence[Columns]) -> tuple[list[float], float]:
        """Score some spaces' `marks` on the items that all cover, and give those items' share."""
        known = self._covered(marks)
        covered = ({key: x[known].round(DECIMALS) for key, x in one.items()} for one in marks)
        found = map(self.measures, covered)
        return [float(x[self.swept or next(iter(x))]) for x in found], float(known.mean())

    @final
    def score(self, space: Space, metric: str = "auto") -> float:
        """Return one measure on the covered items, with no interval. More is always better."""
        return self.totals([self.marks(space, metric)])[0][0]

    def evaluate(
        self, space: Space, metric: str = "auto", *, resamples: int = 1_000, seed: int = 0
    ) -> Score:
        """Score a space. Intervals span the middle 95% of a measure over resamples of the items.

        Parameters
        ----------
        space : Space
            The vectors to score.
        metric : str
            As for `Space.similarity`, or "association" for `Space.association`.
        resamples, seed : int
            The size and the seed of the bootstrap.
        """
        scores = self.marks(space, metric)
        table = self._table({"": scores}, resamples, seed).drop(columns="space")
        return as_score(table, self.items.assign(**scores))

    def compare(
        self,
        spaces: Mapping[str, Space],
        metric: str = "auto",
        *,
        resamples: int = 1_000,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Score several named spaces on the items that all cover, among the words that all have.

        Returns
        -------
        DataFrame
            `Score.table` for each ``space``. ``difference`` is its value minus the first space's,
            with an interval from ``difference_low`` to ``difference_high``. Each resample scores
            all spaces on the same items, so the luck of the draw largely cancels.
        """
        named = spaces.values() if isinstance(spaces, Mapping) else ()
        if not named or not all(isinstance(space, Space) for space in named):
            raise ValueError('spaces must be a dict that names each Space, as in {"a": a, "b": b}')
        if self.has_rivals:
            shared = shared_words(space.words for space in named)
            spaces = {name: cut_to(space, shared) for name, space in spaces.items()}
        marks = {name: self.marks(space, metric) for name, space in spaces.items()}
        return self._table(marks, resamples, seed)

    def uncovered(self) -> str:
        """Say what is wrong when no item is covered."""
        return (
            f"none of the {len(self.items):,} {self.unit} is covered: each needs a word outside "
            f"the vocabulary; the test starts with {' and '.join(map(repr, self.words[:2]))}"
        )

    def _covered(self, scores: Sequence[Columns]) -> Array:
        known = ~np.isnan([x for columns in scores for x in columns.values()]).any(axis=0)
        if not known.any():
            raise ValueError(self.uncovered())
        return np.asarray(known)

    def _table(self, scores: Mapping[str, Columns], resamples: int, seed: int) -> pd.DataFrame:
        checks.whole("resamples", resamples)
        items, units, listed = self.items, self.units(), list(scores.values())
        known = self._covered(listed)
        # Rounded, or noise would break ties, such as those between words paired with themselves.
        stacked = {key: np.round([x[key] for x in listed], DECIMALS) for key in listed[0]}
        # Sorted, so that the order of the items and of the spaces has no effect on the resamples.
        order = np.lexsort([x for key in reversed(stacked) for x in np.sort(stacked[key], axis=0)])
        groups = [("all", np.ones(len(items), bool))]
        if self.group in items:
            groups += [(x, (items[self.group] == x).to_numpy()) for x in items[self.group].unique()]
        rows = []
        for group, inside in groups:
            kept = order[(known & inside)[order]]
            if not group or not len(kept):
                continue
            own = {key: values[:, kept] for key, values in stacked.items()}
            blocks = _draws(units[kept], resamples, seed)
            drawn = [self.measures({key: x[:, at] for key, x in own.items()}) for at in blocks]
            for measure, values in self.measures(own).items():
                again = np.hstack([x[measure] for x in drawn] or [np.empty((len(values), 0))])
                for name, value, draws in zip(scores, values, again, strict=True):
                    row = name, group, measure, value, *_interval(draws, self.limit)
                    lead = value - values[0], *_interval(draws - again[0], 2 * self.limit)
                    rows.append((*row, len(kept), int(inside.sum()), *lead))
        names = ["space", "group", "measure", "value", "low", "high", "covered", "total"]
        gaps = ["difference", "difference_low", "difference_high"]
        return pd.DataFrame(rows, columns=names + gaps)[names + gaps * (len(scores) > 1)]

    @classmethod
    def run(cls, space: Space, data: Data, **options: Any) -> Score:
        """Make a task and `evaluate` a space. The options are those of either step."""
        scoring = take_scoring(options)
        return cls(data, **options).evaluate(space, **scoring)  # type: ignore[arg-type]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name}: {len(self.items):,} {self.unit}>"


def take_scoring(options: dict[str, Any]) -> dict[str, Any]:
    """Take the options of `ItemTask.evaluate` out from among those of a reader."""
    return {name: options.pop(name) for name in ("metric", "resamples", "seed") if name in options}


def as_score(table: pd.DataFrame, items: pd.DataFrame) -> Score:
    """Make a score whose main measure is that of the table's first row."""
    row = table.to_dict("records")[0]
    interval, counts = (row["low"], row["high"]), (row["covered"], row["total"])
    return Score(row["measure"], row["value"], interval, *counts, table, items)


def _draws(units: Array, resamples: int, seed: int) -> Iterator[Array]:
    """Yield blocks of resamples, each a row of items' positions. Too few units yield none.

    An item is taken as often as the product of the numbers of times that its units are drawn.
    """
    rng, count = generator(seed), len(units)
    # A further unit that no other item shares would only add noise.
    needed = np.bincount(units.ravel())[units] > 1
    needed[:, 0] |= ~needed.any(axis=1)
    names = np.unique(units[needed])
    if len(names) >= _FEWEST and len(names) == needed.sum():  # The items are independent.
        block = max(1, _CELLS // count)
        for start in progress_bar("Resampling", range(0, resamples, block)):
            yield rng.integers(count, size=(min(block, resamples - start), count))
    elif len(names) >= _FEWEST:
        owners = np.where(needed, names.searchsorted(units), -1).T.copy()
        for _ in progress_bar("Resampling", range(resamples)):
            times = np.bincount(rng.integers(len(names), size=len(names)), minlength=len(names))
            if (copies := np.append(times, 1)[owners].prod(axis=0)).any():
                yield np.repeat(np.arange(count), copies)[None]


def _interval(values: Array, limit: float) -> list[float]:
    if np.isnan(values).all():
        return [-limit, limit]
    return list(np.nanpercentile(values, [2.5, 97.5]))


def spearman(first: Array, second: Array) -> Array:
    """Correlate two arrays' ranks along the last axis. The result is NaN if either is constant."""
    a, b = _centred_ranks(first), _centred_ranks(second)
    with np.errstate(invalid="ignore"):
        return np.asarray(np.vecdot(a, b) / np.sqrt(np.vecdot(a, a) * np.vecdot(b, b)))


def _centred_ranks(values: Array) -> Array:
    """Rank along the last axis by counting: a space's resamples all repeat the same few values."""
    if values.ndim > 2:
        return np.array([_centred_ranks(one) for one in values])
    codes, distinct = pd.factorize(values.ravel(), sort=True)
    rows = codes.reshape(-1, values.shape[-1])
    rows += len(distinct) * np.arange(len(rows))[:, None]
    ties = np.bincount(rows.ravel(), minlength=len(rows) * len(distinct)).reshape(len(rows), -1)
    ranks = ties.cumsum(axis=1) - (ties + rows.shape[1]) / 2
    return np.asarray(ranks.take(rows).reshape(values.shape))


def built_in(data: object, *names: str) -> Any:
    """Return the test among `names` that `data` spells, in any case or hyphens, or else `data`."""
    for name in names:
        if isinstance(data, str) and name.replace("-", "") == data.lower().replace("-", ""):
            return datasets.TESTS[name]()
    return data


def name_of(data: object, default: str) -> str:
    """Name a task after its file or its built-in table."""
    return Path(data).name if isinstance(data, str | os.PathLike) else default
