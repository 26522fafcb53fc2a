"""Rubin et al. (2014), sections 2 and 3.1: the framework, the corpora and the models."""

import numpy as np

from dsmtools.corpus import Corpus
from dsmtools.languages.pair_design import PairDesign
from dsmtools.models.count import CountModel
from dsmtools.replication import rubin
from dsmtools.replication._claims.claim import ROUNDING, Finding, claim, listed, two
from dsmtools.replication._claims.runs import Runs
from dsmtools.replication.verdicts import HIGH, LOW
from dsmtools.stages.regions import Fixed, Region, Sliding

# Published: the corpus and matrices of Figure 1, and the divergences of dog from cat, wolf and
# sparrow, which are the A words of the first design.
_TEXT = "A B C D E . A A B C . C D D ."
_WW = [[1, 3, 3, 1, 1], [0, 0, 2, 1, 1], [0, 0, 0, 3, 1], [0, 0, 0, 1, 1], [0, 0, 0, 0, 0]]
_WD = [[1, 2, 0], [1, 1, 0], [1, 1, 1], [1, 0, 2], [1, 0, 0]]
_DIVERGENCES = [0, 0.5, 1]


@claim(
    "ru-sliding-regions",
    "2.1",
    "01_framework",
    "A sliding window always gives as many regions as the corpus has tokens.",
    "The 6-token sequences of Figure 1's corpus are as many as its tokens.",
)
def _sliding_regions(_: Runs) -> Finding:
    tokens = _TEXT.split()
    regions = len(Sliding(6).texts(Corpus([tokens])))
    return [regions == len(tokens)], (
        f"{len(tokens)} tokens give {regions} regions. The counts agree only if the last windows "
        "may be short, and the difference is negligible in a long text."
    )


@claim(
    "ru-figure1",
    "2.2, 3.1.3",
    "01_framework",
    "The WW and WD matrices of Figure 1, and the three examples of Jensen–Shannon divergence.",
    "Every cell of (a) WW and (b) WD, and (c) each divergence, equals ours.",
)
def _figure1(_: Runs) -> Finding:
    corpus = Corpus([sentence.split() for sentence in _TEXT.split(".")[:-1]])
    ww, wd = (CountModel(Fixed("sentence"), s).fit(corpus).to_frame() for s in ("ww", "wd"))
    words = sorted(ww.index)
    upper = np.triu_indices(len(words))
    same = [(ww.loc[words, words].to_numpy() == _WW)[upper], wd.loc[words].to_numpy() == _WD]
    ours = 1 - PairDesign.rubin()[0].js_similarity().to_numpy()[0, 1:4]
    return [*(cells.all() for cells in same), np.allclose(ours, _DIVERGENCES)], (
        f"{same[0].sum()} of {same[0].size} WW cells and {same[1].sum()} of {same[1].size} WD "
        f"cells agree. The divergences, in bits, are {listed(ours)}."
    )


@claim(
    "ru-two-words",
    "3",
    "16_replication_report",
    "With two-word documents, the type and size of the encoding region make no difference.",
    "In every design, fixed regions and sliding ones of 2 and 10 tokens give the same WW and WD "
    "matrices.",
)
def _two_words(_: Runs) -> Finding:
    def alike(corpus: Corpus, structure: str) -> bool:
        regions: list[Region] = [Fixed("document"), Fixed("sentence"), Sliding(2), Sliding(10)]
        first, *rest = (CountModel(r, structure).fit(corpus).to_frame() for r in regions)
        return all(map(first.equals, rest))

    same = [alike(d.corpus(), "ww") and alike(d.corpus(), "wd") for d in PairDesign.rubin()]
    return [all(same)], (
        f"They do in {sum(same)} of {len(same)} designs, with windows that stay inside a document."
    )


@claim(
    "ru-frequencies",
    "3.1.1",
    "16_replication_report",
    "The A words are equally frequent in every corpus, and the B words in about half.",
    "They are (a) in all designs, and (b) in between one and two thirds of them.",
)
def _frequencies(_: Runs) -> Finding:
    designs = dict(enumerate(PairDesign.rubin(), start=1))
    even_a, even_b = (
        [
            number
            for number, design in designs.items()
            if np.ptp(np.unique([pair[side] for pair in design.corpus()], return_counts=True)[1])
            == 0
        ]
        for side in (0, 1)
    )
    return [len(even_a) == len(designs), LOW <= len(even_b) / len(designs) <= HIGH], (
        f"The A words are equally frequent in {len(even_a)} of {len(designs)} designs, by "
        f"construction, and the B words in {len(even_b)}: designs {listed(even_b)}."
    )


@claim(
    "ru-row-normalisation",
    "3.1.2",
    "02_structure_and_svd",
    "All four models normalise their rows.",
    "With rows divided by their sums, the well-defined cells of Table 3 still come out within "
    "0.02: (a) without SVD, and (b) with SVD after that division.",
)
def _row_normalisation(_: Runs) -> Finding:
    cells = rubin._cells(rubin.scores(weighting="row-sum")).set_index("cell")
    cells = cells.drop(list(rubin.ILL_DEFINED))
    near = ((cells["ours"] - cells["paper"]).abs() <= 2 * ROUNDING).groupby(cells["reduction"])
    ours, paper = cells.loc[["table3/svd/ww/categorical"], ["ours", "paper"]].to_numpy()[0]
    return near.all().tolist(), (
        f"{near.sum()['raw']} of {near.size()['raw']} cells come out without SVD, and "
        f"{near.sum()['SVD']} of {near.size()['SVD']} with it. WW with SVD scores {two(ours)} for "
        f"categories, where the paper has {two(paper)}. The authors may have normalised after the "
        "SVD, which changes no cosine."
    )
