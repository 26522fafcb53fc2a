"""Read ratings, and tests of association, priming, choice, categories and analogy, by heading."""

import os
import re
import warnings
from collections.abc import Callable, Sequence
from itertools import permutations
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from dsmtools._utils import FileName
from dsmtools.io.opening import OTHER_KINDS, list_files, open_bytes, suffix
from dsmtools.io.table import (
    MISSING,
    NUMBER,
    Columns,
    HeadingError,
    Layout,
    Source,
    as_numbers,
    bare,
    find,
    pick,
    read_cells,
    refuse,
    skip,
)
from dsmtools.io.text import normalise

Data: TypeAlias = Source | Sequence[FileName]
Choice: TypeAlias = str | int
Pair: TypeAlias = Sequence[Choice] | None

# Each column's headings, best first, with those of USF, Small World of Words and the Semantic
# Priming Project among them.
_ASSOCIATION = {"cue": ["cue", "stimulus"], "response": ["response", "target", "associate"]}
_STRENGTH: list[Any] = [re.compile(r"(forward|r\d+)?strength|fsg"), "count", "frequency", "freq"]
_STRENGTH += ["probability", "prob", "proportion", "percent", "percentage"]
_PRIMING = {"prime": ["prime", "prime word", "related prime", "related"]}
_PRIMING["target"] = ["target", "target word"]
_EFFECT = ["effect", "priming effect", "priming", "LDT 200ms RT Priming", "delta_ldt_200ms"]
_CONTROL = re.compile("(unrelated|control)(prime|word)?")
_CONDITION = ["relatedness", "condition", "prime type", "related"]
_QUESTION = {"word": ["word", "question", "stem", "probe", "target"]}
_QUESTION["answer"] = ["answer", "correct", "key"]
_OPTION = re.compile(r"(foil|distract[oe]r|option|choice|alternative|(?=[a-h]$))(\d*|[a-h])")
_CATEGORY = {"category": ["category"], "word": ["word", "member", "exemplar", "response"]}
_PERSON = re.compile("(participant|subject|person|respondent)(id|no|number)?")
_LABEL = re.compile(r"|unnamed\d+|(item|row)?(id|no|number|index)")
_RELATED = ("related", "rel", "r", "1", "yes", "true")
_UNRELATED = ("unrelated", "unrel", "ur", "u", "control", "0", "no", "false")
_RESPELT = {"unclassifed": "unclassified", "unclassfied": "unclassified", "antonymn": "antonym"}
_PLACES = enumerate(zip("abcd", ("first", "second", "third", "fourth"), strict=True), 1)
_ANALOGY = {x: [x, f"word {x}", f"word{n}", f"w{n}", nth] for n, (x, nth) in _PLACES}
_ANALOGY["d"] += ["answer", "target", "expected"]
_SECTION = {"section": ["section", "relation", "category", "type"]}
# A part of speech on the end of a word, as in sun-n, sun_NOUN or sun/NN.
_TAG = re.compile(r"(?<=.)[-_/]([nvjar]|noun|verb|adj|adv|[A-Z]{1,5})$")
_RATING = r"(human|gold|mean|average|avg|score|rating|sim|similarity|relatedness|simlex999)+"
_HEADINGS: Columns = {
    "word1": ["word1", re.compile("(word|w|term|item)[1a]|first(word)?"), "cue", "prime"],
    "word2": ["word2", re.compile("(word|w|term|item)[2b]|second(word)?"), "target", "response"],
    "rating": [re.compile(_RATING), "rating"],
}
_SIMVERB = re.compile(r"\S+ \S+ V [\d.,]+ [A-Z/]+")  # It is published with no headings.


