"""The losses under which versions win their contests, and their minima. The alignments are held still."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse

from fitting.cover_contests import RIVALS, TERMS, Array, Collection, Contest, Places, terms_of
from harmtrace import Chord, parse_chord
from harmtrace.measures.cover.measure import USUAL_LENGTH
from harmtrace.measures.cover.outline import HELD, LEVELS, ONE_CHORUS
from harmtrace.measures.cover.rarity import FEATURES, OVERALL
from harmtrace.measures.cover.weights import CASES, FAMILIES, OTHER_ROOT, PAIRS, CoverWeights, Scoring
from harmtrace.measures.encoding import Codes
from harmtrace.music.kinds import SONORITIES

jax.config.update("jax_enable_x64", True)

STAY, TRUST = 2.5, 1.5  # the pulls towards the plain weights, and towards those that found the rivals
HOPELESS = 0.02  # some "versions" are other songs, and should not drag the weights after them
SMOOTH = 1.0  # the ridge of the regression for rarity
SMALL = 0.02  # a step in a factor that is as large as one point

# The terms of `Scoring.points` that a fit may move, by name. Two chords without roles earn nothing for it.
_ROLES = np.arange(TERMS) >= TERMS - CASES + 3
FREE = {"role": _ROLES, "chords": np.arange(TERMS) < PAIRS} | {
    name: (np.arange(TERMS) - PAIRS) // CASES == FAMILIES.index(name) for name in ("onset", "prominence")
}


@cache
def plain_weights() -> CoverWeights:
    """Gives hand-set weights, which favour equal roots, related chords, and changes at the same time."""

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
    rest = {"gap": -5, "other_key": 0.93, "longer": 0.45, "rarity": (0,) * FEATURES, "haystack": 0}
    return CoverWeights.model_validate({"tunes": scoring, "passages": scoring} | rest)


def expected_rarity(features: Array, chance: Array) -> Array:
    """Gives each feature points, by ridge regression on how near other tunes come. The mean tune gets 0."""
    centred = features - features.mean(axis=0)
    points: Array = np.linalg.solve(centred.T @ centred + SMOOTH * np.eye(FEATURES), centred.T @ -chance)
    points[0] = -features.mean(axis=0) @ points
    return points


class Points(NamedTuple):
    """For each match, the points of its alignment, and those of its two songs against themselves."""

    aligned: Any
    query: Any
    target: Any


class Races:
    """Contests as arrays, with a row for each match. In a race one version runs against all the rivals."""

    def __init__(self, contests: Sequence[Contest], importance: dict[Collection, float]) -> None:
        matches = [match for contest in contests for match in contest.matches]
        terms, counts, *rest = zip(*matches, strict=True)
        self.aligned_terms = _rows(terms, counts)
        self.gaps, self.moved, self.query_form, self.target_form = map(np.array, rest)
        sizes = [len(contest.targets) for contest in contests]
        self.query_terms = _terms_against_self([form for contest in contests for form in contest.query])
        self.queries = 2 * np.arange(len(contests)).repeat(sizes) + self.query_form
        self.query_lengths = np.repeat([len(contest.query[0]) for contest in contests], sizes)
        firsts = dict(
            zip(importance, np.cumsum([0, *(len(each.songs) for each in importance)]), strict=False)
        )
        self.songs = np.concatenate([firsts[contest.collection] + contest.targets for contest in contests])
        self.target_terms = sparse.vstack([_self_terms(each) for each in importance]).tocsr()
        self.targets = 2 * self.songs + self.target_form
        self.target_lengths = np.concatenate([each.lengths for each in importance])[self.songs]
        races = [
            ([version, *range(stop - RIVALS, stop)], importance[contest.collection] / (size - RIVALS))
            for contest, size, stop in zip(contests, sizes, np.cumsum(sizes), strict=True)
            for version in range(stop - size, stop - RIVALS)
        ]
        self.runners, self.importance = map(np.array, zip(*races, strict=True))

    def loss(self, scores: Any) -> Any:
        """Gives minus the log of the chance that the versions win, where each match has this score."""
        won = jax.nn.softmax(scores[self.runners], axis=1)[:, 0]
        return -self.importance @ jnp.log(won + HOPELESS)


def for_tunes(
    weights: CoverWeights,
    races: Races,
    features: Array,
    seen: NDArray[np.bool_],
    expected: Array,
    free: Sequence[str],
) -> CoverWeights:
    """Fits the weights for whole tunes. Rarity mixes the `expected` one with the overall features."""
    basis = np.column_stack([expected, np.eye(FEATURES, OVERALL)[:, 1:]])
    basis[0] -= features[seen].mean(axis=0) @ basis
    basis /= (features[seen] @ basis).std(axis=0)
    rarities = features @ basis * SMALL
    repaced = races.query_form * (races.query_lengths > ONE_CHORUS)
    repaced += races.target_form * (races.target_lengths > ONE_CHORUS)
    shifted = np.column_stack([races.moved, repaced]) * SMALL

    def loss(points: Points, rest: Any) -> Any:
        sharpness, longer = 2 * rest[0], SMALL * rest[1]
        of_query = jnp.where(points.query > points.target, longer, 1 - longer)
        size = of_query * jnp.log(points.query) + (1 - of_query) * jnp.log(points.target)
        factors = shifted @ rest[2:4] + (rarities @ rest[4:])[races.songs]
        return races.loss(sharpness * (jnp.log(points.aligned) - size + factors))

    factors = np.array([weights.longer, np.log(weights.other_key), np.log(weights.tunes.other_tempo)]) / SMALL
    known = np.linalg.lstsq(rarities[seen], features[seen] @ weights.rarity, rcond=1e-3)[0]
    points, rest = _minimised(loss, races, weights.tunes, weights.gap, [6, *factors, *known], free)
    return _with(
        weights,
        tunes=_scoring(points, SMALL * rest[3]),
        longer=round(min(SMALL * rest[1], 0.5), 3),
        other_key=round(min(np.exp(SMALL * rest[2]), 1), 3),
        rarity=(basis @ rest[4:] * SMALL).round(4).tolist(),
    )


def for_passages(weights: CoverWeights, races: Races, free: Sequence[str]) -> CoverWeights:
    """Fits the weights for a passage that is looked for in a tune."""
    lengths = np.log(races.target_lengths / USUAL_LENGTH)
    query_pace = np.log(weights.tunes.other_tempo) * races.query_form

    def loss(points: Points, rest: Any) -> Any:
        logs = jnp.log(points.aligned / points.query) + query_pace + SMALL * rest[1] * races.target_form
        # The score's root, which ranks the same, is more nearly the log of the odds.
        power = jnp.exp(SMALL * rest[2] * lengths)
        return races.loss(5 * rest[0] * jnp.exp(power * logs))

    factors = np.array([np.log(weights.passages.other_tempo), weights.haystack]) / SMALL
    points, rest = _minimised(loss, races, weights.passages, weights.gap, [5, *factors], free)
    return _with(
        weights, passages=_scoring(points, SMALL * rest[1]), haystack=round(max(SMALL * rest[2], 0), 3)
    )


def _minimised(
    loss: Callable[[Points, Any], Any],
    races: Races,
    scoring: Scoring,
    gap: float,
    rest: Sequence[float],
    free: Sequence[str],
) -> tuple[Array, Array]:
    """Gives the points and the other parameters with the least loss. Only the `free` points move.

    The gap stays: alignments that hold still would ask for a cheap one, which rivals then abuse.
    """
    prior, start = plain_weights().tunes.points, np.concatenate([scoring.points, rest])
    moves = np.append(np.any([FREE[name] for name in free], axis=0), np.ones(len(rest)))
    # SciPy multiplies by these sparse counts several times as fast as JAX does.
    counts = races.aligned_terms, races.query_terms, races.target_terms

    def penalised(flat: Any, sums: list[Any]) -> Any:
        found = sums[0] + gap * races.gaps, sums[1][races.queries], sums[2][races.targets]
        penalty = STAY * jnp.sum((flat[:TERMS] - prior) ** 2) + TRUST * jnp.sum((flat - start) ** 2)
        return loss(Points(*(jnp.maximum(each, 1) for each in found)), flat[TERMS:]) + penalty / 2

    with_slopes = jax.jit(jax.value_and_grad(penalised, argnums=(0, 1)))

    def objective(flat: Array) -> tuple[float, Array]:
        value, (direct, by_sums) = with_slopes(flat, [each @ flat[:TERMS] for each in counts])
        slope = np.array(direct)
        slope[:TERMS] += sum(each.T @ np.asarray(by) for each, by in zip(counts, by_sums, strict=True))
        return float(value), slope * moves

    best = optimize.minimize(objective, start, jac=True, method="L-BFGS-B", options={"maxiter": 50}).x
    return best[:TERMS], best[TERMS:]


def with_roles(weights: CoverWeights, fitted: CoverWeights) -> CoverWeights:
    """Gives the weights with the points for roles that another fit has found."""
    return _with(
        weights,
        tunes=weights.tunes.model_copy(update={"role": fitted.tunes.role}),
        passages=weights.passages.model_copy(update={"role": fitted.passages.role}),
    )


def without_marks(weights: CoverWeights, family: str) -> CoverWeights:
    """Gives the weights with no points for one family of marks in whole tunes."""
    return _with(weights, tunes=weights.tunes.model_copy(update={family: (0,) * CASES}))


def _scoring(points: Array, log_pace: float) -> Scoring:
    parts = np.split(points.round(2) + 0.0, range(PAIRS, TERMS, CASES))
    named = {name: part.tolist() for name, part in zip(("chords", *FAMILIES), parts, strict=True)}
    # What is there as written has to come before what is there at other note values.
    return Scoring.model_validate(named | {"other_tempo": round(min(np.exp(log_pace), 0.97), 3)})


def _with(weights: CoverWeights, **changes: object) -> CoverWeights:
    return CoverWeights.model_validate(dict(weights) | changes)


def _rows(terms: Sequence[Places], counts: Sequence[Places]) -> Any:
    bounds = np.cumsum([0, *map(len, terms)])
    return sparse.csr_array(
        (np.concatenate(counts, dtype=float), np.concatenate(terms), bounds), (len(terms), TERMS)
    )


def _terms_against_self(forms: Sequence[Codes]) -> Any:
    """Counts how often each weight is used when each form is aligned with itself."""
    return sparse.csr_array(
        np.array([np.bincount(terms_of(each, each), minlength=TERMS) for each in forms], float)
    )


@cache
def _self_terms(collection: Collection) -> Any:
    return _terms_against_self(
        [form.symbols for each in collection.outlines for form in (each, each.other_form())]
    )
