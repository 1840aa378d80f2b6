"""Lays numerals out as RomanText, a measure to a line."""

from collections.abc import Sequence

from harmtrace.formats.document import one_line
from harmtrace.formats.form import is_compound
from harmtrace.formats.form.measures import has_pickup, measures
from harmtrace.formats.scores.export import Losses
from harmtrace.music import Chord, Key, NoChord, Song
from harmtrace.music.song import MAX_BEATS_PER_BAR

_STEPS = 48  # in a beat


def write_movement(song: Song, keys: Sequence[Key], numerals: Sequence[str]) -> str:
    """Writes a song, given a key and a numeral for each chord. A note says what the format cannot hold."""
    losses, bars, lines = Losses(), measures(song), []
    pickup, time, key = has_pickup(bars, song.beats_per_bar), 0, None
    for at, bar in enumerate(bars):
        number = at + (not pickup)
        count = min(bar.count if number else bars[1].count, MAX_BEATS_PER_BAR)
        if count != time:
            lines.append(f"Time Signature: {(time := count)}/{song.beat_unit}")
        if bar.section:
            lines.append(f"Form: {one_line(bar.section)}")
        per_beat = _STEPS // 3 if is_compound(count, song.beat_unit) else _STEPS
        steps = count * per_beat if number else max(round(min(bar.beats, count) * per_beat), 1)
        placed = bar.on_grid(steps)
        if number and not (bar.is_whole and bar.count == count):
            losses.add("these measures are fitted to a whole number of beats", number)
        if len(placed) < len(bar.pieces):
            losses.add("chords too short to be placed are left out of these measures", number)
        words = [f"m{number}"]
        for step, piece in placed.items():
            if step := step + count * per_beat - steps:
                words.append(f"b{1 + step / _STEPS:.3f}".rstrip("0").rstrip("."))
            local_key = keys[piece.event]
            if local_key.plain != key and (key is None or isinstance(piece.chord, Chord)):
                key = local_key.plain
                words.append(f"{str(key.tonic).lower() if key.is_minor else key.tonic}:")
            if local_key != local_key.plain:
                losses.add("numerals count from the major or minor key, where the mode is", local_key.name)
            if piece.chord == NoChord("X"):
                losses.add("NC stands for an unknown chord in these measures", number)
            words.append(numerals[piece.event] or "NC")
        lines.append(" ".join(words))
    names = {"Composer": song.extra.get("composer"), "Title": song.title or song.id}
    heading = [f"{name}: {one_line(str(value))}" for name, value in names.items() if value]
    heading += [f"Note: {one_line(line)}" for line in losses.lines()]
    return "\n".join([*heading, "", *lines] if heading else lines)
