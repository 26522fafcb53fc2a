"""Cite as the field does, with round brackets: Asr and Jones (2017)."""

from dataclasses import dataclass, field

from sphinx.application import Sphinx
from sphinxcontrib.bibtex.plugin import register_plugin
from sphinxcontrib.bibtex.style.referencing import BracketStyle
from sphinxcontrib.bibtex.style.referencing.author_year import AuthorYearReferenceStyle


def _round() -> BracketStyle:
    return BracketStyle(left="(", right=")", sep="; ")


@dataclass
class RoundStyle(AuthorYearReferenceStyle):
    """The author-year style with round brackets."""

    bracket_parenthetical: BracketStyle = field(default_factory=_round)
    bracket_textual: BracketStyle = field(default_factory=_round)


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the style."""
    register_plugin("sphinxcontrib.bibtex.style.referencing", "author_year_round", RoundStyle)
    return {"parallel_read_safe": True, "parallel_write_safe": True}
