"""The layout of a song's codes: a header, its outline in two forms, and its symbols as played."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmtrace.measures.cover.excerpt import Played
from harmtrace.measures.cover.variants import Floats, Outlines
from harmtrace.measures.encoding import Codes, Encoded

HEADER = 8  # the lengths and the sizes of the two forms, the rarity, and `identity`, `varied` and `variety`
UNIT = 10_000  # of a share


class Unpacked(NamedTuple):
    """The parts of many songs' codes, with a value of each header field for each song."""

    outlines: Outlines
    played: Played
    rarities: Floats
    identities: Floats
    varied: Floats
    varieties: Floats


def packed(headers: NDArray[np.int32], outlines: Outlines, played: Sequence[Codes]) -> Encoded:
    """Joins each song's header, outlines and played symbols into its codes."""
    songs = zip(headers, played, outlines.starts.T.tolist(), outlines.stops.T.tolist(), strict=True)
    return Encoded.of(
        np.concatenate(
            [header, *(outlines.codes[start:stop] for start, stop in zip(*spans, strict=True)), last]
        )
        for header, last, *spans in songs
    )


def unpack(songs: Encoded) -> Unpacked:
    """Reads the headers, and leaves the symbols where they are."""
    firsts = songs.starts[:-1]
    headers = songs.codes[firsts[:, None] + np.arange(HEADER)].T.astype(np.float64, order="C")
    rarities, identities, varied, varieties = headers[4:]
    bounds = np.vstack([firsts + HEADER, headers[:2].astype(np.int64)]).cumsum(axis=0)
    return Unpacked(
        Outlines(songs.codes, bounds[:2], bounds[1:], headers[2:4]),
        Played(songs.codes, bounds[2], songs.starts[1:]),
        rarities / UNIT,
        identities,
        varied / UNIT,
        varieties,
    )
