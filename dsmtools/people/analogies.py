"""Analogies by vector offset, with the two controls that show what the offset adds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from dsmtools._utils import Array
from dsmtools.evaluation.readouts import compare_rows, margin, rows_of
from dsmtools.io.norms import read_analogies
from dsmtools.people.items import Columns, Data, ItemTask, Score, built_in, name_of
from dsmtools.space import Space

_CELLS = 2_000_000  # questions times candidates, scored at a time
_LOWEST = -1e300  # below any sum


class AnalogyTask(ItemTask):
    """Answer "a is to b as c is to ?" with the word x that has the greatest sum below.

    The sum is sim(b, x) - sim(a, x) + sim(c, x). With cosines, that picks the word nearest to
    b - a + c, once all vectors have length 1. The measures are:

    - ``accuracy``: the share of right answers when a, b and c are ruled out, as is usual;
    - ``unrestricted``: the same when they are allowed;
    - ``no_offset``: the accuracy of answering with the nearest word to c, other than those three;
    - ``offset_gain``: ``accuracy`` minus ``no_offset``.

    Every word of the space is a candidate, and spellings that differ only in case count as the
    same answer. A tie earns what a guess among the tied words would. Any listed answer
    counts, and a question is covered if the space has a, b, c and an answer. Questions reuse their
    pairs, so it is the pairs, a:b and c:d alike, that are resampled.

    Parameters
    ----------
    questions, **reading
        As for `read_analogies`, or "analogies" for the 19,544 questions of Mikolov et
        al. (2013), which gensim installs.
    name : str, optional
        By default, the file's name.
    """

    unit, word_columns, group = "questions", "[abcd]", "section"

    def __init__(
        self, questions: Data = "analogies", name: str | None = None, **reading: Any
    ) -> None:
        table = read_analogies(built_in(questions, "analogies"), **reading)
        super().__init__(table, name or name_of(questions, "analogies"))

    @property
    def words(self) -> tuple[str, ...]:
        """The words that the task uses."""
        return tuple(dict.fromkeys([*self.items[[*"abc"]].to_numpy().ravel(), *self._answers()]))

    def _answers(self) -> pd.Series:
        return self.items["d"].str.split("/").explode()

    def units(self) -> Array:
        """Number each question's two pairs, whichever way round they are."""
        words = self.items.assign(d=self._answers().groupby(level=0).first())[[*"cdab"]]
        codes = pd.factorize(words.to_numpy().ravel(), sort=True)[0]
        pairs = np.sort(codes.reshape(-1, 2)) @ [len(codes), 1]
        return np.asarray(pd.factorize(pairs, sort=True)[0].reshape(-1, 2))

    def item_scores(self, space: Space, metric: str) -> Columns:
        """Return the credit for each question, under the usual rule and under each control."""
        listed = self._answers()
        places, words = pd.factorize(np.append(self.items[[*"abc"]].to_numpy(), listed.to_numpy()))
        rows, answers = np.split(rows_of(space.words, words)[places], [-len(listed)])
        given, owners = rows.reshape(-1, 3), listed.index.to_numpy()
        usable = (answers >= 0) & (given[owners] >= 0).all(axis=1)
        known, asked = np.unique(owners[usable], return_inverse=True)
        credit = np.full((3, len(given)), np.nan)
        if len(known):
            quiz = space, given[known], asked, answers[usable], metric
            credit[:2, known] = _credit(*quiz, offset=True)
            credit[2, known] = _credit(*quiz, offset=False)[0]
        return dict(zip(("correct", "unrestricted", "no_offset"), credit, strict=True))

    def measures(self, scores: Columns) -> Columns:
        """Return the accuracy, that of each control, and what the offset adds."""
        means = {key: values.mean(axis=-1) for key, values in scores.items()}
        accuracy = means.pop("correct")
        return {"accuracy": accuracy, **means, "offset_gain": accuracy - means["no_offset"]}


def _credit(
    space: Space, given: Array, asked: Array, answers: Array, metric: str, offset: bool
) -> Array:
    """Return each question's credit with its own words ruled out, and with them allowed.

    `given` has the rows of a, b and c, and `asked` the question of each row in `answers`.
    """
    spelling = pd.factorize(np.array([word.casefold() for word in space.words], dtype=object))[0]
    asked, right = np.unique([asked, spelling[answers]], axis=1)
    own, unbeaten = spelling[given], np.ones(len(given), bool)
    # Each question's right spellings, numbered from 1.
    key = sparse.csr_array((np.arange(len(asked)) + 1, (asked, right)), (len(given), len(space)))

    def sums(candidates: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Yield the unbeaten questions, a block of candidates' spellings, and their sums."""
        while len(candidates) and len(live := np.flatnonzero(unbeaten)):
            block, candidates = np.split(candidates, [min(_CELLS // len(live) + 1, 10_000)])
            used, places = np.unique(given[live], return_inverse=True)
            first, second, third = places.reshape(-1, 3).T
            alike = compare_rows(space, used, block, metric)
            values = alike[second] - alike[first] + alike[third] if offset else alike[third]
            yield live, spelling[block], values

    best = np.full(len(asked), _LOWEST)
    for _, x, values in sums(np.flatnonzero(np.isin(spelling, right))):
        found = key[:, x].tocoo()
        np.maximum.at(best, found.data - 1, values[found.row, found.col])
    # From here on there is a row for each of the two rules.
    best = np.array([np.where((own[asked] == right[:, None]).any(axis=1), _LOWEST, best), best])
    top = np.maximum.reduceat(best, key.indptr[:-1], axis=1)
    low, high = top - margin(top), top + margin(top)
    tied = np.array([np.bincount(asked, x) for x in (best >= low[:, asked]) & (best > _LOWEST)])
    rivals = np.zeros(top.shape)  # how many tie with the best answer, or infinity if one beats it
    for live, x, values in sums(np.arange(len(space))):
        close = values >= low[0, live, None]
        close[key[live][:, x].nonzero()] = False
        row, column = np.nonzero(close)
        question, value = live[row], values[row, column]
        weights = np.where(value > high[:, question], np.inf, value >= low[:, question])
        weights[0, (own[question] == x[column, None]).any(axis=1)] = 0
        rivals += [np.bincount(question, weight, len(given)) for weight in weights]
        unbeaten &= rivals.min(axis=0) < np.inf  # Most wrong answers are found out early.
    return np.asarray(tied / np.maximum(tied + rivals, 1))


def evaluate_analogies(space: Space, questions: Data = "analogies", **options: Any) -> Score:
    """Score analogies, with the options of `AnalogyTask` and `ItemTask.evaluate`.

    Examples
    --------
    >>> words = ["man", "woman", "king", "queen", "prince"]
    >>> space = Space(words, [[1, 0, 0], [0, 1, 0], [1, 0, 1], [0, 1, 1], [3, 0, 2]])
    >>> score = evaluate_analogies(space, pd.DataFrame([words[:4]]))
    >>> score.accuracy, score.no_offset
    (1.0, 0.0)
    """
    return AnalogyTask.run(space, questions, **options)
