"""Marks the numerals that a student has typed.

An answer is read as the chord that it names. So any spelling will do, and a miss can be explained by what
that chord has wrong.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from typing import Literal

from pydantic import BaseModel

from harmtrace.analysis import Analysis, AnnotatedChord
from harmtrace.analysis.outline import numeral_for_reader
from harmtrace.errors import HarmTraceError
from harmtrace.formats.scores.figured import read_numeral
from harmtrace.keys import number_of
from harmtrace.model.numerals import as_named
from harmtrace.music import Chord, Key
from harmtrace.music.kinds import sounding
from harmtrace.music.notation import NUMERALS, Notation
from harmtrace.music.scales import MAJOR, MINOR
from harmtrace.music.scanner import plain
from harmtrace.render.sheet.explanations import Explanations
from harmtrace.render.symbols import engraved, lead_sheet
from harmtrace.workbench import tunes
from harmtrace.workbench.bench import Bench
from harmtrace.workbench.requests import Worksheet

# An answer is perhaps a key, then a numeral, and then perhaps its bass.
_ANSWER = r"(?:([^:]+):)? ?(sub)? ?(.*?)(?: over [b#]?\d)?"
_GOAL = r"/([b#]?[IViv]+)$"
_INVERSION = r"\D+(?:6|64|65|43|42)(?:/\D+)?"
_FARTHEST_GOAL = 3  # changes of root: a ii, its V, perhaps the goal's own ii, and the goal


class Mark(BaseModel):
    """The verdict on one answer. A fair one is true, though it is not the answer key's."""

    verdict: Literal["right", "fair", "wrong"]
    words: str


def marks(bench: Bench, worksheet: Worksheet) -> dict[int, Mark]:
    """Marks each answer that has been given, by the index of its chord."""
    analysis = tunes.part_in(worksheet, tunes.analysed(bench, worksheet).analysis).analysis
    explanations = Explanations(analysis)
    return {
        at: mark(explanations, at, answer)
        for at, answer in worksheet.answers.items()
        if answer.strip() and at < len(analysis.chords) and isinstance(analysis.chords[at].chord, Chord)
    }


def mark(explanations: Explanations, at: int, answer: str) -> Mark:
    """Marks the answer for one chord, and says why."""
    verdict, reason = _judged(explanations.analysis, at, " ".join(plain(answer).split()))
    return Mark(
        verdict=verdict,
        words=reason if verdict == "fair" else f"{reason} {explanations.of_chord(at)}".strip(),
    )


def _judged(analysis: Analysis, at: int, answer: str) -> tuple[Literal["right", "fair", "wrong"], str]:
    chord, parts = analysis.chords[at], re.fullmatch(_ANSWER, answer)
    assert parts and isinstance(chord.chord, Chord)
    named, sub, numeral = parts.groups("")
    keys = _fair_keys(analysis, at)
    if named:
        try:
            key = Key.parse(f"{named}m" if re.fullmatch("[a-g][b#]?", named) else named)
        except HarmTraceError:
            return "wrong", "The key before the colon cannot be read: write it like Eb: or Cm:."
        if not (keys := [each for each in keys if number_of(each) == number_of(key)]):
            return "wrong", f"The music is not in {engraved(key.name)} here."
    if keys[0] == chord.key and (numeral == chord.numeral or sub + numeral == chord.numeral):
        return "right", ""
    faults = []
    for key in keys:
        for meant in _meanings(numeral, bool(sub), key, chord):
            if not (fault := _fault(meant, chord) or _false_goal(analysis, at, numeral, key)):
                if key == chord.key and _is_the_keys(sub + numeral, meant, chord):
                    return "right", ""
                where = f" in {engraved(key.name)}" * (key != chord.key)
                keyed = engraved(numeral_for_reader(chord))
                return "fair", f"That is true{where}, and the answer key has {keyed}."
            faults.append(engraved(f"In {key.name}, {sub}{numeral} is {lead_sheet(meant)}") + f", {fault}.")
    return "wrong", faults[
        0
    ] if faults else "That cannot be read: write a numeral such as ii7, V7/ii or bVII."


def _fair_keys(analysis: Analysis, at: int) -> list[Key]:
    """Gives a chord's key, any key that it is a pivot into or stands beside, and the home key."""
    chord = analysis.chords[at]
    beside = (each.key for each in analysis.chords[max(at - 1, 0) : at + 2])
    return list(
        dict.fromkeys([chord.key, *([chord.pivot.key] if chord.pivot else ()), *beside, analysis.key])
    )


def _meanings(numeral: str, substitute: bool, key: Key, chord: AnnotatedChord) -> Iterator[Chord]:
    """Yields the chords that a numeral may name. Some count a minor key's degrees from the major scale."""
    figured = chord.notation.figured
    if not figured:
        for scale in dict.fromkeys((Key(key.tonic), key)):
            with suppress(HarmTraceError):
                meant = Notation(NUMERALS).chord(numeral, scale)
                if isinstance(meant, Chord) and re.match(r"[b#]?[IViv]", numeral):
                    yield meant.transpose(6 * substitute)
    if figured or (re.fullmatch(_INVERSION, numeral) and chord.inversion):
        with suppress(HarmTraceError):
            yield read_numeral(numeral, key)


def _fault(meant: Chord, chord: AnnotatedChord) -> str:
    """Says what is wrong with the chord that an answer names. It may leave out a seventh or a suspension."""
    written = chord.chord
    assert isinstance(written, Chord)
    played = next((each for each in (sounding(written), written) if each.root.pc == meant.root.pc), None)
    if not played:
        return "which has a different root"
    # A sus or a power chord has no third to get wrong, and an augmented fifth may go unsaid.
    heard = [MAJOR, MINOR] if not played.semitones & {3, 4} else [MAJOR] * (played.triad == "aug")
    if meant.triad not in (played.triad, *heard):
        return "which has a different third or fifth"
    if meant.seventh not in ("none", played.seventh):
        return "which has a different seventh" if played.seventh != "none" else "which adds a seventh"
    if meant.bass_semitones != played.bass_semitones and (meant.bass_semitones or chord.notation.figured):
        return "which has a different bass"
    return ""


def _false_goal(analysis: Analysis, at: int, numeral: str, key: Key) -> str:
    """An applied numeral must point to the goal that the answer key has, or to one that soon comes."""
    chord = analysis.chords[at]
    if not (goal := re.search(_GOAL, numeral)):
        return ""
    aimed = {each.root.pc for each in _meanings(goal[1], False, key, chord)}
    roots = [
        root
        for root, _ in groupby(c.chord.root.pc for c in analysis.chords[at:] if isinstance(c.chord, Chord))
    ]
    true = {
        *((chord.key.tonic.pc + each.goal) % 12 for each in chord.parsed_numerals),
        *roots[1 : 1 + _FARTHEST_GOAL],
    }
    return "" if aimed & true else f"but here it does not lead to {engraved(goal[1])}"


def _is_the_keys(answer: str, meant: Chord, chord: AnnotatedChord) -> bool:
    """Tells whether a true answer is only another spelling of the answer key's numeral."""
    assert isinstance(chord.chord, Chord)
    keyed = chord.numeral or ""
    goals = (re.search(_GOAL, each) for each in (answer, keyed))
    same_route = len({goal and goal[1].upper() for goal in goals}) == 1
    same_route &= answer.startswith("sub") == keyed.startswith("sub")
    named = as_named(chord.chord, keyed)
    return same_route and (meant.triad, meant.seventh) == (named.triad, named.seventh)
