"""Reads headers such as `Key: G` or "capo on the second fret", and section labels such as `[Chorus]`."""

import re
from functools import lru_cache
from itertools import islice

from harmtrace.errors import HarmTraceError
from harmtrace.formats.text.chord_likeness import is_music, is_remark, words_in
from harmtrace.formats.text.lexer import SAMPLE_LENGTH, chords_in, is_count, split_count
from harmtrace.formats.text.vocabulary import (
    CAPO_LEAD_INS,
    CHORD_WORDS,
    FIELDS,
    FRET_STEMS,
    LEGEND_WORDS,
    PART_QUALIFIERS,
    PARTS,
    WITHOUT,
    folded,
    words_of,
)
from harmtrace.music.notation import Notation

_NAMED = r"([^\W\d][\w ]{0,40}?) ?([:=：]) ?(.*)"
_NAMED_SIGN = re.compile("[:=：]")
_LABEL = re.compile(r"\[([^\]|]{1,80})\]:?|(\w[^:|=]{0,40})(?::(?: |$|(?=\|.))|=(?=.*\|))")
_PART = (
    r"(?i)(?:repeat |play )?(?P<name>(?:\d(?:st|nd|rd|th|[ºª°.]) ?|last |final )?"
    r"(?:(?:part|section) \w|\w (?:part|section)|(?P<word>middle 8|\D{2,20}?))"
    r"(?:\.? ?\d\d?[ab]?| [IV]{1,3})?)"
    r"\.?(?: ?\((?P<remark>[^()]*)\))?"
)
_DECORATION = "*_=-–~#<>:. "
# What follows the name where a header has no colon
_BARE_VALUES = {
    "key": r"(?:of |in |de |[-–—] )?(.{1,40})",
    "time": r"(?:[-–—] )?(\d+/\d+)",
    "tempo": r"(?:[-–—] )?(\d.*)",
    "tuning": r"(?:[-–—] )?(\(?(?:[A-H][b#]? ?){4,7}\)?)",
}
_LONGEST_STATEMENT = 120  # characters, beyond which a header needs its name and a colon
_SETTINGS = ("capo", *_BARE_VALUES)
# Where another header may start, in a line that has several
_NEXT_HEADER = r" ?[|,;•·] ?| [-–—/] | (?=\(|[^\W\d]+ ?:|(?i:key|capo|tempo|bpm|time|tuning)\b)"
# Most lines have none of these words, and need not be tried as a header or a label.
_HEADER_WORDS = words_of(" ".join(name for name, field in FIELDS.items() if field in _SETTINGS)) | words_of(
    "title bpm tuned drop dropped open step standard"
)
_LABEL_WORDS = words_of(" ".join(PARTS)) | CHORD_WORDS | {"part", "section"}
_TEMPO = r"(?i)(?:[♩♪] ?= ?|(?=\d+ ?bpm))(\d+)(?: ?bpm)?"
_METRE = r"(?i)(?:in )?(\d\d?/\d\d?)[ -](?:time|takt)"

