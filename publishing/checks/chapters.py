"""The conditions under which tests, builds and refreshes run the chapters."""

import atexit
import os
import re
import shutil
import tempfile
from pathlib import Path

from dsmtools._utils.output import CHECKS_VARIABLE, SHARED_VARIABLE
from dsmtools.neural.pretrained.hub import BOOK_MODELS, cached


def enforce_checks() -> None:
    """Make kernels that start from now on fail on a false claim, and share their experiments."""
    os.environ[CHECKS_VARIABLE] = "1"
    if SHARED_VARIABLE not in os.environ:  # else this is part of a larger run
        os.environ[SHARED_VARIABLE] = tempfile.mkdtemp(prefix="dsmtools-")
        atexit.register(shutil.rmtree, os.environ[SHARED_VARIABLE], ignore_errors=True)


def solutions(chapter: Path) -> str:
    """Return the instructors' solutions to a chapter's problems, or "" if it has none."""
    path = chapter.resolve().parents[1] / "teaching" / "solutions" / f"{chapter.stem}.py"
    return path.read_text(encoding="utf-8") if path.is_file() else ""


def lacks_book_model(notebook: Path) -> bool:
    """Tell whether a notebook names, in quotes, one of the book's models that is not here."""
    text = notebook.read_text("utf-8")
    return "pretrained(" in text and any(
        re.search(rf"{Path(name).name}\\?[\"']", text) and not cached(name, commit)
        for name, commit in BOOK_MODELS.items()
    )
