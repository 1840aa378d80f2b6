"""What joins chords on an analysed sheet: brackets, arrows, and the names of devices.

As in harmony classes, a mark is solid, or dashed for a tritone substitute.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from harmtrace.analysis import Analysis, AnnotatedChord, Device
from harmtrace.generic import Place
from harmtrace.model import Dom, TritoneSub
from harmtrace.model.numerals import Numeral
from harmtrace.music import Chord
from harmtrace.music.kinds import sounding

_FIFTH, _SEMITONE, _MINOR_THIRD, _MAJOR_THIRD, _MAJOR_SEVENTH = 7, 1, 3, 4, 11
_FURTHEST = 2  # harmonies from a dominant to its resolution, which a ii may delay


class ChordLink(NamedTuple):
    """A mark between the chords of two indices. An arrow whose `last` is not later goes back to the top."""

    first: int
    last: int
    dashed: bool


class ChordMarks(NamedTuple):
    """The brackets of ii-Vs, the arrows of dominants that resolve, and the devices to name."""

    brackets: list[ChordLink]
    arrows: list[ChordLink]
    devices: list[Device]


class _Harmony(NamedTuple):
    """Neighbours that have one root and one role, such as G7sus4 G7 G7b9."""

    first: int
    last: int
    root: int
    minor: bool
    dominant: bool


def marks_of(analysis: Analysis) -> ChordMarks:
    """Finds all the marks of an analysis."""
    harmonies = list(_harmonies(analysis.chords))
    brackets = list(_brackets(analysis.chords, harmonies))
    arrows = list(_arrows(analysis.chords, harmonies))
    return ChordMarks(brackets, arrows, _named_devices(analysis, harmonies, brackets, arrows))


def overruled(analysis: Analysis) -> set[Place]:
    """Finds the nodes that call a dominant unresolved, though it resolves in another key or at the top."""
    resolving = {arrow.first for arrow in _arrows(analysis.chords, list(_harmonies(analysis.chords)))}
    return {
        place
        for place in analysis.places
        if getattr(place.node, "unresolved", False) and place.head is not None
        if not resolving.isdisjoint(analysis.leaves[place.head])
    }


def _harmonies(chords: Sequence[AnnotatedChord]) -> Iterator[_Harmony]:
    played = (
        (at, _sound(sounding(chord.chord), chord))
        for at, chord in enumerate(chords)
        if chord.status == "parsed" and isinstance(chord.chord, Chord)
    )
    for sound, group in groupby(played, lambda pair: pair[1]):
        run = list(group)
        yield _Harmony(run[0][0], run[-1][0], *sound)


def _sound(chord: Chord, role: AnnotatedChord) -> tuple[int, bool, bool]:
    tones = chord.semitones
    minor = _MINOR_THIRD in tones and _MAJOR_THIRD not in tones
    return (
        chord.root.pc,
        minor,
        role.shown_function == Dom.function and not minor and _MAJOR_SEVENTH not in tones,
    )


def _fall(upper: _Harmony, lower: _Harmony) -> int:
    return (upper.root - lower.root) % 12


def _substitutes(chord: AnnotatedChord) -> bool:
    return chord.transformation == TritoneSub.transformation


def _brackets(chords: Sequence[AnnotatedChord], harmonies: Sequence[_Harmony]) -> Iterator[ChordLink]:
    for two, five in pairwise(harmonies):
        chord = chords[two.last]
        leads = chord.target is not None and five.first <= chord.target <= five.last
        seventh = isinstance(chord.chord, Chord) and chord.chord.seventh != "dim7"
        if two.minor and seventh and five.dominant and (leads or not chord.at_rest):
            if _fall(two, five) == _FIFTH:
                yield ChordLink(two.first, five.first, False)
            elif _fall(two, five) == _SEMITONE and leads and _substitutes(chords[five.first]):
                yield ChordLink(two.first, five.first, True)


def _arrows(chords: Sequence[AnnotatedChord], harmonies: Sequence[_Harmony]) -> Iterator[ChordLink]:
    for at, five in enumerate(harmonies):
        chord = chords[five.last]
        coming = harmonies[at + 1 : at + 1 + _FURTHEST] or harmonies[:1]
        for goal in coming if five.dominant else ():
            aimed = chord.target is not None and goal.first <= chord.target <= goal.last
            fall = _fall(five, goal)
            resolves = fall == _FIFTH or (fall == _SEMITONE and (aimed or _substitutes(chord)))
            if resolves and (aimed or goal is coming[0]):
                yield ChordLink(five.last, goal.first, _substitutes(chord) and (aimed or fall == _SEMITONE))
                break


def _named_devices(
    analysis: Analysis, harmonies: Sequence[_Harmony], brackets: list[ChordLink], arrows: list[ChordLink]
) -> list[Device]:
    """Picks the devices that no bracket, arrow, key band or remark shows already."""
    chords = analysis.chords
    place = {at: nth for nth, each in enumerate(harmonies) for at in range(each.first, each.last + 1)}
    drawn = {(place[link.first], place[link.last]) for link in arrows}
    drawn |= {(place[link.first], place[link.last]) for link in brackets if _is_five(chords[link.last])}
    dashed = {place[link.first] for link in arrows if link.dashed}

    def is_shown(device: Device) -> bool:
        node = analysis.places[device.node]
        if getattr(device.rule, "aimless", False) or (node.main and node.main.opens_frame):
            return True
        if getattr(device.rule, "transformation", None) == TritoneSub.transformation:
            return place[device.first] in dashed
        return device.rule in plain

    # A rule that some mark shows is not named anywhere, even where its root motion earns it no mark.
    every = analysis.devices()
    plain = {device.rule for device in every if (place[device.first], place[device.last]) in drawn}
    found = [device for device in every if not is_shown(device)]
    nodes = {device.node for device in found}
    found = [device for device in found if nodes.isdisjoint(_wholes(analysis.places[device.node]))]
    ends = {place[device.last] for device in found}

    def only_arrives(device: Device) -> bool:
        """Tells whether a device only says that the one before it arrived, as a backdoor's cadence does."""
        chord, goal = chords[device.first], chords[device.last]
        promised = goal.at_rest or bool(chord.preparation and chord.preparation.target == goal.degree)
        follows = place[device.first] in ends and place[device.last] == place[device.first] + 1
        return follows and promised and chord.shown_function == Dom.function

    return [device for device in found if not only_arrives(device)]


def _wholes(place: Place) -> Iterator[int]:
    """Yields the nodes above whose rules name this one's, as a backdoor names its iv."""
    while place.parent and place.named_by(type(place.parent.node)):
        place = place.parent
        yield place.number


def _is_five(chord: AnnotatedChord) -> bool:
    numerals = filter(None, (Numeral.parse(text) for text in (chord.numeral, chord.also) if text))
    return any(each.substitute or (each.degree - each.goal) % 12 == _FIFTH for each in numerals)
