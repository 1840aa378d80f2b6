"""The options that pick one tune, and one passage of it."""

import re
from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple

import click

from harmtrace.cli.inputs import Inputs
from harmtrace.cli.parameters import Group, option
from harmtrace.formats.arguments import picked
from harmtrace.formats.sources import ReadResult
from harmtrace.music import Song
from harmtrace.music.excerpts import pick

Title = Annotated[str | None, option("TEXT", "Pick one tune by its title, part of it, or id.")]
SectionName = Annotated[str | None, option("NAME", "Only this section.")]
BarRange = Annotated[str | None, option("FIRST-LAST", "Only these bars.")]


class Selection(NamedTuple):
    """The tune and the passage that a user asks for."""

    title: str | None
    section: str | None
    bars: tuple[int, int] | None

    @classmethod
    def parse(cls, title: Title, section: SectionName, bars: BarRange) -> "Selection":
        """Reads `--title`, `--section` and `--bars`."""
        if bars is None:
            return cls(title, section, None)
        if section is not None:
            raise click.BadParameter("give a section or bars, not both", param_hint="--bars")
        if not (match := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", bars)):
            raise click.BadParameter("give a range such as 17-24", param_hint="--bars")
        return cls(title, None, (int(match[1]), int(match[2] or match[1])))

    def one(self, inputs: Inputs, found: Sequence[ReadResult]) -> Song:
        """Picks among what `inputs` has read, and shows the warnings of that song alone."""
        return pick([picked(found, self.title, inputs.warn_of)], None, self.section, self.bars)

    def among(self, inputs: Inputs, sources: Iterable[str]) -> list[Song]:
        """Gives what was picked from the sources, or else all their songs."""
        if self == Selection(None, None, None):
            return inputs.songs(sources)
        return [self.one(inputs, inputs.readings(sources, self.title))]


SelectionOptions = Annotated[Selection, Group(Selection.parse)]
