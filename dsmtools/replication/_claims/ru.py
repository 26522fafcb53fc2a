"""The claims of Rubin et al. (2014): their results and conjectures, and then their methods."""

import numpy as np
import pandas as pd

from dsmtools._utils.output import listed
from dsmtools.corpus import Corpus
from dsmtools.evaluation.designs import word_scores
from dsmtools.evaluation.readouts import DECIMALS
from dsmtools.languages.pair_design import PairDesign
from dsmtools.models.count import CountModel
from dsmtools.replication import rubin, wider_regions
from dsmtools.replication._claims import ROUNDING, Finding, Runs, claim, two
from dsmtools.replication.verdicts import BAND, HIGH, LOW, SLIGHT, Estimate, generally
from dsmtools.stages.reductions import SVD
from dsmtools.stages.regions import Fixed, Sliding
from dsmtools.statistics import pick

_PERFECT = 1 - ROUNDING / 2
# Published: the associativity of "dataset 2" after SVD of WD, by dimensionality.
_DATASET_2 = pd.Series({2: 0.59, 4: 0.94, 5: 0.94})
# Published: the corpus and matrices of Figure 1, and the divergences of dog from cat, wolf and
# sparrow, which are the A words of the first design.
_TEXT = "A B C D E . A A B C . C D D ."
_WW = [[1, 3, 3, 1, 1], [0, 0, 2, 1, 1], [0, 0, 0, 3, 1], [0, 0, 0, 1, 1], [0, 0, 0, 0, 0]]
_WD = [[1, 2, 0], [1, 1, 0], [1, 1, 1], [1, 0, 2], [1, 0, 0]]
_DIVERGENCES = [0, 0.5, 1]


def _best(reduction: str, structure: str, task: str) -> pd.Series:
    return rubin.by_design(rubin.scores()).T[reduction, structure, task]


def _curves(structure: str, task: str) -> pd.DataFrame:
    return rubin.by_dim(rubin.scores(), structure, task)


def _example(structure: str, reduction: SVD | None) -> pd.DataFrame:
    """Return the cosines of Figure 2's design."""
    design = PairDesign.rubin()[0]
    model = CountModel(structure=structure, reduction=reduction)
    return model.fit(design.corpus()).similarities(design.words).round(DECIMALS)


def _perfect(scores: pd.Series) -> Finding:
    met = scores > _PERFECT
    return [bool(met.all())], f"It does in {met.sum()} of {len(met)} designs."


@claim("ru-table3", "3.2, Table 3", "02_structure_and_svd")
def _table3(_: Runs) -> Finding:
    """The twelve rank correlations of Table 3.

    Each cell is a case, which passes if it is within 0.02 of ours.
    """
    cells = rubin.table3()
    near = (cells["ours"] - cells["paper"]).abs() <= 2 * ROUNDING
    tied = cells.loc[~near, "cell"].isin(rubin.ILL_DEFINED).sum()
    return generally(near), (
        f"{near.sum()} of {len(near)} cells pass. Of the rest, {tied} have no single value, as "
        "they depend on cuts through tied singular values."
    )


@claim("ru-wd-assoc", "3.2", "02_structure_and_svd")
def _wd_associativity(_: Runs) -> Finding:
    """Raw WD captures associativity perfectly.

    The score rounds to 1.00 in every design.
    """
    return _perfect(_best("raw", "WD", "associativity"))


@claim("ru-ww-subst", "3.2", "02_structure_and_svd")
def _ww_substitutability(_: Runs) -> Finding:
    """Raw WW captures substitutability perfectly.

    The score rounds to 1.00 in every design.
    """
    return _perfect(_best("raw", "WW", "substitutability"))


@claim("ru-wd-zero", "3.2", "02_structure_and_svd")
def _wd_zero(_: Runs) -> Finding:
    """In raw WD, two different words of one category always have a cosine of zero.

    Every such cosine is zero in the design of Figure 2, which the sentence describes.
    """
    mates = np.triu(PairDesign.rubin()[0].same_category(), 1)
    zero = _example("WD", None).to_numpy()[mates] == 0
    return [bool(zero.all())], f"{zero.sum()} of the {len(zero)} cosines are zero."


