"""What is made of each song, kept in the cache so that no corpus is analysed twice."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from hashlib import blake2b
from itertools import accumulate, islice, pairwise
from operator import attrgetter

from attrs import fields_dict

from harmtrace import cache
from harmtrace.music import Song
from harmtrace.retrieval.execution import Execution

FEWEST = 32  # songs that are worth an entry
_USUAL = 512  # songs in an entry
_BESIDE_CHORDS = attrgetter(*(name for name in fields_dict(Song) if name not in ("chords", "key")))


def kept_map(
    kind: str,
    method: Callable[[], str | None],
    work: Callable[[Song], bytes],
    songs: Sequence[Song],
    execution: Execution,
) -> Iterator[bytes]:
    """`work` for each song. `method` names all else that it depends on, or gives None if nothing can."""
    if len(songs) < FEWEST or not cache.is_on() or (name := method()) is None:
        yield from execution.map(work, songs)
        return
    digests = list(map(_digest, songs))
    runs = [(run, name + b"".join(digests[run]).hex()) for run in _runs(digests)]
    entries = [cache.load(kind, key) for _, key in runs]
    missing = [
        song for (run, _), entry in zip(runs, entries, strict=True) if not entry for song in songs[run]
    ]
    made = iter(execution.map(work, missing) if missing else ())
    for (run, key), entry in zip(runs, entries, strict=True):
        if entry:
            yield from _split(entry, run.stop - run.start)
        else:
            results = list(islice(made, run.stop - run.start))
            cache.store(kind, key, b"".join([array("q", map(len, results)), *results]))
            yield from results


def _digest(song: Song) -> bytes:
    digest = blake2b(ascii((str(song.key), _BESIDE_CHORDS(song))).encode(), digest_size=16)
    digest.update(" ".join([event.chord.harte for event in song.chords]).encode())
    digest.update(array("d", [event.beats for event in song.chords]))
    return digest.digest()


def _runs(digests: Sequence[bytes]) -> list[slice]:
    """The songs themselves say where a run starts, so that an edit or one song more spoils only its own."""
    starts = [0]
    for at, digest in enumerate(digests):
        if at - starts[-1] >= FEWEST and int.from_bytes(digest) % _USUAL == 0:
            starts.append(at)
    return [slice(start, stop) for start, stop in pairwise([*starts, len(digests)])]


def _split(entry: bytes, count: int) -> Iterator[bytes]:
    """It holds each result's size, and then the results."""
    head = count * array("q").itemsize
    return (entry[start:stop] for start, stop in pairwise(accumulate(array("q", entry[:head]), initial=head)))
