"""Read a table by its headings, as people and spreadsheets save it.

The headings settle the layout: the separator, or the sheet, is the one under which a row has them,
and whatever stands above that row is a title. Cells stay text until they are asked for as numbers.
"""

import csv
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from dsmtools._utils import FileName
from dsmtools.io.opening import read_lines, suffix

Source: TypeAlias = FileName | pd.DataFrame
Heading: TypeAlias = str | int | re.Pattern[str]
Columns: TypeAlias = Mapping[str, Heading | Sequence[Heading]]
Rows: TypeAlias = dict[int, list[str]]  # by line number
#: Given a row of a file with no headings, the headings that it implies, or () if it is not data.
Layout: TypeAlias = Callable[[list[str]], tuple[str, ...]]

MISSING = ("", "NA", "N/A", "n/a", "#N/A", "NaN", "#NULL!")  # not "none" or "null", which are words
NUMBER = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d{1,2})?"
_HEAD = 50  # lines, among which the headings must be
_SEPARATORS = "\t;,| "  # A space stands for any run of blanks.


class HeadingError(ValueError):
    """A table lacks a heading that it needs."""


def read_table(
    source: Source,
    columns: Columns | Sequence[str],
    *,
    numbers: Collection[str] = (),
    optional: Collection[str] = (),
    encoding: str = "utf-8",
) -> pd.DataFrame:
    r"""Read some columns of a table, found by their headings.

    Neither the separator nor the case, spaces and punctuation of a heading matter. Titles and
    empty rows are passed over. If a heading is missing, the error lists those that are there.

    Parameters
    ----------
    source : path or DataFrame
        A text file such as CSV, which may be compressed, or an Excel workbook (.xlsx).
    columns : list of str, or dict
        The headings to read, or each column's name with the headings it may have, best first.
    numbers : list of str
        The columns that hold numbers, with a decimal point or comma. An empty cell or ``NA`` is
        NaN. Other columns are text, in which an empty cell is "".
    optional : list of str
        The columns that the table may lack. The result then lacks them too.
    encoding : str
        That of a text file with no byte order mark.

    Returns
    -------
    DataFrame
        Its index is each row's line in the file.

    Examples
    --------
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     _ = Path(folder, "rt.csv").write_text("Pilot\nWord;RT (ms)\nnull;310,5")
    ...     wanted = {"word": "word", "time": ["rt", "rt ms"]}
    ...     read_table(Path(folder, "rt.csv"), wanted, numbers=["time"]).to_dict("index")
    {3: {'word': 'null', 'time': 310.5}}
    """
    if not isinstance(columns, Mapping):
        columns = {name: name for name in _listed(columns)}
    if unknown := {*_listed(numbers), *_listed(optional)} - set(columns):
        raise ValueError(f"numbers and optional must be among the columns, unlike {unknown}")
    needed = {name: x for name, x in columns.items() if name not in _listed(optional)}
    table = pick(read_cells(source, needed, encoding), columns)
    return table.assign(**{x: as_numbers(table, x) for x in _listed(numbers) if x in table})


def read_cells(
    source: Source,
    needed: Columns,
    encoding: str = "utf-8",
    layout: Layout | None = None,
    comment: str | None = None,
    remedy: str = "",
) -> pd.DataFrame:
    """Read every cell as text, under the row that has the `needed` headings.

    A table with no such row may still have a `layout`. Rows whose first cell starts with the
    pattern `comment` are skipped. `remedy` ends the message about a missing heading.
    """
    name = "the table" if isinstance(source, pd.DataFrame) else str(source)
    ways, lines = _ways(source, encoding)
    way, top, header, headed = _find_headings(name, ways, needed, layout, remedy)
    rows = _split(name, lines, way, top + headed, len(header)) if lines else ways[way]
    above = [line for line in ways[way] if 0 < line < top and not headed]
    skipped = dict.fromkeys(above, "read as a title or headings")
    rows = {n: x for n, x in rows.items() if n >= top + headed and not (headed and x == header)}
    if comment:
        skipped |= {line: "a comment" for line, row in rows.items() if re.match(comment, row[0])}
    for line in reversed(rows if len(needed) > 1 else {}):
        if len(rows[line]) > 1:
            break
        skipped.setdefault(line, "a note under the table")
    rows = {line: row for line, row in rows.items() if line not in skipped}
    numbered = (x[0] == str(i) and x[len(header) :] for i, x in enumerate(rows.values(), 1))
    if rows and way.isspace() and all(numbered):
        header = ["", *header]  # R gives its row numbers no heading.
    for line, row in rows.items():
        if len(row) > len(header):
            problem = f"has {len(row)} cells, not {len(header)}: {row!r:.80}"
            advice = "head every column, and quote cells with the separator or decimal commas"
            raise ValueError(f"{name}: line {line} {problem}; {advice}")
        row += [""] * (len(header) - len(row))
    table = pd.DataFrame(list(rows.values()), pd.Index(rows, name="line"), header, dtype=str)
    table.attrs = {"source": name}
    for reason in dict.fromkeys(skipped.values()):
        _report(name, [line for line in skipped if skipped[line] == reason], reason)
    return table


