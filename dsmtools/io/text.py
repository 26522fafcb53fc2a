"""From text to words, sentences, paragraphs and documents.

No word spans a space, and whether a sentence ends at a space depends only on the *piece* of text
since the space before. So a file is split at its spaces, which is quick, and each different piece,
such as ``"Stop!"``, is tokenised once however often it occurs.
"""

import json
import re
import unicodedata
import warnings
from array import array
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, groupby, islice, pairwise
from pathlib import Path
from struct import pack
from typing import Any

import numpy as np
import regex

from dsmtools._utils import Array, progress_bar
from dsmtools.io.opening import list_files, read_lines, suffix

DOCUMENTS = ("auto", "line", "paragraph", "file")
#: Words whose full stop ends no sentence.
ABBREVIATIONS = ("mr", "mrs", "ms", "messrs", "dr", "prof", "st", "mt", "vs", "cf", "al")

_PART = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}\u200c\u200d\u180e]*"
_JOINER = r"[-'_·׳״]|[.,](?<=\d.)(?=\d)"
_WORD = regex.compile(rf"\p{{L}}(?:\.\p{{L}}\b)+|{_PART}(?:(?:{_JOINER}){_PART})*")
_STOP = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pi}\p{Pf}\"']*(?!\S)")
_DOTTED = regex.compile(r"\b\p{L}\.\p{L}\.")  # such as "e.g.", which ends no sentence
_UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
# Typographic forms of the apostrophe and hyphen; soft hyphens, word joiners and stray BOMs.
_PLAIN = {"’": "'", "\u2010": "-", "\u2011": "-", "\xad": "", "\u2060": "", "\ufeff": ""}
_LONG = 1_000_000  # characters; some corpora are one line, and a list of its words would be huge
_STRETCH = re.compile(rf"(?s).{{1,{_LONG}}}\S*")
_SAMPLE = 2_000  # lines, which show whether a text is wrapped
_JSON, _TABLES = (".jsonl", ".ndjson", ".json"), (".csv", ".tsv", ".xlsx")
_PAGE = re.compile(r"\s*(<\?xml.*?>\s*)?<(!doctype html|html)", re.IGNORECASE)
_BLOCKS = re.compile(r"^(?!(a|abbr|b|br|cite|code|em|font|i|mark|small|span|strong|su[bp]|u)$)")
_TAG = re.compile(r"<br ?/?>|</(p|b|i|a|em|div|span)>|&(amp|quot|[lg]t|#\d+);")  # as posts keep
_ASK = "name the one that holds the text with the field option (--field)"


def normalise(text: str, lower: bool = True) -> str:
    """Give each word one spelling: composed accents, plain apostrophes and hyphens, lower case."""
    if not text.isascii():
        for fancy, plain in _PLAIN.items():
            text = text.replace(fancy, plain)
        text = unicodedata.normalize("NFC", text)
    return text.replace("İ", "i").lower() if lower else text


