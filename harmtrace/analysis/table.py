"""An analysis as a table, with a row for each chord."""

from __future__ import annotations

from typing import TYPE_CHECKING

from harmtrace.analysis.devices import Device, devices
from harmtrace.analysis.json import chord_data
from harmtrace.music.metre import TOLERANCE

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis


def records(analysis: Analysis) -> list[dict[str, object]]:
    """Gives a row for each chord, with its place in the song, its JSON fields and its devices."""
    song, rules, named = analysis.song, _rules(analysis), _devices(analysis)
    starts, sections, section = song.bar_starts() or (0.0,), list(reversed(song.sections)), None
    rows = []
    places = zip(song.chord_bars(), song.onsets(), song.chords, analysis.chords, strict=True)
    for at, (bar, onset, event, chord) in enumerate(places):
        while sections and sections[-1].beat <= onset + TOLERANCE:
            section = sections.pop().name
        start, end = event.seconds or (None, None)
        rows.append(
            {
                "index": at,
                "bar": bar,
                "beat": round(max(onset - starts[bar - 1], 0) + 1, 6),
                "onset": onset,
                "seconds": start,
                "end_seconds": end,
                "section": section,
                "symbol": event.chord.symbol,
                **{name: value for name, value in chord_data(chord).items() if name != "pivot"},
                "pivot_key": chord.pivot.key.harte if chord.pivot else None,
                "pivot_numeral": chord.pivot.numeral if chord.pivot else None,
                "borrowed_from": next(
                    (each.source.harte for each in named[at] if each.source and each.first == at), None
                ),
                "guide_tones": " ".join(map(str, chord.guide_tones)) or None,
                "rule": rules.get(at),
                "device": named[at][0].name if named[at] else None,
                "devices": "; ".join(dict.fromkeys(device.name for device in named[at])) or None,
            }
        )
    return rows


def _rules(analysis: Analysis) -> dict[int, str]:
    """Gives, for each chord in the tree, the rule just above its leaf."""
    leaves = zip(analysis.leaf_places, analysis.leaves, strict=True)
    return {at: (place.parent or place).cls.__name__ for place, leaf in leaves for at in leaf}


def _devices(analysis: Analysis) -> list[list[Device]]:
    """Gives, for each chord, the devices that span it, from the lowest in the tree upwards."""
    found: list[list[Device]] = [[] for _ in analysis.chords]
    for device in sorted(
        devices(analysis), key=lambda device: (device.rule in analysis.turnaround_rules, -device.node)
    ):
        for at in range(device.first, device.last + 1):
            found[at].append(device)
    return found
