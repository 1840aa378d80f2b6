"""An analysis as a picture: its lead sheet, and its tree over the chords in systems like a score's."""

from harmtrace.render.svg.handout import analysis_svg, handout_pages, handout_svg

__all__ = ["analysis_svg", "handout_pages", "handout_svg"]
