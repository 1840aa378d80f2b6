"""Writes a song as JSON."""

import json
import re

from attrs import fields_dict

from harmtrace.formats.document import CONTROLS
from harmtrace.music import Song

_FIELDS = {*fields_dict(Song), "seconds", "sounding_key"} - {"extra", "melody"}


def song_to_json(song: Song) -> str:
    """Writes a song as one line of JSON, with the labels and the key in Harte syntax."""
    line = json.dumps(song_to_data(song), ensure_ascii=False)
    return re.sub(CONTROLS, lambda control: f"\\u{ord(control[0]):04x}", line)


def song_to_data(song: Song) -> dict[str, object]:
    """Gives the fields that `song_to_json` writes, as a dictionary."""
    names = {"id": song.id, "title": song.title, "work": song.work}
    fields: dict[str, object] = {
        **{field: name for field, name in names.items() if name is not None},
        "key": song.key and str(song.key),
        "beats_per_bar": song.beats_per_bar,
        "chords": [(event.chord.harte, _shortest(event.beats)) for event in song.chords],
    }
    if song.beat_unit != 4:
        fields["beat_unit"] = song.beat_unit
    if song.capo:
        fields |= {"capo": song.capo, "sounding_key": song.sounding_key and str(song.sounding_key)}
    if song.bars:
        fields["bars"] = [_shortest(beat) for beat in song.bars]
    if song.sections:
        fields["sections"] = [(section.name, _shortest(section.beat)) for section in song.sections]
    if any(event.seconds for event in song.chords):
        fields["seconds"] = [event.seconds for event in song.chords]
    if song.melody:
        fields["melody"] = [
            (pitch, _shortest(start), _shortest(length), *([str(name)] if name else []))
            for pitch, start, length, name in song.melody
        ]
    # A header such as "Bars = 32" must not be taken for one of our fields when it is read back.
    return fields | {
        f"stated_{name}" if name in _FIELDS or name in fields else name: value
        for name, value in song.extra.items()
    }


def _shortest(beats: float) -> float:
    return int(beats) if beats == int(beats) else beats
