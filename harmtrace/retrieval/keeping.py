"""What is made of each song, kept in the cache so that no corpus is analysed twice."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b, sha256
from itertools import accumulate, groupby, islice, pairwise
from operator import attrgetter
from typing import TypeAlias

from attrs import fields_dict

from harmtrace import cache
from harmtrace.music import Song
from harmtrace.retrieval.execution import Execution
from harmtrace.retrieval.index import Index

Work: TypeAlias = Callable[[Sequence[Song]], list[bytes]]  # a result for each song

BATCH_SONGS = 4_096  # about as many are held at once while an index is written or worked through
FEWEST = 32  # songs that are worth an entry
_USUAL = 512  # songs in an entry
_BESIDE_CHORDS = attrgetter(*(name for name in fields_dict(Song) if name not in ("chords", "key")))


def kept_map(
    kind: str, method: Callable[[], str | None], work: Work, songs: list[Song] | Index, execution: Execution
) -> Iterator[list[bytes]]:
    """The results, a run at a time. `method` names all else that they depend on, if anything can."""
    name = method() if len(songs) >= FEWEST and cache.is_on() else None
    runs: list[tuple[range, str | None]]
    if name is None:
        runs = [(range(len(songs))[at : at + _USUAL], None) for at in range(0, len(songs), _USUAL)]
    else:
        digests = list(map(_hashed, songs.records()) if isinstance(songs, Index) else map(_digest, songs))
        runs = [
            (run, name + sha256(b"".join(digests[run.start : run.stop])).hexdigest())
            for run in _runs(digests)
        ]
    for _, batch in groupby(runs, lambda each: each[0].start // BATCH_SONGS):
        entries = [(run, key, key and cache.load(kind, key)) for run, key in batch]
        made = execution.each(work, [songs[at] for run, _, entry in entries if not entry for at in run])
        for run, key, entry in entries:
            results = _split(entry, len(run)) if entry else list(islice(made, len(run)))
            if key and not entry:
                cache.store(kind, key, b"".join([array("q", map(len, results)), *results]))
            yield results


def _digest(song: Song) -> bytes:
    labels = " ".join([event.chord.harte for event in song.chords])
    text = f"{song.key} {_BESIDE_CHORDS(song)!a} {labels}".encode()
    return _hashed(text + array("d", [event.beats for event in song.chords]))


def _hashed(content: bytes) -> bytes:
    return blake2b(content, digest_size=16).digest()


def _runs(digests: Sequence[bytes]) -> list[range]:
    """The songs themselves say where a run starts, so that an edit or one song more spoils only its own."""
    starts = [0]
    for at, digest in enumerate(digests):
        if at - starts[-1] >= FEWEST and int.from_bytes(digest) % _USUAL == 0:
            starts.append(at)
    return [range(start, stop) for start, stop in pairwise([*starts, len(digests)])]


def _split(entry: bytes, count: int) -> list[bytes]:
    """It holds each result's size, and then the results."""
    head = count * array("q").itemsize
    return [entry[start:stop] for start, stop in pairwise(accumulate(array("q", entry[:head]), initial=head))]
