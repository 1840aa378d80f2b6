"""Writes a song as a MIDI file, with each chord in close position over its bass, and the melody."""

from collections.abc import Iterator
from io import BytesIO
from itertools import accumulate, pairwise
from math import gcd, inf

from mido import Message, MetaMessage, MidiFile, bpm2tempo

from harmtrace.formats.document import one_line
from harmtrace.formats.form.bar import beats_per_pulse, is_compound
from harmtrace.formats.scores.export import tempo_of
from harmtrace.formats.scores.signature import KeySignature, signed_key
from harmtrace.formats.timed.pulse import interpolate
from harmtrace.music import Chord, Song
from harmtrace.music.voicing import voicing

_TICKS = 480  # a quarter note
_WHOLE = 4 * _TICKS
_WHOLE_CLOCKS = 96
_SHORTEST_NOTE = 32  # of a time signature
_MAX_BYTE = 255
_MELODY_CHANNEL = 1
_TEMPO = 120  # pulses a minute


def write_midi(song: Song) -> bytes:
    """Writes a song as it sounds with its capo, at its tempo or else 120, with a marker for each chord."""
    file = MidiFile(type=0, ticks_per_beat=_TICKS, charset="utf-8")
    track = file.add_track()
    track.extend(_heading(song))
    sections = [(each.beat, MetaMessage("marker", text=f"[{one_line(each.name)}]")) for each in song.sections]
    beats, lines = _bar_lines(song)
    timed: list[tuple[int, Message | MetaMessage]] = [*_time_signatures(song, lines)]
    sounding = song.transpose(song.capo)
    for beat, message in (*sections, *_chords(sounding), *_melody(sounding)):
        timed.append((round(interpolate(beat, beats, lines, 0)), message))
    now = 0
    for tick, message in sorted(timed, key=lambda pair: pair[0]):
        track.append(message.copy(time=tick - now))
        now = tick
    file.save(file=(stream := BytesIO()))
    return stream.getvalue()


def _heading(song: Song) -> Iterator[MetaMessage]:
    if song.title:
        yield MetaMessage("track_name", name=one_line(song.title))
    if composer := song.extra.get("composer"):
        yield MetaMessage("text", text=one_line(str(composer)))
    crotchets_per_pulse = beats_per_pulse(song.beats_per_bar, song.beat_unit) * 4 / song.beat_unit
    yield MetaMessage("set_tempo", tempo=bpm2tempo(tempo_of(song) or _TEMPO * crotchets_per_pulse))
    if song.sounding_key:
        key = signed_key(song.sounding_key)
        # MIDI has only major and minor, so a mode goes by the key that shares its signature.
        named = KeySignature(key.sharps, key.plain.mode).written_key()
        yield MetaMessage("key_signature", key=named.symbol)


def _bar_lines(song: Song) -> tuple[list[float], list[int]]:
    """Gives the beats and the ticks of the bar lines and the end. Each bar is rounded to a time signature."""
    beats = [*(song.bar_starts() or (0.0,)), song.beats or song.beats_per_bar]
    step = _WHOLE // max(_SHORTEST_NOTE, song.beat_unit)
    counts = (round((end - start) * _WHOLE / song.beat_unit / step) for start, end in pairwise(beats))
    return beats, list(accumulate((step * max(count, 1) for count in counts), initial=0))


def _time_signatures(song: Song, lines: list[int]) -> Iterator[tuple[int, MetaMessage]]:
    """Gives every bar a signature that it fills, so that a sequencer's bar lines are the song's."""
    beat, latest = _WHOLE // song.beat_unit, None
    for start, end in pairwise(lines):
        note = gcd(end - start, beat)
        count = (end - start) // note
        is_part = end - start < song.beats_per_bar * beat and (start == 0 or end == lines[-1])
        click = _click(song.beats_per_bar if is_part or note < beat else count, song)
        for done in range(0, count, _MAX_BYTE):  # a longer bar is cut
            message = MetaMessage("time_signature", denominator=_WHOLE // note, clocks_per_click=click)
            message.numerator = min(count - done, _MAX_BYTE)
            if latest is None or message != latest:
                yield start + done * note, message
            latest = message


def _click(count: int, song: Song) -> int:
    """Gives the pulse of a bar of `count` beats, in MIDI clocks. A stray 6/4 among 4/4 is not dotted."""
    unit = song.beat_unit
    is_dotted = is_compound(count, unit) and (unit >= 8 or is_compound(song.beats_per_bar, unit))
    return min(round(_WHOLE_CLOCKS / unit * (3 if is_dotted else 1)), _MAX_BYTE)


def _chords(song: Song) -> Iterator[tuple[float, Message | MetaMessage]]:
    for (start, end), event in zip(pairwise([*song.onsets(), song.beats]), song.chords, strict=True):
        notes = voicing(event.chord) if isinstance(event.chord, Chord) else []
        yield start, MetaMessage("marker", text=event.chord.symbol)
        yield from ((start, Message("note_on", note=note, velocity=72)) for note in notes)
        yield from ((end, Message("note_off", note=note)) for note in notes)
    yield song.beats, MetaMessage("marker", text="end")


def _melody(song: Song) -> Iterator[tuple[float, Message]]:
    starts = [*(note.start for note in song.melody), inf]
    for note, next_start in zip(song.melody, starts[1:], strict=True):
        yield note.start, Message("note_on", channel=_MELODY_CHANNEL, note=note.pitch, velocity=100)
        yield min(note.end, next_start), Message("note_off", channel=_MELODY_CHANNEL, note=note.pitch)
