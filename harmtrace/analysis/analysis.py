"""The result of analysing a song: a reading, and the forms in which it can be shown and stored."""

from __future__ import annotations

from collections.abc import Sequence
from numbers import Integral

from harmtrace.analysis import outline
from harmtrace.analysis.chances import Chances, ChordReading
from harmtrace.analysis.devices import Device, devices
from harmtrace.analysis.evidence import Masks, hear
from harmtrace.analysis.reading import Reading, model_named
from harmtrace.display import Displayed
from harmtrace.errors import HarmTraceError
from harmtrace.generic import Node, to_forest, to_nltk
from harmtrace.model import ModelLike


class Analysis(Reading, Displayed):
    """`chords` has an entry for each chord of the song. `print` draws the tree."""

    __slots__ = ()

    def repairs(self) -> list[str]:
        """Each deletion and insertion in plain words."""
        return list(outline.repairs(self))

    def devices(self) -> list[Device]:
        """Each backdoor, turnaround and the like, with its chords."""
        return devices(self)

    def surprises(self) -> list[float | None]:
        """Gives the bits of each chord, given the home key and the chords before it.

        A silence has None, and so has a chord that only carries on the one before it.
        """
        return self._chances().surprises()

    def readings(self, index: int) -> list[ChordReading]:
        """Gives the likeliest keys and numerals of the chord at this index, each with its probability."""
        if not (isinstance(index, Integral) and -len(self.chords) <= index < len(self.chords)):
            raise HarmTraceError(
                f"there is no chord {index!r}: the song has {len(self.chords)}, counted from 0"
            )
        return self._chances().readings(index)

    def _chances(self) -> Chances:
        """A stored or edited analysis is heard again, in its home key."""
        if isinstance(self.made_by.chances, Chances):
            return self.made_by.chances
        return Chances(hear(self.song, self.key, model_named(self.model, self.made_by.model)), Masks())

    def brackets(self) -> str:
        return outline.brackets(self)

    def to_forest(self) -> str:
        """The tree as an environment for LaTeX's forest package."""
        return to_forest(outline.labelled(self))

    def to_nltk(self) -> str:
        """The tree on one line, for `nltk.Tree.fromstring`. Its leaves are the chords."""
        return to_nltk(outline.labelled(self))

    def with_tree(self, tree: Node, model: ModelLike = None) -> Analysis:
        """The analysis of an edited tree, without parsing again. Where its leaves differ, so does the song.

        Pass a `model` if the tree has rules that this analysis's model lacks.
        """
        from harmtrace.analysis.edited import with_tree

        return with_tree(self, tree, model)

    def records(self) -> list[dict[str, object]]:
        """A row for each chord, as `pandas.DataFrame` takes them: its place, JSON fields and devices."""
        from harmtrace.analysis import table

        return table.records(self)

    def to_json(self, alternatives: Sequence[Analysis] = ()) -> str:
        """One line of JSON."""
        from harmtrace.analysis import record

        return record.to_json(self, alternatives)

    @staticmethod
    def from_json(text: str | bytes, model: ModelLike = None) -> Analysis:
        """Restores what `to_json` wrote. A tree with rules of your own needs your model."""
        from harmtrace.analysis import record

        return record.from_json(Analysis, text, model)

    def __str__(self) -> str:
        return "\n".join(map(str, outline.lines(self)))

    def __repr__(self) -> str:
        return f"<Analysis of {self.song.title or self.song.id or 'a song'!r} in {self.key.name}>"
