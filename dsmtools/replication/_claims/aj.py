"""The claims of Asr & Jones (2017): on the scores, the shape of the spaces, and the language."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache, partial
from itertools import pairwise, product
from typing import Any

import numpy as np
import pandas as pd

from dsmtools._utils.output import as_text, listed
from dsmtools.languages.grammar import Grammar
from dsmtools.models.base import grid
from dsmtools.replication import asr_jones, geometry
from dsmtools.replication._claims import ROUNDING, Finding, Runs, claim, two
from dsmtools.replication.verdicts import BAND, HIGH, LOW, SLIGHT, Estimate, every, generally
from dsmtools.space import Space
from dsmtools.statistics import best, cross_select, pick

MODELS = COUNT, PUBLISHED = "SVD", "SGNS as published"
TASKS = PAR, SYN = "paradigmatic", "syntagmatic"
# The sizes of Table 2, and those of our Figures 1 and 2.
TABLE_SIZES = SMALL, LARGE = 1_000, 10_000
SIZES = (SMALL, 5_000, LARGE, 30_000)
VIEWS, STATISTICS = ("w", "w+c"), ("minimum", "mean", "maximum")
# Stated: the dimensionalities of Figure 3 and of Figures 4 and 5, and the end of SVD's spectrum.
DIMS, MAP_DIM, FLOOR = tuple(range(2, 10)), 14, -0.5
SAME, MUCH = 2 * BAND, 2 * SLIGHT  # Cosines have twice the range of scores.

Measure = Callable[[Space], Mapping[str, float]]


@lru_cache
def _gaps(runs: Runs, sizes: tuple[int, ...]) -> pd.DataFrame:
    """Score the paper's two models over its whole grid."""
    paper = asr_jones.models(seed=runs.seed)
    models = {name: paper[name] for name in MODELS}
    table = asr_jones.scores(models, sizes, runs.repeats, runs.seed, runs.jobs)
    kept = ["model", "setting", "size", "corpus", "representation", "task", "dim", "eig", "neg"]
    return pick(table, measure="gap")[[*kept, "value"]]  # Each column slows down `best`.


def _wide(chosen: pd.DataFrame) -> Any:
    """Give each corpus a row, and each model, task and size a column."""
    columns = ["model", "task", "size"]
    return chosen.pivot(index="corpus", columns=columns, values="value").sort_index(axis=1)


@lru_cache
def _best(runs: Runs, sizes: tuple[int, ...], view: str) -> Any:
    return _wide(best(pick(_gaps(runs, sizes), representation=view)))


def _costs(runs: Runs, allowed: Callable[[pd.DataFrame], Any]) -> dict[Any, Estimate]:
    """Return what each cell of Table 2 loses if only some settings may be chosen.

    Settings are chosen on other corpora, or the wider choice would win by luck alone.
    """
    table = pick(_gaps(runs, TABLE_SIZES), representation="w")
    lost = _wide(cross_select(table)) - _wide(cross_select(table[allowed(table)]))
    return {cell: Estimate.of(lost[cell]) for cell in lost}


def _gains(runs: Runs, model: str, task: str) -> list[pd.Series]:
    """Return what w+c adds to the best gap, for each size and corpus."""
    gains = _best(runs, SIZES, "w+c") - _best(runs, SIZES, "w")
    return [gains[model, task, size] for size in SIZES]


def _means(values: Sequence[Any]) -> str:
    return listed(x.mean() for x in values)


