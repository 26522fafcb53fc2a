"""Rewrite roles, links and directives as Markdown, and the HTML that viewers allow in it."""

import posixpath
import re
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from markdown_it import MarkdownIt

from dsmtools.tools.edition.citations import AuthorYearStyle, short_authors
from dsmtools.tools.edition.pages import (
    Block,
    Index,
    Page,
    Target,
    glossary_entries,
    site_only,
    slug,
    split,
)

# A code span is matched as well, so that markup inside it is passed over.
_MARKUP = re.compile(
    r"(?:\{(?P<role>[\w:+-]+)\})?(?P<ticks>`+)(?P<content>.+?)(?<!`)(?P=ticks)(?!`)"
    r"|\[(?P<text>[^\[\]]*)\]\((?P<address>[^()\s:]+)\)",
    re.DOTALL,
)
_ON_SITE = "(on the book's site)"
_TITLED = re.compile(r"(.+?)\s*<([^<>]+)>")
_SPECIAL = re.compile(r"[\\`*_\[\]|~<$&]")
# Red, green and blue. A faint wash of each suits a light theme and a dark one.
_COLOURS = {
    "note": "0,114,178",
    "tip": "0,158,115",
    "warning": "213,94,0",
    "exercise": "204,121,167",
    "folded": "128,128,128",
}
ANCHOR = re.compile(r'<a id="([^"]+)"></a>')
_GAP = '<div style="height:0.6em"></div>'
_MARKDOWN = MarkdownIt("commonmark")


class Inline:
    """Turns one page's roles into plain text and ordinary links."""

    def __init__(self, index: Index, page: Page) -> None:
        self.index, self.page = index, page

    def __call__(self, text: str) -> str:
        """Rewrite a text, and refuse a role or a target that is unknown."""
        return _MARKUP.sub(self._replace, text)

    def link(self, text: str, target: Target) -> str:
        """Link to a place in the edition, or say that it is only on the site."""
        if site_only(target.page):
            return f"{text} {_ON_SITE}"
        fragment = f"#{target.anchor}" if target.anchor else ""
        # A bare anchor can miss a distant section of a chapter, so that is linked to as a cell.
        if target.page == self.page.name and fragment and (target.kind or not self.page.number):
            return f"[{text}]({fragment})"
        file = _find(self.index.pages, target.page, "page").file
        path = posixpath.relpath(f"/{file}", posixpath.dirname(f"/{self.page.file}"))
        return f"[{text}]({path}{fragment})"

    def _replace(self, match: re.Match[str]) -> str:
        if match["address"]:
            path, _, anchor = match["address"].partition("#")
            page = self.page.locate(path) if path else self.page.name
            return self.link(self(match["text"]), Target(page, anchor))
        if not match["role"]:
            return match[0]
        content = " ".join(match["content"].split())
        titled = _TITLED.fullmatch(content)
        title, name = (titled[1], titled[2]) if titled else ("", content)
        return self._role(match["role"], _escape(title), name)

    def _role(self, role: str, title: str, name: str) -> str:
        match role:
            case "glue:text":
                path, _, key = name.rpartition("::")
                page = self.page.locate(path) if path else self.page.name
                return _escape(_find(self.index.quotes, (page, key.removesuffix(":s")), "quote"))
            case "term":
                return self.link(title or name, _find(self.index.terms, name.lower(), "term"))
            case "doc":
                page = self.page.locate(name)
                text = title or site_only(page) or _find(self.index.titles, page, "page")
                return self.link(text, Target(page))
            case "ref" | "numref" | "eq":
                return self._label(role, title, _find(self.index.labels, name, "label"))
            case "cite:t":
                return "; ".join(self._cite(key, "{} ({})") for key in name.split(","))
            case "cite:p":
                return f"({'; '.join(self._cite(key, '{}, {}') for key in name.split(','))})"
            case "download" | "play":
                return f"{title or name} {_ON_SITE}"
            case _ if role.startswith("py:"):
                short = name.rpartition(".")[2] if name.startswith("~") else name
                return title or f"`{short}`"
        raise ValueError(f"the notebook edition cannot show the role {{{role}}}")

    def _label(self, role: str, title: str, target: Target) -> str:
        if role == "ref" and target.kind != "Exercise":
            return self.link(title or self(target.title), target)
        form = title or ("(%s)" if role == "eq" else f"{target.kind} %s")
        return self.link(re.sub("%s|{number}", target.number, form), target)

    def _cite(self, key: str, form: str) -> str:
        entry = _find(self.index.references.entries, key.strip(), "reference")
        text = form.format(short_authors(entry), entry.fields["year"])
        return self.link(text, Target("chapters/bibliography", entry.key))


