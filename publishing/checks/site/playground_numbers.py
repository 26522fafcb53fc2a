"""Hold the playground's numbers to those of ``dsmtools``."""

import tomllib
import warnings
from collections.abc import Iterator
from itertools import cycle, product
from typing import Any
from urllib.parse import urlencode

import numpy as np

import dsmtools as dsm
from dsmtools._fast import sgns as kernel
from dsmtools._utils import Array
from dsmtools.models.sgns.training import Training
from dsmtools.stages.metrics import METRICS
from publishing.checks.reading import sentences
from publishing.checks.site.tab import Tab, script

Report = dict[str, Any]  # what playground.js returns
EXACT, ROUNDED = 1e-6, 0.00501
WEIGHTINGS = ("none", "ppmi", "row-sum", "correlation", "log-entropy", "tf-idf")
TYPED = """The cat's dinner costs 3.50, i.e. too much. The dog eats the cat's dinner!
Él bebe café; the dog re-enters… Кошка eats too
much much too much"""
AMBIGUOUS = """frames = ["N V N", "N V", 'N N V']  # fish is in both categories
[categories]
N = ["cats", "fish", "bears",]
V = ["fish", "eat", "swim"]
UNUSED = ["of"]"""
DESIGNS = {f"rubin{n}": design for n, design in enumerate(dsm.PairDesign.rubin(), start=1)}
LANGUAGES = [
    {"language": "elman"},
    {"language": "sentences", "text": TYPED},
    {"language": "rubin1"},
    {"language": "grammar", "text": AMBIGUOUS},
    {"language": "animals"},
]
REDUCTIONS: list[dict[str, Any]] = [
    {},
    {"reduction": "svd", "dim": 3},
    {"reduction": "svd", "dim": 4, "eig": 1, "vectors": "sum"},
    {"window": 1, "run": 2},
    {"reduction": "svd", "dim": 20, "eig": 0.5},
    {"reduction": "svd", "dim": 2, "window": 3, "run": 5, "vectors": "sum"},
    {"reduction": "svd", "dim": 9, "eig": 1},
]
PROSE: list[dict[str, Any]] = [
    {"language": "alice", "region": "window", "reduction": "svd", "dim": 20, "word": "hatter"},
    {"language": "alice", "structure": "wd", "weighting": "log-entropy", "word": "queen"},
]
MOST_WORDS = 1_000


def read(tab: Tab, link: str | None = None, numbers: bool = False) -> Report:
    """Return what the playground shows, after opening `link` if there is one."""
    return tab.evaluate(script("playground"), [link, numbers])


def check_numbers(tab: Tab) -> Iterator[str]:
    """Try every region, structure and weighting together, with the other settings in turn."""
    warnings.simplefilter("ignore", dsm.DimensionWarning)
    stages = product(("sentence", "sliding", "window"), ("ww", "wd"), WEIGHTINGS)
    cases = [
        {"region": r, "structure": s, "weighting": w, "metric": metric, **reduction, **language}
        for (r, s, w), metric, reduction, language in zip(
            stages, cycle(METRICS), cycle(REDUCTIONS), cycle(LANGUAGES)
        )
    ]
    for link in map(urlencode, [*cases, *({"language": name} for name in DESIGNS), *PROSE]):
        yield from (f"{part} differ from dsmtools at #{link}" for part in _counting(tab, link))
    for steps, language in zip((0, 700, 2_000), LANGUAGES, strict=False):
        link = urlencode({"model": "sgns", "neg": 10, "vectors": "sum", **language})
        yield from (f"{part} differ from dsmtools at #{link}" for part in _step(tab, link, steps))


def _counting(tab: Tab, link: str) -> Iterator[str]:
    report = read(tab, link, numbers=True)
    chosen, (corpus, truth) = report["settings"], _language(report)
    if report["words"] != list(corpus.words):
        yield "the words"
        return
    regions: dict[str, Any] = {
        "sentence": dsm.Fixed("sentence"),
        "sliding": dsm.Sliding(int(chosen["run"])),
        "window": dsm.Window(int(chosen["window"])),
    }
    stages = regions[chosen["region"]], chosen["structure"]
    weighting = None if chosen["weighting"] == "none" else chosen["weighting"]
    svd = (
        dsm.SVD(int(chosen["dim"]), float(chosen["eig"])) if chosen["reduction"] == "svd" else None
    )
    weights = dsm.CountModel(*stages, weighting).fit(corpus).to_frame().rename(columns=str)
    space = dsm.CountModel(*stages, weighting, svd).fit(corpus)
    if _differ(_dense(report["counts"]), dsm.CountModel(*stages).fit(corpus).to_frame()):
        yield "the counts"
    words, cells = zip(*report["shown_weights"], strict=True)
    shown = weights.loc[list(words), report["columns"]]
    if _differ(_dense(report["weights"]), weights) or _differ(cells, shown, ROUNDED):
        yield "the weights"
    if svd and _differ(report["w"], space.to_frame()):
        yield "the vectors"
    if chosen["vectors"] == "sum" and space.contexts is not None:
        space = space.with_contexts()
    yield from _answers(report, space, truth)


