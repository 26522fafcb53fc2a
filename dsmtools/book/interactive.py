"""Show an Altair chart so that it works offline, in JupyterLab and on the book's site."""

import json
import os
import re
from typing import TYPE_CHECKING

from IPython.display import display

if TYPE_CHECKING:
    import altair as alt


MIME_TYPE = "application/vnd.vegalite.v5+json"  # the newest that JupyterLab draws by itself
_HASHED = re.compile(r"data-[0-9a-f]{32}|view_[0-9a-f]{16}")
# JupyterLab takes the arrow keys to move between cells, except from an element so marked.
_KEEP_KEYS = """document.addEventListener("focusin", ({ target }) => {
  if (target.closest(".vega-bind")) target.setAttribute("data-lm-suppress-shortcuts", "true");
});"""


def show(chart: "alt.TopLevelMixin", alt_text: str, digits: int = 3) -> None:
    """Display a chart with its data inside it.

    Parameters
    ----------
    chart
        An Altair chart of at most 20,000 rows a table.
    alt_text
        What the chart shows, for readers who cannot see it.
    digits
        Decimal places kept in the data, which keeps pages small and refreshed notebooks steady.

    Examples
    --------
    >>> import altair as alt, pandas as pd
    >>> bars = alt.Chart(pd.DataFrame({"gap": [1 / 3]})).mark_bar().encode(x="gap")
    >>> show(bars, alt_text="One bar")
    {'application/vnd.vegalite.v5+json': {...[{'gap': 0.333}]...}, 'text/plain': 'One bar ...'}
    """
    import altair as alt

    if not alt_text.strip():
        raise ValueError("an interactive figure needs alt text")
    try:
        with alt.data_transformers.enable("default", max_rows=20_000):
            spec = chart.to_dict()
    except alt.MaxRowsError:
        raise ValueError("an interactive figure can hold at most 20,000 rows a table") from None
    del spec["$schema"]  # the MIME type gives the version
    spec.update(description=alt_text, background="white")
    # JupyterLab's dark theme would otherwise put white labels on that background.
    spec["usermeta"] = {"embedOptions": {"theme": ""}}
    datasets = json.loads(
        json.dumps(spec.pop("datasets", {})),
        parse_float=lambda text: round(round(float(text), 9), digits) + 0.0,  # never -0.0
    )
    # Altair names data and views by hashes that change with the last digit of any number.
    text = json.dumps(spec | {"datasets": datasets})
    for number, name in enumerate(dict.fromkeys(_HASHED.findall(text))):
        text = text.replace(name, f"part_{number}")
    # JupyterLab shows the plain text of a notebook that the reader has not run yet.
    plain = f"{alt_text} (Run the cells to draw this interactive figure.)"
    display({MIME_TYPE: json.loads(text), "text/plain": plain}, raw=True)
    if "JPY_SESSION_NAME" in os.environ:  # a Jupyter server started this kernel
        display({"application/javascript": _KEEP_KEYS, "text/plain": ""}, raw=True)
