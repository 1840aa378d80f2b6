"""What joins chords on an analysed sheet: brackets, arrows, and the names of devices.

As in harmony classes, a mark is solid, or dashed for a tritone substitute.
"""

from collections.abc import Container, Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from attrs import evolve

from harmtrace.analysis import Analysis, AnnotatedChord, Device
from harmtrace.analysis.node_names import DELAYED_TONIC, node_name
from harmtrace.analysis.outline import new_key
from harmtrace.analysis.sections import chord_spans
from harmtrace.generic import Place
from harmtrace.model import Dom, devices_of, name_of
from harmtrace.model.numerals import TRITONE
from harmtrace.music import Chord
from harmtrace.music.kinds import sounding

_FIFTH, _SEMITONE, _MINOR_THIRD, _MAJOR_THIRD, _MAJOR_SEVENTH = 7, 1, 3, 4, 11
_TRITONE = 6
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


class RootRun(NamedTuple):
    """Neighbours that have one root and one role, such as G7sus4 G7 G7b9."""

    first: int
    last: int
    root: int
    minor: bool
    dominant: bool


def marks_of(analysis: Analysis) -> ChordMarks:
    """Finds all the marks of an analysis."""
    harmonies = root_runs(analysis.chords)
    brackets = list(_brackets(analysis.chords, harmonies))
    arrows = list(_arrows(analysis.chords, harmonies))
    return ChordMarks(brackets, arrows, _named_devices(analysis, harmonies, brackets, arrows))


def overruled(analysis: Analysis) -> set[Place]:
    """Finds the nodes that call a dominant unresolved, though it resolves in another key or at the top."""
    runs = root_runs(analysis.chords)
    starts = {arrow.first for arrow in _arrows(analysis.chords, runs)}
    resolving = {at for run in runs if run.last in starts for at in range(run.first, run.last + 1)}
    return {place for place, played in _called_unresolved(analysis) if not resolving.isdisjoint(played)}


def unresolved(analysis: Analysis, unsaid: Container[Place]) -> list[tuple[int, ...]]:
    """Gives the chords of each dominant that does not resolve. `unsaid` is what `overruled` gives."""
    return [played for place, played in _called_unresolved(analysis) if played and place not in unsaid]


def _called_unresolved(analysis: Analysis) -> Iterator[tuple[Place, tuple[int, ...]]]:
    for place in analysis.places:
        if getattr(place.cls, "unresolved", False) and place.head is not None:
            yield place, analysis.leaves[place.head]


def promised_root(chord: AnnotatedChord) -> int | None:
    """Gives the pitch class that a dominant's numeral promises, as V7 does the tonic and V7/ii does ii."""
    numeral = chord.parsed_numeral
    if not numeral or chord.shown_function != Dom.function:
        return None
    promises = numeral.goal or numeral.substitute or (numeral.degree == _FIFTH and not numeral.minor)
    return (chord.key.tonic.pc + numeral.goal) % 12 if promises else None


def root_runs(chords: Sequence[AnnotatedChord]) -> list[RootRun]:
    """Groups the analysed chords into neighbours that have one root and one role."""
    played = (
        (at, _sound(sounding(chord.chord), chord))
        for at, chord in enumerate(chords)
        if chord.status == "parsed" and isinstance(chord.chord, Chord)
    )
    runs = ((sound, list(group)) for sound, group in groupby(played, lambda pair: pair[1]))
    return [RootRun(run[0][0], run[-1][0], *sound) for sound, run in runs]


def _sound(chord: Chord, role: AnnotatedChord) -> tuple[int, bool, bool]:
    tones = chord.semitones
    minor = _MINOR_THIRD in tones and _MAJOR_THIRD not in tones
    return (
        chord.root.pc,
        minor,
        role.shown_function == Dom.function and not minor and _MAJOR_SEVENTH not in tones,
    )


def _fall(upper: RootRun, lower: RootRun) -> int:
    return (upper.root - lower.root) % 12


def _substitutes(chord: AnnotatedChord) -> bool:
    return chord.transformation == TRITONE


def _brackets(chords: Sequence[AnnotatedChord], harmonies: Sequence[RootRun]) -> Iterator[ChordLink]:
    for two, five in pairwise(harmonies):
        chord = chords[two.last]
        leads = chord.target is not None and five.first <= chord.target <= five.last
        seventh = isinstance(chord.chord, Chord) and chord.chord.seventh != "dim7"
        # Only lead sheets bracket a ii-V.
        if (
            not chord.notation.figured
            and two.minor
            and seventh
            and five.dominant
            and (leads or not chord.at_rest)
        ):
            if _fall(two, five) == _FIFTH:
                yield ChordLink(two.first, five.first, False)
            elif _fall(two, five) == _SEMITONE and leads and _substitutes(chords[five.first]):
                yield ChordLink(two.first, five.first, True)


