"""Keep each finished result of a sweep under a name made of everything that it depends on.

Code is never inspected, since no reading of it can find all that it relies on. This package's
objects are known by their values and its source files, and a user's by their `cache_version`.
"""

import json
import pickle
import warnings
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import joblib
import numpy as np

from dsmtools._utils import FileName
from dsmtools._utils.files import check_folder, write_atomically
from dsmtools.languages.grammar import Grammar
from dsmtools.sweeps.jobs import Result

_LIBRARIES = ("numpy", "scipy", "numba", "gensim", "jax", "optax")  # the last two are optional
_PLAIN = (str, bytes, int, float, bool, range, type(None), np.ndarray)


class Cache:
    """A folder with one small JSON file for each model on each corpus."""

    def __init__(self, folder: FileName, shared: object, models: list[Any]) -> None:
        self.folder = Path(folder)
        if self.folder.is_file():
            raise ValueError(f"cache must be a folder, and {folder} is a file")
        check_folder(self.folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        common = _fingerprint([_software(), shared])
        self._prints = [common and _fingerprint([common, model]) for model in models]

    def load(self, sample: object, model: int) -> list[Result] | None:
        """Return a fit's stored results, or None if there are none that can be read."""
        try:
            stored = self._path(sample, model).read_bytes()
            arrays = json.loads(stored, object_hook=lambda x: {k: np.array(x[k]) for k in x})
            return [Result(*x) for x in arrays]
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def store(self, sample: object, model: int, results: list[Result]) -> None:
        """Store a fit's results, whole or not at all, if it could be recognised again."""
        if self._prints[model]:
            text = json.dumps(results, default=lambda numbers: numbers.tolist())
            write_atomically(self._path(sample, model), text.encode())

    def _path(self, sample: object, model: int) -> Path:
        return self.folder / f"{joblib.hash([self._prints[model], repr(sample)])}.json"


@cache
def _software() -> str:
    sources = [path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py"))]
    versions = [found.version for name in _LIBRARIES for found in distributions(name=name)]
    return str(joblib.hash([sources, versions]))


def _fingerprint(value: object) -> str | None:
    try:
        return str(joblib.hash(_as_data(value)))
    except (TypeError, AttributeError, pickle.PicklingError) as error:
        warnings.warn(f"results are computed afresh, and not cached: {error}", stacklevel=2)
        return None


def _as_data(value: Any) -> Any:
    """Turn a value into plain data, or raise an error if it holds code of unknown version."""
    kind = type(value)
    ours = kind.__module__.startswith("dsmtools.")
    if kind in _PLAIN or isinstance(value, np.generic):
        return value
    if kind is dict:
        return _as_data(list(value.items()))
    if kind in (list, tuple) or (ours and isinstance(value, tuple)):
        return [kind.__name__, *map(_as_data, value)]
    if kind is Grammar and "sample" not in vars(value):  # It fills other attributes as it is used.
        return _as_data(value.to_dict())
    if ours:
        return [str(kind), _as_data(vars(value))]
    if hasattr(value, "__qualname__"):
        raise TypeError(f"a change to {value.__qualname__} would go unseen; use a class instead")
    # Not inherited: whoever gave the parent its version knew nothing of this subclass.
    stated = getattr(value, "__dict__", {}).get("cache_version", vars(kind).get("cache_version"))
    if stated is None:
        raise TypeError(f"a change to {kind.__name__} would go unseen without a cache_version")
    state = [value.__getstate__(), *(x(value) for x in (tuple, list, dict) if isinstance(value, x))]
    pickle.dumps(state)  # Refuses a lambda, which joblib would know by its name alone.
    return [str(kind), stated, state]