@claim("aj-table2", "3.1, Table 2", "04_vanilla")
def _table2(runs: Runs) -> Finding:
    """The eight accuracies of Table 2.

    With neg from 1 to 6, each published figure could be one run of our procedure: it is within
    three standard deviations, plus 0.01, of our mean.
    """
    cells = asr_jones.table2(runs.repeats, seed=runs.seed, jobs=runs.jobs)
    off = (cells["ours"] - cells["paper"]).abs()
    near, worst = off <= 3 * cells["sd"] + ROUNDING, off.groupby(cells["model"]).max()
    zero = cells.set_index("cell").loc["table2/1000/sgns/syntagmatic"].to_dict()
    return generally(near), (
        f"{near.sum()} of {len(near)} cells are, and the largest difference is "
        f"{as_text(worst[COUNT], 3)} for PPMI+SVD and {as_text(worst['SGNS'], 3)} for SGNS. This "
        "leaves out neg = 0, which the paper also tries: with it, the syntagmatic gap of SGNS at "
        f"1K is {as_text(zero['with_neg_0'], 3)}, against the paper's {as_text(zero['paper'], 3)}."
    )


@claim("aj-vanilla-syn", "3.1", "04_vanilla")
def _vanilla_syntagmatic(runs: Runs) -> Finding:
    """With word vectors alone, both models do poorly at the syntagmatic task.

    Each model's best syntagmatic gap is low, at 1K and at 10K.
    """
    gaps = _best(runs, TABLE_SIZES, "w")
    count, sgns = ([gaps[model, SYN, size] for size in TABLE_SIZES] for model in MODELS)
    tests = [t for x in (count, sgns) for t in generally(Estimate.of(g).below(LOW) for g in x)]
    return tests, f"PPMI+SVD scores {_means(count)}, and SGNS {_means(sgns)}."


@claim("aj-vanilla-par", "3.1, 4", "04_vanilla")
def _vanilla_paradigmatic(runs: Runs) -> Finding:
    """By default, both models arrange words by paradigmatic similarity.

    With w, each model's best paradigmatic gap is above its best syntagmatic one, at 1K and 10K.
    """
    gaps = _best(runs, TABLE_SIZES, "w")
    count, sgns = ([gaps[m, PAR, n] - gaps[m, SYN, n] for n in TABLE_SIZES] for m in MODELS)
    tests = [t for x in (count, sgns) for t in generally(Estimate.of(g).above(0) for g in x)]
    return tests, f"It is higher by {_means(count)} for PPMI+SVD, and by {_means(sgns)} for SGNS."


@claim("aj-best-settings", "3.1", "04_vanilla")
def _best_settings(runs: Runs) -> Finding:
    """The best scores of Table 2 come from eig = 0 for SVD and from neg = 1 for SGNS.

    Keeping to that value gives the same score as a free choice, (a) for PPMI+SVD and (b) for SGNS.
    Each cell is a case, and settings are chosen on other corpora.
    """
    costs = _costs(runs, lambda table: (table["eig"] == 0) | (table["neg"] == 1))
    count, sgns = ([costs[m, *cell] for cell in product(TASKS, TABLE_SIZES)] for m in MODELS)
    return [t for x in (count, sgns) for t in generally(cost.below(BAND) for cost in x)], (
        f"Keeping to eig = 0 costs at most {two(max(count).mean)}. At 1K and 10K, keeping to "
        f"neg = 1 costs {listed(x.mean for x in sgns[:2])} of the paradigmatic gap, and "
        f"{listed(x.mean for x in sgns[2:])} of the syntagmatic one."
    )


@claim("aj-best-dim", "3.1", "04_vanilla")
def _best_dim(runs: Runs) -> Finding:
    """The best dimensionality is always above 5.

    In every cell of Table 2, keeping above 5 dimensions gives the same score as a free choice.
    Settings are chosen on other corpora.
    """
    costs = _costs(runs, lambda table: table["dim"] > 5)
    count, sgns = (listed(costs[model, task, LARGE].mean for task in TASKS) for model in MODELS)
    return [every(cost.below(BAND) for cost in costs.values())], (
        f"At 10K, keeping above 5 lowers the paradigmatic and syntagmatic gaps by {count} for "
        f"PPMI+SVD, and by {sgns} for SGNS."
    )


