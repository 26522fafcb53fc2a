"""Let a chapter and the claims that rest on it share one run of an experiment."""

import functools
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from tempfile import TemporaryDirectory
from typing import ParamSpec, TypeVar

import joblib

from dsmtools._utils.output import SHARED_VARIABLE

P = ParamSpec("P")
R = TypeVar("R")

_FOLDER: ContextVar[str | None] = ContextVar("folder", default=None)


def experiment(function: Callable[P, R]) -> Callable[P, R]:
    """Compute a result once for each set of arguments, during one build, refresh or test run.

    Each of those names a new, empty folder in ``DSMTOOLS_SHARED``, so no result outlives the code
    that made it. Anywhere else, outside `sharing`, the function simply runs.
    """

    @functools.wraps(function)
    def shared(*args: P.args, **kwargs: P.kwargs) -> R:
        memory = joblib.Memory(os.environ.get(SHARED_VARIABLE) or _FOLDER.get(), verbose=0)
        return memory.cache(function)(*args, **kwargs)

    return shared


@contextmanager
def sharing() -> Iterator[None]:
    """Run each experiment only once inside a ``with`` block."""
    with TemporaryDirectory(prefix="dsmtools-") as folder:
        token = _FOLDER.set(folder)
        try:
            yield
        finally:
            _FOLDER.reset(token)
