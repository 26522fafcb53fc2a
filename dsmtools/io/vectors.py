"""Vector files, behind `Space.save` and `Space.load`.

Our own format, npz, is NumPy arrays and a JSON header in a zip file, with no pickle. The others are
word2vec's text and binary formats, and GloVe's, which is the text format with no header. gensim's
reader is not used: it accepts a file that was cut inside its last line, and stops at the words with
spaces in GloVe's own files. Its writer needs the whole matrix dense.
"""

import json
import re
import unicodedata
import warnings
from array import array
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from scipy import sparse

from dsmtools._utils import Array, Matrix, checks, dense, progress_bar
from dsmtools._utils.files import check_output, replacing
from dsmtools.io.opening import COMPRESSIONS, open_bytes, read_lines, suffix, through_compression

WRITTEN = ("npz", "word2vec", "word2vec-binary")
_SUFFIXES = {".txt": "word2vec", ".vec": "word2vec", ".bin": "word2vec-binary"}
VERSION = 2  # which adds transitions; a space without them is written as version 1
_NAME = "dsmtools.Space"
_LABELS = ("words", "columns", "settings")
_MATRICES = ("vectors", "contexts", "readout", "transitions")
_PARTS = ("data", "indices", "indptr", "shape")
Entries: TypeAlias = Iterator[tuple[str, Array]]
_SHAPE = re.compile(r" *(\d+)\s+([1-9]\d*)\s*", re.ASCII)
_HEADINGS = re.compile(r'(?i)("?(words?|tokens?|terms?)?"?)([ \t]+"?[a-z_]*\d+"?)+\s*')
_DECIMAL = re.compile(r"[-+]?\d*\.\d+(e[-+]?\d+)?", re.IGNORECASE)
_KEEP = "surrogateescape"  # A bad byte spoils only its own word.
_UNUSABLE = re.compile("^$|[\udc80-\udcff]")


def format_to_write(path: Path, format: str | None, force: bool = False) -> str:
    """Return `format`, or else that of the name. Refuse to replace a file of another kind."""
    chosen = _SUFFIXES.get(suffix(path), "npz") if format is None else format
    checks.choice("format", chosen, WRITTEN)
    if chosen == "npz" and path.suffix.lower() in COMPRESSIONS:
        raise ValueError(f"cannot write {path}: only .txt, .vec and .bin files can be compressed")
    is_own = _header if chosen == "npz" else _is_word2vec
    check_output(path, f"a space in the {chosen.partition('-')[0]} format", is_own, force)
    return chosen


def is_npz(path: Path) -> bool:
    """Tell whether a file is to be read as npz, which may have been saved under any name."""
    with path.open("rb") as file:
        zipped = file.read(4) == b"PK\3\4" and suffix(path) not in (".xlsx", ".zip")
    return zipped or suffix(path) == ".npz"


def write_npz(parts: Mapping[str, Any], path: Path) -> None:
    """Write a space's parts, given under the names of `Space`'s arguments."""
    layout: dict[str, str] = {}
    arrays: dict[str, Any] = {}
    for name in _MATRICES:
        if (matrix := parts[name]) is None:
            continue
        if name != "vectors" and matrix is parts["vectors"]:
            layout[name] = "vectors"
        elif sparse.issparse(matrix):
            layout[name] = "csr"
            arrays |= {f"{name}_{part}": getattr(matrix, part) for part in _PARTS}
        else:
            layout[name], arrays[name] = "dense", matrix
    header = {"format": _NAME, "version": VERSION if "transitions" in layout else 1}
    text = json.dumps(header | {"layout": layout} | {x: parts[x] for x in _LABELS}, default=_plain)
    with replacing(path) as file:
        np.savez(file, header=np.frombuffer(text.encode(), np.uint8), **arrays)


def _plain(value: object) -> object:
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise ValueError(f"settings must be text, numbers, lists or dicts, not {value!r:.60}")


