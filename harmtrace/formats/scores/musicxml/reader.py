"""Reads the chord symbols and the melody of a MusicXML score, with its repeats, endings and jumps."""

import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element

from attrs import Factory, define, evolve

from harmtrace.errors import HarmTraceError
from harmtrace.formats.document import Document
from harmtrace.formats.foreign import only_notes
from harmtrace.formats.form import WrittenBar, WrittenNote, ending_numbers, time_signature
from harmtrace.formats.scores.musicxml.harmony import read_harmony
from harmtrace.formats.scores.musicxml.notes import read_pitch
from harmtrace.formats.scores.remarks import capo_in
from harmtrace.formats.scores.score_xml import load_score, number, whole_number
from harmtrace.formats.scores.signature import MAX_FIFTHS, KeySignature
from harmtrace.formats.scores.system import Chords, ScoreSystem, Staff
from harmtrace.music import Chord, Key, NoChord, Song
from harmtrace.music.pins import FIELD as PINS
from harmtrace.music.titles import first_given

MAX_CARRIED = 100
SOFTWARE = "HarmTrace"
SUFFIXES = (".xml", ".musicxml")  # of the score in an archive


@define
class _MusicXmlPart:
    """This reads the measures of one part into the bars that all parts share."""

    system: ScoreSystem
    symbols: dict[tuple[int, float], Element]  # the first <harmony> of any part, by its measure and beat
    divisions: float = 1  # of a quarter note
    time: tuple[int, int] = (4, 4)
    key: KeySignature | None = None
    first_key: KeySignature | None = None
    transposition: int = 0  # from written to sounding pitch
    octaves: int = 0  # and the octaves that come on top of that
    repeated: int = 0  # how many measures a measure-repeat sign in force goes back
    measures: list[Chords] = Factory(list)
    carried: Chords = Factory(list)  # chords whose offset passes the bar line
    staff: Staff = Factory(Staff)

    def measure(self, measure: Element) -> None:
        index, chords = len(self.measures), self.carried
        numerals: Chords = []
        voices: dict[str | None, list[WrittenNote]] = {}
        now = length = onset = 0.0
        for element in measure:
            if element.tag == "attributes":
                self.attributes(element)
            elif element.tag == "harmony" and element.get("type") == "alternate":
                self.system.alternatives.append(str(self.chord(element)))
            elif element.tag == "harmony":
                beat = self.beat_of(element, now)
                self.symbols.setdefault((index, beat), element)
                (numerals if _is_numeral(element) else chords).append((beat, self.chord(element)))
            elif element.tag == "backup":
                now -= self.beats(element, "duration")
            elif element.tag in ("note", "forward"):
                duration = self.beats(element, "duration")
                if element.find("chord") is None:
                    onset, now = round(now, 6), now + duration
                    length = max(length, round(now, 6))
                if element.tag == "note":
                    voices.setdefault(element.findtext("voice"), []).extend(
                        self.note(element, onset, duration)
                    )
            elif element.tag == "barline":
                _mark_barline(self.system, index, element, after_notes=now > 0)
            elif element.tag in ("direction", "sound") and element.findtext("level") != SOFTWARE:
                _mark_direction(self.system, index, element, after_notes=now > 0)
                for words in _phrases(element):
                    self.system.write_over(index, words, self.beat_of(element, now), self.transposition)
        named = {beat for beat, _ in chords}  # under a chord symbol, a numeral is its analysis
        chords += [(beat, chord) for beat, chord in numerals if beat not in named]
        if not chords and 0 < self.repeated <= index:
            chords = self.measures[-self.repeated]
        notes = next(iter(voices.values()), [])
        self.staff.notes.append(self.staff.notes[-self.repeated] if 0 < self.repeated <= index else notes)
        beats = max(self.system.bar(index).beats, length) or self.time[0]
        self.carried = [(beat - beats, chord) for beat, chord in chords if beat >= beats]
        self.measures.append([(beat, chord) for beat, chord in chords if beat < beats])
        if len(self.carried) > MAX_CARRIED:
            raise HarmTraceError(f"at most {MAX_CARRIED} chords may have an <offset> past the bar line")
        self.system.fill(index, beats, self.time, self.measures[-1])

    def note(self, element: Element, beat: float, length: float) -> list[WrittenNote]:
        if not (pitch := read_pitch(element, self.transposition + 12 * self.octaves)):
            return []
        self.staff.has_lyrics |= element.find("lyric") is not None
        tied = any(tie.get("type") == "start" for tag in ("tie", "tied") for tie in element.iter(tag))
        return [WrittenNote(beat, round(length, 6), *pitch, tied)]

    def beats(self, element: Element, name: str) -> float:
        return number(element, name) / self.divisions * self.time[1] / 4

    def beat_of(self, element: Element, now: float) -> float:
        return max(round(now + self.beats(element, "offset"), 6), 0)

    def attributes(self, element: Element) -> None:
        self.divisions = number(element, "divisions", self.divisions)
        if self.divisions <= 0:
            raise HarmTraceError("<divisions> must be above 0")
        if (time := element.find("time[beats]")) is not None:
            self.time = _time_signature(time) or self.time
        self.transposition = int(number(element, "transpose/chromatic", self.transposition))
        if element.find("transpose") is not None:
            self.octaves = int(number(element, "transpose/octave-change"))
        if element.find("key/fifths") is not None:
            fifths = whole_number(element, "key/fifths", -MAX_FIFTHS, MAX_FIFTHS)
            self.key = KeySignature(fifths, element.findtext("key/mode", "").strip())
        if self.key and not (self.first_key and self.measures):
            self.first_key = evolve(self.first_key or self.key, transposition=self.transposition)
        for sign in element.iterfind("measure-style/measure-repeat"):
            self.repeated = int(number(sign, ".", 1)) if sign.get("type") == "start" else 0

    def chord(self, harmony: Element) -> Chord | NoChord:
        key = self.key.written_key() if self.key and _is_numeral(harmony) else None
        return self.system.chord(lambda: read_harmony(harmony, key)).transpose(self.transposition)


