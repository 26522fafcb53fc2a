"""The shape of a space: the experiments of Asr & Jones (2017), sections 3.4 and 3.5."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dsmtools._utils import checks
from dsmtools.evaluation.tasks import Task
from dsmtools.languages.grammar import Grammar
from dsmtools.models.base import fit_all
from dsmtools.replication.shared import experiment
from dsmtools.space import Space
from dsmtools.stages.reductions import decompose
from dsmtools.sweeps.sources import derive, reseeded


def spaces(
    models: Mapping[str, Sequence[Any]], size: int, corpora: int, seed: int = 0
) -> pd.DataFrame:
    """Fit models as `asr_jones.scores` does, on the same corpora, and keep the spaces.

    Returns
    -------
    DataFrame
        A ``space`` for each ``model``, ``size``, ``corpus``, ``dim`` and ``representation``.

    Examples
    --------
    >>> from dsmtools import PPMISVD
    >>> fits = spaces({"counting": [PPMISVD(dim=9)]}, size=500, corpora=1)
    >>> measure(fits, spectrum)["measure"].tolist()
    ['minimum', 'mean', 'maximum', 'minimum', 'mean', 'maximum']
    """
    checks.whole("size", size)
    checks.whole("corpora", corpora)
    checks.whole("seed", seed, minimum=0)
    rows = [
        (name, size, corpus, setting.dim, *view)
        for name, settings in models.items()
        for corpus, fitted in enumerate(fits(list(settings), size, corpora, seed))
        for setting, space in zip(settings, fitted, strict=True)
        for view in [("w", space), ("w+c", space.with_contexts())]
    ]
    return pd.DataFrame(rows, columns=["model", "size", "corpus", "dim", "representation", "space"])


@experiment
def fits(settings: list[Any], size: int, corpora: int, seed: int = 0) -> list[list[Space]]:
    """Return the spaces of one model, by corpus and setting."""
    grammar = Grammar.elman()
    texts = (grammar.sample(size, derive(seed, size, n)) for n in range(corpora))
    return [fit_all([reseeded(x, n) for x in settings], text) for n, text in enumerate(texts)]


def measure(table: pd.DataFrame, function: Callable[[Space], Mapping[str, float]]) -> pd.DataFrame:
    """Apply a function to each of `spaces`, and give each named number that it returns a row."""
    rows = [
        (*key, name, value)
        for key, space in zip(table.drop(columns="space").to_numpy(), table["space"], strict=True)
        for name, value in function(space).items()
    ]
    return pd.DataFrame(rows, columns=[*table.columns.drop("space"), "measure", "value"])


def spectrum(space: Space) -> dict[str, float]:
    """Return the minimum, mean and maximum cosine of two different words."""
    cosines = space.similarities().to_numpy()[np.triu_indices(len(space), 1)]
    return {"minimum": cosines.min(), "mean": cosines.mean(), "maximum": cosines.max()}


def offset_spectrum(
    floor: float, offset: float, dims: Iterable[int], eig: float = 0.0
) -> dict[str, float]:
    """Measure the compression of max(PMI, `floor`) + `offset`, for Elman's exact counts.

    Returns
    -------
    dict
        The mean cosine of the matrix's own rows, and the mean and the minimum cosine of w+c after
        an SVD, each averaged over `dims`.

    Examples
    --------
    >>> round(offset_spectrum(floor=0, offset=0, dims=[2])["mean, reduced"], 2)
    0.5
    """
    grammar = Grammar.elman()
    counts = grammar.expected_counts().to_numpy()
    chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    matrix = np.log(np.maximum(counts / chance, np.exp(floor))) + offset
    u, s, vt = np.linalg.svd(matrix)
    weights = np.where(s > 1e-9 * s[0], s**eig, 0)  # Directions past the rank are arbitrary.
    W, C = u * weights, vt.T * weights
    summed = (Space(grammar.words, W[:, :dim], C[:, :dim]).with_contexts() for dim in dims)
    reduced = pd.DataFrame(map(spectrum, summed))
    return {
        "mean, unreduced": float(spectrum(Space(grammar.words, matrix))["mean"]),
        "mean, reduced": float(reduced["mean"].mean()),
        "minimum, reduced": float(reduced["minimum"].mean()),
    }


def word_classes() -> dict[str, list[str]]:
    """Return the broad classes that the paper outlines on its maps.

    It does not list its animate nouns. We take them to be the humans, animals and aggressors.

    Examples
    --------
    >>> word_classes()["animates"]
    ['cat', 'dragon', 'man', 'monster', 'mouse', 'woman']
    """
    categories = Grammar.elman().categories.items()
    starts = {"verbs": "VERB", "nouns": "NOUN", "animates": "NOUN-(HUM|ANIM|AGRESS)"}
    return {
        name: sorted({w for category, words in categories if re.match(x, category) for w in words})
        for name, x in starts.items()
    }


def cluster(name: str, group: Iterable[str], words: Sequence[str]) -> Task:
    """Make a task of the pairs inside a group, against those of a member and an outsider.

    Examples
    --------
    >>> cluster("pets", ["cat", "dog"], ["cat", "dog", "car", "bus"])
    <Task pets: 1 related and 4 unrelated pairs>
    """
    labels = list(words)
    inside = np.isin(labels, list(group))
    pairs = (pd.DataFrame(np.outer(inside, other), labels, labels) for other in (inside, ~inside))
    return Task(name, *pairs)


def project(space: Space) -> pd.DataFrame:
    """Map a space as the paper's tools do: scale its vectors to length 1, and keep two directions.

    Examples
    --------
    >>> points = project(Space(["a", "b", "c"], [[2, 0, 0], [5, 0, 0], [0, 0, 3]]))
    >>> points.abs().round(9).to_numpy().tolist()
    [[1.0, 0.0], [1.0, 0.0], [0.0, 1.0]]
    """
    vectors = space.to_frame().to_numpy(dtype=float)
    u, s, _ = decompose(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))
    return pd.DataFrame(u[:, :2] * s[:2], list(space.words), ["direction 1", "direction 2"])


def separation(points: pd.DataFrame, group: Iterable[str]) -> float:
    """Measure how well a group keeps to one side of a map.

    This is the share of pairs of a member and an outsider in which the member lies further along,
    in the best of 72 directions. It is 1 if a straight line parts the group from the other words.

    Examples
    --------
    >>> row = pd.DataFrame({"x": [0, 1, 2], "y": [0, 0, 0]}, ["a", "b", "c"])
    >>> separation(row, ["a"]), separation(row, ["b"])
    (1.0, 0.5)
    """
    angles = np.radians(np.arange(0, 360, 5))
    along = points.to_numpy() @ np.array([np.cos(angles), np.sin(angles)])
    inside = points.index.isin(list(group))
    return float((along[inside, None] > along[~inside]).mean(axis=(0, 1)).max())
