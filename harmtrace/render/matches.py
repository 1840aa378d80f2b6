"""What is said of a comparison and of a search's hits, in any medium."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby

from harmtrace.measures import Bars, Comparison, Pair
from harmtrace.music import Song
from harmtrace.retrieval import Hit

_TELLING = ("source", "composer", "artist", "style")  # fields that may tell versions apart


def bar_words(bars: Bars) -> str:
    return f"bar {bars.first}" if bars.first == bars.last else f"bars {bars.first}-{bars.last}"


def shift_words(semitones: int) -> str:
    """In semitones, from the query to the song."""
    return f"{'up' if semitones > 0 else 'down'} {abs(semitones)}" if semitones else "same key"


def place_words(hit: Hit) -> str:
    return ", ".join(
        filter(None, (hit.section and f"section {hit.section}", hit.bars and bar_words(hit.bars)))
    )


def comparison_words(comparison: Comparison) -> str:
    # Only equal songs may round to 1.
    words = f"Similarity {min(comparison.score, 0.999) if comparison.score < 1 else comparison.score:.3f}"
    if not (comparison.a_bars and comparison.b_bars):
        return words
    shift = shift_words(comparison.transposition) + " semitones" * bool(comparison.transposition)
    return f"{words}: {bar_words(comparison.a_bars)} against {bar_words(comparison.b_bars)}, {shift}"


def tally_words(pairs: Sequence[Pair]) -> str:
    """Each bar of the first song counts under the worst that is said of it."""
    order = ("same", "related", "different", None)
    worst: dict[int, int] = {}
    for pair in pairs:
        if pair.a:
            worst[pair.a.bar] = max(worst.get(pair.a.bar, 0), order.index(pair.verdict))
    counts = Counter(worst.values())
    words = ("the same", "related", "different", "with no counterpart")
    tally = ", ".join(f"{counts[at]} {word}" for at, word in enumerate(words) if counts[at])
    return f"Of the first song's {len(worst)} bar{'s' * (len(worst) != 1)}: {tally}." if worst else ""


def by_bar(pairs: Sequence[Pair]) -> list[list[Pair]]:
    """A row for each bar of the first song and, where it has nothing, for each further one of the second."""
    rows: list[list[Pair]] = []
    for pair in pairs:
        own = [each.a.bar for each in rows[-1] if each.a] if rows else []
        other = [each.b.bar for each in rows[-1] if each.b] if rows else []
        goes_on = (not own or own[-1] == pair.a.bar) if pair.a else pair.b and other[-1:] == [pair.b.bar]
        if rows and goes_on and (own or not pair.a or (pair.b and other[-1:] == [pair.b.bar])):
            rows[-1].append(pair)
        else:
            rows.append([pair])
    return rows


def version_words(song: Song) -> str:
    """What tells a song from others of its title. `--title` takes the id."""
    count = len(song.bar_starts())
    fields = (value for name in _TELLING if isinstance(value := song.extra.get(name), str))
    facts = (
        song.title and song.id,
        song.key.name if song.key else None,
        f"{count} bar{'s' * (count != 1)}",
        next(fields, None),
    )
    return ", ".join(word for word, _ in groupby(filter(None, facts)))
