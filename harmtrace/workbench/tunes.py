"""From a request's text to its analysis, and from a song back to the address that opens it."""

from typing import NamedTuple
from urllib.parse import quote, urlencode

from attrs import evolve

from harmtrace.analysis import Analysis, analyse, as_key
from harmtrace.errors import HarmTraceError
from harmtrace.formats.sources import INLINE, ReadResult, readings_of, songs_of
from harmtrace.formats.text.writer import write_chart
from harmtrace.model import Model, load_model
from harmtrace.music import Key, Song
from harmtrace.music.melody import as_melody, notes_between
from harmtrace.music.metre import NEAR
from harmtrace.music.pins import FIELD, Pin, pins_in
from harmtrace.render.parts import INSTRUMENTS, Part, moved, part_for
from harmtrace.workbench.bench import Bench
from harmtrace.workbench.requests import MAX_CHORDS, Passage, Tune, View

# A tune with more characters, chords or pins than these is left to a slow worker.
_QUICK_SOURCE, _QUICK_CHORDS, _QUICK_PINS = 20_000, 300, 30


class Analysed(NamedTuple):
    """A tune's analysis, with the request's pins that it obeys, and the reason against each of the others."""

    analysis: Analysis
    pins: list[Pin]
    refused: dict[Pin, str]


def read(bench: Bench, tune: Tune, forgiving: bool = True) -> list[ReadResult]:
    """Reads a request's source. If it is `forgiving`, a chord that cannot be read is only a warning."""
    if len(tune.source) > _QUICK_SOURCE:
        bench.need_time()
    key = as_key(tune.key or None, load_model(bench.models.named(tune.model)))
    content = tune.source.encode() if forgiving else tune.source
    found = list(readings_of(content, key=key if isinstance(key, Key) else None))
    if not (isinstance(tune, View) and tune.melody):
        return found
    melody = as_melody(
        [*map(float, note[:3]), *note[3:]] for note in (n.split("*") for n in tune.melody.split("_"))
    )

    def sung(song: Song) -> Song:
        return song if song.melody else evolve(song, melody=notes_between(melody, 0, song.beats))

    return [
        each._replace(result=sung(each.result)) if isinstance(each.result, Song) else each for each in found
    ]


def first_song(bench: Bench, found: list[ReadResult]) -> Song:
    """Gives the first song that was read, unless it is too long. Without one, it raises the first error."""
    if not (songs := songs_of(found)):
        errors = (result for result, _, _ in found if isinstance(result, HarmTraceError))
        raise next(errors, HarmTraceError("there are no chords to read"))
    if (length := max(len(songs[0].chords), len(songs[0].bar_starts()))) > MAX_CHORDS:
        raise HarmTraceError(f"a tune may have {MAX_CHORDS:,} chords and as many bars here: use the command")
    if length > _QUICK_CHORDS:
        bench.need_time()
    return songs[0]


def pins_of(bench: Bench, tune: Tune) -> list[Pin]:
    """Reads a request's pins."""
    pins = pins_in(tune.pins if isinstance(tune.pins, str) else ",".join(tune.pins or ()))
    if len(pins) > _QUICK_PINS:
        bench.need_time()
    return pins


def analysed(bench: Bench, tune: Tune, song: Song | None = None) -> Analysed:
    """Analyses a request's tune. A pin that an edit has made impossible is set aside, and the rest hold."""
    song = song or first_song(bench, read(bench, tune))
    pins, refused = pins_of(bench, tune), dict[Pin, str]()
    while True:
        try:
            return Analysed(with_pins(song, tune.key, bench.models.named(tune.model), pins), pins, refused)
        except HarmTraceError as error:
            if not (pin := next((each for each in pins if error.place == f"pin {each}"), None)):
                raise
            pins.remove(pin)
            refused[pin] = error.cause


def with_pins(song: Song, key: str | None, model: Model | None, pins: list[Pin]) -> Analysis:
    """Analyses a song with these pins after its own. The analysis's song keeps them all, to be saved."""
    if pins:
        song = evolve(song, extra={**song.extra, FIELD: listed([*pins_in(song.extra.get(FIELD, "")), *pins])})
    return analyse(song, key or None, model)


def listed(pins: list[Pin]) -> str:
    """Writes pins as one text."""
    return ", ".join(map(str, pins))


def part_in(view: View, analysis: Analysis) -> Part:
    """Gives an analysis as the view shows it: transposed, and for an instrument."""
    analysis = moved(analysis, view.transpose)
    return part_for(analysis, view.part) if view.part else Part(analysis)


def shift_in(view: View, song: Song) -> int:
    """Gives the semitones from the source up to what the view shows."""
    return view.transpose + (song.capo + INSTRUMENTS[view.part] if view.part else 0)


def chords_of(passage: Passage, song: Song) -> range:
    """Gives the indices of a passage's chords, and refuses those that the song lacks."""
    if not passage.first <= passage.last < len(song.chords):
        raise HarmTraceError(f"the tune has no chords {passage.first} to {passage.last}")
    return range(passage.first, passage.last + 1)


def bars_of(chords: range, song: Song) -> tuple[int, int]:
    """Gives the first and the last bar in which some chords sound."""
    starts, end = song.chord_bars(), song.onsets()[chords[-1]] + song.chords[chords[-1]].beats
    return starts[chords[0]], max(song.metre.bar_at(end - NEAR), starts[chords[-1]])


def address_of(song: Song, bars: tuple[int, int] | None = None) -> str:
    """Gives the end of the address at which the editor has this song, with some of its bars picked."""
    extra = {name: value for name, value in song.extra.items() if name != FIELD}
    plain = evolve(
        song, id=None, work=None, title=song.title or (song.id != INLINE and song.id) or None, extra=extra
    )
    fields = {
        "source": write_chart(plain).removeprefix("Title =\n"),
        "melody": "_".join(
            f"{n.pitch}*{n.start:.9g}*{n.length:.9g}*{n.spelling or ''}".rstrip("*") for n in song.melody
        ),
        "pins": song.extra.get(FIELD),
        "bars": bars and "{}-{}".format(*bars),
    }
    return "#" + urlencode(
        {name: value for name, value in fields.items() if value}, safe="*", quote_via=quote
    )
