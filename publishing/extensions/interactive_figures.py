"""Draw the charts of `dsmtools.interactive` on the static site, with no CDN."""

import html
import json
from pathlib import Path
from typing import Any

import vl_convert
from docutils import nodes
from myst_nb.core.render import MimeData, NbElementRenderer, load_mime_renders
from sphinx.application import Sphinx
from sphinx.config import Config

from dsmtools.book.interactive import MIME_TYPE

VEGA_LITE = "5.21"  # JupyterLab's major version, so that a chart that works here works there
START = '<div class="interactive-figure"'


class ChartRenderer:
    """A MyST-NB plug-in that turns a chart into a box holding its specification."""

    @staticmethod
    def handle_mime(
        renderer: NbElementRenderer, data: MimeData, inline: bool
    ) -> list[nodes.Element] | None:
        """Render a chart, and decline every other output."""
        if data.mime_type != MIME_TYPE:
            return None
        spec: Any = data.content
        label = html.escape(spec.get("description", ""))
        text = json.dumps(spec, separators=(",", ":")).replace("<", "\\u003c")
        box = (
            f'{START} role="group" aria-label="{label}">'
            f'<script type="application/json">{text}</script><noscript>{label}</noscript></div>'
        )
        return [nodes.raw("", box, format="html")]


def prefer_charts(app: Sphinx, config: Config) -> None:
    """Rank a chart above its alt text."""
    config.nb_mime_priority_overrides = [*config.nb_mime_priority_overrides, ("html", MIME_TYPE, 1)]


def add_scripts(app: Sphinx, page: str, template: str, context: dict, doctree: object) -> None:
    """Load Vega only on pages that have a chart."""
    if START in context.get("body", ""):
        app.add_js_file("interactive-figures.js", loading_method="defer")


def write_scripts(app: Sphinx, env: object) -> None:
    """Write Vega, followed by the code that draws the charts."""
    static = Path(app.outdir, "_static")
    static.mkdir(parents=True, exist_ok=True)
    draw = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    bundle = vl_convert.javascript_bundle(vl_version=VEGA_LITE)  # type: ignore[call-arg]
    (static / "interactive-figures.js").write_text(
        f"(() => {{\n{bundle}\n}})();\n{draw}", encoding="utf-8"
    )


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    # MyST-NB caches this list. An entry point would do the same, but tie the wheel to the book.
    load_mime_renders().append(ChartRenderer())
    app.connect("config-inited", prefer_charts)
    app.connect("env-updated", write_scripts)  # any sooner, and kernels would inherit its memory
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
