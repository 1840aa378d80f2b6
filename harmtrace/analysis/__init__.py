"""Explaining a song: its key, its tree, and what each chord does."""

from harmtrace.analysis.analysis import Analysis
from harmtrace.analysis.analyst import Gist
from harmtrace.analysis.annotation import AnnotatedChord
from harmtrace.analysis.devices import Device
from harmtrace.analysis.home import KeyLike, as_key, home_key
from harmtrace.analysis.parsing import analyse, best_readings, readings
from harmtrace.analysis.reading import TreeNode
from harmtrace.analysis.sharing import sharing_work
from harmtrace.analysis.together import analyse_together, gists
from harmtrace.analysis.transposing import transposed

__all__ = [
    "Analysis",
    "AnnotatedChord",
    "Device",
    "Gist",
    "KeyLike",
    "TreeNode",
    "analyse",
    "analyse_together",
    "as_key",
    "best_readings",
    "gists",
    "home_key",
    "readings",
    "sharing_work",
    "transposed",
]
