"""What speaks for a key in common-practice music, where a chord's bass and its neighbours say the most."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import repeat
from math import log2, sqrt

from harmtrace.model import FeatureHits, KeyFeatures
from harmtrace.music import Chord

_LONGEST = 4  # units; holding a chord for longer says no more
_USUAL_LENGTH, _USUALLY_ORNATE = 90, 0.05  # chords, and the share of them that have a non-chord tone
_CHORD_TONES = {0, 3, 4, 6, 7, 9, 10, 11}
_PARTS = 8  # of a piece, each of which has its usual keys
_UNLIKELY = 0.03  # a home key that is less likely is not worth a feature at every chord


class ClassicalKeyFeatures(KeyFeatures):
    """These features hear inversions, and where in the piece a chord falls."""

    by_position = True
    beliefs = {}
    firmness = {"home": (6, 12), "local": (30, 40), "given_home": (30, 30)}
    rarest = 0.01
    discount = 1.0

    @cached_property
    def style(self) -> float:
        """This runs from -1 for a short, plain piece to 1 for a long one with many non-chord tones.

        The first is heard to change key at almost every cadence, and the second far more slowly.
        """
        count = max(len(self.spans), 1)
        ornate = sum(not span.chord.semitones <= _CHORD_TONES for span in self.spans) / count
        signs = (log2(count / _USUAL_LENGTH), ornate / _USUALLY_ORNATE - 1)
        return round(sum(max(min(sign, 1), -1) for sign in signs) / len(signs), 1)

    @property
    def weight(self) -> float:
        """A long movement repeats itself and has one analyst, so each of its chords counts for less."""
        return float((_USUAL_LENGTH / max(len(self.spans), 1)) ** 0.7)

    def local(self) -> FeatureHits:
        """Gives each chord's notes, bass, length and beat, and its steps from and to its neighbours."""
        hits, spans = FeatureHits(), self.spans
        roots, kinds = [span.root for span in spans], [span.kind.sign for span in spans]
        figures = [f"{span.kind.sign}/{span.chord.bass_semitones}" for span in spans]
        came, goes = (_steps(roots, by) for by in (-1, 1))
        for template, *columns in (
            ("notes {}", [_notes(span.chord) for span in spans]),
            ("{}", figures),
            ("{} on {}", figures, [span.strength for span in spans]),
            ("{} from {} {}", kinds, came, _moved(kinds, -1)),
            ("{} to {} {}", figures, goes, _moved(figures, 1)),
            ("{} between {} {}", kinds, came, goes),
            ("{} two before {} {}", kinds, _steps(roots, 2), _moved(kinds, 2)),
        ):
            hits.add_row(zip(repeat(template), *columns), roots, [1.0] * len(spans))
        hits.add_row(
            zip(repeat("{} lasts"), figures), roots, [sqrt(min(span.length, _LONGEST)) for span in spans]
        )
        return hits

    def given_home(self, homes: Sequence[tuple[int, float]]) -> FeatureHits:
        """Gives the pull of each likely home key: at both ends, and in each part of the piece."""
        hits, count = FeatureHits(), len(self.spans)
        for key, chance in homes:
            if chance > _UNLIKELY:
                tonic, mode = key % 12, "Mm"[key // 12]
                hits.add(0, ("starts at home {}", mode), tonic, chance)
                hits.add(count - 1, ("ends at home {}", mode), tonic, chance)
                parts = (("home {} in part {}", mode, _PARTS * at // count) for at in range(count))
                hits.add_row(parts, [tonic] * count, [chance / 4] * count)
                hits.add_row([("home {}", mode)] * count, [tonic] * count, [chance] * count)
        return hits


def _moved(row: Sequence[object], by: int) -> list[object]:
    """Gives for each place what stands so many places later, or "-" beyond the ends."""
    edge = ["-"] * min(abs(by), len(row))
    return [*row[by:], *edge] if by > 0 else [*edge, *row[:by]]


def _steps(roots: Sequence[int], by: int) -> list[object]:
    pairs = zip(roots, _moved(roots, by), strict=True)
    return [(other - root) % 12 if isinstance(other, int) else other for root, other in pairs]


@lru_cache(maxsize=4096)
def _notes(chord: Chord) -> str:
    return ",".join(map(str, sorted(chord.semitones)))
