"""Plan a sweep, hand out its jobs and gather their results."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
from joblib import Parallel, delayed, effective_n_jobs

from dsmtools import __version__
from dsmtools._utils import FileName, checks, progress_bar
from dsmtools.corpus import Corpus
from dsmtools.evaluation.readouts import shared_words
from dsmtools.evaluation.tasks import MEASURES, Task
from dsmtools.languages.grammar import Grammar
from dsmtools.models.base import batches, is_batched, label, settings_of
from dsmtools.models.count import check_exact
from dsmtools.people.items import ItemTask
from dsmtools.stages.metrics import METRICS
from dsmtools.stages.reductions import one_thread
from dsmtools.sweeps.cache import Cache
from dsmtools.sweeps.jobs import REPRESENTATIONS, Results, Sample, Scoring, run_job
from dsmtools.sweeps.sources import (
    Source,
    check_source,
    derive,
    describe,
    model_seed,
    warn_if_unseedable,
)

Named = list[tuple[str, Any]]
MAX_FITS, MAX_SNAPSHOTS = 1_000_000, 1_000
_FIT = ["model", "setting", "size", "corpus", "corpus_seed", "shuffled", "model_seed"]
_SCORE = ["step", "seen", "representation", "task", "measure", "value", "dims", "coverage"]


def sweep(
    source: Source,
    models: Any,
    sizes: float | Iterable[float] = (1_000,),
    corpora: int = 5,
    seed: int = 0,
    jobs: int | None = None,
    *,
    tasks: Iterable[Any] | None = None,
    representations: Iterable[str] = ("w", "w+c"),
    measures: Iterable[str] = MEASURES,
    metric: str = "auto",
    shuffled: bool = False,
    snapshots: int | Iterable[float] | None = None,
    cache: FileName | None = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """Fit every model to every corpus drawn from a source, and score it.

    A row does not depend on the number of jobs, nor on what else is in the sweep, except that an
    `ItemTask` scores every space on the items that all cover, among the words that all have.

    Parameters
    ----------
    source : Source
        A `Grammar`, a `Corpus`, a `Curriculum`, or any object with a method ``sample(size, seed)``.
    models : model, list or dict
        Any objects whose ``fit(corpus)`` returns a `Space`. Those of one class are settings of one
        model, unless a dict gives each model, or list of settings, its own name.
    sizes : list of int
        Sentences from a grammar, or documents from a corpus. ``math.inf`` stands for a grammar's
        exact counts, as in `fit_exact`.
    corpora : int
        Corpora of each size.
    seed : int
        Fixes the corpora, and nothing else. On each corpus, a model that has a ``seed`` gets one
        derived from its own and the corpus's number.
    jobs : int, optional
        How many jobs run at a time; -1 uses every core. By default there is one, or as many as
        ``joblib.parallel_config`` says, which is also how to use a Dask cluster.
    tasks : list, optional
        Each is a `Task`, an `ItemTask`, or any object with a ``name`` and a method
        ``score(space)`` that returns a number. By default, the source's ``tasks()``, or
        `Task.all_for` a grammar.
    representations : list of {"w", "w+c", "association"}
        Compare word vectors, word plus context vectors, or `Space.association`. A model gets no
        rows for one that it lacks, and only a `Task` or an `ItemTask` gets rows for the last.
    measures, metric
        As for `Task.score`. Any other task has the one measure "score".
    shuffled : bool
        Also fit each model to each corpus with its tokens shuffled, as a baseline.
    snapshots : int or list of float, optional
        Score each run at this many even steps (at most 1,000), or at these fractions of it. The
        column ``step`` holds the fraction. A model with no method like `SGNS.snapshots` is scored
        at step 1 alone.
    cache : path, optional
        A folder that keeps finished results, so that a stopped sweep resumes. A model, source or
        task of your own is cached only if it has a ``cache_version``, which you must change
        whenever its code, or anything that it reads, changes.
    progress : bool, optional
        By default, a bar appears after two seconds.

    Returns
    -------
    DataFrame
        A row for each model, setting, size, corpus, representation, task and measure, with its
        ``value`` and the task's ``coverage``. ``source.sample(size, corpus_seed)`` gives the row's
        corpus. The other columns record the models' arguments and the rest of the method.

    Examples
    --------
    >>> from dsmtools import PPMISVD, SGNS
    >>> table = sweep(Grammar.elman(), [PPMISVD(dim=9), SGNS(dim=9)], sizes=[500], corpora=3)
    >>> len(table) == 2 * 3 * 2 * 2 * 2  # models, corpora, representations, tasks, measures
    True
    """
    check_source(source)
    named = _named(models)
    listed = [model for _, model in named]
    samples = _samples(sizes, corpora, seed, shuffled, len(listed))
    _check_sizes(source, {sample.size for sample in samples}, listed)
    checks.choice("metric", metric, ("auto", *METRICS))
    if metric == "auto" and not any(hasattr(model, "metric") for model in listed):
        metric = "cosine"
    scoring = Scoring(
        _tasks(source, tasks),
        _choices("representations", representations, REPRESENTATIONS),
        _choices("measures", measures, MEASURES),
        metric,
        _steps(snapshots),
    )
    checks.whole_or(-1, "jobs", 1 if jobs is None else jobs)
    for model in listed:
        warn_if_unseedable(model)
    run = partial(_run, source, samples, named, jobs, cache, progress)
    results = run(scoring)
    vocabularies = {tuple(result.words) for found in results.values() for result in found}
    if len(vocabularies) > 1:  # Fit again, since all the spaces would not have fitted in memory.
        results = run(replace(scoring, rivals=shared_words(vocabularies)))
    method = {"source": describe(source), "sweep_seed": seed, "metric": metric}
    return _table(named, samples, results, scoring, method | {"dsmtools": __version__})


def _run(
    source: Source,
    samples: list[Sample],
    named: Named,
    jobs: int | None,
    cache: FileName | None,
    progress: bool | None,
    scoring: Scoring,
) -> Results:
    models = [model for _, model in named]
    store = None if cache is None else Cache(cache, [source, scoring], models)
    results, work = {}, []
    # Big jobs go first, so that no core is left to finish one alone.
    for group in reversed(batches(models)):
        for sample in samples:
            for i in group:
                if store and (found := store.load(sample, i)):
                    results[sample, i] = found
            if waiting := {i: named[i] for i in group if (sample, i) not in results}:
                work.append((sample, waiting))
    work.sort(key=lambda job: -job[0].size)

    # The built-in models release the interpreter's lock, and threads start at once.
    prefer = "threads" if all(is_batched(type(model)) for model in models) else "processes"
    parallel = Parallel(jobs, prefer=prefer, return_as="generator_unordered", batch_size=1)
    with one_thread(), progress_bar("sweep", len(samples) * len(models), " fits", progress) as bar:
        bar.update(len(results))
        # A batch can take minutes, so a job that runs right here moves the bar fit by fit.
        tick = bar.update if effective_n_jobs(jobs) == 1 else None
        for finished in parallel(delayed(run_job)(source, *job, scoring, tick) for job in work):
            results |= finished
            if store:
                for (sample, i), result in finished.items():
                    store.store(sample, i, result)
            bar.update(0 if tick else len(finished))
    return results


def _named(models: Any) -> Named:
    groups = models.items() if isinstance(models, Mapping) else [(None, models)]
    named = [
        (type(model).__name__ if name is None else str(name), model)
        for name, group in groups
        for model in _flat(group)
    ]
    if not named:
        raise ValueError("a sweep needs at least one model")
    (_, text), times = Counter((name, label(model)) for name, model in named).most_common(1)[0]
    if times > 1:
        raise ValueError(f"two models are both {text}; drop one, or name them apart in a dict")
    return named


def _flat(models: Any) -> list[Any]:
    single = hasattr(models, "fit") or hasattr(models, "score")
    if single or isinstance(models, str) or not isinstance(models, Iterable):
        return [models]
    return [model for group in models for model in _flat(group)]


def _samples(sizes: Any, corpora: int, seed: int, shuffled: bool, models: int) -> list[Sample]:
    listed = list(dict.fromkeys(_flat(sizes)))
    if not listed:
        raise ValueError("sizes needs at least one corpus size")
    checks.whole("corpora", corpora)
    checks.whole("seed", seed, minimum=0)
    checks.flag("shuffled", shuffled)
    fits = len(listed) * corpora * models * (1 + shuffled)
    checks.number("the number of fits (sizes x corpora x models)", fits, high=MAX_FITS)
    samples = []
    for size in listed:
        if size == math.inf:
            samples.append(Sample(size, 0, 0, False))
            continue
        checks.whole("a corpus size", size)
        samples += [
            Sample(int(size), corpus, derive(seed, size, corpus), mixed)
            for mixed in ([False, True] if shuffled else [False])
            for corpus in range(corpora)
        ]
    return samples


def _check_sizes(source: Source, sizes: set[float], models: list[Any]) -> None:
    if math.inf in sizes:
        if type(source) is not Grammar:  # A subclass may draw something else.
            raise ValueError("only a Grammar has exact counts, so only it can take math.inf")
        source.parts("a size of math.inf")
        for model in models:
            check_exact(model)
    if isinstance(source, Corpus) and max(sizes) > (most := len(source.bounds("document")) - 1):
        raise ValueError(f"the corpus has {most:,} documents, too few for a size of {max(sizes):,}")


def _tasks(source: Source, tasks: Any) -> tuple[Any, ...]:
    if tasks is None and hasattr(source, "tasks"):
        tasks = source.tasks()
    elif tasks is None and isinstance(source, Grammar):
        tasks = Task.all_for(source)
    chosen = _flat(tasks)
    named = (isinstance(getattr(task, "name", None), str) for task in chosen)
    scored = (callable(getattr(x, "score", None)) and not isinstance(x, type) for x in chosen)
    if not (chosen and all(named) and all(scored)):
        raise ValueError(
            "tasks must be a list of tasks, such as [Task.paradigmatic(grammar)], or of objects "
            "with a name and a method score(space)"
        )
    if len({task.name for task in chosen}) < len(chosen):
        raise ValueError("two tasks have the same name")
    if type(source) is Grammar:
        for task in (task for task in chosen if isinstance(task, Task)):
            if others := set(task.words) - set(source.words):
                raise KeyError(f"{min(others)!r} is in the {task.name} task but not in the grammar")
    return tuple(chosen)


def _steps(snapshots: Any) -> tuple[float, ...]:
    if snapshots is None:
        return ()
    if not isinstance(snapshots, Iterable):
        checks.whole("snapshots", snapshots, maximum=MAX_SNAPSHOTS)
        return tuple(i / int(snapshots) for i in range(1, snapshots + 1))
    checks.number("the number of snapshots", len(steps := list(snapshots)), 1, MAX_SNAPSHOTS)
    return tuple(checks.fractions("snapshots", steps))


def _choices(name: str, values: Any, options: tuple[str, ...]) -> tuple[str, ...]:
    for value in (listed := _flat(values)) or [None]:
        checks.choice(f"each of {name}", value, options)
    return tuple(dict.fromkeys(listed))


def _table(
    named: Named, samples: list[Sample], results: Results, scoring: Scoring, method: dict[str, Any]
) -> pd.DataFrame:
    rows, owners = [], []
    for i, (name, model) in enumerate(named):
        setting = label(model)
        for sample in samples:
            fit = name, setting, *sample, model_seed(model, sample.corpus)
            for step, seen, dims, _, scores in results[sample, i]:
                rows += [(*fit, step, seen, *score, dims, share) for *score, share in scores]
                owners += [i] * len(scores)
    if not rows:
        raise ValueError("no model has any of the representations that were asked for")
    table = pd.DataFrame(rows, columns=_FIT + _SCORE)
    for task in (task for task in scoring.tasks if isinstance(task, ItemTask)):
        own = table["task"] == task.name
        try:
            values, share = task.totals(table.loc[own, "value"].tolist())
        except ValueError as error:
            raise ValueError(
                f"{task.name} is scored on the items that every space covers, down to the size "
                f"{table['size'].min():,}, and {error}"
            ) from error
        table.loc[own, "value"], table.loc[own, "coverage"] = values, share
    table = table.astype({"model_seed": "Int64", "seen": float, "value": float})
    table = table if scoring.steps else table.drop(columns=["step", "seen"])
    settings = pd.DataFrame(settings_of(model) for _, model in named).drop(columns="model")
    settings = settings.rename(columns={name: f"{name}_arg" for name in [*table, *method]})
    return table.join(settings.iloc[owners].reset_index(drop=True)).assign(**method)
