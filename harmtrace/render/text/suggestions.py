"""Suggestions as text."""

import textwrap
from collections.abc import Sequence
from itertools import groupby

from harmtrace.compose import Suggestion
from harmtrace.music import Song
from harmtrace.render.symbols import numeral_row
from harmtrace.render.terminal import Pen, inert
from harmtrace.render.text.chart import WIDTH

_INDENT = " " * 19


def suggestions_text(song: Song, suggestions: Sequence[Suggestion], pen: Pen) -> str:
    """Writes the ranked chords for each gap, with their reasons. Neighbouring gaps are shown together."""
    lines, bars = [], song.chord_bars()
    by_gap = {at: list(ranked) for at, ranked in groupby(suggestions, lambda each: each.position)}
    for _, group in groupby(enumerate(by_gap), lambda pair: pair[1] - pair[0]):
        run = [at for _, at in group]
        around = " ".join(event.chord.text for event in song.chords[max(run[0] - 2, 0) : run[-1] + 3])
        lines.append(pen(f"Bar {bars[run[0]]}: {inert(around)}", "bold"))
        for together in zip(*(by_gap[at] for at in run), strict=True):
            chords = " ".join(each.chord.symbol for each in together).ljust(8 * len(run) - 1) + " "
            roles = ", ".join(
                f"{numeral_row(str(each.numeral) for each in in_key)} in {key.name}"
                for key, in_key in groupby(together, lambda each: each.key)
            )
            lines.append(
                f"{together[0].rank:>3}  {pen(chords, 'bold')}{together[0].confidence:>4.0%}  {roles}"
            )
            for reason in dict.fromkeys(each.reason for each in together):
                lines += textwrap.wrap(
                    inert(reason), WIDTH, initial_indent=_INDENT, subsequent_indent=_INDENT
                )
    return "\n".join(lines)
