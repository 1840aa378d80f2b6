"""The words that describe a comparison or a search's hit, in text and in pages alike."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from harmtrace.measures import Bars, Comparison
from harmtrace.measures.side_by_side import Row, Spot
from harmtrace.music import Song
from harmtrace.retrieval import Hit

_VERSION_FIELDS = ("source", "composer", "artist", "style")  # fields that may tell versions apart


def _bar_words(bars: Bars) -> str:
    """Names some bars, as in "bar 3" or "bars 3-6"."""
    return f"bar {bars.first}" if bars.first == bars.last else f"bars {bars.first}-{bars.last}"


def shift_words(semitones: int) -> str:
    """Says by how many semitones the song lies above or below the query."""
    return f"{'up' if semitones > 0 else 'down'} {abs(semitones)}" if semitones else "same key"


def place_words(hit: Hit) -> str:
    """Names the section and the bars where a hit matches."""
    return ", ".join(
        filter(None, (hit.section and f"section {hit.section}", hit.bars and _bar_words(hit.bars)))
    )


def bar_number(song: Song, bar: int) -> int:
    """Gives a bar of a passage the number that it has in the song that the passage is from."""
    return song.first_bar + bar - 1


def _quoted(song: Song, first: int, last: int) -> str:
    return _bar_words(Bars(bar_number(song, first), bar_number(song, last)))


def comparison_words(a: Song, b: Song, comparison: Comparison) -> str:
    """Gives the similarity of two songs, the bars that match, and their transposition."""
    # Only equal songs may round to 1.
    words = f"Similarity {min(comparison.score, 0.999) if comparison.score < 1 else comparison.score:.3f}"
    if not (comparison.a_bars and comparison.b_bars):
        return words
    unit = {0: "", 1: " semitone"}.get(abs(comparison.transposition), " semitones")
    shift = shift_words(comparison.transposition) + unit
    return f"{words}: {_quoted(a, *comparison.a_bars)} against {_quoted(b, *comparison.b_bars)}, {shift}"


def tally_words(rows: Sequence[Row]) -> str:
    """Counts the first song's bars by their worst verdict, in the place where each is first matched."""
    order = ("same", "related", "different", None)
    worst: dict[int, int] = {}
    for row in sorted(rows, key=lambda row: row.again):
        for bar, pairs in groupby(row.pairs, lambda pair: pair.a and pair.a.bar):
            said = {pair.verdict for pair in pairs} - {None} or {None}
            if bar:
                worst.setdefault(bar, max(map(order.index, said)))
    counts = Counter(worst.values())
    words = ("the same", "related", "different", "with no counterpart")
    tally = ", ".join(f"{counts[at]} {word}" for at, word in enumerate(words) if counts[at])
    return f"Of the first song's {len(worst)} bar{'s' * (len(worst) != 1)}: {tally}." if worst else ""


def again_words(row: Row) -> str:
    """Says in what key the shorter song starts over in this row, if it does."""
    starts = row.again and any(Spot(0, 1) in (pair.a, pair.b) for pair in row.pairs)
    return f"again, {shift_words((row.semitones + 5) % 12 - 5)}" if starts else ""


def version_words(song: Song) -> str:
    """Lists the facts that tell a song from others of its title, such as the id that `--title` takes."""
    count = len(song.bar_starts())
    fields = (value for name in _VERSION_FIELDS if isinstance(value := song.extra.get(name), str))
    facts = (
        song.title and song.id,
        song.key.name if song.key else None,
        f"{count} bar{'s' * (count != 1)}",
        next(fields, None),
    )
    return ", ".join(word for word, _ in groupby(filter(None, facts)))
