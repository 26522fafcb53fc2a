"""Choose the lab's settings for a grammar, refuse bad ones, and then run its notebook."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dsmtools._utils import checks
from dsmtools._utils.files import check_folder
from dsmtools.book import params
from dsmtools.book.lab.analysis import FILE, contenders
from dsmtools.book.runner import run_chapter
from dsmtools.evaluation.tasks import Task
from dsmtools.languages.grammar import Grammar
from dsmtools.models import catalogue

NOTEBOOK = Path(__file__).with_name("lab.ipynb")
MAX_WORDS, MAX_SIZE = 2_000, 10_000_000
_RANGES = {
    "sizes": (10, MAX_SIZE),
    "corpora": (4, 1_000),  # two to choose on, and two for an interval
    "dims": (1, 2_000),
    "eigs": (-4, 4),
    "negs": (0, 100),
    "window": (1, 100),
    "epochs": (1, 10_000),
}
# SGNS starts to learn near 30 sentences a word, and has mostly finished at 300.
_PER_WORD = (3, 10, 30, 100, 300)
_MIN_PAIRS = 10  # With fewer expected, some corpus may have none to train on.


def run_lab(path: Path, out: Path, texts: Mapping[str, str], cache: Path | None) -> list[Path]:
    """Leave the notebook, the tables and the report in `out`. `texts` holds the options."""
    grammar = Grammar.read(path)
    if len(grammar.words) > MAX_WORDS:
        raise ValueError(
            f"{path}: the lab scores every pair of words, so it takes at most {MAX_WORDS:,} words, "
            f"not {len(grammar.words):,}; use dsmtools.sweep with tasks on a sample of the words"
        )
    with checks.blaming(path):
        Task.all_for(grammar)  # A task with nothing to compare is refused.
    if cache:
        check_folder(cache)
    chosen = choose(grammar, texts)
    contenders(**{name: chosen[name] for name in chosen.keys() - {"sizes", "corpora", "jobs"}})
    places = {"folder": str(Path.cwd()), "grammar_file": str(path), "cache": cache and str(cache)}
    return run_chapter(NOTEBOOK, out, places | chosen, echo=sys.stderr)


def suited_to(grammar: Grammar) -> dict[str, list[int]]:
    """Return corpus sizes that span the learning curves, and dimensions round the grammar's rank.

    Examples
    --------
    >>> suited_to(Grammar.random(categories=20, words_per_category=10, frames=30))
    {'sizes': [600, 2000, 6000, 20000, 60000], 'dims': [5, 10, 20, 40]}
    """
    words, length = len(grammar.words), grammar.frequencies().sum()
    # A long sentence counts as several of three words. The floor gives a tiny language some noise.
    unit = max(words / max(length / 3, 1), 20)
    # Sentences of one word teach nothing, so a language with many of them needs more.
    unit = min(unit / min(max(length - 1, 1e-9), 1), MAX_SIZE / _PER_WORD[-1])
    categories = min(len(grammar.used), 50)
    dims = {min(max(categories * quarters // 4, 2), words) for quarters in (1, 2, 4, 8)}
    return {"sizes": [int(float(f"{unit * n:.1g}")) for n in _PER_WORD], "dims": sorted(dims)}


def choose(grammar: Grammar, texts: Mapping[str, str]) -> dict[str, Any]:
    """Return the defaults, suited to the grammar and overridden by `texts`."""
    settings: dict[str, Any] = {**suited_to(grammar), "corpora": 10, "eigs": [0.0, 0.5, 1.0]}
    settings |= {"negs": [1, 3], "window": 2, "epochs": 1, "also": [], "seed": 0, "jobs": 1}
    settings |= params.parse(texts, settings)
    for name in ("sizes", "dims", "eigs", "negs"):
        if not settings[name] or None in settings[name]:
            raise ValueError(f"--{name} needs one or more numbers, separated by commas")
        settings[name] = sorted(set(settings[name]))
    for name, (low, high) in _RANGES.items():
        for value in settings[name] if isinstance(settings[name], list) else [settings[name]]:
            checks.number(f"--{name}", value, low, high)
    smallest = settings["sizes"][0]
    if round(smallest * (grammar.frequencies().sum() - 1)) < _MIN_PAIRS:
        raise ValueError(
            f"most sentences have one word, so a corpus of {smallest:,} would hold under "
            f"{_MIN_PAIRS} pairs of neighbours; raise --sizes, or the weights of longer frames"
        )
    checks.whole("--seed", settings["seed"], minimum=0)
    checks.whole_or(-1, "--jobs", settings["jobs"])
    also = map(str, settings["also"] or ())
    settings["also"] = sorted({x if FILE.fullmatch(x) else catalogue.find(x).name for x in also})
    return settings
