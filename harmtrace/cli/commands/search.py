"""The command `harmtrace search`."""

import json
from typing import Annotated, Literal

import attrs
import click

from harmtrace.cli.corpus_options import (
    CorporaOrExamples,
    MeasureName,
    Scheduler,
    answer,
    corpus_name,
    execution,
    measures_named,
    read_corpus,
)
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.options import Jobs, ModelName, Output, usage
from harmtrace.cli.outputs import pen_for, text_output
from harmtrace.cli.parameters import argument, option
from harmtrace.cli.selection import SelectionOptions
from harmtrace.cli.suffixes import chosen_format
from harmtrace.measures import Cover
from harmtrace.model import load_model
from harmtrace.render.text.search import hits_text
from harmtrace.retrieval import Corpus, Hits


def search(
    query: Annotated[str, argument("QUERY", "The tune or the passage to look for.")],
    corpus: CorporaOrExamples,
    selection: SelectionOptions,
    sections: Annotated[
        bool | None,
        option(
            names=["--sections/--anywhere"],
            default=None,
            help="Match whole sections, or any bars. [default: sections with --section]",
        ),
    ],
    top: Annotated[int, option("N", "How many hits to show.", type=click.IntRange(1), default=10)],
    key: Annotated[str | None, option("KEY|auto", "The query's key, for the paper's measures.")],
    measure: MeasureName,
    model: ModelName,
    format: Annotated[
        Literal["text", "json", "html"] | None,
        option(help="What to write. [default: by the suffix of -o, or text]"),
    ],
    scheduler: Scheduler,
    output: Output,
    inputs: InputOptions,
    jobs: Jobs,
) -> None:
    """Find the songs whose harmony is most like the query's.

    --title, --section and --bars pick the query from QUERY.
    """
    [chosen] = measures_named([measure], [model])
    choice = None
    if key is not None:
        from harmtrace.analysis import as_key  # with the analyser, which other searches do without

        choice = usage("--key", lambda: as_key(key, load_model(model)))
    if choice and choice != "auto" and isinstance(chosen, Cover):
        cause = "cover tries every key, so it takes none: leave it out, or choose another --measure"
        raise click.BadParameter(cause, param_hint="--key")
    shown = chosen_format(format, output, "text", "json", "html")
    with inputs:
        song = selection.one(inputs, inputs.readings([query], selection.title))
        if choice:
            song = attrs.evolve(song, key=None if choice == "auto" else choice)
        run = execution(jobs, scheduler)
        sections = bool(selection.section) if sections is None else sections

        def hits_in(songs: Corpus) -> Hits:
            songs.encoded(chosen, run)  # in processes, which `search` would not start
            with run.workers() as workers:
                return songs.search(song, top, chosen, jobs, sections=sections, workers=workers)

        hits = answer(hits_in, read_corpus(inputs, corpus))
        with text_output(output, penned=shown == "text") as stream:
            if shown == "text":
                print(hits_text(hits, pen_for(output)), file=stream)
            elif shown == "html":
                from harmtrace.render.html.search import search_page

                print(search_page(song, hits, chosen, sections, corpus_name(corpus)), file=stream)
            else:
                records = (attrs.asdict(hit, filter=attrs.filters.exclude("song")) for hit in hits)
                stream.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