def _ways(source: Source, encoding: str) -> tuple[dict[str, Rows], list[str]]:
    """Return the rows of each sheet, or the first rows under each separator and all the lines."""
    if isinstance(source, pd.DataFrame):
        cells = source.astype(object).where(source.notna(), "")
        return {"": _rows([source.columns, *cells.to_numpy()], 0)}, []
    path = Path(source).expanduser()
    if suffix(path) != ".xlsx":
        lines = list(read_lines(path, encoding))
        # Line by line, so that an open quote in a title cannot hide the headings.
        head = lines[:_HEAD]
        return {s: _rows(next(_reader([x], s), []) for x in head) for s in _SEPARATORS}, lines
    with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # of styles
        try:
            book = pd.read_excel(file, None, header=None, dtype=str, na_filter=False)
        except Exception as error:  # zipfile, openpyxl and pandas each have their own kinds.
            raise ValueError(f"{path} is damaged or not an Excel workbook: {error}") from None
    return {f"sheet {x!r}": _rows(sheet.to_numpy()) for x, sheet in book.items()}, []


def _find_headings(
    name: str, ways: Mapping[str, Rows], needed: Columns, layout: Layout | None, remedy: str
) -> tuple[str, int, list[str], bool]:
    """Return the separator or sheet, the table's first line, its headings, and if they are real."""
    heads = [(way, n, row) for way, rows in ways.items() for n, row in rows.items() if n <= _HEAD]
    fits = [(way, layout(row), n) for way, n, row in heads if layout and n and layout(row)]

    def lacking(row: list[str]) -> list[str]:
        return [key for key, accepted in needed.items() if not find(row, accepted)]

    found = [(way, n, row) for way, n, row in heads if (way or not n) and not lacking(row)]
    names = sum(not isinstance(accepted, int) for accepted in needed.values())
    if layout and len(needed) > 1:
        # Data can look like headings, if it follows other data or if positions are asked for.
        found = [x for x in found if sum(way == x[0] and n < x[1] for way, _, n in fits) < 2]
        found = [x for x in found if names > 1 or (names and not layout(x[2]))]
    # A title may hold a heading as one of its words, or be one.
    found = [x for x in found if x[0] != " "] or found * (len(needed) > 1)
    if len(sheets := {way for way, _, _ in found if way.startswith("sheet")}) > 1:
        raise ValueError(f"{name}: {' and '.join(sorted(sheets))} could each be it; keep one")
    if found:
        way, top, header = max(found, key=lambda x: sum(map(bool, x[2])))
        return way, top, header, True
    if fits:
        (way, implied), _ = Counter(x[:2] for x in fits).most_common(1)[0]
        top = min(x[2] for x in fits if x[:2] == (way, implied)) if way else 1
        return way, top, list(implied), False
    rows = [row for way, _, row in heads if way != " "] or [[]]
    nearest = min(rows, key=lambda row: (len(lacking(row)), len(row) < 2))
    accepted = (_listed(needed[key]) for key in lacking(nearest) or needed)
    wanted = (" or ".join(repr(x) for x in xs if isinstance(x, str | int)) for xs in accepted)
    raise HeadingError(
        f"{name} has no column headed {', and none headed '.join(wanted)}; "
        f"its headings seem to be {nearest!r:.300}{remedy and f'; {remedy}'}"
    )


