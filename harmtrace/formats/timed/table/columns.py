"""Finds what each column of a table holds, as its header says or as its values show."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise, permutations

from attrs import frozen

from harmtrace.errors import HarmTraceError
from harmtrace.formats.timed.table.cells import TableRow
from harmtrace.formats.timed.timeline import TOLERANCE, is_number, seconds
from harmtrace.music.labels import is_chord
from harmtrace.music.scanner import quoted

MAX_HEADING = 20  # rows above the header
PLACING = {"start", "end", "duration", "beats", "bars", "bar", "beat"}
_SAMPLE = 200

# Where a header has two names for one role, the earlier name has it.
_NAMES = {
    "chord": "chord chords chordlabel chordname chordsymbol harte harmony symbol shorthand progression "
    "label annotation value name text root",
    "quality": "quality type kind",
    "bass": "bass",
    "start": "start begin seconds onset time timestamp from second sec t",
    "end": "end stop offset finish to",
    "duration": "duration dur length len",
    "beats": "beats",
    "bars": "bars measures",
    "bar": "bar measure m",
    "beat": "beat",
    "section": "section part segment",
    "key": "key",
    "metre": "metre meter timesignature timesig",
    "id": "id songid trackid file filename",
    "title": "title song songtitle songname track tune",
}


@frozen
class ChordTable:
    """This holds the rows of a table, any heading above them, and the column that has each role."""

    heading: list[TableRow]
    rows: list[TableRow]
    columns: dict[str, int]  # by role
    milliseconds: frozenset[str] = frozenset()  # the roles that are counted in them

    def label(self, row: TableRow) -> str:
        """Gives the chord of a row, whose root, quality and bass may be in separate columns."""
        label, quality, bass = (row.cell(self.columns.get(role)) for role in ("chord", "quality", "bass"))
        if label in ("", "N", "X"):
            return label
        label = f"{label}:{quality}" if quality else label
        return f"{label}/{bass}" if bass and is_chord(f"{label}/{bass}") else label

    def fills(self, roles: Iterable[str]) -> bool:
        """Tells whether every row has a cell for each of these roles."""
        return all(row.cell(self.columns.get(role)) for role in roles for row in self.rows)

    def number(self, row: TableRow, role: str) -> float | None:
        """Reads the number that a row has for a role, and gives None if the cell is empty."""
        if not (cell := row.cell(self.columns.get(role))):
            return None
        if not is_number(cell):
            raise HarmTraceError(f"the {role} is {quoted(cell)}, which is not a number", row.place)
        return seconds(cell) / (1000 if role in self.milliseconds else 1)


def find_columns(rows: list[TableRow]) -> ChordTable | None:
    """Finds the roles of the columns, and gives None unless each row is a chord or a song."""
    for index, row in enumerate(rows[:MAX_HEADING]):
        if columns := _named(row.cells, rows[index + 1 : index + _SAMPLE]):
            in_ms = (role for role, column in columns.items() if "ms" in _words(row.cells[column]))
            body = [
                each
                for each in rows[index + 1 :]
                if each.cells != row.cells and not _is_comment(each, columns)
            ]
            has_units = not any(is_number(c) or is_chord(c) for row in body[:1] for c in row.cells)
            has_units &= bool(PLACING & columns.keys())
            return ChordTable(_uncommented(rows[:index]), body[has_units:], columns, frozenset(in_ms))
    rows = _uncommented(rows)
    for index, row in enumerate(rows[:MAX_HEADING]):
        if any(map(is_number, row.cells)) and any(map(is_chord, row.cells)):
            if not (columns := _unnamed(rows[index : index + _SAMPLE])):
                return None
            first = next(
                n for n, each in enumerate(rows) if n == index or is_chord(each.cell(columns["chord"]))
            )
            return ChordTable(rows[:first], rows[first:], columns)
    return None


def holds_other_data(rows: list[TableRow]) -> bool:
    """Tells whether a table has many numbers and no chords."""
    cells = [cell for row in rows[:_SAMPLE] for cell in row.cells if cell]
    return 4 * sum(map(is_number, cells)) > len(cells) and not any(
        is_chord(cell.split()[0]) for cell in cells
    )


def _uncommented(rows: list[TableRow]) -> list[TableRow]:
    """Drops the comments. A name such as "#1 Again" is none if a time and a chord follow it."""
    return [
        row
        for row in rows
        if not _has_hash(row)
        or (
            not is_number(row.cells[0].lstrip("# "))
            and is_number(row.cell(1))
            and any(map(is_chord, row.cells[2:]))
        )
    ]


def _is_comment(row: TableRow, columns: dict[str, int]) -> bool:
    """In a column of names, a # is part of the name if the row has its chords, as in "#1 Again,C Em"."""
    if not _has_hash(row):
        return False
    if any(columns.get(role) == 0 for role in ("chord", *PLACING)):
        return True
    chords = row.cell(columns["chord"])
    is_prose = row.cells[0].startswith("# ") and not any(map(is_chord, re.split(r"[ |;]", chords)))
    return not chords or is_prose


