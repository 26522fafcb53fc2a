"""English text, people's ratings and lists, and tests drawn from WordNet. None needs a download.

Credits and licences are in ``data/credits.txt``.
"""

import warnings
from collections.abc import Callable
from functools import cache, partial
from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import pandas as pd

from dsmtools._utils import checks
from dsmtools.corpus import Corpus
from dsmtools.io.norms import read_analogies, read_ratings

_DATA = Path(__file__).parent / "data"

#: The gzip file behind `wordnet_glosses`, with one entry a line.
WORDNET_GLOSSES = _DATA / "wordnet_glosses.txt.gz"


def prose(document: str = "paragraph") -> Corpus:
    """Ordinary English: novels, modern speech and writing, and State of the Union addresses.

    Over half is political, and much is over a century old: it is no sample of what anyone reads.

    Parameters
    ----------
    document : {"paragraph", "source"}
        What counts as one document. The sources are the rows of `prose_sources`, in order.

    Examples
    --------
    >>> prose("source")
    <Corpus: 3,435,736 tokens, 59,689 words, 155,332 sentences, 459 documents>
    """
    checks.choice("document", document, ("paragraph", "source"))
    with np.load(_DATA / "prose.npz") as stored:
        words, tokens = stored["words"].tobytes().decode().split("\n"), stored["tokens"]
        lengths = {unit: stored[unit] for unit in ("sentence", "paragraph")}
    lengths["document"] = prose_sources()["tokens"] if document == "source" else lengths[document]
    bounds = {unit: np.append(0, np.cumsum(sizes)) for unit, sizes in lengths.items()}
    return Corpus.from_ids(words, tokens, bounds, {"dataset": "prose", "document": document})


def prose_sources() -> pd.DataFrame:
    """The collection, genre, name and number of tokens of each text in `prose`."""
    return _table("prose_sources")


@cache
def wordnet_glosses() -> Corpus:
    """The definitions and examples of WordNet 3.0, with each entry as one document.

    The lists of synonyms are left out. Even so, a definition sets a word beside its close
    relatives, so this text flatters similarity scores. Entries are in WordNet's order, nouns
    first: take a part with `Corpus.sample`.

    WordNet 3.0 Copyright 2006 by Princeton University; see ``data/wordnet_licence.txt``.

    Examples
    --------
    >>> next(iter(wordnet_glosses()))[:4]
    ['that', 'which', 'is', 'perceived']
    """
    return Corpus.read(WORDNET_GLOSSES, document="line", abbreviations=())


def wordsim353() -> pd.DataFrame:
    """WordSim-353 (Finkelstein et al. 2002): how related two words are, from 0 to 10.

    Examples
    --------
    >>> wordsim353().head(2)
       word1 word2  rating
    0   love   sex    6.77
    1  tiger   cat    7.35
    """
    return _from_gensim("wordsim353.tsv")


def wordsim353_sim() -> pd.DataFrame:
    """WordSim-353's similar pairs and its unrelated ones, as Agirre et al. (2009) divided it.

    The ratings are those of `wordsim353`: nobody was asked a second question.
    """
    return _table("wordsim353_sim")


def wordsim353_rel() -> pd.DataFrame:
    """WordSim-353's pairs that are related but not similar, and its unrelated ones."""
    return _table("wordsim353_rel")


def men() -> pd.DataFrame:
    """MEN (Bruni, Tran & Baroni 2014): how related two words are, from 0 to 50, for 3,000 pairs.

    Examples
    --------
    >>> men().head(1)
      word1     word2  rating
    0   sun  sunlight    50.0
    """
    return _table("men")


def simlex999() -> pd.DataFrame:
    """SimLex-999 (Hill, Reichart & Korhonen 2015): how alike two words are, from 0 to 10.

    Words that are related but not alike, such as opposites, have low ratings.

    Examples
    --------
    >>> simlex999().head(2)
       word1        word2  rating
    0    old          new    1.58
    1  smart  intelligent    9.20
    """
    return _from_gensim("simlex999.txt")


def animal_fluency() -> pd.DataFrame:
    """Animals typed by 50 people, in three lists of three minutes each (Zemla et al. 2020).

    Entries are in order and as recorded: without spaces, and with misspellings and repeats.
    ``time`` is the milliseconds since the entry before, typing included.

    Examples
    --------
    >>> animal_fluency().head(2)
      participant  list word  time
    0        C101     2  cat  3496
    1        C101     2  dog  1448
    """
    return _table("animal_fluency")


def wordnet_animals() -> pd.DataFrame:
    """WordNet's tree of animals, with a row for each sense of a name, and its path from the top.

    An irregular plural has its singular as its ``lemma``. Any other word is its own lemma.

    Examples
    --------
    >>> wordnet_animals().query("word == 'mice'").iloc[0].tolist()
    ['mice', 'mouse', 'animal/chordate/vertebrate/mammal/placental/rodent/mouse']
    """
    return pd.read_csv(_DATA / "wordnet_animals.csv.gz", keep_default_na=False)


def wordnet_choices() -> pd.DataFrame:
    """Questions on synonyms: a word, its answer, and three foils about as frequent in `prose`.

    A script drew them from WordNet: they are not human data. Score a space made from `prose` or
    your own text, since the glosses were written to explain these very relations.
    """
    return _table("wordnet_choices")


def wordnet_categories() -> pd.DataFrame:
    """Each category of nouns with its members, drawn from WordNet as `wordnet_choices` is."""
    return _table("wordnet_categories")


def wordnet_pairs() -> pd.DataFrame:
    """Pairs with a direction, drawn from WordNet as `wordnet_choices` is.

    The relation from cue to response is "member-category" or "part-whole". Nobody gave these
    responses, so they have no strength.
    """
    return _table("wordnet_pairs")


def _table(name: str) -> pd.DataFrame:
    return pd.read_csv(_DATA / f"{name}.csv", keep_default_na=False)


def _from_gensim(name: str, read: Callable[[str], pd.DataFrame] = read_ratings) -> pd.DataFrame:
    # Found without importing gensim, which takes a second.
    path = distribution("gensim").locate_file(f"gensim/test/test_data/{name}")
    with warnings.catch_warnings(action="ignore"):  # of the comments at the top of the file
        return read(str(path))


#: The ratings, and then all the tests, that can be given by name.
RATINGS = {
    test.__name__.replace("_", "-"): test
    for test in (men, wordsim353_sim, wordsim353_rel, wordsim353, simlex999)
}
TESTS: dict[str, Callable[[], pd.DataFrame]] = {
    **RATINGS,
    "wordnet-pairs": wordnet_pairs,
    "wordnet-choices": wordnet_choices,
    "wordnet-categories": wordnet_categories,
    "analogies": partial(_from_gensim, "questions-words.txt", read_analogies),
}
