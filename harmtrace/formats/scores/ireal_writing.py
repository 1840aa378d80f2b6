"""Writes songs as an iReal Pro link."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import quote

from markupsafe import Markup

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import one_line
from harmtrace.formats.form import WrittenBar, mark_words
from harmtrace.formats.form.measures import PlayedBar, measures
from harmtrace.formats.scores.export import Losses, OptionalWarn
from harmtrace.formats.scores.ireal.cells import ROW, cells_of, in_ireal_metres, join_cells
from harmtrace.formats.scores.ireal.reader import (
    EXACTLY,
    MAX_CHART_LENGTH,
    MAX_LENGTH,
    MAX_SONGS,
    SCRAMBLED,
    scrambled,
)
from harmtrace.formats.scores.remarks import count_in
from harmtrace.music import Key, Song

MAX_BEATS = 20_000
_PAGE = 12 * ROW  # cells
_SHORTEST_REPEAT = 4  # bars
_PLAYLIST = "HarmTrace"
_HTML = Markup("""<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{name}</title>
<h1><a href="{link}">{name}</a></h1>
<p>To import this, follow the link on a device that has iReal Pro.</p>
<ol>
{songs}</ol>
</html>
""")


class _IRealBar(NamedTuple):
    section: str  # its signs
    time: str
    cells: tuple[str, ...]


def write_ireal(songs: Sequence[Song], warn: OptionalWarn = None) -> str:
    """Writes songs as one link, which is a playlist if there are many.

    `warn` is told what the app cannot hold, and without it each loss is a `HarmTraceWarning`.
    """
    if not 1 <= len(songs) <= MAX_SONGS:
        raise HarmTraceError(f"an iReal Pro link holds from 1 to {MAX_SONGS:,} songs")
    records = [_fields(song, warn) for song in songs]
    link = _playlist(records) if len(songs) > 1 else _song_link(*records[0])
    if len(link) > MAX_LENGTH:
        raise HarmTraceError(f"an iReal Pro link may have at most {MAX_LENGTH:,} characters")
    return link


def _song_link(title: str, composer: str, style: str, key: str, chart: str) -> str:
    """Writes one song in the app's published protocol."""
    return "irealbook://" + _encoded([title, composer, style, key, "n", chart])


def _playlist(records: list[list[str]]) -> str:
    """Writes many songs as the app exports them, the only form that other programs split into songs."""
    songs = (
        _encoded([title, composer, "", style, key, "", SCRAMBLED + scrambled(chart), "", "0", "0"])
        for title, composer, style, key, chart in records
    )
    return "irealb://" + "===".join([*songs, _PLAYLIST])


def _encoded(fields: list[str]) -> str:
    return "=".join(quote(field, safe="") for field in fields)


def write_ireal_page(songs: Sequence[Song], warn: OptionalWarn = None) -> str:
    """Writes the link of `write_ireal` on a web page, which is how the app takes it from a file."""
    titles = [_title(song) for song in songs]
    return str(
        _HTML.format(
            link=write_ireal(songs, warn),
            name=_shown(titles[0]) if len(songs) == 1 else f"{len(songs)} songs",
            songs=Markup().join(Markup("<li>{}</li>\n").format(_shown(title)) for title in titles),
        )
    )


def _shown(title: str) -> Markup:
    """Escapes a title for the page, so that a link in it is not read as a second one."""
    return Markup.escape(title).replace(":", Markup("&#58;"))


def _title(song: Song) -> str:
    return one_line(song.title or song.id or "") or "Untitled"


def _fields(song: Song, warn: OptionalWarn) -> list[str]:
    place = _title(song)[:80]
    if not song.chords or max(song.beats, len(song.chords)) > MAX_BEATS:
        raise HarmTraceError(f"an iReal Pro chart holds from 1 to {MAX_BEATS:,} beats and chords", place)
    losses = Losses()
    texts = [
        _title(song),
        one_line(str(song.extra.get("composer") or "")) or "Unknown",
        one_line(str(song.extra.get("style") or "")) or "Medium Swing",
    ]
    for text in texts:
        if "=" in text:
            losses.add("an equals sign would end the field, and is written as a hyphen", text)
    key, chart = _key(song.key or Key("C"), losses), _chart(in_ireal_metres(song, losses), losses)
    if len(chart) > MAX_CHART_LENGTH:
        raise HarmTraceError(f"an iReal Pro chart may have at most {MAX_CHART_LENGTH:,} characters", place)
    losses.report(song, warn)
    return [*(text.replace("=", "-") for text in texts), key, chart]


def _key(key: Key, losses: Losses) -> str:
    """Writes a key by the one name that the app has for each major and minor key."""
    usual = Key.of(key.tonic.pc, key.plain.mode)
    known = Key("Gb") if usual == Key("F#") else usual
    if known != key:
        losses.add("iReal Pro lacks this key", f"{key.name} is written as {known.name}")
    return f"{known.tonic}{'-' * known.is_minor}"


