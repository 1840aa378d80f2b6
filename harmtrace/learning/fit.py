"""One `fit` for any model, from whatever labels the songs have."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import inf
from random import Random
from typing import TypeVar

from harmtrace.analysis import Analysis
from harmtrace.analysis.evidence import hear
from harmtrace.errors import HarmTraceError, expect
from harmtrace.generic import JoinCosts
from harmtrace.learning import keys, rules
from harmtrace.learning.cadences import fit_cadences
from harmtrace.learning.calibration import fit_calibration
from harmtrace.learning.descent import examples_seen
from harmtrace.learning.figures import LOWER_IS_BETTER, Accuracy, judge
from harmtrace.learning.folds import fold_of
from harmtrace.learning.labels import Example, Examples, examples_of, listed
from harmtrace.learning.rules import Lesson
from harmtrace.model import Model, ModelLike, load_model
from harmtrace.model.choice import default_model
from harmtrace.model.key_weights import TABLES, KeyWeights
from harmtrace.model.loader import BUILT_IN
from harmtrace.progress import Progress, unseen

T = TypeVar("T")

PARTS = ("keys", "cadences", "rules", "joins", "frequencies")
USUAL_TRUST = 10
_ENOUGH = 1_000  # songs, for counting rules and for judging a fit


def fit(
    examples: Examples,
    model: ModelLike = None,
    *,
    trust: float | Mapping[str, float] = USUAL_TRUST,
    only: Collection[str] = PARTS,
    fresh: bool = False,
    progress: Progress = unseen,
) -> Model:
    """Gives the model with all its weights fitted to songs and analyses, from whichever labels each has.

    The present weights are the prior, and `trust` says how firmly to keep to them. `only` may name some of
    the parts "keys", "cadences", "rules", "joins" and "frequencies", and `trust` may have a number for each.
    With `fresh` the parts that are fitted start from nothing.
    The result is never worse on these examples than the model that the fit starts from.
    """
    given = listed(examples)
    if model is None:
        made_by = Counter(
            each.model for each in given if isinstance(each, Analysis) and each.model in BUILT_IN
        )
        model = next((name for name, _ in made_by.most_common()), None)
    labelled = examples_of(given, model)
    start = model_for(labelled, model)
    return fit_examples(labelled, unfitted(start, only) if fresh else start, trust, only, progress)


def model_for(examples: Sequence[Example], model: ModelLike) -> Model:
    """Gives the named model, or else the one that most of the songs would get."""
    if not examples:
        raise HarmTraceError("there are no songs to learn from")
    if model is None:
        model = Counter(default_model(example.song).name for example in examples).most_common(1)[0][0]
    return load_model(model)


def unfitted(model: ModelLike = None, only: Collection[str] = PARTS) -> Model:
    """Gives the model as its classes state it, with nothing learnt. `only` may name the parts to forget."""
    model, only, settings = load_model(model), checked_parts(only), dict[str, object]()
    if "keys" in only:
        settings["key_weights"] = KeyWeights.unfitted(model.key_features)
    if "cadences" in only:
        settings["cadence_weights"] = {}
    if "joins" in only:
        settings["joins"] = model.joins and JoinCosts()
    if "frequencies" in only:
        settings["rarities"] = {}
    costs = {rule: model.priors.get(rule, rule.cost) for rule in model.rules} if "rules" in only else None
    return model.revised((), (), costs, trusted=True, **settings)


def fit_examples(
    examples: Sequence[Example],
    model: Model,
    trust: float | Mapping[str, float],
    only: Collection[str],
    progress: Progress,
) -> Model:
    """Fits the keys first, and then the rest given them."""
    only, firmness, fitted = checked_parts(only), _firmness(trust), model
    key_weights, by_half = _fit_keys(examples if "keys" in only else (), model, firmness["keys"], progress)

    def lesson(example: Example) -> Lesson:
        # Keys that have seen a song are too sure of it, and would leave the rules nothing to learn.
        weights = by_half[fold_of(example.song, 2)]
        return Lesson.of(example, hear(example.song, "auto" if example.keys else None, model, weights))

    lessons = [
        lesson(each) for each in examples if each.keys or each.brackets or each.numerals or each.cadences
    ]
    if "cadences" in only and model.phrase_endings:
        marked = [each for each in lessons if each.example.cadences]
        weights = fit_cadences(marked, model.cadence_weights, firmness["cadences"])
        fitted = model.revised(cadence_weights=weights, trusted=True)
    before_rules = fitted
    for task, taught in (
        ("Fitting rules", [each for each in lessons if each.teaches_costs and not each.masks.brackets]),
        ("Fitting rules and joins", [each for each in lessons if each.masks.brackets]),
    ):
        if taught and {"rules", "joins"} & only:
            with progress(task, examples_seen(len(taught), rules.PASSES, rules.BATCH)) as advance:
                fitted = rules.fit_costs(
                    [each.under(fitted) for each in taught], fitted, firmness, only, advance
                )
    if "keys" in only and (
        keyed := [each for each in lessons if each.example.keys and each.hearing.follows_keys]
    ):
        with progress("Calibrating confidence", len(keyed)) as advance:
            calibration = fit_calibration(keyed, fitted, key_weights.data["calibration"], advance)
        key_weights = KeyWeights({**key_weights.data, "calibration": calibration})
    # A part that makes the model worse on its own examples is left as it was.
    trials = [fitted, before_rules, model]
    if key_weights != model.present_key_weights:
        trials[:0] = [each.revised(key_weights=key_weights, trusted=True) for each in (fitted, before_rules)]
    fitted = _best(trials, _some([each for each in examples if each.is_labelled]), progress)
    if "frequencies" in only:
        counted = list(map(lesson, _some(examples)))
        with progress("Counting rules", len(counted)) as advance:
            fitted = rules.fit_frequencies(counted, fitted, USUAL_TRUST * firmness["frequencies"], advance)
    return fitted


def checked_parts(only: Collection[str]) -> set[str]:
    """Gives the named parts of a model as a set, and refuses a name that is no part."""
    parts = {only} if isinstance(only, str) else set(only)
    if unknown := parts - set(PARTS):
        raise HarmTraceError(
            f"a model has no part {min(map(str, unknown))!r}: choose from {', '.join(PARTS)}"
        )
    return parts


def _firmness(trust: float | Mapping[str, float]) -> dict[str, float]:
    """Gives each part's trust, as a multiple of the usual."""
    by_part = trust if isinstance(trust, Mapping) else dict.fromkeys(PARTS, trust)
    for part in checked_parts(by_part):
        expect("trust", by_part[part], int | float, "a number")
        if not 0 < by_part[part] < inf:
            raise HarmTraceError(f"trust must be above 0, not {by_part[part]}")
    return {part: by_part.get(part, USUAL_TRUST) / USUAL_TRUST for part in PARTS}


