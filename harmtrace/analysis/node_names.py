"""What a musician calls a node. That is its rule's name, unless the node's own chords belie it."""

from __future__ import annotations

from collections.abc import Sequence

from harmtrace.analysis.annotated_chord import AnnotatedChord
from harmtrace.generic import Place
from harmtrace.model import Ton, name_of
from harmtrace.model.numerals import TRITONE

DELAYED_TONIC, CHROMATIC_DOMINANT = "delayed tonic", "chromatic dominant"
_SECONDARY, _SUBSTITUTE = "secondary ", "substitute "


def node_name(place: Place, leaf_chords: Sequence[AnnotatedChord]) -> str:
    """Names a node. A cadence or a return is one only if it reaches its tonic at once."""
    if comes_to_tonic(place, leaf_chords):
        last = place.children[-1]
        opening, tonic = leaf_chords[last.start], leaf_chords[place.head or 0]
        at_once = opening.key == tonic.key and (opening.degree == tonic.degree or _is_tonic(opening))
        if not (at_once or last.named_by(place.cls)):
            return DELAYED_TONIC
    return plain_name(place, leaf_chords)


def plain_name(place: Place, leaf_chords: Sequence[AnnotatedChord]) -> str:
    """Gives the name of a node's rule, without "secondary" where its chords serve the tonic.

    A chord or a ii-V is called a substitute only where its numeral shows that.
    """
    name = name_of(place.cls)
    head = None if place.head is None else leaf_chords[place.head]
    if head and head.transformation == TRITONE and not any(each.substitute for each in head.parsed_numerals):
        if getattr(place.cls, "transformation", None) == TRITONE:
            return CHROMATIC_DOMINANT
        name = name.removeprefix(_SUBSTITUTE)
    if name.startswith(_SECONDARY) and place.children[1:] and (first := place.children[0].head) is not None:
        return name if _is_applied(leaf_chords[first]) else name.removeprefix(_SECONDARY)
    return name


def comes_to_tonic(place: Place, leaf_chords: Sequence[AnnotatedChord]) -> bool:
    """Tells whether a tonic node goes to its tonic from a part with another function or key."""
    if len(place.children) < 2 or getattr(place.cls, "function", None) != Ton.function:
        return False
    *_, before, last = place.children
    if last is not place.main or before.head is None or last.head is None:
        return False
    left, reached = leaf_chords[before.head], leaf_chords[last.head]
    return _is_tonic(reached) and not (_is_tonic(left) and left.key == reached.key)


def _is_tonic(chord: AnnotatedChord) -> bool:
    return chord.shown_function == Ton.function


def _is_applied(chord: AnnotatedChord) -> bool:
    """Tells whether a chord serves a goal other than the tonic, as all but ii and V must."""
    numeral = chord.parsed_numeral
    return not numeral or bool(numeral.goal) or (chord.degree not in (2, 7) and not numeral.substitute)
