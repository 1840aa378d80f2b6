"""What speaks for a cadence on a chord: the harmonies around it in its key, their lengths and their beats.

A *harmony* is a run of chords on one root, such as V V7, or a suspension and its resolution.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from math import log2
from typing import Any, NamedTuple, TypeAlias

from harmtrace.errors import HarmTraceError
from harmtrace.model.key_features.spans import Span
from harmtrace.music import Song

KINDS = ("authentic", "half", "deceptive", "plagal")
# For each feature, what it adds to the log odds of each kind against no cadence, and then what the song's
# style adds to that. They are hundredths of a nat.
CadenceWeights: TypeAlias = Mapping[str, Sequence[int]]
ROW = 2 * len(KINDS)

_HEAVIEST = 100_000
_REACH = 3  # harmonies


class _Harmony(NamedTuple):
    spans: Sequence[int] = ()
    root: int = 0
    sound: str = ""  # the kind and the bass of its last chord
    size: int = 0  # its length, in powers of two from a bar
    beat: str = "-"
    strength: int = -1


def checked_weights(data: Any) -> CadenceWeights:
    """Takes what a file of costs holds."""
    if isinstance(data, Mapping) and all(
        isinstance(row, list) and len(row) == ROW and all(type(n) is int and abs(n) < _HEAVIEST for n in row)
        for row in data.values()
    ):
        return data
    raise HarmTraceError("these are not the weights of cadences that `fit` writes", "(cadences)")


def log_odds(features: Sequence[str], weights: CadenceWeights, style: float) -> list[float]:
    """Gives the log odds of each kind of cadence against none."""
    sums = list(map(sum, zip([0] * ROW, *filter(None, map(weights.get, features)), strict=True)))
    return [shared + style * by_style for shared, by_style in zip(sums, sums[len(KINDS) :], strict=False)]


def cadence_features(
    song: Song, spans: Sequence[Span], keys: Sequence[int], firsts: Sequence[int]
) -> Iterator[list[str]]:
    """Gives the features of each span, in its key.

    `firsts` has, for each span, the first one that has its place in a passage that comes back.
    """
    sounds = [f"{span.kind.sign}/{span.chord.bass_semitones}" for span in spans]
    beats = _beats(song, spans)
    harmonies = _harmonies(spans, sounds, beats)
    count = len(harmonies)
    harmonies += [_Harmony()] * _REACH  # so the places beyond either end are found here
    for number, here in enumerate(harmonies[:count]):
        key, last = keys[here.spans[-1]], here.spans[-1]
        around = [harmonies[number + step] for step in range(-_REACH, _REACH + 1)]
        names = [f"{(each.root - key) % 12}{each.sound}" if each.spans else "-" for each in around]
        earliest, earlier, before, _, after, later, latest = names
        _, far, left, _, right, beyond, _ = around
        # A cadence may make its last chord a tonic, whatever the key seemed to be.
        two_back, one_back, next_on = (
            f"{(each.root - here.root) % 12}{each.sound}" for each in (far, left, right)
        )
        following = right.spans[0] if right.spans else last
        again = firsts[following] == 0 or firsts[following] not in (following, firsts[last] + 1)
        shared = [
            f"-3 {earliest}", f"-2 {earlier}", f"-1 {before}", f"+1 {after}", f"+2 {later}", f"+3 {latest}",
            f"-2 -1 {earlier} {before}", f"-3 -2 {earliest} {earlier}", f"+1 +2 {after} {later}",
            f"from {one_back}", f"from {two_back} {one_back}", f"to {next_on}",
            f"beat {here.beat}", f"beats {left.beat} {here.beat}", f"next beat {right.beat}",
            f"strength {here.strength}", f"next strength {right.strength}",
            f"size {here.size}", f"grows by {here.size - left.size}", f"then by {right.size - here.size}",
            f"grew by {left.size - far.size}", f"grows later by {beyond.size - right.size}",
            f"a passage starts again {again}", f"the key goes on {keys[following] == key}",
            f"as two before {far.root == here.root} {around[0].root == left.root}",
            f"as two after {beyond.root == here.root} {right.root == left.root}",
        ]  # fmt: skip
        for at in here.spans:
            chord = f"{(here.root - key) % 12}{sounds[at]}"
            earlier_form = sounds[at - 1] if at > here.spans[0] else "-"
            yield [
                *shared, "any", f"on {chord}", f"{chord} after {before}", f"{chord} before {after}",
                f"{chord} from {earlier_form}", f"{chord} to {sounds[at + 1] if at < last else '-'}",
                f"{chord} on {beats[at]}", f"{sounds[at]} from {one_back}",
            ]  # fmt: skip


def _beats(song: Song, spans: Sequence[Span]) -> list[str]:
    """Gives the share of its bar after which each span starts, in twelfths."""
    onsets, bars, lines = song.onsets(), song.chord_bars(), song.bar_starts()
    into = (onsets[span.first] - lines[bars[span.first] - 1] for span in spans)
    return [str(round(12 * beats / song.beats_per_bar)) for beats in into]


def _harmonies(spans: Sequence[Span], sounds: Sequence[str], beats: Sequence[str]) -> list[_Harmony]:
    found = []
    for root, group in groupby(range(len(spans)), lambda at: spans[at].root):
        run = list(group)
        size = round(log2(max(sum([spans[at].bars for at in run]), 1e-3)))
        found.append(_Harmony(run, root, sounds[run[-1]], size, beats[run[0]], spans[run[0]].strength))
    return found
