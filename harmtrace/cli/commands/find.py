"""The command `harmtrace find`."""

from typing import Annotated

from harmtrace.cli.corpus_options import (
    REPORT_FORMATS,
    CorporaOrExamples,
    ReportFormat,
    answer,
    corpus_name,
    execution,
    read_corpus,
)
from harmtrace.cli.inputs import InputOptions
from harmtrace.cli.options import Jobs, ModelName, Output, model_named, usage
from harmtrace.cli.outputs import pen_for, text_output
from harmtrace.cli.parameters import argument, option
from harmtrace.cli.suffixes import chosen_format
from harmtrace.render.text.find import places_csv, places_json, places_text
from harmtrace.retrieval.matches import Question
from harmtrace.retrieval.summary import Boundary


def find(
    pattern: Annotated[str, argument("PATTERN", 'A device, such as backdoor, or numerals: "iv bVII7 I".')],
    corpus: CorporaOrExamples,
    section: Annotated[str | None, option("NAME", "Only what starts in a section of this name.")],
    at: Annotated[Boundary | None, option(help="Only what starts or ends there.")],
    exact: Annotated[bool, option(help="Sevenths and other figures must agree.")],
    model: ModelName,
    format: ReportFormat,
    output: Output,
    inputs: InputOptions,
    jobs: Jobs,
) -> None:
    """List every place where a device or a row of numerals occurs.

    Among numerals, ? is any chord, * is up to four chords, ii|IV is either, (ii V | iv bVII) is either row,
    and [V/V] may be left out. `harmtrace stats` lists the devices that occur.
    """
    model_named(model)
    question = usage("PATTERN", lambda: Question(pattern, model, section, at, exact))
    shown = chosen_format(format, output, *REPORT_FORMATS)
    with inputs:
        matches = answer(lambda songs: question.put_to(songs, execution(jobs)), read_corpus(inputs, corpus))
        with text_output(output, penned=shown == "text") as stream:
            if shown == "json":
                stream.writelines(line + "\n" for line in places_json(matches))
            elif shown == "csv":
                stream.write(places_csv(matches))
            elif shown == "html":
                from harmtrace.render.html.find import places_page

                print(places_page(matches, corpus_name(corpus)), file=stream)
            else:
                print(places_text(matches, pen_for(output)), file=stream)
