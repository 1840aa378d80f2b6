"""An analysis as a table, with a row for each chord, node or device."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from harmtrace.analysis.devices import Device, devices
from harmtrace.analysis.json import chord_data
from harmtrace.errors import HarmTraceError
from harmtrace.music.metre import TOLERANCE

if TYPE_CHECKING:
    from harmtrace.analysis.result import Analysis


def records(analysis: Analysis, of: str = "chords") -> list[dict[str, object]]:
    """Gives a row for each of the chords, nodes or devices."""
    tables = {"chords": _chord_rows, "nodes": _node_rows, "devices": _device_rows}
    if not (isinstance(of, str) and of in tables):
        raise HarmTraceError(f"there are no records of {of!r:.40}: choose from {', '.join(tables)}")
    return tables[of](analysis)


def _node_rows(analysis: Analysis) -> list[dict[str, object]]:
    span_of, depths = _spans(analysis), dict[int | None, int]({None: -1})
    rows: list[dict[str, object]] = []
    for at, node in enumerate(analysis.nodes()):
        depths[at] = depths[node.parent] + 1
        rows.append(
            {
                "index": at,
                "parent": node.parent,
                "depth": depths[at],
                "rule": node.rule,
                "name": node.name,
                "key": node.key.harte,
                **span_of(node.first, node.last),
                "head": node.head,
                "section": node.section,
                "probability": node.probability,
            }
        )
    return rows


def _device_rows(analysis: Analysis) -> list[dict[str, object]]:
    span_of = _spans(analysis)
    return [
        {
            "name": device.name,
            "rule": device.rule.__name__,
            "key": device.key.harte,
            **span_of(device.first, device.last),
            "chords": " ".join(each.chord.symbol for each in analysis.chords[device.first : device.last + 1]),
            "numerals": " ".join(
                each.numeral or "-" for each in analysis.chords[device.first : device.last + 1]
            ),
            "node": device.node,
            "general": device.general,
            "borrowed_from": device.source.harte if device.source else None,
        }
        for device in devices(analysis)
    ]


def _spans(analysis: Analysis) -> Callable[[int | None, int | None], dict[str, object]]:
    """Gives a function that places a run of chords in the song. A node that is only implied has no place."""
    song = analysis.song
    bars, edges, metre = song.chord_bars(), [*song.onsets(), song.beats], song.metre

    def span_of(first: int | None, last: int | None) -> dict[str, object]:
        names = ("first", "last", "first_bar", "last_bar", "onset", "beats")
        if first is None or last is None:
            return dict.fromkeys(names)
        start, end = edges[first], edges[last + 1]
        place = (first, last, bars[first], metre.bar_at(end - 2 * TOLERANCE), start, round(end - start, 6))
        return dict(zip(names, place, strict=True))

    return span_of


def _chord_rows(analysis: Analysis) -> list[dict[str, object]]:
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
