"""The claims of each paper (ru: Rubin et al., aj: Asr & Jones), and how one is declared."""

import inspect
from collections.abc import Callable, Sequence
from typing import NamedTuple, SupportsFloat, TypeAlias

from dsmtools._utils.output import as_text
from dsmtools.replication.verdicts import Outcome

# A test for each part of a claim, and the evidence in words.
Finding: TypeAlias = tuple[Sequence[Outcome], str]
# One unit in the last place of a figure that a paper prints with two decimals.
ROUNDING = 0.01


class Runs(NamedTuple):
    """The seed, the number of repeats or corpora, and the jobs that run at a time."""

    seed: int
    repeats: int
    jobs: int | None


class Claim(NamedTuple):
    """What a paper says, and the function that tests it.

    `chapter` teaches its subject. `slip` tells of a slip of the pen, corrected before testing.
    """

    id: str
    section: str
    chapter: str
    text: str
    criterion: str
    test: Callable[[Runs], Finding]
    slip: str


def claim(id: str, section: str, chapter: str) -> Callable[[Callable[[Runs], Finding]], Claim]:
    """Declare a claim. Its test's docstring has the text, then the criterion, then any "Slip:"."""

    def declare(test: Callable[[Runs], Finding]) -> Claim:
        text, _, rest = (inspect.getdoc(test) or "").partition("\n\n")
        criterion, _, slip = " ".join(rest.split()).partition(" Slip: ")
        return Claim(id, section, chapter, " ".join(text.split()), criterion, test, slip)

    return declare


def two(value: SupportsFloat) -> str:
    """Write a number with two decimals."""
    return as_text(float(value), 2)
