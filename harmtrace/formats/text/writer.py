"""Writes a song as a plain chart or as ChordPro, bar by bar."""

import math
import re
from collections.abc import Iterator
from itertools import groupby

from harmtrace.formats.document import one_line
from harmtrace.formats.form.measures import ChordInBar, PlayedBar, measures
from harmtrace.formats.text.chordpro import EXACT_BEATS, METADATA
from harmtrace.formats.text.headers import headers_in
from harmtrace.formats.text.lexer import split_count
from harmtrace.music import Song
from harmtrace.music.dialect import settle
from harmtrace.music.notation import ENGLISH, Notation
from harmtrace.music.song import MAX_BEATS_PER_BAR

_BARS_PER_LINE = 4
_CELLS_PER_BEAT = 12  # the finest grid: it holds both semiquavers and triplets
_RESERVED = str.maketrans('[]|"', "()/'")  # what would end a label
# Headers that a reader acts on, and which are therefore never written for an extra
_OBEYED = ("title", "heading", "id", "work", "key", "sounding_key", "time", "capo", "flow", "notation")


def write_chart(song: Song) -> str:
    """Writes a song as a plain chart, with its headers and then four bars to a line."""
    lines = [f"{name.capitalize()} = {value}".strip() for name, value in _headers(song).items()]
    for section, bars in _sections(song):
        lines += ["", f"[{section}]"] if section else [""]
        lines += _rows([_chart_bar(bar, song.beats_per_bar) for bar in bars])
    return "\n".join(lines) + "\n"


def _chart_bar(bar: PlayedBar, metre: int) -> list[str]:
    if all(math.isclose(piece.beats * len(bar.pieces), metre) for piece in bar.pieces):
        return [piece.chord.symbol for piece in bar.pieces]
    if all(piece.beats % 1 == 0 for piece in bar.pieces) and bar.beats == metre:
        return [cell for piece in bar.pieces for cell in (piece.chord.symbol, *"/" * int(piece.beats - 1))]
    return [f"{piece.chord.symbol};{_beats(piece)}" for piece in bar.pieces]


def _beats(piece: ChordInBar) -> str:
    return f"{max(piece.beats, 1e-9):.9f}".rstrip("0").rstrip(".")


def write_chordpro(song: Song) -> str:
    """Writes a song as ChordPro, with a grid for each section.

    A grid's bar lasts whole beats, so `time` changes around an irregular one.
    """
    lines = [
        f"{{{name}: {_escaped(value)}}}" if name in METADATA else f"{{meta: {name} {_escaped(value)}}}"
        for name, value in _headers(song).items()
        if value and " " not in name
    ]
    lines += [
        f'{{meta: name="{name}" value="{_escaped(value, also=chr(34))}"}}'
        for name, value in _headers(song).items()
        if " " in name
    ]
    metre = song.beats_per_bar
    for section, bars in _sections(song):
        label = f' label="{_escaped(section)}"' if section else ""
        width = _BARS_PER_LINE * max(len(_grid_bar(bar)) for bar in bars)
        lines += ["", f'{{start_of_grid shape="{width}"{label}}}']
        for (beats, fits), run in groupby(bars, lambda bar: (_whole_beats(bar), _fits_a_grid(bar))):
            if beats != metre:
                lines.append(f"{{time: {(metre := beats)}/{song.beat_unit}}}")
            if fits:
                lines += _rows([_grid_bar(bar) for bar in run])
                continue
            for bar in run:
                lines += [f"{{{EXACT_BEATS}: {' '.join(map(_beats, bar.pieces))}}}", *_rows([_grid_bar(bar)])]
        lines.append("{end_of_grid}")
    return "\n".join(lines) + "\n"


def _escaped(text: str, also: str = "") -> str:
    """Escapes whatever ChordPro could take for a directive, markup or an escape."""
    return re.sub(rf"[{{}}<{also}]|\\(?=u)", lambda sign: f"\\u{ord(sign[0]):04x}", text)


def _whole_beats(bar: PlayedBar) -> int:
    return min(max(round(bar.beats), 1), MAX_BEATS_PER_BAR)


def _fits_a_grid(bar: PlayedBar) -> bool:
    cells = [piece.beats * _CELLS_PER_BEAT for piece in bar.pieces]
    are_whole = all(math.isclose(count, round(count), rel_tol=1e-6) for count in cells)
    return are_whole and math.isclose(bar.beats, _whole_beats(bar), rel_tol=1e-6)


def _grid_bar(bar: PlayedBar) -> list[str]:
    lengths = [max(round(min(piece.beats, MAX_BEATS_PER_BAR) * _CELLS_PER_BEAT), 1) for piece in bar.pieces]
    cell = math.gcd(_CELLS_PER_BEAT, *lengths)
    pairs = zip(bar.pieces, lengths, strict=True)
    return [text for piece, length in pairs for text in (piece.chord.symbol, *"." * (length // cell - 1))]


def _headers(song: Song) -> dict[str, str]:
    """Gives the headers to write. Even an empty title is among them, as it marks the start of a song."""
    key = song.key and song.key.symbol
    known = {
        "id": song.id,
        "work": song.work,
        "key": key,
        "time": f"{song.beats_per_bar}/{song.beat_unit}",
        "capo": song.capo,
        "sounding_key": song.capo and song.sounding_key and song.sounding_key.symbol,
        "notation": ENGLISH if _could_be_misread(song) else None,
    }
    headers = {"title": song.title or ""} | {name: str(value) for name, value in known.items() if value}
    headers = {name: one_line(value) for name, value in headers.items()}
    extras = {name: one_line(value) for name, value in song.extra.items() if isinstance(value, str)}
    return headers | {name: value for name, value in extras.items() if _is_extra_header(name, value)}


def _could_be_misread(song: Song) -> bool:
    doubts: list[str] = []
    settle([event.chord.symbol for event in song.chords], Notation(), doubts.append, guess=True)
    return bool(doubts)


def _is_extra_header(name: str, value: str) -> bool:
    is_plain = bool(value and re.fullmatch(r"[^\W\d][\w ]+", name)) and name not in _OBEYED
    return is_plain and headers_in(f"{name.capitalize()} = {value}") == ((name, value),)


def _label(name: str) -> str:
    """A name that ends in `x2` gets a full stop, as its repeat is already written out."""
    label = one_line(name.translate(_RESERVED))[:79]
    return f"{label}." if split_count(label)[1] else label


def _rows(bars: list[list[str]]) -> Iterator[str]:
    for start in range(0, len(bars), _BARS_PER_LINE):
        yield "| " + " | ".join(" ".join(cells) for cells in bars[start : start + _BARS_PER_LINE]) + " |"


def _sections(song: Song) -> list[tuple[str, list[PlayedBar]]]:
    sections: list[tuple[str, list[PlayedBar]]] = []
    for bar in measures(song):
        if (label := _label(bar.section)) or not sections:
            sections.append((label, []))
        sections[-1][1].append(bar)
    return sections
