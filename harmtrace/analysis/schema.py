"""The fields of an analysis in JSON.

Pydantic checks what is read against these types, and mypy checks the writer. A pydantic model could write
too, but importing pydantic takes longer than analysing thirty tunes.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic needs this one before Python 3.12

from harmtrace.analysis.annotated_chord import Status
from harmtrace.analysis.home import KeySource
from harmtrace.music import ChordClass


class PivotData(TypedDict):
    """A pivot chord's reading in its other key."""

    key: str
    numeral: str


ChordData = TypedDict(
    "ChordData",
    {
        "label": str,
        "beats": float,
        "key": str,
        "degree": str | None,
        "class": ChordClass | None,
        "function": str | None,
        "preparation": str | None,
        "transformation": str | None,
        "numeral": str | None,
        "target": int | None,
        "status": Status,
        "also": str | None,
        "own_function": str | None,
        "confidence": float | None,
        "bass": str | None,
        "inversion": int | None,
        "scale": str | None,
        "pinned": bool,
        "cadence": str | None,
        "pivot": PivotData | None,
    },
)


class NodeData(TypedDict):
    """A node of the tree, with the chords that it covers."""

    rule: str
    name: str
    first: int | None
    last: int | None
    head: int | None
    parent: int | None
    key: str
    probability: float | None


class KeyData(TypedDict):
    """A likely home key."""

    key: str
    confidence: float


class AnalysisData(TypedDict):
    """A whole analysis."""

    version: Literal[1, 2]
    id: str | None
    title: str | None
    model: str
    key: str
    key_source: KeySource
    key_confidence: float | None
    keys: list[KeyData]
    file_key: str | None
    key_changes: int
    functional: bool
    centred: bool
    cost: int
    tokens: int
    deleted: int
    inserted: int
    chords: list[ChordData]
    nodes: list[NodeData]
    tree: dict[str, Any]
    leaves: tuple[tuple[int, ...], ...]
    song: dict[str, Any]
    alternatives: NotRequired[list["AnalysisData"]]
