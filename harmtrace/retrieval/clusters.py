"""The clusters of versions in a corpus, and the near-duplicates among them, by their chords alone."""

from collections.abc import Iterable, Iterator
from numbers import Real

import numpy as np
import scipy
from attrs import field, frozen
from numpy.typing import NDArray

from harmtrace.errors import HarmTraceError
from harmtrace.measures import DEFAULT_MEASURE, Cover, Encoded, Measure, MeasureLike, as_measure
from harmtrace.measures.matrix import similarities, stripes
from harmtrace.music import Song
from harmtrace.retrieval.corpus import Corpus, as_corpus
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.parts import Collection
from harmtrace.retrieval.versions import ALIKE, copy_groups

THRESHOLD = 0.5  # for cover
AT_ONCE, MAX_LINKED = 5_000, 10_000  # songs whose scores are held: to save scoring twice, and at most


@frozen
class VersionGroup:
    """Songs that seem to be one tune. Each of `duplicates` has the positions of songs that hardly differ."""

    positions: tuple[int, ...]  # in the corpus
    ids: tuple[str | None, ...]
    titles: tuple[str | None, ...]
    duplicates: tuple[tuple[int, ...], ...]
    songs: tuple[Song, ...] = field(repr=False)


class VersionGroups(list[VersionGroup]):
    """Groups of versions, the largest first. A song without versions is in none."""

    def records(self) -> list[dict[str, object]]:
        """Gives a row for each song, as `pandas.DataFrame` takes them. `copy_of` is an earlier song's id."""
        rows: list[dict[str, object]] = []
        for number, group in enumerate(self, 1):
            ids = dict(zip(group.positions, group.ids, strict=True))
            originals = {at: ids[first] for first, *copies in group.duplicates for at in copies}
            rows += (
                {"group": number, "position": at, "id": song.id, "title": song.title, "work": song.work}
                | {"copy_of": originals.get(at)}
                for at, song in zip(group.positions, group.songs, strict=True)
            )
        return rows


def group_versions(
    songs: Corpus | Collection,
    measure: MeasureLike = DEFAULT_MEASURE,
    threshold: float | None = None,
    *,
    alike: float = ALIKE,
    execution: Execution = LOCAL,
) -> VersionGroups:
    """Finds clusters whose songs on average score `threshold` against each other. Titles play no part.

    Within a cluster, near-duplicates agree in root and class on the share `alike` of their beats, in any key.
    """
    corpus, measure = as_corpus(songs), as_measure(measure)
    if threshold is None and not isinstance(measure, Cover):
        raise HarmTraceError(f"{measure.name} has a scale of its own, so it needs a threshold")
    threshold = THRESHOLD if threshold is None else threshold
    if not isinstance(threshold, Real) or not np.isfinite(threshold):
        raise HarmTraceError(f"threshold must be a score, not {threshold!r:.40}")
    if not (isinstance(alike, Real) and 0 < alike <= 1):
        raise HarmTraceError(f"alike must be above 0 and at most 1, not {alike!r:.40}")
    codes = corpus.encoded(measure, execution)
    clusters = (
        linked[cluster].tolist()
        for linked in _linked(measure, codes, threshold, execution)
        for cluster in _clustered(measure, Encoded.of(map(codes.song, linked)), threshold, execution)
    )
    with corpus.scoring(measure):
        ordered = sorted(clusters, key=lambda positions: (-len(positions), positions))
    return VersionGroups(_group(corpus, positions, alike) for positions in ordered)


def _linked(
    measure: Measure, codes: Encoded, threshold: float, execution: Execution
) -> Iterator[NDArray[np.intp]]:
    """Gives the sets that good scores connect. No cluster spans two, so the matrix need not be kept."""
    # Each set is scored again on this machine, so one set of all the songs would leave a cluster idle.
    if len(codes) <= AT_ONCE and not execution.scheduler:
        return _sharing(np.zeros(len(codes), np.intp))
    labels: NDArray[np.integer] = np.arange(len(codes))
    with execution.workers() as workers, execution.progress(f"Scoring {measure.name}", len(codes)) as advance:
        for stripe in stripes(measure, codes, codes, workers):
            rows, columns = np.nonzero(stripe.scores >= threshold)
            ends = labels[rows + stripe.rows.start], labels[columns + stripe.rows.start * stripe.mirrored]
            links = scipy.sparse.coo_array((np.ones(len(rows)), ends), shape=(len(codes), len(codes)))
            labels = scipy.sparse.csgraph.connected_components(links, directed=False)[1][labels]
            advance(len(stripe.scores))
    return _sharing(labels)


def _clustered(
    measure: Measure, codes: Encoded, threshold: float, execution: Execution
) -> Iterator[NDArray[np.intp]]:
    """Clusters by average linkage, since single linkage would chain every blues to every other."""
    if len(codes) > MAX_LINKED:
        cause = f"this threshold links {len(codes):,} songs, and at most {MAX_LINKED:,} can be clustered"
        raise HarmTraceError(f"{cause}: raise it")
    scores = similarities(measure, codes, codes, execution.jobs)
    pairs = scipy.spatial.distance.squareform((scores + scores.T) / 2, checks=False)
    tree = scipy.cluster.hierarchy.linkage(pairs.max() - pairs, "average")
    return _sharing(scipy.cluster.hierarchy.fcluster(tree, pairs.max() - threshold, "distance"))


def _sharing(labels: NDArray[np.integer]) -> Iterator[NDArray[np.intp]]:
    """Gives the places of each label that occurs more than once."""
    order = np.argsort(labels, kind="stable")
    return (run for run in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(run) > 1)


def _group(corpus: Corpus, positions: Iterable[int], alike: float) -> VersionGroup:
    places = tuple(positions)
    songs = tuple(corpus[at] for at in places)
    copies = (tuple(places[at] for at in group) for group in copy_groups(songs, alike) if len(group) > 1)
    return VersionGroup(
        places, tuple(s.id for s in songs), tuple(s.title for s in songs), tuple(copies), songs
    )
