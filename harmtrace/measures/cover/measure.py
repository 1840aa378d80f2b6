"""The settings of `cover`, its encoding of a song, and its score for a pair."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, reduce
from hashlib import sha256
from pkgutil import resolve_name
from typing import TYPE_CHECKING, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, Field

from harmtrace._ext.align import Aligner
from harmtrace.measures.backends import backend
from harmtrace.measures.comparison import Comparison, MatchedBars
from harmtrace.measures.cover.chord_score import ChordScore, shape_of
from harmtrace.measures.cover.excerpt import UNLIKE, Overlap, excerpt_aligner
from harmtrace.measures.cover.layout import HEADER, UNIT, Unpacked, packed, unpack
from harmtrace.measures.cover.outline import PASSAGE, Outline, outline
from harmtrace.measures.cover.rarity import MOST, rarity_features
from harmtrace.measures.cover.steps import trace
from harmtrace.measures.cover.variants import (
    VARIANTS,
    Floats,
    Groups,
    Outlines,
    Variant,
    pairing,
    shares,
    weighted_alike,
)
from harmtrace.measures.cover.weights import CoverWeights, fitted, table
from harmtrace.measures.encoding import Codes, Encoded
from harmtrace.measures.measure import Scorer, Scores
from harmtrace.measures.modelled import Modelled, ModelSetting
from harmtrace.music import Chord, Song

if TYPE_CHECKING:
    from harmtrace.analysis import Analysis

# Two usual tunes score a half at this share. The last number only brings the two ends to 0 and 1.
_EVEN, _STEEPNESS, _ENDS = 0.45, 3, 0.25
_VERBATIM = 0.15  # Two tunes come this much nearer to 1 if they share all of the shorter, chord for chord.
_PASSAGE_POWER, USUAL_LENGTH = 6, 64  # most tunes hold half of any passage
_ENOUGH_IF_EXACT, _ENOUGH_IF_NEAR = 3, 4  # different chords that a passage needs for its full score
_SHORT_ODDS, _SHORT_STEEPNESS = 40, 3  # two short passages are often half alike by chance


class Cover(Modelled):
    """Aligns two songs' outlines locally, under fitted scores.

    If a `model` is named, each song is parsed with it, and the chords' roles count too. `fold`, `transpose`
    and `tempo` turn off the folding of repeats, other keys than the home keys, and other note values.
    """

    name: ClassVar[str] = "cover"
    symmetric: ClassVar[bool] = True
    max_cells: ClassVar[int] = 25 * 10**8  # each pair is aligned in many variants

    model: ModelSetting = None
    weights: CoverWeights = Field(default_factory=fitted, repr=False)
    label: str = ""  # tells it from other weights in an evaluation
    fold: bool = True
    transpose: bool = True
    tempo: bool = True

    @classmethod
    def using(cls, similarity: Callable[[Chord, Chord], float]) -> "Cover":
        """Gives the measure with your score for two chords: from -1 to 1, and positive for equal ones."""
        return CustomCover(score=ChordScore(similarity), label=getattr(similarity, "__name__", "custom"))

    @property
    def fingerprint(self) -> str:
        """Extends the fingerprint with the weights."""
        return sha256(f"{super().fingerprint} {self.weights.model_dump_json()}".encode()).hexdigest()

    def rough(self) -> "Cover | None":
        """Gives the first pass, which knows only how this class scores with all its variants."""
        is_plain = type(self) is Cover and self.transpose and self.tempo
        return resolve_name(f"{__package__}.rough:RoughCover")(weights=self.weights) if is_plain else None

    def aligner(self) -> Aligner:
        """Gives the kernel that aligns outlines under these weights."""
        return Aligner(table(self.weights), self.weights.gap_points, False, backend())

    def encode(self, song: Song) -> Codes:
        """Gives the codes of the song's outline, and of its chords as they are played."""
        return self._encode(song, None)

    def encode_analysis(self, analysis: "Analysis") -> Codes:
        """Encodes the song with the keys and the sections that its analysis has already weighed."""
        if type(self).encode is not Cover.encode:  # a subclass has its own encoding
            return self.encode(analysis.song)
        return self._encode(analysis.song, analysis)

    def _encode(self, song: Song, analysis: "Analysis | None") -> Codes:
        return self.encode_outlines([self._outline(song, analysis)]).codes

    def _outline(self, song: Song, analysis: "Analysis | None") -> Outline:
        whole = outline(song, self.model, analysis)
        return whole.folded() if self.fold else whole

    def encode_outlines(self, songs: Sequence[Outline]) -> Encoded:
        """Encodes songs whose outlines are known."""
        both = Encoded.of(song.symbols for song in (*songs, *(song.other_form() for song in songs)))
        forms = Outlines.sized(both, _self_points(self.weights))
        points = _rarity_points(self.weights)
        rarities = np.clip([rarity_features(song.symbols) @ points for song in songs], -MOST, MOST) * UNIT
        marks = np.array([(song.identity, song.varied * UNIT, song.variety) for song in songs]).T
        headers = np.stack([*(forms.stops - forms.starts), *forms.sizes, rarities, *marks], axis=1)
        return packed(headers.round().astype(np.int32), forms, [song.played for song in songs])

    def scorer(self, queries: Encoded, targets: Encoded) -> Scorer:
        """Prepares to score every query against every target."""
        return self._scorer(self.aligner(), unpack(queries), targets.derived(unpack, unpack))

    def _scorer(self, of_outlines: Aligner, queries: Unpacked, targets: Unpacked) -> Scorer:
        of_played = excerpt_aligner()

        def run() -> Scores:
            overlap = Overlap.of(of_played, queries.played, targets.played)
            share = np.minimum(self.best_shares(of_outlines, queries.outlines, targets.outlines), 1)
            by_outlines = self.judged(share, queries, targets, overlap.share)
            a, b = (_telling(side.varieties, _ENOUGH_IF_EXACT) for side in (queries, targets))
            as_excerpt = overlap.as_excerpt * np.minimum(a[:, None], b)
            same = (overlap.share == 1) & (queries.identities[:, None] == targets.identities)
            return np.where(same, 1, np.maximum(by_outlines, as_excerpt))

        def cancel() -> None:
            of_outlines.cancel()
            of_played.cancel()

        return Scorer(run, cancel)

    def judged(self, share: Floats, queries: Unpacked, targets: Unpacked, verbatim: Scores) -> Scores:
        """Judges the best share of each pair by how easily each of the two songs matches anything."""
        whole, lopsided = pairing(queries.outlines, targets.outlines)
        # What the outlines leave out still counts, a little.
        unlike = UNLIKE * (queries.identities[:, None] != targets.identities)
        share = share * (1 - (1 - lopsided) * (unlike + np.abs(queries.varied[:, None] - targets.varied) / 2))
        even = _EVEN * np.exp(-queries.rarities)[:, None] * np.exp(-targets.rarities)
        alike = (share / even) ** _STEEPNESS
        as_tunes = alike / (alike + (1 - share) ** _ENDS)
        as_tunes += (1 - as_tunes) * _VERBATIM * verbatim
        a, b = queries.outlines.lengths[:, None], targets.outlines.lengths
        power = _PASSAGE_POWER * (np.maximum(a, b).clip(1) / USUAL_LENGTH) ** self.weights.haystack
        inside = share**power * np.where(a < b, _detail(queries)[:, None], _detail(targets))
        alike = share**_SHORT_STEEPNESS
        as_passages = alike / (alike + _SHORT_ODDS * (1 - share) ** _SHORT_STEEPNESS)
        scores: Scores = whole * as_tunes + lopsided * inside + (1 - whole - lopsided) * as_passages
        return scores.round(12)

    def best_shares(self, aligner: Aligner, queries: Outlines, targets: Outlines) -> Floats:
        """Gives for each pair the share of the possible points that its best alignment earns."""
        best: Floats = reduce(
            np.maximum, shares(aligner, queries, targets, _groups(self.transpose, self.tempo), self.weights)
        )
        return best.round(12)

    def best_variants(self, query: Outlines, targets: Outlines) -> list[Variant]:
        """Gives for each target the transposition and the forms in which one query matches it best."""
        alone = tuple((variant,) for group in _groups(self.transpose, self.tempo) for variant in group)
        found = np.concatenate(list(shares(self.aligner(), query, targets, alone, self.weights)))
        return [alone[at][0] for at in found.argmax(axis=0)]

    def compare(self, a: Song, b: Song) -> Comparison:
        """Gives the score of two songs, with their alignment bar by bar."""
        steps, semitones = trace(a, b, self.tempo)
        query, target = (Encoded.of([_encoded(self, song)]) for song in (a, b))
        return Comparison.of(a, b, float(self.scorer(query, target).run().item()), steps, semitones)

    def passage(self, a: Song, b: Song) -> MatchedBars:
        """Gives the bars that match, without working out the score."""
        return MatchedBars.of(a, b, *trace(a, b, self.tempo))


