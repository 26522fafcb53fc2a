"""One piece of a sweep: draw a corpus, fit a batch of models to it and score them."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np

from dsmtools._utils import Array
from dsmtools.corpus import Corpus, as_corpus
from dsmtools.evaluation.readouts import cut_to, padded_matrix
from dsmtools.evaluation.tasks import Task
from dsmtools.models.base import fit_batch, label
from dsmtools.models.count import fit_exact_batch
from dsmtools.people.items import ItemTask
from dsmtools.space import Space
from dsmtools.stages.reductions import one_thread
from dsmtools.sweeps.sources import derive, reseeded

REPRESENTATIONS = ("w", "w+c", "association")


class Result(NamedTuple):
    """What one space scored. Each score is representation, task, measure, value, coverage.

    The value of an `ItemTask` is its `marks`, until it is known which items all spaces cover.
    `words` is the vocabulary, if that bears on a score.
    """

    step: float
    seen: int | None
    dims: int
    words: tuple[str, ...]
    scores: list[tuple[str, str, str, Any, float]]


@dataclass(frozen=True)
class Scoring:
    """The tasks, and how, at which `steps` of training and among which `rivals` to apply them."""

    tasks: tuple[Any, ...]
    representations: tuple[str, ...]
    measures: tuple[str, ...]
    metric: str
    steps: tuple[float, ...]
    rivals: tuple[str, ...] = ()

    def apply(self, space: Space, step: float = 1.0, seen: int | None = None) -> Result:
        """Score every representation that the space has."""
        associates = any(x is not None for x in (space.contexts, space.readout, space.transitions))
        has = {"w": True, "w+c": space.contexts is not None, "association": associates}
        scores = [
            (x, *row) for x in self.representations if has[x] for row in self._scores(space, x)
        ]
        ranked = any(isinstance(task, ItemTask) and task.has_rivals for task in self.tasks)
        return Result(step, seen, space.dim, space.words if ranked else (), scores)

    def _scores(self, space: Space, representation: str) -> Iterator[tuple[str, str, Any, float]]:
        space = space.with_contexts() if representation == "w+c" else space
        metric = "association" if representation == "association" else self.metric
        matrices: dict[tuple[str, ...], Array] = {}
        for task in self.tasks:
            if isinstance(task, ItemTask):
                shared = cut_to(space, self.rivals) if self.rivals else space
                yield task.name, "score", task.marks(shared, metric), math.nan
            elif type(task) is Task:
                # Tasks on the same words share one matrix, which is most of the work.
                if task.words not in matrices:
                    matrices[task.words] = padded_matrix(space, task.words, metric)
                matrix, coverage = matrices[task.words], task.coverage(space)
                for measure in self.measures:
                    yield task.name, measure, task.score_matrix(matrix, measure), coverage
            elif isinstance(task, Task):
                for measure in self.measures:
                    value = task.score(space, measure, metric)
                    yield task.name, measure, float(value), task.coverage(space)
            elif representation != "association":
                if not isinstance(value := task.score(space), Real | np.bool_):
                    raise ValueError(f"task {task.name} must return a number, not {value!r:.60}")
                yield task.name, "score", float(value), math.nan


class Sample(NamedTuple):
    """Which corpus a model is fitted to."""

    size: float
    corpus: int
    corpus_seed: int
    shuffled: bool


Results = dict[tuple[Sample, int], list[Result]]  # by corpus and number of model


def run_job(
    source: Any,
    sample: Sample,
    models: dict[int, tuple[str, Any]],
    scoring: Scoring,
    tick: Callable[[], object] | None,
) -> Results:
    """Return the results of one batch of numbered, named models, and call `tick` after each."""
    finished, results = {}, _results(source, sample, [x for _, x in models.values()], scoring)
    with one_thread():
        for number, (name, model) in models.items():
            try:
                finished[sample, number] = next(results)
            except SystemError:  # Compiled code reports an interruption so.
                raise
            except Exception as error:
                who = label(model) if name == type(model).__name__ else f"{name} ({label(model)})"
                raise ValueError(
                    f"{who} failed at size {sample.size:,} on {'shuffled ' * sample.shuffled}"
                    f"corpus {sample.corpus}: {type(error).__name__}: {error}"
                ) from error
            if tick:
                tick()
    return finished


def _results(
    source: Any, sample: Sample, models: Sequence[Any], scoring: Scoring
) -> Iterator[list[Result]]:
    if sample.size == math.inf:
        yield from ([scoring.apply(space)] for space in fit_exact_batch(models, source))
        return
    corpus = as_corpus(source.sample(int(sample.size), sample.corpus_seed))
    if sample.shuffled:
        corpus = corpus.shuffled(derive(sample.corpus_seed))
    seeded = [reseeded(model, sample.corpus) for model in models]
    if scoring.steps and _shows_steps(seeded[0]):
        yield from (_curve(model, corpus, scoring) for model in seeded)
    else:
        yield from ([scoring.apply(space)] for space in fit_batch(seeded, corpus))


def _shows_steps(model: Any) -> bool:
    """Tell whether a model has `snapshots`, and not just those of a parent with another `fit`."""
    if getattr(model, "engine", None) == "gensim":  # It cannot be stopped within a pass.
        return False
    owners = [vars(kind) for kind in type(model).__mro__ if {"fit", "snapshots"} & set(vars(kind))]
    return bool(owners) and callable(owners[0].get("snapshots"))


def _curve(model: Any, corpus: Corpus, scoring: Scoring) -> list[Result]:
    steps, spaces = scoring.steps, model.snapshots(corpus, scoring.steps)
    found = list(spaces.values()) if isinstance(spaces, dict) else []
    if not found or not all(isinstance(space, Space) for space in found):
        raise ValueError("snapshots must return a dict from the training done to the Space then")
    seen = sorted(spaces)
    if len(seen) != len(steps):  # In a short run, several steps fall on one update.
        seen = [min(seen, key=lambda n: abs(n * steps[-1] - step * seen[-1])) for step in steps]
    return [scoring.apply(spaces[n], step, n) for step, n in zip(steps, seen, strict=True)]
