"""Reads the Jazz Harmony Treebank's treebank.json, an array of tunes of which some have an expert's tree."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import cycle, groupby, islice, pairwise
from operator import itemgetter
from typing import Any

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, Format, warn_at
from harmtrace.formats.json.songs import load_json
from harmtrace.music import Event, Key, Song, parse_chord
from harmtrace.music.song import check_length
from harmtrace.validation import in_field, validated

_SIGNS = (r"\A\s*+\[\s*+\{", r'"measures"\s*+:\s*+\[', r'"beats"\s*+:\s*+\[', r'"chords"\s*+:\s*+\[\s*+"')
_FIRST_TUNE = 200_000  # characters, which is room for its trees


@dataclass
class _TreebankTree:
    label: str
    children: list["_TreebankTree"] = field(default_factory=list)


@dataclass
class _TreebankAnalysis:
    complete_constituent_tree: _TreebankTree


@dataclass
class _Meter:
    numerator: int = 4
    denominator: int = 4


@dataclass
class _TreebankTune:
    chords: list[str]
    measures: list[int]
    beats: list[float]
    title: str | None = None
    key: str | None = None
    meter: _Meter = field(default_factory=_Meter)
    trees: list[_TreebankAnalysis] | None = None
    composers: str | None = None
    year: int | None = None


def _recognises(document: Document) -> bool:
    return all(re.search(sign, document.text[:_FIRST_TUNE]) for sign in _SIGNS)


def _read(document: Document) -> Iterator[Song | HarmTraceError]:
    if not isinstance(tunes := load_json(document.text), list):
        raise HarmTraceError("a treebank is an array of tunes")
    for number, each in enumerate(tunes, 1):
        warn = warn_at(f"song {number}", document.warn)
        try:
            yield _song(validated(_TreebankTune, each, in_field("tune")), f"{document.name}:{number}", warn)
        except HarmTraceError as error:
            yield error.at(f"song {number}")


def _song(tune: _TreebankTune, id: str, warn: Callable[[str], None]) -> Song:
    check_length(len(tune.chords))
    if not 0 < len(tune.chords) == len(tune.measures) == len(tune.beats):
        raise HarmTraceError("it needs chords, each with one of the measures and one of the beats")
    # The treebank writes a suspended dominant without its seventh.
    chords = (parse_chord(re.sub(r"(?<!\d)sus$", "7sus", label)) for label in tune.chords)
    events = [Event(chord, beats) for chord, beats in zip(chords, _lengths(tune), strict=True)]
    extra: dict[str, Any] = {"composer": tune.composers, "year": tune.year}
    if tune.trees:
        leaves, heads = list[str](), list[int | None]()
        tree, _ = _bracketed(tune.trees[0].complete_constituent_tree, leaves, heads)
        # A tree ends on the last tonic: before a turnaround, or only once the tune has begun again.
        if leaves == list(islice(cycle(tune.chords), len(leaves))):
            events, extra = list(islice(cycle(events), len(leaves))), extra | {"heads": heads, "tree": tree}
        else:
            warn("its tree is left out, as it is over other chords")
    return Song(
        events,
        id=id,
        title=tune.title,
        key=_key(tune.key) if tune.key else None,
        beats_per_bar=tune.meter.numerator,
        beat_unit=tune.meter.denominator,
        extra={name: value for name, value in extra.items() if value is not None},
    )


def _lengths(tune: _TreebankTune) -> list[float]:
    """Gives each chord's length in beats. Chords whose beats do not fit their bar share it evenly."""
    if any(a > b for a, b in pairwise(tune.measures)):
        raise HarmTraceError("its measures must not fall")
    size, onsets = tune.meter.numerator, list[float]()
    for measure, in_bar in groupby(zip(tune.measures, tune.beats, strict=True), itemgetter(0)):
        beats = [beat - 1 for _, beat in in_bar]
        if not all(0 <= a < b for a, b in pairwise([*beats, size])):
            beats = [size * at / len(beats) for at in range(len(beats))]
        onsets += ((measure - 1) * size + beat for beat in beats)
    return [b - a for a, b in pairwise([*onsets, tune.measures[-1] * size])]


def _bracketed(tree: _TreebankTree, leaves: list[str], heads: list[int | None]) -> tuple[object, int]:
    """Gives a tree as nested indices of chords, and its head: the last child with the parent's label."""
    if not tree.children:
        leaves.append(tree.label.rstrip("*"))
        heads.append(None)
        return len(leaves) - 1, len(leaves) - 1
    parts = [_bracketed(child, leaves, heads) for child in tree.children]
    child_heads = [head for _, head in parts]
    main = next(
        (head for head in reversed(child_heads) if leaves[head] == tree.label.rstrip("*")), child_heads[-1]
    )
    for head in child_heads:
        heads[head] = None if head == main else main
    return [part for part, _ in parts], main


def _key(text: str) -> Key:
    """Reads a key, in which lower case means minor and a hyphen is a flat."""
    return Key.parse(text[0].upper() + text[1:].replace("-", "b") + "m" * text[0].islower())


TREEBANK = Format("treebank", suffixes=(".json",), recognises=_recognises, read=_read)
