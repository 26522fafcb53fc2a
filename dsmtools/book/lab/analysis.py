"""Compare models on a grammar: the catalogue's or a user's own, each tuned on some corpora."""

import inspect
import math
import re
import runpy
import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

import dsmtools as dsm
from dsmtools.models import catalogue
from dsmtools.models.base import grid
from dsmtools.neural.networks.model import NetworkModel, require_jax
from dsmtools.replication.asr_jones import ppmi_svd, sgns
from dsmtools.stages.regions import Window

REFERENCE = "PPMI+SVD"
FILE = re.compile(r"(.+\.py)(?::(\w+))?", re.IGNORECASE)
_MODULE = "lab_models"
# On a task that both models have solved, a tiny difference can still exclude zero.
MARGIN = 0.01
_GROUPS = ["task", "measure", "size", "shuffled", "model"]  # Each chooses a setting, and w or w+c.


def contenders(
    dims: Sequence[int],
    eigs: Sequence[float],
    negs: Sequence[int],
    window: int = 2,
    epochs: int = 1,
    seed: int = 0,
    also: Sequence[str] = (),
) -> dict[str, Any]:
    """Return the settings to try for PPMI+SVD, for SGNS and for the models in `also`.

    Each of `also` is a name in the catalogue, ``FILE.py`` or ``FILE.py:NAME``. A class is given
    `window` and `seed`, and each of `dims`, if it takes them.

    Examples
    --------
    >>> models = contenders([2, 4], [0, 1], [1], also=["hal", "topics"])
    >>> {name: len(settings) for name, settings in models.items()}
    {'PPMI+SVD': 4, 'SGNS': 2, 'HAL': 1, 'Topics': 2}
    """
    flat = Window(window)  # the two papers' models keep the settings of Asr and Jones
    models: dict[str, Any] = {
        REFERENCE: grid(ppmi_svd(window=flat), dim=dims, eig=eigs),
        "SGNS": grid(sgns(window=flat, epochs=epochs, seed=seed), dim=dims, neg=negs),
    }
    for entry in [catalogue.find(text) for text in also if not FILE.fullmatch(text)]:
        size = None if entry.random else entry.size
        models.setdefault(entry.name, _built(entry.kind, size, dims, window=window, seed=seed))
        if issubclass(entry.kind, NetworkModel):
            require_jax()
    if "CBOW" in models:  # gensim, which trains it, needs at least one negative sample
        positive = [neg for neg in negs if neg] or [1]
        models["CBOW"] = [x for model in models["CBOW"] for x in grid(model, neg=positive)]
    for found in filter(None, map(FILE.fullmatch, also)):
        for name, model in _read(Path(found[1]).expanduser(), found[2]).items():
            if name in models:
                raise ValueError(f"{found[1]}: the lab already has a model {name}; rename yours")
            if isinstance(model, type):
                model = _built(model, "dim", dims, window=window, seed=seed)
            models[name] = model
    return models


def _built(kind: type, size: str | None, dims: Sequence[int], **shared: int) -> list[Any]:
    takes = inspect.signature(kind).parameters
    given = {name: value for name, value in shared.items() if name in takes}
    sizes = [{size: n} for n in dims] if size and size in takes else [{}]
    try:
        return [kind(**given, **setting) for setting in sizes]
    except Exception as error:
        raise ValueError(f"cannot build {kind.__name__} from {given}: {error}") from error


def _read(path: Path, name: str | None) -> dict[str, Any]:
    """Run a file, and return `name`, or else its dict `models`, or else its classes with `fit`."""
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    sys.path.append(str(path.absolute().parent))  # As for a script, it can import its neighbours.
    try:
        names = runpy.run_path(str(path), run_name=_MODULE)
    except Exception as error:
        own = [x for x in traceback.extract_tb(error.__traceback__) if x.filename == str(path)]
        place = f"{path}, line {own[-1].lineno}" if own else path
        raise ValueError(f"{place}: {type(error).__name__}: {error}") from error
    if name is not None:
        found = {name: names[name]} if name in names else {}
    elif isinstance(names.get("models"), dict):
        found = names["models"]
    else:
        kinds = {n: x for n, x in names.items() if isinstance(x, type) and x.__module__ == _MODULE}
        found = {n: x for n, x in kinds.items() if hasattr(x, "fit") and not n.startswith("_")}
    if not found:
        wanted = name or "class with a fit method, and no dict models"
        raise ValueError(f"{path} defines no {wanted}")
    return {str(name): model for name, model in found.items()}


