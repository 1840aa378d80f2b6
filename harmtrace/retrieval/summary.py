"""What `find` and `stats` need of each song's analysis, as the columns of a table.

A step is a chord with its repeats, across any silence. A use is one place where a device occurs.
"""

from __future__ import annotations

import json
from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from harmtrace.analysis import Analysis, AnnotatedChord
from harmtrace.analysis.form import CLOSE, phrase_bars
from harmtrace.generic import Node
from harmtrace.model import name_of
from harmtrace.music import NoChord, Song
from harmtrace.music.annotations import BY_CHORD
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.sections import sections_of
from harmtrace.retrieval.table import Column, SongTable

Field: TypeAlias = str | int | float | bool | None

# The boundaries at which a chord may sound. Each is one bit of a number.
Boundary = Literal["phrase-start", "phrase-end", "section-start", "section-end"]
BOUNDARIES: tuple[str, ...] = get_args(Boundary)

_SILENCE = NoChord().harte


class StepLabel(NamedTuple):
    """What is said of a step. A column has it as one word, with tabs between these parts."""

    numeral: str
    also: str
    bass: str
    shown: str

    @classmethod
    def of(cls, word: str) -> StepLabel:
        """Reads a word of the column `labels`."""
        numeral, also, bass, shown = word.split("\t")
        return cls(numeral, also, bass, shown or numeral)


class Summary(NamedTuple):
    """One song's row. The firsts and lasts are indices of its chords."""

    fault: Sequence[str] = ()  # why the song has no analysis; the other cells are then empty
    fields: Sequence[str] = ()  # one JSON object, of all that the song can be grouped by
    # For each chord:
    chords: Sequence[str] = ()  # in Harte syntax
    symbols: Sequence[str] = ()
    bars: Sequence[int] = ()  # where it starts
    boundaries: Sequence[int] = ()
    # For each section:
    sections: Sequence[str] = ()
    section_firsts: Sequence[int] = ()
    # For each step:
    labels: Sequence[str] = ()
    keys: Sequence[str] = ()
    step_firsts: Sequence[int] = ()
    step_lasts: Sequence[int] = ()
    # For each use:
    devices: Sequence[str] = ()
    rules: Sequence[str] = ()
    use_keys: Sequence[str] = ()
    use_firsts: Sequence[int] = ()
    use_lasts: Sequence[int] = ()


def table_of(summaries: Sequence[Summary]) -> SongTable:
    """Puts the summaries of one or more songs into columns."""
    return SongTable(dict(zip(Summary._fields, map(Column.of, zip(*summaries, strict=True)), strict=True)))


def summarise(analysis: Analysis, rule: type[Node] | None = None) -> Summary:
    """Gives a song's row. With a `rule`, its nodes take the place of the devices."""
    song = analysis.song
    if not song.chords:
        return Summary(fields=[_fields(analysis)])
    chords, bars = [event.chord for event in song.chords], song.chord_bars()
    return Summary(
        (),
        [_fields(analysis)],
        [chord.harte for chord in chords],
        [chord.symbol for chord in chords],
        bars,
        *_form(song, bars),
        *_transposed(_steps(analysis.chords), 4),
        *_transposed(_nodes(analysis, rule) if rule else _devices(analysis), 5),
    )


def _transposed(rows: Sequence[tuple[Any, ...]], width: int) -> list[Any]:
    return list(zip(*rows, strict=True)) or [()] * width


def _steps(chords: Sequence[AnnotatedChord]) -> list[tuple[str, str, int, int]]:
    sounding = (at for at, chord in enumerate(chords) if chord.label != _SILENCE)
    runs = groupby(sounding, lambda at: (_label(chords[at]), chords[at].key))
    return [(label, str(key), run[0], run[-1]) for (label, key), group in runs for run in [list(group)]]


def _label(chord: AnnotatedChord) -> str:
    shown = chord.bass and chord.shown_numeral
    return f"{chord.numeral or ''}\t{chord.also or ''}\t{chord.bass or ''}\t{shown or ''}"


def _devices(analysis: Analysis) -> list[tuple[str, str, str, int, int]]:
    return [(use.name, use.rule.__name__, str(use.key), use.first, use.last) for use in analysis.devices()]


def _nodes(analysis: Analysis, rule: type[Node]) -> list[tuple[str, str, str, int, int]]:
    found = (
        (name_of(rule), rule.__name__, str(each.key), each.first, each.last)
        for each in analysis.nodes()
        if isinstance(each.node, rule) and each.first is not None and each.last is not None
    )
    return list(dict.fromkeys(found))


def _fields(analysis: Analysis) -> str:
    song, key = analysis.song, analysis.key
    fields: dict[str, Field] = {"title": song.title, "work": song.work, "beats_per_bar": song.beats_per_bar}
    fields |= {"home": str(key), "mode": key.name.partition(" ")[2], "model": analysis.model}
    for name, value in song.extra.items():
        if name in BY_CHORD and not isinstance(value, str):
            continue
        if isinstance(value, list | tuple) and value and all(isinstance(each, str) for each in value):
            value = ", ".join(value)
        if isinstance(value, str | int | float):
            fields[f"stated_{name}" if name in fields else str(name)] = value
    return json.dumps(fields, separators=(",", ":"))


def _form(song: Song, bars: Sequence[int]) -> tuple[list[int], list[str], list[int]]:
    """Gives each chord's boundaries, and each section's name and the first chord that sounds in it.

    It goes by when a chord sounds, so a chart may as well hold a chord as write it again.
    """
    metre, sections = song.metre, sections_of(song)
    opens, closes = [0] * (len(metre.starts) + 2), [0] * (len(metre.starts) + 2)
    phrase_start, phrase_end, section_start, section_end = (1 << at for at in range(len(BOUNDARIES)))
    for _, first, last in sections:
        for phrase in phrase_bars(first, last):
            opens[phrase[0]] = phrase_start | section_start * (phrase[0] == first)
            closes[phrase[-1]] = phrase_end
        for bar in range(max(last - CLOSE + 1, first), last + 1):
            closes[bar] = phrase_end | section_end
    boundaries, names, firsts = [], [], []
    waiting, unopened = list(reversed(sections)), 1
    for at, (first, onset, event) in enumerate(zip(bars, song.onsets(), song.chords, strict=True)):
        last, bits = bisect_right(metre.starts, onset + event.beats - TOLERANCE, first), 0
        if event.chord.harte != _SILENCE:  # a bar is opened by the first chord that sounds in it
            for bar in range(first, last + 1):
                bits |= closes[bar] | opens[bar] * (bar >= unopened)
            unopened = last + 1
        boundaries.append(bits)
        while waiting and waiting[-1].first <= last:
            names.append(waiting.pop().name)
            firsts.append(at)
    return boundaries, names, firsts