def read_associations(
    norms: Data, *, column: Choice | None = None, words: Pair = None, encoding: str = "utf-8"
) -> pd.DataFrame:
    """Read free-association norms as cue, response, strength and any relation.

    Parameters
    ----------
    norms : path, list of paths or DataFrame
        A table, or a folder of them, headed cue, response and strength (or count). With no
        strengths, each row is one person's answer. The strengths of a repeated pair are added.
    column : str or int, optional
        Another heading for the strengths, or their position counted from 1.
    words : pair of str or int, optional
        The same for the cues and the responses.
    encoding : str
        The files' encoding. USF's files are read as Latin-1.
    """

    def items(cells: pd.DataFrame, needed: Columns) -> pd.DataFrame:
        alone = ["n"] if " or " not in _numeric(cells) else []  # Else N may be the cue's total.
        table = _words(cells, {**_ASSOCIATION, "strength": _STRENGTH + alone, **needed})
        if "strength" not in table:
            if (names := _numeric(cells)) and not find(cells.columns, _PERSON):
                raise ValueError(
                    f"{cells.attrs['source']}: the strengths could be in column {names}; use the "
                    "column option, or if a row is one answer, add a column headed participant"
                )
            table = table.assign(strength=1)
        elif bare(table.attrs["headings"]["strength"]).startswith(("count", "freq", "n")):
            broken = (table["strength"] % 1 > 0) & (table["strength"] > 1)
            refuse(table, broken, "has a count that is not whole", "write 1204")
        table = table.assign(**{name: _one_spelling(table[name]) for name in _ASSOCIATION})
        echoes = table["cue"].str.lower() == table["response"].str.lower()
        return skip(table, echoes, "the response is the cue")

    table = _read(norms, named(_ASSOCIATION, words, strength=column), encoding, items)
    return table.groupby(list(table.columns.drop("strength")), sort=False, as_index=False).sum()


def read_priming(
    items: Data, *, column: Choice | None = None, words: Pair = None, encoding: str = "utf-8"
) -> pd.DataFrame:
    """Read priming items as prime, target, and any of unrelated, relation and effect.

    Unrelated primes have a column of their own, or rows of their own under a heading such as
    "condition". The options are those of `read_associations`. `column` names people's effects, as
    unrelated minus related response times; by default "effect", or lexical decision at 200 ms.
    """

    def read(cells: pd.DataFrame, needed: Columns) -> pd.DataFrame:
        table = _words(cells, {**_PRIMING, "unrelated": _CONTROL, "effect": _EFFECT, **needed})
        if re.fullmatch(r"delta(ldt|nt)\d+ms", bare(table.attrs["headings"].get("effect", ""))):
            table = table.assign(effect=-table["effect"])  # These are related minus unrelated.
        if "unrelated" in table:
            times = table["unrelated"].str.fullmatch(NUMBER)
            remedy = "head the difference of two times effect, and give the times other headings"
            refuse(table, times & bool(times.all()), "has a number as its unrelated prime", remedy)
        else:
            marks = cells.apply(lambda x: {"related", "unrelated"} >= {*x.str.lower()}).to_numpy()
            kinds = [*_CONDITION, *cells.columns[marks]]
            table = _paired(table, pick(cells, {**needed, "condition": kinds, "rt": "rt"}))
        if "effect" not in table and (names := _numeric(cells)):
            warnings.warn(f"if {names} holds the effects, use the column option", stacklevel=4)
        return table

    table = _read(items, named(_PRIMING, words, effect=column), encoding, read)
    if "effect" in table and table["effect"].mean() < 0:
        problem = "people's mean effect is negative; effects should be unrelated minus related"
        warnings.warn(problem, stacklevel=2)
    table = table.filter([*_PRIMING, "unrelated", "relation", "effect"])
    return table.drop_duplicates(ignore_index=True)


