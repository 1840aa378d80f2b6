"""How well analyses agree with labels."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import attrs

from harmtrace.analysis import Analysis, analyse
from harmtrace.keys import number_of
from harmtrace.learning.labels import Example
from harmtrace.model import ModelLike
from harmtrace.music import Chord

# Each figure, with what it counts.
FIGURES = {
    "spans": "of the labelled constituents are nodes, averaged over songs",
    "targets": "of the chords whose head has another root lead to that head",
    "home_key": "of the songs get their home key from the chords alone",
    "keys": "of the beats are in a right key, averaged over songs",
    "keys_modulating": "the same, in the songs that change key",
    "keys_wholly_right": "of the songs have every beat in a right key",
    "keys_needless_changes": "of the songs that keep one key are given a change",
    "tonics": "of the beats have the right tonic, averaged over songs",
    "tonics_modulating": "the same, in the songs that change tonic",
    "tonics_wholly_right": "of the songs have the right tonic throughout",
    "tonics_needless_changes": "of the songs that keep one tonic are given a change",
    "numerals": "of the chords have the right numeral in a right key, averaged over songs",
    "cadences": "is the F1 of the cadences, by their last chord and their kind",
    "authentic_cadences": "is the F1 of the authentic ones alone",
    "half_cadences": "is the F1 of the half cadences alone",
    "repairs": "of the tokens are deleted or inserted",
}
LOWER_IS_BETTER = ("keys_needless_changes", "tonics_needless_changes", "repairs")


class Share(NamedTuple):
    """What one song adds to a figure, which is the sum of the parts over the sum of the wholes."""

    part: float
    whole: float = 1


@attrs.frozen(repr=False)
class Accuracy:
    """How well a model agrees with the labels of some songs. Printing it says what each figure means."""

    ids: tuple[str | None, ...]
    tallies: tuple[dict[str, Share], ...]

    @property
    def figures(self) -> dict[str, float]:
        """This has each figure for which the songs have labels, by its name."""
        return {
            name: sum(t.part for t in some) / sum(t.whole for t in some)
            for name, some in self._by_figure().items()
        }

    @property
    def songs(self) -> dict[str, int]:
        """This has the number of songs that each figure rests on."""
        return {name: len(some) for name, some in self._by_figure().items()}

    def records(self) -> list[dict[str, object]]:
        """Gives a row of figures for each song, as `pandas.DataFrame` takes them."""
        shares = ({name: part / whole for name, (part, whole) in tallies.items()} for tallies in self.tallies)
        return [{"id": id, **each} for id, each in zip(self.ids, shares, strict=True)]

    def _by_figure(self) -> dict[str, list[Share]]:
        found = defaultdict[str, list[Share]](list)
        for tallies in self.tallies:
            for name, tally in tallies.items():
                found[name].append(tally)
        return {name: found[name] for name in FIGURES if name in found}

    def __repr__(self) -> str:
        songs, width = self.songs, max(map(len, self.figures), default=0)
        lines = (
            f"{name:<{width}}  {value:.3f}  {FIGURES[name]} ({songs[name]:,} song{'s' * (songs[name] != 1)})"
            for name, value in self.figures.items()
        )
        return "\n".join(lines)


def judge(example: Example, model: ModelLike) -> dict[str, Share]:
    """Keys are judged from the chords alone, and trees as `analyse` gives them, with the file's key."""
    by_ear = analyse(example.song, "auto", model)
    keys = [number_of(chord.key) for chord in by_ear.chords]
    found = dict(of_keys(example, number_of(by_ear.key), keys)) | of_names(example, by_ear)
    if example.brackets or example.heads:
        found |= _of_trees(example, analyse(example.song, None, model) if example.song.key else by_ear)
    found["repairs"] = Share(by_ear.deleted + by_ear.inserted, by_ear.tokens)
    return {name: tally for name, tally in found.items() if tally.whole}


def of_keys(example: Example, home: int, keys: Sequence[int]) -> Iterator[tuple[str, Share]]:
    """Judges a home key, and a local key for each chord."""
    if len(example.homes) == 1:
        yield "home_key", Share(home in example.homes)
    rows = zip(example.song.chords, keys, example.keys, strict=False)
    judged = [
        (event.beats, key in right) for event, key, right in rows if right and isinstance(event.chord, Chord)
    ]
    if not judged:
        return
    name, kinds = ("tonics", 12) if example.only_tonics else ("keys", 24)
    share = sum(beats for beats, right in judged if right) / sum(beats for beats, _ in judged)
    yield name, Share(share)
    yield f"{name}_wholly_right", Share(all(right for _, right in judged))
    if len({right[0] % kinds for right in example.keys if right}) > 1:
        yield f"{name}_modulating", Share(share)
    else:
        yield f"{name}_needless_changes", Share(len({key % kinds for key in keys}) > 1)


def of_names(example: Example, analysis: Analysis) -> dict[str, Share]:
    """Judges the numerals and the cadences."""
    found, chords = {}, analysis.chords
    right = [
        agrees and _is_in(number_of(chord.key), example.keys, at)
        for at, (chord, label) in enumerate(zip(chords, example.numerals, strict=False))
        if label and (agrees := chord.notation.agrees(chord.numeral, label)) is not None
    ]
    if right:
        found["numerals"] = Share(sum(right) / len(right))
    if example.cadences:
        theirs = {(at, kind) for at, kind in enumerate(example.cadences) if kind}
        ours = {(at, chord.cadence) for at, chord in enumerate(chords) if chord.cadence}
        found["cadences"] = Share(2 * len(ours & theirs), len(ours) + len(theirs))
        for kind in ("authentic", "half"):
            said, labelled = ({at for at, each in side if each == kind} for side in (ours, theirs))
            found[f"{kind}_cadences"] = Share(2 * len(said & labelled), len(said) + len(labelled))
    return found


def _is_in(key: int, labels: Sequence[Sequence[int]], at: int) -> bool:
    return not (labels and labels[at]) or key in labels[at]


def _of_trees(example: Example, analysis: Analysis) -> dict[str, Share]:
    """A span is known by the runs of equal chords at its ends, and any chord in the run of a head will do."""
    chords = [event.chord for event in example.song.chords]
    run = list(accumulate(int(at > 0 and chord != chords[at - 1]) for at, chord in enumerate(chords)))
    theirs = {(run[first], run[last]) for first, last in example.brackets if run[first] != run[last]}
    ours = {
        (run[n.first], run[n.last]) for n in analysis.nodes() if n.first is not None and n.last is not None
    }
    led = [
        said.target is not None and run[said.target] == run[head]
        for said, head in zip(analysis.chords, example.heads, strict=False)
        if head is not None and isinstance(goal := chords[head], Chord) and isinstance(said.chord, Chord)
        if goal.root.pc != said.chord.root.pc
    ]
    spans = Share(len(theirs & ours) / max(len(theirs), 1), bool(theirs))
    return {"spans": spans, "targets": Share(sum(led), len(led))}
