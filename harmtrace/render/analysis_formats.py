"""The formats that `analyse` writes. Each imports its writer when it is chosen, so that text starts fast."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeVar

from harmtrace.analysis import Analysis
from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import one_line
from harmtrace.music import Song
from harmtrace.render.parts import Part, label_of, part_for
from harmtrace.render.sheet.sheet import Options
from harmtrace.render.terminal import Pen
from harmtrace.render.text.analysis import analysis_text

if TYPE_CHECKING:
    from harmtrace.render.html.analysis import Article
    from harmtrace.render.jams import Annotation

T = TypeVar("T")
Pieces = Generator[str, None, None]


class Job(NamedTuple):
    """All that a format is told. It goes to the workers, and so does not hold the songs."""

    readings: Callable[[Song], list[Analysis]]  # best first
    depth: int | None
    options: Options
    instruments: Sequence[str]
    paper: Literal["a4", "letter"]
    pen: Pen
    map: Callable[[Any, Sequence[Song]], Iterable[Any]] = map  # which may use several processes

    def read(self, song: Song) -> list[Analysis]:
        """Gives the song's readings, reduced to the depth if there is one."""
        return [each if self.depth is None else each.reduced(self.depth) for each in self.readings(song)]

    def parts(self, analysis: Analysis) -> list[Part]:
        """Gives the analysis as each of the instruments reads it."""
        return [part_for(analysis, name) for name in self.instruments] or [Part(analysis)]

    def best_parts(self, songs: Sequence[Song]) -> Iterator[Part]:
        """Gives the parts of each song's best analysis."""
        return (part for song in songs for part in self.parts(self.read(song)[0]))

    def bars(self, songs: Sequence[Song]) -> list[int]:
        """Counts the bars of each part that is to be written."""
        return [len(song.bar_starts()) for song in songs] * max(len(self.instruments), 1)

    def each(self, show: Callable[[Job, Song], T], songs: Sequence[Song]) -> Generator[T, None, None]:
        """Gives what `show` makes of each song, in order."""
        yield from self.map(partial(show, self), songs)


def _lines(show: Callable[[Job, Song], str], job: Job, songs: Sequence[Song], between: str = "") -> Pieces:
    for number, text in enumerate(job.each(show, songs)):
        yield between * (number > 0) + text + "\n"


def _text(job: Job, song: Song) -> str:
    best, *others = job.read(song)
    texts = (analysis_text(each, job.pen, others, job.options, label) for each, label, *_ in job.parts(best))
    return "\n\n\n".join(texts)


def _json(job: Job, song: Song) -> str:
    best, *others = job.read(song)
    return best.to_json(others)


def _brackets(job: Job, song: Song) -> str:
    return "\n".join(each.brackets() for each in job.read(song))


def _nltk(job: Job, song: Song) -> str:
    return "\n".join(each.to_nltk() for each in job.read(song))


def _trees(job: Job, song: Song) -> str:
    heading = f"% {one_line(song.title or song.id or '')}".rstrip()
    return "\n".join([heading, *(each.to_forest() for each in job.read(song))])


def _forest(job: Job, songs: Sequence[Song]) -> Pieces:
    """Writes a whole LaTeX document, in which each tree has a page of its own size."""
    yield "\\documentclass[tikz,border=8pt]{standalone}\n\\usepackage{forest}\n\\begin{document}\n"
    yield from _lines(_trees, job, songs)
    yield "\\end{document}\n"


def _annotations(job: Job, song: Song) -> list[Annotation]:
    from harmtrace.render.jams import annotations

    return annotations(job.read(song)[0])


def _jams(job: Job, songs: Sequence[Song]) -> Pieces:
    from harmtrace.render.jams import jams_text

    yield jams_text(list(job.each(_annotations, songs))) + "\n"


def _rows(job: Job, song: Song) -> str:
    from harmtrace.render.csv import csv_rows

    return csv_rows(job.read(song)[0])


def _csv(job: Job, songs: Sequence[Song]) -> Pieces:
    from harmtrace.render.csv import csv_file

    yield from (lines + "\n" for lines in csv_file(job.each(_rows, songs)))


def _movement(job: Job, song: Song) -> str:
    from harmtrace.render.romantext import romantext

    return romantext(job.read(song)[0])


def _romantext(job: Job, songs: Sequence[Song]) -> Pieces:
    from harmtrace.render.romantext import romantext_file

    yield romantext_file(list(job.each(_movement, songs))) + "\n"


def _articles(job: Job, song: Song) -> list[Article]:
    from harmtrace.render.html.analysis import article

    return [article(part, job.options) for part in job.best_parts([song])]


def _html(job: Job, songs: Sequence[Song]) -> Pieces:
    from harmtrace.render.html.analysis import analysis_pieces, article_title

    labels = [label_of(name) for name in job.instruments] or [""]
    titles = [article_title(song, label) for song in songs for label in labels]
    yield from analysis_pieces(titles, chain.from_iterable(job.each(_articles, songs)))
    yield "\n"


def _svg(job: Job, songs: Sequence[Song]) -> Pieces:
    from harmtrace.render.svg import handout_svg

    yield handout_svg(job.best_parts(songs), job.options) + "\n"


def _pdf(job: Job, songs: Sequence[Song]) -> bytes:
    from harmtrace.render import printing

    printing.check_size("PDF", job.bars(songs))
    return printing.pdf(job.best_parts(songs), job.options, job.paper)


def _png(job: Job, songs: Sequence[Song]) -> bytes:
    from harmtrace.render import printing

    printing.check_size("PNG", job.bars(songs))
    return printing.png(job.best_parts(songs), job.options)


def score_of(
    job: Job, songs: Sequence[Song], source: Path | None, format: str, warn: Callable[[str], None]
) -> bytes:
    """Gives the score of one song in one of `SCORES`. `source` is the file that the song came from."""
    from harmtrace.render.score import analysed_score

    if len(songs) > 1:
        raise HarmTraceError(f"a score holds one song, and there are {len(songs):,}: pick one with --title")
    return analysed_score(job.read(songs[0])[0], source, format == "mxl", warn)


TEXTS: dict[str, Callable[[Job, Sequence[Song]], Pieces]] = {
    "text": partial(_lines, _text, between="\n"),
    "json": partial(_lines, _json),
    "brackets": partial(_lines, _brackets),
    "nltk": partial(_lines, _nltk),
    "forest": _forest,
    "html": _html,
    "svg": _svg,
    "jams": _jams,
    "csv": _csv,
    "romantext": _romantext,
}
BINARIES: dict[str, Callable[[Job, Sequence[Song]], bytes]] = {"pdf": _pdf, "png": _png}
SCORES = ("musicxml", "mxl")

WITH_ALTERNATIVES = ("text", "json", "brackets", "nltk", "forest")
WITH_A_SHEET = ("text", "html", "svg", "pdf", "png")