def read_npz(path: Path) -> dict[str, Any]:
    """Read the parts that `write_npz` was given, in this release or an earlier one."""
    header = _header(path)
    if (version := header.get("version")) not in range(1, VERSION + 1):
        raise ValueError(f"{path} has format version {version}; install a newer dsmtools")
    with _arrays(path) as arrays:
        layout, parts = header["layout"], {name: header[name] for name in _LABELS}
        parts |= {name: arrays[name] for name in layout if layout[name] == "dense"}
        for name in (name for name in layout if layout[name] == "csr"):
            *cells, shape = (arrays[f"{name}_{part}"] for part in _PARTS)
            parts[name] = sparse.csr_array(tuple(cells), shape=tuple(shape))
            parts[name].check_format(full_check=True)  # SciPy's kernels trust the indices.
        return parts | {name: parts["vectors"] for name in layout if layout[name] == "vectors"}


def _header(path: Path) -> dict[str, Any]:
    with _arrays(path) as arrays:
        header = dict(json.loads(arrays["header"].tobytes())) if "header" in arrays else {}
    if header.get("format") != _NAME:
        remedy = "pass its arrays to Space(words, vectors)"
        raise ValueError(f"{path} was not written by Space.save; {remedy}")
    return header


@contextmanager
def _arrays(path: Path) -> Iterator[Any]:
    with path.open("rb") as file:
        try:
            yield np.lib.npyio.NpzFile(file, allow_pickle=False)
        except MemoryError:
            raise
        except Exception as error:  # zipfile, NumPy, json and SciPy each have their own kinds.
            raise ValueError(f"{path} is truncated, damaged or no npz file: {error}") from error


def write_word2vec(words: Sequence[str], vectors: Matrix, path: Path, binary: bool) -> None:
    """Write vectors in single precision, with the compression that `path` names."""
    if spaced := [word for word in words if re.search(r"[\s\0]", word, re.ASCII)]:
        raise ValueError(
            f"the word {spaced[0]!r} has a space or a control character, which a word2vec file "
            "cannot hold; save as npz, or join its parts with _"
        )
    numbers = " %.9g" * vectors.shape[1]  # Nine digits give back every single-precision number.
    with replacing(path) as file, through_compression(file, path, "wb") as out:
        out.write(f"{len(words)} {vectors.shape[1]}\n".encode())
        for i, word in enumerate(progress_bar("Writing", words)):
            row = dense(vectors[i : i + 1])[0].astype("<f4")
            values = b" " + row.tobytes() if binary else (numbers % (*row.tolist(),)).encode()
            out.write(word.encode() + values + b"\n")


def read_word2vec(
    path: Path, format: str | None, limit: int | None, encoding: str = "utf-8"
) -> tuple[list[str], Array]:
    """Read the first `limit` words, or all. A word that cannot be used is skipped and reported."""
    if format is None and suffix(path) in (".csv", ".xlsx"):
        entries = _table(path, encoding)
    elif format == "word2vec-binary" or (format is None and _is_binary(path)):
        entries = _binary(path, encoding)
    else:
        entries = _text(path, format, encoding)
    words: dict[str, None] = {}
    skipped, cells = [], array("f")  # It grows in place, since GloVe's files state no length.
    for spelling, vector in progress_bar("Reading", islice(entries, limit), " words"):
        word = unicodedata.normalize("NFC", spelling)
        if word in words or _UNUSABLE.search(word) or not np.isfinite(vector).all():
            skipped.append(word)
        else:
            words[word] = None
            cells.frombytes(vector.tobytes())
    if skipped:
        why = "a repeat, blank, not finite, or in another encoding (encoding= or --vector-encoding)"
        report = f"skipped {len(skipped):,} of its words, such as {skipped[:5]!r:.80}: {why}"
        warnings.warn(f"{path}: {report}", stacklevel=3)
    if not words:
        raise ValueError(f"{path} is empty: it has no vectors")
    if format is None and 2 * sum(bool(_DECIMAL.fullmatch(x)) for x in words) > len(words):
        raise ValueError(f"{path} has numbers but no words; pass both to Space(words, vectors)")
    return list(words), np.asarray(cells).reshape(len(words), -1)


def _is_word2vec(path: Path) -> bool:
    """Tell whether a file starts as those of `write_word2vec` do, or raise a ValueError."""
    with open_bytes(path) as file:
        header, start = file.readline(100), file.read(10_000)
    binary = re.search(b"[\0-\x08]", start) or (suffix(path) == ".bin" and not start.isascii())
    return bool(_SHAPE.fullmatch(header.decode()) and (binary or next(_text(path, None, "utf-8"))))