@claim("ru-svd-keeps", "3.2", "02_structure_and_svd")
def _svd_keeps(_: Runs) -> Finding:
    """At its best dimensionality, SVD hardly harms WD's associativity or WW's substitutability.

    The mean score falls by less than 0.1, (a) for WD and (b) for WW.
    """
    cells = ("WD", "associativity"), ("WW", "substitutability")
    falls = [(_best("raw", *cell) - _best("SVD", *cell)).mean() for cell in cells]
    return [fall < SLIGHT for fall in falls], f"It falls by {listed(falls)}."


@claim("ru-failures", "3.2, 4", "02_structure_and_svd")
def _failures(_: Runs) -> Finding:
    """With or without SVD, WW never captures associativity and WD never captures categories.

    Each of the two scores is low in every design, raw and at every cut that splits no tie.
    """
    highest = [max(_best(r, *x).max() for r in ("raw", "SVD")) for x in rubin.BLIND_SPOTS]
    return [score < LOW for score in highest], f"The highest scores anywhere are {listed(highest)}."


@claim("ru-wd-svd-subst", "3.2", "02_structure_and_svd")
def _wd_substitutability(_: Runs) -> Finding:
    """SVD lets WD capture substitutability, in its first few dimensions.

    (a) The mean best score is high. (b) Each design is a case, which passes if its score peaks at
    four dimensions or fewer.
    """
    scores = _curves("WD", "substitutability")
    mean, peaks = scores.max().mean(), scores.idxmax()
    return [mean > HIGH, *generally(peaks <= 4)], (
        f"It reaches {two(mean)}, and peaks at {peaks.min()} to {peaks.max()} dimensions."
    )


@claim("ru-wd-full-rank", "3.2", "02_structure_and_svd")
def _higher_dimensions(_: Runs) -> Finding:
    """WD regains associativity in higher dimensions, as it comes closer to the original space.

    As in the paper's example, the score is higher at four or five dimensions than at two. Each
    design that can be cut at two without splitting a tie is a case.
    """
    scores = _curves("WD", "associativity")
    gains = (scores.T[[4, 5]].min(axis=1) - scores.T[2]).dropna()
    return generally(gains > 0), (
        f"It is higher in {(gains > 0).sum()} of {len(gains)}, by {two(gains.mean())} on average. "
        "The rise does not last: with all dimensions weighted alike, the score is "
        f"{two(scores.ffill().iloc[-1].mean())}."
    )


@claim("ru-ww-svd-cat", "3.2", "02_structure_and_svd")
def _categories(_: Runs) -> Finding:
    """SVD of WW recovers the categories perfectly, typically in two dimensions, even for words such
    as sparrow and dog that share no context.

    The score rounds to 1.00 (a) in every design, and (b) at two dimensions in more than two thirds
    of them. (c) So does the cosine of sparrow and dog.
    """
    perfect = _curves("WW", "categorical") > _PERFECT
    early, cosine = perfect.T[2], _example("WW", SVD(2, eig=0))["A1"]["A4"]
    return [bool(perfect.any().all()), early.mean() > HIGH, cosine > _PERFECT], (
        f"The score is perfect at two dimensions in {early.sum()} of {len(early)} designs, and "
        f"the cosine is {two(cosine)}."
    )


@claim("ru-category-excludes", "3.2", "02_structure_and_svd")
def _excludes(_: Runs) -> Finding:
    """Where WW captures the categories perfectly, it has nothing to say about substitutability.

    At two dimensions, WW gives no word an order among the others of its category.
    """
    model, ordered = CountModel(reduction=SVD(2, eig=0)), []
    for design in PairDesign.rubin():
        scores = word_scores(model.fit(design.corpus()), design, "substitutability")
        ordered += scores.notna().tolist()
    return [not any(ordered)], (
        f"{sum(ordered)} of {len(ordered)} words have one. The mean score of "
        f"{two(_curves('WW', 'substitutability').T[2].mean())} comes from a convention, which "
        "gives a point to each word whose true similarities are all equal too."
    )


