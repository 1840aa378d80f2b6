"""Reads a harmony table, with a row for each label, as a song that has its analysts' labels."""

import csv
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial
from io import StringIO
from itertools import groupby, pairwise
from math import ceil
from pathlib import Path
from typing import NamedTuple

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, ForeignFile
from harmtrace.formats.foreign import only_notes
from harmtrace.formats.form import check_bars, time_signature
from harmtrace.formats.scores.dcml.numerals import local_key, names_a_chord, read_label
from harmtrace.formats.scores.labelled import (
    BarLine,
    LabelledChord,
    Labels,
    crotchets_in,
    labelled,
    placed_song,
)
from harmtrace.formats.scores.system import ScoreSystem
from harmtrace.formats.timed.table.cells import split_rows
from harmtrace.music import Chord, Key, NoChord, Song
from harmtrace.music.scanner import quoted

_CADENCE = re.compile(r"(?:^|\|)(PAC|IAC|HC|DC|EC|PC)\b")
_EARLIER_NAMES = {"global_key": "globalkey", "local_key": "localkey", "measure": "mn", "onset": "mn_onset"}
_NAMES_OF_A_PIECE = ("corpus", "piece", "fname", "op", "no", "mov")  # in a table of several


class _Row(NamedTuple):
    """This is a row of the table, with its cells by the names of their columns."""

    place: str
    cells: dict[str, str]

    def cell(self, name: str) -> str:
        return self.cells.get(name, "")

    def number(self, name: str) -> Fraction:
        """Reads a fraction or a decimal. An empty cell is 0, and a bar such as 8a is 8."""
        text = (self.cell(name) or "0").replace(",", ".")
        if not (parts := re.fullmatch(r"(-?\d{1,9}(?:\.\d{1,20}|/[1-9]\d{0,8})?)[a-h]?", text)):
            raise HarmTraceError(
                f"the {name} is {quoted(self.cell(name))}, which is not a number", self.place
            )
        return Fraction(parts[1]).limit_denominator(10_000)

    @property
    def in_bar(self) -> Fraction:
        """Gives the crotchets since the bar's first beat, which a pickup lacks."""
        if name := next((name for name in ("mn_onset", "mc_onset") if name in self.cells), None):
            return 4 * self.number(name)
        return max(self.number("beat") - 1, Fraction(0))

    @property
    def signature(self) -> tuple[int, int]:
        text = self.cell("timesig") or "4/4"
        if not (parts := re.fullmatch(r"(\d{1,3})/(\d{1,3})", text)):
            raise HarmTraceError(
                f"cannot read the time signature {quoted(text)}: write it like 3/4", self.place
            )
        return time_signature(int(parts[1]), int(parts[2]))


def read(document: Document) -> Iterator[Song | HarmTraceError]:
    """Yields a song for each piece in a table."""
    table = split_rows(document)
    names = [_EARLIER_NAMES.get(name, name) for header in table[:1] for name in header.cells]
    _check_columns(set(names))
    pieces: dict[str, list[_Row]] = {}
    for each in table:
        if each.cells != table[0].cells:
            row = _Row(each.place, dict(zip(names, each.cells + [""] * len(names), strict=False)))
            pieces.setdefault("/".join(filter(None, map(row.cell, _NAMES_OF_A_PIECE))), []).append(row)
    for piece, rows in pieces.items():
        try:
            song = evolve(
                _song(rows, ScoreSystem(document.warn)), id=piece if len(pieces) > 1 else document.name
            )
            yield _with_metadata(song, document.path) if document.path and len(pieces) == 1 else song
        except HarmTraceError as error:
            yield error


def _check_columns(names: set[str]) -> None:
    if {"midi", "tpc"} <= names:
        raise only_notes("the table")
    if "globalkey" not in names:
        raise ForeignFile("this table has no column globalkey, so it is not one of DCML's harmony tables")
    for needed in (("chord", "label"), ("mn", "quarterbeats")):
        if names.isdisjoint(needed):
            raise HarmTraceError(f"a harmony table needs the column {' or '.join(needed)}")


def _song(rows: list[_Row], system: ScoreSystem) -> Song:
    has_times = any(row.cell("quarterbeats") for row in rows)
    played = [row for row in rows if row.cell("quarterbeats")] if has_times else _last_endings(rows)
    onsets = [row.number("quarterbeats") for row in played] if has_times else _counted(played, rows)
    for row, (before, onset) in zip(played, pairwise([Fraction(0), *onsets]), strict=True):
        if onset < before:
            raise HarmTraceError("the label comes before the one above it", row.place)
    chords = _chords(played, onsets, system)
    if not chords:
        raise HarmTraceError("there are no chords to read")
    last = played[-1]
    ends = [onset + row.number("duration_qb") for row, onset in zip(played, onsets, strict=True)]
    end = max(ends[onsets.index(max(chords)) :])
    if end <= onsets[-1] and not (end > max(chords) and last.cell("duration_qb")):
        end = onsets[-1] - last.in_bar + _length_of_bar(last)
    song = placed_song(_bar_lines(played, onsets, end), chords, end)
    return evolve(song, key=local_key(played[0].cell("globalkey"), ""))


