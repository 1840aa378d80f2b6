"""What `stats` counted, as tables, JSON or CSV."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from itertools import islice

from harmtrace.render.spreadsheet import csv_text
from harmtrace.render.terminal import Pen, inert
from harmtrace.render.text.rows import aligned, counted
from harmtrace.retrieval import Stats
from harmtrace.retrieval.counts import COLUMNS, Count, Tally
from harmtrace.retrieval.summary import Field

TOP = 50
_SIDE_BY_SIDE = 8  # groups


def counts_text(stats: Stats, top: int, pen: Pen) -> str:
    """Writes the `top` commonest things of each kind. A few groups stand side by side, and more in a list."""
    compared = stats.groups if len(stats.groups) <= _SIDE_BY_SIDE and not stats.by_song else {}
    paragraphs = [counted(stats.total.songs, "song")]
    if compared:
        sizes = ", ".join(f"{group_name(*group)} {group[1].songs:,}" for group in compared.items())
        paragraphs[0] += inert(f", by {stats.by}: {sizes}") + "\nUnder each is the share of its songs."
    for kind, table in stats.total.tables.items():
        heads = [kind, "count", "songs", "share", *(group_name(*group) for group in compared.items())]
        rows = [
            [name, f"{count.times:,}", f"{count.songs:,}"]
            + [percent(share(tally, kind, name)) for tally in (stats.total, *compared.values())]
            for name, count in islice(table.items(), top)
        ]
        more = f"\nand {len(table) - top:,} more" * (len(table) > top)
        paragraphs.append(aligned(heads, rows, pen) + more if rows else f"No {kind}s")
    if not compared:
        paragraphs += (_group(value, tally, stats.by_song, top, pen) for value, tally in stats.groups.items())
    return "\n\n".join(paragraphs)


def _group(value: Field, tally: Tally, is_song: bool, top: int, pen: Pen) -> str:
    size = "" if is_song else f": {counted(tally.songs, 'song')}"
    lines = (f"  {kind}s: {inert(_listed(table, top))}" for kind, table in tally.tables.items() if table)
    return "\n".join([pen(inert(group_name(value, tally)), "bold") + size, *lines])


def _listed(table: Mapping[str, Count], top: int) -> str:
    shown = ", ".join(f"{name} ×{count.times:,}" for name, count in islice(table.items(), top))
    return shown + f" and {len(table) - top:,} more" * (len(table) > top)


def counts_json(stats: Stats) -> Iterator[str]:
    """Yields a line of JSON for each group, or one for the whole corpus."""
    for value, tally in stats.rows.items():
        tables = {
            f"{kind}s".replace(" ", "_"): {n: {"count": c.times, "songs": c.songs} for n, c in table.items()}
            for kind, table in tally.tables.items()
        }
        yield json.dumps(stats.heading(value, tally) | {"songs": tally.songs} | tables, ensure_ascii=False)


def counts_csv(stats: Stats) -> str:
    """Writes a row of CSV for each thing that was counted in each group."""
    return csv_text(stats.records(), [*stats.heading(None, stats.total), *COLUMNS])


def group_name(value: Field, tally: Tally) -> str:
    """Names a group by its field's value, and by its title if it is one song."""
    return f"{tally.title} ({value})" if tally.title else "(none)" if value is None else str(value)


def share(tally: Tally, kind: str, name: str) -> float:
    """Gives the share of the songs that have this device, numeral or change of key."""
    count = tally.tables[kind].get(name)
    return count.songs / tally.songs if count else 0


def percent(share: float) -> str:
    """Writes a share as a percentage, which is 0% only for none and 100% only for all."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"
