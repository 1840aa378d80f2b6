"""Moving the weights of `cover` so that versions win their contests. The alignments are held still."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

from fitting.cover_contests import RIVALS, TERMS, Array, Collection, Contest, Places, terms_of
from harmtrace import Chord, parse_chord
from harmtrace.measures.cover.measure import USUAL_LENGTH
from harmtrace.measures.cover.outline import HELD, LEVELS, ONE_CHORUS
from harmtrace.measures.cover.rarity import OVERALL, TRAITS
from harmtrace.measures.cover.weights import CASES, FAMILIES, OTHER_ROOT, PAIRS, Scoring, Weights
from harmtrace.measures.encoding import Codes
from harmtrace.music.kinds import SONORITIES

STAY, TRUST = 2.5, 1.5  # the pulls towards the plain weights, and towards those that found the rivals
HOPELESS = 0.02  # some "versions" are other songs, and should not drag the weights after them
SMOOTH = 1.0  # the ridge of the regression for rarity
SMALL = 0.02  # a step in a factor that is as large as one point


@cache
def plain_weights() -> Weights:
    """The same root scores well, chords that share three notes or a tritone a little, and changes most."""

    def points(first: str, second: str, semitones: int) -> float:
        a, b = (parse_chord(f"C{kind or '6'}") for kind in (first, second))
        assert isinstance(a, Chord) and isinstance(b, Chord)
        if not semitones:
            return 3.2 if first == second else 1.6
        related = len(a.semitones & {(tone + semitones) % 12 for tone in b.semitones}) >= 3
        return 1 if related or (first, second, semitones) == ("7", "7", 6) else -2

    onset = (
        ((0.3, 0.2, -0.5) if relation == OTHER_ROOT else (1.2, -0.2, -0.7))[(a == HELD) + (b == HELD)]
        for a, b, relation in product(range(LEVELS), range(LEVELS), range(3))
    )
    chords = tuple(points(*pair) for pair in product(SONORITIES, SONORITIES, range(12)))
    even = (0,) * CASES
    scoring = Scoring(chords=chords, onset=tuple(onset), prominence=even, role=even, other_tempo=0.88)
    rest = {"gap": -5, "other_key": 0.93, "longer": 0.45, "rarity": (0,) * TRAITS, "haystack": 0}
    return Weights.model_validate({"tunes": scoring, "passages": scoring} | rest)


def expected_rarity(traits: Array, chance: Array) -> Array:
    """Points for each trait, by ridge regression on how near other tunes come. The mean tune gets 0."""
    centred = traits - traits.mean(axis=0)
    points: Array = np.linalg.solve(centred.T @ centred + SMOOTH * np.eye(TRAITS), centred.T @ -chance)
    points[0] = -traits.mean(axis=0) @ points
    return points


class Races:
    """Contests as arrays, with a row for each match. In a race one version runs against all the rivals."""

    def __init__(self, contests: Sequence[Contest], importance: dict[Collection, float]) -> None:
        matches = [match for contest in contests for match in contest.matches]
        terms, counts, *rest = zip(*matches, strict=True)
        self.aligned = _rows(terms, counts)
        self.gaps, self.moved, self.query_form, self.target_form = map(np.array, rest)
        sizes = [len(contest.targets) for contest in contests]
        self.own = _sizes([form for contest in contests for form in contest.query])
        self.queries = 2 * np.arange(len(contests)).repeat(sizes) + self.query_form
        self.query_lengths = np.repeat([len(contest.query[0]) for contest in contests], sizes)
        firsts = dict(
            zip(importance, np.cumsum([0, *(len(each.songs) for each in importance)]), strict=False)
        )
        self.songs = np.concatenate([firsts[contest.collection] + contest.targets for contest in contests])
        self.others = sparse.vstack([_own_terms(each) for each in importance]).tocsr()
        self.targets = 2 * self.songs + self.target_form
        self.target_lengths = np.concatenate([each.lengths for each in importance])[self.songs]
        races = [
            ([version, *range(stop - RIVALS, stop)], importance[contest.collection] / (size - RIVALS))
            for contest, size, stop in zip(contests, sizes, np.cumsum(sizes), strict=True)
            for version in range(stop - size, stop - RIVALS)
        ]
        self.runners, self.importance = map(np.array, zip(*races, strict=True))

    def loss(self, scores: Array) -> tuple[float, Array]:
        """With its slope for each score."""
        chance = special.softmax(scores[self.runners], axis=1)
        won = chance[:, 0].copy()
        chance[:, 0] -= 1
        chance *= (self.importance * won / (won + HOPELESS))[:, None]
        slopes = np.bincount(self.runners.ravel(), chance.ravel(), len(scores)).astype(float)
        return -self.importance @ np.log(won + HOPELESS), slopes


def for_tunes(
    weights: Weights,
    races: Races,
    traits: Array,
    seen: NDArray[np.bool_],
    expected: Array,
    without: Sequence[str] = (),
) -> Weights:
    """The rarity is some of the `expected` one, and points for the overall traits."""
    basis = np.column_stack([expected, np.eye(TRAITS, OVERALL)[:, 1:]])
    basis[0] -= traits[seen].mean(axis=0) @ basis
    basis /= (traits[seen] @ basis).std(axis=0)
    rarities = traits @ basis * SMALL
    repaced = races.query_form * (races.query_lengths > ONE_CHORUS)
    repaced += races.target_form * (races.target_lengths > ONE_CHORUS)
    shifted = np.column_stack([races.moved, repaced]) * SMALL

    def loss(points: Array, rest: Array) -> tuple[float, Array, Array]:
        sharpness, longer = 2 * rest[0], SMALL * rest[1]
        sizes = np.maximum(races.own @ points, 1), np.maximum(races.others @ points, 1)
        a, b = sizes[0][races.queries], sizes[1][races.targets]
        counts = np.where(a > b, longer, 1 - longer)
        total = np.maximum(races.aligned @ points + weights.gap * races.gaps, 1)
        evidence = np.log(total) - counts * np.log(a) - (1 - counts) * np.log(b)
        evidence += shifted @ rest[2:4] + (rarities @ rest[4:])[races.songs]
        value, pull = races.loss(sharpness * evidence)
        by_log = sharpness * pull
        slope = races.aligned.T @ (by_log / total)
        slope -= races.own.T @ np.bincount(races.queries, by_log * counts / a, len(sizes[0]))
        slope -= races.others.T @ np.bincount(races.targets, by_log * (1 - counts) / b, len(sizes[1]))
        by_rarity = np.bincount(races.songs, by_log, len(rarities)) @ rarities
        by_longer = -SMALL * by_log @ np.abs(np.log(a / b))
        return value, slope, np.array([2 * pull @ evidence, by_longer, *by_log @ shifted, *by_rarity])

    factors = np.array([weights.longer, np.log(weights.other_key), np.log(weights.tunes.other_tempo)]) / SMALL
    known = np.linalg.lstsq(rarities[seen], traits[seen] @ weights.rarity, rcond=1e-3)[0]
    points, rest = _minimised(loss, weights.tunes, [6, *factors, *known], without)
    return _with(
        weights,
        tunes=_scoring(points, SMALL * rest[3]),
        longer=round(min(SMALL * rest[1], 0.5), 3),
        other_key=round(min(np.exp(SMALL * rest[2]), 1), 3),
        rarity=(basis @ rest[4:] * SMALL).round(4).tolist(),
    )


def for_passages(weights: Weights, races: Races) -> Weights:
    lengths = np.log(races.target_lengths / USUAL_LENGTH)
    own_pace = np.log(weights.tunes.other_tempo) * races.query_form

    def loss(points: Array, rest: Array) -> tuple[float, Array, Array]:
        sizes = np.maximum(races.own @ points, 1)
        total, size = np.maximum(races.aligned @ points + weights.gap * races.gaps, 1), sizes[races.queries]
        logs = np.log(total / size) + own_pace + SMALL * rest[1] * races.target_form
        # The score's root, which ranks the same, is more nearly the log of the odds.
        power = np.exp(SMALL * rest[2] * lengths)
        evidence = np.exp(power * logs)
        value, pull = races.loss(5 * rest[0] * evidence)
        by_log = 5 * rest[0] * pull * evidence * power
        slope = races.aligned.T @ (by_log / total)
        slope -= races.own.T @ np.bincount(races.queries, by_log / size, len(sizes))
        others = 5 * pull @ evidence, SMALL * by_log @ races.target_form, SMALL * by_log @ (logs * lengths)
        return value, slope, np.array(others)

    factors = np.array([np.log(weights.passages.other_tempo), weights.haystack]) / SMALL
    points, rest = _minimised(loss, weights.passages, [5, *factors])
    return _with(
        weights, passages=_scoring(points, SMALL * rest[1]), haystack=round(max(SMALL * rest[2], 0), 3)
    )


def _minimised(
    loss: Callable[[Array, Array], tuple[float, Array, Array]],
    scoring: Scoring,
    rest: Sequence[float],
    without: Sequence[str] = (),
) -> tuple[Array, Array]:
    """The gap stays: alignments that hold still would ask for a cheap one, which rivals then abuse."""
    prior = plain_weights().tunes.points
    free = np.concatenate([np.ones(PAIRS), *(np.full(CASES, name not in without) for name in FAMILIES)])
    start = np.concatenate([scoring.points * free, rest])

    def whole(flat: Array) -> tuple[float, Array]:
        value, slope, others = loss(flat[:TERMS], flat[TERMS:])
        strayed, moved = flat[:TERMS] - prior * free, flat - start
        gradient = np.append((slope + STAY * strayed) * free, others) + TRUST * moved
        return value + STAY / 2 * strayed @ strayed + TRUST / 2 * moved @ moved, gradient

    best = optimize.minimize(whole, start, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
    return best[:TERMS], best[TERMS:]


def _scoring(points: Array, log_pace: float) -> Scoring:
    parts = np.split(points.round(2) + 0.0, range(PAIRS, TERMS, CASES))
    named = {name: part.tolist() for name, part in zip(("chords", *FAMILIES), parts, strict=True)}
    # What is there as written has to come before what is there at other note values.
    return Scoring.model_validate(named | {"other_tempo": round(min(np.exp(log_pace), 0.97), 3)})


def _with(weights: Weights, **changes: object) -> Weights:
    return Weights.model_validate(dict(weights) | changes)


def _rows(terms: Sequence[Places], counts: Sequence[Places]) -> Any:
    bounds = np.cumsum([0, *map(len, terms)])
    return sparse.csr_array(
        (np.concatenate(counts, dtype=float), np.concatenate(terms), bounds), (len(terms), TERMS)
    )


def _sizes(forms: Sequence[Codes]) -> Any:
    """How often each weight counts when each is set against itself."""
    return sparse.csr_array(
        np.array([np.bincount(terms_of(each, each), minlength=TERMS) for each in forms], float)
    )


@cache
def _own_terms(collection: Collection) -> Any:
    return _sizes([form.symbols for each in collection.outlines for form in (each, each.other_form())])
