"""The command `harmtrace stats`."""

from functools import partial
from typing import Annotated

import click

from harmtrace import retrieval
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
from harmtrace.cli.options import Jobs, ModelName, Output, model_named
from harmtrace.cli.outputs import pen_for, text_output
from harmtrace.cli.parameters import option
from harmtrace.cli.suffixes import chosen_format
from harmtrace.render.text.stats import TOP, counts_csv, counts_json, counts_text


def stats(
    corpus: CorporaOrExamples,
    by: Annotated[str | None, option("FIELD", "tune, or any field: source, composer, mode ...")],
    top: Annotated[
        int, option("N", "Rows of each table in text and HTML.", type=click.IntRange(1), default=TOP)
    ],
    model: ModelName,
    format: ReportFormat,
    output: Output,
    inputs: InputOptions,
    jobs: Jobs,
) -> None:
    """Count how often each device, numeral and key change occurs."""
    model_named(model)
    shown = chosen_format(format, output, *REPORT_FORMATS)
    with inputs:
        count = partial(retrieval.stats, model=model, by=by, execution=execution(jobs))
        counts = answer(count, read_corpus(inputs, corpus))
        with text_output(output, penned=shown == "text") as stream:
            if shown == "json":
                stream.writelines(line + "\n" for line in counts_json(counts))
            elif shown == "csv":
                stream.write(counts_csv(counts))
            elif shown == "html":
                from harmtrace.render.html.stats import counts_page

                print(counts_page(counts, top, corpus_name(corpus)), file=stream)
            else:
                print(counts_text(counts, top, pen_for(output)), file=stream)
