"""Checks generated pieces of each model and form.

python -m benchmarks.generation
"""

from random import Random
from time import process_time

import harmtrace as ht
from harmtrace.compose.forms import FORMS
from harmtrace.compose.soundness import is_sound
from harmtrace.model.loader import BUILT_IN

PIECES = 12
UNREADABLE = {"Fb", "Cb", "E#", "B#"}


def is_readable(song: ht.Song) -> bool:
    roots = (event.chord.root for event in song.chords if isinstance(event.chord, ht.Chord))
    return all(abs(root.alter) < 2 and str(root) not in UNREADABLE for root in roots)


def main() -> None:
    keys = ("C", "Cm", "Eb", "F#m", "Db", "Gm")
    for model in BUILT_IN:
        for form, bars in ((None, 16), *FORMS.items()):
            random, start = Random(0), process_time()
            songs = [
                ht.generate(keys[at % len(keys)], model, None, random, form=form) for at in range(PIECES)
            ]
            seconds = (process_time() - start) / PIECES
            print(
                f"{model}, {form or 'no form'}: of {PIECES},"
                f" {sum(is_sound(ht.analyse(song, song.key, model)) for song in songs)} are fully explained,"
                f" {sum(song.beats == 4 * bars for song in songs)} have {bars} bars,"
                f" {sum(map(is_readable, songs))} are readably spelt,"
                f" {len({song.chords for song in songs})} differ; {seconds:.2f} s each"
            )


if __name__ == "__main__":
    main()
