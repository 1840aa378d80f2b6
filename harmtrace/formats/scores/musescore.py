"""Reads the chord symbols and the melody of a MuseScore file, of version 2, 3 or 4."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from math import prod
from xml.etree.ElementTree import Element

from attrs import Factory, define, evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document
from harmtrace.formats.foreign import only_notes
from harmtrace.formats.form import MAX_BARS, WrittenBar, WrittenNote, ending_numbers, time_signature
from harmtrace.formats.scores.chords import chord_of, over_bass, polychord
from harmtrace.formats.scores.figured import read_numeral
from harmtrace.formats.scores.score_xml import load_member, load_score, number, whole_number
from harmtrace.formats.scores.signature import MAX_FIFTHS, KeySignature, fifths_above_c
from harmtrace.formats.scores.system import Chords, ScoreSystem, Staff
from harmtrace.music import Chord, Key, NoChord, Pitch, Song, parse_chord
from harmtrace.music.numerals import spell_numeral
from harmtrace.music.scales import MAJOR, MINOR
from harmtrace.music.scanner import quoted
from harmtrace.music.titles import first_given

MAX_TUPLET_DEPTH = 10

# In whole notes, as are all times here
_NOTE_VALUES = {"long": 4.0, "breve": 2.0, "whole": 1.0, "half": 1 / 2, "quarter": 1 / 4, "eighth": 1 / 8}
_NOTE_VALUES |= {"32nd": 1 / 32} | {f"{count}th": 1 / count for count in (16, 64, 128, 256, 512, 1024)}

_C = 14  # notes are numbered along the line of fifths
_VOICES = 4  # of a staff, whose tracks version 2 numbers through the score
_SLASH = ("slash", "5")
_ROMAN, _NASHVILLE = "1", "2"

_USUAL_ROLES = {"segno": "segno", "varsegno": "segno", "fine": "fine", "coda": "to coda"}
_USUAL_ROLES |= dict.fromkeys(("codab", "varcoda", "codetta"), "coda")


@define
class _MuseScoreStaff:
    """This reads the measures of one staff into the bars that all staves share."""

    system: ScoreSystem
    roles: dict[str, tuple[str, str]]
    transposition: int  # from the pitch shown to the sounding one
    ticks: float  # in a whole note
    numeral_mode: str | None  # None where numerals only analyse the chord symbols
    time: tuple[int, int] = (4, 4)
    key: KeySignature = Factory(lambda self: KeySignature(transposition=self.transposition), takes_self=True)
    first_key: KeySignature | None = None
    latest: Chord | NoChord = Factory(NoChord)
    measures: list[Chords] = Factory(list)
    start: float = 0  # of the measure
    ratios: dict[str, float] = Factory(dict)  # of version 2's tuplets, which notes name by id
    repeating: int = 0  # the length of the measure-repeat sign under way
    staff: Staff = Factory(Staff)

    def measure(self, measure: Element, following: Element) -> None:
        self.staff.notes.append([])
        voices = enumerate((measure, *measure.iterfind("voice")))
        placed = [each for place, voice in voices for each in self.voice(voice, is_first=place < 2)]
        count, unit = self.time
        length = _fraction(measure.get("len", f"{count}/{unit}"))
        beats = round(length * unit, 6)
        if beats <= 0:
            raise HarmTraceError("a measure must have a length above 0")
        chords = [(max(round(at * unit, 6), 0), chord) for at, chord in placed]
        back = self.repeated_measures(measure, following)
        if not chords and 0 < back <= len(self.measures):
            chords = self.measures[-back]
        if not self.staff.notes[-1] and 0 < back <= len(self.measures):
            self.staff.notes[-1] = self.staff.notes[-1 - back]
        for _, chord in (each for each in chords if each[0] >= beats):
            self.system.note(f"{chord} is left out, as it comes after the end of its measure")
        self.measures.append([each for each in chords if each[0] < beats])
        self.system.fill(len(self.measures) - 1, beats, self.time, self.measures[-1])
        self.first_key = self.first_key or self.key
        self.start += length

    def repeated_measures(self, measure: Element, following: Element) -> int:
        """Gives how far back a measure-repeat sign reaches. One for four measures stands in the second."""
        place = number(measure, "measureRepeatCount")
        if place <= 1:
            signs = (each.findtext(".//MeasureRepeat/subtype") for each in (measure, following))
            self.repeating = {"2": 2, "4": 4}.get(next(filter(None, signs), ""), 1) if place else 1
        has_sign = any(each.tag in ("MeasureRepeat", "RepeatMeasure") for each in measure.iter())
        return self.repeating if place or has_sign else 0

    def voice(self, voice: Element, is_first: bool) -> Iterator[tuple[float, Chord | NoChord]]:
        """Yields a voice's chords with their times. Version 2 has no `<voice>`, and moves with `<tick>`."""
        now = 0.0
        tuplets: list[float] = []
        for element in voice:
            match element.tag:
                case "Chord" | "Rest":
                    length = self.duration(element) * prod(tuplets) * self.named_ratio(element)
                    if is_first and not number(element, "track") % _VOICES:
                        self.notes(element, now * self.time[1], length * self.time[1])
                    now += length
                case "Tuplet":
                    ratio = number(element, "normalNotes", 1) / max(number(element, "actualNotes", 1), 1)
                    if name := element.get("id"):
                        self.ratios[name] = ratio * self.named_ratio(element)
                    elif len(tuplets := [*tuplets, ratio]) > MAX_TUPLET_DEPTH:
                        raise HarmTraceError(f"tuplets may be nested at most {MAX_TUPLET_DEPTH} deep")
                case "endTuplet":
                    del tuplets[-1:]
                case "location":
                    now += _fraction(element.findtext("fractions", "0/1"))
                case "tick":
                    now = number(element, ".") / self.ticks - self.start
                case "TimeSig":
                    self.time = time_signature(
                        int(number(element, "sigN", 4)), int(number(element, "sigD", 4))
                    )
                case "KeySig":
                    self.key = self.key_signature(element)
                case "Harmony" | "FretDiagram":
                    yield from ((now, chord) for chord in self.chords(element))
                case "StaffText" | "SystemText":
                    beat = round(now * self.time[1], 6)
                    self.system.write_over(len(self.measures), _text_of(element), beat, self.transposition)
                case _:
                    _mark(self.system, len(self.measures), element, self.roles)

    def notes(self, chord: Element, beat: float, length: float) -> None:
        """Keeps the notes on one stem. They are saved as they sound, whatever the instrument."""
        self.staff.has_lyrics |= chord.find("Lyrics") is not None
        for note in chord.findall("Note"):
            pitch, name = int(number(note, "pitch", -1)), fifths_above_c(int(number(note, "tpc")) - _C)
            if note.findtext("head") not in _SLASH:
                tied = next(note.iter("Tie"), None) is not None
                spelling = name if name.pc == pitch % 12 else None
                self.staff.notes[-1].append(
                    WrittenNote(round(beat, 6), round(length, 6), pitch, spelling, tied)
                )

    def duration(self, note: Element) -> float:
        if any(child.tag.startswith(("grace", "acciaccatura", "appoggiatura")) for child in note):
            return 0
        value = note.findtext("durationType", "").strip()
        if value == "measure":
            return self.time[0] / self.time[1]
        if value not in _NOTE_VALUES:
            raise HarmTraceError(f"there is no note value {quoted(value)}")
        return _NOTE_VALUES[value] * (2 - 0.5 ** whole_number(note, "dots", 0, 4))

    def named_ratio(self, element: Element) -> float:
        return min(self.ratios.get(element.findtext("Tuplet", ""), 1), MAX_TUPLET_DEPTH)

    def key_signature(self, element: Element) -> KeySignature:
        """From version 4.1 the written key is given only where it is not the concert key."""
        name = next((each for each in ("actualKey", "concertKey") if element.findtext(each)), "accidental")
        fifths = whole_number(element, name, -MAX_FIFTHS, MAX_FIFTHS)
        transposition = 0 if name == "concertKey" else self.transposition
        return KeySignature(fifths, element.findtext("mode", "").strip(), transposition)

    def chords(self, element: Element) -> Iterator[Chord | NoChord]:
        key = self.key.written_key(self.numeral_mode or MAJOR)
        for harmony in element.iter("Harmony"):
            if not _is_blank(harmony) and (self.numeral_mode or not _is_numeral(harmony)):
                self.latest = self.system.chord(partial(_read_harmony, harmony, key, self.latest))
                yield self.latest.transpose(self.transposition)


