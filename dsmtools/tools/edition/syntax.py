"""Cut MyST text into blocks. Whatever is already plain Markdown is kept as it was typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.myst_blocks import myst_block_plugin

_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_PARSER.use(colon_fence_plugin).use(dollarmath_plugin).use(myst_block_plugin)
_DIRECTIVE = re.compile(r"(\{[\w:-]+\})\s*(.*)")
_OPTION = re.compile(r":([\w-]+):(.*)")


@dataclass
class Block:
    """A piece of a page.

    Its `kind` is ``prose``, ``code``, ``heading``, ``maths``, ``target`` or a directive's name in
    braces. Its `argument` is a heading's marks, a label or a directive's title.
    """

    kind: str
    text: str = ""
    argument: str = ""
    options: dict[str, str] = field(default_factory=dict)


def split(text: str) -> Iterator[Block]:
    r"""Yield the top-level blocks of a text.

    Examples
    --------
    >>> [block.kind for block in split("(a)=\n# A\nText\n:::{dropdown} Why?\nBecause.\n:::")]
    ['target', 'heading', 'prose', '{dropdown}']
    """
    lines, tokens = text.split("\n"), _PARSER.parse(text)
    for position, token in enumerate(tokens):
        if token.level or not token.map:
            continue
        if token.type == "myst_target":
            yield Block("target", argument=token.content)
        elif token.type == "math_block_label":
            yield Block("maths", token.content.strip(), token.info)
        elif token.type == "heading_open":
            yield Block("heading", tokens[position + 1].content, "#" * int(token.tag[1]))
        elif directive := _DIRECTIVE.fullmatch(token.info.strip()):
            body, options = token.content.split("\n"), {}
            while body and (option := _OPTION.fullmatch(body[0])):
                options[option[1]] = option[2].strip()
                body.pop(0)
            yield Block(directive[1], "\n".join(body).strip("\n"), directive[2], options)
        else:
            kind = "code" if token.type in ("fence", "code_block", "math_block") else "prose"
            yield Block(kind, "\n".join(lines[slice(*token.map)]).rstrip())


def glossary_entries(block: Block) -> list[tuple[list[str], str]]:
    """Return the terms and the definition of each entry of a ``glossary``, in order."""
    found = re.findall(r"((?:^\S.*\n)+)((?:^(?: .*)?\n)+)", f"{block.text}\n", re.MULTILINE)
    return sorted(
        ((terms.splitlines(), text) for terms, text in found), key=lambda x: x[0][0].lower()
    )


def slug(title: str) -> str:
    """Make the anchor by which Markdown links refer to a heading.

    Examples
    --------
    >>> slug("Without `make`, as on Windows")
    'without-make-as-on-windows'
    """
    return re.sub(r"[^\w-]", "", title.lower().replace(" ", "-"))