@claim("aj-size", "3.2, 4", "05_corpus_size")
def _size(runs: Runs) -> Finding:
    """SVD gives good paradigmatic vectors from little text, while SGNS needs more and improves with
    it.

    At 1K, PPMI+SVD's gap is (a) high, (b) the same as at 10K and (c) above that of SGNS; (d) SGNS
    gains from 1K to 10K.
    """
    gaps = _best(runs, SIZES, "w")
    count, sgns = (gaps[model, PAR] for model in MODELS)
    start, lead = Estimate.of(count[SMALL]), Estimate.of(count[SMALL] - sgns[SMALL])
    counting, predicting = (Estimate.of(x[LARGE] - x[SMALL]) for x in (count, sgns))
    tests = [start.above(HIGH), counting.between(-BAND, BAND), lead.above(0), predicting.above(0)]
    return tests, (
        f"At 1K, PPMI+SVD scores {two(start.mean)} and leads by {lead}. Up to 10K it gains "
        f"{counting} and SGNS {predicting}, after which SGNS changes by "
        f"{Estimate.of(sgns[SIZES[-1]] - sgns[LARGE])} up to 30K."
    )


@claim("aj-epochs", "3.2", "05_corpus_size")
def _epochs(runs: Runs) -> Finding:
    """Extra epochs, like a larger corpus, help SGNS to converge (an explanation that the paper
    takes from earlier work).

    At 1K with neg = 1, ten epochs give a higher best paradigmatic gap than one.
    """
    model = asr_jones.sgns(seed=runs.seed, accidents="word2vecf")
    models = {str(n): grid(model, dim=asr_jones.DIMS, epochs=[n]) for n in (1, 10)}
    table = asr_jones.scores(models, [SMALL], runs.repeats, runs.seed, runs.jobs)
    gaps = _wide(best(pick(table, representation="w", measure="gap")))
    one, ten = (gaps[name, PAR, SMALL] for name in models)
    gain = Estimate.of(ten - one)
    return [gain.above(0)], f"Ten epochs gain {gain}, and reach {two(ten.mean())}."


@claim("aj-bounds", "2.2", "06_context_vectors")
def _bounds(runs: Runs) -> Finding:
    """In practice, both accuracies tend to lie between 0 and 1.

    Over the whole grid from 1K to 30K, with w and w+c, more than two thirds of the gaps do.
    """
    table = _gaps(runs, SIZES)
    gaps = table["value"]
    share = Estimate.of(gaps.between(0, 1).groupby(table["corpus"]).mean())
    return [share.above(HIGH)], (
        f"A share of {share} do, and the gaps run from {two(gaps.min())} to {two(gaps.max())}."
    )


@claim("aj-wc-syn", "3.3, Figure 1", "06_context_vectors")
def _syntagmatic(runs: Runs) -> Finding:
    """Adding context vectors helps both models at the syntagmatic task, and SGNS more.

    The best gap rises (a) for PPMI+SVD and (b) for SGNS, and (c) SGNS gains more. The cases are 1K,
    5K, 10K and 30K.
    """
    count, sgns = (_gains(runs, model, SYN) for model in MODELS)
    leads = [first - second for first, second in zip(sgns, count, strict=True)]
    tests = [t for x in (count, sgns, leads) for t in generally(Estimate.of(g).above(0) for g in x)]
    return tests, f"PPMI+SVD gains {_means(count)}, and SGNS {_means(sgns)}."


@claim("aj-wc-size", "3.3, 3.4", "06_context_vectors")
def _growth(runs: Runs) -> Finding:
    """With w+c, more text consistently raises the syntagmatic accuracy of SGNS, while that of SVD
    is tightly bounded.

    (a) SGNS gains at each step of 1K, 5K, 10K and 30K, which are the cases. (b) PPMI+SVD scores the
    same at 1K and 30K.
    """
    gaps = _best(runs, SIZES, "w+c")
    count, sgns = ([gaps[model, SYN, size] for size in SIZES] for model in MODELS)
    steps = [Estimate.of(after - before) for before, after in pairwise(sgns)]
    bounded = Estimate.of(count[-1] - count[0]).between(-BAND, BAND)
    return [*generally(step.above(0) for step in steps), bounded], (
        f"SGNS starts at {two(sgns[0].mean())}, and its steps are {listed(map(str, steps))}. "
        f"PPMI+SVD scores {_means(count)}."
    )