def _chart(song: Song, losses: Losses) -> str:
    """Writes four bars to a row. To fit the page it uses repeat signs, and then narrower bars."""
    cut = measures(song)
    signs = _section_signs(cut)
    for width, folded in ((4, False), (4, True), (2, False), (2, True)):
        bars = [
            _IRealBar(
                signs[bar.section], _time(bar.count, song.beat_unit), tuple(cells_of(bar, at, width, losses))
            )
            for at, bar in enumerate(cut, 1)
        ]
        text, cells = _laid_out(list(_repeats(bars)) if folded else [(bars, 1)], song.capo)
        if cells <= _PAGE:
            return text
    losses.add("the chart is longer than iReal Pro's page of 12 rows", f"{-(-cells // ROW)} rows")
    return text


def _time(count: int, unit: int) -> str:
    return "T12" if count == 12 else f"T{count}{unit}"


def _section_signs(bars: Sequence[PlayedBar]) -> dict[str, str]:
    """The app has A to D, Verse and Intro. Any other name gets a letter that is free, and stands as text."""
    names = [name for name in dict.fromkeys(bar.section for bar in bars) if name]
    marks = {
        name: {"I": "i"}.get(start[0][0].upper(), start[0][0].upper())
        for name in names
        if (start := re.match(r"[A-D](?![^\W\d])|(?i:intro|verse)", name))
    }
    free = (letter for letter in "ABCD" if letter not in marks.values())
    signs = {"": ""}
    for name in names:
        mark = marks.get(name) or next(free, "")
        is_said = name in marks and name in (mark, "Intro", "Verse")
        signs[name] = f"*{mark}" * bool(mark) + ("" if is_said else _words(name))
    return signs


def _words(text: str) -> str:
    """Writes text above the staff. What the player would take for a direction is put in quotes."""
    # Programs differ on whether an emoji is one character or two, which would upset the scrambling.
    text = re.sub(r"[<>=\U00010000-\U0010ffff]", " ", one_line(text))[:40]
    mark_words(obeyed := WrittenBar(), text)
    return (
        f"<*72{text}>"
        if obeyed == WrittenBar() and not (text.startswith(EXACTLY) or count_in(text))
        else f"<*72'{text.replace(' ', '_')}'>"
    )


def _repeats(bars: list[_IRealBar]) -> Iterator[tuple[list[_IRealBar], int]]:
    """Cuts the bars into stretches, each with the number of times that it is played."""
    done = at = 0
    while at < len(bars):
        best = (0, 0, 1)
        for length in range(_SHORTEST_REPEAT, min(_PAGE // 2, (len(bars) - at) // 2) + 1):
            times = 1
            while times < 8 and all(
                at + times * length + step < len(bars) and bars[at + step] == bars[at + times * length + step]
                for step in range(length)
            ):
                times += 1
            best = max(best, ((times - 1) * length, -length, times))
        saved, length, times = best[0], -best[1], best[2]
        if saved:
            yield from [(bars[done:at], 1)] * (done < at)
            yield bars[at : at + length], times
            done = at + length * times
        # Repeats start with a phrase, counted from the latest section or repeat.
        starts = (
            later
            for later in range(at + 1, len(bars))
            if bars[later].section or later - at == _SHORTEST_REPEAT
        )
        at = done if saved else next(starts, len(bars))
    yield from [(bars[done:], 1)] * (done < len(bars))


def _laid_out(stretches: list[tuple[list[_IRealBar], int]], capo: int) -> tuple[str, int]:
    """Gives the text of the chart, and the number of cells that it takes."""
    text, cells, time, line = "", 0, "", ""
    for bars, times in stretches:
        for at, bar in enumerate(bars):
            opens = times > 1 and at == 0
            if opens or bar.section or not text:
                blank = -cells % ROW if bar.section else 0  # a section starts a row
                text += ("]" if line == "|" else line) + " " * blank + ("{" if opens else "[")
                cells += blank
            else:
                text += line
            changes = bar.time != time or (opens and bar.time != bars[-1].time)
            text += bar.section + bar.time * changes + (_words(f"Capo {capo}") if capo and not cells else "")
            last = times > 1 and at == len(bars) - 1
            text += f"<{times}x>" * (last and times > 2)
            same = at and cells % ROW and not (bar.section or changes) and bar.cells == bars[at - 1].cells
            held = same and set(bar.cells[1:]) == {" "} and bar.cells[0] != "n"
            text += " x".ljust(len(bar.cells)) if held else join_cells(list(bar.cells))
            cells, time, line = cells + len(bar.cells), bar.time, "}" if last else "|"
    return text + ("Z" if line == "|" else line), cells
