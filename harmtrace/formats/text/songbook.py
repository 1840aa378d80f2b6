"""Defines the typed formats, and reads each song of a text in the notation that it uses.

Plain charts, chords above lyrics, ChordPro and OnSong share one reader, so a file may mix them.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, ForeignFile, Format
from harmtrace.formats.form import MAX_BARS, check_bars
from harmtrace.formats.text.chord_likeness import has_inline_chords, is_tablature, likeness
from harmtrace.formats.text.classify_lines import LineKind, TextStyle, classify_lines, is_over_words
from harmtrace.formats.text.headers import header
from harmtrace.formats.text.lexer import LONG_TEXT, TypedLine, first_lines, on_line, typed_lines
from harmtrace.formats.text.note_names import note_names
from harmtrace.formats.text.reader import fill_sheet
from harmtrace.formats.text.sheet import SongSheet
from harmtrace.formats.text.split_songs import SECTION_TAG, headers_of, split_songs
from harmtrace.music import Key, Song
from harmtrace.music.dialect import settle
from harmtrace.music.notation import NUMERALS, SHARP_S, Notation

_SAMPLE_LINES = 500  # lines, which are enough to show a song's note names
_SHORT = 15  # lines; a text this short is reported as a faulty song, and never skipped as prose
_PROSE = 100  # characters; a longer line belongs to a paragraph and is not sung

# Without a colon in the key or in the first chord, `Dm G7;2 C;2` is a chart that starts on Dm.
_ORIGINAL_TEXT = r"\s*+[A-G][b#♭♯]?(?::m(?:aj|in)|m?(?=\s++[^\s:]++:))(?:\s++[^\s;|]++;[\d./]++)++\s*+"

_CHORDPRO_DIRECTIVE = r"(?i)\{ ?(?:(?:title|t|key|capo|artist|time|meta)[ :]|start_of_|so[cvg][ :}])"


def _typed_format(
    name: str, style: TextStyle, suffixes: tuple[str, ...], recognises: Callable[[Document], bool]
) -> Format:
    return Format(name, suffixes, recognises, partial(_read, style, suffixes))


def _read(style: TextStyle, suffixes: tuple[str, ...], document: Document) -> Iterator[Song | HarmTraceError]:
    """Yields each song of a text, or an error in its place."""
    lines = typed_lines(document)
    if re.search(SECTION_TAG, document.text):
        document = evolve(document, notation=document.notation.over(Notation(SHARP_S)))
    songs = split_songs(lines, style)
    # Chords on the command line are quickly typed again, so there a slip is an error.
    strict = style is TextStyle.CHART and isinstance(document.content, str)
    is_guessed = not (document.format_is_given or document.suffix in suffixes)
    for number, lines in enumerate(songs, 1):
        try:
            _refuse_too_many_bars(lines)
            sheet = filled_sheet(
                document,
                lines,
                partial(fill_sheet, style, lines),
                strict=strict,
                guess=style is not TextStyle.CHART,
            )
            if len(songs) == 1 and is_guessed and _is_other_text(sheet, lines):
                raise ForeignFile("it is text with too few chords to be a song")
            if style is TextStyle.CHART:
                _check_chart(sheet, is_alone=len(songs) == 1)
            yield finished_song(document, sheet, lines, f":{number}" if len(songs) > 1 else "")
        except HarmTraceError as error:
            yield error if len(songs) == 1 else error.at(f"song {number}")


def filled_sheet(
    document: Document,
    lines: list[TypedLine],
    fill: Callable[[SongSheet], None],
    *,
    strict: bool,
    guess: bool,
) -> SongSheet:
    """Gives a sheet that `fill` has filled in. It does so again if the chords show another notation."""
    headers = [headers_of(line) for line in lines[:_SAMPLE_LINES]]
    stated = dict(reversed([header for each in headers for header in each]))
    given = document.notation.over(Notation.parse(stated.get("notation", "")))
    if not given.names:
        body = (line for line, found in zip(lines, headers, strict=False) if not found)
        given = given._replace(names=note_names(body))
    key = _key_for_numerals(stated.get("key", ""), given) or document.key
    if given.names == NUMERALS and not key:
        raise HarmTraceError("numerals need a key: add a line such as 'Key: C', or analyse them with --key")

    def sheet_in(notation: Notation) -> SongSheet:
        sheet = SongSheet(notation, strict=strict)
        sheet.staff.key = key
        fill(sheet)
        if key and given.names == NUMERALS:
            sheet.set("key", str(key))
        return sheet

    sheet, doubts = sheet_in(given), list[str]()
    labels = [*sheet.staff.labels, *re.findall(r"^H\S*", sheet.headers.get("key", ""))]
    portuguese = "key" in stated and any(re.match(r"(?i)tom ?:", line.text) for line in lines[:_SAMPLE_LINES])
    if (settled := settle(labels, given, doubts.append, guess=guess, portuguese=portuguese)) != given:
        sheet = sheet_in(settled)
    sheet.warnings += doubts
    return sheet


def finished_song(document: Document, sheet: SongSheet, lines: list[TypedLine], id_suffix: str = "") -> Song:
    """Gives the song of a sheet, after passing on its warnings."""
    song = sheet.song(document.name + id_suffix)
    for warning in sheet.warnings:
        document.warn(warning)
    if not song.chords:
        document.warn(f"the song at line {lines[0].number if lines else 1} has no chords")
    return song


def _key_for_numerals(text: str, notation: Notation) -> Key | None:
    with suppress(HarmTraceError):
        return notation.key(text) if notation.names == NUMERALS else None
    return None


def _refuse_too_many_bars(lines: list[TypedLine]) -> None:
    """Counts the chords that plainly start a bar, which is far quicker than reading them."""
    if sum(len(line.text) for line in lines) > MAX_BARS:
        starts = re.compile(r"(?:^|\| ?)[A-G][b#]?m?7?(?![^ |])")
        check_bars(sum(len(starts.findall(line.text)) for line in lines))


def _is_other_text(sheet: SongSheet, lines: list[TypedLine]) -> bool:
    """Tells whether a long text is no song, although a few of its words look like chords."""
    chords = len(sheet.staff.labels) - len(sheet.staff.unread)
    prose = sum(len(line.text) > _PROSE and not re.search(r"\[[A-H]|[|{=]", line.text) for line in lines)
    is_chance = chords < 2 and len(lines) > LONG_TEXT
    return (
        bool(sheet.staff.labels)
        and len(lines) > _SHORT
        and (is_chance or 2 * (prose + len(sheet.warnings)) > chords)
    )


def _check_chart(sheet: SongSheet, *, is_alone: bool) -> None:
    staff = sheet.staff
    is_prose = staff.unread and not any(likeness(label, staff.notation) for label in staff.labels)
    if not staff.bars or is_prose:
        raise (ForeignFile if is_alone else HarmTraceError)("there are no chords to read")
    if 4 * len(staff.unread) > len(staff.labels):
        raise staff.unread[0]


def _read_original(document: Document) -> Iterator[Song | HarmTraceError]:
    """Reads the original HarmTrace's text, a key and then chords with beats: `C:maj D:min;1 G:7;2`."""
    lines = typed_lines(document)
    if not lines:
        return
    key, _, rest = lines[0].text.partition(" ")
    with on_line(lines[0].number):
        Key.parse(key)
    lines[0] = lines[0]._replace(text=rest)

    def fill(sheet: SongSheet) -> None:
        sheet.set("key", key)
        for line in lines:
            with on_line(line.number):
                sheet.staff.read(line.text, f"line {line.number}, ", barred=False)

    sheet = filled_sheet(document, [], fill, strict=True, guess=False)
    if sheet.staff.bars:
        yield finished_song(document, sheet, lines)


