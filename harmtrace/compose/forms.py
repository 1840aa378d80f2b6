"""Song forms: their sections and phrases, and plans that say which function holds which bars of a phrase."""

from __future__ import annotations

from random import Random
from typing import Literal, NamedTuple

from harmtrace.errors import HarmTraceError, expect_count

Role = Literal["closed", "open", "bridge", "blues", "open blues"]

MAX_BARS = 256
FORMS = {"AABA": 32, "ABAC": 32, "blues": 12}  # with their usual bars
_FREE, _PHRASE = 16, 8

# A plan is cells, each a letter and its bars. T is the tonic chord and t any chord of tonic function; S and D
# are the subdominant and the dominant, and F and V those on the fourth and the fifth degree.
# A cell with * is in another key.
_PLANS: dict[tuple[Role, int], tuple[str, ...]] = {
    ("closed", 8): (
        "T2 S2 D2 T2", "T2 D4 T2", "T2 D2 t1 D1 T2", "T2 S2 t1 D1 T2", "T1 t1 D2 t1 D1 T2", "T2 F2 t1 D2 T1",
        "T1 D1 T1 D1 T1 S1 D1 T1", "D2 T1 S1 D2 T2", "T2 t2 D2 T2", "D2 T2 S1 D1 T2", "T2 F1 S1 D2 T2",
        "T1 *D1 *T2 D2 T2", "T2 *D2 *T1 D2 T1",
    ),
    ("open", 8): (
        "T2 S2 t2 D2", "T2 D2 T2 D2", "T2 t2 D4", "T1 t1 D2 t2 D2", "T2 F2 T2 D2", "D2 T2 S2 D2",
        "T2 *D2 *T2 D2",
    ),
    ("bridge", 8): (
        "F2 T2 D4", "F2 S2 t2 D2", "F1 S1 T2 D4", "S2 t2 S2 D2", "*D2 *T2 D4", "*D2 *T2 S2 D2",
        "*D1 *T1 *D1 *T1 t2 D2", "*D2 *T2 *D1 *T1 D2",
    ),
    ("closed", 4): ("D2 T2", "T1 D2 T1", "T1 S1 D1 T1", "T1 D1 T2", "T2 D1 T1", "D3 T1", "*D1 *T1 D1 T1"),
    ("open", 4): ("T2 D2", "T1 t1 D2", "T1 S1 T1 D1"),
    ("bridge", 4): ("F2 D2", "F1 t1 D2", "*D1 *T1 D2"),
    ("closed", 3): ("T1 D1 T1", "D2 T1"),
    ("closed", 2): ("D1 T1",),
    ("closed", 1): ("D.5 T.5",),
    ("blues", 12): ("T4 F2 T2 V2 T2", "T1 F1 T2 F2 T2 V2 T2", "T1 F1 T2 F2 T2 V2 T2", "T4 F2 T2 V1 F1 T2"),
    ("open blues", 12): ("T4 F2 T2 V2 T1 D1", "T1 F1 T2 F2 T2 V2 T1 D1", "T4 F2 T2 V1 F1 T1 D1"),
}  # fmt: skip
# Where a major and a minor tune go, in semitones above home, and whether that key is minor.
OTHER_KEYS = {
    False: ((5, False), (5, False), (4, False), (8, False), (3, False), (9, True), (4, True)),
    True: ((3, False), (3, False), (8, False), (5, True), (10, False)),
}


class PlanCell(NamedTuple):
    """Some bars of a plan that have one function. `away` puts them in another key."""

    letter: str
    bars: float
    away: bool


class Phrase(NamedTuple):
    """A few bars of a form. Equal phrases get the same chords, and an answer starts like the first phrase."""

    name: str
    role: Role
    bars: int
    answers: bool = False


class FormSection(NamedTuple):
    """A section of a form, such as the bridge, with its phrases."""

    name: str
    phrases: list[Phrase]


def form_named(form: object) -> str | None:
    """Gives the form's usual spelling, and refuses an unknown form."""
    found = next((name for name in FORMS if isinstance(form, str) and name.lower() == form.lower()), None)
    if form is not None and not found:
        raise HarmTraceError(f"there is no form {form!r:.40}: choose from {', '.join(FORMS)}")
    return found


def parts_of(form: str | None, bars: int | None, turns: bool = False) -> list[FormSection]:
    """Gives the sections of a piece with this form and so many bars. A blues that `turns` ends on V."""
    bars = FORMS.get(form or "", _FREE) if bars is None else bars
    expect_count("bars", bars, MAX_BARS)
    if form is None:
        return _free(bars)
    unit, least = (FORMS[form],) * 2 if form == "blues" else (len(form), 4 * len(form))
    if bars % unit or bars < least:
        raise HarmTraceError(f"{form} needs {least}, {least + unit}, {least + 2 * unit} ... bars, not {bars}")
    if form == "blues":
        return [FormSection("A", [Phrase("A", "open blues" if turns else "blues", unit)])] * (bars // unit)
    roles: dict[str, Role] = {"A": "open", "B": "bridge", form[-1]: "closed"}
    return [_part(name, roles[name], bars // unit) for name in form]


def _part(name: str, role: Role, bars: int) -> FormSection:
    """Splits a section into phrases, of which only the last may close."""
    count = -(-bars // _PHRASE)
    lengths = [_PHRASE] * count if bars % _PHRASE == 0 else [(bars + at) // count for at in range(count)]
    earlier: Role = "open" if role == "closed" else role
    roles = [*[earlier] * (count - 1), role]
    return FormSection(name, [Phrase(f"{name}{at}", roles[at], lengths[at]) for at in range(count)])


def _free(bars: int) -> list[FormSection]:
    """Gives a question and its answer. In a longer piece the question comes back between two bridges."""
    if bars < _FREE:
        return [_part("", "closed", bars)]
    count = bars // _PHRASE
    names = ["ABAC"[at % 4] for at in range(count - 1)]
    last = _part("A'", "closed", bars - _PHRASE * len(names))
    last.phrases[0] = last.phrases[0]._replace(answers=last.phrases[0].bars == _PHRASE)
    return [*(_part(name, "open" if name == "A" else "bridge", _PHRASE) for name in names), last]


def plan_for(role: Role, bars: int, away: bool | None, random: Random) -> list[PlanCell]:
    """Draws a plan for a phrase, and shortens it if there is none of that length.

    `away` says whether the phrase must change key or must not. None allows either.
    """
    length = min(size for each, size in _PLANS if each == role and size >= bars)
    plans = _PLANS[role, length]
    fitting = [plan for plan in plans if away is None or away == ("*" in plan)]
    words = random.choice(fitting or plans).split()
    cells = [PlanCell(word.lstrip("*")[0], float(word.lstrip("*")[1:]), word[0] == "*") for word in words]
    for _ in range(length - bars):
        at = random.choice([at for at, cell in enumerate(cells) if cell.bars > 1] or [0])
        cells[at] = cells[at]._replace(bars=cells[at].bars - 1)
        cells = [cell for cell in cells if cell.bars]
    return cells