@claim("aj-wc-par-svd", "3.3, Figure 2", "06_context_vectors")
def _paradigmatic_count(runs: Runs) -> Finding:
    """Adding context vectors significantly lowers the paradigmatic accuracy of SVD.

    The best gap is lower with w+c. The cases are 1K, 5K, 10K and 30K.
    """
    gains = _gains(runs, COUNT, PAR)
    return generally(Estimate.of(x).below(0) for x in gains), f"It changes by {_means(gains)}."


@claim("aj-wc-par-sgns", "3.3, Figure 2", "06_context_vectors")
def _paradigmatic_sgns(runs: Runs) -> Finding:
    """Adding context vectors does not change the paradigmatic accuracy of SGNS dramatically, and
    raises it slightly.

    The best gap (a) rises, and (b) changes by less than 0.1. The cases are 1K, 5K, 10K and 30K.
    """
    gains = list(map(Estimate.of, _gains(runs, PUBLISHED, PAR)))
    rises = generally(gain.above(0) for gain in gains)
    return [*rises, *generally(gain.between(-SLIGHT, SLIGHT) for gain in gains)], (
        f"It changes by {listed(gain.mean for gain in gains)}, where PPMI+SVD changes by "
        f"{_means(_gains(runs, COUNT, PAR))}."
    )


@claim("aj-both-tasks", "3.3, 4", "06_context_vectors")
def _both_tasks(runs: Runs) -> Finding:
    """SGNS can learn both tasks at once, while SVD gets better at one at the expense of the other.

    At 10K, the one space with the best mean over both tasks scores the same as the model's own best
    on each: (a) for SGNS, (b) not for PPMI+SVD.
    """
    table, by = pick(_gaps(runs, TABLE_SIZES), size=LARGE), ["model", "task"]
    short = _wide(best(table, by)) - _wide(best(table, by, joint=True))
    count, sgns = (
        max(Estimate.of(short[model, task, LARGE]) for task in TASKS) for model in MODELS
    )
    return [sgns.below(BAND), count.above(BAND)], (
        f"On its worse task, that space falls short by {sgns} for SGNS and by {count} for "
        "PPMI+SVD. This is by the gap, the paper's measure."
    )


@claim("aj-ceiling", "3.4", "06_context_vectors")
def _ceiling(runs: Runs) -> Finding:
    """With enough text and tuning, SVD has a lower ceiling than SGNS in both tasks.

    At 30K, the best gap over all settings and both representations is higher for SGNS, in each
    task.
    """
    gaps = _wide(best(pick(_gaps(runs, SIZES), size=SIZES[-1]), ["model", "task"]))
    leads = [Estimate.of(gaps[PUBLISHED, t, SIZES[-1]] - gaps[COUNT, t, SIZES[-1]]) for t in TASKS]
    return [lead.above(0) for lead in leads], (
        f"SGNS leads by {leads[0]} (paradigmatic) and {leads[1]} (syntagmatic). This is by the "
        "gap, the paper's measure."
    )


@lru_cache
def _figure3(runs: Runs, function: Measure = geometry.spectrum, size: int = LARGE) -> Any:
    """Give each corpus a row, and each model, representation, measure and dim a column."""
    paper = asr_jones.models(DIMS, eigs=[0.0], negs=[1], seed=runs.seed)
    models = {name: paper[name] for name in MODELS}
    table = geometry.measure(geometry.spaces(models, size, runs.repeats, runs.seed), function)
    columns = ["model", "representation", "measure", "dim"]
    return table.pivot(index="corpus", columns=columns, values="value").sort_index(axis=1)


