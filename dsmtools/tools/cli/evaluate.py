"""``dsmtools evaluate``: score and compare vectors on tests of what people do with words."""

import argparse
import math
import re
from functools import cache, partial
from pathlib import Path
from typing import Any

import dsmtools
from dsmtools.tools.cli import options

# Each flag's task, the options of reading that it takes, its built-in test and its help.
_KINDS = {
    "associations": ("AssociationTask", ["column", "words"], "wordnet-pairs", "association norms"),
    "priming": ("PrimingTask", ["column", "words"], None, "primes and targets"),
    "choices": ("ChoiceTask", ["words"], "wordnet-choices", "multiple-choice questions"),
    "categories": ("CategoryTask", ["words"], "wordnet-categories", "members of categories"),
    "analogies": ("AnalogyTask", [], "analogies", "analogy questions"),
}
_BUILT_IN = {name: task for task, _, name, _ in _KINDS.values() if name}
_MODEL = re.compile(r"pretrained:(?P<name>.+?)(:(?P<layer>\d+))?")
_SPACE = re.compile(r"pretrained:.+|.+\.(npz|bin|vec)(\.(gz|bz2|xz))?", re.IGNORECASE)


def register(subparsers: options.Subparsers) -> None:
    """Add the command."""
    parser = options.add_command(
        subparsers, evaluate, "a.npz b.npz men --associations usf/ --out all.csv"
    )
    options.add_vector_file(parser)
    more = (
        "more spaces (.npz, .bin, .vec), files with two words and a rating on each line, or "
        "built-in tests: wordsim353 and simlex999 (the default), wordsim353-sim, wordsim353-rel, "
        f"men, {', '.join(_BUILT_IN)}"
    )
    parser.add_argument("ratings", nargs="*", metavar="RATINGS", help=more)
    many: dict[str, Any] = {"nargs": "+", "default": [], "metavar": "FILE"}
    parser.add_argument("--against", action="extend", help="more spaces, of any name", **many)
    add = parser.add_argument_group("other tests; the files after one flag make one test")
    for kind, (*_, text) in _KINDS.items():
        add.add_argument(f"--{kind}", action="append", help=text, **many)
    read = parser.add_argument_group("reading the tests").add_argument
    read("--column", help="the heading or position of the ratings, strengths or effects")
    read("--words", nargs=2, metavar=("FIRST", "SECOND"), help="the same for the two words")
    read("--skip-missing", action="store_true", help="skip pairs whose rating is empty or NA")
    read("--drop-tags", action="store_true", help="drop rated words' parts of speech, as in sun-n")
    read("--encoding", default="utf-8", help="default: utf-8")
    parser.add_argument("--seed", type=int, default=0, help="of the bootstrap (default: 0)")
    parser.add_argument("--groups", action="store_true", help="also print each relation or group")
    parser.add_argument("--out", type=Path, metavar="CSV", help="write all scores to this file")
    options.add_force(parser)


def evaluate(args: argparse.Namespace) -> None:
    """Score vectors against people, and compare them.

    Print each score, its 95% bootstrap interval and the items covered. Several spaces are compared
    with the first, on the items that all cover. A space may also be pretrained:NAME, for a model's
    input embeddings, or pretrained:NAME:LAYER. --metric may also be association, the directional
    read-out. A test that cannot be scored does not stop the rest.
    """
    import pandas as pd

    from dsmtools._utils.files import check_output

    more = [name for name in args.ratings if _SPACE.fullmatch(name)]
    files = list(dict.fromkeys(map(Path, [args.file, *more, *args.against])))
    if args.out:
        tests = [path for kind in _KINDS for paths in getattr(args, kind) for path in paths]
        if args.out.resolve() in {Path(x).resolve() for x in [*files, *args.ratings, *tests]}:
            raise ValueError(f"{args.out} is one of the inputs; choose another name for --out")
        check_output(args.out, "a table of scores", _holds_scores, args.force)
    # The tests come first, since a large vector file takes minutes to read.
    tasks = _tasks(args, [name for name in args.ratings if name not in more])
    load = cache(dsmtools.pretrained)  # Several layers may come from one model.
    sources = {str(file): _source(file, args, load) for file in files}
    tables, failures = [], []
    for task in tasks:
        try:
            spaces = {name: source(task.words) for name, source in sources.items()}
            table = task.compare(spaces, args.metric, seed=args.seed)
        except ValueError as error:
            failures.append(f"{task.name}: {error}")
            continue
        for row in table.to_dict("records"):
            if args.groups or row["group"] == "all":
                print(_line(task, row, str(files[0])))
        metrics = table["space"].map({n: x.metric_for(args.metric) for n, x in spaces.items()})
        method = {"test": task.name, "metric": metrics, "seed": args.seed}
        tables.append(table.assign(**method)[[*method, *table]])
    if args.out and tables:
        check_output(args.out, "a table of scores", _holds_scores, args.force)
        dsmtools.export.to_csv(pd.concat(tables, ignore_index=True), args.out, force=True)
    if failures:
        raise ValueError("; ".join(failures))


def _source(file: Path, args: argparse.Namespace, load: Any) -> Any:
    """Return what gives the space for a test's words. A pretrained model has no list of its own."""
    if found := _MODEL.fullmatch(file.as_posix()):
        return partial(load(found["name"]).space, layer=found["layer"] and int(found["layer"]))
    space = options.load_vector_file(argparse.Namespace(**vars(args) | {"file": file}))
    return lambda words: space


def _tasks(args: argparse.Namespace, names: list[str]) -> list["dsmtools.ItemTask"]:
    def make(task: str, flags: list[str], paths: list[str]) -> Any:
        if not paths[1:] and paths[0] in _BUILT_IN and not Path(paths[0]).is_file():
            task, flags = _BUILT_IN[paths[0]], []
        reading = {flag: getattr(args, flag) for flag in [*flags, "encoding"]}
        return getattr(dsmtools, task)(paths if paths[1:] else paths[0], " ".join(paths), **reading)

    others = [make(*kind[:2], x) for flag, kind in _KINDS.items() for x in getattr(args, flag)]
    rated = dict.fromkeys(names if names or others else ["wordsim353", "simlex999"])
    flags = ["column", "words", "skip_missing", "drop_tags"]
    return [make("PairTask", flags, [name]) for name in rated] + others


def _holds_scores(path: Path) -> bool:
    with path.open(encoding="utf-8-sig") as file:
        return file.readline(100).startswith("test,metric,seed,space,group,measure,value,")


def _line(task: "dsmtools.ItemTask", row: dict[Any, Any], first: str) -> str:
    from dsmtools._utils.output import as_text

    def estimate(*columns: str) -> str:
        digits = 1 if row["measure"] == "median_rank" else 3
        number, low, high = (as_text(row[column], digits) for column in columns)
        spread = f"95% interval {low} to {high}"
        return f"{number}, {'too few for an interval' if math.isnan(row[columns[1]]) else spread}"

    group = "" if row["group"] == "all" else f", {row['group']}"
    space = f", {row['space']}" if "difference" in row else ""
    line = f"{task.name}{group}{space}: {row['measure']} {estimate('value', 'low', 'high')}"
    line += f", {row['covered']} of {row['total']} {task.unit} covered"
    if row["space"] != first:
        line += f"; minus {first}: {estimate('difference', 'difference_low', 'difference_high')}"
    return line