def _fraction(text: str) -> float:
    if not (parts := re.fullmatch(r"\s*(-?\d{1,9})/([1-9]\d{0,8})\s*", text)):
        raise HarmTraceError(f"{quoted(text)} is not a fraction such as 3/4")
    return int(parts[1]) / int(parts[2])


def _transpositions(score: Element, document: Document) -> list[int]:
    """Gives each staff's transposition. Symbols are saved as shown, which may be at concert pitch."""
    styles = (score, load_member(document, "score_style.mss"))
    if any(each is not None and each.findtext("Style/concertPitch") == "1" for each in styles):
        return []
    shifts = ((part, int(number(part, "Instrument/transposeChromatic"))) for part in score.iterfind("Part"))
    return [shift for part, shift in shifts for _ in part.iterfind("Staff")]


def _numeral_mode(harmonies: list[Element]) -> str | None:
    """Gives the mode that the case of the tonic's numeral shows, or None if numerals are only an analysis."""
    names = [each.findtext(".//name", "") for each in harmonies if _is_numeral(each)]
    if len(names) <= 2 * (len(harmonies) - len(names)):
        return None
    tonics = [name[0] for name in names if re.match(r"[Ii](?![IiVv])", name)]
    return MINOR if tonics.count("i") > tonics.count("I") else MAJOR


