"""Translates chords from the notation of a song, such as German or Do Re Mi, into lead-sheet symbols."""

import re
from functools import lru_cache
from typing import NamedTuple

from attrs import evolve

from harmtrace.errors import HarmTraceError
from harmtrace.music.chord import Chord, NoChord
from harmtrace.music.key import Key
from harmtrace.music.labels import MAX_LABEL_LENGTH, is_chord, parse_chord
from harmtrace.music.numerals import spell_numeral
from harmtrace.music.scanner import plain, quoted

ENGLISH, GERMAN, DO_RE_MI, NUMERALS, SHARP_S = "english", "german", "do-re-mi", "numerals", "chordonomicon"
LOWER_MINOR, LOWER_MAJOR = "lower-minor", "lower-major"
PLUS_SEVENTH, PLUS_FIFTH = "plus-seventh", "plus-fifth"
ADDED_NINTH, STACKED_NINTH = "added-ninth", "stacked-ninth"

_CHOICES = {
    "names": (ENGLISH, GERMAN, DO_RE_MI, NUMERALS, SHARP_S),
    "lower": (LOWER_MINOR, LOWER_MAJOR),
    "plus": (PLUS_SEVENTH, PLUS_FIFTH),
    "nine": (ADDED_NINTH, STACKED_NINTH),
}
NOTATIONS = tuple(word for words in _CHOICES.values() for word in words)

SEVEN_PLUS = r"7\+(?!\d)"
_PLAIN_NINE = r"^([A-H][b#]? ?m?)9(?=$|/[A-H])"
GERMAN_NOTE = r"(?i:[cdfga]is|[cdgbh]es|[ae]s)s?(?!us)"

_SYLLABLES = dict(zip(("do", "re", "mi", "fa", "sol", "la", "si"), "CDEFGAB", strict=True)) | {"ti": "B"}
_ACCENTS = str.maketrans("óéáÓÉÁ", "oeaOEA")
_SYLLABLE = rf"(?ai)({'|'.join(_SYLLABLES)})([b#]?)(.*)"
# The endings that are letters alone. Others, as in "go" and "Fish", are taken for chords only in English.
_WORD_ENDINGS = ("", "m", "M", "mi", "min", "maj", "dim", "aug", "sus", "minor", "major")
_MINOR_WORDS = r"moll?|mineure?|minore|menor|минор"
_MAJOR_WORDS = r"dur|majeure?|maggiore|mayor|maior|мажор"


