"""The functions that write an index, add to it and remove from it."""

import warnings
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

from harmtrace.cache import code_digest
from harmtrace.errors import HarmTraceError, expect
from harmtrace.files import check_kind
from harmtrace.formats import HarmTraceWarning, Source
from harmtrace.formats.index_signature import is_index_header
from harmtrace.measures import DEFAULT_MEASURE, MeasureLike
from harmtrace.measures.registry import as_measures
from harmtrace.model import Model, ModelLike
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.features import Analyses, Encoding, SongFeature
from harmtrace.retrieval.index import Index
from harmtrace.retrieval.index_update import Stage, UpdateRequest, carry_out, listed
from harmtrace.retrieval.parts import Collection, items_in
from harmtrace.retrieval.song_ids import Entry, SourceFile, entry_of
from harmtrace.store import temporary_store


def write_index(
    path: Source,
    songs: Collection,
    measures: Iterable[MeasureLike] | MeasureLike = DEFAULT_MEASURE,
    execution: Execution = LOCAL,
    *,
    add: bool = False,
    replace: bool = False,
    remove: Iterable[str] | str = (),
    models: Iterable[ModelLike] | ModelLike = None,
) -> None:
    """Writes an index of songs, with their codes for `measures` and their analyses under `models`.

    In `models`, None is whichever suits each song, and an empty list stores no analyses. `add` keeps the
    file's songs, measures and models, while giving the file among `songs` keeps only its songs. A song
    replaces an earlier edition from its own file, and with `replace` any stored song with its id. `remove`
    has the ids of songs to take out first, and implies `add`. If `execution` names a scheduler, its cluster
    does the analysing and encoding.
    """
    path, ids = Path(path), _as_ids(remove)
    named = [models] if isinstance(models, Model | str | None) else models
    features: list[SongFeature] = [*map(Encoding, as_measures(measures)), *map(Analyses, named)]
    check_index_place(path)
    if code_digest() is None:
        raise HarmTraceError("HarmTrace's files changed after this program started: start it again")
    keeps_songs = keeps_features = add or bool(ids)
    with temporary_store() as store:
        stage, entries, file_of = Stage(store), list[Entry](), cache(SourceFile.of)
        for item in items_in(songs):
            if not isinstance(item, Index):
                entries.append(entry_of(item.song, file_of(item.origin)))
            elif item.target == path.resolve():
                keeps_songs = True
            else:
                for block in item.blocks:
                    entries += (found := item.entries(block))
                    stage.copy(item, block, found, [each.fingerprint for each in features])
        request = UpdateRequest(features, keeps_songs, keeps_features, entries, replace, ids)
        plan = carry_out(path, request, stage, execution)
    unstored = [each.label for each in features if not each.fingerprint]
    _warn(path, "only the songs are stored for a model with methods of your own, such as `hears`", unstored)
    _warn(
        path, "codes and analyses are dropped unless their settings or --model are given again", plan.dropped
    )
    _warn(path, "replaced by the edition that was added", plan.songs.replaced)
    hint = " (--replace would put them in place of the stored ones)" * (not replace and bool(plan.songs.kept))
    _warn(path, f"different songs share an id, so the later ones are numbered{hint}", plan.songs.renamed)


def remove_from_index(path: Source, ids: Iterable[str] | str) -> None:
    """Takes the songs with these ids out of an index. If any id is not there, nothing changes."""
    Index(path)  # which says what is wrong with the file
    with temporary_store() as store:
        carry_out(Path(path), UpdateRequest(None, removed=_as_ids(ids)), Stage(store), LOCAL)


def refresh_index(path: Path, feature: SongFeature, execution: Execution) -> bool:
    """Brings a feature up to date, and the built-in ones with it. Tells whether the file had to change."""
    with temporary_store() as store:
        return carry_out(path, UpdateRequest([feature]), Stage(store), execution).is_needed


def check_index_place(path: Path) -> None:
    """Refuses a path if an index would replace a file of another kind there."""
    check_kind(path, "a HarmTrace index", is_index_header)


def _as_ids(ids: Iterable[str] | str) -> list[str]:
    found = list(ids) if isinstance(ids, Iterable) and not isinstance(ids, str) else [ids]
    for id in found:
        expect("an id", id, str, "text")
    return found


def _warn(path: Path, what: str, names: Sequence[str | None]) -> None:
    if names:
        warnings.warn(f"{path}: {what}: {listed(names)}", HarmTraceWarning, stacklevel=3)
