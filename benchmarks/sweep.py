"""The SGNS sweep of Asr & Jones (2017), beside a loop over gensim's Word2Vec."""

import statistics
import time
from collections.abc import Callable

from gensim.models import Word2Vec

import dsmtools as dsm
from dsmtools.replication.asr_jones import DIMS, NEGS

SENTENCES, CORPORA, ROUNDS = 10_000, 5, 7


def with_dsmtools(jobs: int) -> float:
    """Sweep the grid, and return the best mean paradigmatic score."""
    models = dsm.grid(dsm.SGNS(), dim=DIMS, neg=NEGS)
    table = dsm.sweep(dsm.Grammar.elman(), models, [SENTENCES], CORPORA, jobs=jobs, progress=False)
    rows = table.query("task == 'paradigmatic' and representation == 'w' and measure == 'gap'")
    return float(rows.groupby("setting")["value"].mean().max())


def with_gensim() -> float:
    """Do the same with one Word2Vec for each setting, scoring only the gaps of w."""
    grammar = dsm.Grammar.elman()
    tasks = dsm.Task.all_for(grammar)
    totals = {(dim, neg): 0.0 for dim in DIMS for neg in NEGS}
    for seed in range(CORPORA):
        sentences = list(grammar.sample(SENTENCES, seed))
        for dim, neg in totals:
            vectors = Word2Vec(
                sentences,
                vector_size=dim,
                negative=neg,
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
            paradigmatic, _ = (task.score(space) for task in tasks)
            totals[dim, neg] += paradigmatic / CORPORA
    return max(totals.values())


def timed(work: Callable[[], float]) -> tuple[float, float, float]:
    """Return CPU seconds over all threads, seconds on the clock and the result."""
    cpu, clock = time.process_time(), time.perf_counter()
    score = work()
    return time.process_time() - cpu, time.perf_counter() - clock, score


def run() -> None:
    """Print the times and their ratios. The second ratio needs two idle cores."""
    with_dsmtools(1)  # Compile the kernel, or load it from its cache.
    rounds = [[timed(lambda: with_dsmtools(jobs)) for jobs in (1, 2)] for _ in range(ROUNDS)]  # noqa: B023
    one, two = (
        [statistics.median(x) for x in zip(*runs, strict=True)]
        for runs in zip(*rounds, strict=True)
    )
    peer = timed(with_gensim)
    print(f"{'':20}{'CPU s':>8}{'clock s':>9}{'best score':>12}")
    for name, row in {"gensim loop": peer, "sweep, 1 job": one, "sweep, 2 jobs": two}.items():
        print(f"{name:20}{row[0]:8.2f}{row[1]:9.2f}{row[2]:12.2f}")
    print(f"The sweep takes 1/{peer[0] / one[0]:.1f} of gensim's CPU time.")
    print(f"Two jobs are {one[1] / two[1]:.2f} times as fast as one.")
