"""The conventions that every chapter keeps. nbval checks what the chapters compute."""

import ast
import re
from pathlib import Path

import nbformat
import pytest
from sphinx_external_toc.parsing import parse_toc_yaml

from dsmtools import _parameters
from dsmtools.interactive import MIME_TYPE

ROOT = Path(__file__).parents[1]
CHAPTERS = sorted(ROOT.glob("chapters/*.ipynb"))

pytestmark = pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)


@pytest.fixture
def notebook(path):
    return nbformat.read(path, as_version=4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def names_read(node):
    """Yield the variables that code reads, leaving out the test for default settings."""
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
        yield node.id
    match node:
        case ast.keyword("at_defaults") | ast.Assign([ast.Name("at_defaults")]):
            return
    for child in ast.iter_child_nodes(node):
        yield from names_read(child)


def test_is_in_the_table_of_contents(path):
    assert f"chapters/{path.stem}" in parse_toc_yaml(ROOT / "_toc.yml")


def test_uses_the_python3_kernel(notebook):
    assert notebook.metadata.kernelspec.name == "python3"


def test_every_parameter_is_used(notebook):
    cells = code_cells(notebook)
    tagged = [cell for cell in cells if "parameters" in cell.metadata.get("tags", [])]
    assert len(tagged) == 1, "one cell must be tagged `parameters`"
    names = set(_parameters.defaults(notebook))
    assert names, "the parameters cell is empty"
    code = "\n".join(cell.source for cell in cells if cell is not tagged[0])
    assert names - set(names_read(ast.parse(code))) == set()


def test_every_cell_has_been_run_in_order(notebook):
    counts = [cell.execution_count for cell in code_cells(notebook)]
    assert counts == list(range(1, len(counts) + 1)), "run `make refresh`"


def test_no_cell_hides_its_result_with_a_semicolon(notebook):
    for cell in code_cells(notebook):
        assert not cell.source.rstrip().endswith(";"), "nbval would see it: use `plt.show()`"


def test_no_cell_shows_an_error_or_a_warning(notebook):
    for cell in code_cells(notebook):
        for output in cell.outputs:
            assert output.output_type != "error", cell.source
            assert output.get("name") != "stderr", output.text


def test_every_figure_has_alt_text_and_a_caption(notebook):
    for cell in code_cells(notebook):
        shown = [o.data for o in cell.outputs if "data" in o and "scrapbook" not in o.metadata]
        images = [data for data in shown if any(kind.startswith("image/") for kind in data)]
        charts = [data[MIME_TYPE] for data in shown if MIME_TYPE in data]
        if not images and not charts:
            continue
        options = cell.metadata.get("mystnb", {})
        alt = options.get("image", {}).get("alt") if images else charts[0].get("description")
        assert alt, f"no alt text:\n{cell.source}"
        assert options.get("figure", {}).get("caption"), f"no caption:\n{cell.source}"
        assert len(shown) == 1, f"each output would get the caption:\n{cell.source}"


def test_ends_on_a_summary_and_three_solved_exercises(notebook):
    text = "\n".join(c.source if c.cell_type == "markdown" else "<code>" for c in notebook.cells)
    summary = re.search(r"^## Summary", text, re.MULTILINE)
    assert summary, "no `## Summary`"
    ending = text[summary.end() :]
    exercises = re.findall(r"\{exercise(?:-start)?\}.*\n(?::.*\n)*?:label: *(\S+)", ending)
    solutions = dict(re.findall(r"\{solution-start\} *(\S+)(.*?)\{solution-end\}", ending, re.S))
    assert len(exercises) == 3
    assert list(solutions) == exercises
    for label, solution in solutions.items():
        assert ":class: dropdown" in solution, f"the solution to {label} is not folded away"
        assert "<code>" in solution, f"the solution to {label} runs no code"
