"""From measurements to tests, and from tests to a verdict.

One standard applies to every claim:

- A claim is read as its authors meant it, and tested under their protocol. A slip of the pen is
  corrected first, and listed apart.
- Each thing that it asserts gets a test, which other data could make pass or fail. A test gives
  True, False, or None if an interval lies on both sides of its criterion.
- The designs, pairs or settings that one assertion covers are its cases. `every` joins them if
  the paper says "always", and `generally` if it does not.
- `WORDS` gives the papers' vague words their numbers, and `verdict` joins the tests.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple, TypeAlias

import pandas as pd
from scipy.special import stdtrit

from dsmtools._utils.output import as_text

Outcome: TypeAlias = bool | None

VERDICTS = ("holds", "partly", "fails", "undetermined")
# For scores from 0 to 1. Cosines have twice that range, so BAND and SLIGHT double for them.
LOW, HIGH, BAND, SLIGHT = 1 / 3, 2 / 3, 0.05, 0.1
NEARLY_ALL = 0.9
WORDS = {
    "low, poor": "below 1/3",
    "high, good": "above 2/3",
    "the same": f"less than {BAND} apart ({2 * BAND} for cosines)",
    "slightly, hardly": f"by less than {SLIGHT} ({2 * SLIGHT} for cosines)",
    "dramatically, greatly": f"by more than {SLIGHT} ({2 * SLIGHT} for cosines)",
    "higher, better": "the 95% interval of the difference is above 0",
    "always, never, perfectly": "in every case",
    "typically, tends to": "in more than 2/3 of cases",
    "highly consistent, or no such word": (
        f"in {NEARLY_ALL:.0%} of cases or more; partly true if in more than half"
    ),
    "ideally, should, may": "in the conditions, or the example, that the authors describe",
}


class Estimate(NamedTuple):
    """A mean with its 95% interval.

    Examples
    --------
    >>> gain = Estimate.of([0.5, 0.6, 0.7])
    >>> print(gain)
    0.60 [0.35, 0.85]
    >>> gain.above(0), gain.above(0.5), gain.above(1)
    (True, None, False)
    """

    mean: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Any) -> "Estimate":
        """Return Student's t interval for independent values, leaving out missing ones."""
        sample = pd.Series(values, dtype=float).dropna().to_numpy()
        if len(sample) < 2:
            raise ValueError(f"an interval needs at least two values, not {len(sample)}")
        mean = float(sample.mean())
        margin = float(stdtrit(len(sample) - 1, 0.975) * sample.std(ddof=1) / len(sample) ** 0.5)
        return cls(mean, mean - margin, mean + margin)

    def above(self, bound: float) -> Outcome:
        """Test whether the true mean is above `bound`."""
        return True if self.low > bound else False if self.high <= bound else None

    def below(self, bound: float) -> Outcome:
        """Test whether the true mean is below `bound`."""
        return True if self.high < bound else False if self.low >= bound else None

    def between(self, low: float, high: float) -> Outcome:
        """Test whether the true mean is above `low` and below `high`."""
        return every([self.above(low), self.below(high)])

    def __str__(self) -> str:
        return "{} [{}, {}]".format(*(as_text(value, 2) for value in self))


def every(tests: Iterable[Outcome]) -> Outcome:
    """Join tests into one, which a single counter-example decides.

    Examples
    --------
    >>> every([True, True]), every([True, None]), every([False, None])
    (True, None, False)
    """
    seen = _distinct(tests)
    return False if False in seen else None if None in seen else True


def generally(cases: Iterable[Outcome]) -> list[Outcome]:
    """Return the tests of a statement that covers many cases, but does not say "always".

    It holds if nine cases in ten pass, holds partly if more than half do, and otherwise fails.

    Examples
    --------
    >>> [verdict(generally([True] * n + [False] * (10 - n))) for n in (9, 6, 5)]
    ['holds', 'partly', 'fails']
    """
    seen = list(cases)
    _distinct(seen)
    least = sum(map(bool, seen)) / len(seen)
    most = sum(case is None or bool(case) for case in seen) / len(seen)
    ends = (least > 0.5, most > 0.5), (least >= NEARLY_ALL, most >= NEARLY_ALL)
    return [worst if worst == best else None for worst, best in ends]


def verdict(tests: Iterable[Outcome]) -> str:
    """Return the verdict on a claim, given a test for each of its parts.

    It ``holds`` if all pass, ``fails`` if all fail, and holds ``partly`` if some pass and some
    fail. It is ``undetermined`` if an open test could still change that.

    Examples
    --------
    >>> [verdict(tests) for tests in ([True], [True, False, None], [False], [True, None])]
    ['holds', 'partly', 'fails', 'undetermined']
    """
    seen = _distinct(tests)
    if {True, False} <= seen:
        return "partly"
    return "undetermined" if None in seen else "holds" if True in seen else "fails"


def _distinct(tests: Iterable[Outcome]) -> set[Outcome]:
    seen = {None if test is None else bool(test) for test in tests}
    if not seen:
        raise ValueError("there must be at least one test")
    return seen
