"""Asr & Jones (2017), sections 1 and 2: the language and the tasks."""

from itertools import combinations

import numpy as np

from dsmtools.replication._claims.claim import Finding, claim, listed, two
from dsmtools.replication._claims.runs import Runs
from dsmtools.replication.verdicts import HIGH, Estimate

# Published: the example of each frame in Table 1, with "brake" read as "break".
_EXAMPLES = (
    "man eat cookie, woman see book, man smash glass, woman sleep, man chase woman, "
    "woman break book, man move, cat eat cookie, mouse see cat, cat chase mouse, mouse move, "
    "rock move, dragon break plate, monster eat man, dragon eat cat, monster eat cookie"
)


def _category_mates(runs: Runs) -> list[tuple[str, str]]:
    return [pair for words in runs.grammar.categories.values() for pair in combinations(words, 2)]


@claim(
    "aj-independent",
    "1",
    "03_grammar",
    "First- and second-order information are independent in the language, so a relation between "
    "words of one category cannot come from their occurring together.",
    "No two words of one category occur in one sentence.",
)
def _independent(runs: Runs) -> Finding:
    mates, together = _category_mates(runs), runs.grammar.same_frame()
    both = ["–".join(pair) for pair in mates if together.loc[pair]]
    return [not both], f"{len(both)} of the {len(mates)} pairs do: {listed(both)}."


@claim(
    "aj-examples",
    "2.1, Table 1",
    "03_grammar",
    "The example beside each frame is a sentence of that frame.",
    'Every example fits its frame, once "brake" is read as "break".',
)
def _examples(runs: Runs) -> Finding:
    grammar, examples = runs.grammar, _EXAMPLES.split(", ")
    misfits = [
        f'"{example}" beside {" ".join(frame)}'
        for example, frame in zip(examples, grammar.frames, strict=True)
        if any(w not in grammar.categories[c] for w, c in zip(example.split(), frame, strict=True))
    ]
    legal = sum(example.split() in grammar.sentences() for example in examples)
    return [not misfits], (
        f"{len(examples) - len(misfits)} of {len(examples)} fit; the exception is "
        f"{listed(misfits)}. {legal} of {len(examples)} are sentences of the language, and no "
        "result depends on them."
    )


@claim(
    "aj-substitutable",
    "2.2",
    "16_replication_report",
    "Given every sentence of the language, words of one category, such as man and woman, are fully "
    "substitutable.",
    "Exact counts give the same distribution of contexts (a) to man and woman, (b) to every such "
    "pair.",
)
def _substitutable(runs: Runs) -> Finding:
    counts, mates = runs.grammar.expected_counts(), _category_mates(runs)
    shares = counts.div(counts.sum(axis=1), axis=0)
    unlike = [(a, b) for a, b in mates if not np.allclose(shares.loc[a], shares.loc[b])]
    return [("man", "woman") not in unlike, not unlike], (
        f"{len(mates) - len(unlike)} of the {len(mates)} pairs have the same contexts. The "
        f"exceptions are {listed(map('–'.join, unlike))}."
    )


@claim(
    "aj-bounds",
    "2.2",
    "16_replication_report",
    "Both accuracies lie between -2 and 2, and in practice tend to lie between 0 and 1.",
    "Over the whole grid at 1K and 10K, with w and w+c, (a) every gap is between -2 and 2, and "
    "(b) more than two thirds are between 0 and 1.",
)
def _bounds(runs: Runs) -> Finding:
    table = runs.gaps()
    gaps = table["value"]
    share = Estimate.of(gaps.between(0, 1).groupby(table["corpus"]).mean())
    return [bool(gaps.between(-2, 2).all()), share.above(HIGH)], (
        f"The gaps run from {two(gaps.min())} to {two(gaps.max())}, and a share of {share} is "
        "between 0 and 1."
    )


@claim(
    "aj-window",
    "2.4",
    "03_grammar",
    "A window of 2 covers every word of a sentence.",
    "The pairs that the window counts are exactly the pairs that share a frame.",
)
def _window(runs: Runs) -> Finding:
    counted = np.triu(runs.grammar.expected_counts(2) > 0, 1)
    allowed = np.triu(runs.grammar.same_frame(), 1)
    return [np.array_equal(counted, allowed)], (
        f"The window counts {(counted & allowed).sum()} of the {allowed.sum()} pairs. The longest "
        f"sentence has {max(map(len, runs.grammar.frames))} words."
    )
