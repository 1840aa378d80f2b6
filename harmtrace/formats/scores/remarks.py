"""Reads the words over a score's bars: jumps, repeat counts, sections, and chords typed as text."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from harmtrace.formats.form import WrittenBar, mark_words
from harmtrace.formats.scores.chords import sound_of
from harmtrace.formats.text.headers import part_name
from harmtrace.music import Chord, NoChord, parse_chord
from harmtrace.music.labels import is_chord
from harmtrace.music.scanner import quoted

_LONGEST = 60  # characters; anything longer is prose
# As in "3x", "Chorus (x3)" and "Repeat 3 times", but not "2x only" or "tacet 1x", which name a turn
_COUNT = re.compile(r"(?i)(.*?)[ (]*(?<![^ (])((?:\d+ ?(?:[x×]|times)|[x×] ?\d+))(?:'?s)?[).!]*")
_NO_SECTION = re.compile(r"(?i)\W*(?:rit|repeat|play)\b")  # in a score, "rit." is no ritornello
_ALSO_A_DIRECTION = re.compile(r"(?i)\b(?:solo|break|riff|vamp|coda|ending|final)$")
_REHEARSAL_LETTER = re.compile(r"[A-Z] ?[1-5]?\W?")


class Remark(NamedTuple):
    """A remark is words over a bar. `transposition` leads from its part's pitch to the sounding one."""

    bar: int
    beat: float
    words: str
    transposition: int = 0
    may_be_chord: bool = True


def mark_jumps(bars: Sequence[WrittenBar], remarks: Iterable[Remark]) -> None:
    """Marks the jumps, Fines and codas that words name. A score that encodes its jumps keeps only those."""
    plays_jumps = any(bar.jump for bar in bars)
    for remark in remarks:
        bar = bars[remark.bar]
        jump, times = bar.jump, bar.times
        mark_words(bar, remark.words)
        bar.jump, bar.times = jump if plays_jumps else bar.jump, times
        bar.coda_sign |= remark.words.lower() == "coda" and not bar.to_coda


def count_in(words: str) -> int | None:
    """Gives the number of turns that the words ask for, if they do."""
    parts = _COUNT.fullmatch(words.strip()[-_LONGEST:])
    if not parts or not (parts[1].lower() in ("", "repeat", "play") or part_name(parts[1])):
        return None
    mark_words(said := WrittenBar(), parts[2])
    return said.times


def mark_counts(bars: Sequence[WrittenBar], remarks: Iterable[Remark], warn: Callable[[str], None]) -> None:
    """Gives each count to the repeat that it stands in, or else to the one that ends just before it."""
    counts = {remark.bar: (remark.words, times) for remark in remarks if (times := count_in(remark.words))}
    if not counts:
        return
    openings = [index for index, bar in enumerate(bars) if bar.opens]
    closings = [index for index, bar in enumerate(bars) if bar.closes]
    for index, (words, times) in counts.items():
        later = bisect_left(closings, index)
        opening = bisect_right(openings, index)
        owners = [
            at
            for at in closings[later : later + 1]
            if [at] < (openings[opening : opening + 1] or [len(bars)])
        ]
        owners += [at for at in closings[max(later - 1, 0) : later] if at == index - 1]
        if owners and bars[owners[0]].times in (None, 2):  # programs write 2 unasked
            bars[owners[0]].times = times
        elif not owners and times > 1:
            warn(f"bar {index + 1}: {quoted(words)} stands in no repeat, and is not followed")


def mark_sections(bars: Sequence[WrittenBar], remarks: Iterable[Remark]) -> None:
    """Starts a section where words name one. "Solo" and its like count only beside plainer names."""
    names: dict[int, str] = {}
    for remark in remarks:
        if not _NO_SECTION.match(remark.words) and (name := part_name(remark.words.strip("[]"))):
            is_upbeat = 2 * remark.beat >= bars[remark.bar].beats > 0
            names.setdefault(remark.bar + is_upbeat, name)
    if not all(map(_ALSO_A_DIRECTION.search, names.values())):
        for index, name in names.items():
            if index < len(bars):
                bars[index].section = bars[index].section or name


def place_chords(bars: Sequence[WrittenBar], remarks: Iterable[Remark]) -> list[str]:
    """Adds the chords that are typed as words, and returns those whose beat has another chord."""
    typed: defaultdict[int, dict[float, Chord | NoChord]] = defaultdict(dict)
    for index, beat, words, transposition, may_be_chord in remarks:
        is_label = len(words) > _LONGEST or _REHEARSAL_LETTER.fullmatch(words)
        if (
            may_be_chord
            and not is_label
            and beat < bars[index].beats
            and words[:1].isupper()
            and is_chord(words)
        ):
            typed[index].setdefault(beat, parse_chord(words).transpose(transposition))
    others = []
    first = next((index for index, bar in enumerate(bars) if bar.chords), 0)
    for index in sorted(typed):  # before the first chord there is silence already
        if index >= first or set(typed[index].values()) != {NoChord()}:
            break
        del typed[index]
    for index, chords in typed.items():
        placed = chords | dict(bars[index].chords)
        others += [
            chord.symbol for beat, chord in chords.items() if sound_of(placed[beat]) != sound_of(chord)
        ]
        bars[index].chords = sorted(placed.items())
    return others


def capo_in(texts: Iterable[str]) -> int:
    """Gives the fret that the first text such as "Capo 2" names, or else 0."""
    frets = (re.fullmatch(r"(?i)\s*capo (1[01]|\d)\s*", text) for text in texts)
    return next((int(fret[1]) for fret in frets if fret), 0)
