"""What `stats` counted: a bar chart for each kind of thing, and a heat map of the groups."""

from __future__ import annotations

from itertools import islice

from markupsafe import Markup

from harmtrace.render.html.assets import asset
from harmtrace.render.html.find import STYLE
from harmtrace.render.html.markup import tag
from harmtrace.render.html.page import page
from harmtrace.render.spelling import engraved
from harmtrace.render.text.rows import counted
from harmtrace.render.text.stats import group_name, percent, share
from harmtrace.retrieval import Stats
from harmtrace.retrieval.counts import KINDS, Tally

_COLUMNS = 20  # of a heat map
_SHADES = 5  # in the style sheet
_NOTES = (
    "One chord may be part of several.",
    "In the local key. A chord counts once for as long as it lasts.",
    "From the old tonic chord to the new: I → vi is to the relative minor. Returns count too.",
)


def counts_page(stats: Stats, top: int) -> str:
    title = f"The harmony of {counted(stats.total.songs, 'song')}"
    return page(title, tag("h1", title), _counts(stats, top), css=asset(STYLE))


def counts_html(stats: Stats) -> Markup:
    """For a notebook."""
    return _counts(stats, _COLUMNS)


def _counts(stats: Stats, top: int) -> Markup:
    parts = []
    for series, (kind, note) in enumerate(zip(KINDS, _NOTES, strict=True)):
        table = stats.total.tables[kind]
        names = list(islice(table, top))
        more = f" These are the commonest {top} of {len(table):,}." * (len(table) > top)
        content = [tag("h2", f"{kind.capitalize()}s"), tag("p", note + more if table else "There are none.")]
        if table:
            content += [
                _bars(stats.total, kind, names),
                *([_heat(stats, kind, names[:_COLUMNS])] if stats.by else []),
            ]
        parts.append(tag("div", content, class_=f"ht-counts ht-kind{series}"))
    return tag("div", parts)


def _bars(tally: Tally, kind: str, names: list[str]) -> Markup:
    table = tally.tables[kind]

    def row(name: str) -> Markup:
        count = table[name]
        length = f"{count.times / table[names[0]].times:.1%}"
        bar = tag("svg", tag("rect", width=length, height="100%", rx=2), aria_hidden="true")
        figures = (f"{count.times:,}", bar, f"{count.songs:,}", percent(count.songs / tally.songs))
        return tag("tr", tag("th", _shown(kind, name), scope="row"), (tag("td", each) for each in figures))

    heads = (tag("th", head, scope="col") for head in (kind.capitalize(), "Count", "", "Songs", "Share"))
    return tag("table", tag("thead", tag("tr", heads)), tag("tbody", map(row, names)), class_="ht-bars")


def _heat(stats: Stats, kind: str, names: list[str]) -> Markup:
    """A single song has a thing or not, so there the counts are shown and not the shares."""

    def value(tally: Tally, name: str) -> float:
        count = tally.tables[kind].get(name)
        return count.times if count and stats.by_song else share(tally, kind, name)

    values = [[value(tally, name) for name in names] for tally in stats.groups.values()]
    peaks = list(map(max, zip(*values, strict=True)))

    def cell(own: float, peak: float) -> Markup:
        text = str(own) if stats.by_song else percent(own)
        return tag("td", text, class_=f"ht-shade{max(round(_SHADES * own / peak), 1)}") if own else tag("td")

    rows = (
        tag(
            "tr",
            tag("th", group_name(*group), None if stats.by_song else tag("small", f"{group[1].songs:,}")),
            map(cell, own, peaks),
        )
        for group, own in zip(stats.groups.items(), values, strict=True)
    )
    heads = tag("tr", tag("td"), (tag("th", tag("span", _shown(kind, name)), scope="col") for name in names))
    what = "how often each has it" if stats.by_song else "the share of songs that have it"
    caption = tag("p", f"By {stats.by}: {what}. The colour is strongest where a column is highest.")
    return tag("div", caption, tag("table", tag("thead", heads), tag("tbody", rows)), class_="ht-heat")


def _shown(kind: str, name: str) -> str:
    return name if kind == KINDS[0] else engraved(name)
