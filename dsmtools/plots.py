"""The book's figure style, and the kinds of figure that several chapters draw."""

import re
import zlib
from collections.abc import Mapping, Sequence
from itertools import cycle, product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from dsmtools._utils.output import as_text
from dsmtools.models.catalogue import CATALOGUE
from dsmtools.statistics import shortfall

# The palettes of Okabe and Ito and of Paul Tol, which colour-blind readers can tell apart.
BLUE, RED, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PINK, SKY, GREY, BLACK = "#CC79A7", "#56B4E9", "#777777", "#222222"
INDIGO, WINE, OLIVE, TEAL = "#332288", "#882255", "#999933", "#44AA99"
_PALETTE = [BLUE, RED, GREEN, ORANGE, PINK, SKY, INDIGO, WINE, OLIVE, TEAL]
_SPARE = ["#AA4499", "#CC6677", "#117733", "#661100", "#6699CC"]  # Tol's too, and no model's
# Labels that name no model of the catalogue. The longest name that a label starts with counts.
_COLOURS = {
    "sgns as published": ORANGE,
    "sgns by gensim": WINE,
    "repaired": TEAL,
    "svd": BLUE,
    "ww": GREEN,
    "wd": PINK,
    "topic": BLACK,
    "shuffled": GREY,
    "paper": BLACK,
} | {
    name.lower(): entry.colour
    for entry in CATALOGUE.values()
    for name in (entry.name, entry.class_name)
}
_DASHES, _MARKERS = ["-", "--", ":", "-."], "os^DvPX*<>"


