"""Reads and writes Harte's .lab, which has a start, perhaps an end, and a chord on each line."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path
from statistics import median

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, Format
from harmtrace.formats.text.headers import part_name
from harmtrace.formats.timed.timeline import (
    TIME,
    TOLERANCE,
    TimedLabel,
    Warn,
    home_key,
    is_number,
    seconds,
    seconds_of,
    timed_song,
)
from harmtrace.music import Key, Song
from harmtrace.music.labels import is_chord
from harmtrace.music.scanner import quoted
from harmtrace.music.song import check_length

MAX_KEY_FILE_BYTES = 2**20

# As in "0.5 2.5 C", "0.5: C", "0:12 - 0:14 C" and "[01:02.50] C"
_AFTER = r"s?(?:[\])]\s*+|(?: ?[:,])?\s++)(?:(?:-->|[-–—])\s++)?"
_ROW = re.compile(rf"[\[(]?({TIME})(?:(?:{_AFTER}|[-–](?=\d))({TIME}))?{_AFTER}(.+)")
_NUMBERED = re.compile(r"[\[(]?\d+(?:(?:\.| ?:)\s|[\])]|[-–]\d+\s|\s+\D\S*\s+\S)")
# A spreadsheet's error before a time or a chord, as in "#DIV/0! 2.5 C", is no comment.
_NO_ROW = r"#(?!(?:N/A|[A-Z/0]+[!?])\s+[\dA-HNX])|[\\`]"
_START = r"(?i)(start|onset|time)\S*\s"  # as a header names the first column
_KEY_FILE_ENDINGS = (".key", ".keys", ".key.lab", "_key.lab", "-key.lab", ".key.txt", "_key.txt", "-key.txt")

_MOST_CHORDS = 16  # in one label


def write_lab(song: Song) -> str:
    """Writes a start, an end and a chord on each line. A song without seconds gets 120 beats a minute."""
    rows = zip(seconds_of(song), song.chords, strict=True)
    return "".join(f"{start}\t{end}\t{event.chord.harte}\n" for (start, end), event in rows)


def _lines(document: Document) -> Iterator[tuple[str, str]]:
    """Yields the lines, less comments, Markdown's fences and the frequencies that Audacity adds."""
    return ((f"line {number}", line) for number, line in document.lines() if not re.match(_NO_ROW, line))


def _row(place: str, line: str) -> TimedLabel | None:
    if not (row := _ROW.fullmatch(line)):
        return None
    return TimedLabel(seconds(row[1]), seconds(row[2]) if row[2] else None, row[3], place)


def _is_chord_row(line: str) -> bool:
    row = _row("", line)
    return bool(row and _chords_of_label(row.label))


def _recognises(document: Document) -> bool:
    """Tells whether most of the first lines are rows.

    A chart that numbers its lines, "1. C", is not timed.
    """
    head = [line for _, line in islice(_lines(document), 12)]
    rows = [line for line in head if _is_chord_row(line)]
    if not any(re.match(r"\W?0\D", line) for line in rows[:1]):
        rows = [line for line in rows if not _NUMBERED.match(line)]
    parts = [line for line in head if (row := _row("", line)) and part_name(row.label)]
    return 2 * len(rows) > len(head) - len(parts) and bool(rows)


def _read(document: Document) -> Iterator[Song]:
    spans: list[TimedLabel] = []
    heading: list[tuple[str, str]] = []
    for place, line in _lines(document):
        row = _row(place, line)
        # "12 Bar Blues" is a title, but "0.0 Bar" and "0 2 Bar" are rows with a bad chord.
        if row and (spans or row.end is not None or not line.split()[0].isdigit() or _is_chord_row(line)):
            spans.append(row)
            check_length(len(spans))
        elif not spans and len(heading) < 5 and not (line.startswith("#") or _has_cells(line)):
            heading.append((place, line))
        else:
            raise _refusal(place, line)
    if heading and spans and _leads_to(heading[-1][1], spans[0]):
        raise _refusal(*heading[-1])
    for place, line in heading:
        document.warn(f"{place}: {quoted(line)} is read as a heading")
    titles = (line for _, line in heading[:1] if not re.match(rf"{_START}.*(chord|label)", line))
    spans = [span for span in spans if not is_number(span.label) or span.end is not None]  # labels left blank
    if _hold_durations(spans) or any(re.match(rf"{_START}\s*(dur|length)", line) for _, line in heading):
        spans = [span._replace(end=span.end and round(span.start + span.end, 9)) for span in spans]
    song = labelled_song(spans, document.warn)
    yield evolve(song, id=document.name, title=next(titles, None), key=_key_beside(document, song))


