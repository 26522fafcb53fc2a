"""The protocol of Rubin et al. (2014), and their Table 3."""

from collections.abc import Iterable
from itertools import product

import pandas as pd

from dsmtools.evaluation.designs import associativity, categorical, substitutability
from dsmtools.languages.pair_design import PairDesign
from dsmtools.models.base import fit_all
from dsmtools.models.count import CountModel
from dsmtools.stages.reductions import SVD, decompose
from dsmtools.stages.regions import Fixed

SCORES = {score.__name__: score for score in (associativity, substitutability, categorical)}
_KEYS = ["reduction", "structure", "task"]
# Published figures: Table 3, each row in the order of its columns.
_ROWS = {
    "raw": (0.00, 1.00, 1.00, 0.15, 0.81, -0.22),
    "SVD": (0.17, 0.94, 0.92, 0.88, 1.00, 0.15),
}
TABLE_3 = {
    (reduction, structure, task): figure
    for reduction, row in _ROWS.items()
    for (task, structure), figure in zip(product(SCORES, ("WW", "WD")), row, strict=True)
}
# The published values of these cells depend on cuts through tied singular values.
ILL_DEFINED = ("table3/svd/ww/associativity", "table3/svd/wd/categorical")


def scores(
    designs: Iterable[PairDesign] | None = None,
    metric: str = "cosine",
    undefined: str = "paper",
    tie_seed: int | None = None,
    weighting: str | None = None,
) -> pd.DataFrame:
    """Score raw counts, and the first columns of U, for both structures on every design.

    Parameters
    ----------
    designs : list of PairDesign, optional
        By default, the paper's nine.
    metric, undefined
        As for `associativity`.
    tie_seed : int, optional
        By default an SVD is cut only between unequal singular values. With a seed it is cut at
        every dimensionality, through ties in a random basis.
    weighting : str, optional
        As for `CountModel`. The published table comes out without one.

    Returns
    -------
    DataFrame
        The ``value`` for each ``design`` (from 1), ``structure``, ``reduction``, ``task`` and
        ``dim``. That runs from 2 to the rank, and is missing for raw counts.

    Examples
    --------
    >>> table = scores(PairDesign.rubin()[:1])
    >>> table.query("structure == 'WW'").dim.dropna().unique().tolist()
    [2, 4, 6]
    """
    rows = []
    for number, design in enumerate(PairDesign.rubin() if designs is None else designs, start=1):
        corpus = design.corpus()
        for structure in ("WW", "WD"):
            raw = CountModel(Fixed("document"), structure, weighting).fit(corpus)
            parts = decompose(raw.vectors)
            cuts = parts.gaps if tie_seed is None else range(1, len(parts.s) + 1)
            dims = [dim for dim in cuts if dim >= 2]
            reductions = [SVD(dim, eig=0, tie_seed=tie_seed) for dim in dims]
            models = [
                CountModel(Fixed("document"), structure, weighting, svd) for svd in reductions
            ]
            for dim, space in zip([None, *dims], [raw, *fit_all(models, corpus)], strict=True):
                for task, score in SCORES.items():
                    value = score(space, design, metric, undefined)
                    rows.append((number, structure, "SVD" if dim else "raw", task, dim, value))
    columns = ["design", "structure", "reduction", "task", "dim", "value"]
    return pd.DataFrame(rows, columns=columns).astype({"dim": "Int64"})


def table3(
    metric: str = "cosine", undefined: str = "paper", tie_seed: int | None = None
) -> pd.DataFrame:
    """Take each design's best dimensionality for each task, and average over the nine designs.

    The arguments are those of `scores`.

    Returns
    -------
    DataFrame
        For each ``cell``: its reduction, structure and task, the ``paper``'s figure and ``ours``.

    Examples
    --------
    >>> table3()[["cell", "paper"]].to_numpy()[1].tolist()
    ['table3/raw/wd/associativity', 1.0]
    """
    return _cells(scores(None, metric, undefined, tie_seed))


def _cells(table: pd.DataFrame) -> pd.DataFrame:
    """Turn the result of `scores` into the cells of Table 3."""
    ours = table.groupby([*_KEYS, "design"])["value"].max().groupby(_KEYS).mean()
    cells = pd.DataFrame([(*key, x) for key, x in TABLE_3.items()], columns=[*_KEYS, "paper"])
    cells.insert(0, "cell", ["/".join(["table3", *key]).lower() for key in TABLE_3])
    return cells.join(ours.rename("ours"), on=_KEYS)
