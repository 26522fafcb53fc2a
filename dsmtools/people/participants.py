"""Read the files that people download from the book's experiment, "Be a participant"."""

import zlib
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from dsmtools._utils import FileName
from dsmtools.corpus import Corpus
from dsmtools.io.opening import list_files
from dsmtools.io.table import read_table
from dsmtools.languages.grammar import Grammar

#: A folder of files from simulated learners. They say nothing about people.
SIMULATED_CLASS = Path(__file__).parents[1] / "data" / "simulated_class"
_COLUMNS = (
    *("participant", "design", "source", "row", "part", "condition", "target", "foil"),
    *("target_shown", "foil_shown", "target_side", "correct", "ms"),
)


@dataclass(frozen=True, eq=False)
class Participants:
    """The trials of a class, in the grammar's own words, which are the same for everyone.

    Attributes
    ----------
    trials : DataFrame
        A row for each trial. Its `part` is "read", "attention", "sentences", "pairs" or "kinds".
        A question sets a `target` against a `foil`, and `correct` is 1 if the target was chosen.
    grammar : Grammar
        The language, with its held-out pairs.
    left_out : DataFrame
        Each unused `file`, its `problem` ("damaged", "repeated" or "foreign"), and `why`.
    """

    trials: pd.DataFrame
    grammar: Grammar
    left_out: pd.DataFrame

    def corpus(self, participant: str | None = None) -> Corpus:
        """Return the sentences that someone read, or the first person. Only their order differs."""
        names = self.trials["participant"]
        own = self.trials[names == (participant or names.iloc[0])]
        if own.empty:
            raise ValueError(f"there is no participant {participant!r}")
        return Corpus(own.loc[own["part"] == "read", "target"].str.split().tolist())


def read_participants(folder: FileName, design: str | None = None) -> Participants:
    """Read a folder of the experiment's files, and name each one that cannot be used.

    Files of another `design`, by default the commonest, are foreign. So are simulated learners
    among people. A file may have been sorted or saved by a spreadsheet, but no cell may differ.

    Examples
    --------
    >>> group = read_participants(SIMULATED_CLASS)
    >>> group.trials["participant"].nunique(), len(group.corpus()), len(group.left_out)
    (12, 96, 0)
    """
    root, tables, left_out = Path(folder).expanduser(), {}, []
    for path in list_files(root):
        name = path.relative_to(root if root.is_dir() else root.parent).as_posix()
        try:
            tables[name] = _read(path)
        except (ValueError, OSError) as error:
            left_out.append((name, "damaged", str(error).replace(str(path), name)))
    firsts = {name: table.iloc[0] for name, table in tables.items()}
    fitting = [x for x in firsts.values() if design in (None, x["design"])]
    fitting = [x for x in fitting if x["source"] == "person"] or fitting
    votes = Counter({x["participant"]: x["design"] for x in fitting}.values()).most_common(2)
    if not votes:
        why = f"; {left_out[0][2]}" if left_out and not tables else ""
        raise ValueError(f"{root} has no sound file of {design or 'the experiment'}{why}")
    if votes[1:] and votes[0][1] == votes[1][1]:
        raise ValueError(
            f"{root} has as many of {votes[0][0]} as of {votes[1][0]}; choose a design"
        )
    wanted, kept = (votes[0][0], fitting[0]["source"]), dict[str, str]()
    for name in sorted(firsts, key=len):  # "a (1).csv" is the copy, and "a.csv" the original
        found, person = tuple(firsts[name][["design", "source"]]), firsts[name]["participant"]
        if found != wanted:
            left_out.append((name, "foreign", "it is {} ({}), not {} ({})".format(*found, *wanted)))
        elif kept.setdefault(person, name) != name:
            left_out.append((name, "repeated", f"it is the same run as {kept[person]}"))
    rows = pd.concat(tables[name].assign(file=name) for name in sorted(kept.values()))
    trials = rows[rows["ms"] != ""].reset_index(drop=True).astype({"row": int, "ms": int})
    trials["correct"] = pd.to_numeric(trials["correct"])
    problems = pd.DataFrame(sorted(left_out), columns=["file", "problem", "why"])
    return Participants(trials, _grammar(tables[min(kept.values())]), problems)


def _read(path: Path) -> pd.DataFrame:
    """Read one file, whose every row holds the CRC-32 of all the other columns."""
    table = read_table(path, [*_COLUMNS, "checksum"]).replace(r"\.0+$", "", regex=True)
    table = table.sort_values("row", key=lambda numbers: numbers.str.zfill(9))
    text = "\n".join(map(",".join, table[list(_COLUMNS)].to_numpy()))
    if set(table.pop("checksum")) != {f"c{zlib.crc32(text.encode()):08x}"}:
        raise ValueError(f"{path} has rows that were changed, added or lost; download it again")
    return table


def _grammar(table: pd.DataFrame) -> Grammar:
    frames, held_out = (table.loc[table["part"] == x, "target"] for x in ("frame", "held-out"))
    listed = table[table["part"] == "category"].set_index("condition")["target"]
    categories = {str(name): words.split() for name, words in listed.items()}
    return Grammar(list(frames), categories, held_out=[pair.split() for pair in held_out])