def _arrows(chords: Sequence[AnnotatedChord], harmonies: Sequence[RootRun]) -> Iterator[ChordLink]:
    for at, five in enumerate(harmonies):
        chord = chords[five.last]
        coming = harmonies[at + 1 : at + 1 + _FURTHEST] or harmonies[:1]
        for goal in coming if five.dominant else ():
            aimed = chord.target is not None and goal.first <= chord.target <= goal.last
            fall = _fall(five, goal)
            resolves = fall == _FIFTH or (fall == _SEMITONE and (aimed or _substitutes(chord)))
            # The numeral may promise another chord, for which only its tritone substitute can stand.
            promised = promised_root(chord)
            is_promised = promised in (
                None,
                goal.root,
                (goal.root + _TRITONE) % 12 if goal.dominant else None,
            )
            if resolves and is_promised and (aimed or goal is coming[0]):
                yield ChordLink(five.last, goal.first, _substitutes(chord) and (aimed or fall == _SEMITONE))
                break


def _named_devices(
    analysis: Analysis, harmonies: Sequence[RootRun], brackets: list[ChordLink], arrows: list[ChordLink]
) -> list[Device]:
    """Picks the devices that no bracket, arrow, key band, cadence mark or remark shows already."""
    chords = analysis.chords
    place = {at: nth for nth, each in enumerate(harmonies) for at in range(each.first, each.last + 1)}
    drawn = {(place[link.first], place[link.last]) for link in arrows}
    drawn |= {(place[link.first], place[link.last]) for link in brackets if _is_five(chords[link.last])}
    dashed = {place[link.first] for link in arrows if link.dashed}

    def is_shown(device: Device) -> bool:
        node = analysis.places[device.node]
        # The remarks name a single chord that fits nowhere, but not a row of them.
        is_row = len(node.chain()[-1].children) > 2
        if (getattr(device.rule, "aimless", False) and not is_row) or new_key(analysis, node):
            return True
        if device.name == f"{chords[device.last].cadence} cadence":
            return True
        if getattr(device.rule, "transformation", None) == TRITONE:
            return place[device.first] in dashed
        return device.rule in plain

    every = list(_devices_to_draw(analysis))
    of_form = [device for device in every if not issubclass(analysis.places[device.node].cls, device.rule)]
    # A node is called by the name of its own rule, rather than by that of a base or by a wider name.
    narrowest: dict[int, Device] = {}
    for device in sorted(every, key=lambda each: (each.general, -len(each.rule.__mro__))):
        if issubclass(analysis.places[device.node].cls, device.rule):
            narrowest.setdefault(device.node, device)
    # A rule that some mark shows is not named anywhere, even where its root motion earns it no mark.
    plain = {
        device.rule
        for device in every
        if (place[device.first], place[device.last]) in drawn and len(devices_of(device.rule)) == 1
    }
    found = [device for device in narrowest.values() if not is_shown(device)]
    nodes = {device.node for device in found}
    found = [device for device in found if nodes.isdisjoint(_wholes(analysis.places[device.node]))]
    ends = {place[device.last] for device in found}

    def only_arrives(device: Device) -> bool:
        """Tells whether a device only says that the one before it arrived, as a backdoor's cadence does."""
        chord, goal = chords[device.first], chords[device.last]
        promised = goal.at_rest or bool(chord.preparation and chord.preparation.target == goal.degree)
        follows = place[device.first] in ends and place[device.last] == place[device.first] + 1
        return follows and promised and chord.shown_function == Dom.function

    closing = {(device.name, device.last) for device in of_form}
    found = [
        device
        for device in found
        if not only_arrives(device) and (getattr(device.rule, "kind", None), device.last) not in closing
    ]
    return _joined(sorted([*found, *of_form], key=lambda each: (each.first, -each.last)))


def _devices_to_draw(analysis: Analysis) -> Iterator[Device]:
    """Yields the devices under their nodes' names, and without the chords that they resolve to."""
    spans = chord_spans(analysis)
    for device in analysis.devices():
        node = analysis.places[device.node]
        name = node_name(node, analysis.leaf_chords) if device.name == name_of(node.cls) else device.name
        if name != DELAYED_TONIC and (span := spans[device.node]):
            yield evolve(device, name=name, last=min(device.last, span[1]))


def _joined(devices: Sequence[Device]) -> list[Device]:
    """Makes one device of those that have one name and overlap, as a chain of extended dominants does."""
    found, latest = list[Device](), dict[str, int]()
    for device in devices:
        at = latest.get(device.name)
        if at is not None and device.first <= found[at].last:
            found[at] = evolve(found[at], last=max(found[at].last, device.last))
        else:
            latest[device.name] = len(found)
            found.append(device)
    return found


def _wholes(place: Place) -> Iterator[int]:
    """Yields the nodes above whose rules name this one's, as a backdoor names its iv."""
    while place.parent and place.named_by(type(place.parent.node)):
        place = place.parent
        yield place.number


def _is_five(chord: AnnotatedChord) -> bool:
    return any(each.substitute or (each.degree - each.goal) % 12 == _FIFTH for each in chord.parsed_numerals)
