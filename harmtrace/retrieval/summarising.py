"""From a song to its summary, and the fingerprint that tells whether a stored one still holds."""

from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache
from hashlib import sha256
from itertools import groupby

import harmtrace
from harmtrace import cache
from harmtrace.analysis import Analysis, AnnotatedChord, analyse_together
from harmtrace.errors import HarmTraceError
from harmtrace.generic import Node
from harmtrace.model import JAZZ, POP, Model, ModelLike, devices_of, key_weights, load_model, name_of
from harmtrace.model.digest import cache_key, digest
from harmtrace.model.loader import is_built_in
from harmtrace.model.numeral_terms import templates
from harmtrace.music import Song
from harmtrace.music.metre import TOLERANCE
from harmtrace.music.sections import Passage, sections_of
from harmtrace.retrieval.summary import BOUNDARIES, SILENCE, Chart, Field, Steps, Summary, Use

# Raise it when a change of code, and not of rules, costs or weights, alters analyses or their summaries.
REVISION = 3
BY_THE_CHORDS = "default"  # the label of summaries for which no model was given

_PHRASE, _CADENCE = 4, 2  # bars; a section's cadence often leaves its last bar to a turnaround


def summarise(songs: Sequence[Song], model: ModelLike, rule: type[Node] | None = None) -> list[bytes]:
    """Packed. With a `rule`, its nodes take the place of the devices."""
    try:
        analyses = analyse_together(songs, None, model)
    except HarmTraceError as error:
        if len(songs) == 1:
            return [Summary.pack({}, Steps(), Chart(), [], str(error))]
        return [packed for song in songs for packed in summarise([song], model, rule)]
    steps = list(map(_steps, analyses))
    uses = [_nodes(each, rule) if rule else _devices(each) for each in analyses]
    charts = [_chart(song, firsts) for song, (_, firsts) in zip(songs, steps, strict=True)]
    return list(map(Summary.pack, map(_fields, analyses), (own for own, _ in steps), charts, uses))


def _steps(analysis: Analysis) -> tuple[Steps, list[int]]:
    """With each step's first chord."""
    chords = analysis.chords
    labels = list(map(_label, chords))
    sounding = (at for at, chord in enumerate(chords) if chord.label != SILENCE.harte)
    firsts = [next(run) for _, run in groupby(sounding, lambda at: (labels[at], chords[at].key))]
    areas = groupby(enumerate(firsts), lambda step: chords[step[1]].key)
    steps = Steps(
        [labels[at] for at in firsts],
        [(next(own)[0], local.tonic.pc, str(local)) for local, own in areas],
    )
    return steps, firsts


def _chart(song: Song, firsts: Sequence[int]) -> Chart:
    labels, symbols = [each.chord.harte for each in song.chords], [each.chord.symbol for each in song.chords]
    bars = song.chord_bars()
    marks, sections = _form(song, bars, sections_of(song)) if song.chords else ([], [])
    return Chart(labels, symbols, bars, marks, firsts, sections)


def _label(chord: AnnotatedChord) -> str:
    shown = chord.bass and chord.shown_numeral
    return f"{chord.numeral or ''}\t{chord.also or ''}\t{chord.bass or ''}\t{shown or ''}"


def _devices(analysis: Analysis) -> list[Use]:
    return [
        (each.name, each.rule.__name__, each.first, each.last, str(each.key)) for each in analysis.devices()
    ]


def _nodes(analysis: Analysis, rule: type[Node]) -> list[Use]:
    found = (
        (name_of(rule), rule.__name__, each.first, each.last, str(each.key))
        for each in analysis.nodes()
        if isinstance(each.node, rule) and each.first is not None and each.last is not None
    )
    return list(dict.fromkeys(found))


def _fields(analysis: Analysis) -> dict[str, Field]:
    song, key = analysis.song, analysis.key
    fields: dict[str, Field] = {"title": song.title, "work": song.work, "beats_per_bar": song.beats_per_bar}
    fields |= {"home": str(key), "mode": key.name.partition(" ")[2], "model": analysis.model}
    for name, value in song.extra.items():
        if isinstance(value, list | tuple) and value and all(isinstance(each, str) for each in value):
            value = ", ".join(value)
        if isinstance(value, str | int | float):
            fields[f"stated_{name}" if name in fields else str(name)] = value
    return fields


def _form(
    song: Song, bars: Sequence[int], sections: Sequence[Passage]
) -> tuple[list[int], list[tuple[int, str]]]:
    """By when a chord sounds, so it is all one whether a chart holds it or writes it again."""
    metre = song.metre
    opens, closes = [0] * (len(metre.starts) + 2), [0] * (len(metre.starts) + 2)
    phrase_start, phrase_end, section_start, section_end = (1 << at for at in range(len(BOUNDARIES)))
    for _, first, last in sections:
        for bar in range(first, last + 1, _PHRASE):
            opens[bar] = phrase_start | section_start * (bar == first)
            closes[min(bar + _PHRASE - 1, last)] = phrase_end
        for bar in range(max(last - _CADENCE + 1, first), last + 1):
            closes[bar] = phrase_end | section_end
    marks, starts = [], []
    waiting, unopened = list(reversed(sections)), 1
    for at, (first, onset, event) in enumerate(zip(bars, song.onsets(), song.chords, strict=True)):
        last, own = bisect_right(metre.starts, onset + event.beats - TOLERANCE, first), 0
        if event.chord.harte != SILENCE.harte:  # a bar is opened by the first chord that sounds in it
            for bar in range(first, last + 1):
                own |= closes[bar] | opens[bar] * (bar >= unopened)
            unopened = last + 1
        marks.append(own)
        while waiting and waiting[-1].first <= last:
            starts.append((at, waiting.pop().name))
    return marks, starts


def models_for(model: ModelLike) -> tuple[Model, ...]:
    """Those that `analyse` may use."""
    return (JAZZ, POP) if model is None else (load_model(model),)


def label_for(model: ModelLike) -> str:
    return BY_THE_CHORDS if model is None else load_model(model).name


def fingerprint_for(model: ModelLike) -> str:
    """Changes with all that decides a summary. It parses nothing, as `find` would have to wait for that."""
    models = [(each.name, _digest(each)) for each in models_for(model)]
    return sha256(
        f"{harmtrace.__version__} {REVISION} {models}".encode() + key_weights.FILE.read_bytes()
    ).hexdigest()


def summary_key(model: ModelLike) -> str | None:
    """What the cache knows the summaries by."""
    keys = list(map(cache_key, models_for(model)))
    return f"{keys} {fingerprint_for(model)}" if all(keys) else None


@lru_cache(maxsize=8)
def _digest(model: Model) -> str:
    """What decides the trees, and then what is said of them."""

    def describe() -> bytes:
        names = [[name_of(device) for device in devices_of(rule)] for rule in model.rules]
        return f"{digest(model)} {names} {templates(model)} {model.plain_first}".encode()

    return cache.kept("model", model.name if is_built_in(model) else None, describe).decode()
