"""Choose settings, and put intervals on scores, in a table from `sweep`.

Each function works within groups of rows: by default one model, size, step of training,
representation, task and measure, shuffled or not. Any other column that tells two rows of one group
and corpus apart, such as the metric or a condition of your own, splits the group, unless it is
named in `over`.
"""

import warnings
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit  # Student's t, without importing all of scipy.stats

from dsmtools._utils import checks

Names: TypeAlias = str | Sequence[str] | None
GROUP = ("model", "size", "shuffled", "step", "representation", "task", "measure")
_CANDIDATE = ("model", "setting", "representation")  # what a selection can choose
_METHOD = ("metric", "source", "sweep_seed")
_DRAW = ("corpus", "corpus_seed", "model_seed", "dsmtools")
_OUTCOME = ("value", "dims", "coverage", "seen")
_SUMMARY = ("mean", "sd", "low", "high", "n", "p")  # outcomes too, where there is no value


def pick(table: pd.DataFrame, **wanted: Any) -> pd.DataFrame:
    """Keep the rows that have the given value, or one of a list of values, in each column.

    Examples
    --------
    >>> table = pd.DataFrame({"model": [*"aabb"], "dim": [2, 9, 2, 9], "value": [1, 2, 3, 4]})
    >>> pick(table, model="b", dim=[2, 9]).value.tolist()
    [3, 4]
    """
    _require(table, wanted)
    for column, value in wanted.items():
        kept = table[table[column].isin(value if pd.api.types.is_list_like(value) else [value])]
        if kept.empty:
            known = ", ".join(map(str, table[column].unique()[:12]))
            raise ValueError(f"no row has {column} {value!r}; there are: {known}")
        table = kept
    return table


def scoreboard(
    table: pd.DataFrame,
    rows: Names = "model",
    columns: Names = None,
    *,
    value: str = "value",
    over: Names = None,
    **wanted: Any,
) -> pd.DataFrame:
    """Lay out mean scores as a small table, in the order in which they first appear.

    A cell is NaN if any of its scores is. A warning gives the coverage if it falls short.

    Parameters
    ----------
    table : DataFrame
        From `sweep`, `best` or `cross_select`, or any table with one score to a row.
    rows, columns : str or list of str
        The columns of `table` whose values label the rows and the columns.
    value : str
        The column to average.
    over : str or list of str
        Corpora are always averaged. A mean across models, sizes, tasks, settings or any other
        condition is refused, unless that column is named here.
    **wanted
        As for `pick`.

    Examples
    --------
    >>> table = pd.DataFrame({"model": [*"bbaa"], "task": [*"xyxy"], "value": [1, 2, 3, 4]})
    >>> scoreboard(table, rows="model", columns="task")
    task     x    y
    model
    b      1.0  2.0
    a      3.0  4.0
    """
    down, across, averaged = _listed(rows), _listed(columns), _listed(over)
    keys, table = down + across, pick(table, **wanted)
    _require(table, [value, *keys, *averaged])
    within = list(dict.fromkeys(keys + averaged))
    mixed = _telling(table, within, [name for name in (*GROUP, "metric") if name in table])
    # With no corpora to go by, another column of a table of scores may number its draws.
    own = "corpus" in table or "mean" in table
    mixed += _conditions(table.drop(columns=value), within, own=own)
    if mixed:
        raise ValueError(
            f"a cell would mix several values of {mixed[0]}: choose one with {mixed[0]}=..., "
            f"add it to the rows or columns, or pass over={mixed[0]!r}"
        )
    if value != "coverage" and (note := shortfall(table, within)):
        warnings.warn(f'{note}; value="coverage" gives it for each cell', stacklevel=2)
    labels = {key: table[key].unique() for key in keys}
    board = table.groupby([pd.factorize(table[key], use_na_sentinel=False)[0] for key in keys])
    # Numbered labels keep their order through the sorting that unstacking does.
    means = board[value].mean().where(board[value].count() == board.size()).rename_axis(keys)
    frame = pd.DataFrame(means.unstack(across).sort_index(axis=1) if across else means)
    for key in keys:
        names = dict(enumerate(labels[key]))
        frame = frame.rename(names, level=key, axis="columns" if key in across else "index")
    return frame