def _paired(table: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    """Where unrelated primes have their own rows, set each beside its target's related ones."""
    if "condition" in trials and trials["condition"].nunique() > 1:
        kinds = trials.loc[table.index, "condition"].str.lower()
        unknown = ~kinds.isin(_RELATED + _UNRELATED)
        refuse(table, unknown, "has an unknown condition", "write related or unrelated")
    else:
        kinds = table.get("relation", pd.Series("", table.index))
    if not (control := kinds.isin(_UNRELATED)).any():
        return table
    table = table.assign(target=_one_spelling(table["target"]))
    lone = ~control & ~table["target"].isin(table["target"][control])
    related = skip(table[~control], lone[~control], "the target has no unrelated prime")
    controls = table.loc[control, ["target", "prime"]].rename(columns={"prime": "unrelated"})
    pairs = related.drop_duplicates().merge(controls.drop_duplicates())
    if "rt" in trials and "effect" not in table:
        times = as_numbers(trials, "rt").groupby([table["target"], table["prime"]]).mean()
        slow, fast = (pairs.join(times, ["target", x])["rt"] for x in ("unrelated", "prime"))
        pairs = pairs.assign(effect=slow - fast).dropna()
    return pairs


def read_choices(questions: Data, *, words: Pair = None, encoding: str = "utf-8") -> pd.DataFrame:
    """Read multiple-choice questions as word, answer, foil1, foil2... and any relation.

    In place of foils, options may be headed option1... or A, B..., and an answer may then be the
    number or letter in a heading. The options are those of `read_associations`.
    """

    def items(cells: pd.DataFrame, needed: Columns) -> pd.DataFrame:
        options = {f"option{i}": i + 1 for i in find(cells.columns, _OPTION)}
        table = _words(cells, {**needed, **options})
        headings = {bare(table.attrs["headings"][x]): x for x in options if x in table}
        offered, answers = table[list(headings.values())], table["answer"]
        keys = {_OPTION.sub(r"\2", heading, 1): x for heading, x in headings.items()}
        if keys and not any(x.startswith(("foil", "distract")) for x in headings):
            spelt = offered.map(str.lower).eq(answers.str.lower(), axis=0).any(axis=1)
            same = {} if "0" in keys else str.maketrans("abcdefgh", "12345678")
            chosen = answers.str.lower().str.removesuffix(".0").str.translate(same)
            for key, name in () if spelt.all() else keys.items():
                answers = answers.mask(chosen == key.translate(same), offered[name])
                spelt |= chosen == key.translate(same)
            refuse(table, ~spelt, "has an answer that is none of its options or their headings")
        wrong = [
            dict.fromkeys(x for x in row if x not in MISSING and x.lower() != answer.lower())
            for answer, row in zip(answers, offered.to_numpy(), strict=True)
        ]
        foils = pd.DataFrame([dict(enumerate(x, 1)) for x in wrong], table.index).add_prefix("foil")
        refuse(table, foils.isna().all(axis=1), "has no wrong answer", "head the wrong ones foil1")
        return table.drop(columns=offered.columns).assign(answer=answers).join(foils)

    return _read(questions, named(_QUESTION, words), encoding, items)


def read_categories(members: Data, *, words: Pair = None, encoding: str = "utf-8") -> pd.DataFrame:
    """Read a table of category and word, without repeats. See `read_associations` for options."""
    table = _read(members, named(_CATEGORY, words), encoding, _words)[list(_CATEGORY)]
    table = table.assign(category=_one_spelling(table["category"]))
    return table[~table.map(str.casefold).duplicated()].reset_index(drop=True)


def read_analogies(questions: Data, *, encoding: str = "utf-8") -> pd.DataFrame:
    """Read questions of the form "a is to b as c is to d", as a, b, c, d and section.

    Parameters
    ----------
    questions : path, list of paths or DataFrame
        A table, or a folder of them, headed a, b, c and d (or word1 to word4), or with just those
        four columns, among which a line such as ``: family`` starts a section. In a .txt file of
        pairs, as in BATS, every two pairs make a question; "/" separates several right answers.
    encoding : str
        The files' encoding.
    """

    def read(source: Any) -> pd.DataFrame:
        pairs = isinstance(source, Path) and suffix(source) == ".txt"

        def layout(row: list[str]) -> tuple[str, ...]:
            if row[0].startswith(":") or (len(row) == 4 and " " not in row[0]):
                return "a", "b", "c", "d"
            return ("a", "b") if pairs and len(row) == 2 and " " not in row[0] else ()

        cells = read_cells(source, _ANALOGY, encoding, layout, comment="#")
        table = pick(cells, _ANALOGY | _SECTION)
        words = table.filter(list(_ANALOGY))
        starts = table["a"].str.startswith(":")
        refuse(table, ~starts & (words == "").any(axis=1), "lacks a word of its question")
        if "c" not in table:
            both = permutations(words.drop_duplicates().to_numpy(), 2)
            rows = [(a, b.split("/")[0], c, d, source.stem) for (a, b), (c, d) in both]
            return pd.DataFrame(rows, columns=[*_ANALOGY, *_SECTION])
        titles = pd.Series({i: " ".join(x)[1:].strip() for i, x in words[starts].iterrows()})
        sections = titles.reindex(table.index).ffill().fillna("")
        return words.assign(section=table.get("section", sections))[~starts]

    return pd.concat(_read_each(questions, read), ignore_index=True)


def named(usual: Columns, words: Pair, **others: Choice | None) -> Columns:
    """Put the headings or positions that the user named in place of the usual ones."""
    if words is not None and (isinstance(words, str) or len(words) != 2 or words[0] == words[1]):
        raise ValueError(f"words must name two different columns, not {words!r}")
    chosen = (dict(zip(usual, words or (), strict=False)) | others).items()
    return {**usual, **{k: int(x) if str(x).isdigit() else x for k, x in chosen if x is not None}}


def _read_each(data: Data, read: Callable[[Any], pd.DataFrame]) -> list[pd.DataFrame]:
    """Read a DataFrame, or each file, passing over those in a folder that are something else."""
    if isinstance(data, pd.DataFrame):
        return [read(data)]
    paths: Any = data if isinstance(data, list | tuple) else [data]
    if not all(isinstance(path, str | os.PathLike) for path in paths):
        raise ValueError(f"expected a file, a list of files or a DataFrame, not {data!r:.60}")
    tables = []
    for path in dict.fromkeys(Path(path).expanduser() for path in paths):
        for file in list_files(path):
            try:
                tables.append(read(file))
            except ValueError as error:
                if file == path or not (type(error) is HeadingError or suffix(file) in OTHER_KINDS):
                    raise
                warnings.warn(f"skipped a file: {error}", stacklevel=4)
    if not sum(map(len, tables)):
        raise ValueError(f"{data}: there are no items to read")
    return tables


def read_named(
    source: Source, needed: Columns, encoding: str, layout: Layout | None = None
) -> pd.DataFrame:
    """Read the cells of published norms, without comments or the HTML around USF's."""
    if isinstance(source, Path):
        with open_bytes(source) as file:
            encoding = "latin-1" if b"CUE, TARGET, NORMED" in file.read(4096) else encoding
    remedy = "head them so, or use the words and column options"
    return read_cells(source, needed, encoding, layout, r"#|</?\w+>$", remedy)


def _read(
    data: Data, needed: Columns, encoding: str, items: Callable[..., pd.DataFrame]
) -> pd.DataFrame:
    tables = _read_each(data, lambda source: items(read_named(source, needed, encoding), needed))
    # Small World of Words publishes first responses and all three side by side.
    measures = {bare(x.attrs.get("headings", {}).get("strength", "")) for x in tables}
    if len(measures) > 1 or len({tuple(x.filter(regex="^(?!foil|relation)")) for x in tables}) > 1:
        raise ValueError(f"the files of {data} do not have the same columns; score each alone")
    return pd.concat(tables, ignore_index=True).fillna("")


def _words(cells: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """Gather the words, any relation, and any strength or effect. Skip rows that lack one."""
    table = pick(cells, {**columns, "relation": ["relation", "relation1"]})
    for name in list(table.columns):
        if name == "relation":
            table[name] = table[name].replace(MISSING, "").str.lower().replace(_RESPELT)
        elif name in ("strength", "effect"):
            table[name] = as_numbers(table, name)
            table = skip(table, table[name].isna(), f"no {name}")
        else:
            if name.isalpha():  # A question may have fewer options than others.
                table = skip(table, table[name].isin(MISSING), "a word is missing")
            spelt = table[name].map(lambda cell: normalise(" ".join(cell.split()), lower=False))
            # Capitals throughout are a convention, and must not match a space's acronyms.
            shouting = 2 * sum(map(str.isupper, spelt)) > len(spelt)
            table[name] = spelt.str.lower() if shouting else spelt
    return table


def _numeric(cells: pd.DataFrame) -> str:
    """Name the columns that hold numbers, apart from those that number the rows."""
    columns = ((str(x), column) for x, column in cells.head(20).items())
    found = [x for x, column in columns if column.str.fullmatch(r"[-\d.,]*\d%?").any()]
    return " or ".join(repr(x) for x in found if not _LABEL.fullmatch(bare(x)))


def _one_spelling(words: pd.Series) -> pd.Series:
    """Give words that differ only in case the spelling with small letters first."""
    return words.str.casefold().map({word.casefold(): word for word in sorted(set(words))})


def read_ratings(
    path: Source,
    *,
    column: Choice | None = None,
    encoding: str = "utf-8",
    words: Pair = None,
    skip_missing: bool = False,
    drop_tags: bool = False,
) -> pd.DataFrame:
    """Read rated pairs as word1, word2 and rating, with a row for each line.

    Parameters
    ----------
    path : path or DataFrame
        A table with those headings or the like, or with just those three columns in that order.
    column : str or int, optional
        Another heading for the ratings, or their position counted from 1.
    encoding : str
        The file's encoding.
    words : pair of str or int, optional
        The two columns of words, named in the same way.
    skip_missing : bool
        Skip pairs whose rating is empty or marked as missing, such as ``NA``.
    drop_tags : bool
        Drop a part of speech from the end of each word, as in ``sun-n``.
    """
    needed = named(_HEADINGS, words, rating=column)
    # With no headings, the ratings follow the words.
    positions = [x + (name != "rating") for name, x in needed.items() if isinstance(x, int)]
    at = positions[-1] if isinstance(needed["rating"], int) else max(positions, default=3)

    def layout(row: list[str]) -> tuple[str, ...]:
        if not positions and _SIMVERB.fullmatch(" ".join(row)):
            return "word1", "word2", "pos", "rating", "relation"
        fits = len(row) >= max(3, at) if positions else len(row) == 3
        rated = fits and (re.match(r"[-−.]?\d|#", row[at - 1]) or row[at - 1] in MISSING)
        names = {1: "word1", 2: "word2", at: "rating"}
        return tuple(names.get(i + 1, "") for i in range(len(row)) if rated and row[0][:1] != "#")

    if isinstance(path, pd.DataFrame) and path.empty:
        raise ValueError("there are no rated pairs")
    cells = read_named(path, needed, encoding, layout)
    table = pick(cells, needed)
    if table.shape[1] < 3:
        problem = f"words and column must name three different columns of {list(cells)}"
        raise ValueError(f"{cells.attrs['source']}: {problem}")
    table = table[(table != "").any(axis=1)]
    refuse(table, (table[["word1", "word2"]] == "").any(axis=1), "should hold two words")
    ratings = as_numbers(table, "rating")
    if not skip_missing:
        remedy = "correct it, or skip such rows with skip_missing=True or --skip-missing"
        refuse(table, ratings.isna(), "has no rating", remedy)
    table = skip(table.assign(rating=ratings), ratings.isna(), "no rating")
    if table.empty:
        raise ValueError(f"{cells.attrs['source']}: there are no rated pairs")
    return (table.replace(_TAG, "", regex=True) if drop_tags else table).reset_index(drop=True)
