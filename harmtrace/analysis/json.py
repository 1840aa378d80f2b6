"""Writes an analysis as JSON, and reads it back."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import partial
from itertools import zip_longest
from typing import TYPE_CHECKING

from harmtrace.analysis.annotate import annotate, spellings_in
from harmtrace.analysis.annotated_chord import AnnotatedChord
from harmtrace.analysis.made_by import MadeBy, model_named
from harmtrace.analysis.old_formats import stored_node_keys, unchecked_tree, with_later_fields
from harmtrace.analysis.schema import AnalysisData, ChordData, NodeData
from harmtrace.analysis.surroundings import InSong, Pivot
from harmtrace.errors import HarmTraceError, expect
from harmtrace.formats.json.songs import song_from_data
from harmtrace.formats.json.writer import song_to_data
from harmtrace.generic import Place, TreeError, from_data, locate, located_data
from harmtrace.keys import KeyGuess
from harmtrace.model import DEGREES, Model, ModelLike
from harmtrace.model.roles import Preparation
from harmtrace.music import Event, Interval, Key, Song
from harmtrace.music.held import Held
from harmtrace.music.sung import sung_degrees
from harmtrace.validation import Location, in_field, validated

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis

_DEGREE_NAMES = [degree.__name__ for degree in DEGREES]


def to_json(analysis: Analysis, alternatives: Sequence[Analysis]) -> str:
    """Gives one line of JSON."""
    data = _analysis_data(analysis)
    if alternatives:
        data["alternatives"] = list(map(_analysis_data, alternatives))
    return json.dumps(data, ensure_ascii=False, check_circular=False)


def _analysis_data(analysis: Analysis) -> AnalysisData:
    return {
        "version": analysis.version,
        "id": analysis.song.id,
        "title": analysis.song.title,
        "model": analysis.model,
        "key": str(analysis.key),
        "key_source": analysis.key_source,
        "key_confidence": analysis.key_confidence,
        "keys": [{"key": str(key), "confidence": confidence} for key, confidence in analysis.keys],
        "file_key": str(analysis.song.key) if analysis.song.key else None,
        "key_changes": analysis.key_changes,
        "functional": analysis.functional,
        "centred": analysis.centred,
        "cost": analysis.cost,
        "tokens": analysis.tokens,
        "deleted": analysis.deleted,
        "inserted": analysis.inserted,
        "chords": list(map(chord_data, analysis.chords)),
        "nodes": _nodes_data(analysis),
        "tree": located_data(analysis.places),
        "leaves": analysis.leaves,
        "song": song_to_data(analysis.song),
    }


def _nodes_data(analysis: Analysis) -> list[NodeData]:
    rows = zip_longest(analysis.node_rows(), analysis.probabilities())
    return [
        {
            "rule": rule,
            "name": name,
            "first": first,
            "last": last,
            "head": head,
            "parent": parent,
            "key": key.harte,
            "probability": probability,
        }
        for (rule, name, first, last, head, key, parent), probability in rows
    ]


def chord_data(chord: AnnotatedChord) -> ChordData:
    """Gives a chord's entry in the JSON."""
    degree, pivot = chord.degree, chord.pivot
    return {
        "label": chord.label,
        "beats": float(chord.beats),
        "key": chord.key.harte,
        "degree": None if degree is None else _DEGREE_NAMES[degree],
        "class": chord.chord_class,
        "function": chord.function,
        "preparation": str(chord.preparation) if chord.preparation else None,
        "transformation": chord.transformation,
        "numeral": chord.numeral,
        "target": chord.target,
        "status": chord.status,
        "also": chord.also,
        "own_function": chord.own_function,
        "confidence": chord.confidence,
        "bass": chord.bass,
        "inversion": chord.inversion,
        "scale": chord.scale,
        "pinned": chord.pinned,
        "cadence": chord.cadence,
        "pivot": {"key": pivot.key.harte, "numeral": pivot.numeral} if pivot else None,
    }


