"""Keeps an analyst's labels on a song true when the song is cut or transposed."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

from harmtrace.errors import HarmTraceError
from harmtrace.music.key import Key

# These fields of a song's `extra` have one entry for each chord.
DRILL = "drill"  # the field that names the drill in which a song is one of the keys
BY_CHORD = ("keys", "tonics", "numerals", "cadences")
_BY_INDEX = ("tree", "heads")


def labels_of_passage(extra: Mapping[str, Any], kept: Sequence[int], chords: int) -> dict[str, Any]:
    """Gives the `extra` of a passage, which has the `kept` ones of a song's so many `chords`.

    A tree is left out, as it describes the whole song.
    """
    if len(kept) == chords:
        return dict(extra)
    passage = {}
    for name, value in extra.items():
        if not isinstance(value, list | tuple):
            passage[name] = value
        elif name in BY_CHORD and len(value) == chords:
            passage[name] = [value[at] for at in kept]
        elif name not in _BY_INDEX:
            passage[name] = value
    return passage


def with_labelled_keys(extra: Mapping[str, Any], change: Callable[[Key], Key]) -> dict[str, Any]:
    """Gives a song's `extra` with `change` applied to each key and tonic among its labels."""

    @cache
    def changed(label: str | int, is_tonic: bool) -> str | int:
        if isinstance(label, int):
            return change(Key.of(label, "maj")).tonic.pc if is_tonic else label
        with suppress(HarmTraceError):  # whatever reads the labels reports it
            return str(change(Key(label)).tonic) if is_tonic else change(Key.parse(label)).harte
        return label

    def each(label: object, is_tonic: bool) -> object:
        if isinstance(label, list | tuple):
            return [each(part, is_tonic) for part in label]
        return changed(label, is_tonic) if isinstance(label, str | int) else label

    moved = (name for name in ("keys", "home_keys", "tonics") if isinstance(extra.get(name), list | tuple))
    return {**extra, **{name: each(extra[name], name == "tonics") for name in moved}}
