"""The lab's report, and its two figures, which are drawn from a table from `summarise`."""

import base64
import io
import os
import platform
import shlex
from collections.abc import Callable, Iterator, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import jinja2
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dsmtools import plots
from dsmtools._utils.output import TABLES_VARIABLE, as_text, listed
from dsmtools.book.lab.analysis import FILE, MARGIN, with_verdicts
from dsmtools.evaluation.tasks import Task
from dsmtools.io.export import to_csv
from dsmtools.languages.grammar import Grammar
from dsmtools.statistics import pick

_LIBRARIES = ("dsmtools", "numpy", "scipy", "pandas", "numba", "matplotlib")


def save_report(file: str, settings: Mapping[str, Any], tables: Mapping[str, pd.DataFrame]) -> None:
    """Under ``dsmtools lab``, write the tables and the report on the grammar in `file`."""
    if not (folder := os.environ.get(TABLES_VARIABLE)):
        return
    for name, table in tables.items():
        to_csv(table, Path(folder, f"{name}.csv"))
    grammar, name = Grammar.read(file), Path(file).name
    flags = [
        f"--{key}={','.join(map(str, value)) if isinstance(value, list) else value}"
        for key, value in settings.items()
        if value != []
    ]
    pages = jinja2.Environment(
        loader=jinja2.PackageLoader("dsmtools.book.lab", ""),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
    )
    pages.filters |= {"number": _number, "listed": _listed}
    page = pages.get_template("report.html").render(
        name=name,
        source=Path(file).read_text("utf-8-sig"),
        grammar=grammar,
        pairs={task.name: task.counts for task in Task.all_for(grammar)},
        settings=settings,
        command=shlex.join(["dsmtools", "lab", f"./{name}" if name[0] == "-" else name, *flags]),
        versions={"Python": platform.python_version()} | {x: version(x) for x in _LIBRARIES},
        images={
            "comparison": _png(draw_comparison, tables["summary"]),
            "curves": _png(draw_curves, tables["summary"], tables.get("infinite_data")),
        },
        design=tables["design"],
        coverage=tables["scores"].groupby("size")["coverage"].mean().iloc[-1],
        summary=tables["summary"].to_dict("records"),
        differences=with_verdicts(tables["differences"]).to_dict("records"),
        overall=tables["overall"].to_dict("records"),
        headline=headline(tables["overall"]),
        files=[found[1] for found in map(FILE.fullmatch, settings["also"]) if found],
        margin=MARGIN,
    )
    Path(folder, "report.html").write_text(page, encoding="utf-8")


def headline(overall: pd.DataFrame) -> str:
    """Say which model leads on the largest corpora, if one is clearly ahead of every other."""
    rows = overall[overall["size"] == overall["size"].max()]
    top, close = rows.iloc[0], rows[rows["verdict"].isin(["level", "unclear"])]["model"]
    score = f"mean AUC over the tasks ({_number(top['mean'])})"
    start = f"At {_number(top['size'])} sentences,"
    if close.empty:
        return f"{start} {top['model']} leads overall: its {score} is above every other model's."
    return (
        f"{start} no model clearly leads overall. {top['model']} has the highest {score}, "
        f"but is not clearly ahead of {' or '.join(close)}."
    )


def _png(draw: Callable[..., None], *tables: object) -> str:
    draw(figure := Figure(), *tables)
    figure.savefig(file := io.BytesIO(), format="png")
    return base64.b64encode(file.getvalue()).decode()


def _number(value: float, digits: int = 2) -> str:
    return as_text(value, digits, separator=",").replace("-", "−")


def _listed(values: Any) -> str:
    return listed(_number(x) if isinstance(x, int) else f"{x:g}" for x in values)


def draw_comparison(figure: Figure, summary: pd.DataFrame) -> None:
    """Draw each model's scores on the largest corpora, and on the same corpora shuffled."""
    largest = pick(summary, size=summary["size"].max()).sort_values("model")
    height = 0.9 + 0.27 * largest["model"].nunique()
    for ax, label, cell in _panels(figure, summary, height, sharey=True):
        real, floor = (pick(largest, shuffled=x, **cell) for x in (False, True))
        plots.intervals(real, ax=ax, title=cell["task"], xlabel=label)
        below = np.arange(len(floor)) + 0.25
        ax.hlines(below, floor["low"], floor["high"], color=plots.GREY, linewidth=1)
        crosses = ax.plot(floor["mean"], below, "x", color=plots.GREY, ms=5)
        chance = ax.axvline(0.5 if label == "AUC" else 0, color="grey", linestyle=":")
    names = ["shuffled text", "chance"]
    figure.legend([*crosses, chance], names, loc="outside upper right", ncols=2)


def draw_curves(figure: Figure, summary: pd.DataFrame, limits: pd.DataFrame | None = None) -> None:
    """Draw scores against corpus size, with PPMI+SVD's `limits` at infinite data."""
    for ax, label, cell in _panels(figure, summary, 2.1):
        rows = pick(summary, shuffled=False, **cell).sort_values("model")
        plots.curves(rows, ax=ax, title=cell["task"], ylabel=label, legend=False)
        if limits is not None:
            limit, ink = pick(limits, **cell)["value"].item(), plots.colour("PPMI+SVD")
            ax.axhline(limit, color=ink, linestyle=":", label="PPMI+SVD, infinite data")
    plots.name_lines(figure, ax, loc="outside upper center", ncols=3)


def _panels(
    figure: Figure, summary: pd.DataFrame, height: float, **options: Any
) -> Iterator[tuple[Axes, str, dict[str, str]]]:
    """Yield the axes for each task and measure, with its label and the rows to pick."""
    tasks = [x for x in ("paradigmatic", "syntagmatic", "generalisation") if x in set(summary.task)]
    figure.set_size_inches(6.2, 0.5 + height * len(tasks))
    figure.set_layout_engine("constrained", hspace=0.08)
    rows = figure.subplots(len(tasks), 2, squeeze=False, **options)
    for row, task in zip(rows, tasks, strict=True):
        for ax, label in zip(row, ["gap", "AUC"], strict=True):
            yield ax, label, {"task": task, "measure": label.lower()}
