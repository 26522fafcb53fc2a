"""The check in JupyterLab finds one planted fault of each kind, and nothing else."""

import base64
import io

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook, new_output
from PIL import Image

from dsmtools.book.interactive import MIME_TYPE
from dsmtools.tools.edition.text import folded
from publishing.checks.edition_check import check_edition
from publishing.checks.site import find_browser
from tests.helpers.books import code

pytestmark = pytest.mark.skipif(not find_browser(), reason="needs Chromium")

SOLUTION = folded("Solution to Exercise 1.1", "```python\n1\n```")
CHART = {"mark": "bar", "data": {"values": [{"a": 1}]}, "encoding": {"x": {"field": "a"}}}


def clear_picture():
    Image.new("RGBA", (9, 9)).save(file := io.BytesIO(), "png")
    return base64.b64encode(file.getvalue()).decode()


PLANTED = {
    "(Light): raw markup: {glue:text}": "{glue:text}`size` words",
    "(Light): raw markup: bad mathematics in Twice": "Twice $x^1^2$",
    "(Light): raw markup: bad mathematics in Unknown": r"Unknown $\nosuch$",
    "(Light): dead link: gone.ipynb": "[a](gone.ipynb)",
    "(Light): dead link: a.ipynb#gone": "[a](#gone)",
    # The file has this anchor, so only a click can tell.
    "(Light): dead link: a.ipynb#lost-one": '[a](#lost-one) <!-- <a id="lost-one"></a> -->',
    "(after Run All): open solution": (
        f"**Exercise 1.1 (A)**\n\n{SOLUTION.replace('<details', '<details open')}"
    ),
    "(Dark): illegible figure: no ground": code(
        "", new_output("display_data", {"image/png": clear_picture()})
    ),
    "(Dark): illegible figure: a chart": code(
        "", new_output("display_data", {MIME_TYPE: CHART, "text/plain": "A bar"})
    ),
    "(after Run All): error: ZeroDivisionError": code("1 / 0"),
    "(after Run All): there is no slider": "Prose",
}


def test_each_fault_is_found_and_no_other(tmp_path):
    cells = [new_markdown_cell(x) if isinstance(x, str) else x for x in PLANTED.values()]
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": kernel}), tmp_path / "a.ipynb")
    found = check_edition(tmp_path, ["a.ipynb"], "a.ipynb", patience=1)
    assert [fault for fault in PLANTED if not any(fault in line for line in found)] == []
    kinds = [fault.partition("): ")[2] for fault in PLANTED]
    assert [line for line in found if not any(kind in line for kind in kinds)] == []
