"""`cover`: finds a tune in any key, at any note value, however it is laid out or reharmonised."""

from harmtrace.measures.cover.measure import Cover, CustomCover

__all__ = ["Cover", "CustomCover"]
