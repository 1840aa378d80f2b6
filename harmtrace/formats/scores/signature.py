"""Converts between key signatures and the keys that they stand for."""

from collections.abc import Callable

from attrs import frozen

from harmtrace.music import Chord, Key, Pitch, Song
from harmtrace.music.scales import MAJOR, MINOR, SCALES, mode_named

MAX_FIFTHS = 14


def fifths_above_c(fifths: int) -> Pitch:
    """Gives the note that lies so many fifths above C."""
    return Pitch(4 * fifths % 7, (fifths + 1) // 7)


def signed_key(key: Key) -> Key:
    """Gives the nearest key that a signature can show, in a common mode and with at most seven signs."""
    known = key.plain if key.own_scale else key
    return known if abs(known.sharps) <= 7 else Key.of(known.tonic.pc, known.mode)


@frozen
class KeySignature:
    """This is a key signature as written.

    `mode` is the score's word for it, if any, and `transposition` leads to sounding pitch.
    """

    fifths: int = 0
    mode: str = ""
    transposition: int = 0

    @property
    def is_stated(self) -> bool:
        """Tells whether the score names a known mode."""
        return mode_named(self.mode) in SCALES

    def written_key(self, unstated: str = MAJOR) -> Key:
        """Gives the key at written pitch, in the mode `unstated` if the score names none."""
        return self._in_mode(self.mode if self.is_stated else unstated)

    def home_key(self, song: Song, warn: Callable[[str], None]) -> Key | None:
        """Gives the song's key.

        Programs write "major" for any signature, so the last chord decides the mode.
        """
        written = self.written_key().transpose(self.transposition) if self.is_stated else None
        if written and written.mode != MAJOR:
            return written
        chords = [event.chord for event in song.chords if isinstance(event.chord, Chord)]
        keys = [self._in_mode(mode).transpose(self.transposition) for mode in (MAJOR, MINOR)]
        clues = chords[-1:] + ([] if written else chords[:1])
        tonics = (
            key for chord in clues for key in keys if (key.tonic.pc, key.mode) == (chord.root.pc, chord.triad)
        )
        key = next(tonics, written)
        if key and written and key != written:
            warn(f"the score says {written.name} but ends in {key.name}, which is taken as its key")
        return key

    def _in_mode(self, mode: str) -> Key:
        return Key(fifths_above_c(self.fifths - Key(Pitch(0), mode).sharps), mode)
