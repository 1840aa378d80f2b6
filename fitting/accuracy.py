"""Prints how good the analyses are, each song under weights that have not seen its tune.

    python -m fitting.accuracy [labels] [grammar] [confidence] [noise] [stability] [form] [clusters]

It reads the weights of the folds, which `fitting.weights` leaves under build/, also with --dry-run.
`form` and `clusters` use the shipped weights.
"""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from math import comb
from random import Random
from statistics import fmean

import attrs

import harmtrace as ht
from benchmarks.common import DATA, corpus, songs_in
from fitting.folds import FOLDS, KEY_LABELS, fold_file, fold_of, lacking
from fitting.labels import FIRST_AREAS, MORE_AREAS, RELIABLE, key_areas, labelled
from harmtrace import Analysis, Chord, Corpus, Event, NoChord, Song
from harmtrace.analysis.evidence import hear
from harmtrace.keys import number_of
from harmtrace.learning import Accuracy
from harmtrace.learning.figures import judge, of_keys
from harmtrace.learning.labels import Example, examples_of
from harmtrace.model import Model, load_model, read_costs
from harmtrace.model.choice import default_model
from harmtrace.music.held import Held
from harmtrace.retrieval import group_versions
from tests.analysis.sections import kept

BANDS = (0, 0.5, 0.7, 0.9, 0.97, 1.01)  # of confidence
PLAYLISTS = ("blues50", "country", "dixieland1")


@cache
def _fitted(name: str, fold: int) -> Model:
    return load_model(name).with_costs(read_costs(fold_file(name, fold)))


def unseen_model(song: Song) -> Model:
    """Gives the model that the song gets by default, as it is fitted without the song's fold."""
    return _fitted(default_model(Held.of(song).heard).name, fold_of(song))


def analyse(song: Song, key: str | None = None) -> Analysis:
    return ht.analyse(song, key, unseen_model(song))


@cache
def with_local_keys() -> dict[str, list[Example]]:
    songs = labelled()
    first, more = key_areas(FIRST_AREAS), key_areas(MORE_AREAS)
    return {
        "the first standards": examples_of([song for song in songs["jazz"] if song.id in first]),
        "more standards": examples_of([song for song in songs["jazz"] if song.id in more]),
        "local-keys": examples_of(songs["local-keys"]),
    }


def labels() -> Iterator[str]:
    sets = {"treebank": examples_of(corpus("treebank"))} | {
        f"key areas of {n}": s for n, s in with_local_keys().items()
    }
    for name, sources in RELIABLE.items():
        sets[f"home keys of {name}"] = examples_of(
            [s for s in corpus(name) if s.extra.get("source") in sources]
        )
    for name, examples in sets.items():
        yield f"{name}:\n{Accuracy((), tuple(judge(each, unseen_model(each.song)) for each in examples))}"


def grammar() -> Iterator[str]:
    """Scores the keys that the evidence gives with no parser, to set beside those of `labels`."""
    for name, examples in with_local_keys().items():
        tallies = []
        for example in examples:
            hearing = hear(example.song, "auto", unseen_model(example.song))
            by_span, span_at = hearing.finder.likeliest(hearing.surprises), hearing.finder.span_at
            keys = [by_span[span_at[at]] for at, run in enumerate(hearing.held.runs) for _ in run]
            tallies.append(dict(of_keys(example, number_of(hearing.home.key), keys)))
        yield f"key areas of {name}, without the grammar:\n{Accuracy((), tuple(tallies))}"


def confidence() -> Iterator[str]:
    said = [
        (chord.confidence, number_of(chord.key) in right)
        for examples in with_local_keys().values()
        for example in examples
        if example.keys
        for chord, right in zip(analyse(example.song, "auto").chords, example.keys, strict=True)
        if right and chord.confidence is not None
    ]
    for low, high in pairwise(BANDS):
        if band := [(sure, right) for sure, right in said if low <= sure < high]:
            mean, right = (fmean(column) for column in zip(*band, strict=True))
            yield f"{len(band) / len(said):.0%} of chords: confidence {mean:.2f}, right {right:.2f}"


def shuffled(song: Song) -> Song:
    return attrs.evolve(song, chords=Random(song.id).sample(song.chords, len(song.chords)))


