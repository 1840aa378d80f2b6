"""The widths of systems, bars and cells, in whatever units a medium has."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from harmtrace.render.sheet.sheet import BarCells, ChordCell, SheetSystem

T = TypeVar("T")


def _shared(room: float, weights: Sequence[float], needs: Sequence[float]) -> list[float]:
    """Divides the room in proportion to the weights, but gives each what it needs at the others' cost."""
    widths, left = list(needs), sum(weights)
    for at in sorted(range(len(needs)), key=lambda at: -needs[at] / weights[at]):
        widths[at] = max(needs[at], room * weights[at] / left)
        room, left = room - widths[at], left - weights[at]
    return widths


def fitted(system: SheetSystem, room: float, need: Callable[[BarCells], float]) -> Iterator[SheetSystem]:
    """Yields the system, or its halves until they fit. A bar is cut only if it needs more than a line."""
    bars = system.bars
    if sum(map(need, bars)) <= room or len(system.cells) == 1:
        yield system
        return
    if len(bars) == 1:
        [(bar, cells)] = bars
        bars = [BarCells(bar, half) for half in _halves(cells)]
    first, second = _halves(bars)
    yield from fitted(SheetSystem(system.heading, first, len(first)), room, need)
    yield from fitted(SheetSystem(None, second, len(first)), room, need)


def bar_widths(system: SheetSystem, room: float, needs: Sequence[float]) -> list[float]:
    """Gives the bars even widths, unless one is crowded. A short system is not stretched."""
    total = room * len(needs) / system.places
    if len(needs) < system.places:
        total = min(room, sum(max(need, room / system.places) for need in needs))
    return _shared(total, [1] * len(needs), needs)


def cell_widths(cells: Sequence[ChordCell], room: float, needs: Sequence[float]) -> list[float]:
    """Divides a bar among its cells by their beats, but gives each what it needs."""
    return _shared(room, [cell.slot.beats for cell in cells], needs)


def lanes(items: Sequence[T], extent: Callable[[T], tuple[float, float]]) -> list[list[T]]:
    """Packs items into rows without overlaps. Shorter ones come first, to lie nearest to their chords."""
    rows: list[list[tuple[float, float, T]]] = []
    for left, right, item in sorted(((*extent(each), each) for each in items), key=lambda e: e[1] - e[0]):
        row = next((row for row in rows if all(right <= a or b <= left for a, b, _ in row)), None)
        if row is None:
            rows.append(row := [])
        row.append((left, right, item))
    return [[item for _, _, item in row] for row in rows]


def _halves(items: list[T]) -> tuple[list[T], list[T]]:
    middle = (len(items) + 1) // 2
    return items[:middle], items[middle:]
