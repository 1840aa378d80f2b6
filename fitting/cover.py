"""Fits the weights of `cover`, and prints its cross-validated figures.

    python -m fitting.cover [--dry-run] [--ablations]

Starting from plain weights, it lists each query's versions and the other tunes that outscore or come near
them, then moves the weights so that the versions come first. It does that for whole tunes and for passages.
The points for the grammar's roles are fitted last, as they count only where a model is named.
A fit for a fold sees no chart of that fold's tunes: not as a query, as a rival or for rarity.
"""

from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from statistics import fmean
from typing import NamedTuple

import attrs
import numpy as np

from fitting.cover_contests import VERSIONS, Collection, Contest, Trial
from fitting.cover_losses import (
    Races,
    expected_rarity,
    for_passages,
    for_tunes,
    plain_weights,
    with_roles,
    without_marks,
)
from fitting.folds import FOLDS
from harmtrace import Event, Song
from harmtrace.measures import Cover, Encoded
from harmtrace.measures.cover.measure import USUAL_LENGTH
from harmtrace.measures.cover.outline import Outline, outline
from harmtrace.measures.cover.weights import FILE, CoverWeights
from harmtrace.measures.matrix import similarities
from harmtrace.retrieval.significance import average_precision, version_ranks

ROUNDS = 2
IMPORTANCE = {"jazz": 1.0, "pop": 1.0}  # pop has a fifth of the queries
EXCERPT_BARS = 8
MARKS = ("onset", "prominence")
WITHOUT_ROLES = ("chords", *MARKS)


class Fit(NamedTuple):
    """The weights that one fit has found."""

    weights: CoverWeights
    without: dict[str, CoverWeights]  # with the tunes' points fitted again, and one family of marks left out


class Fitter:
    """Fits weights on some collections. All the folds share the first round, which has the plain weights."""

    def __init__(self, importance: dict[Collection, float]) -> None:
        self.importance = importance
        self.features = np.concatenate([each.features for each in importance])
        self.first = self._trials(plain_weights(), None, 0)

    def fit(self, fold: int | None) -> Fit:
        """Fits the weights without the tunes of one fold, or with all tunes if it is None."""
        weights, of_tunes, of_passages = plain_weights(), list[Contest](), list[Contest]()
        seen = np.concatenate([each.seen(fold) for each in self.importance])
        for turn in range(ROUNDS):
            # New weights bring new rivals.
            tunes, passages = self._trials(weights, fold, turn) if turn else self.first
            chance = np.concatenate([trial.chance(fold) for trial in tunes])
            expected = expected_rarity(self.features[seen], chance[seen])
            if not turn:
                weights = weights.model_copy(update={"rarity": tuple(expected / 2)})
            for trial in tunes:
                scores = trial.shares * np.exp(trial.collection.features @ weights.rarity)
                of_tunes += trial.contests(scores, fold, VERSIONS)
            for trial in passages:
                scores = trial.shares ** ((trial.collection.lengths / USUAL_LENGTH) ** weights.haystack)
                of_passages += trial.contests(scores, fold, 1)
            tune_races, passage_races = Races(of_tunes, self.importance), Races(of_passages, self.importance)
            tuned = partial(for_tunes, races=tune_races, features=self.features, seen=seen, expected=expected)
            before = weights
            weights = for_passages(tuned(before, free=WITHOUT_ROLES), passage_races, WITHOUT_ROLES)
        roles = for_passages(tuned(weights, free=["role"]), passage_races, ["role"])
        without = {
            name: tuned(without_marks(before, name), free=[each for each in WITHOUT_ROLES if each != name])
            for name in MARKS
        }
        return Fit(with_roles(weights, roles), without)

    def _trials(self, weights: CoverWeights, fold: int | None, turn: int) -> tuple[list[Trial], list[Trial]]:
        """Gives the trials of whole tunes, and those of passages from them."""
        measure, random, tunes, passages = Cover(weights=weights), Random(turn), [], []
        for each in self.importance:
            seen = each.seen(fold)
            charts = [at for at in each.queries if seen[at]]
            tunes.append(Trial(each, measure, {at: each.outlines[at] for at in charts}))
            passages.append(
                Trial(each, measure, {at: each.passage(at, random) for at in charts[turn % 2 :: 2]})
            )
        return tunes, passages


def mean_precision(collection: Collection, measures: Sequence[Cover], outlines: Sequence[Outline]) -> float:
    """Gives the MAP. Each query is answered by the measure that was fitted without its fold."""
    precisions = []
    for fold, measure in enumerate(measures):
        targets = measure.encode_outlines(outlines)
        queries = [query for query in collection.queries if collection.folds[query] == fold]
        found = similarities(measure, Encoded.of(map(targets.song, queries)), targets)
        for query, scores in zip(queries, found, strict=True):
            precisions.append(average_precision(version_ranks(scores, query, collection.versions(query))))
    return fmean(precisions)