@claim("ru-single-dim", "3.2", "02_structure_and_svd")
def _single_dim(_: Runs) -> Finding:
    """No single dimensionality does as well as Table 3 at two tasks: substitutability and
    categories for WW, or substitutability and associativity for WD.

    Even if each design takes its own best compromise, the two mean scores together fall short by
    more than 0.05, (a) for WW and (b) for WD.
    """
    short = []
    for structure, task in (("WW", "categorical"), ("WD", "associativity")):
        first, second = _curves(structure, task), _curves(structure, "substitutability")
        short.append((first.max() + second.max() - (first + second).max()).mean())
    return [x > BAND for x in short], f"They fall short by {listed(short)}."


@claim("ru-consistent", "3.2, footnote 6", "02_structure_and_svd")
def _consistent(_: Runs) -> Finding:
    """The results are highly consistent over the nine designs.

    Each of the six main results in each design is a case. The four successes must be high, and the
    two failures low.
    """
    successes, failures = rubin.main_results(rubin.scores())
    cases = pd.concat([successes > HIGH, failures < LOW]).to_numpy().ravel()
    return generally(cases), (
        f"{cases.sum()} of {len(cases)} cases pass. The weakest success is "
        f"{two(successes.min().min())}, and the strongest failure {two(failures.max().max())}."
    )


@claim("ru-a3-b1", "3.2", "02_structure_and_svd")
def _exceptions(_: Runs) -> Finding:
    """In the design of Figure 2, two dimensions of WD capture substitutability perfectly for all
    words but A3 and B1.

    The rank correlation is 1 (a) for neither of those two, and (b) for every other word.
    """
    scores = word_scores(_example("WD", SVD(2, eig=0)), PairDesign.rubin()[0], "substitutability")
    wrong = list(scores.index[~(scores > _PERFECT)])
    return [{"A3", "B1"} <= set(wrong), set(wrong) <= {"A3", "B1"}], (
        f"It is not 1 for {listed(wrong)}."
    )


@claim("ru-dataset2", "3.2", "02_structure_and_svd")
def _dataset2(_: Runs) -> Finding:
    """In one design, WD's associativity is 0.59 at two dimensions, and 0.94 at four or five.

    The third design gives, within 0.02, (a) the first figure and (b) the second.

    Slip: Rubin et al. give figures for "dataset 2" that seem to belong to the third design of their
    Figure 3.
    """
    ours = _curves("WD", "associativity")[3][_DATASET_2.index]
    near = (ours - _DATASET_2).abs() <= 2 * ROUNDING
    return [bool(near[2]), bool(near[4] and near[5])], (
        f"It gives {listed(ours)}. We chose that design because it fits, so the match is weak "
        "evidence."
    )


@claim("ru-one-space", "4", "S4_three_relations")
def _one_space(_: Runs) -> Finding:
    """A single model's similarities may not be enough to capture all three relations.

    None of the paper's four models has three high scores, in any design or dimensionality.
    """
    highest = rubin.weakest(rubin.scores()).max().max()
    return [bool(highest <= HIGH)], (
        f"The weakest of a model's three scores is at most {two(highest)}. The claim is about "
        "those four models, and not about the larger one that the authors go on to suggest."
    )


def _with_a_verb(runs: Runs, task: str) -> pd.DataFrame:
    """Return what one added verb changes, for each design and kind of verb."""
    table = pick(wider_regions.scores(added=[1], seed=runs.seed), task=task)
    before, after = (pick(table, region=n).pivot_table("value", "design", "verbs") for n in (2, 3))
    return after - before


@claim("ru-wide-regions", "4", "S4_three_relations")
def _wide_regions(runs: Runs) -> Finding:
    """Larger regions should let WW capture associativity, as "chased" links "pet" to "dog" (a
    conjecture).

    A verb that depends on the A word raises raw WW's associativity by over 0.1 more than an
    unrelated verb does, (a) if it is the word's own and (b) if other words share it.
    """
    gains = _with_a_verb(runs, "associativity")
    leads = [Estimate.of(gains[kind] - gains["unrelated"]) for kind in ("private", "shared")]
    return [lead.above(SLIGHT) for lead in leads], (
        f"An unrelated verb adds {two(gains['unrelated'].mean())}. The others add a further "
        f"{listed(leads)}."
    )


