"""A first pass for very large corpora, which estimates `cover` in under half of its time."""

from functools import reduce
from typing import ClassVar

import numpy as np

from harmtrace._ext.align import Aligner
from harmtrace.measures.cover.layout import unpack
from harmtrace.measures.cover.measure import Cover
from harmtrace.measures.cover.outline import TUNE
from harmtrace.measures.cover.variants import Floats, Outlines, Variant, pairing, shares, weighted_alike
from harmtrace.measures.encoding import Encoded
from harmtrace.measures.measure import Scorer, Scores

# Other keys are tried only between the songs' second forms, where an alignment has a quarter of the cells.
_GROUPS = weighted_alike(
    [
        Variant(0),
        Variant(0, True, False),
        Variant(0, False, True),
        *(Variant(semitones, True, True) for semitones in range(12)),
    ]
)
_NEARLY_ALL = 24  # a power, which leaves little of a share that is not close to 1


class RoughCover(Cover):
    """Scores the codes of `Cover` with the same kernel, but in fewer variants and by outlines alone."""

    name: ClassVar[str] = "cover, roughly"

    def scorer(self, queries: Encoded, targets: Encoded) -> Scorer:
        """Prepares to estimate the score of every query against every target."""
        aligner, rows, columns = self.aligner(), unpack(queries), targets.derived(unpack, unpack)
        if (rows.outlines.lengths < TUNE).any():  # A passage is so short that an estimate would save nothing.
            return Cover(weights=self.weights).scorer(queries, targets)

        def run() -> Scores:
            share = np.minimum(self.best_shares(aligner, rows.outlines, columns.outlines), 1)
            # The exact score is high where one tune holds all of another, however much longer it is.
            ratio = np.abs(np.log(columns.outlines.sizes[0] / rows.outlines.sizes[0, :, None]))
            held = share * np.exp(self.weights.longer * ratio) * pairing(rows.outlines, columns.outlines)[0]
            return np.asarray(np.maximum(self.judged(share, rows, columns, np.zeros(1)), held**_NEARLY_ALL))

        return Scorer(run, aligner.cancel)

    def best_shares(self, aligner: Aligner, queries: Outlines, targets: Outlines) -> Floats:
        """Estimates the share of the possible points that each pair earns."""
        *in_one_key, elsewhere = shares(aligner, queries, targets, _GROUPS, self.weights)
        # Those second forms stand for the first ones, and so pay nothing for their note values.
        return reduce(np.maximum, in_one_key, elsewhere / self.weights.tunes.other_tempo**2)
