"""Settings for the chapters, the tests and the doctests alike."""

import os
from collections import defaultdict

import pytest
from nbformat.v4 import new_code_cell
from nbval.plugin import IPyNbCell, IPyNbFile

import publishing  # noqa: F401 (it hides a slow import from kernels and commands)
from dsmtools._utils.output import CHECKS_VARIABLE
from publishing.checks.chapters import enforce_checks, lacks_book_model, solutions

# Kernels inherit this. A bar appears only on a slow machine, and nbval would count it as output.
os.environ["DSMTOOLS_PROGRESS"] = "0"
# Two processes run at a time, and threads on top of them would only compete.
os.environ.setdefault("OMP_NUM_THREADS", "1")
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
enforce_checks()

collect_ignore = ["dsmtools/book/lab/lab.ipynb"]  # it needs a grammar: tests/book/test_lab.py


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """Run the solutions to a chapter's problems as one more cell, whose output is not compared."""
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed and (code := solutions(collector.path)):
        cell = {"cell": new_code_cell(code), "cell_num": len(report.result)}
        options = defaultdict(bool, check=False)
        report.result.append(
            IPyNbCell.from_parent(collector, name="Problems", options=options, **cell)
        )
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Enforce the checks in nbval's kernels. Other tests run chapters as a reader would."""
    if item.path.suffix == ".ipynb" and lacks_book_model(item.path):
        pytest.skip("needs a pretrained model: run `dsmtools fetch`")
    os.environ[CHECKS_VARIABLE] = str(int(item.path.suffix == ".ipynb"))
