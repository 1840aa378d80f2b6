"""Writes a song as a MusicXML lead sheet: symbols over its melody, or over a staff of slashes."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import one_line
from harmtrace.formats.form.measures import PlayedBar, has_pickup, measures
from harmtrace.formats.scores.export import Losses, OptionalWarn, tempo_of
from harmtrace.formats.scores.musicxml.harmony import KINDS, UNKNOWN
from harmtrace.formats.scores.musicxml.notes import (
    DIVISIONS,
    WHOLE,
    Stroke,
    add,
    strokes,
    write_stroke,
    write_value,
)
from harmtrace.formats.scores.musicxml.reader import SOFTWARE
from harmtrace.formats.scores.signature import signed_key
from harmtrace.music import Chord, Interval, Key, NoChord, Pitch, Song
from harmtrace.music.harte import read_harte
from harmtrace.music.pins import FIELD as PINS
from harmtrace.music.scales import WORDS
from harmtrace.music.scanner import Scanner
from harmtrace.music.song import MAX_BEATS_PER_BAR
from harmtrace.music.symbols import write_symbol

MAX_BEATS = 20_000

_BARS_PER_SYSTEM = 4
_PROLOGUE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE score-partwise PUBLIC "-//Recordare//DTD MusicXML 4.0 Partwise//EN" \
"http://www.musicxml.org/dtds/partwise.dtd">
"""


class _XmlDegree(NamedTuple):
    value: int
    alter: int
    type: str


class _XmlKind(NamedTuple):
    name: str
    text: str
    degrees: list[_XmlDegree]
    shows_degrees: bool  # or else the text says all


def write_musicxml(song: Song, warn: OptionalWarn = None) -> str:
    """Writes a song as a MusicXML score.

    `warn` is told what the format cannot hold, and without it each loss is a `HarmTraceWarning`.
    """
    if not song.chords or max(song.beats, len(song.chords)) > MAX_BEATS:
        raise HarmTraceError(f"a MusicXML chart holds from 1 to {MAX_BEATS:,} beats and chords")
    losses = Losses()
    key = song.key and signed_key(song.key)
    if song.key and key and key != song.key:
        losses.add("this key has no signature", f"{song.key.name} is written as {key.name}")
    score = _heading(song)
    part, bars = SubElement(score, "part", id="P1"), measures(song)
    pickup, time, in_system = has_pickup(bars, song.beats_per_bar), 0, 0
    start = 0.0
    for at, bar in enumerate(bars):
        is_pickup = pickup and at == 0
        count = bars[1].count if is_pickup else bar.count
        if at == len(bars) - 1:  # a last bar that is short keeps its metre
            count = max(count, time or song.beats_per_bar)
        count = min(count, MAX_BEATS_PER_BAR)
        measure = SubElement(part, "measure", number=str(at + (not pickup)))
        if is_pickup:
            measure.set("implicit", "yes")
        if in_system == _BARS_PER_SYSTEM or (bar.section and in_system):
            SubElement(measure, "print", {"new-system": "yes"})
            in_system = 0
        if count != time:
            _attributes(measure, (count, song.beat_unit), key, is_first=at == 0)
        if at == 0:
            _opening_directions(measure, song)
        if bar.section:
            add(_direction(measure), "rehearsal", one_line(bar.section))
        _fill(measure, bar, song, start, count, losses)
        start += bar.beats
        if at == len(bars) - 1 or bars[at + 1].section:
            style = "light-heavy" if at == len(bars) - 1 else "light-light"
            add(SubElement(measure, "barline", location="right"), "bar-style", style)
        time, in_system = count, in_system + (not is_pickup)
    losses.report(song, warn)
    indent(score)
    return f"{_PROLOGUE}{tostring(score, encoding='unicode')}\n"


