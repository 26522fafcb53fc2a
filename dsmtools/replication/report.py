"""Every testable claim of the two papers, with a computed verdict."""

from collections.abc import Iterable

import pandas as pd

from dsmtools._utils import checks, progress_bar
from dsmtools.replication._claims import Claim, Runs, aj, ru
from dsmtools.replication.shared import sharing
from dsmtools.replication.verdicts import verdict

# By id: each claim's text and criterion, and any slip of the pen.
CLAIMS = {x.id: x for paper in (ru, aj) for x in vars(paper).values() if isinstance(x, Claim)}
_COLUMNS = ["id", "claim", "section", "criterion", "evidence", "verdict", "chapter"]


def claims(
    seed: int = 0, repeats: int = 10, jobs: int | None = None, *, ids: Iterable[str] | None = None
) -> pd.DataFrame:
    """Test the claims of Rubin et al. (2014) and Asr & Jones (2017).

    Asr and Jones's claims are judged under their own protocol: SGNS as published, the tasks of
    `asr_jones.tasks`, and the best setting for each task. `verdicts` has the rules. ``CLAIMS[id]``
    has any ``slip`` of the pen that was corrected.

    Parameters
    ----------
    seed : int
        Fixes the corpora, the training and the random designs.
    repeats : int
        Runs of the five-corpus procedure of Table 2, at least 2. Each other experiment of Asr and
        Jones has `repeats` corpora.
    jobs : int, optional
        As for `sweep`.
    ids : list of str, optional
        Test only these claims, and run only the experiments that they need.

    Returns
    -------
    DataFrame
        For each claim: its ``id``, which starts with "ru-" or "aj-" for the paper; the ``claim``
        in our words; its ``section`` in the paper; the ``criterion``; the ``evidence``, with 95%
        intervals in brackets; the ``verdict``; and the ``chapter`` that teaches its subject.

    Examples
    --------
    >>> claims(ids=["aj-window", "ru-two-words"]).verdict.tolist()
    ['holds', 'holds']
    """
    checks.whole("seed", seed, minimum=0)
    checks.whole("repeats", repeats, minimum=2)
    checks.whole_or(-1, "jobs", 1 if jobs is None else jobs)
    names = list(CLAIMS if ids is None else [ids] if isinstance(ids, str) else ids)
    for name in names:
        if name not in CLAIMS:
            raise ValueError(f"there is no claim {name!r}{checks.suggestion(name, CLAIMS)}")
    runs, rows = Runs(seed, repeats, jobs), []
    with sharing():
        for claim in map(CLAIMS.__getitem__, progress_bar("claims", names, " claims")):
            tests, evidence = claim.test(runs)
            stated = claim.id, claim.text, claim.section, claim.criterion
            rows.append((*stated, evidence, verdict(tests), claim.chapter))
    return pd.DataFrame(rows, columns=_COLUMNS)
