"""Tables and counts for a terminal."""

from collections.abc import Iterable, Sequence

from harmtrace.render.terminal import Pen, inert

_WIDEST = 44  # A longer cell widens only the row that it is in.


def aligned(heads: Sequence[str], rows: Iterable[Sequence[str]], pen: Pen, left: int = 1) -> str:
    """Writes a table whose first `left` columns are set to the left, and the others to the right."""
    from rich.cells import cell_len  # An analysis has no table, and does without this import.

    columns = []
    for at, cells in enumerate(zip(heads, *rows, strict=True)):
        shown = {cell: inert(cell) for cell in set(cells)}  # A long table repeats its cells.
        sizes = {cell: len(text) if text.isascii() else cell_len(text) for cell, text in shown.items()}
        width = max(size for size in (0, *sizes.values()) if size <= _WIDEST or at >= left)
        for cell, text in shown.items():
            gap = " " * (width - sizes[cell])
            shown[cell] = text + gap if at < left else gap + text
        columns.append(map(shown.__getitem__, cells))
    head, *body = ("  ".join(row).rstrip() for row in zip(*columns, strict=True))
    return "\n".join([pen(head, "bold"), *body])


def counted(number: int, one: str, many: str = "") -> str:
    """Writes a number with its noun, as in "1 song" or "2,000 songs"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
