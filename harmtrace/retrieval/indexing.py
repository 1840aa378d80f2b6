"""Writing an index. Songs stream through, and the file appears only once it is whole."""

import os
import warnings
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from pathlib import Path

from harmtrace.files import check_kind, holds_data, replacing, spool
from harmtrace.formats import HarmTraceWarning, Source
from harmtrace.formats.index_signature import MAGIC
from harmtrace.measures import DEFAULT_MEASURE, MEASURES, Measure, MeasureLike
from harmtrace.measures.modelled import Modelled
from harmtrace.measures.registry import as_measures, label_of
from harmtrace.model import Model, ModelLike
from harmtrace.model.loader import BUILT_IN, as_it_is_now
from harmtrace.retrieval.batches import Collection, parts
from harmtrace.retrieval.execution import LOCAL, Execution
from harmtrace.retrieval.index import Index
from harmtrace.retrieval.locking import turn_at
from harmtrace.retrieval.song_ids import merged
from harmtrace.retrieval.spools import Spools
from harmtrace.retrieval.summarising import BY_THE_CHORDS, label_for

_LISTED = 5  # ids in a warning


def write_index(
    path: Source,
    songs: Collection,
    measures: Iterable[MeasureLike] | MeasureLike = DEFAULT_MEASURE,
    execution: Execution = LOCAL,
    *,
    add: bool = False,
    replace: bool = False,
    models: Iterable[ModelLike] | ModelLike = None,
) -> None:
    """`add` keeps the file's songs, measures and models. Giving the file among `songs` keeps only its songs.

    A song replaces an earlier edition from its own file, and with `replace` any stored song with its id.
    The analyses of `models` are stored for `find` and `stats`: None suits each song, and [] stores none.
    """
    path, chosen = Path(path), as_measures(measures)
    grammars = list(map(as_it_is_now, [models] if isinstance(models, Model | str | None) else models))
    check_index_place(path)
    with ExitStack() as stack:
        spools = Spools(lambda: stack.enter_context(spool(path)), execution)
        labels, names = _stored_labels(path) if add else ([], [])
        spools.prepare([*chosen, *_nameable(labels)], [*grammars, *_built_in(names)])
        keep_songs = add
        for part in parts(songs):
            if isinstance(part, Index) and path.exists() and part.path.resolve() == path.resolve():
                keep_songs = True
                part.unmap()
            else:
                spools.append(part)
        new = len(spools.entries)
        # The slow part is done. What the file holds is read only now, as another writer may have added to it.
        with turn_at(path):
            labels, names = _stored_labels(path) if add else ([], [])
            spools.prepare(_nameable(labels), _built_in(names))
            if keep_songs and holds_data(path):
                spools.append(Index(path))  # and let go at once: Windows cannot replace a mapped file
            had_songs = len(spools.entries) > new
            result = merged(spools.entries[:new], spools.entries[new:], spools.title_at, replace)
            with replacing(path) as draft, draft.open("wb") as stream:
                spools.write(stream, result.kept, result.ids)
                stream.flush()
                os.fsync(stream.fileno())  # it may be about to replace the only copy of its songs
    dropped = sorted({*labels} - {*map(label_of, [*chosen, *_nameable(labels)])})
    _warn(path, "codes are dropped unless their settings or --model are given again", dropped)
    dropped = sorted({*names} - {*map(label_for, [*grammars, *_built_in(names)])})
    _warn(path, "analyses are dropped unless their --model is given again", dropped)
    _warn(path, "replaced by the edition that was added", result.replaced)
    hint = " (--replace would put them in place of the stored ones)" * (not replace and had_songs)
    _warn(path, f"different songs share an id, so the later ones are numbered{hint}", result.renamed)


def check_index_place(path: Path) -> None:
    check_kind(path, MAGIC, "a HarmTrace index")


def _stored_labels(path: Path) -> tuple[list[str], list[str]]:
    """Of its encodings, and of its analyses."""
    return ((index := Index(path)).labels, index.models) if holds_data(path) else ([], [])


def _built_in(names: Sequence[str]) -> list[ModelLike]:
    return [None if name == BY_THE_CHORDS else name for name in names if name in (BY_THE_CHORDS, *BUILT_IN)]


def _nameable(labels: Sequence[str]) -> list[Measure]:
    """The built-in measures, with built-in models, that these labels stand for."""
    known = dict(MEASURES)
    if not known.keys() >= set(labels):
        modelled = (each for each in MEASURES.values() if isinstance(each, Modelled))
        variants = (each.with_model(model) for each in modelled for model in BUILT_IN)
        known |= {label_of(each): each for each in variants}
    return [known[label] for label in labels if label in known]


def _warn(path: Path, what: str, names: Sequence[str | None]) -> None:
    if names:
        more = f" and {len(names) - _LISTED:,} more" * (len(names) > _LISTED)
        listed = ", ".join(map(str, names[:_LISTED]))
        warnings.warn(f"{path}: {what}: {listed}{more}", HarmTraceWarning, stacklevel=3)
