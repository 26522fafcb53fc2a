"""Where a sweep's corpora come from, and the seeds of each corpus and of each model on it."""

import copy
import dataclasses
import functools
import hashlib
import json
import warnings
from collections.abc import Iterable
from numbers import Integral
from typing import Any, Protocol

import numpy as np
import pandas as pd

from dsmtools._utils import checks
from dsmtools.corpus import UNITS, Corpus, as_corpus, generator
from dsmtools.languages.grammar import Grammar
from dsmtools.models.base import is_batched, label


class Source(Protocol):
    """Any object that draws corpora, as a `Grammar`, a `Corpus` and a `Curriculum` do.

    It may also have a method ``tasks()``, which gives a sweep its default tasks.
    """

    def sample(self, size: int, seed: int, /) -> Corpus:
        """Return a corpus, and always the same one for the same size and seed."""
        ...


class Curriculum:
    """A source whose text comes in phases, one after another.

    A model that makes several passes meets the phases in order on each pass.

    Parameters
    ----------
    phases : list of pairs
        Each phase's source, and its share of the size. Shares are scaled to add up to 1.
    mixed : bool
        Put the very same documents in random order, which is the control for an effect of order.

    Examples
    --------
    >>> fish = Grammar(["A B"], {"A": ["catch"], "B": ["bass"]})
    >>> music = Grammar(["A B"], {"A": ["play"], "B": ["bass"]})
    >>> list(Curriculum([(fish, 2), (music, 1)]).sample(3))
    [['catch', 'bass'], ['catch', 'bass'], ['play', 'bass']]
    """

    def __init__(self, phases: Iterable[tuple[Source, float]], *, mixed: bool = False) -> None:
        self.phases, self.mixed = list(phases), mixed
        if not self.phases or not all(
            isinstance(x, tuple | list) and len(x) == 2 for x in self.phases
        ):
            raise ValueError("phases must be pairs, such as [(first, 0.5), (second, 0.5)]")
        for source, share in self.phases:
            check_source(source)
            checks.positive("a phase's share", share)
        checks.flag("mixed", mixed)

    def sample(self, size: int, seed: int = 0) -> Corpus:
        """Draw each phase's share of `size` with a seed of its own, and join them."""
        checks.whole("size", size)
        checks.whole("seed", seed, minimum=0)
        ends = np.cumsum([share for _, share in self.phases])
        sizes = np.diff(np.rint(size * ends / ends[-1]), prepend=0).astype(int).tolist()
        if min(sizes) < 1:
            raise ValueError(f"a size of {size:,} leaves a phase of the curriculum with no text")
        first, *rest = (
            as_corpus(source.sample(sizes[i], derive(seed, i)))
            for i, (source, _) in enumerate(self.phases)
        )
        corpus = sum(rest, first)
        corpus = _in_random_order(corpus, seed) if self.mixed else corpus
        bounds = {unit: corpus.bounds(unit) for unit in UNITS}
        origin = {"sampler": describe(self), "size": int(size), "seed": int(seed)}
        return Corpus.from_ids(corpus.words, corpus.tokens, bounds, origin)

    def __repr__(self) -> str:
        return f"<{describe(self)}>"


def check_source(source: Any) -> None:
    """Refuse what cannot draw a corpus."""
    # A DataFrame has a sample method too, and so has a class.
    other = isinstance(source, type | pd.DataFrame | pd.Series)
    if other or not callable(getattr(source, "sample", None)):
        raise ValueError(
            "sampling needs a Grammar, a Corpus, a Curriculum or an object with a method "
            f"sample(size, seed), not {source!r:.60}; see Grammar.read and Corpus.read"
        )


def describe(source: Source) -> str:
    """Name a source in one line. A checksum tells apart grammars or texts of one shape."""
    kind = type(source).__name__
    if isinstance(source, Curriculum):
        total = sum(share for _, share in source.phases)
        parts = [f"{share / total:.3g} of [{describe(x)}]" for x, share in source.phases]
        return f"{kind}: {(' mixed with ' if source.mixed else ' then ').join(parts)}"
    if isinstance(source, Grammar):
        checksum, name = source.checksum, ""
    elif isinstance(source, Corpus):
        ids = np.concatenate([source.tokens, *map(source.bounds, UNITS)], dtype="<i8")
        checksum = hashlib.sha256(json.dumps(source.words).encode() + ids.tobytes()).hexdigest()
        name = f", from {json.dumps(source.source, ensure_ascii=False)}" if source.source else ""
    else:
        return label(source)
    facts = repr(source).strip("<>").partition(": ")[2]
    return f"{kind} {checksum[:12]}: {facts}{name}"


@functools.lru_cache(maxsize=4096)
def derive(*numbers: int) -> int:
    """Mix some numbers into one seed, which every library and spreadsheet can hold."""
    return int(np.random.SeedSequence([len(numbers), *numbers]).generate_state(1)[0] >> 1)


def model_seed(model: Any, corpus: int) -> int | None:
    """Return the seed that a model trains with on a corpus of this number, if it has a seed."""
    seed = getattr(model, "seed", None)
    return derive(int(seed), corpus) if isinstance(seed, Integral) else None


def reseeded(model: Any, corpus: int) -> Any:
    """Return a copy of a model that has its `model_seed`. A dataclass is built again."""
    # A model of the user's may change itself in fit, which must not affect another row.
    fresh = model if is_batched(type(model)) else copy.deepcopy(model)
    if (seed := model_seed(model, corpus)) is None:
        return fresh
    if "seed" in getattr(fresh, "__dataclass_fields__", ()):
        return dataclasses.replace(fresh, seed=seed)
    if isinstance(fresh, tuple):
        return fresh._replace(seed=seed)  # type: ignore[attr-defined]
    object.__setattr__(fresh, "seed", seed)
    return fresh


def warn_if_unseedable(model: Any) -> None:
    """Warn of a model that holds more than numbers and text, which its seed may have drawn."""
    if dataclasses.is_dataclass(model) or model_seed(model, 0) is None:
        return
    state = getattr(model, "__dict__", {}).values()
    if not all(isinstance(x, str | float | int | None) for x in state):
        warnings.warn(
            f"only the attribute seed of {label(model)} is changed, so what its __init__ draws is "
            "the same on every corpus; make it a dataclass, which is built again",
            stacklevel=3,
        )


def _in_random_order(corpus: Corpus, seed: int) -> Corpus:
    starts = corpus.bounds("document")
    places = np.repeat(generator(seed).permutation(len(starts) - 1), np.diff(starts))
    order = np.argsort(places, kind="stable")
    bounds = {
        unit: np.append(np.flatnonzero(np.isin(order, corpus.bounds(unit))), len(order))
        for unit in UNITS
    }
    return Corpus.from_ids(corpus.words, corpus.tokens[order], bounds)
