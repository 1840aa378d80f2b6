"""Reads iReal Pro links, alone or in an exported playlist."""

import re
from collections.abc import Callable, Iterator
from itertools import accumulate, islice, pairwise
from urllib.parse import unquote

from attrs import Factory, define, evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document, Format, warn_at
from harmtrace.formats.form import WrittenBar, mark_words, time_signature, unroll, warn_of_alternatives
from harmtrace.formats.modes import stated_key
from harmtrace.formats.scores.chords import over_bass
from harmtrace.formats.scores.remarks import Remark, capo_in, count_in, mark_counts
from harmtrace.music import Chord, NoChord, Pitch, Song, parse_chord
from harmtrace.music.labels import is_chord
from harmtrace.music.scanner import quoted
from harmtrace.music.titles import first_given

MAX_LENGTH = 16_000_000
MAX_CHART_LENGTH = 100_000
MAX_SONGS = 20_000
MAX_PLAYLIST_CHORDS = 2_000_000

# A link in HTML runs to its closing quote. Any other runs to the end of its line.
_LINK = re.compile(r"""(["'])?irealb(?P<open>ook)?://(?P<songs>(?(1)(?:(?!\1).)*+|[^\r\n]*+))""")
SCRAMBLED = "1r34LbKcu7"
# In each block of 50 characters, these change places with their mirror images.
_MIRRORED = {*range(5), *range(10, 24), *range(26, 40), *range(45, 50)}
_ORDER = [49 - place if place in _MIRRORED else place for place in range(50)]

_TOKEN = re.compile(
    r"""
      <(?:\*\d\d)?(?P<words>[^<>]*+)>
    | (?P<chord>[A-GW][b\#]?
        (?: (?:sus|alt|add|m(?:in|aj)?|dim|aug|\(add\d\d?\)|(?<=6)/9|[-+^\dhobø\#])++
          | \*(?![A-DVi](?!\w*\*))[^*|]*+\* )?  # stars hold free text
        (?:/[A-G][b\#]?)?)
    | \((?P<alternative>[^()]*+)\)
    | \*\w | T\d\d | N\d | .
    """,
    re.VERBOSE | re.DOTALL,
)
EXACTLY = "exactly "  # starts a text that gives the next chord a quality which the app lacks
_SECTIONS = {"i": "Intro", "V": "Verse", "v": "Verse"}


def _read(document: Document) -> Iterator[Song | HarmTraceError]:
    document.check_length(MAX_LENGTH, "an iReal Pro file")
    every = (record for link in _LINK.finditer(document.text) for record in _records(link))
    records = list(islice(every, MAX_SONGS + 1))
    wanted = document.wanted(
        (first_given(fields[0]) or "", f"{document.name}:{number}")
        for number, fields in enumerate(records, 1)
    )
    chords = 0
    for number, fields in enumerate(records, 1):
        if number > MAX_SONGS or chords > MAX_PLAYLIST_CHORDS:
            raise HarmTraceError(
                f"a playlist may have at most {MAX_SONGS:,} songs and {MAX_PLAYLIST_CHORDS:,} chords"
            )
        if wanted and number not in wanted:
            continue
        place = f"song {number} {quoted(fields[0])}"
        try:
            song = _song(fields, warn_at(place, document.warn))
            chords += len(song.chords)
            yield evolve(song, id=f"{document.name}:{number}")
        except HarmTraceError as error:
            yield error.at(place)


def _records(link: re.Match[str]) -> Iterator[list[str]]:
    """Yields each song's title, composer, style, key and chart. A lone last field names the playlist."""
    text = unquote(link["songs"])
    if link["open"]:
        fields = text.split("=")
        for start in range(0, len(fields) - 1, 6):
            yield fields[start : start + 4] + fields[start + 5 : start + 6]
        return
    # Three equals signs end a song, but they also follow a title that has no composer.
    for song in re.finditer(r"(?!\Z)([^=]*+(?:=[^=]*+){0,6}.*?)(?:===(?!=)|\Z)", text, re.DOTALL):
        fields = song[1].split("=")
        if len(fields) > 1 or not song.start():
            yield fields[:2] + fields[3:5] + fields[6:7]


