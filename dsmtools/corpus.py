"""A text as token ids, with the bounds of its sentences, paragraphs and documents."""

import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import count, pairwise
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

from dsmtools._utils import Array, FileName, checks
from dsmtools.io.text import ABBREVIATIONS, DOCUMENTS, read_tokens

Unit = Literal["sentence", "paragraph", "document"]
UNITS = get_args(Unit)
Sentence: TypeAlias = Iterable[str] | str


class Corpus:
    """Tokenised text. Iterating yields each sentence as a list of words.

    Parameters
    ----------
    sentences : iterable
        Lists of words, or strings, which are split at spaces. Each is one sentence and one
        document. Empty ones are left out.

    Attributes
    ----------
    words : tuple of str
        The vocabulary, sorted, so that no result depends on which word came first.
    tokens : ndarray
        The whole text as positions in `words`. Like every array here, it is read-only.
    source : dict
        Where the text came from, as plain values: a file and how it was read, a sampler with its
        size and seed, or the ``parts`` of a sum. Its ``steps`` list what was done since.

    Examples
    --------
    >>> corpus = Corpus([["man", "eat", "cookie"], "woman eat"])
    >>> corpus.words
    ('cookie', 'eat', 'man', 'woman')
    >>> list(corpus)
    [['man', 'eat', 'cookie'], ['woman', 'eat']]
    >>> list(corpus + Corpus(["dog eat"]))[-2:]
    [['woman', 'eat'], ['dog', 'eat']]
    """

    def __init__(self, sentences: Iterable[Sentence]) -> None:
        self._encode([[sentence]] for sentence in _listed(sentences, "sentences"))

    @classmethod
    def from_documents(cls, documents: Iterable[Iterable[Iterable[Sentence]]]) -> "Corpus":
        """Build a corpus from documents, each a list of paragraphs, each a list of sentences.

        Examples
        --------
        >>> Corpus.from_documents([[["a b", "c d"], ["e f"]]])
        <Corpus: 6 tokens, 6 words, 3 sentences, 1 documents>
        """
        corpus = cls.__new__(cls)
        corpus._encode(_listed(documents, "documents"))
        return corpus

    @classmethod
    def read(
        cls,
        path: FileName,
        *,
        document: str = "auto",
        lower: bool = True,
        tokenise: bool = True,
        encoding: str = "utf-8",
        field: str | None = None,
        abbreviations: Collection[str] = ABBREVIATIONS,
    ) -> "Corpus":
        """Read a text file, a web page or a folder of them, in any script that separates words.

        Parameters
        ----------
        path : path
            A file whose name ends in .gz, .bz2 or .xz is unpacked. A folder is read at any depth,
            in order of name, without its hidden files.
        document : {"auto", "line", "paragraph", "file"}
            What counts as one document. Blank lines separate paragraphs. "auto" means a paragraph
            in a file of wrapped prose, and a line in any other.
        lower : bool
            Turn capitals into small letters.
        tokenise : bool
            Find words and sentences, and drop punctuation. With False, the text is taken as
            already prepared: a line is a sentence, and a word is whatever lies between spaces.
        encoding : str
            The encoding of every file that has no byte order mark.
        field : str, optional
            The column of a table, or the key in JSON Lines, that holds the text. Each row or
            object then counts as a line does in `document`.
        abbreviations : list of str
            Words whose full stop ends no sentence. By default they are English, such as "Mr".

        Examples
        --------
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     _ = pathlib.Path(folder, "pets.txt").write_text("Cats purr. Dogs don't!")
        ...     list(Corpus.read(folder))
        [['cats', 'purr'], ['dogs', "don't"]]
        """
        checks.choice("document", document, DOCUMENTS)
        checks.flag("lower", lower)
        checks.flag("tokenise", tokenise)
        checks.instance("field", field, str | None, "the name of a column or a key")
        short = {word.lower().rstrip(".") for word in _listed(abbreviations, "abbreviations")}
        path = Path(path).expanduser()
        words, tokens, bounds = read_tokens(path, document, lower, tokenise, encoding, field, short)
        options: dict[str, Any] = {"document": document, "lower": lower, "tokenise": tokenise}
        options |= {} if field is None else {"field": field}
        options |= {} if abbreviations is ABBREVIATIONS else {"abbreviations": sorted(short)}
        if not len(tokens):
            raise ValueError(f"the corpus in {path} is empty: it has no words")
        # The name alone, so that a shared space does not give away its maker's folders.
        source = {"file": path.resolve().name, **options}
        return cls.from_ids([normal_form(word) for word in words], tokens, bounds, source)

    @classmethod
    def from_ids(
        cls,
        words: Sequence[str],
        tokens: Array,
        bounds: Array | Mapping[str, Array],
        source: Mapping[str, Any] | None = None,
    ) -> "Corpus":
        """Build a corpus from positions in `words`, which is the quick way for a sampler.

        `bounds` is where each sentence starts in `tokens`, then the end. Each sentence is also a
        document, unless `bounds` maps "sentence", "paragraph" and "document" to one such array.

        Examples
        --------
        >>> list(Corpus.from_ids(["eat", "man"], np.array([1, 0, 0]), np.array([0, 2, 3])))
        [['man', 'eat'], ['eat']]
        """
        units = bounds if isinstance(bounds, Mapping) else dict.fromkeys(UNITS, bounds)
        corpus = cls.__new__(cls)
        corpus._store(words, tokens, units, source or {})
        return corpus

    def _encode(self, documents: Iterable[Iterable[Iterable[Sentence]]]) -> None:
        ids: dict[str, int] = defaultdict(count().__next__)
        tokens = array("i")
        ends = {unit: array("q", [0]) for unit in UNITS}
        for document in documents:
            for paragraph in _listed(document, "paragraphs"):
                for sentence in _listed(paragraph, "sentences"):
                    words = sentence.split() if isinstance(sentence, str) else sentence
                    try:
                        tokens.extend(map(ids.__getitem__, _listed(words, "words")))
                    except TypeError:
                        raise ValueError(f"expected a list of words, not {words!r:.60}") from None
                    ends["sentence"].append(len(tokens))
                ends["paragraph"].append(len(tokens))
            ends["document"].append(len(tokens))
        self._store([normal_form(word) for word in ids], tokens, ends, {})

    def _store(self, words: Sequence[str], tokens: Any, bounds: Mapping, source: Mapping) -> None:
        """Keep the words that occur, sorted, and the regions that are not empty."""
        if not len(tokens):
            raise ValueError("the corpus is empty: it has no words")
        counts = np.bincount(tokens, minlength=len(words))
        self.words = tuple(sorted({words[i] for i in np.flatnonzero(counts).tolist()}))
        position = {word: i for i, word in enumerate(self.words)}
        new_ids = np.array([position.get(word, 0) for word in words], np.int32)
        self.tokens: Array = new_ids[np.asarray(tokens)]
        self._counts: Array = np.bincount(new_ids, counts).astype(np.int64)
        self.source, self._bounds = dict(source), dict[str, Array]()
        for unit in UNITS:
            steps = np.diff(ends := np.asarray(bounds[unit], np.int64), prepend=-1)
            if ends[0] != 0 or ends[-1] != len(tokens) or steps.min() < 0:
                raise ValueError(f"bounds must rise from 0 to the {len(tokens):,} tokens")
            self._bounds[unit] = ends[steps > 0]
        for values in [self.tokens, self.counts, *self._bounds.values()]:
            values.flags.writeable = False

    def bounds(self, unit: str = "sentence") -> Array:
        """Return where each sentence, paragraph or document starts in `tokens`, then the end."""
        checks.choice("unit", unit, UNITS)
        return self._bounds[unit]

    @property
    def counts(self) -> Array:
        """How often each word of `words` occurs."""
        return self._counts

    def prune(self, min_count: int = 1, max_words: int | None = None) -> "Corpus":
        """Delete rare words. The words on either side of one become neighbours.

        Parameters
        ----------
        min_count : int
            Keep words that occur at least this often.
        max_words : int, optional
            Keep only this many of the most frequent words, in alphabetical order among equals.

        Examples
        --------
        >>> list(Corpus(["a b a", "a c"]).prune(min_count=2))
        [['a', 'a'], ['a']]
        """
        checks.whole("min_count", min_count)
        keep = self.counts >= min_count
        if not keep.any():
            raise ValueError(
                f"min_count={min_count} leaves the corpus empty: "
                f"its most frequent word has a count of {self.counts.max()}"
            )
        checks.whole_or(None, "max_words", max_words)
        keep[np.argsort(-self.counts, kind="stable")[max_words or len(keep) :]] = False
        return self.keep(keep[self.tokens], "prune", min_count=min_count, max_words=max_words)

    def subsample(self, threshold: float, seed: int = 0) -> "Corpus":
        """Thin out frequent words: one of relative frequency f stays with chance sqrt(t / f).

        Examples
        --------
        >>> thinned = Corpus(["the " * 999 + "cat"]).subsample(0.01)
        >>> "cat" in thinned.words and len(thinned.tokens) < 200
        True
        """
        kept = self.survivors(threshold, generator(seed))
        return self.keep(kept, "subsample", threshold=threshold, seed=seed)

    def survivors(self, threshold: float, rng: np.random.Generator) -> Array:
        """Draw which tokens `subsample` would keep, as True or False for each."""
        checks.positive("threshold", threshold)
        return rng.random(len(self.tokens)) < keep_chance(self.counts, threshold)[self.tokens]

    def sample(self, documents: int, seed: int = 0) -> "Corpus":
        """Keep some documents, drawn at random without replacement, in their original order.

        Examples
        --------
        >>> len(Corpus(["a b", "c d", "e f"]).sample(2))
        2
        """
        lengths = np.diff(self.bounds("document"))
        checks.whole("documents", documents, maximum=len(lengths))
        kept = np.repeat(generator(seed).permutation(len(lengths)) < documents, lengths)
        return self.keep(kept, "sample", documents=documents, seed=seed)

    def shuffled(self, seed: int = 0) -> "Corpus":
        """Deal the tokens out again at random: the frequencies stay and all structure goes.

        Examples
        --------
        >>> Corpus(["a b", "a c"]).shuffled().counts.tolist()
        [2, 1, 1]
        """
        tokens = generator(seed).permutation(self.tokens)
        return self.from_ids(self.words, tokens, self._bounds, self._after("shuffled", seed=seed))

    def keep(self, kept: Array, step: str, **settings: Any) -> "Corpus":
        """Keep the tokens that `kept` marks as True, and record that `step` in `source`."""
        dropped = np.flatnonzero(~kept)
        bounds = {unit: ends - dropped.searchsorted(ends) for unit, ends in self._bounds.items()}
        return self.from_ids(self.words, self.tokens[kept], bounds, self._after(step, **settings))

    def _after(self, step: str, **settings: Any) -> dict[str, Any]:
        """Return `source` with one more step."""
        plain = {name: np.asarray(value).tolist() for name, value in settings.items()}
        return self.source | {"steps": [*self.source.get("steps", []), {"step": step, **plain}]}

    def __add__(self, other: "Corpus") -> "Corpus":
        if not isinstance(other, Corpus):
            return NotImplemented
        bounds = {
            unit: np.concatenate([ends, other.bounds(unit)[1:] + len(self.tokens)])
            for unit, ends in self._bounds.items()
        }
        tokens = np.concatenate([self.tokens, other.tokens + len(self.words)])
        parts = self.source["parts"] if set(self.source) == {"parts"} else [self.source]
        source = {"parts": [*parts, other.source]}
        return self.from_ids(self.words + other.words, tokens, bounds, source)

    def __iter__(self) -> Iterator[list[str]]:
        for start, stop in pairwise(self.bounds().tolist()):
            yield [self.words[i] for i in self.tokens[start:stop].tolist()]

    def __len__(self) -> int:
        return len(self.bounds()) - 1

    def __repr__(self) -> str:
        return (
            f"<Corpus: {len(self.tokens):,} tokens, {len(self.words):,} words, "
            f"{len(self):,} sentences, {len(self.bounds('document')) - 1:,} documents>"
        )