def best(
    table: pd.DataFrame, by: Names = None, *, joint: bool = False, over: Names = None
) -> pd.DataFrame:
    """Keep the rows of the setting with the highest mean, as both papers do.

    The same corpora choose the setting and score it, which flatters a model with many noisy
    settings. `cross_select` does not. A setting that gave NaN loses to any that did so less often.
    Among equals, the first name alphabetically wins.

    Parameters
    ----------
    table : DataFrame
        From `sweep`.
    by : list of str, optional
        The columns that make a group. Leave out "representation" or "model" to choose that too.
    joint : bool
        Choose one setting for all tasks, by its mean over them.
    over : str or list of str
        Do the same for the values of these columns.

    Examples
    --------
    >>> table = pd.DataFrame(
    ...     {"setting": [*"aabb"], "corpus": [0, 1, 0, 1], "value": [0.9, 0.1, 0.4, 0.4]}
    ... )
    >>> best(table).value.tolist(), cross_select(table).value.tolist()
    ([0.9, 0.1], [0.1, 0.4])
    """
    return _select(table, [(slice(None), slice(None))], by, joint, over, "corpus")


def cross_select(
    table: pd.DataFrame,
    by: Names = None,
    *,
    joint: bool = False,
    over: Names = None,
    choose_on: Iterable[Any] | None = None,
    unit: str = "corpus",
) -> pd.DataFrame:
    """Score each corpus with the setting that did best on other corpora.

    Parameters
    ----------
    table, by, joint, over
        As for `best`.
    choose_on : list, optional
        Choose once, on these corpora, and keep the rows of the rest. By default each corpus is left
        out in turn. The folds then share data, so an interval over them is approximate.
    unit : str
        The column to split by: "grammar", say, in a table joined from several sweeps.
    """
    _require(table, [unit])
    units = list(table[unit].unique())
    if choose_on is None:
        if len(units) < 2:
            raise ValueError(f"held-out selection needs at least two values of {unit}")
        folds = [table[unit] != one for one in units]
    else:
        chosen = list(choose_on)
        if not chosen or not set(chosen) < set(units):
            raise ValueError(f"choose_on must list some values of {unit}, and leave some to score")
        folds = [table[unit].isin(chosen)]
    return _select(table, [(fold, ~fold) for fold in folds], by, joint, over, unit).sort_index()


def summarise(
    table: pd.DataFrame,
    by: Names = None,
    *,
    over: Names = None,
    level: float = 0.95,
    unit: str = "corpus",
) -> pd.DataFrame:
    """Return each group's mean over corpora, with Student's t interval.

    Parameters
    ----------
    table : DataFrame
        From `sweep`, `best` or `cross_select`.
    by : list of str, optional
        The columns that make a group, before any that must be added to keep conditions apart. In
        a table of your own that has no ``setting``, only a sweep's columns are added to these.
    over : str or list of str
        Columns to average over, within each corpus.
    level : float
        The interval's confidence.
    unit : str
        The column whose values are independent draws.

    Returns
    -------
    DataFrame
        The groups, with ``mean``, ``sd``, ``low``, ``high`` and the number of corpora ``n``. With
        one corpus there is no interval. If a setting was selected, ``setting`` is the commonest.
        If any space lacked some of a task, ``coverage`` is the group's mean.

    Examples
    --------
    >>> table = pd.DataFrame({"model": "m", "corpus": [0, 1, 2], "value": [0.5, 0.6, 0.7]})
    >>> summarise(table).round(2)
      model  mean   sd   low  high  n
    0     m   0.6  0.1  0.35  0.85  3
    """
    keys = _groups(table, by, over, unit)
    result = _estimates(_means(table, keys, unit), keys, level)
    if "setting" in table and "setting" not in keys and not table.duplicated([*keys, unit]).any():
        commonest = _grouped(table, keys)["setting"].agg(lambda names: names.mode()[0])
        result["setting"] = commonest.to_numpy()
    return result


