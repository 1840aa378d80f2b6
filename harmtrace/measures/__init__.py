"""Measures how alike two songs are, in any of several ways."""

from harmtrace.measures.backends import backend
from harmtrace.measures.beats import Position
from harmtrace.measures.comparison import Bars, Comparison, Step
from harmtrace.measures.cover import Cover
from harmtrace.measures.csas import Csas
from harmtrace.measures.encoding import Encoded
from harmtrace.measures.harmtrace import HarmTrace
from harmtrace.measures.measure import Measure
from harmtrace.measures.pairs import compare, similarity
from harmtrace.measures.registry import DEFAULT_MEASURE, MEASURES, MeasureLike, as_measure
from harmtrace.measures.side_by_side import Pair
from harmtrace.measures.tpsd import Tpsd
from harmtrace.measures.triadalign import TriadAlign

__all__ = [
    "DEFAULT_MEASURE",
    "MEASURES",
    "Bars",
    "Comparison",
    "Cover",
    "Csas",
    "Encoded",
    "HarmTrace",
    "Measure",
    "MeasureLike",
    "Pair",
    "Position",
    "Step",
    "Tpsd",
    "TriadAlign",
    "as_measure",
    "backend",
    "compare",
    "similarity",
]
