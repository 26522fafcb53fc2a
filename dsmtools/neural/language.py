"""What every language model can do, once it can score the next token."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
import regex

from dsmtools._utils import Array, checks
from dsmtools.corpus import Corpus, Sentence, Text, as_corpus, generator, normal_form
from dsmtools.io.text import ends_sentence, normalise
from dsmtools.neural.gpt import Cache, softmax
from dsmtools.neural.stream import Stream

END, UNKNOWN = "<end>", "<unk>"
Texts: TypeAlias = Sentence | Text
_PIECES_A_WORD = 10  # at most, on average: a model can write blank lines for ever


class LanguageModel:
    """What an n-gram model, a trained network and a pretrained model have in common.

    A text is a string or a list of words.
    """

    vocabulary: tuple[str, ...]
    _ends: list[int]  # the tokens that end a text

    def ids(self, text: Sentence) -> Array:
        """Return the position in `vocabulary` of each token that is read, a start mark first."""
        raise NotImplementedError

    def predict(self, beginning: Sentence = "") -> "pd.Series[float]":
        """Return the chance of each token of `vocabulary` coming next, the likeliest first."""
        return ranked(self._next(self.ids(beginning), Cache()), self.vocabulary)

    def surprisal(self, text: Texts) -> "pd.Series[float]":
        """Return -log2 P(word | the words before it), in bits, for each word of a text.

        In a list of sentences, or a `Corpus`, each gets a fresh start. A list of single words is
        one sentence.
        """
        texts = as_texts(text)
        if not texts:
            raise ValueError("the text has no words")
        words = [word for sentence in texts for word in sentence]
        return pd.Series(self._surprisal(texts), words, dtype=float, name="surprisal (bits)")

    def generate(
        self, beginning: Sentence = "", words: int = 20, temperature: float = 1.0, seed: int = 0
    ) -> str:
        """Return a continuation of so many words, or fewer if the model ends the text.

        Each token is drawn with a chance in proportion to p ** (1 / temperature), so temperature 0
        takes the likeliest.
        """
        checks.whole("words", words)
        checks.number("temperature", temperature, 0, 1e6)
        rng, read, cache = generator(seed), self.ids(beginning).tolist(), Cache()
        written: list[int] = []
        while len(written) < _PIECES_A_WORD * words:
            scores = self._next(np.array(read + written), cache)
            if self.vocabulary[-1] == UNKNOWN:
                scores[-1] = -np.inf  # It is no word.
            # The highest score, after adding Gumbel noise, is a draw from the scores' softmax.
            token = int(np.argmax(scores + temperature * rng.gumbel(size=len(scores))))
            if token in self._ends or len(self._text([*written, token]).split()) > words:
                break
            written.append(token)
        return self._text(written).rstrip()

    def _next(self, ids: Array, cache: Cache) -> Array:
        """Return the logits of the token after `ids`. The cache lasts while one text grows."""
        raise NotImplementedError

    def _surprisal(self, texts: list[list[str]]) -> Array:
        raise NotImplementedError

    def _text(self, ids: list[int]) -> str:
        raise NotImplementedError


class WordModel(LanguageModel):
    """A language model whose tokens are the words of its training text.

    It reads the mark ``"<end>"`` before a sentence, and should predict it after the last word.
    Words that it does not keep are read as ``"<unk>"``. In `surprisal` and `loss` they share that
    token's chance by their counts in training, and a new word counts as one seen once. If
    training had a word only in small letters and without punctuation, that form is read.

    Attributes
    ----------
    model : NGram, SRN or Transformer
        The settings that it was trained with.
    words : tuple of str
        The words that it keeps, sorted.
    vocabulary : tuple of str
        `words`, the end mark and ``"<unk>"``. A network that kept every word has no ``"<unk>"``,
        and refuses a new word.
    """

    def __init__(self, model: Any, corpus: Corpus, kept: Iterable[str], unknown: bool) -> None:
        if END in corpus.words:
            raise ValueError(
                f"the text has the word {END}, which is the model's own mark for the end of a "
                "sentence; remove it, since the model adds it"
            )
        self.model, self.words = model, tuple(word for word in kept if word != UNKNOWN)
        unknown = unknown or len(self.words) < len(corpus.words)
        self.vocabulary = (*self.words, END, UNKNOWN) if unknown else (*self.words, END)
        self._rows = {word: row for row, word in enumerate(self.vocabulary)}
        self._ends = [self._rows[END]]
        self._rare = pd.Series(corpus.counts, corpus.words).drop(list(self.words))

    def pieces(self, text: Sentence) -> list[str]:
        """Return the tokens that are read: the end mark, then the words."""
        return [self.vocabulary[i] for i in self.ids(text)]

    def ids(self, text: Sentence) -> Array:
        """Return the position in `vocabulary` of each of a sentence's `pieces`."""
        return self._look_up([END, *one_text(text)])

    def log_probability(self, sentence: Sentence) -> float:
        """Return log2 of the chance of a whole sentence, with its end."""
        return -float(self._bits(Corpus([one_text(sentence)])).sum())

    def loss(self, corpus: Text) -> float:
        """Return the mean surprisal, in bits, of a text's words and sentence ends.

        On fresh text from a grammar, `Grammar.entropy` is the least that can be expected.
        """
        return float(self._bits(as_corpus(corpus)).mean())

    def stream(self, corpus: Corpus) -> Stream:
        """Return a text as positions in `vocabulary`, with the end marks put in."""
        tokens = self._look_up(corpus.words)[corpus.tokens]
        return Stream(tokens, corpus.bounds(), self._rows[END], getattr(self.model, "length", None))

    def _chances(self, stream: Stream) -> Array:
        """Return the probability of each target."""
        raise NotImplementedError

    def _bits(self, corpus: Corpus) -> Array:
        counts = self._rare.reindex(list(map(self._form, corpus.words)), fill_value=1).to_numpy()
        kept = self._look_up(corpus.words) <= self._rows[END]
        shares = np.where(kept, 1, counts / (self._rare.sum() + 1))[corpus.tokens]
        chances = self._chances(self.stream(corpus))
        return -np.log2(chances * np.insert(shares, corpus.bounds()[1:], 1))

    def _surprisal(self, texts: list[list[str]]) -> Array:
        parts: list[list[str]] = []
        for text in texts:
            parts.append([])
            for word in text:
                parts[-1].append(word)
                # A full stop ends a sentence, as it did when the training text was read.
                if self._form(word) != word and ends_sentence(word):
                    parts.append([])
        corpus = Corpus(parts)
        return np.delete(self._bits(corpus), corpus.bounds()[1:] + np.arange(len(corpus)))

    def _text(self, ids: list[int]) -> str:
        return " ".join(self.vocabulary[i] for i in ids)

    def _form(self, word: str) -> str:
        return word if word in self._rows or word in self._rare else bare(normalise(word))

    def _look_up(self, words: Iterable[str]) -> Array:
        rows = []
        for word in map(self._form, words):
            if word not in self._rows and UNKNOWN not in self._rows:
                hint = checks.suggestion(word, self.words)
                raise KeyError(f"{word!r} was not in the network's training text{hint}")
            rows.append(self._rows.get(word, len(self._rows) - 1))
        return np.array(rows)