def paired(
    table: pd.DataFrame,
    first: Any,
    second: Any,
    column: str = "model",
    by: Names = None,
    *,
    over: Names = None,
    level: float = 0.95,
    unit: str = "corpus",
) -> pd.DataFrame:
    """Summarise `first` minus `second`, taken corpus by corpus so that shared luck cancels.

    Parameters
    ----------
    table : DataFrame
        One row for each side, group and corpus: select a setting first.
    first, second
        Two values of `column`.
    column : str
        What to compare, such as "model", "representation" or "shuffled".
    by, over, level, unit
        As for `summarise`.

    Returns
    -------
    DataFrame
        As from `summarise`, after the names of the ``first`` and the ``second``, and with the
        two-sided ``p`` of a paired t test, uncorrected for the number of rows.

    Examples
    --------
    >>> table = pd.DataFrame(
    ...     {"model": [*"aaabbb"], "corpus": [0, 1, 2] * 2, "value": [3, 5, 10, 1, 3, 7]}
    ... )
    >>> paired(table, "a", "b").round(2)
      first second  mean    sd  low  high  n     p
    0     a      b  2.33  0.58  0.9  3.77  3  0.02
    """
    sides = [pick(table, **{column: name}) for name in (first, second)]
    keys = [key for key in _groups(pd.concat(sides), by, over, unit, column) if key != column]
    if "setting" in keys and "setting" not in _listed(by):
        raise ValueError(
            f"a side has several settings for one {unit}: choose a setting with best or "
            "cross_select, or add a column to by"
        )
    one, other = (_means(side, keys, unit) for side in sides)
    both = one.merge(other, on=[*keys, unit], suffixes=("", "_other"))
    if both.empty:
        raise ValueError(f"{first!r} and {second!r} share no {unit} in any group")
    # Rounded, or two equal models would differ significantly in their noise.
    both["value"] = (both["value"] - both["value_other"]).round(12)
    both["coverage"] = both[["coverage", "coverage_other"]].min(axis=1)
    result = _estimates(both, keys, level)
    t = (result["mean"].abs() / result["sd"]).where(result["mean"] != 0, 0) * np.sqrt(result["n"])
    named = pd.DataFrame({"first": [first] * len(result), "second": [second] * len(result)})
    result = named.drop(columns=keys, errors="ignore").join(result)
    return result.assign(p=2 * stdtr(result["n"] - 1, -t))


def shortfall(table: pd.DataFrame, keys: Sequence[str]) -> str:
    """Say how low any group's mean coverage is, or nothing if it is at least 97%."""
    lowest = _grouped(table, keys)["coverage"].mean().min() if "coverage" in table else 1
    return f"coverage is as low as {lowest:.0%}" if lowest < 0.97 else ""


def _means(table: pd.DataFrame, keys: list[str], unit: str) -> Any:
    """Return one value and one coverage for each group and draw."""
    filled = table.assign(coverage=table.get("coverage", 1.0))
    return _grouped(filled, [*keys, unit])[["value", "coverage"]].mean().reset_index()


def _estimates(means: pd.DataFrame, keys: list[str], level: float) -> Any:
    checks.number("level", level, 0.5, 0.9999)
    if taken := [key for key in keys if key in _SUMMARY]:
        raise ValueError(f"rename the column {taken[0]!r}: a summary has its own of that name")
    result = _grouped(means, keys)["value"].agg(mean="mean", sd="std", n="count")
    margin = stdtrit(result["n"] - 1, (1 + level) / 2) * result["sd"] / np.sqrt(result["n"])
    result.insert(2, "low", result["mean"] - margin)
    result.insert(3, "high", result["mean"] + margin)
    if (means["coverage"] < 1).any():
        result["coverage"] = _grouped(means, keys)["coverage"].mean().to_numpy()
    return result.reset_index(drop=not keys)


