"""An analysis in JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal, TypeVar

from harmtrace.analysis.annotate import Leaves, annotate, spellings_in
from harmtrace.analysis.annotation import AnnotatedChord, Status
from harmtrace.analysis.reading import VERSION, KeySource, MadeBy, Reading, model_named
from harmtrace.errors import HarmTraceError, expect
from harmtrace.formats.json.songs import song_from_data
from harmtrace.formats.json.writer import song_to_data
from harmtrace.generic import Place, TreeError, from_data, locate, located_data, type_of, with_stand_ins
from harmtrace.keys import KeyGuess
from harmtrace.model import DEGREES, Harmony, Leaf, ModelLike
from harmtrace.model.roles import Preparation
from harmtrace.music import Key
from harmtrace.music.held import Held
from harmtrace.validation import Location, in_field, validated

R = TypeVar("R", bound=Reading)

_NAMES = [degree.__name__ for degree in DEGREES]


@dataclass
class ChordRecord:
    label: str
    key: str
    function: str | None
    preparation: str | None
    transformation: str | None
    status: Status
    numeral: str | None
    target: int | None
    also: str | None = None
    own_function: str | None = None
    confidence: float | None = None
    pinned: bool = False


@dataclass
class NodeRecord:
    probability: float | None = None


@dataclass
class KeyRecord:
    key: str
    confidence: float


@dataclass
class AnalysisRecord:
    """The fields that are read back. The others are derived from them."""

    version: Literal[1, 2]
    model: str
    key: str
    key_source: KeySource
    keys: list[KeyRecord]
    cost: int
    tokens: int
    deleted: int
    chords: list[ChordRecord]
    tree: dict[str, Any]
    leaves: tuple[tuple[int, ...], ...]
    song: dict[str, Any]
    centred: bool = False
    nodes: tuple[NodeRecord, ...] = ()


def to_json(analysis: Reading, alternatives: Sequence[Reading]) -> str:
    others = {"alternatives": [_data(other) for other in alternatives]} if alternatives else {}
    return json.dumps(_data(analysis) | others, ensure_ascii=False, check_circular=False)


def _data(analysis: Reading) -> dict[str, object]:
    return {
        "version": analysis.version,
        "id": analysis.song.id,
        "title": analysis.song.title,
        "model": analysis.model,
        "key": str(analysis.key),
        "key_source": analysis.key_source,
        "key_confidence": analysis.key_confidence,
        "keys": [{"key": str(key), "confidence": confidence} for key, confidence in analysis.keys],
        "file_key": analysis.song.key and str(analysis.song.key),
        "key_changes": analysis.key_changes,
        "functional": analysis.functional,
        "centred": analysis.centred,
        "cost": analysis.cost,
        "tokens": analysis.tokens,
        "deleted": analysis.deleted,
        "inserted": analysis.inserted,
        "chords": [chord_data(chord, analysis.version) for chord in analysis.chords],
        "nodes": _nodes_data(analysis),
        "tree": located_data(analysis.places),
        "leaves": analysis.leaves,
        "song": song_to_data(analysis.song),
    }


def _nodes_data(analysis: Reading) -> list[dict[str, object]]:
    nodes: list[dict[str, object]] = [
        {
            "rule": rule,
            "name": name,
            "first": first,
            "last": last,
            "head": head,
            "parent": parent,
            "key": key.harte,
        }
        for rule, name, first, last, head, key, parent in analysis.node_rows()
    ]
    if analysis.version > 1:
        for node, probability in zip_longest(nodes, analysis.probabilities()):
            node["probability"] = probability
    return nodes


def chord_data(chord: AnnotatedChord, version: int) -> dict[str, object]:
    """An analysis of format 1 never had the later fields, and is not made to claim them."""
    degree = chord.degree
    data: dict[str, object] = {
        "label": chord.label,
        "beats": float(chord.beats),
        "key": chord.key.harte,
        "degree": None if degree is None else _NAMES[degree],
        "class": chord.chord_class,
        "function": chord.function,
        "preparation": chord.preparation and str(chord.preparation),
        "transformation": chord.transformation,
        "numeral": chord.numeral,
        "target": chord.target,
        "status": chord.status,
    }
    if version > 1:
        data |= {
            "also": chord.also,
            "own_function": chord.own_function,
            "confidence": chord.confidence,
            "bass": chord.bass,
            "inversion": chord.inversion,
            "scale": chord.scale,
            "pinned": chord.pinned,
        }
    return data


def from_json(kind: type[R], text: str | bytes, model: ModelLike) -> R:
    expect("an analysis", text, str | bytes, "JSON text")
    try:
        data = json.loads(text)  # pydantic's own parser refuses a deep tree
    except (ValueError, RecursionError) as error:
        raise HarmTraceError(f"invalid JSON: {error}", "analysis") from None
    record = validated(AnalysisRecord, data, _explain)
    grammar, key, song = model_named(record.model, model), Key.parse(record.key), song_from_data(record.song)
    try:
        tree = from_data(grammar, record.tree, grammar.start(key))
    except TreeError:
        if record.version == VERSION:
            raise
        tree = with_stand_ins(record.tree, Harmony, [Leaf], grammar)
    places = locate(tree)
    in_tree = [at for at, chord in enumerate(record.chords) if chord.status == "parsed"]
    if (
        [chord.label for chord in record.chords] != [event.chord.harte for event in song.chords]
        or len(record.leaves) != places[0].stop
        or [at for own in record.leaves for at in own] != in_tree
        or not all(0 <= (chord.target or 0) < len(record.chords) for chord in record.chords)
    ):
        raise HarmTraceError("the song, the chords and the tree's leaves do not agree", "analysis")
    chords = tuple(
        AnnotatedChord(
            event.chord, event.beats, Key.parse(chord.key), chord.status,
            chord.function, _preparation(chord.preparation), chord.transformation,
            chord.target, chord.numeral, chord.also, chord.own_function, chord.confidence, chord.pinned,
        )
        for event, chord in zip(song.chords, record.chords, strict=True)
    )  # fmt: skip
    node_keys = None if type_of(tree) else _keys_of_heads(places, record.leaves, chords, key)
    said = annotate(
        Held.apart(song), key, grammar, tree, record.leaves, spellings_in(chords, key), None, node_keys
    )
    return kind(
        song, record.model, key, record.key_source, tree, record.cost, record.tokens, record.deleted,
        record.leaves, chords, said.implied, said.node_keys, grammar.functions,
        tuple(KeyGuess(Key.parse(guess.key), guess.confidence) for guess in record.keys),
        record.centred, record.version, made_by=MadeBy(grammar),
        probabilities=[node.probability for node in record.nodes[: len(places)]],
    )  # fmt: skip


def _keys_of_heads(
    places: Sequence[Place], leaves: Leaves, chords: Sequence[AnnotatedChord], home: Key
) -> tuple[Key, ...]:
    """Stand-ins have no frames, so each takes the key of its head, or of the next chord that is played."""
    keys = [home]
    for own in reversed(leaves):
        keys.append(chords[own[0]].key if own else keys[-1])
    return (home, *(keys[len(leaves) - (place.head or 0)] for place in places[1:]))


def _explain(message: str, location: Location) -> HarmTraceError:
    if location == ("version",) and "required" not in message:
        return HarmTraceError("this analysis has a newer format: upgrade HarmTrace")
    return in_field("analysis")(message, location)


def _preparation(text: str | None) -> Preparation | None:
    if text is None:
        return None
    kind, _, target = text.rpartition("/")
    if target not in _NAMES:
        raise HarmTraceError(f"the preparation {text!r} names no degree", "analysis")
    return Preparation(kind, _NAMES.index(target))
