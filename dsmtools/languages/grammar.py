"""A language of word categories and sentence frames, as in Elman (1990)."""

import hashlib
import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dsmtools._utils import Array, FileName, checks
from dsmtools.corpus import Corpus, generator
from dsmtools.languages import boxes, definition, entropy
from dsmtools.languages.definition import MAX_FRAMES, MAX_SLOTS, Reader
from dsmtools.languages.phrases import Node, Tree
from dsmtools.languages.random_grammar import draw_definition
from dsmtools.stages.regions import Region, Window
from dsmtools.stages.structures import column_labels

MAX_SENTENCES, MAX_DEPTH, MAX_LENGTH = 1_000_000, 100, 10_000
_DATA = Path(__file__).parents[1] / "data"


class Grammar:
    """Word categories, and the frames in which they make sentences.

    Parameters
    ----------
    frames : list of str, or mapping
        Each frame names a category for each place in the sentence. A mapping gives them weights.
        A part in brackets is optional.
    categories : mapping
        The words of each category: a list, or a mapping from words to weights.
    sampling : {"sentence", "frame"}
        Whether all distinct sentences or all frames are equally likely, before any weights.
    zipf : float
        Multiply the weight of a category's r-th word by ``r ** -zipf``. 1 is Zipf's law.
    held_out : list of pairs of words
        Pairs that a frame allows, but that never share a sentence in any corpus.
    phrases : mapping, optional
        The rules of each phrase, written as `frames` are. A phrase can fill a place in a frame or
        in a rule, its own included. Phrases need ``sampling="frame"``.
    agreement : mapping, optional
        The values of each variable. With ``{"n": ["SG", "PL"]}``, the frame ``"N-$n V-$n"`` stands
        for ``"N-SG V-SG"`` and ``"N-PL V-PL"``. A mapping gives the values weights.
    depth : int
        How many phrases can lie one inside another.

    Attributes
    ----------
    words : tuple of str
        The words of the categories that some frame uses, as listed.
    frames : tuple of tuples of str
        The categories and phrases of each frame.
    categories, used : dict
        The words of each category, and of each that some sentence can use.
    phrases : dict
        The rules of each phrase, with their weights.

    Examples
    --------
    >>> grammar = Grammar(["PET EAT"], {"PET": ["cat", "dog"], "EAT": ["eats"]})
    >>> grammar.sentences()
    [['cat', 'eats'], ['dog', 'eats']]
    >>> Grammar.elman()
    <Grammar: 21 words, 12 categories, 16 frames, 92 sentences>
    >>> words = {"N": ["cats"], "WHO": ["who"], "V": ["bite"]}
    >>> phrases = {"NP": ["N (WHO V NP)"]}
    >>> Grammar(["NP V"], words, phrases=phrases, depth=2, sampling="frame").sentences()
    [['cats', 'bite'], ['cats', 'who', 'bite', 'cats', 'bite']]
    """

    def __init__(
        self,
        frames: Iterable[str | Sequence[str]] | Mapping[Any, float],
        categories: Mapping[str, Iterable[str] | Mapping[str, float]],
        *,
        sampling: str = "sentence",
        zipf: float = 0.0,
        held_out: Iterable[str | Sequence[str]] = (),
        phrases: Mapping[str, Iterable[str | Sequence[str]] | Mapping[Any, float]] | None = None,
        agreement: Mapping[str, Iterable[str] | Mapping[str, float]] | None = None,
        depth: int = 5,
    ) -> None:
        self.sampling = str(sampling).lower()
        if self.sampling.startswith("zipf"):
            raise ValueError("for Zipfian words set zipf = 1; sampling is 'sentence' or 'frame'")
        checks.choice("sampling", self.sampling, ("sentence", "frame"))
        checks.number("zipf", zipf, 0, 10)
        self.zipf = float(zipf)
        self._word_weights = definition.categories_of(categories)
        checks.whole("depth", depth, maximum=MAX_DEPTH)
        reader = Reader(self._word_weights, phrases, agreement)
        self.phrases, self.depth = reader.phrases(), int(depth)
        by_frame = self.sampling == "frame"
        if self.phrases and not by_frame:
            raise ValueError(
                'a grammar with phrases needs sampling = "frame", which draws each rule by its '
                "weight; with all sentences equally likely, nearly all would be of the deepest kind"
            )
        self._frame_weights = reader.frames(frames, by_frame)
        self._written = reader.written
        self._tree = Tree(self._frame_weights, self.phrases, self.depth)
        if self._tree.longest > MAX_LENGTH:
            raise ValueError(f"a sentence could have over {MAX_LENGTH:,} words; lower depth")
        self.frames = tuple(self._frame_weights)
        self.categories = {name: tuple(words) for name, words in self._word_weights.items()}
        used = {x: words for x, words in self._word_weights.items() if x in self._tree.categories}
        self.used = {name: tuple(words) for name, words in used.items()}
        self.words = tuple(dict.fromkeys(w for words in used.values() for w in words))
        self.held_out = definition.pairs_of(held_out, self.words)
        # Words are drawn by their alphabetical numbers, so the order of a file changes no corpus.
        self._ids = {word: i for i, word in enumerate(sorted(self.words))}
        self._weights = {name: self._scaled(words) for name, words in used.items()}
        self._boxes: dict[bool, list[boxes.Box]] = {}
        # A tree can be drawn from at any depth, but only boxes can leave out a pair of words.
        self._by_tree = bool(self.phrases) and not self.held_out
        if not self._by_tree:
            self.parts("held_out")
        if self.held_out:
            self._check_held_out()

    @classmethod
    def read(cls, path: FileName) -> "Grammar":
        """Read a TOML file whose keys are the arguments of this class."""
        with checks.blaming(path):
            grammar = cls(**definition.read_file(path))
        if unused := [name for name in grammar.categories if name not in grammar.used]:
            warnings.warn(
                f"{path}: no sentence uses the category {', '.join(unused[:8])}; "
                "if that is meant as an option, move it above every [heading]",
                stacklevel=2,
            )
        return grammar

    @classmethod
    def elman(cls) -> "Grammar":
        """Return the language of Elman (1990), as used by Asr & Jones (2017)."""
        return cls.read(_DATA / "elman.toml")

    @classmethod
    def elman_1991(cls) -> "Grammar":
        """Return a language of relative clauses and number agreement, after Elman (1991)."""
        return cls.read(_DATA / "elman_1991.toml")

    @classmethod
    def random(
        cls,
        categories: int = 10,
        words_per_category: int = 3,
        frames: int = 12,
        ambiguity: float = 0.0,
        *,
        lengths: Sequence[int] = (2, 3),
        seed: int = 0,
        **options: Any,
    ) -> "Grammar":
        """Draw a grammar of made-up words, whose spelling says nothing about their categories.

        Parameters
        ----------
        categories, words_per_category : int
            Their product is the size of the vocabulary, at most 100,000.
        frames : int
            The number of frames. Every category is in some frame, and none is in one twice.
        ambiguity : float
            The share of words that also join a second category.
        lengths : sequence of int
            The lengths that a frame can have.
        seed : int
            Fixes the grammar.
        **options
            `sampling` and `zipf`.

        Examples
        --------
        >>> len(Grammar.random(categories=20, words_per_category=10, frames=30).words)
        200
        """
        rng = generator(seed)
        parts = draw_definition(categories, words_per_category, frames, ambiguity, lengths, rng)
        return cls(*parts, **options)

    def replace(self, **changes: Any) -> "Grammar":
        """Return a copy with some arguments changed.

        Examples
        --------
        >>> Grammar.elman().replace(held_out=[("man", "cookie")]).size
        91
        """
        for name in changes:
            checks.choice("a part of a grammar", name, definition.KEYS)
        return Grammar(**(self.to_dict() | self._written | changes))

    def to_dict(self) -> dict[str, Any]:
        """Return the arguments that make this grammar, as plain values."""
        phrases = {name: _as_text(rules) for name, rules in self.phrases.items()}
        return {
            "frames": _as_text(self._frame_weights),
            "categories": {name: dict(words) for name, words in self._word_weights.items()},
            "sampling": self.sampling,
            "zipf": self.zipf,
            "held_out": [list(pair) for pair in self.held_out],
        } | ({"phrases": phrases, "depth": self.depth} if phrases else {})

    @cached_property
    def checksum(self) -> str:
        """A short digest of `to_dict`, which a corpus records to say what grammar made it."""
        return hashlib.sha256(json.dumps(self.to_dict()).encode()).hexdigest()[:12]

    @property
    def listable(self) -> bool:
        """Whether the phrases make few enough frames of categories for the exact methods.

        Those are `size`, `sentences`, `expected_counts` and `parts`.
        """
        return self._tree.listable

    def parts(self, purpose: str = "parts", distinct: bool = False) -> list[boxes.Box]:
        """Split the language into sets of sentences that each follow one frame of categories.

        With `distinct`, no sentence is in two of them. A refusal names `purpose`.
        """
        if not self.listable:
            raise ValueError(
                f"{purpose} needs a list of every frame, and at depth {self.depth} the phrases "
                f"make over {MAX_FRAMES:,} or one of over {MAX_SLOTS} places; "
                "lower depth, or work from a sample"
            )
        if (overlap := self.sampling == "frame" and not distinct) not in self._boxes:
            frames = self._tree.flat() if self.phrases else self._frame_weights
            held_out = [(self._ids[a], self._ids[b]) for a, b in self.held_out]
            self._boxes[overlap] = boxes.weighted_boxes(frames, self._weights, held_out, overlap)
        return self._boxes[overlap]

    @cached_property
    def size(self) -> int:
        """The number of distinct sentences, found without listing them."""
        return sum(prod(map(len, box.ids)) for box in self.parts("size", distinct=True))

    def sentences(self) -> list[list[str]]:
        """List every distinct sentence, alphabetically. The limit is 1,000,000."""
        parts = self.parts("sentences", distinct=True)
        if self.size > MAX_SENTENCES:
            raise ValueError(
                f"the language has {self.size:,} sentences, and at most {MAX_SENTENCES:,} can be "
                "listed; use sample or expected_counts"
            )
        words = np.array([*self._ids], dtype=object)
        return sorted([*s] for box in parts for s in product(*(words[ids] for ids in box.ids)))

    def sample(self, sentences: int, seed: int = 0) -> Corpus:
        """Draw a corpus with replacement. Each sentence is a document.

        Examples
        --------
        >>> len(Grammar.elman().sample(1_000, seed=0))
        1000
        """
        checks.whole("the number of sentences", sentences)
        cells = int(sentences) * (2 * sum(self._tree.expected.values()) + 1)
        checks.fits_in_memory(f"a corpus of {sentences:,} sentences", cells, "draw fewer", 24)
        rng = generator(seed)
        if self._by_tree:
            kinds, bounds = self._tree.draw(sentences, rng)
            tokens = np.empty(len(kinds), np.int32)
            for kind, name in enumerate(self._tree.categories):
                ids, places = [*self._weights[name]], kinds == kind
                tokens[places] = rng.choice(ids, places.sum(), p=self._chances(name))
        else:
            tokens, bounds = boxes.draw(self.parts(), sentences, rng)
        source: dict[str, Any] = {"sampler": type(self).__name__, "grammar": self.checksum}
        source |= {"size": int(sentences), "seed": int(seed)}
        return Corpus.from_ids([*self._ids], tokens, bounds, source=source)

    def frequencies(self) -> pd.Series:
        """Return how often each word is expected to occur in one sentence."""
        totals = np.zeros(len(self.words))
        if self._by_tree:
            for name, ids in self._weights.items():
                totals[[*ids]] += self._tree.expected[Node(name)] * self._chances(name)
        else:
            for box in self.parts():
                np.add.at(totals, np.concatenate(box.ids), box.chance * np.concatenate(box.chances))
        return pd.Series(totals, [*self._ids], name="frequency")[list(self.words)]

    def entropy(self) -> float:
        """Return the exact entropy of a token in bits, counting each sentence's end as a token.

        No model can expect a lower `Network.loss` on fresh sentences. A sentence that can be made
        in several ways counts once, with the sum of their chances. A grammar that is not
        `listable` is refused unless each word settles which rule is in use.

        Examples
        --------
        >>> round(Grammar.elman().entropy(), 3)
        1.705
        """
        if self._by_tree and entropy.is_deterministic(self._tree, self._weights):
            bits = entropy.of_derivations(self._tree, {x: self._chances(x) for x in self._weights})
        else:
            purpose = "the entropy of a grammar whose sentences may have several derivations"
            bits = entropy.of_boxes(self.parts(purpose), distinct=self.sampling != "frame")
        return bits / float(self.frequencies().sum() + 1)

    def expected_counts(self, region: int | Region = 2, sentences: float = 1) -> pd.DataFrame:
        """Return the exact mean of the word-by-word counts over all corpora of one size.

        Parameters
        ----------
        region : int, Window, Fixed or Sliding
            A number is a flat window.
        sentences : float
            The size of the corpus, which only scales the counts.

        Examples
        --------
        >>> round(Grammar.elman().expected_counts(sentences=92).loc["man", "eat"].item(), 6)
        4.0
        """
        region = region if isinstance(region, Region) else Window(region)
        checks.positive("sentences", sentences)
        labels, size = column_labels(self.words, region), self._square()
        parts = self.parts("expected_counts")
        counts = boxes.expected_counts(parts, region, size, sides=len(labels) // size)
        order = [self._ids[word] for word in self.words]
        ordered = counts[order][:, :, order].reshape(size, -1) * sentences
        return pd.DataFrame(ordered, list(self.words), labels)

    def same_category(self) -> pd.DataFrame:
        """Mark the paradigmatic pairs: different words that share a category."""
        return self._mark((words, words) for words in self.used.values())

    def same_frame(self, readings: Mapping[str, str] | None = None) -> pd.DataFrame:
        """Mark the syntagmatic pairs: different words that fit two places of one frame.

        The rules of phrases count as frames. There, and in a frame, a phrase stands for the
        categories that its own rules name: a noun phrase for its noun, but not for the verb of
        its relative clause.

        Parameters
        ----------
        readings : mapping, optional
            Count each of these words in the one category given, though it may be in more.

        Examples
        --------
        >>> Grammar.elman().same_frame().loc["eat", ["cookie", "glass"]].tolist()
        [True, False]
        """
        only = dict(readings or {})
        for word, name in only.items():
            if word not in self.used.get(name, ()):
                raise ValueError(f"readings puts {word!r} in {name!r}, and the grammar does not")
        kept = {
            name: [word for word in words if only.get(word, name) == name]
            for name, words in self.used.items()
        }
        return self._mark((kept[a], kept[b]) for a, b in self._tree.meetings())

    def held_out_pairs(self) -> pd.DataFrame:
        """Mark the pairs that are held out."""
        return self._mark(([a], [b]) for a, b in self.held_out)

    def _scaled(self, words: Mapping[str, float]) -> dict[int, float]:
        """Weight a category's words with a mean of 1, which shifts shares within it alone."""
        values = np.array([*words.values()]) * np.arange(1.0, len(words) + 1) ** -self.zipf
        ids = [self._ids[word] for word in words]
        return dict(sorted(zip(ids, values / values.mean(), strict=True)))

    def _chances(self, category: str) -> Array:
        weights = np.array([*self._weights[category].values()])
        return weights / weights.sum()

    def _mark(self, blocks: Iterable[tuple[Sequence[str], Sequence[str]]]) -> pd.DataFrame:
        place = {word: i for i, word in enumerate(self.words)}
        marks: Array = np.zeros((self._square(),) * 2, bool)
        for block in blocks:
            marks[np.ix_(*([place[word] for word in words] for words in block))] = True
        np.fill_diagonal(marks, False)
        return pd.DataFrame(marks | marks.T, list(self.words), list(self.words))

    def _square(self) -> int:
        size = len(self.words)
        checks.fits_in_memory(f"a matrix of {size:,} words", 8 * size**2, "use a smaller grammar")
        return size

    def _check_held_out(self) -> None:
        allowed = self.same_frame()
        for a, b in self.held_out:
            if not allowed.at[a, b]:
                raise ValueError(f"no frame allows {a!r} with {b!r}, so they cannot be held out")
        if lost := [word for word, often in self.frequencies().items() if not often]:
            raise ValueError(f"the held-out pairs leave {lost[0]!r} with no sentence")

    def __repr__(self) -> str:
        nesting = f"{len(self.phrases):,} phrases, depth {self.depth}"
        extent = nesting if self.phrases else f"{self.size:,} sentences"
        return (
            f"<Grammar: {len(self.words):,} words, {len(self.used):,} categories, "
            f"{len(self.frames):,} frames, {extent}>"
        )


def _as_text(rules: definition.Rules) -> dict[str, float]:
    return {" ".join(rule): weight for rule, weight in rules.items()}