def _some(examples: Sequence[T]) -> list[T]:
    return Random(0).sample(examples, min(len(examples), _ENOUGH))


def _fit_keys(
    examples: Sequence[Example], model: Model, firmness: float, progress: Progress
) -> tuple[KeyWeights, list[KeyWeights]]:
    """Gives the weights for all the songs, and for each half weights that have seen only the other."""
    present = model.present_key_weights
    if not (songs := [keys.Heard(each, model) for each in examples if each.homes or each.keys]):
        return present, [present] * 2
    sets = [songs, *([song for song in songs if fold_of(song.example.song, 2) != half] for half in range(2))]
    with progress("Fitting keys", len(sets) * len(TABLES) * keys.ROUNDS) as advance:
        whole, *halves = (keys.fit_keys(some, model, firmness, advance) for some in sets)
    return whole, halves


def _best(trials: Sequence[Model], examples: Sequence[Example], progress: Progress) -> Model:
    """Gives whichever of these scores best over all its figures together, and the first of any that tie."""
    if not examples:
        return trials[0]

    def merit(trial: Model) -> float:
        tallies = []
        with progress("Checking the fit", len(examples)) as advance:
            for example in examples:
                tallies.append(judge(example, trial))
                advance(1)
        figures = Accuracy((), tuple(tallies)).figures
        return sum(-value if name in LOWER_IS_BETTER else value for name, value in figures.items())

    distinct = [trial for at, trial in enumerate(trials) if trial not in trials[:at]]
    return max(distinct, key=merit) if distinct[1:] else distinct[0]
