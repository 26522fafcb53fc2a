"""Mark a class's submissions against the keys made at hand-out."""

import tempfile
import warnings
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dsmtools._utils import checks, progress_bar
from dsmtools._utils.files import check_output, free_name
from dsmtools.io.export import to_csv
from dsmtools.tools.grading.course import Course, Key
from dsmtools.tools.grading.marking import Scheme
from dsmtools.tools.grading.roster import Roster, fold
from dsmtools.tools.grading.sandbox import Sandbox, visible
from dsmtools.tools.grading.submissions import Submission, collect

MAX_NOTEBOOKS = 5  # of one student


class MarksFile:
    """A CSV file that moves to a new name if something else writes to it, or locks it."""

    def __init__(self, path: Path, force: bool) -> None:
        # Earlier marks are not ours to replace: the instructor adds to them.
        check_output(path, "empty, so it may hold your own marks", lambda _: False, force)
        self.path = path
        self._ours = self._content()

    def save(self, table: pd.DataFrame) -> None:
        """Write the whole table."""
        if self._content() == self._ours:
            with suppress(PermissionError):  # as when Excel has it open
                return self._write(table)
        taken, self.path = self.path, free_name(self.path)
        warnings.warn(f"{taken} is in other hands, so the marks are in {self.path}", stacklevel=2)
        return self._write(table)

    def _write(self, table: pd.DataFrame) -> None:
        to_csv(table, self.path, force=True)
        self._ours = self._content()

    def _content(self) -> bytes | None:
        return self.path.read_bytes() if self.path.exists() else None


def grade(
    course: Course, inbox: Path, roster: Roster | None, out: MarksFile, timeout: int, confined: bool
) -> None:
    """Save a row of marks and notes for each student, and one for each file that is nobody's."""
    checks.whole("timeout", timeout)
    if not (keys := [roster.name(key) if roster else key for key in course.read_keys()]):
        raise ValueError(f"the course has no keys for {course.name!r}; dsmtools handout makes them")
    for path in (course.solution, inbox):
        if any(path.resolve().is_relative_to(folder.resolve()) for folder in visible()):
            raise ValueError(f"students' code could read {path}; move it out of Python's folders")
    scheme = Scheme(course.read_solution())
    files = collect(inbox, {key.id: key.aliases for key in keys})
    if not files.keys() - {""}:
        raise ValueError(
            f"{inbox} has no submission that matches a student; name each ID.ipynb, put it "
            "in a folder ID, or give your platform's class list with --roster"
        )
    rows = [{"id": key.id, "name": key.name, "notes": "not marked yet"} for key in keys]
    rows += [{"file": x.name, "notes": "; ".join(x.notes)} for x in files.get("", [])]
    marks = [*scheme.points, "automatic", *scheme.written]
    columns = ["id", "name", "file", *marks, "notes", "comments"]
    if strays := ", ".join(file.name for file in files.get("", [])):
        warnings.warn(f"not marked, as no student matches: {strays}", stacklevel=2)
    with tempfile.TemporaryDirectory() as cache:
        sandbox = Sandbox(Path(cache), timeout, confined)
        for test, problem in scheme.rehearse(keys[0], replace(sandbox, trusted=True)).items():
            warnings.warn(f"the solution fails its own test {test} here: {problem}", stacklevel=2)
        try:
            for i, key in enumerate(progress_bar("Grading", keys, unit=" students")):
                if scheme.tests and key.id in files:  # which takes a while
                    out.save(pd.DataFrame(rows, columns=columns))
                rows[i] |= _row(files.get(key.id, []), scheme, key, course.name, sandbox)
        finally:
            out.save(pd.DataFrame(rows, columns=columns))


def _row(
    files: Sequence[Submission], scheme: Scheme, key: Key, name: str, sandbox: Sandbox
) -> dict[str, Any]:
    """Mark each of a student's notebooks, and keep the best."""
    likeliest = sorted(files, key=lambda file: name not in fold(file.name.rpartition("/")[2]))
    marked = [
        (file, *scheme.mark(file.cells or {}, key, sandbox))
        for file in [file for file in likeliest if file.cells is not None][:MAX_NOTEBOOKS]
    ]
    if not marked:
        notes = [note for file in files for note in file.notes] or ["no submission"]
        marks = dict.fromkeys(scheme.points, np.nan if files else 0.0)
        chosen = ", ".join(file.name for file in files)
    else:
        # An empty mark ranks just below a zero.
        best, marks, notes = max(marked, key=lambda x: pd.Series(x[1]).fillna(-1e-6).sum())
        sums = {file.name: sum(own.values()) for file, own, _ in marked}
        totals = {name: f"earns {total:g}" for name, total in sums.items() if not np.isnan(total)}
        others = [
            f"{file.name} {totals.get(file.name, 'was not marked')}"
            for file in files
            if file is not best and ".ipynb" in file.name.rpartition("/")[2].lower()
        ]
        several = [f"the best of several notebooks ({', '.join(others)})"] if others else []
        chosen, notes = best.name, several + best.notes + notes
    total = round(sum(marks.values()), 1)
    return {"file": chosen, **marks, "automatic": total, "notes": "; ".join(dict.fromkeys(notes))}
