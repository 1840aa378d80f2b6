"""Checks what is written for other programs: by reading it back, and with music21.

python -m benchmarks.exchange [EVERY]

With EVERY, only each such chart of the jazz corpus is taken.
"""

import sys
from collections import Counter
from collections.abc import Sequence

import music21

import harmtrace as ht
from benchmarks.common import corpus
from harmtrace.analysis import Analysis, transposed
from harmtrace.formats.scores.ireal_writing import write_ireal
from harmtrace.formats.scores.musicxml_writing import write_musicxml
from harmtrace.music import Chord, Key, Song
from harmtrace.render.romantext import figure, romantext, romantext_file
from tests.formats.sounds import heard, same_changes, sounds

WHOLE_SCORES = 60  # that music21 parses, as it is slow


def read_back(songs: Sequence[Song]) -> None:
    """Counts the songs that read back the same from iReal Pro and MusicXML, and the warnings of each kind."""
    for name in ("ireal", "musicxml"):
        counts, kinds = Counter[str](), Counter[str]()
        for song in songs:
            said: list[str] = []
            text = write_ireal([song], said.append) if name == "ireal" else write_musicxml(song, said.append)
            same = same_changes(song, ht.read(text, name)[0])
            counts["the same" if same else "changed, with a warning" if said else "changed in silence"] += 1
            kinds.update(line.split("': ", 1)[-1].split('": ', 1)[-1].split(":")[0] for line in said)
        print(f"{name}, of {len(songs)} charts: {dict(counts)}")
        for kind, count in kinds.most_common():
            print(f"  {count} {kind}")


def numerals(analyses: Sequence[Analysis]) -> None:
    """Counts the chords whose RomanText figure music21 reads rightly. Each is tried once in each key."""
    uses = Counter[tuple[str, Key, tuple[int, int, frozenset[int]]]](
        (figure(each), each.key.plain, sounds(each.chord))
        for analysis in analyses
        for each in analysis.chords
        if isinstance(each.chord, Chord)
    )
    rule, right, exact = music21.roman.Minor67Default.CAUTIONARY, 0, 0
    for (text, key, wanted), count in uses.items():
        tonic = str(key.tonic)[0] + str(key.tonic)[1:].replace("b", "-")
        scale = music21.key.Key(tonic, "minor" if key.is_minor else "major")
        found = heard(music21.roman.RomanNumeral(text, scale, sixthMinor=rule, seventhMinor=rule))
        right, exact = right + count * (found[:2] == wanted[:2]), exact + count * (found == wanted)
    total = uses.total()
    print(f"romantext, of {total} chords: {right} have the right root and bass, {exact} all their tones too")


def whole_scores(analyses: Sequence[Analysis]) -> None:
    """Counts the chords of whole files that music21 puts on their beat, with the right root and bass."""
    total, right = 0, Counter[str]()
    for analysis in analyses:
        song = analysis.song
        texts = {"romantext": romantext_file([romantext(analysis)]), "musicxml": write_musicxml(song, print)}
        wanted = {
            (round(onset * 4 / song.beat_unit, 1), sounds(event.chord)[:2])
            for onset, event in zip(song.onsets(), song.chords, strict=True)
            if isinstance(event.chord, Chord)
        }
        total += len(wanted)
        for name, text in texts.items():
            chords = music21.converter.parseData(text, format=name).flatten().getElementsByClass("Harmony")
            right[name] += len(
                wanted & {(round(float(c.offset), 1), heard(c)[:2]) for c in chords if c.pitches}
            )
    print(f"music21 opens {len(analyses)} whole scores, and of {total} chords places rightly {dict(right)}")


def spelling(songs: Sequence[Song]) -> None:
    """Counts the chords that are hard to read after each chart is moved by one of the eleven intervals."""

    def hard(song: Song) -> int:
        chords = (event.chord for event in song.chords if isinstance(event.chord, Chord))
        return sum(c.root.is_awkward or (c.root.fifths >= 8 and c.chord_class == "maj") for c in chords)

    steps = [(song, 1 + number % 11) for number, song in enumerate(songs)]
    print(
        f"in {len(songs)} charts of {sum(len(song.chords) for song in songs)} chords, hard to read are"
        f" {sum(hard(song.transpose(step)) for song, step in steps)} by one interval,"
        f" {sum(hard(transposed(song, step)) for song, step in steps)} by key area"
    )


def main() -> None:
    """Runs the four checks on the jazz corpus."""
    songs = corpus("jazz")[:: int(sys.argv[1]) if sys.argv[1:] else 1]
    read_back(songs)
    analyses = [ht.analyse(song) for song in songs]
    numerals(analyses)
    whole_scores(analyses[:: -(-len(songs) // WHOLE_SCORES)])
    spelling(songs[::5])


if __name__ == "__main__":
    main()