def _chords(rows: list[_Row], onsets: list[Fraction], system: ScoreSystem) -> dict[Fraction, Chord | NoChord]:
    """Gives the chords by their onsets. A cadence in a row without a chord is that of the one that sounds."""
    chords: dict[Fraction, Chord | NoChord] = {}
    for row, onset in zip(rows, onsets, strict=True):
        system.place = row.place
        if names_a_chord(label := row.cell("chord") or row.cell("label")):
            try:
                key = local_key(row.cell("globalkey") or rows[0].cell("globalkey"), row.cell("localkey"))
            except HarmTraceError as error:
                raise error.at(row.place) from None
            chords[onset] = system.chord(partial(_chord, label, key))
        if chords and (cadence := _CADENCE.search(row.cell("cadence") or row.cell("label"))):
            latest = next(reversed(chords))
            if isinstance(chord := chords[latest], LabelledChord):
                chords[latest] = labelled(chord.chord, chord.labels._replace(cadence=cadence[1]))
    return chords


def _chord(label: str, key: Key) -> Chord | NoChord:
    found = read_label(label, key)
    return labelled(found[0], Labels(key, found[1])) if found else NoChord()


def _last_endings(rows: list[_Row]) -> list[_Row]:
    """Leaves out each ending that a later one follows, as the table does not say where a repeat starts."""
    runs = [(volta, list(run)) for volta, run in groupby(rows, lambda row: row.number("volta"))]
    followed = pairwise([*runs, (Fraction(0), [])])
    return [row for (volta, run), (later, _) in followed if not 0 < volta < later for row in run]


def _length_of_bar(last: _Row) -> Fraction:
    """Gives the crotchets in the bar of this last label. A cadenza may run past the time signature."""
    size, beat = crotchets_in(last.signature), Fraction(4, last.signature[1])
    return max(size, (last.in_bar // beat + 1) * beat)


def _counted(played: list[_Row], rows: list[_Row]) -> list[Fraction]:
    """Works out each label's crotchets from its bar and its place there, for a table that lacks them."""
    left_out = sorted({row.number("mn") for row in rows} - {row.number("mn") for row in played})
    first = played[0]
    downbeat = 4 * first.number("mc_onset") - first.in_bar
    onsets = [downbeat + first.in_bar]
    for before, row in pairwise(played):
        old, new = before.number("mn"), row.number("mn")
        # Early tables count anew in the second part of a bar that a repeat sign cuts in two.
        if new != old or (row.cell("mc") != before.cell("mc") and row.in_bar <= before.in_bar):
            between = new - old - 1 - (bisect_left(left_out, new) - bisect_right(left_out, old))
            downbeat += _length_of_bar(before) + (
                between * crotchets_in(before.signature) if new > old else 0
            )
        onsets.append(downbeat + row.in_bar)
    return onsets


def _bar_lines(rows: Sequence[_Row], onsets: Sequence[Fraction], end: Fraction) -> list[BarLine]:
    """Gives the lines that the labels show, and fills the gaps between them with bars of the metre."""
    shown = {Fraction(0): (Fraction(0), rows[0].signature)}  # the number and the metre, by the start
    if "mn" in rows[0].cells:
        for number, run in groupby(zip(rows, onsets, strict=True), lambda each: each[0].number("mn")):
            row, onset = next(run)
            shown[max(onset - row.in_bar, Fraction(0))] = (number, row.signature)
    lines: list[BarLine] = []
    for start, stop in pairwise([*sorted(each for each in shown if each < end), end]):
        number, signature = shown[start]
        size = crotchets_in(signature)
        count = 1 if stop in shown and shown[stop][0] == number + 1 else ceil((stop - start) / size)
        check_bars(len(lines) + count)
        lines += (BarLine(start + step * size, signature) for step in range(count))
    return lines


def _with_metadata(song: Song, path: Path) -> Song:
    """Takes the title and the composer from the `metadata.tsv` of the checkout that the table is in."""
    if (folder := path.resolve().parent).name != "harmonies":
        return song
    piece = path.stem.removesuffix(".harmonies")
    try:
        text = (folder.parent / "metadata.tsv").read_text("utf-8-sig", "replace")
        rows = list(csv.DictReader(StringIO(text), delimiter="\t", restval=""))
    except (OSError, csv.Error):
        rows = []
    row = next((row for row in rows if piece in map(row.get, ("piece", "fname", "fnames"))), {})
    parts = (" ".join(row.get(name, "").split()) for name in ("workTitle", "movementNumber", "movementTitle"))
    credits = {"composer": row.get("composer"), "analyst": row.get("annotators")}
    return evolve(
        song,
        title=", ".join(filter(None, parts)) or None,
        work=f"{folder.parent.name}/{piece}",
        extra={name: value for name, value in credits.items() if value} | dict(song.extra),
    )
