"""An analysis as plain text: the generic printer's tree, with the song's chords at its leaves."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

from harmtrace.analysis.annotated_chord import AnnotatedChord
from harmtrace.formats.document import one_line
from harmtrace.generic import Labelled, Node, Place, label, outline
from harmtrace.generic import brackets as tree_in_brackets
from harmtrace.music import Key

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis

_BASS = re.compile(r"/(?=[b#]?[1-7]$)")


class Line(NamedTuple):
    """One line of the drawn tree."""

    branch: str
    section: str
    function: str | None
    rules: str
    chords: str

    def __str__(self) -> str:
        return self.branch + "  ".join(filter(None, self[1:]))


def bass_in_words(numeral: str) -> str:
    """Writes "ii7/1" as "ii7 over 1", so that a slash only ever stands before a goal, as in "V7/ii"."""
    return _BASS.sub(" over ", numeral)


def numeral_for_reader(chord: AnnotatedChord) -> str:
    """Writes a chord's numeral, with any bass in words."""
    return bass_in_words(chord.shown_numeral)


def both_numerals(chord: AnnotatedChord) -> str:
    """Writes a chord's numeral for a reader, and then any second one."""
    return numeral_for_reader(chord) + (f" = {bass_in_words(chord.also)}" if chord.also else "")


def new_key(analysis: Analysis, place: Place) -> Key | None:
    """Gives the key that a node moves to, or None where it stays in that of its parent."""
    key = analysis.key_of(place)
    for child in place.children:
        if child.opens_frame:
            return analysis.node_keys[child.number]
    # A tree without types, such as a skeleton, has no frames.
    moves = place.parent and not place.opens_frame and key != analysis.key_of(place.parent)
    return key if moves and place.category is None else None


def section_name(analysis: Analysis, chain: Iterable[Place]) -> str:
    """Gives the name of the section for which a chain of only children stands, or an empty string."""
    return next(filter(None, (analysis.section_names.get(place.number) for place in chain)), "")


def lines(analysis: Analysis) -> Iterator[Line]:
    """Draws the tree, with its sections, the key of each modulation, and each leaf's numeral and chords."""
    runs = list(_runs(analysis))

    def rule(place: Place) -> str:
        key = new_key(analysis, place)
        return place.cls.__name__ + (f" to {key.name}" if key else "")

    for branch, chain in outline(analysis.places[0]):
        words, end = [], chain[-1]
        function = next(filter(None, (getattr(place.node, "function", None) for place in chain[::-1])), None)
        if end.is_leaf:
            chord = analysis.leaf_chords[end.start]
            function = chord.shown_function
            words.append(both_numerals(chord))
            words += [
                text if kind == "parsed" else f"({kind} {text or chord.chord})"
                for kind, text in runs[end.start]
            ]
        rules = " › ".join(rule(place) for place in chain if not place.is_leaf)
        section = one_line(section_name(analysis, chain))
        yield Line(branch, section and f"[{section}]", function, rules, "  ".join(words))


def repairs(analysis: Analysis) -> Iterator[str]:
    """Describes each deleted or inserted chord in a sentence, in the order of the song."""
    chords, notes = analysis.chords, []
    following = None
    for leaf, assumed in reversed(list(zip(analysis.leaves, analysis.leaf_chords, strict=True))):
        following = leaf[0] if leaf else following
        if not leaf and analysis.tokens:
            place = "at the end" if following is None else f"before {chords[following].chord.symbol}"
            words = (
                f"{assumed.chord.symbol} ({numeral_for_reader(assumed)}) is implied {place}, but not played"
            )
            notes.append((len(chords) - 1 if following is None else following, words))
    notes.reverse()
    for at, chord in enumerate(chords):
        if chord.status == "deleted" and not (at and chords[at - 1].chord == chord.chord):
            words = f"{chord.chord.symbol} has no function here in {chord.key.name}, and is left out"
            notes.append((at, words))
    bars = analysis.song.chord_bars()
    for at, words in sorted(notes, key=lambda note: note[0]):
        yield f"Bar {bars[at]}: {words}."


def brackets(analysis: Analysis) -> str:
    """Gives the tree in labelled brackets, with the song's chords at its leaves."""

    def word(leaf: Node, status: str, text: str) -> str:
        bracket = f"[{label(leaf)} {text or '*'}]"
        return bracket if status in ("parsed", "inserted") else f"[{status} {text}]"

    pairs = zip((place.node for place in analysis.leaf_places), _runs(analysis), strict=True)
    return tree_in_brackets(
        analysis.tree, (" ".join(word(leaf, *run) for run in runs) for leaf, runs in pairs)
    )


def labelled(
    analysis: Analysis, written: Callable[[AnnotatedChord], str] = attrgetter("shown_numeral")
) -> list[Labelled]:
    """Gives the tree for export: categories above numerals, and each chord as a word under its numeral."""
    found, depths, runs = [], list[int](), list(_runs(analysis, attrgetter("chord.symbol")))
    for place in analysis.places:
        depths.append(depth := depths[place.parent.number] + 1 if place.parent else 0)
        key = f"@{analysis.node_keys[place.number].symbol}" if place.opens_frame else ""
        if not place.is_leaf:
            found.append(Labelled(depth, label(place.node) + key))
            continue
        for status, text in runs[place.start]:
            numeral = written(analysis.leaf_chords[place.start]) + key
            found.append(Labelled(depth, numeral if status in ("parsed", "inserted") else status))
            found += [Labelled(depth + 1, word, True) for word in text.split() or ["*"]]
    return found


def _runs(
    analysis: Analysis, word: Callable[[AnnotatedChord], str] = attrgetter("word")
) -> Iterator[list[tuple[str, str]]]:
    """Gives each leaf's chords, and the deleted and skipped ones up to the next leaf, grouped by status."""
    chords, stop = analysis.chords, 0
    starts = [*(leaf[0] for leaf in analysis.leaves if leaf), len(chords)]
    read = 0
    for leaf in analysis.leaves:
        read += bool(leaf)
        start, stop = stop, starts[read]
        runs = [(status, " ".join(map(word, run))) for status, run in groupby(chords[start:stop], _status)]
        yield runs if leaf else [("inserted", ""), *runs]


def _status(chord: AnnotatedChord) -> str:
    return chord.status
