"""The corpora as labelled songs, which is all that `harmtrace.fit` needs.

    python -m fitting.labels FILE.jsonl

writes them as song JSON Lines, for `harmtrace fit` and `harmtrace accuracy`.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import attrs

from benchmarks.common import DATA, corpus
from harmtrace import Key, Song
from harmtrace.formats.json.writer import song_to_data
from harmtrace.keys import number_of
from harmtrace.model import FiguredBass
from harmtrace.music.titles import normalised_title

# Both are model-labelled. Each names its charts by `id`, and lists the keys that are right in some bars.
FIRST_AREAS, MORE_AREAS = DATA / "labels/key_areas.jsonl", Path(__file__).with_name("key_areas.jsonl")
RELIABLE = {"jazz": {"ireal-jazz1460"}, "pop": {"billboard", "isophonics", "ireal-pop400"}}
CHORALES = "Early_Choral/Bach"
# By the last two roots of a phrase, in semitones above the tonic. Chords do not tell a PAC from an IAC.
CADENCES: dict[object, str] = {
    (7, 0): "IAC",
    (11, 0): "IAC",
    (5, 0): "PC",
    (2, 0): "PC",
    (7, 8): "DC",
    (7, 9): "DC",
}
SIGNATURE_ONLY = {"bunks", "openewld"}
MODE_UNRELIABLE = {"realbook"}
# The tests assert how these tunes are read, so nothing is fitted on them.
TESTED = {
    normalised_title(title)
    for title in (
        "Speak No Evil", "Groovin' High", "Naima", "Georgia On My Mind", "Night And Day", "Tune Up",
        "My Funny Valentine", "Isn't She Lovely", "All The Things You Are", "Giant Steps", "Blue Bossa",
        "Autumn Leaves", "Lady Bird", "Yesterday", "Hey Joe", "Solar", "Stella By Starlight", "Maiden Voyage",
        "The Girl From Ipanema", "Afternoon In Paris",
    )
}  # fmt: skip


def is_tested(song: Song) -> bool:
    return normalised_title(song.title or "") in TESTED


def labelled() -> dict[str, list[Song]]:
    """Gives the songs of each corpus, with their labels."""
    areas = key_areas(FIRST_AREAS) | key_areas(MORE_AREAS)
    jazz, pop = (list(map(_with_home_keys, corpus(name))) for name in ("jazz", "pop"))
    return {
        "jazz": [_with_areas(song, areas[song.id]) if song.id in areas else song for song in jazz],
        "pop": pop,
        "treebank": corpus("treebank"),
        # Most of these are in pop.jsonl too, and a home key should count once.
        "local-keys": [attrs.evolve(song, key=None) for song in corpus("local-keys")],
    }


def common_practice() -> list[Song]:
    """Gives the pieces for `classical`. A chorale has a cadence wherever its analyst ends a phrase."""
    pieces = [
        _with_cadences(song) if song.extra["source"] == CHORALES else song for song in corpus("classical")
    ]
    return pieces + corpus("cadences")


def _with_cadences(song: Song) -> Song:
    rows = zip(song.extra["numerals"], song.extra["keys"], strict=True)
    numerals = [text and FiguredBass.parse(text, Key.parse(key)) for text, key in rows]
    cadences: list[str | None] = []
    before = degree = None
    for numeral, ends in zip(numerals, [*song.extra["phrase_ends"][:-1], True], strict=True):
        if numeral and numeral.degree != degree:
            before, degree = degree, numeral.degree
        is_half = numeral and degree == 7 and not numeral.minor
        cadences.append(("HC" if is_half else CADENCES.get((before, degree))) if numeral and ends else None)
    return attrs.evolve(song, extra={**song.extra, "cadences": cadences})


def key_areas(file: Path) -> dict[str | None, dict[str, Any]]:
    return {label["id"]: label for label in map(json.loads, file.read_text("utf-8").splitlines())}


def _with_home_keys(song: Song) -> Song:
    """Where a source's keys are doubtful, a song gets all the keys that its label allows."""
    source = song.extra.get("source")
    if not song.key or source in {"treebank", "rockcorpus"}.union(*RELIABLE.values()):
        return song
    return attrs.evolve(
        song, extra={**song.extra, "home_keys": list(map(str, _allowed(song.key.plain, source)))}
    )


def _allowed(key: Key, source: object) -> Iterator[Key]:
    yield key
    if not key.is_minor and source in SIGNATURE_ONLY | MODE_UNRELIABLE:
        yield Key.of((key.tonic.pc + 9) % 12, "min")
    if not key.is_minor and source in MODE_UNRELIABLE:
        yield Key(key.tonic, "min")


def _with_areas(song: Song, label: dict[str, Any]) -> Song:
    """Model-labelled key areas go by bar. Where their home key is not the chart's, theirs counts."""
    by_bar = {bar: keys for first, last, keys in label["areas"] for bar in range(first, last + 1)}
    extra = {**song.extra, "keys": [by_bar.get(bar) or None for bar in song.chord_bars()]}
    if "home_keys" in extra or not song.key or number_of(song.key) != number_of(Key.parse(label["home"][0])):
        extra["home_keys"] = label["home"]
    return attrs.evolve(song, extra=extra)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    songs = (song for some in labelled().values() for song in some)
    Path(sys.argv[1]).write_text("".join(json.dumps(song_to_data(song)) + "\n" for song in songs), "utf-8")
