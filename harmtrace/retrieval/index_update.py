"""One update of an index: a transaction that rewrites only the blocks that it touches.

The slow work is done first, into a temporary store, while others may still read and write the file.
"""

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import accumulate, count
from pathlib import Path

from attrs import frozen

from harmtrace.errors import HarmTraceError
from harmtrace.files import holds_data, replacing, turn_at, writable
from harmtrace.retrieval.execution import Execution, chunks
from harmtrace.retrieval.extraction import extract
from harmtrace.retrieval.features import SongFeature, built_in_feature
from harmtrace.retrieval.index import Index, detach_readers
from harmtrace.retrieval.index_file import BLOCK, IndexFile, Manifest, StoredFeature, opened
from harmtrace.retrieval.song_ids import Entry, Merged, lookup_keys, merged, unique_ids
from harmtrace.retrieval.table import SongTable
from harmtrace.store import Store

_LISTED = 5  # ids in a message


@frozen
class UpdateRequest:
    """What a caller wants of an index. With None for `features` or `added`, those are left alone."""

    features: Sequence[SongFeature] | None
    keeps_songs: bool = True
    keeps_features: bool = True
    added: Sequence[Entry] | None = None
    replace: bool = False
    removed: Sequence[str] = ()


class Stage:
    """The rows of features that are ready to be written, by fingerprint and by the content of their song."""

    def __init__(self, store: Store) -> None:
        self._store, self._keys = store, map(str, count())
        self.rows = defaultdict[str, dict[str, tuple[str, int]]](dict)  # a table's key, and a row in it

    def add(self, fingerprint: str, entries: Sequence[Entry], table: bytes) -> None:
        """Takes a table, as bytes, that has a row for each of some songs."""
        self._store.put(key := next(self._keys), table)
        self.rows[fingerprint] |= {entry.content: (key, row) for row, entry in enumerate(entries)}

    def copy(
        self, index: Index, block: int, entries: Sequence[Entry], fingerprints: Iterable[str | None]
    ) -> None:
        """Takes what an index has stored for a block, unless it is here already."""
        for fingerprint in filter(None, fingerprints):
            if index.has(fingerprint) and any(each.content not in self.rows[fingerprint] for each in entries):
                self.add(fingerprint, entries, index.table(fingerprint, block).to_bytes())

    def extract(
        self, features: Sequence[SongFeature], entries: Sequence[Entry], execution: Execution
    ) -> None:
        """Works out some features of some songs."""
        work = partial(_extract_as, [each.fingerprint for each in features], features)
        batches = chunks(entries)
        records = [[entry.record for entry in batch] for batch in batches]
        with execution.progress("Indexing", len(entries)) as advance, execution.mapper() as mapper:
            for batch, tables in zip(batches, mapper(work, records), strict=True):
                for feature, table in zip(features, tables, strict=True):
                    self.add(str(feature.fingerprint), batch, table)
                advance(len(batch))

    def table(self, fingerprint: str, entries: Sequence[Entry]) -> SongTable:
        """Gathers the rows of one or more songs."""
        places = [self.rows[fingerprint][entry.content] for entry in entries]
        tables = {key: SongTable.from_bytes(self._store.get(key) or b"") for key in dict(places)}
        starts = dict(zip(tables, accumulate(map(len, tables.values()), initial=0), strict=False))
        return SongTable.joined(list(tables.values())).take([starts[key] + row for key, row in places])


def _extract_as(
    fingerprints: list[str | None], features: Sequence[SongFeature], records: list[bytes]
) -> list[bytes]:
    """Extracts features in a worker, which must have the code and the models that their fingerprints name."""
    if [each.fingerprint for each in features] != fingerprints:
        raise HarmTraceError("a worker has another version of HarmTrace, or of the model")
    return extract(features, records)