def _has_chords_over_lyrics(document: Document) -> bool:
    """Tells whether a text has lines of chords with words or tablature below them."""
    lines = [line._replace(apart=False) for line in first_lines(document)]
    if len(lines) < 2:
        return False
    notation = document.notation.over(Notation(note_names(lines)))
    found = sum(
        row.kind is LineKind.CHORDS
        and (is_over_words(row, below) or is_tablature(below.text) or row.beside_words)
        for row, below in pairwise(classify_lines(lines, TextStyle.LYRICS, notation))
    )
    return found > (len(lines) > LONG_TEXT)


def _is_chordpro(document: Document) -> bool:
    if not re.search(r"[\[{]", document.text[:50_000]):
        return False
    lines = [
        line for line in first_lines(document) if not line.text.startswith("#") and not header(line.text)
    ]
    if any(re.match(_CHORDPRO_DIRECTIVE, line.text) for line in lines):
        return True
    notation = document.notation.over(Notation(note_names(lines)))
    return sum(has_inline_chords(line.text, notation) for line in lines) > (len(lines) > LONG_TEXT)


CHORDPRO = _typed_format(
    "chordpro", TextStyle.CHORDPRO, (".cho", ".chopro", ".chordpro", ".chord", ".pro"), _is_chordpro
)
LYRICS = _typed_format("lyrics", TextStyle.LYRICS, (".crd",), _has_chords_over_lyrics)
# Without its suffix, an OnSong file is read as ChordPro or as chords above lyrics.
ONSONG = _typed_format("onsong", TextStyle.ONSONG, (".onsong",), lambda document: False)


CHART = _typed_format("chart", TextStyle.CHART, (), lambda document: True)
ORIGINAL = Format(
    "harmtrace", (), lambda document: bool(re.fullmatch(_ORIGINAL_TEXT, document.text)), _read_original
)