def _maps(runs: Runs, function: Measure) -> Any:
    """Give each corpus a row, and each measure and representation of Figures 4 and 5 a column."""
    models = {PUBLISHED: [asr_jones.sgns(dim=MAP_DIM, seed=runs.seed, accidents="word2vecf")]}
    table = geometry.measure(geometry.spaces(models, LARGE, runs.repeats, runs.seed), function)
    return table.pivot(index="corpus", columns=["measure", "representation"], values="value")


def _by_dim(values: pd.DataFrame) -> list[Estimate]:
    return [Estimate.of(values[dim]) for dim in DIMS]


def _cosines(space: Space, pairs: str) -> dict[str, float]:
    return {pair: space.similarity(*pair.split("–")) for pair in pairs.split()}


def _rise(values: pd.DataFrame) -> Estimate:
    return Estimate.of(values["w+c"] - values["w"])


def _change(values: pd.DataFrame) -> str:
    return f"from {two(values['w'].mean())} to {two(values['w+c'].mean())}"


@claim("aj-cosine-examples", "3.4", "07_space_compression")
def _cosine_examples(runs: Runs) -> Finding:
    """Under SVD, man and woman have a cosine close to 1, and glass and chase typically one close to
    0, or at best about -0.5.

    To within 0.1, (a) the first is 1 and (b) the second is between -0.5 and 0 in over two thirds of
    cases. The cases are 2 to 9 dimensions, with w and with w+c.
    """
    table = _figure3(runs, partial(_cosines, pairs="man–woman glass–chase"))[COUNT]
    alike, unlike = ([table[view, x] for view in VIEWS] for x in ("man–woman", "glass–chase"))
    inside = pd.concat(unlike, axis=1).apply(lambda x: x.between(FLOOR - SAME, SAME))
    near = generally(x.above(1 - SAME) for view in alike for x in _by_dim(view))
    first, second = (listed(x.to_numpy().mean() for x in pair) for pair in (alike, unlike))
    return [*near, Estimate.of(inside.mean(axis=1)).above(HIGH)], (
        f"With w and w+c, they average {first} for man–woman, and {second} for glass–chase."
    )


@claim("aj-range-w", "3.4, Figure 3a", "07_space_compression")
def _range_with_w(runs: Runs) -> Finding:
    """With word vectors alone, the two models have almost the same spectrum of cosines.

    The models' (a) lowest, (b) mean and (c) highest cosines hardly differ: by less than 0.2. The
    cases are 2 to 9 dimensions.
    """
    table = _figure3(runs)
    apart = [_by_dim(table[COUNT, "w", x] - table[PUBLISHED, "w", x]) for x in STATISTICS]
    lowest, mean, highest = ([abs(x.mean) for x in row] for row in apart)
    return [t for row in apart for t in generally(x.between(-MUCH, MUCH) for x in row)], (
        f"The lowest cosines differ by {two(lowest[0])} at 2 dimensions and by {two(lowest[-1])} "
        f"at 9. The means differ by at most {two(max(mean))}, and the highest by "
        f"{two(max(highest))}."
    )


@claim("aj-spectrum", "3.4, Figure 3", "07_space_compression")
def _spectrum(runs: Runs) -> Finding:
    """The cosines of SVD always stay between -0.5 and 1. Those of SGNS widen with w+c, and fill the
    range from -1 to 1.

    From 2 to 9 dimensions, the lowest cosine is (a) always above -0.6 for PPMI+SVD, and (b) below
    -0.9 for SGNS with w+c. (c) On average, w+c lowers it for SGNS.
    """
    table = _figure3(runs)
    count = [x for view in VIEWS for x in _by_dim(table[COUNT, view, "minimum"])]
    sgns = _by_dim(table[PUBLISHED, "w+c", "minimum"])
    means = pd.DataFrame({view: table[PUBLISHED, view, "minimum"].mean(axis=1) for view in VIEWS})
    tests = [
        every(lowest.above(FLOOR - SAME) for lowest in count),
        *generally(lowest.below(-1 + SAME) for lowest in sgns),
        _rise(means).below(0),
    ]
    return tests, (
        f"At its widest, PPMI+SVD reaches {two(min(count).mean)}. On average, w+c moves the lowest "
        f"cosine of SGNS {_change(means)}."
    )