def _has_hash(row: TableRow) -> bool:
    """Tells whether a row starts with #, and not with a spreadsheet's error such as #N/A."""
    return bool(re.match(r"#(?![A-Z/0]+[!?]?$)", row.cells[0]))


def _words(name: str) -> list[str]:
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name[:100]).lower())


def _named(header: list[str], sample: Sequence[TableRow]) -> dict[str, int] | None:
    """Finds the columns that a header names. `t_start`, `startTime` and `Start (s)` all name the start."""
    names = []
    for words in map(_words, header):
        core = [
            word for word in words if word not in ("t", "time", "s", "sec", "secs", "seconds", "ms", "in")
        ]
        core = [word for word in core if word not in ("no", "number")] or words[:1]
        whole = "".join(words) if words[1:2] in (["signature"], ["sig"]) else "".join(core)
        names.append("beats" if words[-1:] == ["beats"] and words[0] in _NAMES["duration"] else whole)
    columns = {}
    for role, known in _NAMES.items():
        found = [names.index(name) for name in known.split() if name in names]
        if role == "chord":  # Sonic Visualiser has both a value and a label
            found = [each for each in found if not _mostly(map(is_number, _values(sample, each)))]
        elif role in PLACING:
            found = [each for each in found if any(map(is_number, _values(sample, each)))]
        if found:
            columns[role] = found[0]
    if "root" in names and "chord" in columns and names[columns["chord"]] == "shorthand":
        columns |= {"chord": names.index("root"), "quality": columns["chord"]}
    if "chord" not in columns or any(is_chord(cell) and len(cell) > 1 for cell in header):
        return None
    if names[columns["chord"]] != "root":
        columns.pop("quality", None)
    return columns if len(columns) > 1 or names[columns["chord"]].startswith("chord") else None


def _unnamed(sample: Sequence[TableRow]) -> dict[str, int] | None:
    """Finds the columns of a table without a header, from how the numbers lead from row to row."""
    columns = range(max(len(row.cells) for row in sample))
    chords = [
        each for each in columns if _mostly(is_chord(cell.split()[0]) for cell in _values(sample, each))
    ]
    filled = [each for each in columns if _mostly(is_number(row.cell(each)) for row in sample)]
    if not (chords and filled) or (chords[1:] and not filled[1:]):  # numbered rows of bars are a grid
        return None
    whole = [row for row in sample if all(is_number(row.cell(each)) for each in filled)]
    numbers = {each: [seconds(row.cell(each)) for row in whole] for each in filled}
    pairs = sorted(permutations(filled[:4], 2), key=lambda pair: pair[1] - pair[0] != 1)
    for start, other in pairs:
        rows = list(zip(numbers[start], numbers[other], strict=True))
        are_points = numbers[start] == numbers[other] and not _are_bars(numbers[start])
        if (whole and are_points) or _mostly(
            a < b and abs(b - following) < TOLERANCE for (a, b), (following, _) in pairwise(rows)
        ):
            return {"chord": chords[0], "start": start, "end": other}
    for start, other in ((a, b) for a, b in pairs if a < b):
        rows = list(zip(numbers[start], numbers[other], strict=True))
        if not _are_bars(numbers[start]) and _mostly(
            abs(a + b - following) < TOLERANCE for (a, b), (following, _) in pairwise(rows)
        ):
            return {"chord": chords[0], "start": start, "duration": other}
    return {"chord": chords[0]} | _loose_roles(numbers, chords[0], sample[0]) if whole else None


def _loose_roles(numbers: dict[int, list[float]], chord: int, first_row: TableRow) -> dict[str, int]:
    """Gives the roles of columns whose numbers do not lead from each row to the next."""
    (first, values), *others = numbers.items()
    second, others_values = others[0] if others else (None, [])
    if _are_bars(values) and first < chord:
        if second is None:
            return {"bar": first}
        if others_values[0] == 1 and all(value % 0.25 == 0 for value in others_values):
            return {"bar": first, "beat": second}
    elif _mostly(a < b for a, b in pairwise(values)) or (len(values) == 1 and first < chord):
        has_ends = second is not None and all(a <= b for a, b in zip(values, others_values, strict=True))
        return {"start": first} | ({"end": second} if has_ends and second is not None else {})
    elif second is None and min(values) > 0:
        return {"beats": first}
    raise HarmTraceError(
        "the numbers may be times, bars or beats: name them in a header, as in start,end,chord",
        first_row.place,
    )


def _are_bars(values: list[float]) -> bool:
    return values[:1] == [1] and len(values) > 1 and all(b - a in (0, 1) for a, b in pairwise(values))


def _values(rows: Sequence[TableRow], column: int) -> list[str]:
    return [cell for row in rows if (cell := row.cell(column))]


def _mostly(facts: Iterable[bool]) -> bool:
    known = list(facts)
    return 2 * sum(known) > len(known)
