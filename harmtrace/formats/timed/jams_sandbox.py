"""Keeps what JAMS has no place for in the sandbox of each chord annotation that HarmTrace writes."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from attrs import evolve

from harmtrace.formats.timed.jams_record import JamsAnnotation, explain_at
from harmtrace.formats.timed.pulse import interpolate
from harmtrace.formats.timed.timeline import TimedLabel, check_seconds, seconds_of
from harmtrace.music import Event, Key, SectionStart, Song
from harmtrace.music.scales import MAJOR, MINOR, SCALES, WORDS
from harmtrace.validation import validated

TOOL = "harmtrace"


@dataclass
class Sandbox:
    """This holds a song's fields.

    The annotations may have been edited, so a field is used only if they agree.
    """

    id: str | None = None
    title: str | None = None
    work: str | None = None
    key: str | None = None
    capo: int = 0
    beats_per_bar: int = 4
    beat_unit: int = 4
    bars: list[float] = field(default_factory=list)
    times: list[float] = field(default_factory=list)  # at which the chords start
    beats: list[float] = field(default_factory=list)  # that they last

    def counted(self, chords: Sequence[TimedLabel], sections: Sequence[TimedLabel]) -> Song | None:
        """Gives the song with the exact beats that it was written with, or None if its times have changed."""
        if not chords or self.times != [span.start for span in chords] or len(self.beats) != len(chords):
            return None
        for span in chords:
            check_seconds(span)
        song = Song(
            [
                Event(span.chord(), beats, (span.start, span.start + span.length))
                for span, beats in zip(chords, self.beats, strict=True)
            ],
            beats_per_bar=self.beats_per_bar,
            beat_unit=self.beat_unit,
            bars=tuple(self.bars),
        )
        times, beats = [*self.times, chords[-1].start + chords[-1].length], [*song.onsets(), song.beats]
        starts = (
            SectionStart(span.label, round(interpolate(span.start, times, beats, 0), 6)) for span in sections
        )
        return evolve(song, sections=tuple(starts))

    def named(self, song: Song) -> Song:
        """Gives the song with its id, title, work and capo, and with its exact key unless that was edited."""
        stated = Key.parse(self.key) if self.key else None
        key = stated if stated and song.key and key_mode(stated) == key_mode(song.key) else song.key
        return evolve(song, id=self.id, title=self.title, work=self.work, key=key, capo=self.capo)


def write_sandbox(song: Song, key: Key) -> dict[str, Any]:
    """Gives the sandbox of a song that is written in this key."""
    return asdict(
        Sandbox(
            id=song.id,
            title=song.title,
            work=song.work,
            key=str(key),
            capo=song.capo,
            beats_per_bar=song.beats_per_bar,
            beat_unit=song.beat_unit,
            bars=list(song.bars),
            times=[start for start, _ in seconds_of(song)],
            beats=[event.beats for event in song.chords],
        )
    )


def read_sandbox(chords: JamsAnnotation) -> Sandbox | None:
    """Gives the sandbox of a chord annotation, if HarmTrace wrote it."""
    if chords.annotation_metadata.get("annotation_tools") != TOOL:
        return None
    return validated(Sandbox, chords.sandbox or {}, explain_at("sandbox"))


def key_mode(key: Key) -> str:
    """Writes a key for `key_mode`. A user's scale becomes the mode that it equals, or else major or minor."""
    mode = key.mode
    if key.own_scale:
        mode = next((name for name, scale in SCALES.items() if scale == key.scale), None) or (
            MINOR if key.is_minor else MAJOR
        )
    tonic = key.tonic if abs(key.tonic.alter) < 2 else Key.of(key.tonic.pc, mode).tonic
    return f"{tonic}:{WORDS.get(mode, mode)}"
