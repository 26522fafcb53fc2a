"""The SGNS sweep of Asr & Jones (2017), beside a loop over gensim's Word2Vec."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any

import pandas as pd
from gensim.models import Word2Vec

import dsmtools as dsm
from benchmarks.measure import show, target
from dsmtools.replication.asr_jones import DIMS, NEGS

SENTENCES, CORPORA, ROUNDS = 10_000, 5, 21
GRAMMAR, MODELS = dsm.Grammar.elman(), dsm.grid(dsm.SGNS(), dim=DIMS, neg=NEGS)


def with_dsmtools(jobs: int) -> pd.DataFrame:
    """Sweep the grid, which scores w and w+c by both gap and AUC."""
    return dsm.sweep(GRAMMAR, MODELS, [SENTENCES], CORPORA, jobs=jobs)


def with_gensim() -> pd.DataFrame:
    """Train one Word2Vec for each setting, and score only the gaps of w."""
    tasks, rows = dsm.Task.all_for(GRAMMAR), []
    for seed in range(CORPORA):
        sentences = list(GRAMMAR.sample(SENTENCES, seed))
        for model in MODELS:
            vectors = Word2Vec(
                sentences,
                vector_size=model.dim,
                negative=model.neg,
                sg=1,
                window=2,
                shrink_windows=False,
                min_count=1,
                sample=0,
                epochs=1,
                workers=1,
                seed=seed,
            ).wv
            space = dsm.Space(vectors.index_to_key, vectors.vectors)
            rows += [(repr(model), task.name, task.score(space)) for task in tasks]
    table = pd.DataFrame(rows, columns=["setting", "task", "value"])
    return table.assign(representation="w", measure="gap")


def trial(work: Callable[[], pd.DataFrame]) -> dict[str, Any]:
    """Time some work, by CPU over all threads and by the clock, and find its best score."""
    cpu, clock = time.process_time(), time.perf_counter()
    table = work()
    cost = {"CPU s": time.process_time() - cpu, "Clock s": time.perf_counter() - clock}
    rows = table.query("task == 'paradigmatic' and representation == 'w' and measure == 'gap'")
    return {**cost, "Best paradigmatic gap": rows.groupby("setting")["value"].mean().max()}


def run() -> None:
    """Print the times and their ratios. The second ratio needs two idle cores."""
    with_dsmtools(1)  # Compile the kernel, or load it from its cache.
    rounds = [[trial(partial(with_dsmtools, jobs)) for jobs in (1, 2)] for _ in range(ROUNDS)]
    one, two = ({key: median(r[i][key] for r in rounds) for key in rounds[0][i]} for i in (0, 1))
    peer = trial(with_gensim)
    rows = {"gensim loop": peer, "sweep, one job": one, "sweep, two jobs": two}
    show(f"The paper's SGNS grid, median of {ROUNDS}", ({"Way": k, **x} for k, x in rows.items()))
    speed, gain = peer["CPU s"] / one["CPU s"], one["Clock s"] / two["Clock s"]
    targets = [
        target("sweep: speed over gensim's", speed, "10 or more", speed >= 10),
        target("sweep: speed of two jobs over one", gain, "1.6 or more", gain >= 1.6),
    ]
    show("Targets", targets)
    gains = sorted(a["Clock s"] / b["Clock s"] for a, b in rounds)
    print(f"\nIn single rounds, two jobs gained from {gains[0]:.2f} to {gains[-1]:.2f} times.")
