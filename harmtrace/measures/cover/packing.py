"""A song's codes: a header, and then its symbols as written and in its other form."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harmtrace.measures.cover.matching import Floats, Outlines
from harmtrace.measures.encoding import Encoded

HEADER = 7  # the first form's length, two sizes, the rarity, and `identity`, `varied` and `detail`
UNIT = 10_000  # of a share


class Unpacked(NamedTuple):
    outlines: Outlines
    rarities: Floats
    identities: Floats
    varied: Floats
    details: Floats


def packed(headers: NDArray[np.int32], outlines: Outlines) -> Encoded:
    songs = zip(headers, outlines.starts.T.tolist(), outlines.stops.T.tolist(), strict=True)
    return Encoded.of(
        np.concatenate([header, *(outlines.codes[start:stop] for start, stop in zip(*spans, strict=True))])
        for header, *spans in songs
    )


def unpack(songs: Encoded) -> Unpacked:
    """Reads the headers, and leaves the symbols where they are."""
    firsts = songs.starts[:-1]
    headers = songs.codes[firsts[:, None] + np.arange(HEADER)].T.astype(np.float64, order="C")
    written, _, _, rarities, identities, varied, details = headers
    bounds = np.stack([firsts + HEADER, firsts + HEADER + written.astype(np.int64), songs.starts[1:]])
    return Unpacked(
        Outlines(songs.codes, bounds[:2], bounds[1:], headers[1:3]),
        rarities / UNIT,
        identities,
        varied / UNIT,
        details / UNIT,
    )