def _split(name: str, lines: list[str], separator: str, first: int, width: int) -> Rows:
    """Split the lines from number `first` on."""
    body = lines[first - 1 :]
    # Where every line has all its tabs, no cell holds one, and a stray quote is only a character.
    if separator == "\t" and all(0 < x.count("\t") == width - 1 for x in body if x.strip()):
        return _rows((map(_unquoted, line.split("\t")) for line in body), first)
    rows: Rows = {}
    reader, start = _reader([*body, "\n"], separator), 0
    for row in reader:
        if len(record := [*body[start : reader.line_num], "\n"]) > 2 or reader.line_num > len(body):
            try:
                list(_reader(record, separator, strict=True))
            except csv.Error:
                problem = f'opens a quote (") that is not closed: {record[0].strip()!r:.60}'
                raise ValueError(f"{name}: line {first + start} {problem}") from None
            if record[2:] and all(0 < x.count(separator) == width - 1 for x in record[:-1]):
                problem = "has a quote that joins it to the next lines, which look like rows"
                warnings.warn(f"{name}: line {first + start} {problem}", stacklevel=4)
        rows |= _rows([row], first + start)
        start = reader.line_num
    return rows


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    csv.field_size_limit(2**31 - 1)  # A cell may hold a whole document.
    if separator == " ":
        lines = (" ".join(line.split()) + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _unquoted(cell: str) -> str:
    quoted = '"' in cell and re.fullmatch(r'\s*"((?:[^"]|"")*)"\s*', cell)
    return quoted[1].replace('""', '"') if quoted else cell


def _rows(rows: Iterable[Iterable[object]], first: int = 1) -> Rows:
    """Number the rows, without blanks around cells, empty cells at their ends, or empty rows."""
    found = {}
    for line, row in enumerate(rows, first):
        cells = [str(cell).strip() for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            found[line] = cells
    return found


def bare(heading: str) -> str:
    """Return a heading in lower case, without spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFC", heading).casefold())


def find(header: Iterable[str], accepted: Heading | Sequence[Heading]) -> list[int]:
    """Return the columns that have the first of the `accepted` headings that any has.

    A pattern must match a `bare` heading, and a number is a position counted from 1.
    """
    cells = list(header)
    for heading in _listed(accepted):
        if isinstance(heading, int):
            found = [heading - 1] * (0 < heading <= len(cells))
        elif isinstance(heading, str):
            found = [i for i, cell in enumerate(cells) if cell == heading]
            found = found or [i for i, x in enumerate(cells) if bare(x) == bare(heading) != ""]
        else:
            found = [i for i, cell in enumerate(cells) if heading.fullmatch(bare(cell))]
        if found:
            return found
    return []


def pick(cells: pd.DataFrame, columns: Columns) -> pd.DataFrame:
    """Keep those of `columns` that the table has, under their names."""
    places: dict[str, int] = {}
    for name, accepted in columns.items():
        found = find(cells.columns, accepted)
        if found[1:]:
            names = " or ".join(repr(cells.columns[i]) for i in found)
            raise ValueError(f"{cells.attrs['source']}: {name} could be in column {names}")
        if found and found[0] not in places.values():
            places[name] = found[0]
    table = cells.iloc[:, list(places.values())].set_axis(list(places), axis=1)
    table.attrs["headings"] = {name: cells.columns[i] for name, i in places.items()}
    return table


def as_numbers(table: pd.DataFrame, column: str) -> pd.Series:
    """Return a column's numbers. A comma is decimal or parts thousands, as the column shows."""
    text = table[column].str.replace("−", "-")
    grouped = text.str.fullmatch(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
    decimal = (text.str.contains(",") & ~grouped).any()
    if not decimal and not text.str.contains(r"\.|,.*,").any():
        problem = f"has a {column} whose comma could part thousands or decimals"
        refuse(table, grouped, problem, "write 1204 or 1.204")
    text = text.str.replace(",", "." if decimal else "")
    missing = text.isin([*MISSING, "nan", "na", "null", "NULL", "None", "-", "–", "—", "."])
    refuse(table, ~missing & ~text.str.fullmatch(NUMBER), f"should have a number as its {column}")
    return text.mask(missing).astype(float)


def refuse(table: pd.DataFrame, bad: pd.Series, problem: str, remedy: str = "correct it") -> None:
    """Raise an error that names and shows the first bad row, if there is one."""
    if bad.any():
        line, row = bad.idxmax(), table[bad].iloc[0].tolist()
        raise ValueError(f"{table.attrs['source']}: line {line} {problem}: {row!r:.80}; {remedy}")


def skip(table: pd.DataFrame, bad: pd.Series, reason: str) -> pd.DataFrame:
    """Drop the bad rows, with a warning."""
    if bad.any():
        _report(table.attrs["source"], table.index[bad].tolist(), reason)
    return table[~bad]


def _report(name: str, lines: list[int], reason: str) -> None:
    listed = ", ".join(map(str, lines[:10])) + f" and {len(lines) - 10:,} more" * (len(lines) > 10)
    warnings.warn(f"{name}: skipped line{'s' * (len(lines) > 1)} {listed} ({reason})", stacklevel=4)


def _listed(items: Any) -> list[Any]:
    return [items] if isinstance(items, str | int | re.Pattern) else list(items)
