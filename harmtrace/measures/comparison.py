"""The result of comparing two songs: their score, and the passages that earn it."""

from bisect import bisect_right
from collections.abc import Iterable
from typing import Literal, NamedTuple

from attrs import field, frozen

from harmtrace.display import Displayed
from harmtrace.measures.bar_alignment import BarAlignment
from harmtrace.measures.beats import Position
from harmtrace.measures.side_by_side import Pair, Row, rows
from harmtrace.music import Song
from harmtrace.music.kinship import kinship


@frozen
class Step:
    """Two beats that are paired, or one beat across from a gap, and the points that this adds."""

    a: Position | None
    b: Position | None
    points: int

    @property
    def kind(self) -> Literal["match", "substitution", "gap"]:
        """Tells whether the two beats match, or differ, or one of them is skipped."""
        if self.a is None or self.b is None:
            return "gap"
        return "match" if self.points > 0 else "substitution"


class Bars(NamedTuple):
    """A passage, by its first and last bar. Bars count from 1."""

    first: int
    last: int


class MatchedBars(NamedTuple):
    """The bars in which two songs match. `transposition` is the semitones from the first to the second."""

    transposition: int
    a_bars: Bars | None
    b_bars: Bars | None

    @classmethod
    def of(cls, a: Song, b: Song, steps: list[Step], semitones: int) -> "MatchedBars":
        """Gives the bars that the steps of an alignment span."""
        return cls((semitones + 5) % 12 - 5, _bars(a, (s.a for s in steps)), _bars(b, (s.b for s in steps)))


@frozen
class Comparison(Displayed):
    """The score of two songs `a` and `b`, and where they match.

    `transposition` is the semitones from `a` to `b`, from -5 to 6. The bars are None if nothing matches.
    """

    score: float
    steps: tuple[Step, ...]
    transposition: int
    a_bars: Bars | None
    b_bars: Bars | None
    songs: tuple[Song, Song] | None = field(default=None, eq=False, repr=False)

    @classmethod
    def of(cls, a: Song, b: Song, score: float, steps: Iterable[Step], semitones: int) -> "Comparison":
        """Gives the comparison whose matching bars are those that the steps span."""
        path = list(steps)
        return cls(score, tuple(path), *MatchedBars.of(a, b, path, semitones), (a, b))

    def rows(self) -> list[Row]:
        """Gives both songs whole, bar against bar, at this transposition."""
        return rows(BarAlignment(*self.songs, [self.transposition % 12])) if self.songs else []

    def pairs(self) -> list[Pair]:
        """Gives both songs whole, chord against chord, each pair with its verdict."""
        return [pair for row in self.rows() for pair in row.pairs]

    def records(self) -> list[dict[str, object]]:
        """Gives a row for each step, as `pandas.DataFrame` takes them."""
        found: list[dict[str, object]] = []
        for step in self.steps:
            found.append({"kind": step.kind, "points": step.points})
            chords = []
            for side, at, song in zip("ab", (step.a, step.b), self.songs or (None, None), strict=True):
                chords += [song.chords[at.chord].chord] if at and song else []
                found[-1] |= {f"{side}_beat": at and at.beat, f"{side}_chord": at and at.chord}
                found[-1][f"{side}_label"] = at and song and chords[-1].harte
            verdict, how, _ = kinship(chords[0], chords[1], self.transposition) if chords[1:] else (None,) * 3
            found[-1] |= {"verdict": verdict, "how": how}
        return found


def _bars(song: Song, positions: Iterable[Position | None]) -> Bars | None:
    beats, starts = [position.beat for position in positions if position], song.bar_starts() or (0,)
    return Bars(bisect_right(starts, min(beats)), bisect_right(starts, max(beats))) if beats else None