def _detail(songs: Unpacked) -> Floats:
    """Gives a factor up to 1, which is low for a few bars or chords, as those match many tunes by chance."""
    return np.sqrt(np.minimum(songs.outlines.lengths / PASSAGE, 1)) * _telling(
        songs.varieties, _ENOUGH_IF_NEAR
    )


def _telling(varieties: Floats, enough: int) -> Floats:
    """Gives a factor from nearly 0 for one chord, up to 1 for `enough` different chords."""
    return np.minimum(np.maximum(varieties - 1, 0.3) / (enough - 1), 1)


@cache
def _groups(transpose: bool, tempo: bool) -> Groups:
    allowed = (v for v in VARIANTS if transpose or not v.semitones)
    return weighted_alike(v for v in allowed if tempo or not (v.query_other or v.target_other))


class CustomCover(Cover):
    """The measure that `Cover.using` gives. A symbol is degree + 12 * shape, and the header is the same."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    score: ChordScore = Field(repr=False)

    @property
    def fingerprint(self) -> str:
        """Extends the fingerprint with the user's function."""
        return sha256(f"{super().fingerprint} {self.score.digest}".encode()).hexdigest()

    def encode(self, song: Song) -> Codes:
        """Gives the codes of `Cover`, with whole chords in the outlines."""
        folded = self._outline(song, None)
        shapes = [
            (e.chord.root.pc - folded.tonic) % 12 + 12 * shape_of(e.chord)
            if isinstance(e.chord, Chord)
            else 0
            for e in song.chords
        ]
        symbols = np.array(shapes, np.int32)[np.concatenate([folded.chords, folded.other_form().chords])]
        return np.concatenate([self.encode_outlines([folded]).codes[:HEADER], symbols, folded.played])

    def scorer(self, queries: Encoded, targets: Encoded) -> Scorer:
        """Tabulates the user's function for the chords of this block, and prepares to score it."""
        sides = unpack(queries), unpack(targets)
        forms = [side.outlines.forms() for side in sides]
        rows, columns = (np.unique(each.codes // 12).tolist() for each in forms)
        shapes = sorted({*rows, *columns})
        points = self.score.table(shapes, rows, columns)

        def renumbered(side: Unpacked, symbols: Encoded) -> Unpacked:
            codes = (symbols.codes % 12 + 12 * np.searchsorted(shapes, symbols.codes // 12)).astype(np.int32)
            return side._replace(
                outlines=Outlines.sized(Encoded(codes, symbols.starts), points.diagonal().copy())
            )

        aligner = Aligner(points, round(-self.weights.gap), False, backend())
        return self._scorer(aligner, *map(renumbered, sides, forms))


@lru_cache(maxsize=2)
def _encoded(measure: Cover, song: Song) -> Codes:
    """Keeps the last codes, because a page compares its query with one hit after another."""
    return measure.encode(song)


@lru_cache(maxsize=4)
def _self_points(weights: CoverWeights) -> NDArray[np.int8]:
    return table(weights).diagonal().copy()


@lru_cache(maxsize=4)
def _rarity_points(weights: CoverWeights) -> Floats:
    return np.array(weights.rarity)
