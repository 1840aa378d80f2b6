"""Fits a song's bars and chords to the metres, the cells and the chord qualities that iReal Pro has."""

from functools import cache, lru_cache
from itertools import accumulate, cycle, pairwise

from attrs import evolve

from harmtrace.formats.form.measures import PlayedBar, measures
from harmtrace.formats.scores.export import Losses
from harmtrace.formats.scores.ireal.reader import EXACTLY, beats_of_cells
from harmtrace.music import Chord, Event, Interval, NoChord, Pitch, SectionStart, Song
from harmtrace.music.chord_scales import written_tones
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.scanner import Scanner
from harmtrace.music.symbols import read_symbol, write_symbol

_COUNTS = {2: (2, 3), 4: (4, 3, 2, 5, 6, 7), 8: (6, 9, 12, 5, 7)}  # by the lower number, commonest first

ROW = 16  # cells

# These qualities are on the app's keyboard, and its player knows them.
_QUALITIES = """
    5 add9 + sus 6 69 ^7 ^9 ^13 ^7#11 ^9#11 ^7#5 - -6 -69 -7 -9 -11 -^7 -^9 -b6 -#5 o o7 h7 h9
    7 9 11 13 7b5 7#5 7b9 7#9 7#11 7b13 7alt 9b5 9#5 9#11 13b9 13#9 13#11
    7b9b5 7b9#5 7b9#9 7b9#11 7b9b13 7#9b5 7#9#5 7#9#11 7sus 9sus 13sus 7b9sus 7b13sus 7susadd3 2
"""


def in_ireal_metres(song: Song, losses: Losses) -> Song:
    """Fits a song to the app's metres: a bar that is too short joins the next, and a long one is cut."""
    unit = song.beat_unit if song.beats_per_bar in _COUNTS.get(song.beat_unit, ()) else 4
    if unit != song.beat_unit:
        losses.add(
            "iReal Pro lacks this metre, so its beats are crotchets", f"{song.beats_per_bar}/{song.beat_unit}"
        )
    counts = _COUNTS[unit]
    events: list[Event] = []
    sections: list[SectionStart] = []
    lengths: list[int] = []
    now = waiting = 0
    for number, bar in enumerate(measures(song), 1):
        count, stretch = max(round(bar.beats), 1), 1.0
        if not bar.is_whole:
            losses.add("iReal Pro counts whole beats, so these bars change their length", number)
            stretch = count / bar.beats
        if count not in counts:
            losses.add("iReal Pro has no metre for these bars, so their bar lines move", number)
        events += [Event(piece.chord, piece.beats * stretch) for piece in bar.pieces]
        sections += [SectionStart(bar.section, now)] if bar.section else []
        now, waiting = now + count, waiting + count
        if parts := _parts(waiting, counts):
            lengths += parts
            waiting = 0
    if waiting:
        waiting += lengths.pop() if lengths else 0
        rest = next(rest for rest in range(max(counts)) if _parts(waiting + rest, counts))
        lengths += _parts(waiting + rest, counts)
        if rest:
            losses.add("the last bar is filled up with silence, in beats", rest)
            events.append(Event(NoChord(), rest))
    bars = tuple(map(float, accumulate(lengths[:-1], initial=0)))
    return evolve(song, chords=events, bars=bars, sections=tuple(sections), beat_unit=unit)


