"""The summaries of a corpus's songs: from its indexes where they are up to date, or else analysed now."""

import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from weakref import WeakKeyDictionary

from harmtrace.formats import HarmTraceWarning
from harmtrace.formats.notices import Notice, summed_up
from harmtrace.generic import Node
from harmtrace.model import Model, ModelLike
from harmtrace.model.loader import as_it_is_now
from harmtrace.music import Song
from harmtrace.retrieval.corpus import Corpus
from harmtrace.retrieval.execution import Execution
from harmtrace.retrieval.index import Index
from harmtrace.retrieval.keeping import kept_map
from harmtrace.retrieval.summarising import fingerprint_for, label_for, models_for, summarise, summary_key
from harmtrace.retrieval.summary import Summary

# So that a second question to a corpus analyses nothing. Nor does it need the cache.
_ANALYSED: WeakKeyDictionary[Corpus, dict[tuple[int, tuple[Model, ...], str], list[bytes]]] = (
    WeakKeyDictionary()
)


def summaries(
    corpus: Corpus, model: ModelLike, execution: Execution, rule: type[Node] | None = None
) -> Iterator[tuple[int, str | None, Summary]]:
    """Each with its song's position and id. A song that cannot be analysed is left out, with a warning."""
    model = as_it_is_now(model)
    if rule:
        found: Iterable[Summary] = (
            Summary(each) for part in corpus.parts for each in _analysed(part, model, execution, rule)
        )
    else:
        found = _stored_or_new(corpus, model, execution)
    left_out = []
    for at, (id, summary) in enumerate(zip(corpus.ids, found, strict=True)):
        if summary.fault:
            left_out.append(Notice(id or f"song {at + 1}", f"left out: {summary.fault}"))
        else:
            yield at, id, summary
    for line in summed_up(left_out):
        warnings.warn(line, HarmTraceWarning, stacklevel=3)


def _stored_or_new(corpus: Corpus, model: ModelLike, execution: Execution) -> Iterator[Summary]:
    fingerprint, kept = fingerprint_for(model), _ANALYSED.setdefault(corpus, {})
    for at, part in enumerate(corpus.parts):
        if isinstance(part, Index) and (stored := part.summaries(fingerprint)) is not None:
            yield from stored
            continue
        # The fingerprint alone may miss an edit to the code of a chord class.
        if (key := (at, models_for(model), fingerprint)) not in kept:
            if isinstance(part, Index) and label_for(model) in part.models:
                warnings.warn(_out_of_date(part, model), HarmTraceWarning, stacklevel=4)
            kept[key] = _analysed(part, model, execution)
        yield from map(Summary, kept[key])


def _analysed(
    songs: list[Song] | Index, model: ModelLike, execution: Execution, rule: type[Node] | None = None
) -> list[bytes]:
    found, work = [], partial(summarise, model=model, rule=rule)
    with execution.progress("Analysing", len(songs)) as advance:
        for run in kept_map("analyses", lambda: None if rule else summary_key(model), work, songs, execution):
            found += run
            advance(len(run))
    return found


def _out_of_date(index: Index, model: ModelLike) -> str:
    remedy = f"harmtrace index --add -o {index.path}" + " with the same --model" * (model is not None)
    return f"{index.path}: its analyses are out of date, and are not used; store new ones with: {remedy}"