def _heading(song: Song) -> Element:
    score = Element("score-partwise", version="4.0")
    if song.title:
        add(SubElement(score, "work"), "work-title", one_line(song.title))
    identification = SubElement(score, "identification")
    if composer := song.extra.get("composer"):
        add(identification, "creator", one_line(str(composer)), type="composer")
    add(SubElement(identification, "encoding"), "software", SOFTWARE)
    if pins := song.extra.get(PINS):
        add(
            SubElement(identification, "miscellaneous"), "miscellaneous-field", one_line(str(pins)), name=PINS
        )
    part = SubElement(SubElement(score, "part-list"), "score-part", id="P1")
    add(part, "part-name", "Chords", **{"print-object": "no"})
    add(SubElement(part, "score-instrument", id="P1-I1"), "instrument-name", "Piano")
    return score


def _attributes(measure: Element, time: tuple[int, int], key: Key | None, is_first: bool) -> None:
    attributes = SubElement(measure, "attributes")
    if is_first:
        add(attributes, "divisions", DIVISIONS)
    if is_first and key:
        add(signature := SubElement(attributes, "key"), "fifths", key.sharps)
        add(signature, "mode", WORDS.get(key.mode, key.mode))
    add(metre := SubElement(attributes, "time"), "beats", time[0])
    add(metre, "beat-type", time[1])
    if is_first:
        add(clef := SubElement(attributes, "clef"), "sign", "G")
        add(clef, "line", 2)


def _direction(measure: Element) -> Element:
    return SubElement(SubElement(measure, "direction", placement="above"), "direction-type")


def _opening_directions(measure: Element, song: Song) -> None:
    if song.capo:
        add(_direction(measure), "words", f"Capo {song.capo}")
    if tempo := tempo_of(song):
        add(mark := SubElement(_direction(measure), "metronome"), "beat-unit", "quarter")
        add(mark, "per-minute", f"{tempo:g}")
        SubElement(measure[-1], "sound", tempo=f"{tempo:g}")  # outside the direction, it is a second mark


def _fill(measure: Element, bar: PlayedBar, song: Song, start: float, count: int, losses: Losses) -> None:
    """Writes the bar that starts on this beat. A chord between two notes has an offset from the first."""
    beat, key = WHOLE // song.beat_unit, song.key and signed_key(song.key)
    length = bar.count * beat if bar.is_whole else max(round(bar.beats * beat), 1)
    slash = 3 * beat if song.beat_unit >= 8 and count % 3 == 0 else beat
    placed = bar.on_grid(length)
    for piece in set(bar.pieces) - set(placed.values()):
        losses.add("these chords are too short to be written", piece.chord.symbol)
    changes = [(at, piece) for at, piece in reversed(placed.items()) if bar.section or not piece.held]
    for stroke in (
        strokes(song.melody, start, bar.beats, length)
        if song.melody
        else _slashes(length, slash, is_pickup=bool(measure.get("implicit")))
    ):
        while changes and changes[-1][0] < stroke.start + stroke.duration:
            at, piece = changes.pop()
            harmony = _harmony(measure, piece.chord, losses)
            if at > stroke.start:
                add(harmony, "offset", at - stroke.start, sound="yes")
        if song.melody:
            write_stroke(measure, stroke, key)
        else:
            _slash(measure, stroke.duration, key)


def _slashes(length: int, slash: int, is_pickup: bool) -> list[Stroke]:
    """Gives a slash for each beat that is felt."""
    lines = sorted({0, *range(length % slash if is_pickup else 0, length, slash), length})
    return [Stroke(start, end - start) for start, end in pairwise(lines)]


def _slash(measure: Element, duration: int, key: Key | None) -> None:
    """Writes a silent slash on the middle line, with the signature's B so that it shows no accidental."""
    note = SubElement(measure, "note", dynamics="0")
    add(pitch := SubElement(note, "pitch"), "step", "B")
    if key and not 0 <= key.sharps < 7:
        add(pitch, "alter", 1 if key.sharps > 0 else -1)
    add(pitch, "octave", 4)
    add(note, "duration", duration)
    write_value(note, duration)
    add(note, "stem", "none")
    add(note, "notehead", "slash")