Text: TypeAlias = Corpus | Iterable[Sentence]


def as_corpus(text: Text) -> Corpus:
    """Let a model take plain lists of sentences too."""
    return text if isinstance(text, Corpus) else Corpus(text)


def normal_form(word: object) -> str:
    """Return a word with its accents composed, so that both spellings of é are one."""
    if not isinstance(word, str) or not word:
        raise ValueError(f"a word must be text that is not empty, not {word!r:.60}")
    return unicodedata.normalize("NFC", str(word))


def keep_chance(counts: Array, threshold: float) -> Array:
    """Return min(1, sqrt(threshold / f)) for each word's relative frequency f."""
    limit = threshold * counts.sum()
    return np.sqrt(limit / np.maximum(counts, limit)) if limit else np.ones(len(counts))


def generator(seed: int, *stream: int) -> np.random.Generator:
    """Return a random generator; each `stream` of one seed is independent of the others."""
    checks.whole("seed", seed, minimum=0)
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=stream))


def _listed(items: Iterable[Any], what: str) -> Iterable[Any]:
    if type(items) is list:  # The usual case, for which the test below is slow.
        return items
    # A table or a dict would give only the names of its parts.
    if isinstance(items, Mapping) or hasattr(items, "columns"):
        raise ValueError(
            f"expected a list of {what}, not a {type(items).__name__} of {list(items)!r:.80}; "
            "pass only the part that holds the text, such as table['text']"
        )
    if what != "words" and (isinstance(items, str | bytes) or not isinstance(items, Iterable)):
        raise ValueError(
            f"expected a list of {what}, not {items!r:.60}; to read a file, use Corpus.read"
        )
    return items