def _select(
    table: pd.DataFrame, folds: list[Any], by: Names, joint: bool, over: Names, unit: str
) -> pd.DataFrame:
    """Each fold is two sets of rows. Keep the second's for the setting that wins on the first."""
    pooled = _listed(over) + ["task"] * (joint and "task" in table)
    keys = _keys(table, by, pooled, "setting")
    names = [name for name in _CANDIDATE if name in table and name not in keys]
    keys += _conditions(table, [*keys, *pooled, unit], choosing=True)
    scores = table[[*keys, *names, "value"]].assign(failures=table["value"].isna())
    scores["failures"] = _grouped(scores, keys + names)["failures"].transform("sum")
    kept = []
    for seen, held in folds:
        means = _grouped(scores[seen], keys + names)[["failures", "value"]].mean().round(9)
        ranked = (means * [1, -1]).reset_index().sort_values(["failures", "value", *names])
        winners = _grouped(ranked, keys).head(1)[keys + names]
        found = scores[held].merge(winners, how="left", indicator=True)
        kept.append(table[held][(found["_merge"] == "both").to_numpy()])
    return pd.concat(kept)


def _groups(table: pd.DataFrame, by: Names, over: Names, *fixed: str) -> list[str]:
    keys = _keys(table, by, _listed(over), *fixed)
    own = by is None or "setting" in table
    return keys + _conditions(table, [*keys, *_listed(over), *fixed], own=own)


def _keys(table: pd.DataFrame, by: Names, over: list[str], *needed: str) -> list[str]:
    _require(table, ["value", *needed, *_listed(by), *over])
    named = [key for key in GROUP if key in table] if by is None else _listed(by)
    return [key for key in named if key not in over]


def _conditions(
    table: pd.DataFrame, keys: list[str], *, own: bool = True, choosing: bool = False
) -> list[str]:
    """Find the columns that tell apart rows which share `keys` and a corpus.

    Without `own`, only a sweep's columns count. When `choosing`, the candidates do not.
    """
    keys = [key for key in dict.fromkeys([*keys, "corpus"]) if key in table]
    table = table[table.duplicated(keys, keep=False)] if keys else table
    candidates = [name for name in _CANDIDATE if name in table and name not in keys]
    outcomes = _OUTCOME if "value" in table else _OUTCOME + _SUMMARY
    names: list[Any] = [x for x in table if x not in (*keys, *candidates, *_DRAW, *outcomes)]
    counts = {x: len(set(_codes(table[x]))) for x in names if own or x in GROUP + _METHOD}
    # The coarsest go first, so that a condition is found before whatever follows from it.
    names = sorted((x for x in counts if counts[x] > 1), key=lambda x: (x in _METHOD, counts[x]))
    found = _telling(table, keys + candidates, names)
    # Where each condition has a setting of its own, a condition looks like a model's argument.
    method = [name for name in names if name in _METHOD]
    if choosing:
        return found + _telling(table, keys + found, method)
    calls = list(map(str, table["setting"].unique())) if "setting" in table else []
    few = [x for x in names if counts[x] <= len(calls) and all(f"{x}=" not in y for y in calls)]
    rest = [x for x in ("model", *few, *method, *_CANDIDATE[::-1]) if x in names + candidates]
    return found + _telling(table, keys + found, rest)


def _telling(table: pd.DataFrame, keys: list[str], names: list[str]) -> list[str]:
    """Keep each of `names` that splits the groups made by `keys` and the names kept so far."""
    found, groups = [], _grouped(table, keys).ngroup().to_numpy()
    for name in names:
        finer = pd.factorize(groups * len(table) + _codes(table[name]))[0]
        if finer.max(initial=0) > groups.max(initial=0):
            found.append(name)
            groups = finer
    return found


def _codes(column: pd.Series) -> Any:
    hashable = column.map(str) if column.dtype == object else column
    return pd.factorize(hashable, use_na_sentinel=False)[0]


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names or ())


def _grouped(table: pd.DataFrame, keys: Sequence[str]) -> Any:
    by = list(keys) or np.zeros(len(table))
    return table.groupby(by, sort=False, dropna=False, observed=True)


def _require(table: pd.DataFrame, columns: Iterable[str]) -> None:
    if not isinstance(table, pd.DataFrame) or table.empty:
        raise ValueError("expected a table from sweep, with at least one row")
    for name in columns:
        if name not in table:
            hint = checks.suggestion(name, map(str, table.columns))
            raise ValueError(f"the table has no column {name!r}{hint}")