def _find(known: Mapping[Any, Any], key: object, kind: str) -> Any:
    if key not in known:
        raise ValueError(f"there is no {kind} {key!r}")
    return known[key]


def _escape(text: str) -> str:
    r"""Keep text from being read as Markdown. JupyterLab could take ``\[`` for mathematics."""
    return _SPECIAL.sub(lambda match: f"&#{ord(match[0])};", text)


def anchor(name: str) -> str:
    """Mark a place that links can lead to."""
    return f'<a id="{name}"></a>'


def box(title: str, body: str, colour: str) -> str:
    """Set text in a box. A viewer that drops styles still shows it as a quotation."""
    return f"<blockquote {_style(colour)}>\n\n**{title}**\n\n{body}\n\n</blockquote>"


def folded(title: str, body: str) -> str:
    """Hide text until its title is clicked."""
    # Markdown is not read inside a summary, though mathematics is.
    parts = re.split(r"(\$[^$]+\$)", title)
    shown = _MARKDOWN.renderInline("{}".join(parts[::2]))
    for maths in parts[1::2]:
        shown = shown.replace("{}", maths, 1)
    summary = f'<summary style="cursor:pointer;font-weight:bold">{shown}</summary>'
    return f"<details {_style('folded')}>\n{summary}\n{_GAP}\n\n{body}\n\n</details>"


def _style(colour: str) -> str:
    rgb = _COLOURS[colour]
    border, wash = f"4px solid rgb({rgb})", f"rgba({rgb},0.1)"
    return f'style="margin:1em 0;padding:0.6em 1em;border-left:{border};background-color:{wash}"'


class Blocks(Inline):
    """Turns one page's blocks into plain Markdown too."""

    def text(self, text: str) -> str:
        """Rewrite a whole text."""
        return "\n\n".join(piece for block in split(text) for piece in self.pieces(block))

    def pieces(self, block: Block) -> Iterator[str]:
        """Rewrite a block as pieces that can stand in separate cells. Refuse an unknown one."""
        classes, number = block.options.get("class", "").split(), self.page.number
        match block.kind:
            case "code":
                yield block.text
            case "prose":
                yield self(block.text)
            case "heading" if block.argument == "#":
                yield f"# {number}. {self(block.text)}" if number else f"# {self(block.text)}"
            case "heading":  # a chapter's headings are reached by their labels
                mark = "" if number else anchor(slug(block.text))
                yield f"{block.argument} {mark}{self(block.text)}"
            case "target":
                yield anchor(block.argument)
            case "maths":
                tag = self.index.labels[block.argument].number
                yield f"{anchor(block.argument)}\n\n$$\n{block.text} \\tag{{{tag}}}\n$$"
            case "{admonition}" if "dropdown" not in classes:
                colour = next((x for x in classes if x in _COLOURS), "note")
                yield box(self(block.argument), self.text(block.text), colour)
            case "{admonition}" | "{dropdown}":
                yield folded(self(block.argument), self.text(block.text))
            case "{exercise}":
                target = self.index.labels[block.options["label"]]
                title = f"Exercise {target.number} ({self(block.argument)})"
                yield f"{anchor(target.anchor)}\n\n{box(title, self.text(block.text), 'exercise')}"
            case "{glossary}":
                for terms, definition in glossary_entries(block):
                    names = (f"{anchor(self.index.terms[x.lower()].anchor)}**{x}**" for x in terms)
                    yield f"{', '.join(names)}<br>\n{self.text(textwrap.dedent(definition))}"
            case "{bibliography}":
                for entry in AuthorYearStyle().format_bibliography(self.index.references):
                    yield anchor(entry.key) + entry.text.render_as("html")
            case "{chapters}":
                chapters = [page for page in self.index.pages.values() if page.number]
                rows = [f"| {x.number} | {self(f'{{doc}}`/{x.name}`')} |" for x in chapters]
                yield "\n".join(["| | Chapter |", "|--:|:--|", *rows])
            case "{tableofcontents}":
                yield "They are on the book's site. In a notebook, `dsm.sweep?` shows one entry."
            case "{downloads}":
                yield "The links to both files are in this page on the book's site."
            case _:
                raise ValueError(f"the notebook edition cannot show the directive {block.kind}")