def excerpt(song: Song, random: Random) -> Song:
    """Cuts some bars from a random bar line, in a random other key."""
    length = EXCERPT_BARS * song.beats_per_bar
    start = random.choice([beat for beat in song.bar_starts() if beat + length <= song.beats] or [0])
    spans = (
        (e.chord, min(at + e.beats, start + length) - max(at, start))
        for at, e in zip(song.onsets(), song.chords, strict=True)
    )
    events = [Event(chord, beats) for chord, beats in spans if beats > 1e-6]
    return attrs.evolve(song, chords=events, key=None).transpose(random.randrange(1, 12))


def excerpt_recall(
    collection: Collection, measures: Sequence[Cover], outlines: Sequence[Outline]
) -> tuple[float, float]:
    """Gives how often an excerpt finds its tune in the top 10: with its own chart there, and without."""
    random, easy, hard = Random(0), [], []
    for fold, measure in enumerate(measures):
        charts = [at for at in range(0, len(collection.songs), 2) if collection.folds[at] == fold]
        queries = Encoded.of(measure.encode(excerpt(collection.songs[at], random)) for at in charts)
        for chart, scores in zip(
            charts, similarities(measure, queries, measure.encode_outlines(outlines)), strict=True
        ):
            versions = collection.versions(chart)
            tenth = np.sort(np.delete(scores, versions))[-10]
            easy.append(scores[versions].max() > tenth)
            hard += [max(scores[at] for at in versions if at != chart) > tenth] if len(versions) > 1 else []
    return fmean(easy), fmean(hard)


def _reweighted(**changes: object) -> Callable[[Fit], Cover]:
    return lambda fit: Cover(weights=fit.weights.model_copy(update=changes))


ABLATIONS: dict[str, Callable[[Fit], Cover]] = {
    "without prominence": lambda fit: Cover(weights=fit.without["prominence"]),
    "without onsets": lambda fit: Cover(weights=fit.without["onset"]),
    "without the second forms": lambda fit: Cover(weights=fit.weights, tempo=False),
    "without other keys": lambda fit: Cover(weights=fit.weights, transpose=False),
    "without rarity": _reweighted(rarity=plain_weights().rarity),
    "without fitted points": _reweighted(tunes=plain_weights().tunes),
    "without the home keys": _reweighted(other_key=1),
}
# These change the outlines, from those that are not yet folded.
OF_OUTLINES: dict[str, Callable[[Outline], Outline]] = {
    "without folding repeats": lambda whole: whole,
    "without local keys": lambda whole: whole._replace(tonics=0 * whole.tonics).folded(),
    "without sections": lambda whole: (
        whole._replace(sections=0 * whole.sections).only(np.arange(len(whole.symbols))).folded()
    ),
}


def main() -> None:
    """Fits the weights, and prints the figures."""
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--dry-run", action="store_true", help="leave the package's weights as they are")
    parser.add_argument("--ablations", action="store_true", help="measure what every ingredient adds")
    options = parser.parse_args()
    collections = {name: Collection(name) for name in IMPORTANCE}
    fitter = Fitter({each: IMPORTANCE[name] for name, each in collections.items()})
    if not options.dry_run:
        FILE.write_text(fitter.fit(None).weights.model_dump_json() + "\n")
    fits = [fitter.fit(fold) for fold in range(FOLDS)]
    unfolded = {name: list(map(outline, each.songs)) for name, each in collections.items()}
    folded = {name: list(map(Outline.folded, each)) for name, each in unfolded.items()}
    measures = [Cover(weights=fit.weights) for fit in fits]
    easy, hard = excerpt_recall(collections["jazz"], measures, folded["jazz"])
    print(f"excerpts: {easy:.1%} in the top 10; {hard:.1%} without their own chart", flush=True)

    def report(label: str, measures: Sequence[Cover], outlines: dict[str, list[Outline]]) -> None:
        figures = (
            f"{name} {mean_precision(each, measures, outlines[name]):.3f}"
            for name, each in collections.items()
        )
        print(f"{label}: {', '.join(figures)}", flush=True)

    report("cover", measures, folded)
    report("with the grammar's roles", measures, {name: each.outlines for name, each in collections.items()})
    if options.ablations:
        for label, build in ABLATIONS.items():
            report(label, list(map(build, fits)), folded)
        for label, change in OF_OUTLINES.items():
            report(label, measures, {name: list(map(change, each)) for name, each in unfolded.items()})


if __name__ == "__main__":
    main()