class Notation(NamedTuple):
    """A notation says how notes are named, and what lower case, `7+` and `9` mean.

    An empty field is not decided yet.
    """

    names: str = ""
    lower: str = ""
    plus: str = ""
    nine: str = ""

    @classmethod
    def parse(cls, text: str) -> "Notation":
        """Reads a list such as "german, lower-minor"."""
        chosen: dict[str, str] = {}
        for word in text.lower().replace(",", " ").split():
            field = next((field for field, words in _CHOICES.items() if word in words), None)
            if field is None:
                raise HarmTraceError(f"unknown notation {quoted(word)}: choose from {', '.join(NOTATIONS)}")
            if chosen.setdefault(field, word) != word:
                raise HarmTraceError(f"a notation cannot be both {chosen[field]} and {word}")
        return cls(**chosen)

    def over(self, other: "Notation") -> "Notation":
        """Gives this notation, with its empty fields taken from another."""
        return Notation(*(ours or theirs for ours, theirs in zip(self, other, strict=True)))

    def reads(self, label: str) -> bool:
        """Tells whether a label is a chord in this notation."""
        return is_chord(_spelled(self, label, _ANY_KEY))

    def chord(self, label: str, key: Key | None = None) -> Chord | NoChord:
        """Reads a chord, which keeps `label` as its text. Numerals need a `key`."""
        spelled = _spelled(self, label, key)
        return parse_chord(label) if spelled == label else evolve(parse_chord(spelled), text=label)

    def key(self, text: str) -> Key:
        """Reads a key as a header gives it: `[E]`, `G (capo 2)`, `a-Moll`, `La menor`."""
        name = re.sub(r"\s\(.*|[\[\]]|[.*]+$", "", plain(text[:MAX_LABEL_LENGTH]))
        name = re.sub(rf"(?i)[- ]?(?:{_MINOR_WORDS})$", " minor", name)
        name = re.sub(rf"(?i)[- ]?(?:{_MAJOR_WORDS})$", " major", name)
        name = re.sub(r"(?i) ?b[eé]mol(?:le)?", "b", re.sub(r"(?i) ?(?:diesis|dièse|sostenido)", "#", name))
        for notation in (self, self._replace(names=DO_RE_MI)):  # many name only their key in Do Re Mi
            tonic, mode = notation.split(name)
            if not mode and name.islower() and notation.names != DO_RE_MI and self.lower != LOWER_MAJOR:
                tonic, mode = (tonic, "m") if self.lower else (tonic.lower(), "")
            try:
                return Key.parse(tonic + mode)
            except HarmTraceError:
                continue
        return Key.parse(text)

    def split(self, label: str) -> tuple[str, str]:
        """Splits a label into the English name of its first note, or "" if it has none, and the rest."""
        if self.names == DO_RE_MI:
            parts = re.fullmatch(_SYLLABLE, label.translate(_ACCENTS))
            return (_SYLLABLES[parts[1].lower()] + parts[2].lower(), parts[3]) if parts else ("", label)
        if self.names == SHARP_S:
            label = re.sub(r"(?<!su)s(?!us)", "#", label)
            label = re.sub(r"(?<!\d)(9|11|13)([#b])$", r"7\2\1", label)
        elif note := re.match(GERMAN_NOTE, label):
            sign = "#" if note[0][1] in "iI" else "b"
            return label[0].upper().replace("H", "B") + sign, label[note.end() :]
        if not (parts := re.fullmatch(r"([A-Ha-h])(b+|#+|♮)?(.*)", label)):
            return "", label
        name = parts[1].upper() + (parts[2] or "")
        return "Bb" if name == "B" and self.names == GERMAN else name, parts[3]


_ANY_KEY = Key("C")


def is_word_ending(ending: str) -> bool:
    """Tells whether an ending makes a label look more like a word than a chord, as in Go, Ah and Halt."""
    return ending.isascii() and ending.isalpha() and ending not in _WORD_ENDINGS


def leaves_third_open(ending: str) -> bool:
    """Tells whether lower case can make a chord with this ending minor."""
    return not re.match(r" ?(?:m(?!aj)|-|dim|aug|sus|[o°ø+5])", ending)


@lru_cache(maxsize=16384)
def _spelled(notation: Notation, label: str, key: Key | None) -> str:
    """Translates a label into English. One that is no chord, or is in Harte syntax, stays as it is."""
    if ":" in label or len(label) > MAX_LABEL_LENGTH:
        return label
    text = plain(label)
    text = text[1:-1] if text.startswith("(") and text.endswith(")") else text
    if notation.plus == PLUS_SEVENTH:
        text = re.sub(SEVEN_PLUS, "maj7", text)
    spelled = key and notation.names == NUMERALS and spell_numeral(text, key)
    spelled = spelled or _with_english_notes(notation, text)
    if notation.nine == ADDED_NINTH:
        spelled = re.sub(_PLAIN_NINE, r"\1add9", spelled)
    return spelled if spelled != plain(label) and is_chord(spelled) else label


def _with_english_notes(notation: Notation, label: str) -> str:
    body, slash, after = label.rpartition("/")
    bass, rest = notation.split(after)
    if not (slash and bass) or rest:
        body, bass = label, ""
    root, ending = notation.split(body)
    ending = re.sub(r"(?i)^-?dur", "", re.sub(r"(?i)^-?moll", "m", ending))
    is_english = label[:1].isupper() and (notation.names != DO_RE_MI) and not re.match(GERMAN_NOTE, label)
    if not root or (is_word_ending(ending) and not is_english):
        return label
    if label[0].islower() and notation.lower == LOWER_MINOR and leaves_third_open(ending):
        ending = f"m{ending}"
    return root + ending + (f"/{bass}" if bass else "")
