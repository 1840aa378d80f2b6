"""Checks what is read from real files against other readers, and the beats that are found from seconds.

python -m benchmarks.reading

The comparisons with `abc2midi`, `musescore` and `musescore3` run only where those programs are installed.
"""

import json
import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterator
from math import isclose
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import mido
import music21

import harmtrace as ht
from benchmarks.common import DATA, songs_in
from harmtrace.formats.timed.lab import write_lab
from harmtrace.music import Chord, Song
from tests.formats.sounds import agreement, heard, same_changes, sounds

FORMATS = DATA / "formats"
TEMPO_TOLERANCE = 0.1


def other_readers() -> None:
    """Compares each format with what an independent reader made of the same files."""
    for name in ("ireal", "musicxml", "biab", "humdrum", "chart", "billboard"):
        found = agreement(FORMATS, name)
        print(f"{name}, {found.songs} songs: {found.beats:.1%} of the beats have the same root and triad")


def musescore(program: str, scratch: Path) -> None:
    """Has MuseScore save each MusicXML score in its own format, and compares the two readings."""
    pairs = [(file, scratch / f"{file.stem}.mscx") for file in sorted((FORMATS / "musicxml").iterdir())]
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "HOME": str(scratch)}
    for file, saved in pairs:
        subprocess.run([program, "-o", saved, file], env=environment, capture_output=True, check=False)
    same = {
        file.name: any(same_changes(songs_in(file)[0], song) for song in songs_in(saved))
        for file, saved in pairs
        if saved.exists()
    }
    print(f"{program} converts {len(same)} scores, and {sum(same.values())} have the same chords and beats")
    print("  others:", *(name for name in same if not same[name]))


def abc(program: str, scratch: Path) -> None:
    """Compares the length of each ABC tune that stays in one metre with that of abc2midi's performance."""
    same = {}
    for book in sorted((FORMATS / "abc").iterdir()):
        for text in re.split("(?m)^X:", book.read_text("utf-8"))[1:]:
            (tune := scratch / "tune.abc").write_text(f"X:{text}\n", "utf-8")
            subprocess.run([program, tune, "-o", scratch / "tune.mid"], capture_output=True, check=True)
            played = mido.MidiFile(scratch / "tune.mid")
            metres = {(m.numerator, m.denominator) for m in played if m.type == "time_signature"}
            quarters = max(sum(m.time for m in track) for track in played.tracks) / played.ticks_per_beat
            for song in songs_in(tune) if len(metres) == 1 else ():
                same[song.title] = isclose(song.beats * 4 / song.beat_unit, quarters, abs_tol=0.25)
    print(f"{program} plays {len(same)} tunes in one metre, and {sum(same.values())} have the same length")
    print("  others:", *(repr(title) for title in same if not same[title]))


def romantext() -> None:
    """Compares the bass and the tones of each numeral with music21's."""
    same: list[bool] = []
    for file in sorted((FORMATS / "romantext").iterdir()):
        text = re.sub(r":?\|\|:?", "", file.read_text("utf-8"))  # music21 does not play the repeats
        [song] = ht.read(text, "romantext")
        score = music21.converter.parseData(text, format="romantext")
        theirs = {
            round(float(each.offset), 2): heard(each)[1:]
            for each in score.flatten().getElementsByClass("Harmony")
        }
        same += [
            theirs.get(round(onset * 4 / song.beat_unit, 2)) == sounds(event.chord)[1:]
            for onset, event in zip(song.onsets(), song.chords, strict=True)
            if isinstance(event.chord, Chord)
        ]
    print(f"romantext: {sum(same)} of {len(same)} numerals have the same notes in music21")


def recordings() -> Iterator[Song]:
    """Yields the recordings whose beats are annotated."""
    yield from songs_in(FORMATS / "billboard")
    for file in sorted((FORMATS / "jams").iterdir()):
        if any(each["namespace"] == "beat" for each in json.loads(file.read_bytes())["annotations"]):
            yield songs_in(file)[0]


def beat_length(song: Song) -> float:
    """Gives the usual length of a beat, in seconds."""
    return median(
        (event.seconds[1] - event.seconds[0]) / event.beats for event in song.chords if event.seconds
    )


def beats_from_seconds() -> None:
    """Hides each recording's beats, by writing it as a `.lab` file, and sees whether they are found again."""
    counts = Counter[str]()
    for song in recordings():
        [bare] = ht.formats.scan(write_lab(song), "lab", warn=lambda message: None)
        assert isinstance(bare, Song)
        ratio = beat_length(bare) / beat_length(song)
        near = {factor for factor in (0.5, 1, 2) if isclose(ratio, factor, rel_tol=TEMPO_TOLERANCE)}
        counts["as annotated" if 1 in near else "doubled or halved" if near else "otherwise"] += 1
    print(f"the beat from seconds, in {counts.total()} recordings: {dict(counts)}")


def main() -> None:
    """Runs every check for which the other program is there."""
    other_readers()
    romantext()
    beats_from_seconds()
    for program, check in (("abc2midi", abc), ("musescore", musescore), ("musescore3", musescore)):
        if shutil.which(program):
            with TemporaryDirectory() as scratch:
                check(program, Path(scratch))
        else:
            print(f"{program} is not installed")


if __name__ == "__main__":
    main()
