"""The commands for the book's reader: ``notebooks``, ``run``, ``lab``, ``fetch``, ``replicate``."""

import argparse
import importlib.util
import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dsmtools
from dsmtools.models.catalogue import CATALOGUE
from dsmtools.tools.cli.options import Subparsers, add_command, add_parameters

_KEPT = {
    "changed": "you have changed it",
    "outdated": "it is your own work; to get the book's newer one, rename it and run this again",
}
_OTHERS = ", ".join(x.name for key, x in CATALOGUE.items() if key not in ("ppmisvd", "sgns"))
# The lab's options, each with its placeholder and its help.
OPTIONS = {
    "sizes": ("N,N", "sentences in a corpus (default: about 3 to 300 for each word)"),
    "corpora": ("N", "of each size; half choose the settings and the rest score (default: 10)"),
    "dims": ("N,N", "dimensions to try (default: 1/4, 1/2, 1 and 2 for each category)"),
    "eigs": ("P,P", "powers of the singular values to try (default: 0,0.5,1)"),
    "negs": ("N,N", "numbers of negative samples to try (default: 1,3)"),
    "window": ("N", "context words on each side (default: 2)"),
    "epochs": ("N", "passes of SGNS over a corpus (default: 1)"),
    "also": ("NAME,NAME", f"more models: FILE.py for your own, or any of {_OTHERS}"),
    "seed": ("N", "fixes the corpora and the training (default: 0)"),
    "jobs": ("N", "fits that run at a time; -1 for every core (default: 1)"),
}


def register(subparsers: Subparsers) -> None:
    """Add the commands."""
    add = add_command(subparsers, notebooks, "my-notebooks --open").add_argument
    add("folder", type=Path, metavar="DIR", help="made if it does not exist")
    add("--open", action="store_true", help="then open them in JupyterLab")

    parser = add_command(subparsers, run, "corpus_size -p seed 1 -p sizes 500,1000 --out small")
    add = parser.add_argument
    add("chapter", help="a number (4), a name (vanilla) or a notebook's path")
    add_parameters(parser, "set a name in the chapter's parameters cell")
    add("--out", type=Path, metavar="DIR", help="default: runs/CHAPTER")
    add("--list", action="store_true", help="only show the parameters")
    # Before Python 3.14, argparse takes values such as -1e-5 and -1,0,1 for options.
    parser._negative_number_matcher = re.compile(r"-\.?\d")

    parser = add_command(subparsers, lab, "--example > mine.toml; dsmtools lab mine.toml")
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("grammar", nargs="?", type=Path, metavar="GRAMMAR", help="a TOML file")
    add("--example", action="store_true", help="print a commented grammar to start from")
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="default: runs/ and the grammar's name")
    for name, (placeholder, text) in OPTIONS.items():
        add(f"--{name}", metavar=placeholder, help=text)
    add("--cache", type=Path, metavar="DIR", help="keep finished fits here, to resume or extend")

    add = add_command(subparsers, fetch, "sentence-transformers/all-MiniLM-L6-v2").add_argument
    add("name", nargs="?", metavar="NAME", help="the model's name on the hub")
    add("--revision", help="a branch, tag or commit")

    add = add_command(subparsers, replicate, "--csv > tables.csv").add_argument
    add("--claims", action="store_true", help="print a verdict on each claim, not the tables")
    add("--csv", action="store_true", help="print CSV and nothing else")
    add("--seed", type=int, default=0, help="of the corpora (default: 0)")
    add("--repeats", type=int, default=10, help="of Table 2's five-corpus procedure (default: 10)")
    add("--jobs", type=int, help="cores to use, or -1 for all (default: 1)")


def notebooks(args: argparse.Namespace) -> None:
    """Write the book as notebooks to read, run and change.

    They hold their results, and open in JupyterLab, VS Code or Colab. Run it again to update them:
    a file that you have changed is never overwritten.
    """
    from dsmtools.tools.edition.folder import write_edition
    from dsmtools.tools.edition.pages import START_FILE

    outcomes = write_edition(args.folder)
    for path, outcome in outcomes.items():
        if outcome in _KEPT:
            print(f"Kept {path}: {_KEPT[outcome]}.")
    counts = list(outcomes.values())
    print(f"Notebooks written: {counts.count('written')}. Up to date: {counts.count('current')}.")
    if not args.open:
        print(f"Open {args.folder / START_FILE} in JupyterLab to begin.")
    elif not importlib.util.find_spec("jupyterlab"):
        raise ValueError("--open needs JupyterLab: python -m pip install jupyterlab")
    else:
        from jupyterlab.labapp import LabApp

        start = f"--LabApp.default_url=/lab/tree/{START_FILE}"
        LabApp.launch_instance([f"--ServerApp.root_dir={args.folder.absolute()}", start])


def run(args: argparse.Namespace) -> None:
    """Run a chapter with your own settings, and keep the notebook and its tables as CSV."""
    from dsmtools.book import params, runner

    chapter = runner.find_chapter(args.chapter)
    defaults = params.defaults(params.read_notebook(chapter))
    settings = params.parse(dict(args.parameter), defaults)
    if args.list:
        lines = [f"{name} = {value!r}" for name, value in (defaults | settings).items()]
    else:
        out = args.out or Path("runs", chapter.stem)
        lines = [str(path) for path in runner.run_chapter(chapter, out, settings)]
    print(*lines, sep="\n")