def _heading(score: Element, style: str, *tags: str) -> str | None:
    """Gives the title or composer as printed, since the score's properties often keep a placeholder."""
    texts = score.iterfind("Staff/VBox/Text")
    printed = (_text_of(text) for text in texts if text.findtext("style", "").lower() == style)
    tagged = (score.findtext(f"metaTag[@name='{tag}']", "") for tag in tags)
    return first_given(*printed, *tagged)


def read(document: Document) -> Iterator[Song]:
    """Yields the song of a MuseScore file."""
    root = load_score(document, (".mscx",))
    if root.tag != "museScore":
        raise HarmTraceError("this XML is not a MuseScore file")
    if (score := root.find("Score")) is None or root.get("version", "").startswith("1."):
        raise HarmTraceError("files of MuseScore 1 are not read: open it in a later version, and save it")
    harmonies = [each for each in score.iterfind("Staff/Measure//Harmony") if not _is_blank(each)]
    if not harmonies:
        raise only_notes()
    system, roles, mode = ScoreSystem(document.warn), _marker_roles(score), _numeral_mode(harmonies)
    transpositions = iter(_transpositions(score, document))
    ticks = 4 * max(number(score, "Division", 480), 1)
    signature, staves = None, []
    for element in score.iterfind("Staff"):
        staff = _MuseScoreStaff(system, roles, next(transpositions, 0), ticks, mode)
        # A multi-measure rest is a second picture of measures that are there too.
        measures = [each for each in element.iterfind("Measure") if each.find("multiMeasureRest") is None]
        for measure, following in pairwise([*measures, Element("Measure")]):
            system.place = f"measure {len(staff.measures) + 1}"
            try:
                staff.measure(measure, following)
            except HarmTraceError as error:
                raise error.at(system.place) from None
        signature = signature or (staff.first_key if any(staff.measures) else None)
        staves.append(staff.staff)
    system.take_melody(staves)
    song = system.song()
    composer = _heading(score, "composer", "composer")
    yield evolve(
        song,
        id=document.name,
        title=_heading(score, "title", "workTitle", "movementTitle"),
        key=signature.home_key(song, document.warn) if signature else None,
        extra={"composer": composer} if composer else {},
    )


def _is_numeral(harmony: Element) -> bool:
    return harmony.findtext("harmonyType") in (_ROMAN, _NASHVILLE)


def _is_blank(harmony: Element) -> bool:
    return not any(
        harmony.findtext(f".//{name}", "").strip() for name in ("name", "root", "base", "bass", "function")
    )


def _read_harmony(harmony: Element, key: Key, before: Chord | NoChord) -> Chord | NoChord:
    """Reads a `<Harmony>`.

    From version 4.6 each chord of a polychord is a `<harmonyInfo>`, the upper first.
    """
    upper, *lower = harmony.findall("harmonyInfo")[:2] or [harmony]
    name = upper.findtext("name", "").strip()
    if harmony.findtext("harmonyType") == _ROMAN:
        return read_numeral(name, key)
    if harmony.findtext("harmonyType") == _NASHVILLE:
        label = harmony.findtext(".//function", "").strip() + _spelled(name)
        if not (symbol := spell_numeral(label, key)):
            raise HarmTraceError(f"cannot read the number {quoted(label)}")
        return _with_usual_symbol(parse_chord(symbol))
    chord = _symbol(upper, before)
    under = _symbol(lower[0], before) if lower else None
    return polychord(under, chord) if isinstance(under, Chord) and isinstance(chord, Chord) else chord