def _parts(beats: int, counts: tuple[int, ...]) -> list[int]:
    """Gives lengths of bars, from `counts`, that add up to so many beats. The list is empty if none do."""
    if beats in counts:
        return [beats]
    usual = max(beats // counts[0] - 2, 0)
    rest = beats - usual * counts[0]
    for count in counts:
        if count < rest and (others := _parts(rest - count, counts)):
            return [counts[0]] * usual + [count, *others]
    return []


@cache
def _qualities() -> dict[frozenset[Interval], str]:
    return {read_symbol(Scanner(name)): name for name in ("", *_QUALITIES.split())}


def _symbol(chord: Chord | NoChord, losses: Losses) -> str:
    if not isinstance(chord, Chord):
        if chord != NoChord():
            losses.add("iReal Pro has no unknown chord, so these are N.C.", chord)
        return "n"
    root, bass = chord.root, chord.root.up(chord.bass)
    if (root.readable, bass.readable) != (root, bass):
        losses.add("iReal Pro has no double sharp or flat, so these are respelt", chord.symbol)
    symbol = f"{root.readable}{_nearest(chord.intervals)}" + f"/{bass.readable}" * (bass != root)
    if chord.intervals in _qualities():
        return symbol
    case = f"{chord.symbol} as {symbol}"
    losses.add("iReal Pro lacks these chords, and plays the nearest, with the exact one as text", case)
    return f"<{EXACTLY}{write_symbol(chord.intervals)}>{symbol}"


@lru_cache(maxsize=1024)
def _nearest(tones: frozenset[Interval]) -> str:
    """Finds the app's nearest quality. It keeps the triad and the seventh, and avoids adding a tone."""
    wanted = Chord(Pitch(0), tones, text="")

    def distance(candidate: frozenset[Interval]) -> tuple[int, ...]:
        known = Chord(Pitch(0), candidate, text="")
        differing = written_tones(known) ^ written_tones(wanted)
        kind = (known.triad != wanted.triad) + (known.seventh != wanted.seventh)
        return candidate != tones, kind, len(differing), len(differing - wanted.semitones)

    return _qualities()[min(_qualities(), key=distance)]


def cells_of(bar: PlayedBar, number: int, width: int, losses: Losses) -> list[str]:
    """Writes a bar as a multiple of `width` cells, so that bar lines line up. A blank cell is a space."""
    count, onsets = bar.count, bar.onsets()
    symbols = [_symbol(piece.chord, losses) for piece in bar.pieces]
    if len(bar.on_grid(count)) == len(onsets) and _fits(onsets, 1):
        beats = [round(onset) for onset in onsets]
        for size in (*range(width, ROW + 1, width), count):
            early, late = (
                [beat * size // count for beat in beats],
                [-(-beat * size // count) for beat in beats],
            )
            for places in (early, beats, late):
                apart = all(a < b for a, b in pairwise([*places, size]))
                if apart and beats_of_cells(places, size, count) == beats == _counted(places, size, count):
                    written = dict(zip(places, symbols, strict=True))
                    return [written.get(place, " ") for place in range(size)]
    # More signs than beats share the bar equally, and a slash holds the chord before it.
    sizes = range(count + 1, max(ROW, 2 * count, len(onsets)) + 1)
    exact = (n for n in sizes if _fits(onsets, count / n) and len(bar.on_grid(n)) == len(onsets))
    if steps := next(exact, 0):
        losses.add("iReal Pro's player changes chords only on beats, and may refuse these bars", number)
    else:
        losses.add("iReal Pro cannot hold the rhythm of these bars, so chords move or are left out", number)
        steps = count * (1 if len(bar.on_grid(count)) == len(onsets) else 2)
    placed = {step: _symbol(piece.chord, losses) for step, piece in bar.on_grid(steps).items()}
    return [placed.get(step, "p") for step in range(steps)]


def _counted(places: list[int], cells: int, count: int) -> list[int]:
    """Gives the beat of each chord for a reader that takes a cell for a beat, not for a share of the bar.

    Such a reader, as ireal-musicxml is, lengthens or shortens the chords in turn until they fill the bar.
    """
    lengths = [end - start for start, end in pairwise([*places, cells])]
    turns, step = cycle(range(len(places))), 1 if cells < count else -1
    while sum(lengths) != count:
        chord = next(turns)
        lengths[chord] = max(lengths[chord] + step, 1)
    return list(accumulate(lengths[:-1], initial=0))


def _fits(onsets: list[float], step: float) -> bool:
    return all(abs(onset - round(onset / step) * step) <= TOLERANCE for onset in onsets)


def join_cells(cells: list[str]) -> str:
    """Joins the cells of a bar. Chords in neighbouring cells are set in the narrow type."""
    crowded = any(" " not in pair for pair in pairwise(cells))
    text = "".join(cell + "," * (" " not in (cell, then)) for cell, then in pairwise([*cells, " "]))
    return f"s{text}{',' * (cells[-1] != ' ')}l" if crowded else text
