"""Proposes chords: whole pieces, other changes for a tune, chords for a gap, and a recogniser's best."""

from harmtrace.compose.decoder import decode
from harmtrace.compose.drills import drill
from harmtrace.compose.generator import generate
from harmtrace.compose.reharmoniser import reharmonise
from harmtrace.compose.suggestions import Suggestion, suggest

__all__ = ["Suggestion", "decode", "drill", "generate", "reharmonise", "suggest"]
