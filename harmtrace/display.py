"""How values of any layer show themselves in a notebook, or as a score of music21."""

from importlib import import_module
from typing import Any, cast

# Jupyter and the user ask the value itself, so these are the only references that point up the layers.
_NOTEBOOK = "harmtrace.render.notebook"
_MUSIC21 = "harmtrace.render.music21_stream"


def music21_score(analysis: object) -> Any:
    """Gives an analysis as a score of music21, which is imported only now."""
    return import_module(_MUSIC21).score_of(analysis)


class Displayed:
    """A base class for values that Jupyter shows as HTML or as a picture."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return cast(str | None, import_module(_NOTEBOOK).draw(self, "html"))

    def _repr_svg_(self) -> str | None:
        return cast(str | None, import_module(_NOTEBOOK).draw(self, "svg"))