@claim("aj-closer", "3.4, 4", "07_space_compression")
def _closer(runs: Runs) -> Finding:
    """The vectors of SVD are always closer together, on average, than those of SGNS.

    At every dimensionality from 2 to 9, the mean cosine is higher for PPMI+SVD, (a) with w and (b)
    with w+c.
    """
    table = _figure3(runs)
    excess = [table[COUNT, view, "mean"] - table[PUBLISHED, view, "mean"] for view in VIEWS]
    alone, summed = (Estimate.of(x.mean(axis=1)) for x in excess)
    return [every(x.above(0) for x in _by_dim(view)) for view in excess], (
        f"Averaged over the dimensionalities, PPMI+SVD minus SGNS is {alone} with w and {summed} "
        "with w+c."
    )


@claim("aj-spectrum-size", "3.4", "07_space_compression")
def _more_text(runs: Runs) -> Finding:
    """More text changes the distribution of words in the SGNS space drastically, and that of SVD
    hardly at all.

    From 1K to 10K, the lowest, mean or highest cosine, with w or w+c and averaged over 2 to 9
    dimensions, moves by more than 0.2 (a) for SGNS, and (b) none does for PPMI+SVD.
    """
    moved = _figure3(runs) - _figure3(runs, size=SMALL)

    def largest(model: str) -> tuple[Estimate, str]:
        shifts = {x: moved[model, *x].mean(axis=1) for x in product(VIEWS, STATISTICS)}
        (view, name), shift = max(shifts.items(), key=lambda item: abs(item[1].mean()))
        way = "rises" if shift.mean() > 0 else "falls"
        return Estimate.of(shift * np.sign(shift.mean())), f"the {name} with {view} {way}"

    (count, _), (sgns, what) = map(largest, MODELS)
    return [sgns.above(MUCH), count.below(MUCH)], (
        f"For SGNS {what} by {sgns}. The largest change for PPMI+SVD is {count}."
    )


@claim("aj-compression-cause", "3.4", "S2_why_svd_compresses")
def _cause(_: Runs) -> Finding:
    """The compression is due to the mechanism of dimensionality reduction (a hypothesis).

    With w+c at 2 to 9 dimensions, the reduction raises the mean cosine by more than 0.1 (a) for the
    PPMI matrix, and (b) for that matrix with 0.5 taken from every cell.
    """
    spectra = [geometry.offset_spectrum(0, offset, DIMS) for offset in (0, -0.5)]
    means = [(x["mean, unreduced"], x["mean, reduced"]) for x in spectra]
    plain, lowered = (f"from {two(before)} to {two(after)}" for before, after in means)
    return [after - before > SAME for before, after in means], (
        f"The mean cosine goes {plain} for PPMI, and {lowered} for PPMI minus 0.5. The reduction "
        "magnifies a common direction, which comes from the matrix having no negative entries."
    )


@claim("aj-neighbours", "3.5", "08_word_clusters")
def _neighbours(runs: Runs) -> Finding:
    """With w+c, cat stays close to mouse while it draws near to chase.

    The cosine of cat and mouse (a) is above 0.9 with w and with w+c; that of cat and chase (b)
    rises.
    """
    table = _maps(runs, partial(_cosines, pairs="cat–mouse cat–chase"))
    mouse, chase = table["cat–mouse"], table["cat–chase"]
    stays = every(Estimate.of(mouse[view]).above(1 - SAME) for view in VIEWS)
    return [stays, _rise(chase).above(0)], (
        f"The first goes {_change(mouse)}, and the second {_change(chase)}."
    )


