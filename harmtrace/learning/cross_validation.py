"""Scoring a model against labelled songs, as it is or by cross-validation."""

from collections.abc import Sequence

from harmtrace.errors import HarmTraceError, expect_count
from harmtrace.learning.figures import Accuracy, Share, judge
from harmtrace.learning.fit import USUAL_TRUST, fit_examples, model_for, unfitted
from harmtrace.learning.folds import fold_of
from harmtrace.learning.labels import Example, Examples, examples_of
from harmtrace.model import Model, ModelLike, load_model
from harmtrace.progress import Progress, unseen


def accuracy(
    songs: Examples, model: ModelLike = None, folds: int | None = None, *, progress: Progress = unseen
) -> Accuracy:
    """Scores a model against whichever labels the songs have.

    With `folds`, each song is scored by a fit to the songs of other works. That fit starts without the costs
    of rules, and without the weights of joins, keys or cadences if the songs have labels for them, since the
    model's own may have seen these songs.
    """
    examples = [example for example in examples_of(songs, model) if example.is_labelled]
    if not examples:
        raise HarmTraceError(
            "no song has a label: a key, or `keys`, `tonics`, `numerals`, `cadences`, `tree` or pins"
        )
    if folds is None:
        models: Sequence[ModelLike] = [None if model is None else load_model(model)] * len(examples)
    else:
        models = _unseen_by(examples, model_for(examples, model), folds, progress)
    tallies: list[dict[str, Share]] = []
    with progress("Scoring", len(examples)) as advance:
        for example, its_model in zip(examples, models, strict=True):
            tallies.append(judge(example, its_model))
            advance(1)
    return Accuracy(tuple(example.song.id for example in examples), tuple(tallies))


def _unseen_by(examples: Sequence[Example], model: Model, folds: int, progress: Progress) -> list[Model]:
    """Gives, for each example, a fit that has not seen its fold."""
    expect_count("folds", folds)
    numbers = [fold_of(example.song, folds) for example in examples]
    if len(set(numbers)) < 2:
        raise HarmTraceError(
            "cross-validation needs at least 2 folds, and songs of enough works to fill them"
        )
    taught = {
        "rules": True,
        "joins": any(e.brackets for e in examples),
        "keys": any(e.keys for e in examples),
        "cadences": any(e.cadences for e in examples),
    }
    parts = [part for part, is_labelled in taught.items() if is_labelled]
    start, fitted = unfitted(model, parts), {}
    for fold in sorted(set(numbers)):
        seen = [example for example, number in zip(examples, numbers, strict=True) if number != fold]
        fitted[fold] = fit_examples(seen, start, USUAL_TRUST, parts, progress)
    return [fitted[number] for number in numbers]