@claim("ru-wide-cost", "4", "S4_three_relations")
def _wide_cost(runs: Runs) -> Finding:
    """Larger regions may harm the other relations (a conjecture).

    The same verbs lower the mean of raw WW's other two scores by more than 0.05, (a) if a verb is
    the A word's own and (b) if other words share it.
    """
    first, second = (
        -_with_a_verb(runs, task)[["private", "shared"]]
        for task in ("substitutability", "categorical")
    )
    return [Estimate.of((first + second)[kind] / 2).above(BAND) for kind in first], (
        f"Substitutability falls by {listed(first.mean())}, and the categorical score by "
        f"{listed(second.mean())}."
    )


@claim("ru-sliding-regions", "2.1", "01_framework")
def _sliding_regions(_: Runs) -> Finding:
    """A sliding window gives a region for each token of the corpus.

    In Figure 1's corpus, a 6-token region starts at every token that has five more after it.

    Slip: Rubin et al. say that a sliding window gives exactly as many regions as tokens. The last
    few tokens start none, which matters little in a long text.
    """
    tokens = _TEXT.split()
    regions = len(Sliding(6).texts(Corpus([tokens])))
    return [regions == len(tokens) - 5], f"{len(tokens)} tokens give {regions} regions."


@claim("ru-figure1", "2.2, 3.1.3", "01_framework")
def _figure1(_: Runs) -> Finding:
    """The WW and WD matrices of Figure 1, and the three examples of Jensen–Shannon divergence.

    Every cell of (a) WW and (b) WD, and (c) each divergence, equals ours.
    """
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


@claim("ru-two-words", "3", "02_structure_and_svd")
def _two_words(_: Runs) -> Finding:
    """With two-word documents, the type and size of the encoding region make no difference.

    In every design, fixed regions and sliding ones of 2 and 10 tokens give the same WW and WD
    matrices.
    """
    same = rubin.corpora().T["regions agree"].tolist()
    return [all(same)], (
        f"They do in {sum(same)} of {len(same)} designs, with windows that stay inside a document."
    )


@claim("ru-frequencies", "3.1.1", "02_structure_and_svd")
def _frequencies(_: Runs) -> Finding:
    """With the A words equally frequent, so are the B words in about half of the corpora.

    They are in between one and two thirds of the designs.
    """
    corpora = rubin.corpora().T
    even = corpora["rarest B word"] == corpora["commonest B word"]
    return [LOW <= even.mean() <= HIGH], f"They are in {even.sum()} of {len(even)} designs."


@claim("ru-row-normalisation", "3.1.2", "02_structure_and_svd")
def _row_normalisation(_: Runs) -> Finding:
    """All four models normalise their rows.

    The paper does not say when. So the ten well-defined cells of Table 3 must all come out, within
    0.02, with the rows normalised either before the SVD or after it.
    """
    table = rubin.variants().drop([("SVD", *cell) for cell in rubin.BLIND_SPOTS])
    before, after = (
        (table[name] - table["paper"]).abs() <= 2 * ROUNDING
        for name in ("normalised first", "cosine")
    )
    return [bool(before.all() or after.all())], (
        f"{before.sum()} cells come out if the rows are normalised before, and {after.sum()} if "
        "after, which the cosine does in any case."
    )


@claim("ru-metrics", "3.1.2, footnote 2", "02_structure_and_svd")
def _metrics(_: Runs) -> Finding:
    """The broad trends are the same for the cosine, city-block and correlation metrics.

    Six trends under each metric are the cases. Raw WD beats raw WW at associativity and loses at
    substitutability; SVD raises WD's substitutability and WW's categorical score; and the two
    failures stay low.
    """
    table, cases = rubin.variants()[list(rubin.METRICS)], []
    for _metric, x in table.items():
        cases += [
            x["raw", "WD", "associativity"] > x["raw", "WW", "associativity"],
            x["raw", "WW", "substitutability"] > x["raw", "WD", "substitutability"],
            x["SVD", "WD", "substitutability"] > x["raw", "WD", "substitutability"],
            x["SVD", "WW", "categorical"] > x["raw", "WW", "categorical"],
            *(max(x["raw", *cell], x["SVD", *cell]) < LOW for cell in rubin.BLIND_SPOTS),
        ]
    return generally(cases), (
        f"{sum(cases)} of {len(cases)} cases pass. The sizes vary: after SVD, WD's "
        f"substitutability is {listed(table.T['SVD', 'WD', 'substitutability'])}."
    )