def _step(tab: Tab, link: str, steps: int) -> Iterator[str]:
    """Give the package's kernel the playground's vectors and draws, for one pair."""
    before, after = (read(tab, f"steps={n}&{link}", numbers=True) for n in (steps, steps + 1))
    (corpus, truth), step, chosen = _language(after), after["step"], after["settings"]
    training = Training(dsm.SGNS(window=dsm.Window(int(chosen["window"])), subsample=None), corpus)
    if step["pairs"] != training.per_epoch or _differ(step["noise"], training.noise()):
        yield "the pairs or the chances of negative samples"
    lanes = kernel.Lanes([np.array(before["w"])], [len(step["targets"]) - 1], large=False)
    lanes.C[lanes.places[0]] = before["c"]
    word = np.array([step["word"]], np.uint32)
    targets = np.array([[target] for target in step["targets"]], np.uint32)
    lanes.descend(word, targets, np.array([chosen["rate"]], np.float32))
    ((w, c),) = lanes.weights()
    # The kernel's sigmoid is good to 5e-5.
    if _differ(after["w"], w, 5e-5) or _differ(after["c"], c, 5e-5):
        yield f"the vectors after step {steps + 1}"
    space = dsm.Space(corpus.words, after["w"], after["c"])
    yield from _answers(after, space.with_contexts(), truth)


def _answers(report: Report, space: dsm.Space, truth: object) -> Iterator[str]:
    metric = report["settings"]["metric"]
    mapped = [report["words"][i] for i in report["mapped"]]
    if _differ(report["similarities"], space.similarities(mapped, metric=metric)):
        yield "the similarities"
    words, values = zip(*report["nearest"], strict=True)
    nearest, wanted = zip(*space.neighbors(report["chosen"], 5, metric), strict=True)
    if words != nearest or _differ(values, wanted, ROUNDED):
        yield "the nearest words"
    scores = {}
    if isinstance(truth, dsm.Grammar):
        for task in dsm.Task.all_for(truth):
            scores[task.name] = [task.score(space, measure, metric) for measure in ("gap", "auc")]
    elif isinstance(truth, dsm.PairDesign):
        for score in (dsm.associativity, dsm.substitutability, dsm.categorical):
            scores[score.__name__] = [score(space, truth, metric)]
    shown, expected = report["shown_scores"], list(scores.values())
    if (
        list(shown) != list(scores)
        or _differ([score["values"] for score in report["scores"]], expected)
        or _differ(list(shown.values()), expected, ROUNDED)
    ):
        yield "the scores"


def _language(report: Report) -> tuple[dsm.Corpus, object]:
    """Return the corpus and its truth. The papers' come from the package, not from the page."""
    name, text = report["settings"]["language"], report["settings"]["text"]
    if name in DESIGNS:
        words, sides = report["words"], report["categories"]
        design = dsm.PairDesign(DESIGNS[name].pairs, *([words[i] for i in x] for x in sides))
        return design.corpus(), design
    if name in ("elman", "grammar"):
        grammar = dsm.Grammar.elman() if name == "elman" else dsm.Grammar(**tomllib.loads(text))
        return dsm.Corpus(grammar.sentences()), grammar
    corpus = dsm.Corpus.from_documents([[sentences(text)]])
    return corpus.prune(max_words=MOST_WORDS), None


def _dense(matrix: dict[str, Any]) -> Array:
    cells = np.zeros((len(matrix["rows"]), matrix["width"]))
    for row, filled in zip(cells, matrix["rows"], strict=True):
        row[filled["at"]] = filled["values"]
    return cells


def _differ(found: Any, wanted: Any, tolerance: float = EXACT) -> bool:
    found, wanted = np.array(found, float), np.array(wanted, float)
    return found.shape != wanted.shape or not np.allclose(found, wanted, rtol=0, atol=tolerance)
