"""Reads the chord sheet at the start of a Band-in-a-Box song. The melody after it is not read."""

import re
from collections.abc import Iterator
from io import BytesIO
from string import ascii_lowercase, digits

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, Format
from harmtrace.formats.foreign import only_notes
from harmtrace.formats.form import WrittenBar, unroll
from harmtrace.music import Chord, Key, NoChord, Pitch, Song, parse_chord
from harmtrace.music.scales import MAJOR, MINOR
from harmtrace.music.titles import first_given

_BARS, _CELLS = 255, 4
_VERSIONS = range(0x43, 0x4A)
_WALTZES = (8, 17)
# A user's style is a file of its own. The song holds only its name, after the byte for its length.
_USER_WALTZ = re.compile(rb"(?i)[\x05-\x0c][!-~]{0,6}(?:wal(?!k)|wl?t?z|3[-_]?4)[!-~]{0,6}\.sty")
_ROOTS = ("C", "Db", "D", "Eb", "E", "F", "Gb", "G", "Ab", "A", "Bb", "B", "C#", "D#", "F#", "G#", "A#")
_KEYS = dict(enumerate((Key(Pitch.parse(root), mode) for mode in (MAJOR, MINOR) for root in _ROOTS), 1))

# Runs of chord types, each under the number of its first.
_RUNS = {
    1: "maj maj (b5) aug 6 maj7 maj9 maj9#11 maj13#11 maj13 maj9no3 aug maj7#5 69 add2",
    16: "m m#5 mMaj7 m7 m9 m11 m13 m6 m#5 m7#5 m69 (#11) maj7#11 maj7b5",
    32: "m7b5 dim m9b5",
    40: "5",
    56: "7#5 9#5 13#5 maj 7",
    64: "7 13 7b13 7#11 13#11 7#11b13 9",
    72: "9b13 9#11 13#11 9#11b13 7b9 13b9 7b9b13 7b9#11 13b9#11 7b9#11b13",
    82: "7#9 13#9 7#9b13 9#11 13#9#11 7#9#11b13",
    88: "7b5 13b5 7b5b13 9b5 9b5b13 7b5b9 13b5b9 7b5b9b13 7b5#9 13b5#9 7b5#9b13",
    99: "7#5 13#5 7#5#11 13#5#11 9#5 9#5#11 7#5b9 13#5b9 7#5b9#11 13#5b9#11",
    109: "7#5#9 13#5#9#11 7#5#9#11 13#5#9#11 7alt",
    128: "7sus 13sus 7susb13 7sus#11 13sus#11 7sus#11b13 9sus 9susb13 9sus#11 13sus#11 13sus#11 9sus#11b13",
    140: "7susb9 13susb9 7susb9b13 7susb9#11 13susb9#11 7susb9#11b13",
    146: "7sus#9 13sus#9 7sus#9b13 9sus#11 13sus#9#11 7sus#9#11b13",
    152: "7susb5 13susb5 7susb5b13 9susb5 9susb5b13 7susb5b9 13susb5b9 7susb5b9b13",
    160: "7susb5#9 13susb5#9 7susb5#9b13 7sus#5 13sus#5 7sus#5#11 13sus#5#11 9sus#5 9sus#5#11",
    169: "7sus#5b9 13sus#5b9 7sus#5b9#11 13sus#5b9#11 7sus#5#9 13sus#5#9#11 7sus#5#9#11 13sus#5#9#11 sus4",
    184: "sus4",
}
_TYPES = {number: name for first, run in _RUNS.items() for number, name in enumerate(run.split(), first)}


def _read(document: Document) -> Iterator[Song]:
    if not isinstance(document.content, bytes):
        raise HarmTraceError("a Band-in-a-Box song is a binary file, not text")
    stream = BytesIO(document.content)
    _version, title_length = _take(stream, 2)
    title = _take(stream, title_length).decode("cp1252", "replace").strip()
    _, _, style, key, *tempo = _take(stream, 6)
    parts = _sparse(stream, _BARS)
    spare = len(parts) - _BARS  # most files have an entry before the first bar, and one after the last root
    types = _sparse(stream, _BARS * _CELLS)
    roots = _sparse(stream, _BARS * _CELLS + spare)[: _BARS * _CELLS]
    first, last, choruses = _take(stream, 3)

    cells = [cell for cell, root in enumerate(roots) if root]
    # A name is only a hint, which bars that are often cut in half overrule.
    is_named_a_waltz = _USER_WALTZ.search(document.content, stream.tell())
    is_in_halves = 4 * sum(cell % _CELLS >= 2 for cell in cells) > len(cells)
    metre = 3 if style in _WALTZES or (is_named_a_waltz and not is_in_halves) else 4
    bars = [WrittenBar(metre, section={1: "A", 2: "B"}.get(part)) for part in parts[spare:]]
    for cell in cells:
        index, beat = divmod(cell, _CELLS)
        try:
            chord = _chord(roots[cell], types[cell])
        except HarmTraceError as error:
            document.warn(f"bar {index + 1}: {error}, so it is kept as an unknown chord")
            chord = NoChord("X")
        bars[index].chords.append((min(beat, metre - 0.5), chord))
    if key not in _KEYS:
        document.warn(f"there is no key number {key}, so the song has no key")
    if cells:
        song = unroll(bars[: max(last, cells[-1] // _CELLS + 1)])
        extra = {"tempo": int.from_bytes(tempo, "little"), "chorus": [first, last], "choruses": choruses}
        yield evolve(song, id=document.name, title=first_given(title), key=_KEYS.get(key), extra=extra)
    elif document.suffix.startswith(".mg"):  # the suffix of a song with a melody
        raise only_notes("the song")


def _take(stream: BytesIO, count: int) -> bytes:
    if len(taken := stream.read(count)) < count:
        raise HarmTraceError("the file ends before its chord sheet does", f"byte {stream.tell()}")
    return taken


def _sparse(stream: BytesIO, length: int) -> list[int]:
    """Reads at least `length` entries of a list in which a zero is followed by the number of zeros meant."""
    entries: list[int] = []
    while len(entries) < length:
        if value := _take(stream, 1)[0]:
            entries.append(value)
        elif skip := _take(stream, 1)[0]:
            entries += [0] * skip
        else:
            raise HarmTraceError("this is not a Band-in-a-Box chord sheet", f"byte {stream.tell()}")
    return entries


def _chord(root: int, kind: int) -> Chord | NoChord:
    bass, number = divmod(root, 18)
    if not number or kind not in _TYPES:
        raise HarmTraceError(f"there is no chord of root {root} and type {kind}")
    pitch = Pitch.parse(_ROOTS[number - 1])
    over = f"/{pitch.up(Pitch(0).interval_to(Pitch.of(bass)))}" if bass % 12 else ""
    return parse_chord(f"{pitch}{'' if _TYPES[kind] == 'maj' else _TYPES[kind]}{over}")


def _recognises(document: Document) -> bool:
    """Looks for a version letter, and for the longest run of zeros, which ends a chord sheet."""
    content = document.content
    return isinstance(content, bytes) and b"\0\xff" in content[:4096] and content[0] in _VERSIONS


# The last character names one of the built-in styles, or is U for a user's style.
_SUFFIXES = tuple(f".{kind}g{style}" for kind in "sm" for style in digits + ascii_lowercase)

BIAB = Format("biab", suffixes=_SUFFIXES, recognises=_recognises, read=_read)
