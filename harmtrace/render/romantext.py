"""Analyses as RomanText, in the numerals of harmony textbooks rather than our own."""

from collections.abc import Sequence

from harmtrace.analysis import Analysis, AnnotatedChord
from harmtrace.formats.scores.figured import read_numeral
from harmtrace.formats.scores.figured_writer import write_degree, write_numeral
from harmtrace.formats.scores.romantext.writer import write_movement
from harmtrace.model.chord_scales import aims_at_minor
from harmtrace.music import Chord, Key, Pitch
from harmtrace.music.scales import MAJOR, MINOR, scale

_USUAL = {step.semitones: step for step in scale("1 b2 2 b3 3 4 #4 5 b6 6 b7 7")}
_ALSO_MEANT = scale("#1 #2 b5 #5")  # where the chart spells a root so


def romantext(analysis: Analysis) -> str:
    """Writes one song, without the line that names the analyst."""
    chords = analysis.chords
    return write_movement(analysis.song, [chord.key for chord in chords], list(map(figure, chords)))


def romantext_file(songs: Sequence[str]) -> str:
    """Joins what `romantext` gave for each song. Many songs become the numbered movements of one file."""
    movements = (f"\nMovement: {number}\n{text}" for number, text in enumerate(songs, 1))
    return "\n".join(["Analyst: HarmTrace", *(movements if len(songs) > 1 else songs)])


def figure(annotated: AnnotatedChord) -> str:
    """Gives a chord's numeral in its major or minor key. An applied chord stays one: subV7/ii is bII/ii."""
    if not isinstance(chord := annotated.chord, Chord):
        return ""
    key, text = annotated.key.plain, annotated.numeral or ""
    numeral = annotated.parsed_numeral
    if numeral and annotated.notation.figured and _notes(read_numeral(text, key)) == _notes(chord):
        return text
    if not numeral or numeral.degree != annotated.degree:
        return write_numeral(chord.on(_root(chord, key)), key)
    if not numeral.goal:
        root = key.tonic.up(_USUAL[numeral.degree]) if numeral.substitute else _root(chord, key)
        return write_numeral(chord.on(root), key)
    minor = aims_at_minor(text)
    goal = Key(key.tonic.up(_USUAL[numeral.goal]), MINOR if minor else MAJOR)
    root = goal.tonic.up(_USUAL[(numeral.degree - numeral.goal) % 12])
    return f"{write_numeral(chord.on(root), goal)}/{write_degree(goal.tonic, key, minor)}"


def _notes(chord: Chord) -> tuple[set[int], int]:
    """Gives the pitch classes of a chord, and that of its bass."""
    return {(chord.root.pc + tone) % 12 for tone in chord.semitones}, (
        chord.root.pc + chord.bass_semitones
    ) % 12


def _root(chord: Chord, key: Key) -> Pitch:
    written = key.tonic.interval_to(chord.root)
    is_meant = written in _ALSO_MEANT and written.semitones not in key.steps
    return chord.root if is_meant else key.tonic.up(_USUAL[written.semitones % 12])
