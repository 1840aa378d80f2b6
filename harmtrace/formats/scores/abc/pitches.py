"""Works out the pitches of ABC notes, from the key signature and the accidentals of their bar."""

import re
from functools import lru_cache

from attrs import Factory, define

from harmtrace.music import Key, Pitch
from harmtrace.music.melody import midi_number

NOTE = r"(?:\^{1,2}|_{1,2}|=)?[A-Ga-g][,']*+"

_LETTERS = "CDEFGAB"


@define
class AbcStaff:
    """This has the sharps and flats that are in force in one voice, by letter."""

    signature: dict[int, int] = Factory(dict)
    accidentals: dict[int, int] = Factory(dict)  # of the present bar, for every octave

    def set_key(self, key: Key | None, field: str) -> None:
        """Takes the signature of a K: field, with any accidentals that it adds, as in "D ^g"."""
        if key and not re.search(r"(?i)\bexp\b", field):
            self.signature = {name.letter: name.alter for name in map(key.tonic.up, key.scale)}
        elif key or field.lower().startswith("none"):
            self.signature = {}
        elif field.startswith(("HP", "Hp")):  # the Highland pipes
            self.signature = {0: 1, 3: 1}
        for written in re.findall(r"(?<![a-z]{2})[_=^]{1,2}[A-Ga-g](?![A-Za-z])", field[:200]):
            letter, alter, _ = _parts(written)
            self.signature[letter] = alter or 0

    def pitch(self, written: str) -> tuple[int, Pitch]:
        """Gives the MIDI number and the name of a note such as `^f'`."""
        letter, alter, octave = _parts(written)
        if alter is not None:
            self.accidentals[letter] = alter
        return _pitch(letter, self.accidentals.get(letter, self.signature.get(letter, 0)), octave)


@lru_cache(maxsize=512)
def _parts(written: str) -> tuple[int, int | None, int]:
    letter = written.strip("^_=,'")
    alter = written.count("^") - written.count("_") if written[0] in "^_=" else None
    octave = 4 + letter.islower() + written.count("'") - written.count(",")
    return _LETTERS.index(letter.upper()), alter, octave


@lru_cache(maxsize=512)
def _pitch(letter: int, alter: int, octave: int) -> tuple[int, Pitch]:
    return midi_number(name := Pitch(letter, alter), octave), name