class UpdatePlan:
    """What a request changes in an index as it is now. It holds only while other writers are kept out."""

    def __init__(self, path: Path, request: UpdateRequest, stage: Stage) -> None:
        self.path, self._stage = path, stage
        self.index = Index(path) if request.keeps_songs and holds_data(path) else None
        self.before = self.index.manifest if self.index is not None else Manifest()
        self._is_in_place = self.index is not None and self.index.file == self.index.target
        self._choose_features(request)
        self.changes: dict[int, Entry | None] = {}  # by position
        self.songs, self._loses_songs = Merged({}, [], [], []), False
        if request.added is not None or request.removed:
            self._merge_songs(request)
        self._gather_blocks()

    @property
    def is_needed(self) -> bool:
        """Whether the file has to be written at all."""
        return bool(self.changes) or set(self.features) != set(self.before.features) or not self._is_in_place

    def _choose_features(self, request: UpdateRequest) -> None:
        stored = self.before.features if request.keeps_features else ()
        wanted = [] if request.features is None else [*request.features, *map(built_in_feature, stored)]
        self.wanted = {each.fingerprint: each for each in wanted if each and each.fingerprint}
        self.features = [
            StoredFeature(each.kind, each.name, each.label, key) for key, each in self.wanted.items()
        ]
        labels = {(each.kind, each.label) for each in wanted if each}
        others = [
            each
            for each in stored
            if (each.kind, each.label) not in labels and each.fingerprint not in self.wanted
        ]
        # The code that made the others is not at hand, so they cannot be made for new songs.
        self.dropped = [] if request.added is None else sorted({each.label for each in others})
        self.features += others if request.added is None else []

    def _merge_songs(self, request: UpdateRequest) -> None:
        stored, end = self._songs_concerned(request)
        ids = dict(zip(stored, unique_ids([each.id for each in stored.values()]), strict=True))
        removed = set(request.removed)
        if absent := sorted(removed.difference(ids.values())):
            cause = f"nothing is changed, as no song has the id {listed(absent)}"
            raise HarmTraceError(cause, str(self.path))
        staying = {at: each for at, each in stored.items() if ids[at] not in removed}
        self.songs = merged(request.added or [], staying, request.replace)
        self.changes = {at: self.songs.kept.get(at) for at in stored if self.songs.kept.get(at) != stored[at]}
        self._loses_songs = bool(self.changes)
        self.changes |= enumerate(self.songs.added, end)

    def _songs_concerned(self, request: UpdateRequest) -> tuple[dict[int, Entry], int]:
        """Gives the stored songs that a request may affect, and the position after the index's last song."""
        if self.index is None:
            return {}, 0
        sought = [*(request.added or ()), *(Entry(id, "", [], b"") for id in request.removed)]
        with opened(self.index.file, self.path) as file:
            if self._is_in_place:
                keys = {key for entry in sought for key in lookup_keys(entry, request.replace)}
                return file.songs_with(keys), file.end()
            # A file that is rewritten anyway is rid of any copies and repeated ids.
            songs = {at: entry for block in self.index.blocks for at, entry in file.songs(block).items()}
            return songs, file.end()

    def _gather_blocks(self) -> None:
        """Finds the songs of each block that is to be written, and stages what is stored of them."""
        changed = defaultdict[int, dict[int, Entry | None]](dict)
        for position, entry in self.changes.items():
            changed[position // BLOCK][position] = entry
        self._changed = set(changed)
        stored = self.index.blocks if self.index is not None else []
        fingerprints = [each.fingerprint for each in self.features if each.fingerprint]
        self._new = set(fingerprints) - {each.fingerprint for each in self.before.features}
        self.blocks: dict[int, list[Entry]] = {}
        for block in sorted(self._changed.union(stored if self._new else ())):
            songs: dict[int, Entry] = {}
            if self.index is not None and block in stored:
                with opened(self.index.file, self.path) as file:
                    songs = file.songs(block)
                self._stage.copy(self.index, block, list(songs.values()), self._fingerprints_for(block))
            self.blocks[block] = [entry for _, entry in sorted((songs | changed[block]).items()) if entry]

    def _fingerprints_for(self, block: int) -> list[str]:
        """Gives the features whose tables are written for a block."""
        stored = (each.fingerprint for each in self.features if each.fingerprint)
        return [each for each in stored if block in self._changed or each in self._new]

    def missing(self) -> dict[tuple[SongFeature, ...], list[Entry]]:
        """Gives the songs that are still to be analysed or encoded, by the features that they lack."""
        found = defaultdict[tuple[str, ...], list[Entry]](list)
        for block, entries in self.blocks.items():
            fingerprints = self._fingerprints_for(block)
            for entry in entries:
                lacking = tuple(each for each in fingerprints if entry.content not in self._stage.rows[each])
                if lacking:
                    found[lacking].append(entry)
        return {tuple(self.wanted[each] for each in lacking): entries for lacking, entries in found.items()}

    def write(self) -> None:
        """Makes the changes, all or none."""
        with self._opened() as file:
            file.write(self.before, self.changes, self.features)
            for block, entries in self.blocks.items():
                for fingerprint in self._fingerprints_for(block):
                    table = self._stage.table(fingerprint, entries).to_bytes() if entries else b""
                    file.store.put(f"{fingerprint}/{block}", table)

    @contextmanager
    def _opened(self) -> Iterator[IndexFile]:
        """Opens the file itself, or a draft that takes its place."""
        target = writable(self.path)
        if not self._is_in_place or self._loses_songs or set(self.before.features) - set(self.features):
            detach_readers(target, self.index)
        if self._is_in_place:
            with opened(target, self.path, write=True) as file:
                yield file
            return
        with replacing(self.path) as draft:
            if self.index is not None:
                shutil.copyfile(self.index.file, draft)
            with opened(draft, self.path, write=True) as file:
                yield file
            # A killed writer may have left this, and SQLite would undo its changes in the new file.
            Path(f"{target}-journal").unlink(missing_ok=True)


def carry_out(path: Path, request: UpdateRequest, stage: Stage, execution: Execution) -> UpdatePlan:
    """Plans, does the slow work, and plans again, since another writer may have come between."""
    writable(path)
    while True:
        with turn_at(path):
            plan = UpdatePlan(path, request, stage)
            if not (missing := plan.missing()):
                if plan.is_needed:
                    plan.write()
                return plan
        del plan  # its index would count as a reader of the file
        for features, entries in missing.items():
            stage.extract(features, entries, execution)


def listed(names: Sequence[str | None]) -> str:
    """Gives the first few names, for a message."""
    more = f" and {len(names) - _LISTED:,} more" * (len(names) > _LISTED)
    return ", ".join(map(str, names[:_LISTED])) + more
