"""What is known of the keys of each chart, and how an analysis is scored against that."""

import json
from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from benchmarks.common import DATA, corpus
from harmtrace import Chord, Key, Song
from harmtrace.keys import number_of
from harmtrace.music import Pitch
from harmtrace.music.titles import normalised_title

RELIABLE = {"jazz": {"ireal-jazz1460"}, "pop": {"billboard", "isophonics", "ireal-pop400"}}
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


class Labelled(NamedTuple):
    """For each chord the keys that are right, the likeliest first, as 12 * minor + tonic. Any, if none."""

    song: Song
    home: int
    keys: list[list[int]]


def is_tested(song: Song) -> bool:
    return normalised_title(song.title or "") in TESTED


def home_keys(song: Song) -> list[int]:
    """The keys that a chart's label allows."""
    assert song.key
    tonic, source = song.key.tonic.pc, song.extra.get("source")
    if song.key.is_minor:
        return [12 + tonic]
    relative = [12 + (tonic + 9) % 12] if source in SIGNATURE_ONLY | MODE_UNRELIABLE else []
    return [tonic, *relative, *([12 + tonic] if source in MODE_UNRELIABLE else [])]


def jazz_areas() -> list[Labelled]:
    """Model-labelled key areas, by bar."""
    songs, found = {song.id: song for song in corpus("jazz")}, []
    for line in (DATA / "labels" / "key_areas.jsonl").read_text("utf-8").splitlines():
        label = json.loads(line)
        by_bar = {
            bar: [number_of(Key.parse(key)) for key in keys]
            for first, last, keys in label["areas"]
            for bar in range(first, last + 1)
        }
        song, home = songs[label["id"]], number_of(Key.parse(label["home"][0]))
        found.append(Labelled(song, home, [by_bar.get(bar, []) for bar in song.chord_bars()]))
    return [label for label in found if any(label.keys)]


def pop_tonics() -> list[Labelled]:
    """The experts' local tonics, in either mode."""
    found = []
    for song in corpus("local-keys"):
        tonics = [Pitch.parse(name).pc if isinstance(name, str) else name for name in song.extra["tonics"]]
        time = [0.0] * 24
        for event, tonic in zip(song.chords, tonics, strict=True):
            if isinstance(event.chord, Chord) and tonic is not None:
                time[tonic] += event.beats * (
                    1e-3 + (event.chord.root.pc == tonic and event.chord.triad != "min")
                )
                time[12 + tonic] += event.beats * (
                    event.chord.root.pc == tonic and event.chord.triad == "min"
                )
        # The tonic chord tells which mode is the likelier.
        keys = [[] if t is None else sorted((t, 12 + t), key=lambda key: -time[key]) for t in tonics]
        beats = [
            sum(e.beats for e, own in zip(song.chords, keys, strict=True) if own[:1] == [k])
            for k in range(24)
        ]
        found.append(Labelled(song, beats.index(max(beats)), keys))
    return found


def share_right(label: Labelled, keys: Sequence[int]) -> float:
    """Of the beats on which a chord sounds and a key is known."""
    rows = zip(label.song.chords, label.keys, keys, strict=True)
    judged = [
        (event.beats, key in right) for event, right, key in rows if right and isinstance(event.chord, Chord)
    ]
    return sum(beats for beats, right in judged if right) / sum(beats for beats, _ in judged)


def area_figures(
    jazz: Sequence[tuple[Labelled, list[int]]], pop: Sequence[tuple[Labelled, list[int]]]
) -> str:
    def modulates(label: Labelled) -> bool:
        return len({own[0] % 12 for own in label.keys if own}) > 1

    shares = [share_right(*pair) for pair in jazz]
    changed = [len({key % 12 for key in keys}) > 1 for label, keys in pop if not modulates(label)]
    return (
        f"jazz key areas: {fmean(shares):.3f} of beats,"
        f" {fmean([share == 1 for share in shares]):.1%} of tunes wholly right\n"
        f"pop local tonics: {fmean([share_right(*pair) for pair in pop]):.3f} of beats,"
        f" {fmean([share_right(*pair) for pair in pop if modulates(pair[0])]):.3f} in songs that modulate;"
        f" {fmean(changed):.1%} of one-key songs given a change"
    )
