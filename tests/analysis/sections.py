"""Whether a tree follows the sections that a chart names."""

from itertools import pairwise

from harmtrace import Analysis


def kept(analysis: Analysis) -> list[bool]:
    """Tells of each named section whether a node starts and ends within two bars of it."""
    song = analysis.song
    edges, reach = [*song.onsets(), song.beats], 2 * song.beats_per_bar
    spans = ((node.first, node.last) for node in analysis.nodes())
    nodes = [
        (edges[first], edges[last + 1]) for first, last in spans if first is not None and last is not None
    ]
    return [
        any(abs(first - start) <= reach and abs(last - end) <= reach for first, last in nodes)
        for start, end in pairwise([*(section.beat for section in song.sections), song.beats])
    ]
