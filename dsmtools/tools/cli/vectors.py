"""``dsmtools train`` and ``neighbors``: make vectors from a text, and look at them."""

import argparse
from pathlib import Path
from typing import Any

import dsmtools
from dsmtools.models.catalogue import CATALOGUE, key_of
from dsmtools.tools.cli import options

_DOCUMENTS = ("auto", "line", "paragraph", "file")
_WINDOW: dict[str, Any] = {"ramped": True, "direction": "both", "within": "sentence"}


def register(subparsers: options.Subparsers) -> None:
    """Add the commands."""
    parser = options.add_command(
        subparsers, train, "texts/ --model sgns --dim 50 -p epochs 5 --out my.npz"
    )
    add = parser.add_argument
    add("text", metavar="TEXT", help="a file, a folder, or the built-in wordnet or prose")
    add("--model", type=key_of, choices=CATALOGUE, default="ppmisvd", help="default: ppmisvd")
    add("--out", type=Path, required=True, metavar="FILE", help="a name in .npz, .txt or .bin")
    add("--format", help="npz, word2vec or word2vec-binary (default: by the name of FILE)")
    options.add_force(parser)
    add = parser.add_argument_group("the text").add_argument
    add("--field", metavar="NAME", help="a table's column, or JSON Lines' key, with the text")
    add("--document", choices=_DOCUMENTS, default="auto", help="auto: line, or wrapped paragraph")
    add("--encoding", default="utf-8", help="default: utf-8")
    add("--keep-case", action="store_true", help="do not turn capitals into small letters")
    add("--no-tokenise", action="store_true", help="split at spaces only; a line is a sentence")
    add("--min-count", metavar="N", help="drop rarer words (default: 1 to 5, by the text's size)")
    add("--max-words", type=int, metavar="N", help="keep only the N most frequent words")
    add = (group := parser.add_argument_group("the model")).add_argument
    add("--dim", metavar="N", help="the number of dimensions or topics")
    add("--window", metavar="N", help="how many words on each side count as context")
    add("--seed", metavar="N", help="for models that draw at random (default: 0)")
    options.add_parameters(group, "any other setting of the model, such as -p subsample None")
    add("--with-contexts", action="store_true", help="save w+c in place of w")

    options.add_vector_file(
        parser := options.add_command(subparsers, neighbors, "english.npz violin -n 5")
    )
    parser.add_argument("word", metavar="WORD", help="looked up as written, then in lower case")
    parser.add_argument("-n", type=int, default=10, help="how many to list (default: 10)")


def train(args: argparse.Namespace) -> None:
    """Fit a model to your own text, as its class does in Python, and save its vectors."""
    from dsmtools.io.vectors import format_to_write
    from dsmtools.models.base import label
    from dsmtools.neural.networks.model import NetworkModel, require_jax

    text, out, entry = Path(args.text).expanduser(), args.out.expanduser(), CATALOGUE[args.model]
    if glosses := args.text == "wordnet" and not text.exists():
        text = dsmtools.datasets.WORDNET_GLOSSES
    # Everything that can be refused is refused before the long work.
    if out.resolve().is_relative_to(text.resolve()) and not out.is_dir():
        raise ValueError(f"--out {out} would overwrite or join the text in {text}; save elsewhere")
    format_to_write(out, args.format, args.force)
    if args.with_contexts and not entry.contexts:
        names = ", ".join(key for key, other in CATALOGUE.items() if other.contexts)
        raise ValueError(f"--with-contexts needs context vectors: use one of {names}")
    model = _model(args)
    if isinstance(model, NetworkModel):
        require_jax()

    if args.text == "prose" and not text.exists():
        if args.keep_case or args.no_tokenise:
            raise ValueError("the built-in prose is already in small letters, and split into words")
        corpus = dsmtools.datasets.prose("source" if args.document == "file" else "paragraph")
    else:
        reading: dict[str, Any] = {"lower": not args.keep_case, "tokenise": not args.no_tokenise}
        reading |= {"document": args.document, "encoding": args.encoding, "field": args.field}
        if glosses:
            reading["abbreviations"] = ()  # as `wordnet_glosses` reads it
        corpus = dsmtools.Corpus.read(text, **reading)
    if args.max_words and not hasattr(model, "max_words"):
        corpus = corpus.prune(max_words=args.max_words)
    if entry.documents and len(corpus.bounds("document")) == 2:
        remedy = "divide it with --document or with line ends"
        raise ValueError(f"{args.model} compares documents, and this text is only one; {remedy}")
    print(corpus, label(model), sep="\n", flush=True)
    space = model.fit(corpus)
    if args.with_contexts:
        space = space.with_contexts()
    space.save(out, args.format, force=args.force)
    print(f"{space} saved in {out}")


def _model(args: argparse.Namespace) -> Any:
    """Call the model's class with the settings that were given, and no others."""
    from dsmtools._utils import checks
    from dsmtools.book import params
    from dsmtools.models.base import parameters

    entry = CATALOGUE[args.model]
    settings = parameters(entry.kind())
    flags = {entry.size or "dim": args.dim, "window": args.window, "min_count": args.min_count}
    # A model without a seed gives one result whatever the seed.
    flags |= {name: getattr(args, name) for name in ("seed", "max_words") if name in settings}
    texts = {key: str(value) for key, value in flags.items() if value is not None}
    texts |= dict(args.parameter)
    valid = settings | (_WINDOW if "subsample" in settings else {})
    # A setting whose default is a word such as "auto" may be given a number.
    kinds = {k: None if isinstance(x, str) else x for k, x in valid.items()}
    with checks.blaming(args.model):
        given: dict[str, Any] = params.parse(texts, kinds)
    if shape := {name: given.pop(name) for name in _WINDOW if name in given}:
        given["window"] = dsmtools.Window((settings | given)["window"], **(_WINDOW | shape))
    return entry.kind(**given)


def neighbors(args: argparse.Namespace) -> None:
    """List the words most like a word, each with a tab and its similarity."""
    from dsmtools._utils.output import as_text
    from dsmtools.io.text import normalise

    space = options.load_vector_file(args)
    word = next((w for w in (args.word, normalise(args.word)) if w in space), args.word)
    for neighbor, similarity in space.neighbors(word, args.n, args.metric):
        print(neighbor, as_text(similarity, 3), sep="\t")