def _symbol(info: Element, before: Chord | NoChord) -> Chord | NoChord:
    name, root = info.findtext("name", "").strip(), _pitch(info, "root")
    bass = _pitch(info, "bass") or _pitch(info, "base")
    if name in ("none", "N.C."):  # an imported silence keeps a root
        return NoChord()
    if not root and name.startswith("/"):
        return over_bass(before, Pitch.parse(name[1:]))
    if root and not name and info.findtext("extension", "1") != "1":
        raise HarmTraceError(f"the chord on {root} has only a number from a chord list: save the score anew")
    chord = (
        _with_usual_symbol(parse_chord(f"{root} {_spelled(name)}" if root else name))
        if root or name
        else before
    )
    return over_bass(chord, bass) if bass else chord


def _spelled(name: str) -> str:
    """MuseScore draws a typed 0 as ø, and t as a triangle. It saves the minor of a lower-case root as =."""
    name = re.sub(r"^=(?![-05oø°h]|m(?!a[^d]|a$)|dim|sus)", "m", name).removeprefix("=")
    return re.sub(r"(?<![a-ln-z])t(?![a-z])", "^", re.sub("^0", "ø", name))


def _with_usual_symbol(chord: Chord | NoChord) -> Chord | NoChord:
    """Gives the chord with its usual symbol in place of the text that it was put together from."""
    return chord_of(chord.root, chord.intervals, chord.bass) if isinstance(chord, Chord) else chord


def _pitch(info: Element, name: str) -> Pitch | None:
    if info.findtext(name, "-").strip().startswith("-"):
        return None
    return fifths_above_c(whole_number(info, name, 0, 40, _C) - _C)


def _marker_roles(score: Element) -> dict[str, tuple[str, str]]:
    """Gives what each marker's label stands for, and the name that pairs it, by the jumps that use it."""
    roles = {label: (role, "" if role == "to coda" else label) for label, role in _USUAL_ROLES.items()}
    for jump in score.iterfind("Staff/Measure//Jump"):
        start, until, coda = (jump.findtext(name, "") for name in ("jumpTo", "playUntil", "continueAt"))
        roles |= {start: ("segno", start), coda: ("coda", coda), until: ("to coda" if coda else "fine", coda)}
    used = {roles.get(each.text or "", ("",))[0] for each in score.iterfind("Staff/Measure//Marker/label")}
    if "to coda" not in used:  # many put the coda symbol at both ends of the leap
        roles = {label: ("sign" if role == "coda" else role, name) for label, (role, name) in roles.items()}
    return {label: role for label, role in roles.items() if label}


def _mark(system: ScoreSystem, index: int, element: Element, roles: dict[str, tuple[str, str]]) -> None:
    """Marks a bar with the repeat, ending, jump or rehearsal mark that an element holds."""
    bar = system.bar(index)
    match element.tag:
        case "startRepeat":
            bar.opens = True
        case "endRepeat":
            times = int(number(element, ".", 2))
            bar.closes, bar.times = True, times if times != 2 else None
        case "Marker":
            _mark_marker(bar, *roles.get(element.findtext("label", ""), ("", "")))
        case "Jump":
            bar.jump_name = element.findtext("jumpTo", "")
            bar.jump = "D.C." if bar.jump_name in ("start", "") else "D.S."
            is_aimed = element.findtext("playUntil", "") not in ("end", "")
            bar.jump_goal = "coda" if element.findtext("continueAt") else "fine" if is_aimed else None
            bar.jump_repeats = element.findtext("playRepeats") == "1"
        case "Volta":
            bar.endings = ending_numbers(element.findtext("endings") or _text_of(element, "beginText"))
        case "Spanner" if (volta := element.find("Volta")) is not None:
            _mark(system, index, volta, roles)
            if 0 < (length := int(number(element, "next/location/measures"))) < MAX_BARS - index:
                system.bar(index + length - 1).ending_stops = True
        case "RehearsalMark":
            bar.section = _text_of(element) or bar.section


def _text_of(element: Element, name: str = "text") -> str:
    """Gives an element's text without its formatting, and without the names of symbols."""
    if (text := element.find(name)) is None:
        return ""
    for symbol in text.iter("sym"):
        symbol.text = ""
    return " ".join("".join(text.itertext()).split())


def _mark_marker(bar: WrittenBar, role: str, name: str) -> None:
    if role == "segno":
        bar.segno, bar.segno_name = True, name
    elif role == "coda":
        bar.coda, bar.coda_name = True, name
    elif role == "to coda":
        bar.to_coda, bar.to_coda_name = True, name
    bar.fine |= role == "fine"
    bar.coda_sign |= role == "sign"