def _is_numeral(harmony: Element) -> bool:
    return harmony.find("numeral") is not None or harmony.find("function") is not None


def _time_signature(time: Element) -> tuple[int, int] | None:
    """Reads a time signature. A composite one, such as 3+2/8 or 2/4 + 3/8, counts its shortest unit."""
    counts = [sum(map(int, re.findall(r"\d{1,9}", each.text or ""))) for each in time.iterfind("beats")]
    units = [int(number(each, ".", 4)) for each in time.iterfind("beat-type")] or [4]
    pairs = [time_signature(count, unit) for count, unit in zip(counts, units, strict=False) if count]
    shortest = max(units)
    return time_signature(sum(count * shortest // unit for count, unit in pairs), shortest) if pairs else None


def _parts(score: Element) -> list[list[tuple[str, Element]]]:
    """Gives the measures of each part with their numbers, whether the score is partwise or timewise."""
    parts: dict[object, list[tuple[str, Element]]] = {}
    for part in score.iterfind("part"):
        parts[part] = [(measure.get("number", "?"), measure) for measure in part.iterfind("measure")]
    for measure in score.iterfind("measure"):
        for part in measure.iterfind("part"):
            parts.setdefault(part.get("id"), []).append((measure.get("number", "?"), part))
    return list(parts.values())


def _credit(score: Element, kind: str, *paths: str) -> str | None:
    """Gives the title or composer from the score's fields, or else as it is printed on the first page."""
    printed = f"credit[credit-type='{kind}']/credit-words"
    return first_given(*(score.findtext(path, "") for path in (*paths, printed)))


class ReadScore(NamedTuple):
    """This has a score's song, its written bars, and each chord symbol's element by its bar and beat."""

    song: Song
    bars: list[WrittenBar]
    symbols: dict[tuple[int, float], Element]


def read(document: Document) -> Iterator[Song]:
    """Yields the song of a MusicXML score."""
    yield read_score(load_score(document, SUFFIXES), document).song


def read_score(score: Element, document: Document) -> ReadScore:
    """Reads the tree of a MusicXML score, which is the content of `document`."""
    if score.tag not in ("score-partwise", "score-timewise"):
        raise HarmTraceError("this XML is not a MusicXML score")
    parts = _parts(score)
    if score.find(".//harmony") is None:
        raise only_notes()
    system, symbols = ScoreSystem(document.warn), dict[tuple[int, float], Element]()
    readers = [_MusicXmlPart(system, symbols) for _ in parts]
    for reader, measures in zip(readers, parts, strict=True):
        for name, measure in measures:
            system.place = (
                f"measure {name if name.isalnum() and len(name) < 10 else len(reader.measures) + 1}"
            )
            try:
                reader.measure(measure)
            except HarmTraceError as error:
                raise error.at(system.place) from None
        for _, chord in reader.carried:
            document.warn(f"{chord} is left out, as it comes after the last measure")
    system.take_melody([reader.staff for reader in readers])
    song = system.song()
    signature = next((reader.first_key for reader in readers if any(reader.measures)), None)
    is_ours = score.findtext("identification/encoding/software") == SOFTWARE
    if signature and is_ours:
        key: Key | None = signature.written_key()  # our own "major" is meant
    else:
        key = signature.home_key(song, document.warn) if signature else None
    composer = _credit(score, "composer", "identification/creator[@type='composer']")
    pins = score.findtext(f"identification/miscellaneous/miscellaneous-field[@name='{PINS}']")
    song = evolve(
        song,
        id=document.name,
        title=_credit(score, "title", "work/work-title", "movement-title"),
        key=key,
        # In other scores, the symbols beside such a remark are as often the chords that sound.
        capo=capo_in(words.text or "" for words in score.iter("words")) if is_ours else 0,
        extra={name: value for name, value in (("composer", composer), (PINS, pins)) if value},
    )
    return ReadScore(song, system.bars, symbols)


def _mark_barline(system: ScoreSystem, index: int, barline: Element, after_notes: bool) -> None:
    """Marks the bars on both sides of a bar line, whichever of the two measures it is written in."""
    location = barline.get("location")
    bar = system.bar(index)
    before = system.bar(index - 1) if location == "left" and index else bar
    after = system.bar(index + 1) if after_notes and location in (None, "right") else bar
    if barline.find("segno") is not None or barline.get("segno"):
        after.segno, after.segno_name = True, barline.get("segno", "")
    if barline.get("coda"):
        after.coda, after.coda_name = True, barline.get("coda", "")
    elif barline.find("coda") is not None:
        bar.coda_sign = True
    for repeat in barline.iterfind("repeat"):
        times = re.search(r"[1-9]\d{0,8}", repeat.get("times", ""))
        if repeat.get("direction") == "forward":
            after.opens = True
            if times:  # it belongs on the closing sign
                system.write_over(index + (after is not bar), f"{times[0]}x")
        else:
            before.closes = True
            before.after_jump |= repeat.get("after-jump") == "yes"
            if times:
                before.times = int(times[0])
    for ending in barline.iterfind("ending"):
        if ending.get("type") == "start":
            bar.endings = ending_numbers(ending.get("number", "")) or ending_numbers(ending.text or "")
        else:
            before.ending_stops = True


def _mark_direction(system: ScoreSystem, index: int, direction: Element, after_notes: bool) -> None:
    """Marks a bar with a direction. `<sound>` says what is played, and without it the signs and words do."""
    bar = system.bar(index)
    bar.section = direction.findtext(".//rehearsal", "").strip() or bar.section
    said: set[str] = set()
    for element in direction.iter("sound"):
        sound = {name: value for name, value in element.items() if value != "no"}
        said.update(sound)
        _mark_sound(bar, sound)
        if "forward-repeat" in sound:
            system.bar(index + after_notes).opens = True
    is_jump = "dalsegno" in said or any(
        re.match(r"(?i)\s*d(\. ?s|al\b)", text) for text in _phrases(direction)
    )
    bar.segno |= direction.find(".//segno") is not None and not is_jump
    bar.coda_sign |= direction.find(".//coda") is not None


def _phrases(direction: Element) -> list[str]:
    """Gives a direction's words all together, as a change of font splits a phrase, and then one by one."""
    words = [element.text or "" for element in direction.iter("words")]
    return list(dict.fromkeys([" ".join(words), *words])) if words else []


def _mark_sound(bar: WrittenBar, sound: dict[str, str]) -> None:
    times = ending_numbers(sound.get("time-only", ""))
    if "segno" in sound:
        bar.segno, bar.segno_name = True, sound["segno"]
    if "coda" in sound:
        bar.coda, bar.coda_name = True, sound["coda"]
    if "tocoda" in sound:
        bar.to_coda, bar.to_coda_name, bar.to_coda_on = True, sound["tocoda"], times
    if "fine" in sound:
        bar.fine, bar.fine_on = True, times
    if "dacapo" in sound:
        bar.jump, bar.jump_on = "D.C.", times
    elif "dalsegno" in sound:
        bar.jump, bar.jump_name, bar.jump_on = "D.S.", sound["dalsegno"], times
