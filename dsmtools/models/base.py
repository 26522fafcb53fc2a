"""What a model is, and how to name, vary and fit many of them."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, Protocol, Self, TypeVar

import numpy as np

from dsmtools import __version__
from dsmtools._utils import checks
from dsmtools.corpus import Corpus, Text, as_corpus
from dsmtools.space import Space

M = TypeVar("M")


class Model(Protocol):
    """Any object whose ``fit(corpus)`` returns a `Space`."""

    def fit(self, corpus: Corpus) -> Space:
        """Learn a space from a corpus."""
        ...


class Batched:
    """A model that can share work with others of its kind, with no effect on its result."""

    def _shared(self) -> object:
        """Return what another model must have in common with this one."""
        raise NotImplementedError

    @classmethod
    def _fit_batch(cls, models: Sequence[Self], corpus: Corpus) -> Iterator[Space]:
        """Yield the space of each model in one batch."""
        raise NotImplementedError


def grid(model: M, **values: Iterable[Any]) -> list[M]:
    """Return copies of a model for every combination of the given settings.

    Examples
    --------
    >>> from dsmtools import PPMISVD
    >>> [(model.dim, model.eig) for model in grid(PPMISVD(), dim=[2, 3], eig=[0, 1])]
    [(2, 0), (2, 1), (3, 0), (3, 1)]
    """
    if not dataclasses.is_dataclass(model) or isinstance(model, type):
        raise ValueError(f"grid needs a model that is a dataclass, such as SGNS(), not {model!r}")
    names = [field.name for field in dataclasses.fields(model)]
    axes = {}
    for name, options in values.items():
        checks.choice(f"a setting of {type(model).__name__}", name, names)
        single = isinstance(options, str) or not isinstance(options, Iterable)
        listed = [options] if single else list(options)
        axes[name] = [x.item() if isinstance(x, np.generic) else x for x in listed]
        if not listed:
            raise ValueError(f"{name} needs at least one value")
    return [
        dataclasses.replace(model, **dict(zip(axes, setting, strict=True)))
        for setting in product(*axes.values())
    ]


def fit_all(models: Iterable[Model], corpus: Text) -> list[Space]:
    """Fit many models to one corpus, with the same results as one by one but much sooner.

    Count models share their counts and their SVD, and SGNS models train side by side. A `dim`
    that cannot be met is capped without a warning: see each space's `dim`.

    Examples
    --------
    >>> from dsmtools import PPMISVD, Grammar
    >>> fit_all(grid(PPMISVD(), dim=[2, 3]), Grammar.elman().sample(500))
    [<Space: 21 words, 2 dimensions>, <Space: 21 words, 3 dimensions>]
    """
    listed, text = list(models), as_corpus(corpus)
    spaces: dict[int, Space] = {}
    for batch in batches(listed):
        spaces.update(zip(batch, fit_batch([listed[i] for i in batch], text), strict=True))
    return [spaces[i] for i in range(len(listed))]


def batches(models: Sequence[Any]) -> list[list[int]]:
    """Group the positions of models that can share work."""
    keys: list[object] = []  # A user's weighting may have no hash.
    groups = defaultdict(list)
    for i, model in enumerate(models):
        if isinstance(model, type) or not callable(getattr(model, "fit", None)):
            raise ValueError(f"{model!r} is not a model: it must be an object with a fit method")
        keys.append((type(model), model._shared()) if is_batched(type(model)) else i)
        groups[keys.index(keys[i])].append(i)
    return list(groups.values())


def fit_batch(models: Sequence[Any], corpus: Corpus) -> Iterator[Space]:
    """Yield the spaces of one batch from `batches`."""
    if is_batched(type(models[0])):
        yield from type(models[0])._fit_batch(models, corpus)
        return
    space = models[0].fit(corpus)
    checks.instance("what fit returns", space, Space, "a dsmtools.Space(words, vectors)")
    yield space


def is_batched(kind: type) -> bool:
    """Tell whether a class shares work. A user's subclass does not: it may override `fit`."""
    return issubclass(kind, Batched) and kind.__module__.startswith("dsmtools.")


def parameters(model: Any) -> dict[str, Any]:
    """Return a model's settings: its fields, or else its public attributes."""
    if dataclasses.is_dataclass(model):
        return {field.name: getattr(model, field.name) for field in dataclasses.fields(model)}
    attributes = getattr(model, "__dict__", {})
    return {name: x for name, x in attributes.items() if "_" not in (name[0], name[-1])}


def settings_of(model: Any, source: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Return a model's name and settings as plain values, for `Space.settings`.

    Given the `Corpus.source` of its text, they also record that and this package's version.
    """
    plain = {name: _plain(value) for name, value in parameters(model).items()}
    origin = {} if source is None else {"source": dict(source), "dsmtools": __version__}
    return {**plain, "model": type(model).__name__, **origin}


def label(model: Any) -> str:
    """Write a model as a call, leaving out the settings that have their default.

    Examples
    --------
    >>> from dsmtools import SGNS
    >>> label(SGNS(dim=9, neg=2))
    'SGNS(dim=9, neg=2)'
    """
    fields = dataclasses.fields(model) if dataclasses.is_dataclass(model) else ()
    defaults = {field.name: _text(field.default) for field in fields}
    texts = {name: _text(value) for name, value in parameters(model).items()}
    shown = [f"{name}={text}" for name, text in texts.items() if text != defaults.get(name)]
    return f"{type(model).__name__}({', '.join(shown)})"


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return value if isinstance(value, str | int | float | None) else _text(value)


def _text(value: Any) -> str:
    """Like repr, but with no memory addresses, and the same for 1, 1.0 and numpy's 1."""
    if isinstance(value, str | int | float | np.generic | None):
        return repr(_plain(value)).removesuffix(".0")
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_text, value))})"
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return label(value)
    return str(getattr(value, "__name__", f"<{type(value).__name__}>"))
