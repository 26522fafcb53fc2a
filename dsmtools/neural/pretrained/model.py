"""A pretrained model, as a language model and as a source of word vectors."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import islice, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dsmtools import __version__
from dsmtools._utils import Array, FileName, checks, progress_bar
from dsmtools.corpus import Sentence, Text, normal_form
from dsmtools.neural.gpt import Cache, softmax
from dsmtools.neural.language import LanguageModel, one_text, ranked
from dsmtools.neural.pretrained import checkpoint, hub
from dsmtools.neural.pretrained.contexts import TEMPLATES, openings
from dsmtools.space import Space

_CHUNK = 256  # pieces at a time, roughly: enough for quick matrix products, and little memory
_COMMON = 3  # directions that `space` removes


def pretrained(
    name: FileName,
    *,
    revision: str | None = None,
    download: bool = True,
    untrained: bool = False,
    seed: int = 0,
) -> "Pretrained":
    """Load a model of the GPT-2, Llama, BERT (with MiniLM), DistilBERT or RoBERTa family.

    Parameters
    ----------
    name : str or path
        A folder, or a name on the Hugging Face Hub, such as "HuggingFaceTB/SmolLM2-135M". Once a
        model has been downloaded it loads with no request.
    revision : str, optional
        A branch, tag or commit on the hub. For the book's models the default is the book's.
    download : bool
        Whether to download a model that is not on this machine.
    untrained : bool
        As a control, give the same network random weights, which `seed` fixes.
    """
    folder = hub.locate(name, revision, download)
    local = Path(name).expanduser() == folder
    origin = {"model": folder.resolve().name} if local else {"model": name, "revision": folder.name}
    return Pretrained(folder, origin | {"untrained": seed} if untrained else origin)


class Pretrained(LanguageModel):
    """What `pretrained` returns. Of the BERT families it holds only the input embeddings.

    Attributes
    ----------
    family : str
        "gpt2", "llama", "bert", "distilbert" or "roberta".
    vocabulary : tuple of str
        The piece that each row of the embeddings stands for.
    weights : dict of ndarray
        In single precision. The input embeddings are ``"wte.weight"`` in every family.
    dim, layers, heads, length : int
        The size of a vector, the number of blocks, the attention heads in each, and the most
        pieces that are seen at once. The last three are 0 for a family that is not run.
    """

    def __init__(self, folder: Path, origin: Mapping[str, Any]) -> None:
        config, self._origin = checkpoint.read_config(folder), dict(origin)
        self.family: str = config["model_type"]
        self.dim, self.layers, self.heads, self.length = checkpoint.sizes(config)
        self._tokenizer, self._unknown = checkpoint.read_tokenizer(folder, config)
        self._template = checkpoint.read_template(folder)
        self._forward = checkpoint.forward_pass(config)
        self.vocabulary = tuple(map(self._piece, range(config["vocab_size"])))
        # Small models often keep GPT-2's 50256 in their description, whatever their vocabulary.
        marks = [self._tokenizer.token_to_id("<|endoftext|>"), config.get("bos_token_id")]
        marks += np.ravel(config.get("eos_token_id", [])).tolist()
        self._ends = [x for x in marks if x is not None and x < len(self.vocabulary)]
        if "untrained" in origin:
            self.weights = checkpoint.random_weights(config, origin["untrained"])
        else:
            self.weights = checkpoint.read_weights(folder, config)

    def ids(self, text: Sentence, start: bool = True) -> Array:
        """Cut a text into pieces, and return their rows in the embeddings.

        With `start`, the mark for a new document comes first, unless a mark is there already.
        Whatever stands first gets a huge state that says little about it. Spaces at the end are
        dropped, since a space belongs to the next word's first piece.
        """
        ids = self._encode(text.rstrip(" ") if isinstance(text, str) else " ".join(one_text(text)))
        marked = not self.layers or (ids and ids[0] in self._ends)
        return np.array(self._ends[:1] + ids if start and not marked else ids, dtype=int)

    def pieces(self, text: Sentence, start: bool = True) -> list[str]:
        """Return the pieces that `ids` stand for. They label the rows of `states`."""
        return [self.vocabulary[i] for i in self.ids(text, start)]

    def split(self, words: Iterable[str]) -> dict[str, list[str]]:
        """Return the pieces of those words that, written after a space, have more than one."""
        spellings = self._spell(words).items()
        return {word: [self.vocabulary[i] for i in ids] for word, ids in spellings if len(ids) > 1}

    def chat(self, message: str, system: str | None = None) -> str:
        """Return a message in the layout that the model was tuned on, up to where it replies."""
        if not self._template:
            raise ValueError(f"{self._origin['model']} has no chat format; use its Instruct model")
        turns = [("system", system)] * (system is not None) + [("user", message)]
        messages = [{"role": role, "content": content} for role, content in turns]
        sandbox = checkpoint.library("jinja2.sandbox").ImmutableSandboxedEnvironment
        template = sandbox(trim_blocks=True, lstrip_blocks=True).from_string(self._template)
        return str(template.render(messages=messages, add_generation_prompt=True))

    def states(self, text: Sentence, start: bool = True) -> Array:
        """Return a text's hidden states, as (layers + 1) x pieces x dim.

        Layer 0 is the embeddings (in GPT-2, with their positions added), and layer k is the output
        of block k. The last has been through the final normalisation.
        """
        return np.concatenate(list(self._run(self.ids(text, start), Cache())), axis=1)

    def attention(self, text: Sentence, start: bool = True) -> Array:
        """Return what each piece attends to, as layers x heads x pieces x pieces."""
        ids, shares = self.ids(text, start), list[Array]()
        n = len(ids)
        self._require(n)
        checks.fits_in_memory("attention", self.layers * self.heads * n * n, "use a shorter text")
        self._forward(self.weights, ids, np.arange(n), np.tri(n, dtype=bool), attention=shares)
        return np.reshape(shares, (self.layers, self.heads, n, n))

    def probabilities(self, text: Sentence, start: bool = True) -> Array:
        """Return the probabilities of what follows each piece, as pieces x vocabulary."""
        return softmax(self._logits(self.states(text, start)[-1]))

    def predict(self, beginning: Sentence = "", start: bool = True) -> "pd.Series[float]":
        """Return the probability of each piece that could follow a text, the likeliest first."""
        return ranked(self._next(self.ids(beginning, start), Cache()), self.vocabulary)

    def next_words(self, beginning: Sentence, words: Iterable[str]) -> "pd.Series[float]":
        """Return the probability that each of some words comes next, whatever its pieces.

        The word must end there, with no letter or digit after it. It follows a space, unless it
        begins the text or a line.
        """
        opening = self.ids(beginning)
        spaced = len(opening) > 1 and not self.vocabulary[opening[-1]].endswith("\n")
        spellings = self._spell(words, " " * spaced)
        read, found = self._after(opening.tolist(), list(spellings.values()), [-1]), []
        for ids, states in zip(spellings.values(), read, strict=True):
            chances = softmax(self._logits(states[-1]).astype(float))
            found.append(chances[range(len(ids)), ids].prod() * (chances[-1] @ self._breaks))
        return pd.Series(found, list(spellings), dtype=float, name="probability")

    def space(
        self,
        words: Iterable[str],
        layer: int | None = None,
        *,
        contexts: Text | None = None,
        per_word: int = 5,
        pieces: str = "mean",
        raw: bool = False,
    ) -> Space:
        """Return a vector for each word, as it is written after a space, with spaces for "_".

        The space's ``settings["split"]`` has the words of several pieces. A word that the model
        cannot spell, or that `contexts` lacks, is left out with a warning and listed in
        ``settings["missing"]``.

        Parameters
        ----------
        words : list of str
            Capitals matter, unless the model ignores them.
        layer : int, optional
            Average the word's state at this layer (see `states`) over contexts. By default the
            vectors are the input embeddings, which have no context.
        contexts : list of str, or Corpus, optional
            Templates with ``{}`` for the word, by default "{}" and "The next word is {}". Or
            sentences, in which each word's own uses are found. Only what comes before it counts.
        per_word : int
            The most uses of a word to take from sentences, evenly spread through them.
        pieces : {"mean", "last", "single"}
            For a word of several pieces: average them, take the last, or leave the word out.
        raw : bool
            Keep what all vectors share. Averaging pieces brings that out, so by default the mean
            and the first three principal components of the model's own vocabulary are removed.
        """
        if layer is not None:
            self._require()
            checks.whole("layer", layer, minimum=0, maximum=self.layers)
        elif contexts is not None:
            raise ValueError("input embeddings have no context: give a layer as well")
        layers = None if layer is None else [int(layer)]
        return self._spaces(words, layers, contexts, per_word, pieces, raw)[0]

    def spaces(self, words: Iterable[str], **options: Any) -> list[Space]:
        """Return `space`, with any of its options, at layers 0 to `layers`, for the cost of one."""
        return self._spaces(words, list(range(self.layers + 1)), **options)

    def _spaces(
        self,
        words: Iterable[str],
        layers: list[int] | None,
        contexts: Text | None = None,
        per_word: int = 5,
        pieces: str = "mean",
        raw: bool = False,
    ) -> list[Space]:
        checks.choice("pieces", pieces, ("mean", "last", "single"))
        checks.whole("per_word", per_word)
        spellings = self._spell(words)
        known = [word for word, ids in spellings.items() if ids and self._unknown not in ids]
        before = openings(known, TEMPLATES if contexts is None else contexts, per_word)
        missing, split = [word for word in spellings if word not in before], self.split(known)
        usable = [x for x in known if x in before and (pieces != "single" or x not in split)]
        if not usable:
            raise ValueError("none of the words has a vector; see `pieces` and `contexts`")
        if missing:
            warnings.warn(
                "words left out because the model cannot spell them, or the contexts lack them: "
                f"{len(missing):,}, such as {missing[0]!r:.60}; see settings['missing']",
                stacklevel=3,
            )
        settings = self._origin | {"pieces": pieces, "raw": raw, "dsmtools": __version__}
        settings |= {"split": split, "missing": missing}
        if layers is None:
            table = self.weights["wte.weight"]
            vectors = np.array([_pool(table[spellings[word]], pieces) for word in usable])
            vectors = vectors if raw else _without_common(vectors, table[:: len(table) // 9999 + 1])
            return [Space(usable, vectors, settings=settings)]
        settings["contexts"] = sum(len(before[word]) for word in usable)
        means = self._in_context({word: before[word] for word in usable}, layers, pieces)
        spaces = []
        for layer, mean in zip(layers, means, strict=True):
            vectors = mean if raw else _without_common(mean, self._sample[layer])
            spaces.append(Space(usable, vectors, settings=settings | {"layer": layer}))
        return spaces

    @cached_property
    def _breaks(self) -> Array:
        """Which pieces end the word before them."""
        return np.array([not piece[:1].isalnum() for piece in self.vocabulary])

    @cached_property
    def _sample(self) -> Array:
        """The states of some words from all through the vocabulary, at every layer."""
        words = [piece.strip() for piece in self.vocabulary if piece.strip().isalpha()]
        before = openings(words[:: len(words) // 300 + 1], TEMPLATES, 1)
        return self._in_context(before, list(range(self.layers + 1)), "mean")

    def _in_context(self, before: Mapping[str, list[str]], layers: list[int], pieces: str) -> Array:
        """Return each word's mean state after its openings, as layers x words x dim."""
        spellings, rows = self._spell(before), {word: row for row, word in enumerate(before)}
        followers: dict[str, list[str]] = {}
        for word in sorted(before):
            for opening in before[word]:
                followers.setdefault(opening, []).append(word)
        vectors = np.zeros((len(layers), len(before), self.dim), np.float32)
        for opening, words in progress_bar("Contexts", followers.items()):
            read = self._after(self.ids(opening).tolist(), [spellings[x] for x in words], layers)
            for word, states in zip(progress_bar("Words", words), read, strict=True):
                vectors[:, rows[word]] += _pool(states[:, 1:], pieces) / len(before[word])
        return vectors

    def _surprisal(self, texts: list[list[str]]) -> Array:
        # A word is over only when a space follows, and that space is in the next word's first
        # piece. So the bits for the space move back one word (Oh & Schuler 2024).
        spaces = np.array([piece.startswith(" ") for piece in self.vocabulary], np.float32)
        spelt = [[self._encode(" " * bool(i) + x) for i, x in enumerate(words)] for words in texts]
        whole = [np.concatenate([self.ids(""), *parts]) for parts in spelt]
        predictions, result = map(softmax, self._read(whole)), []
        for parts, ids in zip(progress_bar("Reading", spelt, " texts"), whole, strict=True):
            chosen, spaced = np.zeros((2, len(ids)))
            for i, chances in enumerate(islice(predictions, len(ids))):
                chosen[i], spaced[i] = chances[ids[(i + 1) % len(ids)]], chances @ spaces
            starts = np.cumsum([0, *map(len, parts)])
            bits = np.add.reduceat(-np.log2(chosen[:-1]), starts[:-1])
            result.append(bits + np.diff(-np.log2(spaced)[starts[1:]], prepend=0))
        return np.concatenate(result)

    def _next(self, ids: Array, cache: Cache) -> Array:
        window = self._window(ids)
        if cache and cache[0][0].shape[-2] >= len(window):  # The window has moved on.
            cache.clear()
        last = [states[-1, -1].copy() for states in self._run(window, cache)]
        return self._logits(last[-1])

    def _window(self, ids: Array) -> Array:
        """Return the start mark and as much as fits of a text's end, moving by half windows."""
        self._require()
        half = self.length // 2
        return np.append(ids[:1], ids[1 + max(0, (len(ids) - 1) // half - 1) * half :])

    def _read(self, texts: list[Array]) -> Iterator[Array]:
        """Yield the logits after each piece of some texts of any length."""
        self._require()
        windows, half = [], self.length // 2
        for ids in texts:
            for done, stop in pairwise([0, *range(2 * half, len(ids), half), len(ids)]):
                windows.append((self._window(ids[:stop])[1:].tolist(), stop - done))
        read = self._after(self._ends[:1], [window for window, _ in windows], [-1])
        rows = (row for (_, new), x in zip(windows, read, strict=True) for row in x[0, -new:])
        while some := list(islice(rows, _CHUNK)):
            yield from self._logits(np.array(some))

    def _after(self, opening: list[int], endings: list[list[int]], layers: Any) -> Iterator[Array]:
        """Yield the states of the opening's last piece and then of an ending, for each ending.

        Short endings are read together, since a pass over the weights is slow however few use it.
        """
        self._require()
        firsts = np.unique(np.cumsum(list(map(len, endings))) // _CHUNK, return_index=True)[1]
        for some in (endings[first:stop] for first, stop in pairwise([*firsts, len(endings)])):
            cut = max(0, len(opening) + max(map(len, some)) - self.length)
            parts = [opening[:1] + opening[1 + cut :], *some]
            owners = np.repeat(range(len(parts)), list(map(len, parts)))
            ids = np.array([piece for part in parts for piece in part])
            states = np.concatenate([x[layers] for x in self._run(ids, Cache(), owners)], axis=1)
            for owner in range(1, len(parts)):
                yield states[:, [len(parts[0]) - 1, *np.flatnonzero(owners == owner)]]

    def _run(self, ids: Array, cache: Cache, owners: Array | None = None) -> Iterator[Array]:
        """Yield every layer's states for the pieces that the cache lacks, some at a time.

        With `owners`, a piece sees only those of owner 0 and of its own owner.
        """
        if owners is None:
            self._require(len(ids))
            owners = np.zeros(len(ids))
        done = cache[0][0].shape[-2] if cache else 0
        cuts = np.linspace(done, len(ids), max(1, round((len(ids) - done) / _CHUNK)) + 1, dtype=int)
        for start, stop in pairwise(cuts):
            new, seen = ids[start:stop], owners[:stop]
            allowed = np.tri(len(new), len(seen), start, dtype=bool)
            allowed &= (seen == 0) | (seen == seen[start:, None])
            positions = allowed.sum(axis=1) - 1
            yield np.array(self._forward(self.weights, new, positions, allowed, cache=cache))

    def _logits(self, states: Array) -> Array:
        return states @ self.weights.get("lm_head.weight", self.weights["wte.weight"]).T

    def _require(self, pieces: int = 1) -> None:
        if not self.layers:
            raise ValueError(
                f"only the GPT-2 and Llama families can be run; of a {self.family} model, "
                "space(words) gives the input embeddings"
            )
        if not self._ends:
            raise ValueError("this model has no start mark: set bos_token_id in its config.json")
        if not 0 < pieces <= self.length:
            raise ValueError(f"this model sees 1 to {self.length:,} pieces at once, not {pieces:,}")

    def _spell(self, words: Iterable[str], space: str = " ") -> dict[str, list[int]]:
        written = {x: x.replace("_", " ").strip() for x in map(normal_form, checks.words(words))}
        return {word: self._encode(text and space + text) for word, text in written.items()}

    def _encode(self, text: str) -> list[int]:
        # A text that happens to hold "[UNK]" is only text, but a chat format needs its marks.
        options = {"add_special_tokens": False, "encode_special_tokens": not self._template}
        if hasattr(self._tokenizer, "encode_special_tokens"):  # as in tokenizers 0.22
            self._tokenizer.encode_special_tokens = options.pop("encode_special_tokens")
        return list(self._tokenizer.encode(text and normal_form(text), **options).ids)

    def _text(self, ids: list[int]) -> str:
        return str(self._tokenizer.decode(ids, skip_special_tokens=False))

    def _piece(self, row: int) -> str:
        token = self._tokenizer.id_to_token(row)
        # Decoding turns "Ġcat" into " cat", but would take the "##" from BERT's pieces.
        return token or "" if self.family in ("bert", "distilbert") else self._text([row])

    def __repr__(self) -> str:
        count = sum(array.size for array in self.weights.values())
        name = self._origin["model"] + ", untrained" * ("untrained" in self._origin)
        held = f"{self.layers} layers" if self.layers else "input embeddings"
        return f"<{name}: {held}, {self.dim:,} dimensions, {count:,} weights>"


def _pool(vectors: Array, pieces: str) -> Array:
    return vectors[..., -1, :] if pieces == "last" else vectors.mean(axis=-2)


def _without_common(vectors: Array, sample: Array) -> Array:
    """Remove a sample's mean and first principal components (Mu & Viswanath 2018)."""
    mean = sample.mean(axis=0, dtype=float)
    directions = np.linalg.eigh(np.cov(sample.T))[1][:, -_COMMON:]
    return (vectors - mean) - (vectors - mean) @ directions @ directions.T