def _is_binary(path: Path) -> bool:
    """Tell whether what follows the first line is anything but a word and decimal numbers."""
    with open_bytes(path) as file:
        header, line = file.readline(100).split(), file.readline(1_000_000).split()
    numbers = [x for x in line[1:] if re.fullmatch(rb"[-+.\deE]+", x)]
    return suffix(path) == ".bin" and header[1:] != [b"%d" % len(numbers)]


def _check_count(path: Path, promised: int, found: int) -> None:
    if found != promised:
        problem = f"its first line promises {promised:,} words, and it holds {found:,}"
        raise ValueError(f"{path} is {'truncated' if found < promised else 'too long'}: {problem}")


def _table(path: Path, encoding: str) -> Entries:
    from dsmtools.io import table  # Other formats do not need pandas.

    def layout(row: list[str]) -> tuple[str, ...]:
        return ("word", *map(str, range(1, len(row)))) * bool(row[1:] and "." in "".join(row[1:]))

    first = re.compile(r"words?|tokens?|terms?")
    cells = table.read_cells(path, {"word": [first, "word"]}, encoding, layout)
    at = table.find(cells.columns, first)[0]
    cells = cells.set_axis([f"column {i + 1}" for i in range(cells.shape[1])], axis=1)
    columns = [table.as_numbers(cells, name) for name in cells.columns[at + 1 :]]
    return zip(cells.iloc[:, at], np.array(columns, np.float32).T, strict=False)


def _text(path: Path, format: str | None, encoding: str) -> Entries:
    text = read_lines(path, encoding, _KEEP, "if it is binary, name it with the format option")
    lines = ((number, line) for number, line in enumerate(text, 1) if line.strip())
    if not (first := next(lines, None)):
        return
    shape = None if format == "glove" else _SHAPE.fullmatch(first[1])
    if format == "word2vec" and not shape:
        raise ValueError(f"{path} is truncated or not a word2vec file: it begins {first[1]!r:.40}")
    rest = lines if shape or _HEADINGS.fullmatch(first[1]) else chain([first], lines)
    dim, found = int(shape[2]) if shape else len(_fields(first[1])) - 1, 0
    for found, (number, line) in enumerate(rest, 1):  # noqa: B007
        # A few of GloVe's own words have spaces, so the numbers are counted from the right.
        fields = _fields(line)
        parts, values = fields[:-dim], fields[-dim:]
        try:
            vector = np.array(values, np.float32)
            if not parts or (parts[1:] and re.fullmatch(r"-?\d[-\d.e]*", parts[-1])):
                raise ValueError
        except ValueError:
            raise ValueError(
                f"{path} is truncated or needs the format option: line {number} should hold a word "
                f"and {dim:,} numbers, with spaces between and decimal points, not {line!r:.60}"
            ) from None
        if not line.endswith("\n"):
            decimals = [len(value.partition(".")[2]) for value in values]
            problem = f"{path} may be truncated: line {number} has no line end"
            if decimals[-1] < max(decimals):
                raise ValueError(f"{problem}; if that line is complete, add one")
            warnings.warn(f"{problem}, though its last number looks complete", stacklevel=2)
        yield " ".join(parts), vector
    _check_count(path, int(shape[1]) if shape else found, found)


def _fields(line: str) -> list[str]:
    """Split at spaces and tabs only: words may hold other blanks, or be blank."""
    word, *rest = line.rstrip("\n").replace("\t", " ").split(" ")
    return [word, *filter(None, rest)]


def _binary(path: Path, encoding: str) -> Entries:
    with open_bytes(path) as file:
        if not (shape := _SHAPE.fullmatch(file.readline(100).decode("latin-1"))):
            raise ValueError(
                f"{path} is truncated or not a word2vec file; for a fastText model, use its .vec "
                "file, or Space.from_gensim(gensim.models.fasttext.load_facebook_vectors(path))"
            )
        count, size = int(shape[1]), 4 * int(shape[2])
        for found in range(count):
            word = b"".join(islice(iter(lambda: file.read(1), b" "), 1_000))
            if len(values := file.read(size)) < size:
                _check_count(path, count, found)
            # word2vec ends each vector with a line end, and gensim does not.
            yield word.lstrip(b"\n").decode(encoding, _KEEP), np.frombuffer(values, "<f4")
        if file.read(100).strip():
            raise ValueError(f"{path} goes on after the {count:,} words that it promises")
