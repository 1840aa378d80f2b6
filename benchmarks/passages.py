"""Looks for every eight bars of 200 tunes in their tune, and checks the bars that are reported.

python -m benchmarks.passages
"""

from itertools import groupby

from benchmarks.common import corpus
from harmtrace import Chord, Song, pick
from harmtrace.measures import Cover

TUNES, BARS = 200, 8


def sounds(song: Song, semitones: int = 0) -> list[object]:
    chords = (event.chord for event in song.chords if isinstance(event.chord, Chord))
    heard = (((c.root.pc + semitones) % 12, c.semitones, c.bass_semitones) for c in chords)
    return [sound for sound, _ in groupby(heard)]


def main() -> None:
    songs, measure, right = corpus("jazz"), Cover(), []
    for song in songs[:: len(songs) // TUNES][:TUNES]:
        for first in range(1, len(song.bar_starts()) - BARS + 2):
            if sounds(passage := pick([song], bars=(first, first + BARS - 1))):
                transposition, _, bars = measure.passage(passage, song)
                right.append(sounds(pick([song], bars=bars)) == sounds(passage, transposition))
    print(f"{sum(right):,} of {len(right):,} passages are reported at bars with exactly their chords")


if __name__ == "__main__":
    main()
