"""A notebook's parameters, and command-line values read by the type of their defaults."""

import ast
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import nbformat

from dsmtools._utils import checks

_TRUTH = {"true": True, "yes": True, "false": False, "no": False}
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number; write a decimal point, and no thousands separator",
}


def read_notebook(path: Path) -> nbformat.NotebookNode:
    """Read a notebook, naming the file if it is not one."""
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a Jupyter notebook: {error}") from error


def defaults(notebook: nbformat.NotebookNode) -> dict[str, object]:
    """Return the values in the cell tagged ``parameters``. One that is computed counts as None."""
    sources = [c.source for c in notebook.cells if "parameters" in c.metadata.get("tags", [])]
    try:
        statements = ast.parse("\n".join(sources)).body
    except SyntaxError as error:
        raise ValueError(f"the parameters cell is not plain Python: {error}") from error
    values: dict[str, object] = {}
    for statement in statements:
        match statement:
            case ast.Assign([ast.Name(name)], node) | ast.AnnAssign(ast.Name(name), _, node):
                values[name] = _literal(ast.unparse(node), None) if node else None
    return values


def check_names(names: Iterable[str], valid: Mapping[str, object]) -> None:
    """Refuse a name that is not a parameter, where papermill would run the defaults."""
    for name in (name for name in names if name not in valid):
        hint, known = checks.suggestion(name, valid), ", ".join(valid) or "none"
        raise ValueError(f"unknown parameter {name!r}{hint or '.'} There are: {known}")


def parse(texts: Mapping[str, str], valid: Mapping[str, object]) -> dict[str, object]:
    """Read each text as a value like its default.

    Examples
    --------
    >>> parse({"sizes": "500,1e3", "rate": "1e-5"}, {"sizes": [100], "rate": 0.1, "seed": 0})
    {'sizes': [500, 1000], 'rate': 1e-05}
    """
    check_names(texts, valid)
    values = {}
    for name, text in texts.items():
        with checks.blaming(f"parameter {name} (default {valid[name]!r})"):
            values[name] = _like(_read(text, valid[name]), valid[name])
    return values


def _read(text: str, default: object) -> object:
    """Read Python, or a list with neither brackets nor quotes, or else plain text."""
    one_number = isinstance(default, int | float)
    if (isinstance(default, str) and text != "None") or (one_number and "," in text):
        return text
    value = _literal(text, _TRUTH.get(text.lower(), text))
    if isinstance(default, list | tuple) and value is not None:
        if not isinstance(_item(default), str) and re.search(r"\d,0\d", text):
            raise ValueError(f"commas separate the items of {text!r}: write no thousands separator")
        if not (isinstance(value, list | tuple) and text.lstrip()[0] in "[("):
            items = filter(None, map(str.strip, text.strip("[] ").split(",")))
            return [_read(item, _item(default)) for item in items]
    return value


def _like(value: object, default: object) -> object:
    """Give a value the type of its default, if that loses nothing."""
    match default, value:
        case (None, _) | (_, None) | (dict(), dict()):
            return value
        case str(), _:
            return str(value)
        case list() | tuple(), list() | tuple():
            return [_like(item, _item(default)) for item in value]
        case int() | float(), int() | float() if abs(value) < 1e308:
            if isinstance(default, float) or type(default)(value) == value:
                return type(default)(value)
    raise ValueError(f"{value!r} is not {_KINDS.get(type(default), 'in the form of the default')}")


def _item(default: Sequence[object]) -> object:
    """Return an example of a list's items, or None if they are of several kinds."""
    kinds = {type(item) for item in default if item is not None}
    return 0.0 if kinds == {int, float} else kinds.pop()() if len(kinds) == 1 else None


def _literal(text: str, otherwise: object) -> object:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return otherwise


def watch_code(defaults: dict[str, object]) -> str:
    """Write the call of `watch` that the notebook edition and ``dsmtools run`` add to a chapter."""
    settings = "".join(f"    {name}={value!r},\n" for name, value in defaults.items())
    return (
        "from dsmtools.book.chapter import watch\n\n"
        f"watch(  # what the text describes: change the settings above, not these\n{settings})"
    )
