"""Checks of arguments and of the memory needed, whose messages name the cause."""

import difflib
import functools
import math
import sys
from collections import ChainMap
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from inspect import get_annotations
from numbers import Integral, Real
from pathlib import Path
from types import NoneType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

import psutil

Auto = Literal["auto"]
Whole = Annotated[int, 1]
Natural = Annotated[int, 0]
Positive = Annotated[float, "above 0"]
_GROUPS, _MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


class Checked:
    """A dataclass that refuses any setting which its annotation does not allow.

    ``Annotated[int, low, high]`` and ``Annotated[float, low, high]`` give a number's range.
    """

    def __post_init__(self) -> None:
        # A user's subclass may mean something else by its annotations.
        ours = (kind for kind in type(self).__mro__ if kind.__module__.startswith("dsmtools."))
        for name, hint in ChainMap(*map(get_annotations, ours)).items():
            value = getattr(self, name)
            kind, *others = get_args(hint) if get_origin(hint) is Union else [hint]
            if (value is None and NoneType in others) or (Auto in others and value == "auto"):
                continue
            if kind is bool:
                flag(name, value)
            elif kind == Positive:
                positive(name, value)
            elif get_origin(kind) is Literal:
                choice(name, value, get_args(kind))
            elif get_origin(kind) is Annotated:
                base, *limits = get_args(kind)
                (whole if base is int else number)(name, value, *limits)


def whole(name: str, value: object, minimum: int = 1, maximum: float = math.inf) -> None:
    """Require an integer from `minimum` to `maximum`."""
    if isinstance(value, bool) or not isinstance(value, Integral) or int(value) < minimum:
        raise ValueError(f"{name} must be a whole number of at least {minimum}, not {value!r}")
    if int(value) > maximum:
        raise ValueError(f"{name} must be at most {maximum:,}, not {value!r}")


def whole_or(other: object, name: str, value: object, minimum: int = 1) -> None:
    """Require an integer, or one other value such as None or "auto"."""
    if value != other:
        whole(name, value, minimum)


def instance(name: str, value: object, kind: Any, wanted: str) -> None:
    """Require a type, which `wanted` describes."""
    if not isinstance(value, kind):
        raise ValueError(f"{name} must be {wanted}, not {value!r:.60}")


def words(values: Iterable[str]) -> list[str]:
    """Return some words as a list. A string would give its letters, and a table its headings."""
    if isinstance(values, str) or hasattr(values, "columns"):
        raise ValueError(f"expected a list of words, not {values!r:.60}")
    return list(values)


def number(name: str, value: object, low: float = -math.inf, high: float = math.inf) -> None:
    """Require a finite number from `low` to `high`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not math.isfinite(value):
        raise ValueError(f"{name} must be a finite number, not {value!r}")
    if float(value) < low:
        raise ValueError(f"{name} must be at least {low:g}, not {value!r}")
    if float(value) > high:
        raise ValueError(f"{name} must be at most {high:g}, not {value!r}")


def positive(name: str, value: object) -> None:
    """Require a finite number above zero."""
    number(name, value)
    if isinstance(value, Real) and value <= 0:
        raise ValueError(f"{name} must be above 0, not {value!r}")


def fractions(name: str, values: Iterable[float]) -> list[float]:
    """Require numbers from 0 to 1, and return them in order."""
    for value in (listed := list(values)):
        number(f"each of {name}", value, 0, 1)
    return sorted(set(map(float, listed)))


def flag(name: str, value: object) -> None:
    """Require True or False, since the text "false" would count as true."""
    if isinstance(value, str) or value not in (True, False):
        raise ValueError(f"{name} must be True or False, not {value!r}")


def choice(name: str, value: object, options: Collection[str]) -> None:
    """Require one of a few names."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, options))}, not {value!r}")


def suggestion(text: str, known: Iterable[str]) -> str:
    """Return "; did you mean ...?" with near spellings, or nothing if there are none."""
    folded = {word.casefold(): word for word in known}
    near = difflib.get_close_matches(str(text).casefold(), folded, n=3)
    return f"; did you mean {' or '.join(repr(folded[word]) for word in near)}?" if near else ""


def fits_in_memory(what: str, cells: float, remedy: str, bytes_per_cell: int = 8) -> None:
    """Refuse work that needs more than half of the memory allowed, before it starts."""
    needed = float(cells) * bytes_per_cell
    # Sweeps ask thousands of times about small things, and reading the limit is slow.
    if needed > 1e6 and needed > (limit := memory_limit() / 2):
        raise ValueError(
            f"{what} needs about {needed / 1e9:,.1f} GB, over the limit of {limit / 1e9:,.1f} GB "
            f"(half of the memory that this process may use); {remedy}"
        )


@contextmanager
def blaming(place: object) -> Iterator[None]:
    """Put the name of a file, a page or an argument before any complaint about it."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def memory_limit() -> int:
    """Return the least of the machine's memory, a container's limit and any ``ulimit``."""
    limits = [psutil.virtual_memory().total, *_group_limits()]
    if sys.platform != "win32":
        import resource

        limits += [resource.getrlimit(x)[0] for x in (resource.RLIMIT_AS, resource.RLIMIT_DATA)]
    return min(size for size in limits if size > 0)


@functools.cache
def _group_limits() -> list[int]:
    """Read the limits of this process's Linux control group and of those above it."""
    limits = []
    for line in _MEMBERSHIP.read_text().splitlines() if _MEMBERSHIP.exists() else ():
        _, controllers, path = line.split(":", 2)
        own = Path(path.lstrip("/"))
        for group in (own, *own.parents):
            with suppress(OSError, ValueError):  # no such file, or "max"
                if not controllers:
                    limits.append(int((_GROUPS / group / "memory.max").read_text()))
                elif "memory" in controllers:
                    file = _GROUPS / "memory" / group / "memory.limit_in_bytes"
                    limits.append(int(file.read_text()))
    return limits
