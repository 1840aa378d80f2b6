"""The paper's baseline, which aligns plain triads and knows nothing of the grammar."""

from typing import ClassVar

from pydantic import Field

from harmtrace.measures.alignment import MAX_SETTING, Alignment
from harmtrace.music import Chord, Key, Song


class TriadAlign(Alignment):
    """Chords match if they stand on the same degree of the key, and both or neither have a minor third."""

    name: ClassVar[str] = "triadalign"
    alphabet_size: ClassVar[int] = 24

    match: int = Field(default=4, ge=1, le=MAX_SETTING)

    def symbols(self, song: Song, key: Key) -> list[int | None]:
        """Gives each chord a symbol for its degree and its third."""
        return [
            (event.chord.root.pc - key.tonic.pc) % 12 + 12 * (event.chord.triad in ("min", "dim"))
            if isinstance(event.chord, Chord)
            else None
            for event in song.chords
        ]
