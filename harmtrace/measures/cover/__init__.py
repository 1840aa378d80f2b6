"""The measure `cover`, which finds a tune in any key, note values, layout or reharmonisation."""

from harmtrace.measures.cover.measure import Cover, CustomCover

__all__ = ["Cover", "CustomCover"]
