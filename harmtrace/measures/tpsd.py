"""The Tonal Pitch Step Distance: how far each beat lies from the tonic, compared as two step functions."""

from functools import lru_cache
from typing import ClassVar

import numpy as np

from harmtrace._ext.area import Slider
from harmtrace.keys import stated_key
from harmtrace.measures.beats import per_beat, positions
from harmtrace.measures.comparison import Comparison, Step
from harmtrace.measures.encoding import Codes, Encoded
from harmtrace.measures.measure import Measure, Scorer, Scores
from harmtrace.music import Chord, Key, Song

_OUTSIDE_THE_KEY = 3  # steps


class Tpsd(Measure):
    """The score is 1 / (1 + distance), where the distance is the least area between the songs, per beat."""

    name: ClassVar[str] = "tpsd"
    symmetric: ClassVar[bool] = True

    def encode(self, song: Song) -> Codes:
        """Gives each beat its chord's distance from the tonic."""
        key = stated_key(song)
        return per_beat(
            song, [height(e.chord, key) if isinstance(e.chord, Chord) else None for e in song.chords]
        )

    def scorer(self, queries: Encoded, targets: Encoded) -> Scorer:
        """Prepares to slide the shorter song of each pair along the longer."""
        slider = Slider()

        def run() -> Scores:
            areas = slider.areas((queries.codes, queries.starts), (targets.codes, targets.starts))
            doubled_beats = 2 * np.minimum.outer(np.diff(queries.starts), np.diff(targets.starts))
            scores: Scores = doubled_beats / np.maximum(doubled_beats + areas, 1)
            return scores

        return Scorer(run, slider.cancel)

    def compare(self, a: Song, b: Song) -> Comparison:
        """Pairs the beats of two songs at the shift where they fit best."""
        query, target = self.encode(a), self.encode(b)
        in_a, in_b = positions(a), positions(b)
        shift, beats = Slider().shift(query, target), range(min(len(query), len(target)))
        if len(query) <= len(target):
            pairs = [(beat, (beat + shift) % len(target)) for beat in beats]
        else:
            pairs = [((beat + shift) % len(query), beat) for beat in beats]
        steps = (Step(in_a[i], in_b[j], 1 - abs(int(query[i] - target[j]))) for i, j in pairs)
        score = self.scorer(Encoded.of([query]), Encoded.of([target])).run().item()
        return Comparison.of(a, b, score, steps, stated_key(b).tonic.pc - stated_key(a).tonic.pc)


def height(chord: Chord, key: Key) -> int:
    """Gives twice Lerdahl's distance from the chord to the tonic triad, which is a whole number."""
    return _height((chord.root.pc - key.tonic.pc) % 12, chord.semitones, key.plain.steps)


@lru_cache(maxsize=4096)
def _height(root: int, semitones: frozenset[int], scale: tuple[int, ...]) -> int:
    circle = [scale[4 * fifths % 7] for fifths in range(7)]
    steps = min(circle.index(root), 7 - circle.index(root)) if root in circle else _OUTSIDE_THE_KEY
    fifth = next((size for size in (7, 6, 8) if size in semitones), 7)
    fifths = {root, (root + fifth) % 12}
    tones = fifths | {(root + size) % 12 for size in semitones}
    levels = ({root}, {0}), (fifths, {0, 7}), (tones, {*scale[:5:2]}), (tones | {*circle}, {*circle})
    return 2 * steps + sum(len(chord ^ tonic) for chord, tonic in levels)