def _leads_to(line: str, first: TimedLabel) -> bool:
    """Tells whether a line is a row with a bad start, whose chord ends where the first good row starts."""
    match line.rsplit(maxsplit=2):
        case [_, end, label] if is_number(end) and _chords_of_label(label):
            return abs(seconds(end) - first.start) < TOLERANCE
    return False


def _has_cells(line: str) -> bool:
    """Tells whether a line is a row of CSV, from a time to a chord."""
    cells = re.split('[,;"]+', line.strip('"'))
    return is_number(cells[0]) and bool(_chords_of_label(cells[-1]))


def _refusal(place: str, line: str) -> HarmTraceError:
    hint = "; for a table, give the format csv" if _has_cells(line) else ""
    return HarmTraceError(f"expected a start, perhaps an end, and a chord, not {quoted(line)}{hint}", place)


def _hold_durations(spans: list[TimedLabel]) -> bool:
    """Tells whether the second numbers cannot be ends, and mostly lead from one start to the next."""
    chained = [abs(a.start + (a.end or 0) - b.start) < TOLERANCE for a, b in pairwise(spans)]
    return any(span.length < 0 for span in spans) and 2 * sum(chained) > len(chained)


def _key_files(path: Path) -> list[Path]:
    return (
        [path.with_name(path.stem + end) for end in _KEY_FILE_ENDINGS]
        if path.suffix.lower() == ".lab"
        else []
    )


def _key_beside(document: Document, song: Song) -> Key | None:
    """Reads the key file beside a .lab, which has rows such as "0.0 61.5 Key E:minor" or only a key."""
    for path in filter(Path.is_file, _key_files(document.path) if document.path else ()):
        try:
            if path.stat().st_size > MAX_KEY_FILE_BYTES:
                raise HarmTraceError("a key file may hold at most 1 MiB")
            lines = list(_lines(Document(path.read_bytes(), path.name, document.warn)))
        except (OSError, HarmTraceError) as error:
            raise HarmTraceError(str(error), path.name) from None
        places = ((f"{path.name}, {place}", line) for place, line in lines)
        return home_key(
            (_row(at, line) or TimedLabel(0, None, line, at) for at, line in places), song, document.warn
        )
    return None


LAB = Format("lab", suffixes=(".lab",), recognises=_recognises, read=_read, companions=_key_files)


def labelled_song(
    labels: Sequence[TimedLabel],
    warn: Warn,
    sections: Sequence[TimedLabel] = (),
    metre: tuple[int, int] | None = None,
) -> Song:
    """Makes a song of timed labels, each of which may also name a section or hold several chords."""
    chords: list[TimedLabel] = []
    named = list(sections)
    for span in labels:
        if not is_chord(span.label) and (name := part_name(span.label.strip("[]"))):
            named.append(span._replace(label=name))
        else:
            chords.append(span)
    return timed_song(_shared_out(chords), warn, sections=named, metre=metre)


def _chords_of_label(label: str) -> list[str]:
    """Gives the chords of a label that holds one or several, and otherwise an empty list."""
    if is_chord(label):
        return [label]
    words = [word for word in label.split(maxsplit=_MOST_CHORDS) if word not in ("|", "-")]
    return words if all(map(is_chord, words)) else []


def _shared_out(spans: list[TimedLabel]) -> list[TimedLabel]:
    """Gives each chord of a label an equal share of the label's time."""
    if all(is_chord(span.label) for span in spans):
        return spans
    steps = [b.start - a.start for a, b in pairwise(spans)]
    shared = []
    for span, step in zip(spans, [*steps, median(steps or [2.0])], strict=True):
        words = _chords_of_label(span.label)
        if len(words) < 2 or (length := span.length or step) <= 0:
            shared.append(span)
            continue
        times = pairwise(round(span.start + length * n / len(words), 9) for n in range(len(words) + 1))
        shared += [
            TimedLabel(start, end, word, span.place) for (start, end), word in zip(times, words, strict=True)
        ]
        check_length(len(shared))
    return shared
