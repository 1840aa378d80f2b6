"""Cuts a typed text into its songs."""

import re
from collections.abc import Iterable, Iterator

from harmtrace.errors import HarmTraceError
from harmtrace.formats.text.chord_likeness import likeness
from harmtrace.formats.text.chordpro import directive
from harmtrace.formats.text.classify_lines import TextStyle
from harmtrace.formats.text.headers import headers_in
from harmtrace.formats.text.lexer import MAX_LINES, TypedLine
from harmtrace.music.notation import Notation

SECTION_TAG = r"<([a-z]+)_(\d+)>"  # Chordonomicon's


def split_songs(lines: list[TypedLine], style: TextStyle) -> list[list[TypedLine]]:
    """Gives the lines of each song in a text."""
    return _split(_one_to_a_line(_continued(lines) if style.brackets_chords else lines))


def headers_of(line: TypedLine) -> tuple[tuple[str, str], ...]:
    """Gives the field and the value of each header on a line, whether it is a directive or plain text."""
    if found := directive(line.text):
        return (header,) if (header := found.header) and not found.selector else ()
    return headers_in(line.text)


def _continued(lines: list[TypedLine]) -> Iterator[TypedLine]:
    """Joins each line that ends in a backslash to the next."""
    start: list[TypedLine] = []
    for line in lines:
        if line.text.endswith("\\") and line is not lines[-1]:
            start.append(line)
        else:
            text = "".join(each.text[:-1] for each in start) + line.text
            yield line._replace(number=start[0].number, text=text) if start else line
            start = []


def _one_to_a_line(lines: Iterable[TypedLine]) -> Iterator[TypedLine]:
    """Gives a line of its own to each directive that shares one, and to each `<verse_1>`."""
    room = MAX_LINES + 2
    for line in lines:
        if line.text.startswith("{") and "}" in line.text[:-1]:
            parts = re.split(r"((?<!%)\{[A-Za-z_][^{}]*+\})", line.text, maxsplit=room)
            parts = parts if len(parts) > 1 and not parts[0] else [line.text]
        elif line.text.startswith("<") or " <" in line.text:
            tagged = re.sub(SECTION_TAG, lambda tag: f"\n{tag[1].capitalize()} {tag[2]}: ", line.text)
            parts = [] if "=" in line.text else tagged.split("\n", room)
            parts = [" ".join(part.split()) for part in parts] or [line.text]
        else:
            parts = [line.text]
        if (room := room - len(parts)) <= 0:
            raise HarmTraceError(f"a typed chart may have at most {MAX_LINES:,} lines")
        yield from (line._replace(text=part.strip()) for part in parts if part.strip())


def _split(lines: Iterable[TypedLine]) -> list[list[TypedLine]]:
    """Splits at `{new_song}`, and at a title after a song's body, which takes the headers above it along."""
    songs: list[list[TypedLine]] = [[]]
    run, has_title, has_body, has_chords = 0, False, False, False  # `run` counts the latest headers
    for line in lines:
        found, fields = directive(line.text), [field for field, _ in headers_of(line)]
        if found and found.name in ("new_song", "ns"):
            songs.append([])
            run, has_title, has_body, has_chords = 0, False, False, False
            continue
        if "title" in fields and (has_chords or (has_title and has_body)):
            split = len(songs[-1]) - run
            songs[-1:] = songs[-1][:split], songs[-1][split:]
            has_body = has_chords = False
        songs[-1].append(line)
        has_title |= "title" in fields
        run = run + 1 if fields and "pins" not in fields else 0
        if not (fields or found or line.text.startswith("#")):
            has_body, has_chords = True, has_chords or _may_have_chords(line)
    if len(songs) > 1 and not has_body and not any("title" in dict(headers_of(line)) for line in songs[-2]):
        songs[-2:] = [songs[-2] + songs[-1]]  # a title at the foot of its song
    return [song for song in songs if song]


def _may_have_chords(line: TypedLine) -> bool:
    words = re.findall(r"[^\s|\[\]:,]+", line.text[:200])
    chords = sum(bool(likeness(word, Notation())) for word in words)
    return chords > 0 and ("|" in line.text or "[" in line.text or 2 * chords > len(words))
