"""Tell a reader, under each table and figure, that the text describes other settings."""

from html import escape
from typing import Any

from IPython import get_ipython
from IPython.core.interactiveshell import ExecutionResult
from IPython.display import display

_DEFAULTS: dict[str, object] = {}
_SHOWN: set[bool] = set()  # for each display of the running cell, whether it is a result


def watch_code(defaults: dict[str, object]) -> str:
    """Write the call of `watch` that the notebook edition and ``dsmtools run`` add to a chapter."""
    settings = "".join(f"    {name}={value!r},\n" for name, value in defaults.items())
    return (
        "from dsmtools.book.notice import watch\n\n"
        f"watch(  # what the text describes: change the settings above, not these\n{settings})"
    )


def watch(**defaults: object) -> None:
    """From now on, put a note under any result that is shown while a setting has another value."""
    if not _DEFAULTS:
        get_ipython().display_pub.register_hook(_see)
        get_ipython().events.register("post_run_cell", _after_cell)
    _DEFAULTS.update(defaults)


def _see(message: dict[str, Any]) -> dict[str, Any]:
    _SHOWN.add("scrapbook" not in message["content"].get("metadata", {}))  # else only a quote
    return message


def _after_cell(cell: ExecutionResult) -> None:
    now = _DEFAULTS | get_ipython().user_ns
    changed = [name for name, old in _DEFAULTS.items() if not _same(now[name], old)]
    if changed and (any(_SHOWN) or cell.result is not None):
        yours = ", ".join(f"{name} = {now[name]!r:.60}" for name in changed)
        theirs = ", ".join(f"{name} = {_DEFAULTS[name]!r}" for name in changed)
        note = f"This result is for {yours}. The text and captions describe {theirs}."
        style = "border-left: 4px solid #E69F00; padding: 0.3em 0.8em"
        html = f'<div class="mathjax_ignore" style="{style}">{escape(note)}</div>'
        display({"text/html": html, "text/plain": note}, raw=True)
    _SHOWN.clear()


def _same(value: object, default: object) -> bool:
    same = value == default  # an array, if the reader typed one
    return same if isinstance(same, bool) else repr(value) == repr(default)
