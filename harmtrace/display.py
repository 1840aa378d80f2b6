"""How values of any layer show themselves in a notebook."""

from importlib import import_module
from typing import cast

# Jupyter asks the value itself, so this is the one reference that points up the layers.
_NOTEBOOK = "harmtrace.render.notebook"


class Displayed:
    """A base class for values that Jupyter shows as HTML or as a picture."""

    __slots__ = ()

    def _repr_html_(self) -> str | None:
        return cast(str | None, import_module(_NOTEBOOK).draw(self, "html"))

    def _repr_svg_(self) -> str | None:
        return cast(str | None, import_module(_NOTEBOOK).draw(self, "svg"))
