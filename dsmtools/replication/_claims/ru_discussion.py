"""Rubin et al. (2014), section 4: the conjectures."""

from dsmtools.replication._claims.claim import Finding, claim, two
from dsmtools.replication._claims.runs import Runs
from dsmtools.replication.verdicts import HIGH


@claim(
    "ru-one-space",
    "4",
    "14_three_relations",
    "One model's similarities may not be enough to capture all three relations.",
    "None of the four models, in any design or dimensionality, has three high scores.",
)
def _one_space(runs: Runs) -> Finding:
    spaces = runs.designs.groupby(["design", "structure", "dim"], dropna=False)["value"]
    weakest = spaces.min()
    return [bool(weakest.max() <= HIGH)], (
        f"Over {len(weakest)} spaces, the weakest of the three scores is at most "
        f"{two(weakest.max())}."
    )
