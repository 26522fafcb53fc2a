"""Put the notebook edition and a wheel on the site, and point the site's buttons at them."""

import os
import shutil
from pathlib import Path
from typing import Any

from docutils import nodes
from hatchling.builders.wheel import WheelBuilder
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util import logging
from sphinx.util.docutils import SphinxDirective

from dsmtools.book.sources import BOOK
from dsmtools.tools.edition.folder import write_edition
from dsmtools.tools.edition.pages import Index, Page

FOLDER = "_downloads"
NOTEBOOKS = f"{FOLDER}/dsm-notebooks"
INSTRUCTIONS = "docs/install"


def site_address(configured: str) -> str:
    """Return ``html.baseurl`` or, under GitHub Actions, the address that GitHub Pages gives."""
    owner, _, name = os.environ.get("GITHUB_REPOSITORY", "").partition("/")
    if configured or not name:
        return configured
    host = f"{owner.lower()}.github.io"
    return f"https://{host}/{'' if name.lower() == host else name}"


def write_wheel(app: Sphinx) -> None:
    """Write the wheel, in place of any earlier one."""
    folder = Path(app.outdir, FOLDER)
    for wheel in folder.glob("*.whl"):
        wheel.unlink()
    list(WheelBuilder(str(BOOK)).build(directory=str(folder), versions=["standard"]))


def write_notebooks(app: Sphinx, env: BuildEnvironment) -> None:
    """Write the notebooks and a zip of them, in place of any earlier ones."""
    folder, notebooks = Path(app.outdir, FOLDER), Path(app.outdir, NOTEBOOKS)
    shutil.rmtree(notebooks, ignore_errors=True)
    try:
        write_edition(notebooks, Path(app.srcdir), site_address(app.config.html_baseurl))
        shutil.make_archive(str(notebooks), "zip", folder, notebooks.name)
    except ValueError as error:  # let the build go on to report any other faults
        logging.getLogger(__name__).warning("no notebook edition: %s", error)


def compare_numbers(app: Sphinx, env: BuildEnvironment) -> None:
    """Warn of a figure, exercise or equation that the two editions number differently."""
    if not Path(app.outdir, NOTEBOOKS).exists():
        return
    equations = env.domaindata["math"]["objects"]
    for label, target in Index(Path(app.srcdir)).labels.items():
        if target.number:
            kind = {"Equation": "displaymath"}.get(target.kind, target.kind.lower())
            key = nodes.make_id(f"equation-{label}" if label in equations else label)
            parts = env.toc_fignumbers.get(target.page, {}).get(kind, {}).get(key, ())
            if (number := ".".join(map(str, parts))) != target.number:
                message = "%s is %r on the site, but %r in the notebooks"
                logging.getLogger(__name__).warning(message, label, number, target.number)


class Downloads(SphinxDirective):
    """Links to the wheel and the zip. ``static/wheel_address.js`` finds the first by its class."""

    def run(self) -> list[nodes.Node]:
        """Return the list of links."""
        root = "../" * self.env.docname.count("/")
        (wheel,) = Path(self.env.app.outdir, FOLDER).glob("*.whl")
        links = (
            f'<ul><li><a class="wheel" href="{root}{FOLDER}/{wheel.name}">{wheel.name}</a>, '
            f'the wheel: the package, ready for pip</li><li><a href="{root}{NOTEBOOKS}.zip">'
            f"{Path(NOTEBOOKS).name}.zip</a>: all the notebooks</li></ul>"
        )
        self.env.note_reread()  # the wheel's name changes with the version
        return [nodes.raw("", links, format="html")]


def redirect_buttons(
    app: Sphinx, page: str, template: str, context: dict[str, Any], doctree: object
) -> None:
    """Make a chapter's download and launch buttons give the edition, not the source."""
    groups = {group.get("label"): group for group in context.get("header_buttons", [])}
    if context.get("page_source_suffix") != ".ipynb" or "download-buttons" not in groups:
        return
    file, pathto = Page(page, []).file, context["pathto"]
    for button in groups.get("launch-buttons", {}).get("buttons", []):
        button["url"] = button["url"].replace(f"/{page}.ipynb", f"/{file}")  # see postBuild
    others = [button for button in groups["download-buttons"]["buttons"] if "url" not in button]
    groups["download-buttons"]["buttons"] = [
        {"type": "link", "text": text, "icon": f"fas fa-{icon}", "url": url, "label": label}
        for text, icon, url, label in [
            ("This notebook", "code", pathto(f"{NOTEBOOKS}/{file}", 1), "download-source-button"),
            ("All notebooks", "file-zipper", pathto(f"{NOTEBOOKS}.zip", 1), "download-all"),
            ("How to run them", "circle-question", pathto(INSTRUCTIONS), "how-to-run"),
        ]
    ] + others


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.add_directive("downloads", Downloads)
    app.connect("builder-inited", write_wheel)
    app.connect("env-updated", write_notebooks)  # any sooner, and kernels would inherit its memory
    app.connect("env-check-consistency", compare_numbers)
    app.connect("html-page-context", redirect_buttons, priority=600)  # after the theme's
    return {"parallel_read_safe": True, "parallel_write_safe": True}
