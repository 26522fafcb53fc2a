"""Make students' copies of a solution notebook, with nbgrader."""

import copy
import hmac
import re
import secrets
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode, v4
from nbgrader import preprocessors
from nbgrader.utils import is_grade, is_solution

from dsmtools._utils import progress_bar
from dsmtools._utils.files import check_folder
from dsmtools.book.params import read_notebook
from dsmtools.tools.grading.course import Course, Key, create, find_assignment
from dsmtools.tools.grading.roster import fold
from dsmtools.tools.grading.submissions import OWNER_LINE

ANSWER_TAG = "mystery-answer"  # marks the cell in which a language's categories are typed
DRAW_TAG = "draw"  # marks the cell that makes each student's data
FORM = "form"  # the cell with which a student checks the mystery's answer
MIN_SECRET = 16
PASSED = re.compile(r"\n\n_passed_\w+ = True  # for the last cell$")
_SUMMARY = """\
# This cell says which checks have not passed. Validate reads it, so keep just one copy of it.
_failed = [name for name in {} if f"_passed_{{name}}" not in globals()]
assert not _failed, "unanswered, or failing its check: " + ", ".join(_failed)"""


def hand_out(
    course: Course, assignment: str, students: Sequence[Key], secret_file: Path | None
) -> None:
    """Give a copy to each student who has none. No existing file is changed."""
    check_folder(course.handouts)
    solution = read_notebook(find_assignment(assignment))
    if course.solution.exists():
        first = course.read_solution()
        if [cell.source for cell in first.cells] != [cell.source for cell in solution.cells]:
            warnings.warn(
                f"{course.name} has changed since it was first handed out; using {course.solution}",
                stacklevel=2,
            )
        solution = first
    blank = student_copy(solution)
    keys = {fold(key.id): key for key in course.read_keys()}
    known_as = {fold(alias): key.id for key in keys.values() for alias in key.aliases}
    for name in (student.id for student in students):
        if fold(name) not in keys and (other := known_as.get(fold(name))):
            raise ValueError(
                f"{name!r} already has a copy, as {other!r}; "
                "name the roster's column of those ids with --column"
            )
        if (earlier := keys.get(fold(name))) and earlier.id != name:
            raise ValueError(f"the id {name!r} differs only in case from {earlier.id!r}")
    draw = _drawing(solution)
    course.secret.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    secret = _secret(course, secret_file) if draw else b""
    create(course.solution, nbformat.writes(solution))
    for student in progress_bar("Handing out", students, unit=" students"):
        key = keys.get(fold(student.id), student)
        if draw and key is student:
            key = replace(key, **draw(partial(_seed, secret, key.id)))
        course.add(key)  # first, so that no copy is ever without its key
        for name, text in {f"{course.name}.ipynb": _signed(blank, key.id), **key.data}.items():
            create(course.handouts / key.id / name, text)


def student_copy(solution: NotebookNode) -> NotebookNode:
    """Remove the solutions, hidden tests, marking schemes and outputs, as nbgrader does."""
    notebook = copy.deepcopy(solution)
    notebook.cells = [cell for cell in notebook.cells if not tagged(cell, DRAW_TAG)]
    steps = [
        preprocessors.CheckCellMetadata(),
        preprocessors.LockCells(),
        preprocessors.ClearSolutions(),
        preprocessors.ClearOutput(),
        preprocessors.ClearHiddenTests(),
        preprocessors.ClearMarkScheme(),
    ]
    try:
        for step in steps:
            notebook, _ = step.preprocess(notebook, {})
    except (RuntimeError, nbformat.ValidationError) as error:
        raise ValueError(f"nbgrader cannot use the notebook: {error}") from None
    if not any(map(is_grade, notebook.cells)):
        raise ValueError("the notebook has no cell that nbgrader would grade")
    _gather_checks(notebook)
    return notebook


def tagged(cell: NotebookNode, tag: str) -> bool:
    """Tell whether a cell of a solution notebook has a tag."""
    return tag in cell.metadata.get("tags", [])


def _gather_checks(notebook: NotebookNode) -> None:
    """Leave one cell for Validate, which crashes if a student duplicates any cell that it knows."""
    names = []
    for cell in (cell for cell in notebook.cells if "nbgrader" in cell.metadata):
        name = re.sub(r"\W", "_", cell.metadata.nbgrader.get("grade_id", ""), flags=re.ASCII)
        check = is_grade(cell) or name == FORM or name.endswith("_check")
        if check and cell.cell_type == "code" and not is_solution(cell):
            names.append(name)
            cell.source = f"{cell.source.rstrip()}\n\n_passed_{name} = True  # for the last cell"
        cell.metadata.nbgrader.update(grade=False, solution=False, locked=False, task=False)
    flags = {"grade": True, "solution": False, "locked": True, "points": 1, "schema_version": 3}
    labels = {"nbgrader": flags | {"grade_id": "validate"}, "editable": False, "deletable": False}
    if names:
        v4.upgrade(notebook)  # to a format in which cells have ids
        notebook.cells += [v4.new_code_cell(_SUMMARY.format(names), id="all", metadata=labels)]


def _signed(blank: NotebookNode, student: str) -> str:
    """Record whose copy this is: in the metadata, and in the text, which every editor keeps."""
    notebook = copy.deepcopy(blank)
    notebook.metadata["dsmtools"] = {"student": student}
    first = notebook.cells[0]
    if first.cell_type == "markdown" and "nbgrader" not in first.metadata:
        first.source += "\n\n" + OWNER_LINE.format(student)
    return nbformat.writes(notebook)


def _secret(course: Course, file: Path | None) -> bytes:
    if file is None:
        create(file := course.secret, secrets.token_hex(32) + "\n")
    secret = file.read_bytes().removeprefix(b"\xef\xbb\xbf").strip()
    if len(secret) < MIN_SECRET:
        raise ValueError(f"the secret in {file} could be guessed; use {MIN_SECRET} bytes or more")
    return secret


def _drawing(solution: NotebookNode) -> Callable[..., dict[str, Any]] | None:
    """Return the notebook's function `draw`. A mystery that has none takes the book's."""
    cells = [cell for cell in solution.cells if tagged(cell, DRAW_TAG)]
    if not cells and any(tagged(cell, ANSWER_TAG) for cell in solution.cells):
        cells = [x for x in read_notebook(find_assignment("mystery")).cells if tagged(x, DRAW_TAG)]
    names: dict[str, Any] = {}
    exec("\n".join(cell.source for cell in cells), names)
    if cells and "draw" not in names:
        raise ValueError(f"the cell tagged {DRAW_TAG} must define draw(seed)")
    return names.get("draw")


def _seed(secret: bytes, student: str, purpose: str) -> int:
    return int.from_bytes(hmac.digest(secret, f"{purpose}:{student}".encode(), "sha256"))
