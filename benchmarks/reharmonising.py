"""Checks reharmonisations against their originals: those of 200 standards, and those of the lead sheets.

python -m benchmarks.reharmonising

The notes of the lead sheets are read by music21, so that a fault in our own reader cannot hide a clash.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

import attrs
from music21 import converter, exceptions21, harmony

import harmtrace as ht
from benchmarks.common import DATA, corpus
from harmtrace.compose.edits import TimedAnalysis
from harmtrace.compose.idioms import alike
from harmtrace.compose.soundness import faults
from harmtrace.compose.timeline import between, merged
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.sections import sections_of

STANDARDS, VERSIONS = 200, 2


def keeps_bars(song: ht.Song, version: ht.Song) -> bool:
    """Tells whether the bar lines and the end fall on the same beats, apart from rounding."""
    return version.metre.starts == song.metre.starts and abs(version.beats - song.beats) < TOLERANCE


def keeps_tonics(analysis: ht.Analysis, version: ht.Song) -> bool:
    """Tells whether each tonic chord still sounds in the time that it had."""
    tonics = (held for held in TimedAnalysis(analysis).leaves if held and held.annotation.at_rest)
    return all(any(alike(t.chord, e.chord) for e in between(version, t.start, t.end)) for t in tonics)


def repeats_alike(song: ht.Song, version: ht.Song) -> bool:
    """Tells whether sections that had the same chords still have."""
    lines = [*song.bar_starts(), song.beats]
    spans = [
        (lines[each.first - 1], lines[each.last]) for each in sections_of(song) if each.last - each.first > 2
    ]
    pairs = {tuple(tuple(merged(between(each, *span))) for each in (song, version)) for span in spans}
    return len(pairs) == len({old for old, _ in pairs})


def check(songs: Sequence[ht.Song]) -> list[list[ht.Song]]:
    """Prints what the versions of these songs keep and change, and gives them."""
    passed, devices, seconds, found = Counter[str](), Counter[str](), [], []
    for song in songs:
        started, versions = perf_counter(), ht.reharmonise(song, count=VERSIONS, seed=0)
        seconds.append((perf_counter() - started) / VERSIONS)
        original, distinct = ht.analyse(song), {tuple(merged(each.chords)) for each in (song, *versions)}
        passed[f"of {len(songs)} tunes have {VERSIONS} different versions"] += len(distinct) > VERSIONS
        for version in versions:
            analysis = ht.analyse(version)
            pairs = zip(faults(analysis), faults(original), strict=True)
            passed["versions"] += 1
            passed["keep the length and the bars"] += keeps_bars(song, version)
            passed["keep the home key"] += analysis.key == original.key
            passed["have no more repairs or aimless chords"] += all(new <= old for new, old in pairs)
            passed["keep each tonic chord"] += keeps_tonics(original, version)
            passed["change equal sections alike"] += repeats_alike(song, version)
            devices.update(change["device"] for change in version.extra["changes"])
        found.append(versions)
    for claim, count in passed.items():
        print(count, claim)
    print(f"{devices.total() / passed['versions']:.1f} changes each, in {median(seconds):.3f} s (median)")
    print(", ".join(f"{name} {count / devices.total():.0%}" for name, count in devices.most_common(12)))
    return found


def long_notes(path: Path, song: ht.Song) -> list[tuple[int, float, float]] | None:
    """Gives the pitch class, start and end of each long note, if music21 plays as many beats as we do."""
    try:
        part = converter.parse(path).parts[0].expandRepeats().stripTies()
    except exceptions21.Music21Exception:
        return None
    beats = song.beat_unit / 4
    notes = [n for n in part.flatten().notes if n.quarterLength >= 1 and not isinstance(n, harmony.Harmony)]
    if abs(part.highestTime * beats - song.beats) > 0.01:
        return None
    return [
        (max(n.pitches).pitchClass, n.offset * beats, (n.offset + n.quarterLength) * beats) for n in notes
    ]


def clashes(song: ht.Song, version: ht.Song, notes: Sequence[tuple[int, float, float]]) -> Iterator[bool]:
    """Tells of each new chord whether it has a foreign note a semitone from its root, third or seventh."""
    for start, event in zip(version.onsets(), version.chords, strict=True):
        chord, end = event.chord, start + event.beats
        if isinstance(chord, ht.Chord) and {e.chord for e in between(song, start, end)} != {chord}:
            frame = [tone.semitones for tone in chord.intervals if tone.number in (1, 3, 7)]
            sung = {(pc - chord.root.pc) % 12 for pc, a, b in notes if a < end - 0.01 and start + 0.01 < b}
            yield any((note - tone) % 12 in (1, 11) for note in sung - chord.semitones for tone in frame)


def main() -> None:
    standards = [song for song in corpus("jazz") if song.extra.get("source") == "ireal-jazz1460"]
    check(sample := Random(0).sample(standards, STANDARDS))
    for times in (1, 10):
        tunes = [song for song in sample if len(song.bar_starts()) == 32 and len(song.chords) <= 50][:50]
        medleys = [
            ht.Song([event for song in tunes[at : at + times] for event in song.chords])
            for at in range(0, 40, 4)
        ]
        started = perf_counter()
        made = sum(len(ht.reharmonise(song, count=1, seed=0)) for song in medleys)
        print(f"{32 * times} bars: {(perf_counter() - started) / made:.2f} s for each of {made} versions")
    print("\nLead sheets")
    paths = sorted((DATA / "corpora" / "lead-sheets").iterdir())
    songs = [
        song
        for path in paths
        for song in ht.formats.scan(path, warn=lambda _: None)
        if isinstance(song, ht.Song)
    ]
    heard, deaf, sheets = list[bool](), list[bool](), 0
    for path, song, versions in zip(paths, songs, check(songs), strict=True):
        if (notes := long_notes(path, song)) is not None:
            sheets += 1
            heard += (each for version in versions for each in clashes(song, version, notes))
            for version in ht.reharmonise(attrs.evolve(song, melody=()), count=VERSIONS, seed=0):
                deaf += clashes(song, version, notes)
    for name, found in (("with the melody", heard), ("without it", deaf)):
        print(f"{name}: {sum(found)} of {len(found)} new chords clash, in {sheets} sheets")


if __name__ == "__main__":
    main()