def _on_the_map(runs: Runs, name: str) -> tuple[Any, list[bool | None], str]:
    """Test that a class keeps to one side of the map with w, and not with w+c."""
    group, syntagmatic = geometry.word_classes()[name], asr_jones.tasks()[1]

    def scores(space: Space) -> dict[str, float]:
        cluster = geometry.cluster(name, group, space.words)
        return {
            "map": geometry.separation(geometry.project(space), group),
            "cluster": cluster.score(space, "auc"),
            "syntagmatic": syntagmatic.score(space, "auc"),
        }

    table = _maps(runs, scores)
    tests = [Estimate.of(table["map", "w"]).above(1 - BAND), _rise(table["map"]).below(-SLIGHT)]
    words = (
        f"The separation of the {name} goes {_change(table['map'])}. By cosine in the full space, "
        f"where chance is 0.5, their AUC as a cluster goes {_change(table['cluster'])}"
    )
    return table, tests, words


@claim("aj-clusters", "3.5, footnote 1", "08_word_clusters")
def _word_classes(runs: Runs) -> Finding:
    """On the map of w, verbs and nouns lie apart. With w+c they get mixed up, as syntagmatic
    clusters form.

    The separation of the verbs on the map, which is 1 if a straight line parts them from the nouns,
    (a) is above 0.95 with w and (b) falls greatly with w+c. (c) The syntagmatic AUC rises.
    """
    table, tests, words = _on_the_map(runs, "verbs")
    frames = table["syntagmatic"]
    return [*tests, _rise(frames).above(0)], f"{words}, and the syntagmatic AUC {_change(frames)}."


@claim("aj-animate", "3.5", "08_word_clusters")
def _animates(runs: Runs) -> Finding:
    """The animate nouns can be outlined on the map of w, and fall apart with w+c.

    Their separation on the map, which is 1 if a straight line parts them from all other words, (a)
    is above 0.95 with w and (b) falls greatly with w+c.
    """
    _, tests, words = _on_the_map(runs, "animates")
    return tests, f"{words}."


@claim("aj-independent", "1", "03_grammar")
def _independent(_: Runs) -> Finding:
    """First- and second-order information are independent in the language, so a relation between
    words of one category cannot come from their occurring together.

    Two words of one category do not occur in one sentence. Each such pair is a case.

    Slip: The example is dog and cat, but the language has no dog.
    """
    meet = asr_jones.category_mates()["share a sentence"]
    return generally(~meet), (
        f"{(~meet).sum()} of the {len(meet)} pairs never meet. The exceptions are "
        f"{listed(meet.index[meet])}."
    )


@claim("aj-examples", "2.1, Table 1", "03_grammar")
def _examples(_: Runs) -> Finding:
    """The examples of Table 1 are sentences of the language.

    The grammar generates every example, once "brake" is read as "break".

    Slip: Table 1 prints "brake" for "break", and sets "cat chase mouse" beside a frame that it does
    not fit. No result depends on either.
    """
    sentences = Grammar.elman().sentences()
    legal = [example.split() in sentences for example in asr_jones.EXAMPLES]
    return [all(legal)], f"It generates {sum(legal)} of the {len(legal)}."


@claim("aj-substitutable", "2.2", "03_grammar")
def _substitutable(_: Runs) -> Finding:
    """Ideally, given every sentence of the language, words of one category, such as man and woman,
    are fully substitutable.

    The grammar's exact counts give man and woman the same distribution of contexts.
    """
    same = asr_jones.category_mates()["same contexts"]
    return [bool(same["man–woman"])], (
        f"The contexts are the same for {listed(same.index[same])}. They differ for "
        f"{listed(same.index[~same])}, in each of which one word has a second category."
    )


@claim("aj-window", "2.4", "03_grammar")
def _window(_: Runs) -> Finding:
    """A window of 2 covers every word of a sentence.

    The pairs that the window counts are exactly the pairs that share a frame.
    """
    grammar = Grammar.elman()
    counted = np.triu(grammar.expected_counts(2) > 0, 1)
    allowed = np.triu(grammar.same_frame(), 1)
    return [np.array_equal(counted, allowed)], (
        f"The window counts {(counted & allowed).sum()} of the {allowed.sum()} pairs. The longest "
        f"sentence has {max(map(len, grammar.frames))} words."
    )
