"""Where the tables of a feature come from: an index, the cache, or else the songs themselves."""

import os
import warnings
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from hashlib import blake2b, sha256
from itertools import islice, pairwise
from operator import attrgetter
from pathlib import Path

import numpy as np
from attrs import fields_dict

from harmtrace import cache
from harmtrace.errors import HarmTraceError
from harmtrace.formats import HarmTraceWarning
from harmtrace.measures import Encoded, Measure
from harmtrace.music import Song
from harmtrace.retrieval.execution import Execution, chunks
from harmtrace.retrieval.features import Encoding, SongFeature, built_in_feature
from harmtrace.retrieval.index import Index
from harmtrace.retrieval.index_file import MALFORMED
from harmtrace.retrieval.parts import CorpusPart
from harmtrace.retrieval.table import SongTable

FEWEST, USUAL = 32, 512  # songs in an entry of the cache
UNSCORABLE = (ValueError, LookupError, ArithmeticError)  # what a measure raises on codes that it never made

_CODES_PER_SONG = 512  # more than most corpora need
_BESIDE_CHORDS = attrgetter(*(name for name in fields_dict(Song) if name not in ("chords", "key")))


def tables_of(part: CorpusPart, feature: SongFeature, execution: Execution) -> Iterator[SongTable]:
    """Gives tables that have, one after the other, a row for each song of a part of a corpus."""
    if not isinstance(part, Index):
        return _cached_or_new(part, feature, execution)
    index = part if part.has(feature.fingerprint) else _refreshed(part, feature, execution)
    if index is not None and feature.fingerprint:
        return (index.table(feature.fingerprint, block) for block in index.blocks)
    records = [entry.record for block in part.blocks for entry in part.entries(block)]
    return _cached_or_new(records, feature, execution)


def codes_of(parts: Sequence[CorpusPart], measure: Measure, execution: Execution) -> Encoded:
    """Gives the codes of all the songs, end to end."""
    feature = Encoding(measure)
    # One large array is much quicker to fill than many small ones, and room that stays unused costs nothing.
    codes, end = np.empty(_CODES_PER_SONG * sum(map(len, parts)), np.int32), 0
    lengths = [np.zeros(1, np.int64)]
    for part in parts:
        for table in tables_of(part, feature, execution):
            with blaming(part, feature):
                column = table["codes"]
            start, end = end, end + len(column.values)
            if end > len(codes):
                codes = np.concatenate([codes[:start], np.empty(end, np.int32)])
            codes[start:end] = column.values
            lengths.append(column.lengths)
    return Encoded(codes[:end], np.concatenate(lengths).cumsum())


@contextmanager
def blaming(part: CorpusPart, feature: SongFeature) -> Iterator[None]:
    """Reports a failure as damage, if the tables came from an index. A checksum can be forged."""
    try:
        yield
    except (*UNSCORABLE, *MALFORMED, AttributeError, HarmTraceError):
        if not (isinstance(part, Index) and part.has(feature.fingerprint)):
            raise
        cause = f"the index is damaged: its {feature.kind} for {feature.name} are not valid"
        remedy = "index its sources again, or get its songs out with `harmtrace convert`"
        raise part.error(f"{cause}; {remedy}") from None


def _refreshed(index: Index, feature: SongFeature, execution: Execution) -> Index | None:
    """Gives the index with a stale feature brought up to date, if it has one and its file can be written."""
    name = feature.kind, feature.label
    stale = (built_in_feature(each) for each in index.manifest.features if (each.kind, each.label) == name)
    # A model of the user's may have a built-in one's name, and must not take its place.
    if not feature.fingerprint or all(each and each.fingerprint != feature.fingerprint for each in stale):
        return None
    from harmtrace.retrieval.index_writer import refresh_index  # which few searches need

    def reopened() -> Index | None:
        now = Index(index.target)
        return now if now.manifest.blocks == index.manifest.blocks else None  # or it has other songs by now

    with suppress(OSError, HarmTraceError):  # the songs still give the right answer
        if _may_write(index.target) and _may_write(index.target.parent) and reopened():
            if refresh_index(index.target, feature, execution):
                message = f"{index.path}: it was out of date, and is now up to date"
                warnings.warn(message, HarmTraceWarning, stacklevel=2)
            return reopened()
    return None


def _may_write(path: Path) -> bool:
    """The mode counts for root too, whom the system would let write anything."""
    return os.access(path, os.W_OK) and bool(path.stat().st_mode & 0o222)


def _cached_or_new(
    songs: Sequence[Song | bytes], feature: SongFeature, execution: Execution
) -> Iterator[SongTable]:
    """Gives a table for each run of songs, or of their records."""
    from harmtrace.retrieval.extraction import extract  # with the analyser, which stored tables do without

    keys: dict[range, str | None]
    if len(songs) >= FEWEST and cache.is_on() and feature.may_be_cached and feature.fingerprint:
        digests = list(map(_digest, songs))
        keys = {
            run: feature.fingerprint + sha256(b"".join(digests[run.start : run.stop])).hexdigest()
            for run in _runs(digests)
        }
    else:
        keys = dict.fromkeys(range(len(songs))[at : at + USUAL] for at in range(0, len(songs), USUAL))
    found = {run: key and cache.load(feature.kind, key) for run, key in keys.items()}
    batches = {run: chunks(songs[run.start : run.stop]) for run, entry in found.items() if not entry}
    work, missing = partial(extract, [feature]), [batch for run in batches.values() for batch in run]
    made = (SongTable.from_bytes(data) for [data] in execution.map(work, missing))
    with execution.progress(feature.task, sum(map(len, batches))) as advance:
        for run, key in keys.items():
            if entry := found.pop(run):
                yield SongTable.from_bytes(entry)
                continue
            table = SongTable.joined(list(islice(made, len(batches[run]))))
            if key:
                cache.store(feature.kind, key, table.to_bytes())
            advance(len(run))
            yield table
        next(made, None)  # which lets a pool of workers end


def _digest(song: Song | bytes) -> bytes:
    if isinstance(song, Song):
        labels = " ".join([event.chord.harte for event in song.chords])
        beats = array("d", [event.beats for event in song.chords])
        song = f"{song.key} {_BESIDE_CHORDS(song)!a} {labels}".encode() + beats
    return blake2b(song, digest_size=16).digest()


def _runs(digests: Sequence[bytes]) -> list[range]:
    """Lets the songs themselves say where a run starts, so that an edit or a new song spoils only one."""
    starts = [0]
    for at, digest in enumerate(digests):
        if at - starts[-1] >= FEWEST and int.from_bytes(digest) % USUAL == 0:
            starts.append(at)
    return [range(start, stop) for start, stop in pairwise([*starts, len(digests)])]