def from_json(kind: type[Analysis], text: str | bytes, given: ModelLike) -> Analysis:
    """Restores an analysis of this class. Fields that follow from others are worked out again."""
    data = _validated(text)
    model, key, song = model_named(data["model"], given), Key.parse(data["key"]), song_from_data(data["song"])
    try:
        tree, checked = from_data(model, data["tree"], model.start(key)), True
    except TreeError:  # the rules have changed since
        tree, checked = unchecked_tree(data, model), False
    _check_agreement(data, song, places := locate(tree))
    chords, leaves = (
        tuple(map(partial(_annotated_chord, model), data["chords"], song.chords, sung_degrees(song))),
        data["leaves"],
    )
    node_keys = None if checked else stored_node_keys(data, places)
    said = annotate(Held.apart(song), key, model, tree, leaves, spellings_in(chords, key), None, node_keys)
    return kind(
        song, data["model"], key, data["key_source"], tree, data["cost"], data["tokens"], data["deleted"],
        leaves, chords, said.implied, said.node_keys, model.functions, model.turnarounds,
        tuple(KeyGuess(Key.parse(guess["key"]), guess["confidence"]) for guess in data["keys"]),
        data["centred"], data["version"], made_by=MadeBy(model),
        probabilities=[node["probability"] for node in data["nodes"]],
        stored_names=[node["name"] for node in data["nodes"]],
    )  # fmt: skip


def _validated(text: str | bytes) -> AnalysisData:
    expect("an analysis", text, str | bytes, "JSON text")
    try:
        data = json.loads(text)  # pydantic's parser refuses a deep tree
    except (ValueError, RecursionError) as error:
        raise HarmTraceError(f"invalid JSON: {error}", "analysis") from None
    if isinstance(data, dict):
        data.pop("alternatives", None)  # they are not restored
    return validated(AnalysisData, with_later_fields(data), _explain)


def _check_agreement(data: AnalysisData, song: Song, places: Sequence[Place]) -> None:
    chords, leaves = data["chords"], data["leaves"]
    in_tree = [at for at, chord in enumerate(chords) if chord["status"] == "parsed"]
    if (
        [chord["label"] for chord in chords] != [event.chord.harte for event in song.chords]
        or len(leaves) != places[0].stop
        or len(data["nodes"]) not in (0, len(places))
        or any(root["key"] != data["key"] for root in data["nodes"][:1])
        or [at for leaf in leaves for at in leaf] != in_tree
        or not all(0 <= (chord["target"] or 0) < len(chords) for chord in chords)
    ):
        raise HarmTraceError("the song, the chords and the tree do not agree", "analysis")


def _annotated_chord(
    model: Model, data: ChordData, event: Event, sung: tuple[Interval, ...]
) -> AnnotatedChord:
    pivot = Pivot(Key.parse(other["key"]), other["numeral"]) if (other := data["pivot"]) else None
    return AnnotatedChord(
        event.chord, event.beats, Key.parse(data["key"]), data["status"],
        data["function"], _preparation(data["preparation"]), data["transformation"], data["target"],
        data["numeral"], data["also"], data["own_function"], data["confidence"], data["pinned"],
        InSong(data["cadence"], pivot, data["scale"], sung), model.notation,
    )  # fmt: skip


def _explain(message: str, location: Location) -> HarmTraceError:
    if location == ("version",) and "required" not in message:
        return HarmTraceError("this analysis has a newer format: upgrade HarmTrace")
    return in_field("analysis")(message, location)


def _preparation(text: str | None) -> Preparation | None:
    if text is None:
        return None
    kind, _, target = text.rpartition("/")
    if target not in _DEGREE_NAMES:
        raise HarmTraceError(f"the preparation {text!r} names no degree", "analysis")
    return Preparation(kind, _DEGREE_NAMES.index(target))