def noise() -> Iterator[str]:
    pairs = [(analyse(song), analyse(shuffled(song))) for song in corpus("jazz")]
    for name, side in zip(("jazz charts", "shuffled"), zip(*pairs, strict=True), strict=True):
        tokens = sum(analysis.tokens for analysis in side)
        deleted, inserted = (
            sum(analysis.deleted for analysis in side),
            sum(analysis.inserted for analysis in side),
        )
        aimless = sum(
            chords != () and not c.function
            for o in side
            for chords, c in zip(o.leaves, o.leaf_chords, strict=True)
        )
        shares = {"deleted": deleted, "inserted": inserted, "non-functional": aimless}
        yield f"{name}: " + ", ".join(f"{count / tokens:.1%} {word}" for word, count in shares.items())
    cheaper = fmean(a.cost * b.tokens < b.cost * a.tokens for a, b in pairs)
    yield f"{cheaper:.1%} cost less per token than when shuffled"


def stability() -> Iterator[str]:
    def reading(song: Song) -> list[object]:
        return [(c.key, c.numeral) for c in analyse(song).chords if isinstance(c.chord, Chord)]

    def after(event: Event, song: Song) -> Song:
        return attrs.evolve(song, chords=(event, *song.chords))

    changes: dict[str, Callable[[Song], Song]] = {
        "a bar of silence in front": lambda song: after(Event(NoChord(), song.beats_per_bar), song),
        "doubled note values": lambda song: attrs.evolve(
            song, chords=[Event(e.chord, 2 * e.beats) for e in song.chords]
        ),
    }
    # A file's bar lines and sections would stay behind when its chords move.
    songs = [attrs.evolve(song, bars=(), sections=()) for song in corpus("jazz")[::8]]
    usual = list(map(reading, songs))
    for name, change in changes.items():
        changed = fmean(reading(change(song)) != before for song, before in zip(songs, usual, strict=True))
        yield f"{name}: {changed:.1%} of {len(songs)} jazz charts are read differently"
    groups = []
    for song in songs:
        chords, hearing = analyse(song).chords, hear(song, None, unseen_model(song))
        said = [chords[hearing.held.runs[span.first][0]] for span in hearing.finder.spans]
        by_first: dict[int, list[int]] = {}
        for at, first in enumerate(hearing.finder.twins.firsts):
            by_first.setdefault(first, []).append(at)
        for twins in by_first.values():
            # Twins may differ in their sixths or tensions, and then their numerals differ too.
            same = [said[at] for at in twins if said[at].chord == said[twins[0]].chord]
            groups += [{(chord.key, chord.numeral) for chord in same}] * (len(same) > 1)
    yield f"{fmean(len(group) > 1 for group in groups):.1%} of chords that come back are read differently"


def form() -> Iterator[str]:
    files = (DATA / "formats" / "ireal" / f"{name}.txt" for name in PLAYLISTS)
    named = (song for file in files for song in songs_in(file) if len(song.sections) > 1)
    found = [is_node for song in named for is_node in kept(ht.analyse(song))]
    yield f"{sum(found)} of {len(found)} named sections are nodes"
    songs = Corpus(corpus("jazz"))
    passing, places = ht.find("passing diminished", songs), ht.find("biii° ii", songs)
    chords = {(each.position, at) for each in passing for at in range(each.first, each.last + 1)}
    called = sum((each.position, each.first) in chords for each in places)
    yield f"{called} of {len(places)} places of biii° ii are called a passing diminished chord"


def clusters() -> Iterator[str]:
    yield cluster_figures(Corpus(corpus("jazz")))


def cluster_figures(songs: Corpus) -> str:
    def pairs(labels: Iterable[object]) -> int:
        return sum(comb(count, 2) for count in Counter(labels).values())

    rows = group_versions(songs).records()
    found, right = pairs(row["group"] for row in rows), pairs((row["group"], row["work"]) for row in rows)
    return (
        f"jazz clusters: {right / max(pairs(song.work for song in songs), 1):.0%} of the pairs of versions"
        f" share one; {right / max(found, 1):.0%} of the pairs that share one are versions"
    )


def main() -> None:
    reports = {
        report.__name__: report for report in (labels, grammar, confidence, noise, stability, form, clusters)
    }
    if not reports.keys() >= set(sys.argv[1:]):
        sys.exit(__doc__)
    if absent := lacking(*(f"corpora/{name}.jsonl" for name in ("jazz", "pop", "treebank")), *KEY_LABELS):
        sys.exit(f"{DATA} lacks {absent}: docs/reference/corpora.md says how to build them")
    folds = (fold_file(name, fold) for name in ("jazz", "pop") for fold in range(FOLDS))
    names = sys.argv[1:] or list(reports)
    if set(names) - {"form", "clusters"} and not all(file.exists() for file in folds):
        sys.exit("the folds are not fitted: run fitting.weights with --dry-run")
    for name in names:
        print(*reports[name](), sep="\n", flush=True)


if __name__ == "__main__":
    main()