def is_wrapped(lines: Sequence[str]) -> bool:
    """Tell whether text has full stops, and lines that break at a margin in mid-sentence."""
    lines = [line.rstrip() for line in lines]
    followed = [(line, after.lstrip()) for line, after in pairwise(lines) if line and after]
    broken = [
        line for line, after in followed if not ends_sentence(line) and not after[0].isupper()
    ]
    if 3 * len(broken) <= len(followed):
        return False
    lengths = sorted(len(line) for line in lines if line)
    margin = lengths[len(lengths) * 9 // 10]
    # Short lines, or lines with stops only at their ends, are whole sentences.
    inside = any(_STOP.search(" ".join(line.split()[:-1])) for line in lines)
    if margin < (22 if inside else 60):
        return False
    full = sum(3 * len(line) >= 2 * margin for line in broken)
    text = " ".join(lines)
    return 4 * full >= 3 * len(broken) and 100 * len(_STOP.findall(text)) >= len(text.split())


def unwrap(lines: Iterable[str]) -> Iterator[str]:
    """Put each paragraph of wrapped prose on one line. Other text keeps its lines."""
    rest = iter(lines)
    head = list(islice(rest, _SAMPLE))
    if not is_wrapped(head):
        return chain(head, rest)
    flat = chain.from_iterable(
        ("", line) if line[:1].isspace() and last[:1].strip() and ends_sentence(last) else (line,)
        for last, line in pairwise(chain([""], head, rest))
    )  # An indent starts a paragraph too.
    return (" ".join(run) for _, run in groupby(flat, lambda x: not x.strip()))


def ends_sentence(line: str) -> bool:
    """Tell whether a text's last word ends a sentence."""
    return _tokenise(line.split()[-1], True, ABBREVIATIONS)[1]


def _tokenise(piece: str, lower: bool, abbreviations: Collection[str]) -> tuple[list[str], bool]:
    """Return the words in some text without spaces, and whether it ends a sentence."""
    piece = normalise(piece, lower)
    if piece.isascii() and (word := piece.strip('"(),:;')).isalnum():  # Most are this simple.
        return [word], False
    words = _WORD.findall(piece)
    title = words and words[-1].lower() in abbreviations and piece.endswith(words[-1] + ".")
    return words, bool(_STOP.search(piece)) and not title and not _DOTTED.search(piece)


def read_tokens(
    path: Path,
    document: str,
    lower: bool,
    tokenise: bool,
    encoding: str,
    field: str | None,
    abbreviations: Collection[str],
) -> tuple[list[str], Array, dict[str, Array]]:
    """Return the words, the text as positions in them, and the bounds; see `Corpus.read`."""
    ids: dict[str, bytes] = defaultdict(lambda: pack("i", len(ids)))  # Bytes are quick to join.

    @cache
    def encode(piece: str) -> bytes:
        """Return the positions of a piece's words, and then -1 if it ends a sentence."""
        if not tokenise:
            return b"".join(map(ids.__getitem__, normalise(piece, lower).split()))
        words, stops = _tokenise(piece, lower, abbreviations)
        found = ids[words[0]] if len(words) == 1 else b"".join(map(ids.__getitem__, words))
        return found + pack("i", -1) if stops else found

    text, ends = array("i"), {part: array("q", [0]) for part in ("line", "blank", "record", "file")}
    joined = document == "auto" and tokenise and field is None
    with progress_bar("Reading", None, unit=" lines") as bar:
        for file in list_files(path):
            records = (
                " ".join(_page(x)) if ("<" in x or "&" in x) and _TAG.search(x) else x
                for x in _records(file, field, encoding)
            )
            for record in unwrap(records) if joined else records:
                for line in record.splitlines() if field else (record,):
                    for stretch in _STRETCH.findall(line) if len(line) > _LONG else (line,):
                        text.frombytes(b"".join(map(encode, stretch.split())))
                    ends["line" if line.strip() else "blank"].append(len(text))
                ends["record"].append(len(text))
                if len(ends["record"]) % 1_000 == 0:
                    bar.update(1_000)
            ends["file"].append(len(text))
    if 4 * sum(bool(_UNSPACED.search(x)) for x in ids if len(x) > 8 and not x.isascii()) > len(ids):
        problem = "seems to have no spaces between its words, so clauses were read as words"
        warnings.warn(f"{path} {problem}; segment the text first", stacklevel=3)

    stops = np.flatnonzero(np.asarray(text) < 0)
    by_record = field or document in ("auto", "line")
    paragraphs = [ends["blank"], ends["record" if by_record else "file"]]
    documents = {"paragraph": paragraphs, "file": [ends["file"]]}.get(document, [ends["record"]])
    breaks = [stops if tokenise else ends["line"], *paragraphs]
    units: dict[str, Any] = {"sentence": breaks, "paragraph": paragraphs, "document": documents}
    places = {unit: np.sort(np.concatenate(parts)) for unit, parts in units.items()}
    bounds = {unit: at - stops.searchsorted(at) for unit, at in places.items()}
    return list(ids), np.delete(text, stops), bounds


def _records(path: Path, field: str | None, encoding: str) -> Iterable[str]:
    """Return each line of a text file or a web page, or the `field` of each row or object."""
    lines = read_lines(path, encoding)
    head = [] if suffix(path) == ".xlsx" else list(islice(lines, 5))
    start = "".join(head).lstrip()
    if suffix(path) in _JSON or (field and start.startswith("{")):
        return _objects(path, chain(head, lines), field)
    if field or suffix(path) in _TABLES:
        from dsmtools.io.table import pick, read_cells  # Plain text needs no pandas.

        wanted = {"text": field or "text"}
        table = pick(read_cells(path, wanted, encoding, remedy=_ASK), wanted)
        if field is None:
            raise ValueError(f"{path} is a table with a column headed 'text'; {_ASK}")
        return list(table["text"])
    if suffix(path) in (".html", ".htm", ".xhtml") or _PAGE.match(start):
        return _page("".join(chain(head, lines)))
    return chain(head, lines)


def _page(markup: str) -> list[str]:
    """Return the text that a browser shows, apart from menus, with each block as a paragraph."""
    from bs4 import BeautifulSoup

    page = BeautifulSoup(" ".join(markup.split()), "html.parser")
    for tag in page(["title", "nav", "noscript", "select", "svg"]):
        tag.clear()
    for tag in page("br"):
        tag.append("\n")
    for tag in page(_BLOCKS):
        tag.insert(0, "\n\n")
        tag.append("\n\n")
    return page.get_text().split("\n")


def _objects(path: Path, lines: Iterable[str], field: str | None) -> Iterator[str]:
    names: dict[str, None] = {}
    for number, line in enumerate(lines, 1):
        try:
            record = {**json.loads(line.strip() or "{}")}
        except (TypeError, ValueError):
            problem = f"should be one whole JSON object, as in JSON Lines, not {line.strip()!r:.60}"
            raise ValueError(f"{path}: line {number} {problem}") from None
        names |= dict.fromkeys(record)
        if field is None and names:
            break
        if not isinstance(text := record.get(field), str | None):
            raise ValueError(f"{path}: on line {number}, {field!r} should be text: {text!r:.60}")
        yield text or ""
    if names and field not in names:
        raise ValueError(f"{path} has the fields {', '.join(map(repr, names)):.300}; {_ASK}")
