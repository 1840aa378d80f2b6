"""The same bars should get the same reading each time they come, unless what follows differs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from harmtrace.analysis.annotation import AnnotatedChord
from harmtrace.analysis.reading import Reading
from harmtrace.generic import NOWHERE, Node
from harmtrace.music import Chord, Key

_PASSAGE = 6  # chords that must come back,
_FREE = 2  # of which the last few may be read by what follows
_NEAR = 4  # leaves


def twins(chords: Sequence[AnnotatedChord]) -> list[tuple[int, ...]]:
    """Each group of chords that have the same place in a passage that comes back."""
    sounding = [at for at, each in enumerate(chords) if isinstance(each.chord, Chord)]
    codes: dict[object, int] = {}
    row = tuple([codes.setdefault((chords[at].chord.harte, chords[at].beats), len(codes)) for at in sounding])
    first: dict[tuple[int, ...], int] = {}
    earliest = list(range(len(row)))
    for place in range(len(row) - _PASSAGE + 1):
        earlier = first.setdefault(passage := row[place : place + _PASSAGE], place)
        if earlier < place and differ(passage):
            for at in range(place, place + _PASSAGE - _FREE):
                if (twin := earliest[at - place + earlier]) < earliest[at]:
                    earliest[at] = twin
    groups = defaultdict[int, list[int]](list)
    for at, group in zip(sounding, earliest, strict=True):
        groups[group].append(at)
    return [tuple(group) for group in groups.values() if len(group) > 1]


def differ(values: Sequence[object]) -> bool:
    return values.count(values[0]) < len(values)


def most_believed(chords: Sequence[AnnotatedChord]) -> Key:
    belief = Counter[Key]()
    for chord in chords:
        belief[chord.key] += round(100 * (chord.confidence or 0))
    return belief.most_common(1)[0][0]


def odd_rules(reading: Reading, group: Sequence[int]) -> Iterator[tuple[type[Node], int]]:
    """For each chord that is named otherwise than most of its twins, the nearest rule that they lack."""
    numerals = [reading.chords[at].numeral for at in group]
    if differ(numerals):
        usual = Counter(numerals).most_common(1)[0][0]
        wanted = rules_near(reading, group[numerals.index(usual)])
        for at in (at for at, numeral in zip(group, numerals, strict=True) if numeral != usual):
            yield from [(rule, at) for rule in rules_near(reading, at) if rule not in wanted][:1]


def rules_near(reading: Reading, chord: int) -> list[type[Node]]:
    """Those that can decide a chord's numeral, the nearest first: up to the one that gives it a function."""
    tree = reading.skeleton
    pairs = zip(reading.leaves, tree.leaf_numbers, strict=True)
    node = next((number for own, number in pairs if chord in own), 0)
    found: list[type[Node]] = []
    while (node := tree.parents[node]) != NOWHERE and (
        not found or tree.stops[node] - tree.starts[node] <= _NEAR or tree.parents.count(node) == 1
    ):
        found.append(tree.class_of(node))
        if getattr(found[-1], "function", None) is not None:
            break
    return found
