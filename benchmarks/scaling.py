"""How counting grows when the corpus is ten times as large."""

import tracemalloc
from collections.abc import Iterator
from functools import partial
from itertools import chain
from time import process_time
from timeit import repeat
from typing import Any

import numpy as np

import dsmtools as dsm
from benchmarks.measure import in_fresh_process, show, target
from benchmarks.text import MIN_COUNT, WINDOW

FACTOR = 10
COUNTERS = {
    "word by word": dsm.CountModel(dsm.Window(WINDOW, ramped=True), "ww"),
    "word by document": dsm.CountModel(dsm.Fixed("document"), "wd"),
}


def reworded(corpus: dsm.Corpus, seed: int) -> Iterator[list[str]]:
    """Swap words of like frequency. Unlike a plain copy, this adds new pairs, as more text does."""
    ranked = np.argsort(-corpus.counts, kind="stable")
    draws = np.random.default_rng(seed).random(len(ranked))
    swapped = ranked[np.argsort(np.arange(len(ranked)) // 10 + draws)]
    names = {corpus.words[a]: corpus.words[b] for a, b in zip(ranked, swapped, strict=True)}
    return ([names[word] for word in sentence] for sentence in corpus)


def trial(copies: int) -> dict[str, Any]:
    """Count the corpus followed by reworded copies of it."""
    base = dsm.datasets.wordnet_glosses().prune(MIN_COUNT)
    corpus = dsm.Corpus(chain(base, *(reworded(base, seed) for seed in range(1, copies))))
    rows = {}
    for name, model in COUNTERS.items():
        seconds = min(repeat(partial(model.fit, corpus), timer=process_time, repeat=3, number=1))
        # Traced, since building the corpus may have set the process's peak already.
        tracemalloc.start()
        cells = model.fit(corpus).vectors.size  # of a sparse matrix, those stored
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        sizes = {"Matrix": name, "Tokens": len(corpus.tokens), "Cells": cells}
        rows[name] = {**sizes, "CPU s": seconds, "Allocated MB": peak / 1e6}
    return rows


def run() -> None:
    """Print the costs at both sizes, then their ratios."""
    small, large = (in_fresh_process(trial, copies) for copies in (1, FACTOR))
    show("Counting, best of 3", (size[name] for name in COUNTERS for size in (small, large)))
    growth = {
        f"{name}: growth in {cost}": large[name][column] / small[name][column]
        for name in COUNTERS
        for cost, column in (("time", "CPU s"), ("memory", "Allocated MB"))
    }
    show("Targets", (target(n, x, f"{FACTOR} or less", x <= FACTOR) for n, x in growth.items()))