def _harmony(measure: Element, chord: Chord | NoChord, losses: Losses) -> Element:
    harmony = SubElement(measure, "harmony")
    if isinstance(chord, Chord) and not chord.intervals:
        losses.add("these chords have no tones, and are written as unknown", chord.symbol)
    if not isinstance(chord, Chord) or not chord.intervals:
        SubElement(harmony, "function")  # MuseScore 3 would print a root, even one that is marked as hidden
        add(harmony, "kind", "none", text=chord.symbol if chord == NoChord() else UNKNOWN)
        return harmony

    def note(name: str, pitch: Pitch) -> None:
        if abs(pitch.alter) > 2:
            losses.add("there is no triple sharp or flat, so these are respelt", chord.symbol)
            pitch = pitch.readable
        add(element := SubElement(harmony, name), f"{name}-step", Pitch(pitch.letter))
        if pitch.alter:
            add(element, f"{name}-alter", pitch.alter)

    kind = _kind(chord.intervals)
    note("root", chord.root)
    add(harmony, "kind", kind.name, text=kind.text)
    if (bass := chord.root.up(chord.bass)) != chord.root:
        note("bass", bass)
    for degree in kind.degrees:
        element = SubElement(harmony, "degree", {} if kind.shows_degrees else {"print-object": "no"})
        for name, value in degree._asdict().items():
            add(element, f"degree-{name}", value)
    return harmony


@lru_cache(maxsize=1024)
def _kind(tones: frozenset[Interval]) -> _XmlKind:
    """Chooses the kind that needs the fewest degrees, and prefers one with the right third and seventh."""
    if (symbol := write_symbol(tones)).endswith("alt"):
        # No kind says "alt". MuseScore prints any degree up to 13 after the text, and music21 takes its
        # tones from the degrees alone, so they are given two octaves up.
        above = [_XmlDegree(tone.simple.number + 14, tone.alter, "add") for tone in sorted(tones)[1:]]
        return _XmlKind("other", symbol, above, False)
    options = []
    for kind, shorthand in KINDS.items():
        of_kind = read_harte(Scanner(shorthand))
        degrees = _degrees(of_kind, tones)
        # Programs disagree on what an added seventh is, so it has to come from the kind.
        if all(abs(d.alter) <= 2 and (d.value, d.type) != (7, "add") for d in degrees):
            cost = sum(2 + 3 * (d.value in (2, 3, 4, 7)) + (d.type == "subtract") for d in degrees)
            options.append((cost, kind, of_kind, degrees))
    if not options:
        return _XmlKind("other", symbol, [], False)
    _, kind, of_kind, degrees = min(options, key=lambda option: option[0])
    # Nobody wants to read 7sus4 as 7(no3, add4).
    shown = all(degree.type != "subtract" and degree.value not in (3, 7) for degree in degrees)
    if kind == "major-minor":  # beside the text m(maj7), MuseScore would leave out a plain ninth
        shown &= all(degree.alter for degree in degrees)
    return _XmlKind(kind, write_symbol(of_kind if shown else tones), degrees, shown)


def _degrees(of_kind: frozenset[Interval], tones: frozenset[Interval]) -> list[_XmlDegree]:
    """Lists the differences from a kind.

    An added degree counts from the major scale, and an altered one from the kind's tone.
    """
    missing, degrees = {tone.number: tone for tone in sorted(of_kind - tones)}, []
    for tone in sorted(tones - of_kind):
        if old := missing.pop(tone.number, None):
            degrees.append(_XmlDegree(tone.number, tone.alter - old.alter, "alter"))
        else:
            degrees.append(_XmlDegree(tone.number, tone.alter, "add"))
    return [*(_XmlDegree(number, 0, "subtract") for number in missing), *degrees]
