"""Writes words under the chord symbols of a MusicXML score, and leaves the rest of its text as it is."""

import re
import zipfile
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from io import BytesIO
from itertools import accumulate, pairwise
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from harmtrace.formats.document import Document, one_line
from harmtrace.formats.form import as_played
from harmtrace.formats.scores.musicxml.notes import add
from harmtrace.formats.scores.musicxml.reader import SOFTWARE, SUFFIXES, ReadScore, read_score
from harmtrace.formats.scores.score_xml import CONTAINER, main_score, members
from harmtrace.formats.xml import load_xml, xml_text
from harmtrace.music import Song
from harmtrace.music.metre import TOLERANCE

_MARKUP = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?\]\]>|<\?.*?\?>|(<(?:[\w.-]+:)?harmony[\s/>])", re.DOTALL)
_OURS = re.compile(
    rf'<direction placement="\w+">(?:(?!</direction>|<level>).)*+<level>{SOFTWARE}</level>.*?</direction>'
)
_ENCODING = re.compile(r"""\A(<\?xml[^>]*?encoding\s*=\s*["'])[\w.-]+""")
_NUMERAL, _DEVICE = {"font-size": "9", "font-weight": "bold"}, {"font-size": "7", "font-style": "italic"}
_ROOTFILE = '<container><rootfiles><rootfile full-path="{}"/></rootfiles></container>'


class Caption(NamedTuple):
    """The words for one chord: a new key, its numeral, and the devices that start on it."""

    key: str = ""
    numeral: str = ""
    devices: str = ""


class ScoreFile:
    """A MusicXML score, plain or packed, that can be given back with captions in it."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._member, plain = main_score(document, SUFFIXES)
        self._text = _OURS.sub("", xml_text(plain))
        self._tree = load_xml(Document(self._text, document.name, document.warn))
        self._read = read_score(self._tree, document)

    @property
    def song(self) -> Song:
        """This is the score's song, as it is played."""
        return self._read.song

    def captioned(self, captions: Sequence[Caption], packed: bool = False) -> bytes:
        """Gives the file with a caption for each chord of the song. Earlier captions make way for these."""
        # Below the staff, a notation program would mix the numerals up with any lyrics.
        side = "below" if self._tree.find(".//lyric") is None else "above"
        under = {
            symbol: _directions(symbol, [[captions[at] for at in turn] for turn in turns], side)
            for symbol, turns in _played(self._read)
        }
        symbols = self._tree.iter("harmony")
        text = _MARKUP.sub(
            lambda found: (under.get(next(symbols), "") if found[1] else "") + found[0], self._text
        )
        content = _ENCODING.sub(r"\1UTF-8", text).encode()
        if not packed:
            return content
        name = self._member or "score.musicxml"
        files = {
            "mimetype": b"application/vnd.recordare.musicxml",
            CONTAINER: _ROOTFILE.format(name).encode(),
        }
        with zipfile.ZipFile(archive := BytesIO(), "w", zipfile.ZIP_DEFLATED) as packing:
            for path, data in (files | members(self._document) | {name: content}).items():
                packing.writestr(path, data, zipfile.ZIP_STORED if path == "mimetype" else None)
        return archive.getvalue()


def _played(score: ReadScore) -> Iterator[tuple[Element, list[range]]]:
    """Gives each symbol with the chords of the song that it stands for, each time that it is played."""
    bars, onsets = as_played([bar for bar in score.bars if bar.beats], lambda _: None), score.song.onsets()
    starts: dict[int, list[float]] = {}
    for bar, start in zip(bars, accumulate((bar.beats for bar in bars), initial=0.0), strict=False):
        starts.setdefault(id(bar), []).append(start)
    for (index, beat), (next_index, next_beat) in pairwise([*sorted(score.symbols), (-1, 0.0)]):
        end = next_beat if next_index == index else score.bars[index].beats
        turns = [
            range(
                *(
                    bisect_left(onsets, start + each - TOLERANCE)
                    for each in (beat, max(end, beat + 2 * TOLERANCE))
                )
            )
            for start in starts.get(id(score.bars[index]), ())
        ]
        if turns:
            yield score.symbols[index, beat], turns


def _directions(symbol: Element, turns: Sequence[Sequence[Caption]], side: str) -> str:
    """Writes the captions of a symbol. Where a repeat reads it differently, that follows in brackets."""
    readings = {tuple(each.numeral for each in turn): turn for turn in reversed(turns)}
    first = turns[0]
    words = [_numerals(first), *(f"({_numerals(each)})" for each in readings.values() if each is not first)]
    devices = ", ".join(filter(None, (each.devices for each in first)))
    # The arrow keeps "turnaround" from being read as a section, once another program has saved the score.
    lines = [(" ".join(words), _NUMERAL), (devices and f"→ {devices}", _DEVICE)]
    return "".join(_direction(symbol, text, style, side) for text, style in lines if text.strip("() "))


def _numerals(captions: Sequence[Caption]) -> str:
    return " ".join(f"{each.key}: {each.numeral}" if each.key else each.numeral for each in captions)


def _direction(symbol: Element, text: str, style: dict[str, str], side: str) -> str:
    direction = Element("direction", placement=side)
    add(SubElement(direction, "direction-type"), "words", one_line(text), **style)
    if offset := symbol.findtext("offset"):
        add(direction, "offset", offset.strip())
    add(direction, "level", SOFTWARE)  # the mark of an editor's addition
    if staff := symbol.findtext("staff"):
        add(direction, "staff", staff.strip())
    return tostring(direction, encoding="unicode")