def use_style() -> None:
    """Apply the book's Matplotlib settings."""
    style: dict[Any, Any] = {
        "axes.prop_cycle": cycler(color=_PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 11,
        "figure.constrained_layout.use": True,
        "figure.dpi": 110,
        "figure.facecolor": "white",
        "figure.figsize": (7, 3.6),
        "font.size": 10,
        "legend.fontsize": 9,
        "legend.frameon": False,
        "lines.markersize": 4.5,
        "pdf.fonttype": 42,  # TrueType, since journals refuse Type 3
        "ps.fonttype": 42,
    }
    plt.rcParams.update(style)


def colour(model: str) -> str:
    """Return the colour that a model has throughout the book.

    Examples
    --------
    >>> colour("PPMI+SVD") == colour("PPMISVD(dim=9)") != colour("SGNS")
    True
    """
    return _known(model) or _SPARE[zlib.crc32(str(model).encode()) % len(_SPARE)]


def heatmap(
    frame: pd.DataFrame,
    ax: Axes | None = None,
    *,
    title: str = "",
    digits: int | None = None,
    limits: tuple[float, float] | None = None,
    legend: str | None = None,
) -> Axes:
    """Draw a labelled matrix. Positive cells are blue, negative ones red and missing ones grey.

    Parameters
    ----------
    frame
        The matrix. Past 45 rows or columns, their labels are left out.
    ax
        Where to draw; by default, in a new figure.
    title
        The heading.
    digits
        Write each value in its cell, with this many decimal places.
    limits
        The ends of the colour scale. Give the same ones to panels that are to be compared.
    legend
        Add a colour bar with this label.
    """
    ax = ax or plt.subplots()[1]
    values = frame.to_numpy(dtype=float)
    top = np.nanmax(np.abs(values)) or 1
    low, high = limits or (-top if np.nanmin(values) < -1e-9 else 0, top)
    shades = plt.get_cmap("RdBu" if low < 0 else "Blues").with_extremes(bad="#dddddd")
    image = ax.imshow(values, cmap=shades, vmin=low, vmax=high, interpolation="nearest")
    for axis, names, other in ((ax.xaxis, frame.columns, True), (ax.yaxis, frame.index, False)):
        labels = [str(name) for name in names] if len(names) <= 45 else []
        turn = 90 if other and max(map(len, labels), default=0) > 3 else 0
        size = 9 if len(labels) <= 12 else 8 if len(labels) <= 25 else 6
        axis.set_ticks(range(len(labels)), labels, rotation=turn, size=size, parse_math=False)
    ax.tick_params(length=0)
    ax.spines[:].set(visible=True, color="#bbbbbb")
    _name(ax, title)
    if digits is not None:
        for (row, column), value in np.ndenumerate(values):
            ink = "white" if np.mean(image.to_rgba(value)[:3]) < 0.5 else BLACK
            ax.text(column, row, as_text(value, digits), ha="center", va="center", c=ink, size=8)
    if legend is not None:
        _name(ax.figure.colorbar(image, ax=ax, shrink=0.75).ax, ylabel=legend)
    return ax


def curves(
    summary: pd.DataFrame,
    x: str = "size",
    ax: Axes | None = None,
    *,
    hue: str = "model",
    style: str | None = None,
    title: str = "",
    ylabel: str = "score",
    legend: bool = True,
) -> Axes:
    """Draw the means of a table from `summarise` as lines, and its intervals as bands.

    Parameters
    ----------
    summary
        A table with the columns ``mean``, ``low`` and ``high``, and one row for each point.
    x
        The column along the horizontal axis. Corpus sizes get a logarithmic scale.
    ax
        Where to draw; by default, in a new figure.
    hue, style
        The columns that choose the colour and marker of a line, and its dashes.
    title, ylabel, legend
        The heading, the name of the score, and whether to name the lines.
    """
    ax = ax or plt.subplots()[1]
    keys = [hue] if style is None else [hue, style]
    _prepare(ax, summary, [x, *keys])
    colours = _distinct_colours(summary[hue].unique())
    markers = dict(zip(colours, cycle(_MARKERS)))
    dashes = dict(zip(summary[keys[-1]].unique(), cycle(_DASHES if style else "-")))
    for names, rows in summary.groupby(keys, sort=False):
        rows, ink = rows.sort_values(x), colours[names[0]]
        label, marker = ", ".join(map(str, names)), markers[names[0]]
        ax.plot(rows[x], rows["mean"], color=ink, ls=dashes[names[-1]], marker=marker, label=label)
        ax.fill_between(rows[x], rows["low"], rows["high"], color=ink, alpha=0.15, linewidth=0)
    _name(ax, title, x, ylabel)
    if x == "size":
        sizes = sorted(size for size in summary[x].unique() if np.isfinite(size))
        ax.set(xscale="log", xlabel="sentences in the corpus")
        ax.set_xticks(sizes, [f"{n / 1000:g}K" if n >= 1000 else f"{n:g}" for n in sizes])
        ax.minorticks_off()
    if legend:
        name_lines(ax, ax)
    return ax


def intervals(
    summary: pd.DataFrame,
    y: str = "model",
    ax: Axes | None = None,
    *,
    hue: str | None = None,
    title: str = "",
    xlabel: str = "score",
    legend: bool = True,
) -> Axes:
    """Draw each row of a table from `summarise` or `paired` as a point with its interval.

    Parameters
    ----------
    summary
        A table with the columns ``mean``, ``low`` and ``high``, and one row for each point.
    y
        The column that names the lines of the figure.
    ax
        Where to draw; by default, in a new figure.
    hue
        A column that puts several points on each line.
    title, xlabel, legend
        The heading, the name of the score, and whether to name the values of `hue`.
    """
    ax = ax or plt.subplots()[1]
    _prepare(ax, summary, [y] if hue is None else [y, hue])
    places = {name: place for place, name in enumerate(summary[y].unique())}
    colours = _distinct_colours(summary[hue or y].unique())
    for i, (name, ink) in enumerate(colours.items()):
        rows = summary[summary[hue or y] == name]
        shift = 0.6 * ((i + 0.5) / len(colours) - 0.5) if hue else 0
        heights = rows[y].map(places).astype(float) + shift
        marker = _MARKERS[i % len(_MARKERS) if hue else 0]
        ax.hlines(heights, rows["low"], rows["high"], color=ink)
        ax.plot(rows["mean"], heights, marker, color=ink, label=str(name))
    ax.set_yticks(range(len(places)), [str(name) for name in places], parse_math=False)
    ax.set_ylim(len(places) - 0.5, -0.5)
    _name(ax, title, xlabel)
    ax.grid(axis="x", color="#eeeeee")
    if hue and legend:
        name_lines(ax, ax)
    return ax


def word_map(
    points: pd.DataFrame,
    ax: Axes | None = None,
    *,
    groups: Mapping[str, Sequence[str]] | None = None,
    title: str = "",
) -> Axes:
    """Draw words as points, with each label moved clear of the others.

    Parameters
    ----------
    points
        A row for each word, whose first two columns are its coordinates.
    ax
        Where to draw; by default, in a new figure. Make all panels before drawing in any.
    groups
        Named lists of words, which share a colour and a marker. Call ``legend`` to name them.
    title
        The heading.
    """
    ax = ax or plt.subplots()[1]
    xy = points.iloc[:, :2].astype(float)
    inks = dict.fromkeys(xy.index, BLACK)
    styles = zip(cycle([INDIGO, GREEN, WINE, ORANGE, SKY, GREY]), cycle(_MARKERS[:6]))
    for name, words in (groups or {"words": list(xy.index)}).items():
        ink, marker = next(styles)
        x, y = xy.loc[list(words)].to_numpy().T
        ax.scatter(x, y, c=ink, marker=marker, s=22, label=str(name).replace("$", r"\$"))
        inks.update(dict.fromkeys(words, ink))
    _name(ax, title, *map(str, xy.columns))
    ax.margins(0.2)
    ax.figure.canvas.draw()  # Labels are placed in pixels, so the layout must be settled.
    pixels = ax.transData.transform(xy.to_numpy())
    taken = [Bbox.from_bounds(x - 4, y - 4, 8, 8) for x, y in pixels]
    for word, point, pixel in zip(xy.index, xy.to_numpy(), pixels, strict=True):
        label = ax.text(0, 0, str(word), size=8.5, c=inks[word], parse_math=False, in_layout=False)
        box = _free_place(pixel, label.get_window_extent().padded(1), taken, ax.bbox)
        taken.append(box)
        centre, edge = ax.transData.inverted().transform(
            [box.get_points().mean(axis=0), np.clip(pixel, box.p0, box.p1)]
        )
        label.set(position=centre, ha="center", va="center")
        ax.plot(*np.transpose([point, edge]), c="#aaaaaa", lw=0.5, scalex=False, scaley=False)
    return ax


def _free_place(point: Any, label: Bbox, taken: list[Bbox], frame: Bbox) -> Bbox:
    """Return the nearest box of the label's size that lies in the frame and covers nothing."""
    size, boxes = np.array(label.size), []
    for distance, angle in product(range(6, 90, 6), np.radians(range(0, 360, 30))):
        direction = np.array([np.cos(angle), np.sin(angle)])
        corner = point + direction * (distance + size / 2) - size / 2
        boxes.append(box := Bbox([corner, corner + size]))
        if frame.count_contains(box.corners()) == 4 and not box.count_overlaps(taken):
            return box
    return boxes[0]


def _known(name: object) -> str | None:
    text = str(name).lower()
    starts = [start for start in _COLOURS if re.match(rf"{re.escape(start)}(?![a-z])", text)]
    return _COLOURS[max(starts, key=len)] if starts else None


def _name(ax: Axes, title: str = "", xlabel: str | None = None, ylabel: str | None = None) -> None:
    """Write the headings as given. Matplotlib would read what is between dollars as maths."""
    for write, text in (ax.set_title, title), (ax.set_xlabel, xlabel), (ax.set_ylabel, ylabel):
        if text is not None:
            write(text, parse_math="$" not in str(text))


def name_lines(where: Axes | Figure, ax: Axes, **options: Any) -> None:
    """Add a legend of the lines of `ax`. Matplotlib would hide `_a` and read `$a$` as maths."""
    lines = [x for x in ax.lines if not re.fullmatch(r"_(child\d+|nolegend_)", str(x.get_label()))]
    others = [x for x in ax.get_legend_handles_labels()[0] if x not in lines]
    legend = where.legend(lines + others, [""] * len(lines + others), **options)
    for text, line in zip(legend.get_texts(), lines + others, strict=True):
        text.set(text=line.get_label(), parse_math=False)


def _distinct_colours(names: Any) -> dict[Any, str]:
    """Give each model its own colour, and every other name one that is still free."""
    owners = {_known(name): name for name in reversed(list(names))}
    fixed = {name: ink for ink, name in owners.items() if ink}
    if not fixed:
        return dict(zip(names, cycle(_PALETTE)))
    # Beside a named model, a stranger takes the spare colour that is least like any in use.
    for name in (name for name in names if name not in fixed):
        inks = [ink for ink in _SPARE if ink not in fixed.values()] or _PALETTE
        gaps = np.array([*map(to_rgb, inks)])[:, None] - [*map(to_rgb, fixed.values())]
        fixed[name] = inks[np.linalg.norm(gaps, axis=2).min(axis=1).argmax()]
    return {name: fixed[name] for name in names}


def _prepare(ax: Axes, summary: pd.DataFrame, keys: list[str]) -> None:
    """Check that each point has one row, and say on the figure if coverage falls short."""
    if absent := [name for name in [*keys, "mean", "low", "high"] if name not in summary]:
        raise ValueError(f"the table has no column {absent[0]!r}; pass the result of summarise")
    if summary.duplicated(keys).any():
        raise ValueError(
            f"several rows share their {' and '.join(keys)}: select one task, measure and setting"
        )
    if note := shortfall(summary, keys):
        ax.text(0.99, 0.01, note, transform=ax.transAxes, ha="right", va="bottom", size=8, c=GREY)
