"""The comparison that ``dsmtools lab`` makes, parts of which the lab chapter uses too."""

from dsmtools.book.lab.analysis import analyse, contenders
from dsmtools.book.lab.report import draw_comparison, draw_curves, headline, save_report

__all__ = ["analyse", "contenders", "draw_comparison", "draw_curves", "headline", "save_report"]
