"""Explaining a song: its key, its tree, and what each chord does."""

from harmtrace.analysis.analyse import analyse, analyse_together, best_readings, readings
from harmtrace.analysis.annotated_chord import AnnotatedChord
from harmtrace.analysis.chances import ChordReading
from harmtrace.analysis.devices import Device
from harmtrace.analysis.home import KeyLike, as_key, home_key
from harmtrace.analysis.result import Analysis, TreeNode
from harmtrace.analysis.transposition import transposed

__all__ = [
    "Analysis",
    "AnnotatedChord",
    "ChordReading",
    "Device",
    "KeyLike",
    "TreeNode",
    "analyse",
    "analyse_together",
    "as_key",
    "best_readings",
    "home_key",
    "readings",
    "transposed",
]
