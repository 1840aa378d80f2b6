"""Analysing a few dozen songs a step at a time, which keeps each step's code in the processor's caches."""

from collections.abc import Sequence

from harmtrace.analysis.analysis import Analysis
from harmtrace.analysis.analyst import Analyst
from harmtrace.analysis.home import KeyLike
from harmtrace.analysis.parsing import default_model
from harmtrace.analysis.pins import given_pins
from harmtrace.analysis.sharing import work_on
from harmtrace.model import ModelLike, load_model
from harmtrace.music import Song

_HEARD_FIRST = ("metre", "spans", "local_scores")


def analyse_together(songs: Sequence[Song], key: KeyLike = None, model: ModelLike = None) -> list[Analysis]:
    """What `analyse` gives for each, about a fifth sooner."""
    works, chosen = list(map(work_on, songs)), None if model is None else load_model(model)
    for name in _HEARD_FIRST:
        for work in works:
            getattr(work.finder, name)
    analysts = [
        Analyst(song, default_model(finder) if chosen is None else chosen, key, finder, cheapest)
        for song, (finder, cheapest) in zip(songs, works, strict=True)
    ]
    return [next(analyst.readings(given_pins(analyst.song, None))) for analyst in analysts]
