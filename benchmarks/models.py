"""Each model's time, memory and scores on the shipped corpus."""

from collections.abc import Callable
from typing import Any

import dsmtools as dsm
from benchmarks.measure import cpu_seconds, in_fresh_process, peak_megabytes, scores, show
from benchmarks.text import DIM, EIG, MIN_COUNT, SMOOTHING, SUBSAMPLE, WINDOW

RAMPED = dsm.Window(WINDOW, ramped=True)
NEURAL: dict[str, Any] = {"neg": 5, "window": RAMPED, "epochs": 5, "subsample": 1e-3}

# Built on demand, so that a process imports only the model that it measures.
MODELS: dict[str, Callable[[], dsm.Model]] = {
    "HAL": lambda: dsm.HAL(WINDOW),
    "COALS": lambda: dsm.COALS(DIM, WINDOW),
    "VSM": lambda: dsm.VSM(),
    "LSA": lambda: dsm.LSA(DIM),
    "PPMI": lambda: dsm.PPMI(RAMPED, SUBSAMPLE, SMOOTHING),
    "PPMISVD": lambda: dsm.PPMISVD(DIM, EIG, RAMPED, SUBSAMPLE, SMOOTHING),
    "SGNS": lambda: dsm.SGNS(DIM, **NEURAL),
    "SGNS, gensim engine": lambda: dsm.SGNS(DIM, engine="gensim", **NEURAL),
    "CBOW": lambda: dsm.CBOW(DIM, **NEURAL),
    "BEAGLE": lambda: dsm.BEAGLE(DIM, stop=100),
    "BEAGLE, context only, 1,024 dimensions": lambda: dsm.BEAGLE(1024, "context", stop=100),
    "TopicModel": lambda: dsm.TopicModel(DIM, iterations=100),
}


def trial(name: str) -> dict[str, Any]:
    """Time one fit. A small fit first loads whatever is imported or compiled on first use."""
    corpus, model = dsm.datasets.wordnet_glosses().prune(MIN_COUNT), MODELS[name]()
    model.fit(corpus.sample(200))
    start = cpu_seconds()
    space = model.fit(corpus)
    cost = {"CPU s": cpu_seconds() - start, "Peak MB": peak_megabytes()}
    return {"Model": name, **cost, **scores(space)}


def run() -> None:
    """Print one row for each model."""
    show("One fit of each model", (in_fresh_process(trial, name) for name in MODELS))
