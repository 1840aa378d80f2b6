"""What is known to be right about a song. Keys are numbered 12 * minor + tonic."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, TypeAlias, TypeVar

import attrs

from harmtrace.analysis import Analysis, analyse
from harmtrace.errors import HarmTraceError
from harmtrace.formats.arguments import SongLike, as_songs, is_many
from harmtrace.keys import number_of
from harmtrace.model import ModelLike
from harmtrace.model.numerals import Numeral
from harmtrace.music import Chord, Key, Pitch, Song, pins
from harmtrace.music.kinds import sounding
from harmtrace.music.scales import MINOR

T = TypeVar("T")
Bracket: TypeAlias = tuple[int, int]  # the first and the last chord of a constituent
Examples: TypeAlias = Iterable[Analysis | SongLike] | Analysis | SongLike

_CADENCES = {
    "PAC": "authentic",
    "IAC": "authentic",
    "HC": "half",
    "DC": "deceptive",
    "EC": "deceptive",
    "PC": "plagal",
}


class Example(NamedTuple):
    """A song without its pins, and its labels. A label by chord is empty where the song lacks it."""

    song: Song
    homes: Sequence[int] = ()  # the home keys that are right
    keys: Sequence[Sequence[int]] = ()  # the local keys that are right, the likeliest first; none if unknown
    only_tonics: bool = False  # whether those come in both modes, since the labels name none
    numerals: Sequence[str | None] = ()
    cadences: Sequence[str | None] = ()
    brackets: Sequence[Bracket] = ()
    heads: Sequence[int | None] = ()

    @property
    def is_labelled(self) -> bool:
        """This tells whether anything at all is known to be right about the song."""
        return bool(self.homes or self.keys or self.numerals or self.cadences or self.brackets)

    def passages(self, lengths: Sequence[int]) -> Iterator[Example]:
        """Gives a passage of each of these numbers of chords, from bar lines spread over the song.

        Each is a song by itself, and its home key is the one that most of its chords are in.
        """
        lines, onsets = set(self.song.bar_starts()), self.song.onsets()
        for number, length in enumerate(lengths):
            if starts := [at for at, beat in enumerate(onsets[:-length]) if beat in lines]:
                first = starts[number * len(starts) // len(lengths)]
                chords, keys = self.song.chords[first : first + length], self.keys[first : first + length]
                for home, _ in Counter(right[0] for right in keys if right).most_common(1):
                    song = Song(chords, beats_per_bar=self.song.beats_per_bar)
                    yield Example(song, [home], keys, self.only_tonics)


def listed(given: Examples) -> list[Any]:
    """Takes one song or analysis as a list of one."""
    return list(given) if is_many(given) else [given]


def examples_of(given: Examples, model: ModelLike = None) -> list[Example]:
    """Reads the labels of songs, and takes an analysis as labels for all of its song."""
    items = listed(given)
    found = [_of_analysis(item) for item in items if isinstance(item, Analysis)]
    for song in as_songs([item for item in items if not isinstance(item, Analysis)]):
        try:
            found.append(_of_song(song, model))
        except HarmTraceError as error:
            raise error.at(song.id or song.title or "song") from None
    return found


def _of_analysis(analysis: Analysis) -> Example:
    parsed = [chord if chord.status == "parsed" else None for chord in analysis.chords]
    nodes = analysis.nodes()
    return Example(
        _without_pins(analysis.song),
        [number_of(analysis.key)],
        [[number_of(chord.key)] if chord else [] for chord in parsed],
        numerals=[chord.numeral if chord else None for chord in parsed],
        brackets=[
            (node.first, node.last) for node in nodes if node.first is not None and node.last is not None
        ],
    )


def _of_song(song: Song, model: ModelLike) -> Example:
    numerals = _by_chord(song, "numerals", str)
    keys, tonics = _by_chord(song, "keys", _keys), _by_chord(song, "tonics", _tonic)
    if not (keys or tonics) and numerals:
        tonics = [
            _tonic_under(numeral, event.chord) for numeral, event in zip(numerals, song.chords, strict=True)
        ]
    local = [each or [] for each in keys] or _in_both_modes(song, tonics)
    if pins.FIELD in song.extra:
        chords = analyse(song, None, model).chords
        known = zip(chords, local or [[]] * len(chords), numerals or [None] * len(chords), strict=True)
        said = [([number_of(c.key)], c.numeral) if c.pinned else (key, numeral) for c, key, numeral in known]
        local, numerals = [key for key, _ in said], [numeral for _, numeral in said]
    homes = song.extra.get("home_keys")
    return Example(
        _without_pins(song),
        _keys(homes) if homes else [number_of(song.key)] if song.key else [],
        local if any(local) else (),
        bool(tonics) and not keys,
        numerals if any(numerals) else (),
        _by_chord(song, "cadences", _cadence),
        list(_brackets(song)) if song.extra.get("tree") is not None else (),
        _by_chord(song, "heads", lambda head: range(len(song.chords))[head]),
    )


def _without_pins(song: Song) -> Song:
    return attrs.evolve(song, extra={name: value for name, value in song.extra.items() if name != pins.FIELD})


def _by_chord(song: Song, name: str, read: Callable[[Any], T]) -> list[T | None]:
    if (labels := song.extra.get(name)) is None:
        return []
    if not isinstance(labels, list | tuple) or len(labels) != len(song.chords):
        raise HarmTraceError(f"`{name}` is a list with an entry for each of the {len(song.chords):,} chords")
    try:
        return [None if label is None else read(label) for label in labels]
    except (HarmTraceError, TypeError, LookupError) as error:
        raise HarmTraceError(f"cannot read `{name}`: {error}") from None


def _keys(label: Any) -> list[int]:
    return [number_of(Key.parse(str(key))) for key in (label if isinstance(label, list | tuple) else [label])]


def _tonic(label: Any) -> int:
    return label % 12 if isinstance(label, int) else Pitch.parse(label).pc


def _tonic_under(text: str | None, chord: object) -> int | None:
    numeral = text and Numeral.parse(text)
    return (sounding(chord).root.pc - numeral.degree) % 12 if numeral and isinstance(chord, Chord) else None


def _cadence(label: Any) -> str:
    if label not in _CADENCES:
        raise HarmTraceError(f"{label!r} is none of {', '.join(_CADENCES)}")
    return _CADENCES[label]


def _in_both_modes(song: Song, tonics: Sequence[int | None]) -> list[list[int]]:
    """Gives the major and the minor key on each tonic. The tonic chord tells which comes first."""
    time = Counter[int]()
    for event, tonic in zip(song.chords, tonics, strict=False):
        if isinstance(event.chord, Chord) and event.chord.root.pc == tonic:
            time[12 * (event.chord.triad == MINOR) + event.chord.root.pc] += round(16 * event.beats)
    return [
        [] if tonic is None else sorted((tonic, 12 + tonic), key=lambda key: -time[key]) for tonic in tonics
    ]


def _brackets(song: Song) -> Iterator[Bracket]:
    pending: list[tuple[object, int | None]] = [(song.extra["tree"], None)]
    read = 0
    while pending:
        tree, first = pending.pop()
        if first is not None:
            yield first, read - 1
        elif isinstance(tree, list | tuple) and tree:
            pending += [(tree, read), *((part, None) for part in reversed(tree))]
        else:
            read += 1 if tree == read else len(song.chords) + 1
    if read != len(song.chords):
        raise HarmTraceError(
            "a tree is nested lists of the chords' indices, each once and in order, such as [0, [1, 2]]"
        )
