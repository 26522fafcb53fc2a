"""Open every page of the built site in Chromium, at desktop and phone width, and list faults."""

import argparse
import os
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from playwright.sync_api import BrowserContext, ConsoleMessage, Route, sync_playwright

WIDTHS = {"desktop": 1400, "phone": 375}
FOLDER = "/book/"  # as on GitHub Pages, where a link that starts with / misses the site
HARMLESS = "'THEBE_JS_URL' has already been declared"  # Jupyter Book adds this script twice
INSPECT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")


def find_browser() -> str | None:
    """Return the browser named by ``CHROMIUM``, or else the first one on the path."""
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, names)), None)


def check_site(site: Path) -> list[str]:
    """Return one line for each fault, naming its page."""
    found = (path.relative_to(site) for path in site.rglob("*.html"))
    pages = sorted(path.as_posix() for path in found if not path.parts[0].startswith("_"))
    if not pages:
        raise ValueError(f"there are no pages in {site}; run `make book` first")
    if not (executable := find_browser()):
        raise ValueError("Chromium is not on the path; install it, or set CHROMIUM to its path")
    faults: list[str] = []
    reports = {}
    with _serve(site) as base, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=["--disable-quic"])
        for label, width in WIDTHS.items():
            context = browser.new_context(viewport={"width": width, "height": 900})
            for page in pages:
                redirects = b'http-equiv="refresh"' in (site / page).read_bytes().lower()
                reports[page] = _visit(context, base, page, redirects)
                faults += [f"{page} ({label}): {fault}" for fault in reports[page]["faults"]]
            context.close()
    for page, report in reports.items():
        for link in report["links"]:
            if _is_broken(link, base, site, reports):
                faults.append(f"{page}: broken link: {link.removeprefix(base)}")
    return list(dict.fromkeys(faults))


def _visit(context: BrowserContext, base: str, name: str, redirects: bool) -> dict[str, Any]:
    """Load one page with outside requests blocked, and inspect it."""
    faults = []

    def block(route: Route) -> None:
        faults.append(f"outside request: {route.request.url}")
        route.abort()

    def log(message: ConsoleMessage) -> None:
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(f"script error: {message.text}")

    page = context.new_page()
    page.set_default_timeout(120_000)
    page.route(lambda url: urlsplit(url).netloc != urlsplit(base).netloc, block)
    page.on("console", log)
    page.on("pageerror", lambda error: faults.append(f"script error: {error.message}"))
    page.on(
        "response", lambda r: faults.append(f"missing file: {r.url}") if r.status > 399 else None
    )
    page.goto(base + quote(name))
    if redirects:
        page.wait_for_url(lambda url: url != base + quote(name))
    report: dict[str, Any] = page.evaluate(INSPECT)
    page.close()
    report["faults"] += [fault for fault in faults if HARMLESS not in fault]
    return report


def _is_broken(link: str, base: str, site: Path, reports: dict[str, dict[str, Any]]) -> bool:
    parts = urlsplit(link)
    if parts.netloc != urlsplit(base).netloc:
        return False
    target = unquote(parts.path).removeprefix(FOLDER)
    if not target or target.endswith("/"):
        target += "index.html"
    if not link.startswith(base) or not (site / target).is_file():
        return True
    fragment = unquote(parts.fragment)
    return bool(fragment) and target in reports and fragment not in reports[target]["ids"]


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path: str) -> str:
        inside = path.startswith(FOLDER)
        return super().translate_path(path.removeprefix(FOLDER)) if inside else ""

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextmanager
def _serve(site: Path) -> Iterator[str]:
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=str(site))) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{FOLDER}"
        finally:
            server.shutdown()


def main() -> int:
    """Check the site named on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", type=Path)
    try:
        faults = check_site(parser.parse_args().site)
    except ValueError as error:
        parser.error(str(error))
    print(*faults, f"Faults: {len(faults)}", sep="\n")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