def ranked(logits: Array, tokens: tuple[str, ...]) -> "pd.Series[float]":
    """Return the chance of each token, the likeliest first."""
    chances = pd.Series(softmax(logits.astype(float)), tokens, dtype=float, name="probability")
    return chances.sort_values(ascending=False, kind="stable")


def bare(word: str) -> str:
    """Return a word without the punctuation at its ends."""
    return regex.sub(r"^\p{P}+|\p{P}+$", "", word)


def as_texts(text: Texts) -> list[list[str]]:
    """Return the words of each text that has any.

    Examples
    --------
    >>> as_texts("a b"), as_texts(["a", "b"]), as_texts(["a b", "c"]), as_texts([["a"], ["b"]])
    ([['a', 'b']], [['a', 'b']], [['a', 'b'], ['c']], [['a'], ['b']])
    """
    if not isinstance(text, Iterable) or isinstance(text, Mapping | pd.DataFrame | bytes):
        raise ValueError(f"expected a text, or a list of words or of texts, not {text!r:.60}")
    items = [text] if isinstance(text, str) else list(text)
    if all(isinstance(item, str) and len(item.split()) <= 1 for item in items):
        items = [" ".join(map(str, items))]
    split = (x.split() if isinstance(x, str) else x if np.iterable(x) else [x] for x in items)
    return [words for sentence in split if (words := list(map(normal_form, sentence)))]


def one_text(text: Texts) -> list[str]:
    """Return the words of a text, and refuse a list of several."""
    first, *others = as_texts(text) or [[]]
    if others:
        raise ValueError(f"expected one text or a list of its words, not {len(others) + 1} texts")
    return first
