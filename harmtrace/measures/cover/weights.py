"""The weights of `cover`, which `fitting/cover.py` fits, and the table of points that they make."""

from functools import cache, lru_cache
from pathlib import Path
from typing import Annotated

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field

from harmtrace.measures.cover.outline import BARE, CHORDS, HELD, LEVELS, MARKS
from harmtrace.measures.cover.rarity import FEATURES
from harmtrace.music.kinds import SONORITIES

FILE = Path(__file__).with_name("weights.json")

FINENESS, _MOST = 3, 40  # the kernel adds bytes, which stand for thirds of a point
PAIRS = len(SONORITIES) ** 2 * 12
OTHER_ROOT, SAME_ROOT, SAME_CHORD = range(3)
CASES = LEVELS * LEVELS * 3
FAMILIES = ("onset", "prominence", "role")

Points = Annotated[float, Field(ge=-10, le=10)]
ByLevels = Annotated[tuple[Points, ...], Field(min_length=CASES, max_length=CASES)]
Share = Annotated[float, Field(gt=0, le=1)]


class Scoring(BaseModel):
    """Two half bars score `chords` + `onset` + `prominence` + `role`.

    `chords` goes by the two kinds and the interval between the roots. The others go by the level of each
    half bar, and then by whether the two have other roots, the same root or the same chord.
    """

    model_config = ConfigDict(frozen=True, extra="forbid")

    chords: Annotated[tuple[Points, ...], Field(min_length=PAIRS, max_length=PAIRS)]
    onset: ByLevels
    prominence: ByLevels
    role: ByLevels
    other_tempo: Share  # what is left of a match for each song that is at other note values

    @property
    def points(self) -> NDArray[np.float64]:
        """Gives all the points in one array."""
        return np.array([*self.chords, *self.onset, *self.prominence, *self.role])


class CoverWeights(BaseModel):
    """All that is fitted in `cover`."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    tunes: Scoring
    passages: Scoring  # where either of the two is one
    gap: Annotated[float, Field(ge=-_MOST, le=0)]
    other_key: Share  # what is left of a match that does not put two tunes' home keys together
    longer: Annotated[float, Field(ge=0, le=0.5)]  # how much the longer counts: it may only have a verse more
    rarity: Annotated[tuple[float, ...], Field(min_length=FEATURES, max_length=FEATURES)]  # for each trait
    haystack: Annotated[float, Field(ge=0, le=1)]  # how much less a near match means in a longer tune

    @property
    def gap_points(self) -> int:
        """Gives the price of a gap in the kernel's units."""
        return round(-FINENESS * self.gap)


@cache
def fitted() -> CoverWeights:
    """Gives the weights that are shipped with the package."""
    return CoverWeights.model_validate_json(FILE.read_bytes())


@cache
def chord_terms() -> NDArray[np.intp]:
    """Gives for each two chords their place in `Scoring.points`, which is the same either way round."""
    a, b = np.indices((CHORDS, CHORDS))
    places = (a // 12 * len(SONORITIES) + b // 12) * 12 + (b - a) % 12
    terms: NDArray[np.intp] = np.minimum(places, places.T)
    return terms


@cache
def mark_terms() -> NDArray[np.intp]:
    """Gives places in `Scoring.points`, by two marks, the relation of their chords, and the family."""
    a, b, relation, family = np.indices((MARKS, MARKS, 3, len(FAMILIES)))
    bare = np.maximum(a, b) >= BARE
    # A passage has an onset alone, and comes first.
    first, second = (
        np.where(mark >= BARE, (family == 0) * (mark - BARE) * HELD, mark // LEVELS**family % LEVELS)
        for mark in (np.maximum(a, b), np.minimum(a, b))
    )
    in_tunes = (np.minimum(first, second) * LEVELS + np.maximum(first, second)) * 3 + relation.clip(
        0, SAME_ROOT
    )
    # A passage's own chord earns the same wherever it stands.
    in_passages = (first * LEVELS + second * (relation != SAME_CHORD)) * 3 + relation
    terms: NDArray[np.intp] = PAIRS + family * CASES + np.where(bare, in_passages, in_tunes)
    return terms


@lru_cache(maxsize=4)
def table(weights: CoverWeights) -> NDArray[np.int8]:
    """Gives the kernel's points for each two symbols."""
    points = np.empty((MARKS, CHORDS, MARKS, CHORDS), np.int8)
    points[:BARE, :, :BARE] = _block(weights.tunes, slice(BARE), slice(BARE))
    bare = _block(weights.passages, slice(BARE, None), slice(None))
    # Only its own chords give a passage all its points.
    against_self = np.einsum("mcmc->mc", bare[:, :, BARE:]).copy()
    bare = np.minimum(bare, against_self[:, :, None, None] - (1 - np.eye(CHORDS, dtype=np.int8))[:, None])
    bare[:, :, BARE:] = np.minimum(bare[:, :, BARE:], bare[:, :, BARE:].transpose(2, 3, 0, 1))
    points[BARE:], points[:, :, BARE:] = bare, bare.transpose(2, 3, 0, 1)
    return points.reshape(MARKS * CHORDS, -1)


def _block(scoring: Scoring, rows: slice, columns: slice) -> NDArray[np.int8]:
    """Gives the points for some marks against others, by mark, chord, mark and chord."""
    points = FINENESS * scoring.points
    chords = points[chord_terms()].round().astype(np.int8)
    marks = points[mark_terms()[rows, columns]].sum(axis=-1).round().astype(np.int8)
    block: NDArray[np.int8] = chords[:, None] + marks[:, None, :, OTHER_ROOT, None]
    for degree in range(12):
        block[:, degree::12, :, degree::12] += (marks[..., SAME_ROOT] - marks[..., OTHER_ROOT])[
            :, None, :, None
        ]
    # A half bar always earns something against its equal, and so does a song.
    equal = np.maximum(chords.diagonal() + marks[..., SAME_CHORD, None], 1)
    np.einsum("acbc->abc", block)[...] = equal
    return block