def lab(args: argparse.Namespace) -> None:
    """Check a grammar of your own, compare models on it, and write a report with its tables."""
    if args.example:
        print((Path(__file__).parents[2] / "data" / "farm.toml").read_text("utf-8"), end="")
        return
    from dsmtools.book.lab.run import run_lab

    texts = {name: text for name in OPTIONS if (text := getattr(args, name)) is not None}
    out = args.out or Path("runs", args.grammar.stem)
    files = run_lab(args.grammar, out, texts, args.cache)
    print(*sorted(files, key=lambda path: path.suffix == ".html"), sep="\n")


def fetch(args: argparse.Namespace) -> None:
    """Download pretrained models from the Hugging Face Hub, once.

    Without a name it gets the book's three: distilgpt2 (354 MB), SmolLM2-135M and
    SmolLM2-135M-Instruct (271 MB each).
    """
    from dsmtools.neural.pretrained.hub import BOOK_MODELS, locate

    if args.revision and not args.name:
        raise ValueError("--revision needs the name of a model")
    for name in [args.name] if args.name else BOOK_MODELS:
        print(f"{name} is in {locate(name, args.revision)}")


def replicate(args: argparse.Namespace) -> None:
    """Recompute both papers' tables, or test their claims.

    Print Table 2 of Asr & Jones (2017) and Table 3 of Rubin et al. (2014), recomputed, beside the
    published figures.
    """
    import pandas as pd

    if args.claims:
        table = dsmtools.replication.claims(args.seed, args.repeats, args.jobs)
        text = _claims(table)
    else:
        table2 = dsmtools.replication.table2(args.repeats, seed=args.seed, jobs=args.jobs)
        table3 = dsmtools.replication.table3().assign(sd=0.0)  # Nothing in it is sampled.
        table = pd.concat([table2, table3])[["cell", "paper", "ours", "sd"]]
        text = _tables(table2, table3, args.repeats)
    if args.csv:
        table.to_csv(sys.stdout, index=False, lineterminator="\n", float_format="{:z.4f}".format)
    else:
        for line in "\n".join(text).split("\n"):
            print(textwrap.fill(line, 79, subsequent_indent=" " * 13 if line[:1] == " " else ""))


def _tables(table2: Any, table3: Any, repeats: int) -> Iterator[str]:
    import pandas as pd

    yield "Asr & Jones (2017), Table 2: accuracy with word vectors alone\n"
    cells = table2.drop(columns="cell").set_index(["task", "size", "model"])
    tasks = {
        task: cells.xs(task).rename(columns={"with_neg_0": "neg=0"}) for task in table2["task"]
    }
    yield pd.concat(tasks, axis=1).to_string(float_format="{:z.3f}".format)
    yield (
        f"\nThe paper's procedure averages each setting over 5 corpora, then takes the best. Ours "
        f"is the mean, and sd the standard deviation, of {repeats} such runs, with neg from "
        "1 to 6. The paper also tries neg = 0, which may win under neg=0. SGNS has the two "
        "quirks of word2vecf, the program that the authors ran.\n"
    )
    yield "Rubin et al. (2014), Table 3: mean rank correlation over nine designs\n"
    tied = table3["cell"].isin(dsmtools.replication.rubin.ILL_DEFINED)
    cells = table3.set_index(["reduction", "task", "structure"])[["paper", "ours"]]
    marked = cells.map("{:z.2f}".format).add(["*" if x else " " for x in tied], axis=0)
    yield pd.concat({name: marked.xs(name).T for name in table3["reduction"]}).to_string()
    yield (
        "\n* Not well defined. These matrices have equal singular values, and a cut between two of "
        "them depends on the basis that the SVD routine happens to return. Ours cuts only between "
        "unequal values, which gives the same result on any machine."
    )


def _claims(claims: Any) -> Iterator[str]:
    stated, verdicts = dsmtools.replication.CLAIMS, dsmtools.replication.verdicts
    yield (
        "Claims of Rubin et al. (2014) start with ru-, and those of Asr & Jones (2017) with aj-. A "
        "claim holds if all its tests pass, fails if all fail, and holds partly if some do each. "
        "It is undetermined if a 95% interval, shown in brackets, leaves that open. SGNS is as "
        "published, with word2vecf's quirks. Vague words have these meanings:"
    )
    yield from (f"  - {words}: {meaning}" for words, meaning in verdicts.WORDS.items())
    for row in claims.to_dict("records"):
        yield f"\n{row['id']}: {row['verdict']} (section {row['section']})"
        for name in ("claim", "criterion", "evidence", "chapter"):
            yield f"  {name.capitalize():11}{row[name]}"
    yield "\nSlips of the pen, corrected before testing:"
    yield from (f"  - {x}: {stated[x].slip}" for x in claims["id"] if stated[x].slip)
    counts = (f"{name} {(claims['verdict'] == name).sum()}" for name in verdicts.VERDICTS)
    yield f"\nOf {len(claims)} claims: {', '.join(counts)}."
