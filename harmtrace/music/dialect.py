"""Decides what B, lower case, `7+` and `9` mean in a song, from the chords that it uses."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from harmtrace.music.chord import Chord
from harmtrace.music.key import Key
from harmtrace.music.labels import parse_chord
from harmtrace.music.notation import (
    ADDED_NINTH,
    DO_RE_MI,
    GERMAN,
    GERMAN_NOTE,
    LOWER_MAJOR,
    LOWER_MINOR,
    NUMERALS,
    PLUS_FIFTH,
    PLUS_SEVENTH,
    SEVEN_PLUS,
    STACKED_NINTH,
    Notation,
    leaves_third_open,
)
from harmtrace.music.pitch import Pitch
from harmtrace.music.scanner import plain, quoted

_ANY_DOUBT = re.compile(r"(?m)^\(?[^A-Z(\n]|^\(?B(?![b#])|/[Bb]$|7[+⁺M]|7[(/]9|^\(?[^\0-~]")
_PLAIN_B = r"(?:^|/)[Bb](?![b#♮]|es)(?<!/b(?=\d))"  # and not the flat of a degree, as in G7/b7
_FOURTH = 5
_F, _F_SHARP, _B, _E = map(Pitch.parse, ("F", "F#", "B", "E"))


def settle(
    labels: Sequence[str],
    given: Notation,
    warn: Callable[[str], None],
    *,
    guess: bool,
    portuguese: bool = False,
) -> Notation:
    """Completes the notation `given` with whatever it leaves open and the labels need.

    A choice that is not certain is reported to `warn`. Without `guess`, harmony alone never makes B mean B
    flat, and a song all in lower case is an error. `portuguese` says that the song's headers are in that
    language.
    """
    distinct = [label for label in dict.fromkeys(labels) if ":" not in label]  # Harte labels are English
    if given.names == NUMERALS or not (portuguese or _ANY_DOUBT.search("\n".join(distinct))):
        return given
    spellings = {label: plain(label).removeprefix("(") for label in distinct if given.reads(label)}
    song = _NotationEvidence(labels, spellings, warn, guess)
    notation = given._replace(lower=given.lower or song.lower_case(given))
    notation = notation._replace(names=given.names or song.note_names(notation))
    notation = notation._replace(plus=given.plus or song.seven_plus(notation))
    return notation._replace(nine=given.nine or song.nine(notation, portuguese))


class _NotationEvidence(NamedTuple):
    """This holds a song's labels. Its methods each choose one field of the notation, or give ""."""

    labels: Sequence[str]
    spellings: dict[str, str]  # each distinct label, in plain signs
    warn: Callable[[str], None]
    guess: bool

    def matching(self, pattern: str) -> list[str]:
        """Gives the distinct labels in which a pattern is found."""
        return [label for label, text in self.spellings.items() if re.search(pattern, text)]

    def lower_case(self, notation: Notation) -> str:
        """Decides whether a root in lower case makes a chord minor."""
        endings = {
            label: parts[1] for label, text in self.spellings.items() if (parts := notation.split(text))[0]
        }
        lower = [label for label in endings if self.spellings[label][0].islower()]
        bare = [label for label in lower if leaves_third_open(endings[label])]
        if not bare:
            return LOWER_MAJOR if lower else ""
        marks_minor = any(re.match(r"m(?!aj)|-", ending) for ending in endings.values())
        has_capitals = len(lower) < len(endings)
        chosen, other = LOWER_MAJOR, LOWER_MINOR
        if has_capitals and not marks_minor:
            chosen, other = other, chosen
        is_open = not (marks_minor or has_capitals or notation.names == DO_RE_MI)
        if is_open and not self.guess:
            parse_chord(bare[0])  # raises, with the label's readings
        fits = {
            each: _most_in_one_key(_chords(endings, notation._replace(lower=each)))
            for each in (chosen, other)
        }
        if is_open or fits[other] > fits[chosen]:
            self._warn_of_choice(
                bare[0], notation._replace(lower=chosen), notation._replace(lower=other), other
            )
        return chosen

    def note_names(self, notation: Notation) -> str:
        """Decides whether B means B flat, as it does in German."""
        doubtful = self.matching(_PLAIN_B)
        if not doubtful:
            return ""
        if self.matching(r"(?:^|/ ?)[Hh](?!es)"):
            self.warn("this chart uses H, so B is read as Bb")
            return GERMAN
        if self.matching(r"(?i)(?:^|/)(?:Bb|Bes|A#)"):
            return ""
        flat, sharp = _flats_and_sharps(
            (label for label in self.spellings if label not in doubtful), notation
        )
        german = notation._replace(names=GERMAN)
        if self.matching(f"^{GERMAN_NOTE}"):
            return GERMAN if flat > sharp else ""
        if self._b_leads_to_e(notation, doubtful):
            return ""
        is_foreign = notation.lower == LOWER_MINOR or bool(self.matching(r"^[A-G][b#]?mi$"))
        leans_flat = flat > sharp if is_foreign else flat > 2 * sharp and not self.matching("^[A-G]b")
        # A song in sharps may have a part in flats, which only the chords beside its B show.
        flat_beside, sharp_beside = _flats_and_sharps(self._neighbours(self.matching("^B7?$")), notation)
        stands_among_flats = flat_beside > max(1, 2 * sharp_beside) and not self.matching("^[A-G]b")
        if not ((leans_flat or stands_among_flats) and self.matching("^B7?$" if is_foreign else "^B$")):
            return ""
        if is_foreign or (self.guess and leans_flat and flat > 1):
            self._warn_of_choice("B", german, notation, "english")
            return GERMAN
        if self.guess or flat > 1:
            self._warn_of_choice("B", notation, german, GERMAN)
        return ""

    def _neighbours(self, labels: list[str]) -> set[str]:
        pairs = (pair for pair in pairwise(self.labels) if pair[0] in labels or pair[1] in labels)
        return {label for pair in pairs for label in pair if label not in labels}

    def _b_leads_to_e(self, notation: Notation, doubtful: list[str]) -> bool:
        after = {then for first, then in pairwise(self.labels) if first in doubtful}
        return any(chord.root == _E for chord in _chords(after, notation))

    def seven_plus(self, notation: Notation) -> str:
        """Decides whether `7+` is a major seventh or a raised fifth."""
        doubtful = self.matching(SEVEN_PLUS)
        if not doubtful or self.matching(r"(?i:maj?)[79]|M[79]|7M|j7|[Δ^]"):
            return ""
        if notation.names == DO_RE_MI or self.matching(r"5[+#]|[+#]5"):
            return PLUS_SEVENTH
        major, raised = notation._replace(plus=PLUS_SEVENTH), notation._replace(plus=PLUS_FIFTH)
        chords = _chords(self.labels, major)
        sevenths = set(_chords(doubtful, major))
        changes = ((a, b) for a, b in pairwise([*chords, None]) if a in sevenths and a != b)
        resolves = all(a and b and (b.root.pc - a.root.pc) % 12 == _FOURTH for a, b in changes)
        gain = _most_in_one_key(chords) - _most_in_one_key(
            set(chords) - sevenths
        )  # how many of them lie in the key of the rest
        if not resolves and 2 * gain >= len(sevenths) and len(set(chords)) > 1:
            self._warn_of_choice(doubtful[0], major, raised, PLUS_FIFTH)
            return PLUS_SEVENTH
        if gain or not resolves:
            self._warn_of_choice(doubtful[0], raised, major, PLUS_SEVENTH)
        return ""

    def nine(self, notation: Notation, portuguese: bool) -> str:
        """Decides whether `C9` has a seventh.

        Brazilian sheets write every seventh out, so theirs has none.
        """
        added = notation._replace(nine=ADDED_NINTH)
        doubtful = [label for label in self.matching("9") if added.chord(label) != notation.chord(label)]
        if not doubtful or self.matching(r"add9|(?i:maj)9"):
            return ""
        if self.matching(r"7M(?![A-Za-z])|(?<!aj)(?<!M)7[(/]9"):
            return ADDED_NINTH
        if portuguese:
            self._warn_of_choice(doubtful[0], added, notation, STACKED_NINTH)
        return ADDED_NINTH if portuguese else ""

    def _warn_of_choice(self, label: str, chosen: Notation, other: Notation, word: str) -> None:
        reading, rival = chosen.chord(label).symbol, other.chord(label).symbol
        self.warn(f"{quoted(label)} is read as {reading}; for {rival}, give the notation {word}")


def _chords(labels: Iterable[str], notation: Notation) -> list[Chord]:
    chords = (notation.chord(label) for label in labels if notation.reads(label))
    return [chord for chord in chords if isinstance(chord, Chord)]


def _flats_and_sharps(labels: Iterable[str], notation: Notation) -> tuple[int, int]:
    """Counts the chords that belong to the flat keys, and those that belong to the sharp keys."""
    notes = [{chord.root.up(interval) for interval in chord.intervals} for chord in _chords(labels, notation)]
    flat = sum(_F in each or any(note.alter < 0 for note in each) for each in notes)
    return flat, sum(_B in each or _F_SHARP in each for each in notes)


def _most_in_one_key(chords: Iterable[Chord]) -> int:
    """Gives the largest number of these chords that one key holds."""
    distinct = set(chords)
    keys = (Key(Pitch.of(tonic)) for tonic in range(12))
    return max(sum(key.holds(chord.root.pc, chord.semitones) for chord in distinct) for key in keys)
