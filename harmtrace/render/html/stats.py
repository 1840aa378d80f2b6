"""What `stats` counted, in HTML: a bar chart for each kind of thing, and a heat map of the groups."""

from itertools import islice
from math import ceil
from typing import NamedTuple

from markupsafe import Markup

from harmtrace.render.html.page import report_page
from harmtrace.render.symbols import engraved
from harmtrace.render.templates import macro
from harmtrace.render.text.rows import counted
from harmtrace.render.text.stats import group_name, percent, share
from harmtrace.retrieval import Stats
from harmtrace.retrieval.counts import KINDS, Tally

STYLE_SHEET = "corpus.css"
_COLUMNS = 15  # of a heat map's table: a sheet of paper has room for no more
_SHADES = 5  # in the style sheet
_NOTES = (
    "One chord may be part of several.",
    "In the local key. A chord counts once for as long as it lasts.",
    "From the old tonic chord to the new: I → vi is to the relative minor. Returns count too.",
)


class CountView(NamedTuple):
    """One bar of a bar chart."""

    name: str
    times: int
    songs: int
    share: str


class GroupView(NamedTuple):
    """One row of a heat map. Each cell has its text and its shade, which is 0 for an empty cell."""

    name: str
    songs: int
    cells: list[tuple[str, int]]


class HeatMapView(NamedTuple):
    """The things of one kind, group by group. Each table has the names of some, and a row for each group."""

    by: str
    by_song: bool
    tables: list[tuple[list[str], list[GroupView]]]


class ChartView(NamedTuple):
    """The counts of one kind of thing, such as devices, with the commonest first."""

    kind: str
    note: str
    rows: list[CountView]
    heat_map: HeatMapView | None


def counts_page(stats: Stats, top: int, corpus_name: str) -> str:
    """Gives a whole page of the `top` commonest things of each kind."""
    title = f"The harmony of {counted(stats.total.songs, 'song')}"
    return report_page(title, counts_html(stats, top), STYLE_SHEET, f"Counted in {corpus_name}.")


def counts_html(stats: Stats, top: int) -> Markup:
    """Gives the charts of the `top` commonest things of each kind."""
    groups = _groups(stats, top)
    charts = [_chart(stats, groups, kind, note, top) for kind, note in zip(KINDS, _NOTES, strict=True)]
    return macro("html/stats", "counts")(charts)


def _groups(stats: Stats, top: int) -> list[tuple[str, Tally]]:
    """Names the rows of the heat maps. Of many groups, the largest have a row, and the rest share one."""
    groups = [(group_name(group, tally), tally) for group, tally in stats.groups.items()]
    if stats.by_song or len(groups) <= top + 1:
        return groups
    groups.sort(key=lambda group: -group[1].songs)
    kept = sum(tally.songs > 1 for _, tally in groups[:top])  # a share of one song says nothing
    return [
        *groups[:kept],
        (f"{len(groups) - kept:,} others", Tally.sum([each for _, each in groups[kept:]])),
    ]


def _chart(stats: Stats, groups: list[tuple[str, Tally]], kind: str, note: str, top: int) -> ChartView:
    table = stats.total.tables[kind]
    counts = dict(islice(table.items(), top))
    note += f" These are the commonest {top} of {len(table):,}." * (len(table) > top)
    rows = [
        CountView(_shown(kind, name), count.times, count.songs, percent(share(stats.total, kind, name)))
        for name, count in counts.items()
    ]
    return ChartView(kind, note, rows, _heat_map(stats, groups, kind, list(counts)) if stats.by else None)


def _heat_map(stats: Stats, groups: list[tuple[str, Tally]], kind: str, names: list[str]) -> HeatMapView:
    """Shows shares of songs, except that a group of a single song shows its counts."""

    def value(tally: Tally, name: str) -> float:
        count = tally.tables[kind].get(name)
        return count.times if count and stats.by_song else share(tally, kind, name)

    def cell(amount: float, peak: float) -> tuple[str, int]:
        if not amount:
            return "", 0
        return str(amount) if stats.by_song else percent(amount), max(round(_SHADES * amount / peak), 1)

    def table(names: list[str]) -> tuple[list[str], list[GroupView]]:
        values = [[value(tally, name) for name in names] for _, tally in groups]
        peaks = list(map(max, zip(*values, strict=True)))
        return [_shown(kind, name) for name in names], [
            GroupView(group, tally.songs, list(map(cell, amounts, peaks)))
            for (group, tally), amounts in zip(groups, values, strict=True)
        ]

    width = ceil(len(names) / ceil(len(names) / _COLUMNS)) if names else 1
    tables = [table(names[at : at + width]) for at in range(0, len(names), width)]
    return HeatMapView(str(stats.by), stats.by_song, tables)


def _shown(kind: str, name: str) -> str:
    """Engraves numerals, and leaves the names of devices as they are."""
    return name if kind == KINDS[0] else engraved(name)
