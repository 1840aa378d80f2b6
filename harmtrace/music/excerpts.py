"""Picks one song from many, and cuts a passage from a song."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from functools import cache

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.music.annotations import labels_of_passage
from harmtrace.music.melody import notes_between
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.pins import Pin, with_pins
from harmtrace.music.song import Event, SectionStart, Song

_LISTED = 8  # names in an error


def pick(
    songs: Sequence[Song],
    title: str | None = None,
    section: str | None = None,
    bars: tuple[int, int] | None = None,
) -> Song:
    """Gives the song with this title or id, cut to its first section of that name or to a range of bars."""
    if section is not None and bars is not None:
        raise HarmTraceError("give a section or bars, not both")
    found = songs if title is None else titled(songs, title)
    if title is not None and not found:
        raise HarmTraceError(f"no song has the title or id {title!r}{_guess(songs, title)}")
    if len(found) != 1:
        names = _listed([f"{song.id} ({song.title})" if song.title else str(song.id) for song in found])
        raise HarmTraceError(
            f"{len(found)} songs fit, and one is needed: pick it by title or id from {names}"
        )
    if section is not None:
        return _section(found[0], section)
    return found[0] if bars is None else _bars(found[0], *bars)


def titled(songs: Sequence[Song], title: str) -> list[Song]:
    """Gives the songs that fit a title or id most closely, if any do."""
    return [songs[at] for at in closest([(song.title or "", song.id) for song in songs], title)]


def closest(names: Sequence[tuple[str, str | None]], title: str) -> list[int]:
    """Gives the places of the pairs of a title and an id that fit a user's title most closely."""
    from harmtrace.music.titles import normalised_title  # its patterns are slow to compile

    wanted, normalised = normalised_title(title), cache(normalised_title)
    closest_first: tuple[Callable[[str, str | None], bool], ...] = (
        lambda name, _: name.casefold() == title.casefold(),
        lambda _, id: id == title,
        lambda name, _: bool(wanted) and wanted == normalised(name),
        lambda name, _: bool(wanted) and wanted in normalised(name),
    )
    for fits in closest_first:
        if found := [at for at, pair in enumerate(names) if fits(*pair)]:
            return found
    return []


def _guess(songs: Sequence[Song], title: str) -> str:
    titles = {song.title.casefold(): song.title for song in songs if song.title}
    near = get_close_matches(title.casefold(), titles, n=1)
    return f": did you mean {titles[near[0]]!r}?" if near else ""


def _section(song: Song, name: str) -> Song:
    starts = [each.beat for each in song.sections if each.name.casefold() == name.casefold()]
    if not starts:
        names = _listed([each.name for each in song.sections])
        raise HarmTraceError(f"the song has no section {name!r}: it has {names}")
    end = next((each.beat for each in song.sections if each.beat > starts[0]), song.beats)
    return _cut(song, starts[0], end, f"section {name}")


def _bars(song: Song, first: int, last: int) -> Song:
    lines = (*song.bar_starts(), song.beats)
    if not 1 <= first <= last < len(lines):
        raise HarmTraceError(f"bars {first}-{last} are not a range within the song's {len(lines) - 1} bars")
    return _cut(
        song, lines[first - 1], lines[last], f"bar {first}" if first == last else f"bars {first}-{last}"
    )


def _cut(song: Song, start: float, end: float, name: str) -> Song:
    events = {}
    for at, (onset, event) in enumerate(zip(song.onsets(), song.chords, strict=True)):
        if start - TOLERANCE < onset and onset + event.beats < end + TOLERANCE:
            events[at] = event
        elif (inside := min(onset + event.beats, end) - max(onset, start)) > TOLERANCE:
            events[at] = Event(event.chord, inside)  # its seconds were those of the whole chord
    first, last = song.metre.bar_at(start), song.metre.bar_at(end - 2 * TOLERANCE)

    def within(pin: Pin) -> Pin | None:
        moved = pin._replace(first=max(pin.first, first) - first + 1, last=min(pin.last, last) - first + 1)
        return moved if moved.first <= moved.last else None

    return evolve(
        song,
        chords=events.values(),
        first_bar=song.first_bar + first - 1,
        melody=[note._replace(start=note.start - start) for note in notes_between(song.melody, start, end)],
        extra=labels_of_passage(with_pins(song.extra, within), list(events), len(song.chords)),
        title=f"{song.title or song.id or 'Song'}, {name}",
        bars=(0.0, *(beat - start for beat in song.bar_starts() if start < beat < end)),
        sections=tuple(SectionStart(s.name, s.beat - start) for s in song.sections if start <= s.beat < end),
    )


def _listed(names: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(names))
    return ", ".join(distinct[:_LISTED]) + ", ..." * (len(distinct) > _LISTED) or "none"
