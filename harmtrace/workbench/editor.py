"""The jobs of the editor: the sheet that follows the typing, its slips, and the analysis as JSON."""

import re
from collections.abc import Iterator
from hashlib import sha256

from pydantic import BaseModel

from harmtrace.analysis import analyse
from harmtrace.errors import HarmTraceError
from harmtrace.formats import song_to_json
from harmtrace.formats.sources import ReadResult, songs_of
from harmtrace.music import Song
from harmtrace.render.html.analysis import article
from harmtrace.render.html.page import display_title
from harmtrace.render.sheet.sheet import Options
from harmtrace.render.symbols import engraved
from harmtrace.workbench import tunes
from harmtrace.workbench.bench import Bench
from harmtrace.workbench.requests import Tune, Typing, View

_MOST_SLIPS = 20
_QUOTED = r"""(?<!\w)(?:'(.+?)…?'|"(.+?)…?")(?!\w)"""


class Slip(BaseModel):
    """Something in the source that was not understood. Lines count from 1, and characters from 0."""

    message: str
    line: int | None = None
    start: int = 0
    stop: int = 0


class PinNote(BaseModel):
    """A pin as the address has it and as the sheet reads, and the reason if it cannot be obeyed."""

    pin: str
    label: str
    refused: str | None


class Sheet(BaseModel):
    """A tune's sheet and tree. `shift` is the semitones from its source up to what is written."""

    digest: str
    html: str
    title: str
    key: str
    model: str
    shift: int
    pins: list[PinNote]


class Editing(BaseModel):
    """What the editor shows. There is no `sheet` if the source is `unreadable`, or if it has not changed."""

    slips: list[Slip]
    tunes: int
    unreadable: bool = False
    sheet: Sheet | None = None


def analysis_json(bench: Bench, tune: Tune) -> str:
    """Gives the analysis of a request's one song, and refuses any slip in it."""
    found = tunes.read(bench, tune, forgiving=False)
    for result, _, _ in found:
        if isinstance(result, HarmTraceError):
            raise result
    if (count := len(songs_of(found))) > 1:
        raise HarmTraceError(f"the source holds {count} songs, and one is needed here")
    pins = [str(pin) for pin in tunes.pins_of(bench, tune)]
    return analyse(
        tunes.first_song(bench, found), tune.key or None, bench.models.named(tune.model), pins or None
    ).to_json()


def editing(bench: Bench, typing: Typing) -> Editing:
    """Reads what has been typed, and draws it unless the page has that sheet already."""
    found = tunes.read(bench, typing)
    slips = [_slip(message, typing.source) for message in list(_messages(found))[:_MOST_SLIPS]]
    if not (count := len(songs_of(found))):
        return Editing(slips=slips, tunes=0, unreadable=True)
    song = tunes.first_song(bench, found)
    # Many keystrokes, such as spaces and the letters of "maj", leave the song as it was.
    settings = typing.model_dump_json(exclude={"source", "shown"})
    digest = sha256((song_to_json(song) + settings).encode()).hexdigest()
    sheet = None if digest == typing.shown else _sheet(bench, typing, song, digest)
    return Editing(slips=slips, tunes=count, sheet=sheet)


def options_of(view: View, answer_key: bool | None) -> Options:
    """Gives what a view's sheet is to show."""
    return Options(
        view.nashville, view.scales, view.guide_tones, view.worksheet, answer_key=answer_key, sung=view.sung
    )


def _sheet(bench: Bench, view: View, song: Song, digest: str) -> Sheet:
    analysis, pins, refused = tunes.analysed(bench, view, song)
    part, shift = tunes.part_in(view, analysis), tunes.shift_in(view, song)
    return Sheet(
        digest=digest,
        html=str(article(part, options_of(view, answer_key=False), fields=True).body),
        title=display_title(part.analysis.song),
        key=engraved(part.analysis.key.name),
        model=analysis.model,
        shift=shift,
        pins=[
            PinNote(pin=str(pin), label=engraved(str(pin.transpose(shift))), refused=refused.get(pin))
            for pin in (*pins, *refused)
        ],
    )


def _messages(found: list[ReadResult]) -> Iterator[str]:
    for result, notices, _ in found:
        yield from (notice.message for notice in notices)
        if isinstance(result, HarmTraceError):
            yield str(result)


def _slip(message: str, source: str) -> Slip:
    """Finds the text that a reader's message quotes in the line that it names, or else marks that line."""
    named, quoted = re.search(r"\bline (\d+)", message), re.search(_QUOTED, message)
    lines = dict(enumerate(re.split(r"\r\n?|\n", source), 1))
    if named and int(named[1]) in lines:
        lines = {int(named[1]): lines[int(named[1])]}
    words = r"\s+".join(map(re.escape, (quoted[1] or quoted[2]).split())) if quoted else r"\|\s*\|"
    for number, line in lines.items():
        if place := re.search(rf"(?<![\w#]){words}(?![\w#])" if quoted else words, line):
            return Slip(message=message, line=number, start=place.start(), stop=place.end())
    [(number, line), *others] = lines.items()
    return Slip(message=message) if others else Slip(message=message, line=number, stop=len(line))
