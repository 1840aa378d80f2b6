"""The commands that question a corpus: `find` and `stats`."""

from typing import Annotated, Literal

import typer

from harmtrace import retrieval
from harmtrace.cli.inputs import Inputs
from harmtrace.cli.measuring import execution
from harmtrace.cli.options import Force, From, Jobs, ModelName, Notation, Output, usage
from harmtrace.cli.outputs import pen_for, text_output
from harmtrace.cli.suffixes import chosen_format
from harmtrace.formats import examples
from harmtrace.model import load_model
from harmtrace.render.text.counts import TOP, counts_csv, counts_json, counts_text
from harmtrace.render.text.places import places_csv, places_json, places_text
from harmtrace.retrieval.finding import Question
from harmtrace.retrieval.summary import Boundary

Corpora = Annotated[
    list[str] | None,
    typer.Argument(metavar="[CORPUS...]", help="Sources and indexes. [default: the built-in examples]"),
]
Format = Annotated[
    Literal["text", "json", "csv", "html"] | None,
    typer.Option(help="[default: by the suffix of -o, or text]"),
]
_FORMATS = ("text", "json", "csv", "html")


def find(
    pattern: Annotated[
        str, typer.Argument(metavar="PATTERN", help='A device, such as backdoor, or numerals: "iv bVII7 I".')
    ],
    corpus: Corpora = None,
    section: Annotated[
        str | None, typer.Option(metavar="NAME", help="Only what starts in a section of this name.")
    ] = None,
    at: Annotated[Boundary | None, typer.Option(help="Only what starts or ends there.")] = None,
    exact: Annotated[bool, typer.Option("--exact", help="Sevenths and other figures must agree.")] = False,
    model: ModelName = None,
    format: Format = None,
    output: Output = None,
    force: Force = False,
    from_: From = None,
    notation: Notation = None,
    jobs: Jobs = None,
) -> None:
    """List every place where a device or a row of numerals occurs.

    Among numerals, ? is any chord, * is up to four chords, ii|IV is either, (ii V | iv bVII) is either row,
    and [V/V] may be left out. `harmtrace stats` lists the devices that occur.
    """
    usage("--model", lambda: load_model(model))
    question = usage("PATTERN", lambda: Question(pattern, model, section, at, exact))
    shown = chosen_format(format, output, *_FORMATS)
    with Inputs(from_, output, force, notation) as inputs:
        matches = question.put_to(_corpus(inputs, corpus), execution(jobs))
        with text_output(output, penned=shown == "text") as stream:
            if shown == "json":
                stream.writelines(line + "\n" for line in places_json(matches))
            elif shown == "csv":
                stream.write(places_csv(matches))
            elif shown == "html":
                from harmtrace.render.html.places import places_page

                print(places_page(matches), file=stream)
            else:
                print(places_text(matches, pen_for(output)), file=stream)


def stats(
    corpus: Corpora = None,
    by: Annotated[
        str | None, typer.Option(metavar="FIELD", help="tune, or any field: source, composer, mode ...")
    ] = None,
    top: Annotated[int, typer.Option(min=1, metavar="N", help="Rows of each table in text and HTML.")] = TOP,
    model: ModelName = None,
    format: Format = None,
    output: Output = None,
    force: Force = False,
    from_: From = None,
    notation: Notation = None,
    jobs: Jobs = None,
) -> None:
    """Count how often each device, numeral and key change occurs."""
    usage("--model", lambda: load_model(model))
    shown = chosen_format(format, output, *_FORMATS)
    with Inputs(from_, output, force, notation) as inputs:
        counts = retrieval.stats(_corpus(inputs, corpus), model, by=by, execution=execution(jobs))
        with text_output(output, penned=shown == "text") as stream:
            if shown == "json":
                stream.writelines(line + "\n" for line in counts_json(counts))
            elif shown == "csv":
                stream.write(counts_csv(counts))
            elif shown == "html":
                from harmtrace.render.html.counts import counts_page

                print(counts_page(counts, top), file=stream)
            else:
                print(counts_text(counts, top, pen_for(output)), file=stream)


def _corpus(inputs: Inputs, sources: list[str] | None) -> retrieval.Corpus:
    return retrieval.Corpus(inputs.stream(sources) if sources else examples())