def _song(fields: list[str], warn: Callable[[str], None]) -> Song:
    if len(fields) < 5:
        raise HarmTraceError("the link ends before the chart")
    title, composer, style, key, chart = fields
    if len(chart) > MAX_CHART_LENGTH:
        raise HarmTraceError(f"a chart may have at most {MAX_CHART_LENGTH:,} characters")
    if chart.startswith(SCRAMBLED):
        chart = _unscrambled(chart.removeprefix(SCRAMBLED))
    extra = {name: value for name, value in (("composer", composer), ("style", style)) if value}
    song = unroll(_read_chart(chart, warn), warn=warn)
    return evolve(
        song,
        title=first_given(title),
        key=stated_key(key, song, warn) if key else None,
        capo=capo_in(re.findall(r"<(?:\*\d\d)?([^<>]*+)>", chart)),
        extra=extra,
    )


def scrambled(text: str) -> str:
    """Puts a chart in the order of an `irealb://` link. Scrambling it a second time restores it."""
    end = max(len(text) - 2, 0) // 50 * 50  # a block is scrambled only if two characters follow it
    return "".join(text[block + place] for block in range(0, end, 50) for place in _ORDER) + text[end:]


def _unscrambled(text: str) -> str:
    return scrambled(text).replace("XyQ", "   ").replace("LZ", " |").replace("Kcl", "| x")


def _recognises(document: Document) -> bool:
    if "irealb" not in document.text:  # far quicker on a large corpus than the search
        return False
    return bool(re.search(r"""(?:^[^\S\r\n]*+|href=["']?)irealb(?:ook)?://""", document.text, re.MULTILINE))


IREAL = Format("ireal", suffixes=(), recognises=_recognises, read=_read)


@define
class _IRealChart:
    """This reads a chart, a row of cells that each hold a chord or a space, with signs between them.

    Signs in cells that hold no chord wait for the next bar that has one.
    """

    warn: Callable[[str], None]
    bars: list[WrittenBar] = Factory(list)
    bar: WrittenBar = Factory(lambda: WrittenBar(signature=(4, 4)))
    time: tuple[int, int] = (4, 4)
    cells: list[str] = Factory(list)
    words: list[str] = Factory(list)
    counts: list[Remark] = Factory(list)  # of repeats
    late: list[tuple[int, str]] = Factory(list)  # signs that follow a chord, with the cells before them
    ending: int | None = None
    closed_ending: int | None = None  # the one that the latest repeat sign closed
    latest: Chord | NoChord = Factory(NoChord)
    exact: str = ""  # the quality of the next chord
    due: WrittenBar | None = None  # the second half of a two-bar repeat

    def take(self, token: re.Match[str]) -> None:
        text = token[0]
        if token["words"] is not None:
            self.take_words(token["words"])
        elif token["chord"] and self.exact:
            self.cells.append(re.sub(r"(?<=[A-GW])([b#]?)[^/]*", rf"\1*{self.exact}*", text, count=1))
            self.exact = ""
        elif token["chord"] or text in " npxr":
            self.cells.append(text)
        elif text in "|[]{}Z":
            self.bar_line(text)
        elif text == "S" or (len(text) > 1 and text[0] in "*N"):
            if "".join(self.cells).strip():
                self.late.append((len(self.cells), text))
            else:
                self.start_with(text)
        elif text == "Q":
            self.bar.coda_sign = True
        elif len(text) > 1 and text[0] == "T":
            self.time = (12, 8) if text == "T12" else time_signature(int(text[1]), int(text[2]))
            if not "".join(self.cells).strip():  # after a chord, it stands before the next bar's line
                self.bar.beats, self.bar.signature = self.time[0], self.time
        elif len(text) == 1 and text not in ",slfYU":  # these are for layout and the player
            self.warn(f"bar {len(self.bars) + 1}: {quoted(text)} is no iReal Pro sign, and is left out")

    def start_with(self, sign: str) -> None:
        """Puts a segno, a section's letter or an ending's number at the start of the bar."""
        if sign == "S":
            self.bar.segno = True
        elif sign[0] == "*":
            self.bar.section = _SECTIONS.get(sign[1], sign[1])
        else:
            self.start_ending(int(sign[1]))

    def take_words(self, words: str) -> None:
        if words.startswith(EXACTLY) and is_chord("C" + (quality := words.removeprefix(EXACTLY))):
            self.exact = quality
        elif count_in(words):
            follows_repeat = (
                self.bars and self.bars[-1].closes and not (self.bar.opens or "".join(self.cells).strip())
            )
            self.counts.append(Remark(len(self.bars) - bool(follows_repeat), 0, words))
        else:
            self.words.append(words)

    def bar_line(self, sign: str) -> None:
        waiting = self.signs_for_next_bar() if self.late else []
        if self.fill():
            self.bars.append(self.bar)
            self.bar = WrittenBar(self.time[0], signature=self.time)
        self.cells = []
        if sign != "|" and self.bars:
            for words in self.words:  # the player obeys them at the next double bar line
                mark_words(self.bars[-1], words)
            self.words = []
            self.bars[-1].ending_stops = True
            if sign == "}":
                self.bars[-1].closes, self.closed_ending, self.ending = True, self.ending, None
        if sign == "{":
            self.bar.opens, self.ending = True, None
        for each in waiting:
            self.start_with(each)

    def signs_for_next_bar(self) -> list[str]:
        """Returns those in the bar's second half that no chord follows, and marks the bar with the rest."""
        last = max(place for place, cell in enumerate(self.cells) if cell != " ")
        late, self.late, waiting = self.late, [], []
        for place, sign in late:
            if place > max(last, len(self.cells) / 2):
                waiting.append(sign)
            else:
                self.start_with(sign)
        return waiting

    def start_ending(self, number: int) -> None:
        """Starts an ending, unless its number only lengthens the bracket. After the third, 0 is the next."""
        if not number and (self.closed_ending or 0) >= 3 and self.bars[-1].closes:
            number = (self.closed_ending or 0) + 1
        if number and number != self.ending:
            self.bar.endings, self.ending = (number,), number

    def fill(self) -> bool:
        """Gives the bar its chords, unless its cells are only there for layout."""
        written = [(place, cell) for place, cell in enumerate(self.cells) if cell != " "]
        if not self.cells:
            return False
        source, self.due = self.due, None
        if [cell for _, cell in written] in (["x"], ["r"]):
            back = 1 if written[0][1] == "x" else 2
            if len(self.bars) < back:
                raise HarmTraceError("the repeat sign has too few bars before it")
            source, self.due = self.bars[-back], self.bars[-1] if back == 2 else None
        elif written:
            beats = beats_of_cells([place for place, _ in written], len(self.cells), self.bar.beats)
            cells = zip(beats, (cell for _, cell in written), strict=True)
            self.bar.chords = [(beat, self.chord(cell)) for beat, cell in cells if cell != "p" or not beat]
            return True
        if source:
            self.bar.chords = [(beat * self.bar.beats / source.beats, chord) for beat, chord in source.chords]
        return bool(source)

    def chord(self, cell: str) -> Chord | NoChord:
        if cell == "n":
            return NoChord()
        if cell[0] in "Wpxr":  # the chord before, perhaps over a new bass
            if bass := re.search(r"/([A-G][b#]?)$", cell):
                self.latest = over_bass(self.latest, Pitch.parse(bass[1]))
            return self.latest
        try:
            self.latest = parse_chord(cell.replace("*", "").strip())
        except HarmTraceError as error:
            self.warn(f"bar {len(self.bars) + 1}: {error}; it is kept as an unknown chord")
            self.latest = NoChord("X", cell)
        return self.latest