_ROMAN = ("I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_CAPO_WORDS = {name for name, field in FIELDS.items() if field == "capo"}
_TUNING_WORDS = {name for name, field in FIELDS.items() if field == "tuning"} - {"tune"} | {"tuned"}
_NO_CAPO = tuple(f"{word} {name}" for word in WITHOUT for name in _CAPO_WORDS)
_WORDS = r"[^\W\d_]+|\d+"
_MAX_WORDS = 12  # in which a fret is looked for

_STRINGS = r"(?<![A-Za-z])(?:[A-Ha-h][b#]?[ ,-]?){6}(?![A-Za-z])"
_TUNING_NAME = (
    r"(?i:standard|est[aá]ndar|padr[aã]o|normal|regular|стандарт|\b(?:drop(?:ped)?|open)[ -][A-G]\b"
    r"|(?:half|whole|full|1/2|1)(?: a)?[ -](?:step|tone))"
)
_TUNING_ALONE = (
    rf"(?i:(?:double )?drop(?:ped)? [A-G][b#]?|open [A-G][b#]?m?|(?:tune )?(?:down )?(?:a )?"
    rf"(?:half|whole|1/2)(?: a)?[ -]step(?: down)?|standard(?= \(?{_STRINGS}))(?: \(?{_STRINGS}\)?)?"
)


@lru_cache(maxsize=4096)
def field_name(name: str) -> str:
    """Translates the name of a header, in any of the known languages, into the name of its field."""
    words = folded(name).replace("_", " ").split()
    if any(FIELDS.get(word) == "tuning" for word in words):  # "Guitar tuning"
        return "tuning"
    return FIELDS.get(" ".join(words), name.lower())


def header(text: str) -> tuple[str, str] | None:
    """Reads the field and value in `Name = value`, `Key: G`, `Tom: G`, `(Capo 2)` or `Standard tuning`."""
    text = text.strip("*_ ") if text.startswith(("*", "_")) else text
    if text[:1] + text[-1:] in ("()", "[]"):
        if text.startswith("[Title "):  # Band-in-a-Box
            return "title", text[7:-1]
        text = text[1:-1]
    if named := re.fullmatch(_NAMED, text):
        name, sign, value = named.groups()
        field = field_name(name)
        if field == "key" and value and "key" not in name.lower() and not _is_key(value):
            return None  # "Tom: I never knew"
        if field == "title" and name.lower() != "title" and (not value or _are_chords(value)):
            return None  # "Canción:" may label the sung part
        if field in FIELDS or (sign == "=" and "|" not in value and not part_name(name)):
            return field, value
    return _unnamed_header(text) if len(text) <= _LONGEST_STATEMENT else None


def _unnamed_header(text: str) -> tuple[str, str] | None:
    name, _, rest = re.sub(r"(?i)^in the (?=key)", "", text).partition(" ")
    field = field_name(name)
    bare = re.fullmatch(_BARE_VALUES[field], rest) if field in _BARE_VALUES else None
    if bare and (field != "key" or _is_key(bare[1])):
        return field, bare[1]
    if tempo := re.fullmatch(_TEMPO, text):
        return "tempo", tempo[1]
    if metre := re.fullmatch(_METRE, text):
        return "time", metre[1]
    stated = "capo" if _states_a_capo(text) else "tuning" if _states_a_tuning(text) else ""
    return (stated, text) if stated and (field in _SETTINGS or not _are_chords_beside(text)) else None


def _are_chords(text: str) -> bool:
    return len(chords_in(text[:SAMPLE_LENGTH].replace("|", " "), Notation())) > 1 and not text.islower()


def _are_chords_beside(text: str) -> bool:
    """Tells whether chords other than a tuning stand beside a header, as in `Intro: G C (capo 2)`."""
    rest = split_label(re.sub(_STRINGS, "", text), Notation())[1]
    return len(words_in(rest, Notation())) > 1 and is_music(rest, Notation())


def _is_key(text: str) -> bool:
    try:
        Notation().key(text)
    except HarmTraceError:
        return False
    return True


@lru_cache(maxsize=4096)
def headers_in(text: str) -> tuple[tuple[str, str], ...]:
    """Reads the headers of a line, which may be several: `Key - G | Tempo - 72`, or `River (capo 2)`."""
    if not _NAMED_SIGN.search(text, 0, SAMPLE_LENGTH) and _HEADER_WORDS.isdisjoint(
        words_of(text[:SAMPLE_LENGTH])
    ):
        return ()
    whole = header(text)
    is_free_text = whole is not None and (whole[0] in ("title", "id", "work") or " = " in text)
    several = () if is_free_text or len(text) > _LONGEST_STATEMENT else _several_headers(text)
    return several or ((whole,) if whole else ())


def _several_headers(text: str) -> tuple[tuple[str, str], ...]:
    for gap in islice(re.finditer(_NEXT_HEADER, text), 6):
        start, rest = text[: gap.start()], text[gap.end() :]
        later = headers_in(rest)
        if not (later and later[0][0] in (*_SETTINGS, "title", "artist") and later[0][1]):
            continue
        if (first := header(start)) and first[1] and first[0] != later[0][0]:
            return first, *later
        # In "Play with capo 2" the first words belong to the capo, and in "River - capo 2" they do not.
        is_set_off = gap[0] != " " or rest.startswith("(") or rest[0].isupper()
        if later[0][0] == "capo" and is_set_off and not first and _may_be_title(start):
            return ("heading", start), *later
    return ()


def _may_be_title(text: str) -> bool:
    is_lead_in = folded(text).rpartition(" ")[2] in CAPO_LEAD_INS | WITHOUT | {"da"}
    return not (is_lead_in or part_name(text) or is_music(text, Notation()) or text[:1].isdigit())


def part_name(text: str) -> str:
    """Gives the label in `Verse 1:`, `(Repeat chorus)` or `**RIT.** x2`, or "" if no part is named."""
    return _part_name(text) if 0 < len(text) <= 60 and "|" not in text and _has_label_word(text) else ""


def _has_label_word(text: str) -> bool:
    return not _LABEL_WORDS.isdisjoint(words_of(text[:SAMPLE_LENGTH]))


@lru_cache(maxsize=4096)
def _part_name(text: str) -> str:
    text = text.strip(_DECORATION)
    text = text[1:-1].strip(_DECORATION) if text.startswith("(") and text.endswith(")") else text
    text, count = split_count(text)
    part = re.fullmatch(_PART, text.strip(_DECORATION))
    if not part or (part["word"] and not _is_part(folded(part["word"]))):
        return ""
    if part["remark"] and chords_in(part["remark"], Notation()):
        return ""
    remark = f"({part['remark']})"
    return f"{part['name']} {count or (remark if is_count(remark) else '')}".strip()


def _is_part(name: str) -> bool:
    words = set(re.split(r" ?[/&+] ?| ", name))
    return name in PARTS or (words - PART_QUALIFIERS <= PARTS and not words.isdisjoint(PARTS))


def names_a_legend(text: str) -> bool:
    """Tells whether a text is a heading such as "Chords used in this song"."""
    words = words_of(text[:SAMPLE_LENGTH])
    return words <= LEGEND_WORDS and not words.isdisjoint(CHORD_WORDS) and not re.search(r"\d", text)


def split_label(text: str, notation: Notation) -> tuple[str, str]:
    """Splits a line into the section label that starts it, or "", and the rest."""
    if name := part_name(text):
        return name, ""
    if text[:1] + text[-1:] in ("()", "[]") and not re.search(r"[\[\]()]", text[1:-1]):
        label, rest = split_label(text[1:-1], notation)
        if part_name(label) and is_music(rest, notation):  # [Intro: C G]
            return label, rest
    match = _LABEL.match(text)
    if match and not is_count(match[0]) and not _are_chords((match[2] or "").partition("(")[0]):
        label = match[1].strip(" :") if match[1] else part_name(match[2]) or match[2].strip()
        rest = text[match.end() :]
        if not match[1] or rest[:1] in ("", " ", "|") or is_remark(label.split(" ")[0], notation):
            return label, rest.strip()
    gaps = list(re.finditer(r" [-–=] |[ :=]|(?=\()", text[:30]))[:4] if _has_label_word(text) else []
    for gap in reversed(gaps):
        start, rest = text[: gap.start()], text[gap.end() :]
        name = part_name(start) or (start if names_a_legend(start) else "")
        # With other words after it, as in "Break Away", it is sung.
        if name and (is_music(rest, notation) or (len(gap[0]) > 1 and rest[:1].islower())):
            return name, rest
    return "", text


def fret(text: str) -> int | None:
    """Reads the fret in `2`, `III`, `on the second fret` or `none`."""
    words = re.findall(_WORDS, text)[:_MAX_WORDS]
    names = [folded(word) for word in words if folded(word) not in _CAPO_WORDS]
    if folded(text).startswith(_NO_CAPO):
        return 0
    for word in (*filter(str.isdecimal, words), *words):
        if word.isdecimal() and len(word) < 3 and int(word) < 20:
            return None if f"-{word}" in text.split() else int(word)
        if word.upper() in _ROMAN and (word.isupper() or len(names) == 1):
            return _ROMAN.index(word.upper()) + 1
        for number, stems in enumerate(FRET_STEMS, 1):
            if folded(word).startswith(stems):
                return number
    return 0 if text == "-" or not WITHOUT.isdisjoint(names[:2]) else None


def _states_a_capo(text: str) -> bool:
    """Tells whether a phrase is one such as "CAPO SECOND FRET", "2nd fret capo" or "No capo"."""
    words = re.findall(_WORDS, text)
    names = [folded(word) for word in words]
    at = next((at for at, name in enumerate(names) if name in _CAPO_WORDS), None)
    if at is None or names[at - 1 : at] == ["da"]:
        return False
    before, after = " ".join(words[:at]), " ".join(words[at + 1 :])
    if at and fret(words[0]) is not None and (not after or names[0] in WITHOUT):
        return True
    # In Italian a capo is a head, so a number in words counts only in a phrase that is about the capo.
    is_about_it = set(folded(before).split()) <= CAPO_LEAD_INS or any(map(str.isdecimal, after))
    return is_about_it and fret(after) is not None


def _states_a_tuning(text: str) -> bool:
    """Tells whether a phrase is one such as "Standard tuning (E A D G B E)" or "Drop D"."""
    if re.fullmatch(_TUNING_ALONE, text):
        return True
    if _TUNING_WORDS.isdisjoint(re.findall(_WORDS, folded(text))):
        return False
    return bool(re.search(f"{_TUNING_NAME}|{_STRINGS}", text))
