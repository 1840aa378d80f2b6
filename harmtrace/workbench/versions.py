"""Reharmonisations of a passage, to be heard beside the original and kept."""

from typing import NamedTuple

from attrs import evolve

from harmtrace.compose import reharmonise
from harmtrace.compose.changes import devices_in
from harmtrace.compose.reharmoniser import FIELD
from harmtrace.music import Song
from harmtrace.music.excerpts import pick
from harmtrace.render.html.sheet import SheetView, Sounds, sheet_view
from harmtrace.render.parts import INSTRUMENTS
from harmtrace.render.sheet.sheet import plain_sheet
from harmtrace.render.templates import macro
from harmtrace.workbench import tunes
from harmtrace.workbench.bench import Bench
from harmtrace.workbench.requests import Reharmonising


class VersionView(NamedTuple):
    """The bars of one version, the names of what it does, and the address of the whole tune with them."""

    sheet: SheetView
    devices: list[str]
    address: str


def versions(bench: Bench, request: Reharmonising) -> str:
    """Shows a passage and some other versions of it. Each goes on to the next bar, where it resolves."""
    song = tunes.analysed(bench, request).analysis.song
    first, last = tunes.bars_of(tunes.chords_of(request, song), song)
    simplify, model = request.amount == "simplify", bench.models.named(request.model)
    amount = "heavy" if request.amount == "simplify" else request.amount
    found = reharmonise(
        song,
        request.key or None,
        model,
        seed=request.seed,
        bars=(first, last),
        amount=amount,
        simplify=simplify,
    )

    def sheet(whole: Song) -> SheetView:
        bars = pick([whole], bars=(first, min(last + 1, len(song.bar_starts()))))
        written = evolve(
            bars.transpose(tunes.shift_in(request, song)), sections=(), capo=0 if request.part else song.capo
        )
        return sheet_view(plain_sheet(written), (), Sounds.of(written, -INSTRUMENTS[request.part or "C"]))

    def view(version: Song) -> VersionView:
        kept = evolve(version, id=song.id, title=song.title, key=song.key)
        return VersionView(
            sheet(version), devices_in(version.extra[FIELD]), tunes.address_of(kept, (first, last))
        )

    return str(macro("workbench/passage", "versions")(sheet(song), list(map(view, found))))