def beats_of_cells(places: list[int], cells: int, beats: float) -> list[float]:
    """Gives the beat of each chord in a bar, in proportion to its cells.

    An earlier chord gets an odd beat.
    """
    widths = [end - start for start, end in zip(places, [*places[1:], cells], strict=True)]
    if len(places) > beats:
        return [beats * number / len(places) for number in range(len(places))]
    lengths = [1] * len(places)
    for _ in range(int(beats) - len(places)):
        neediest = max(range(len(places)), key=lambda n: widths[n] * beats - lengths[n] * sum(widths))
        lengths[neediest] += 1
    return list(accumulate(lengths[:-1], initial=0))


def _drop_chorus_repeats(bars: list[WrittenBar]) -> None:
    """Removes an unopened closing sign after the endings, which only asks for another chorus."""
    opened, has_endings = 0, False
    for bar, following in pairwise([*bars, WrittenBar()]):
        opened += bar.opens or (1 in bar.endings and not opened)
        has_endings = bool(bar.endings) or (has_endings and not bar.opens)
        if bar.closes and has_endings and not (opened or following.endings or bar.times):
            bar.closes = False
        opened -= bar.closes and opened > 0


def _read_chart(text: str, warn: Callable[[str], None]) -> list[WrittenBar]:
    chart = _IRealChart(warn)
    tokens = list(_TOKEN.finditer(text + "Z"))
    try:
        for token in tokens:
            chart.take(token)
    except HarmTraceError as error:
        raise error.at(f"bar {len(chart.bars) + 1}") from None
    if not chart.bars:
        raise HarmTraceError("the chart has no chords")
    warn_of_alternatives([token["alternative"] for token in tokens if token["alternative"]], warn)
    mark_counts(chart.bars, chart.counts, warn)
    _drop_chorus_repeats(chart.bars)
    return chart.bars