def analyse(
    grammar: dsm.Grammar,
    models: Mapping[str, Any],
    sizes: Sequence[int],
    corpora: int,
    say: Callable[[str], object] | None = None,
    **more: Any,
) -> dict[str, pd.DataFrame]:
    """Return the lab's tables by name. `say` is told of each size, and `more` goes to `sweep`."""
    sweeps = []
    for number, size in enumerate(sizes, 1):
        if say:
            say(f"Size {number} of {len(sizes)}: {corpora:,} corpora of {size:,} sentences")
        largest = size == max(sizes)
        sweeps.append(dsm.sweep(grammar, models, size, corpora, shuffled=largest, **more))
    scores = pd.concat(sweeps, ignore_index=True)
    chosen = dsm.cross_select(scores, _GROUPS, choose_on=range(corpora // 2))
    summary = dsm.summarise(chosen, [*_GROUPS, "representation", "setting"])
    aucs = dsm.pick(summary, measure="auc", size=max(sizes)).sort_values("model")
    aucs = aucs.set_index(["task", "model"]).loc[list(scores["task"].unique())]
    comparison = aucs.loc[~aucs["shuffled"], ["representation", "mean", "low", "high"]]
    baseline = aucs.loc[aucs["shuffled"], ["mean", "low", "high"]]
    comparison[["shuffled", "shuffled_low", "shuffled_high"]] = baseline
    real = dsm.pick(chosen, shuffled=False)
    gaps = [dsm.paired(real, x, REFERENCE, by=_GROUPS[:3]) for x in models if x != REFERENCE]
    differences = pd.concat(gaps, ignore_index=True).assign(model=lambda rows: rows["first"])
    tables = {"scores": scores, "summary": summary, "comparison": comparison}
    tables |= {"differences": differences, "overall": overall(real)}
    if grammar.listable:
        exact = dsm.sweep(grammar, {REFERENCE: models[REFERENCE]}, math.inf, **more)
        shown = ["task", "measure", "value", "representation", "setting"]
        tables["infinite_data"] = dsm.best(exact, _GROUPS)[shown].reset_index(drop=True)
    return tables


def overall(chosen: pd.DataFrame) -> pd.DataFrame:
    """Rank the models at each size by their mean AUC over the tasks.

    ``difference`` is a model minus that size's top one, paired by corpus. It has an interval and
    a verdict of its own.
    """
    aucs = dsm.pick(chosen, measure="auc")
    means = aucs.groupby(["size", "model", "corpus"], as_index=False)[["value"]].mean()
    ranks = []
    for _, rows in means.groupby("size"):
        ranked = dsm.summarise(rows)[["size", "model", "mean", "low", "high"]]
        ranked = ranked.sort_values("mean", key=lambda mean: -mean.round(9), kind="stable")
        top = ranked["model"].iloc[0]
        gaps = with_verdicts(pd.concat([dsm.paired(rows, name, top) for name in ranked["model"]]))
        names = {"mean": "difference", "low": "difference_low", "high": "difference_high"}
        gaps = gaps.set_index("first")[[*names, "verdict"]].rename(columns=names)
        gaps.loc[top, "verdict"] = "top"
        ranks.append(ranked.join(gaps, on="model"))
    return pd.concat(ranks, ignore_index=True)


def with_verdicts(differences: pd.DataFrame) -> pd.DataFrame:
    """Say of each paired difference whether it is clear, negligible or still open.

    Examples
    --------
    >>> rows = [(0.1, 0.05, 0.15), (-0.1, -0.15, -0.05), (0.002, 0.001, 0.003), (0.1, -0.1, 0.3)]
    >>> with_verdicts(pd.DataFrame(rows, columns=["mean", "low", "high"])).verdict.tolist()
    ['ahead', 'behind', 'level', 'unclear']
    """
    differences = differences.reset_index(drop=True)
    low, high = differences["low"], differences["high"]
    verdicts = pd.Series("unclear", differences.index).case_when(
        [((low > -MARGIN) & (high < MARGIN), "level"), (low > 0, "ahead"), (high < 0, "behind")]
    )
    return differences.assign(verdict=verdicts)
