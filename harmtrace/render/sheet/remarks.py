"""What a reader should be told beside the chart: its key, what leads nowhere, and what is unsure."""

from collections.abc import Iterable, Iterator
from itertools import groupby

from harmtrace.analysis import Analysis
from harmtrace.keys import number_of
from harmtrace.render.sheet.explanations import Term
from harmtrace.render.sheet.marks import overruled, unresolved
from harmtrace.render.symbols import lead_sheet

_SURE = 0.6
_WORTH_NAMING = 0.03


def key_words(analysis: Analysis) -> str:
    """Says what the home key is, how sure that is, and what else it could be."""
    key, stated = analysis.key, analysis.song.key
    aimless = "" if analysis.functional else " The harmony is not functional."
    if analysis.centred:
        return f"Centred on {key.tonic}.{aimless}"
    if analysis.key_confidence is None:
        return f"{key.name}, as given.{aimless}"
    basis = "as in the file" if analysis.key_source == "file" else "from the chords"
    words = f"{key.name}, {basis} ({analysis.key_confidence:.0%})."
    if stated and number_of(stated) != number_of(key):
        words += f" The file says {stated.name}."
    others = [f"{k.name} ({chance:.0%})" for k, chance in analysis.keys[1:4] if chance >= _WORTH_NAMING]
    words += " The key is unsure." if analysis.key_confidence < _SURE else ""
    return words + (f" Or {', '.join(others)}." if others else "") + aimless


def capo_words(analysis: Analysis) -> list[str]:
    """Gives a sentence on the key that a capo makes, or none if there is no capo."""
    capo = analysis.song.capo
    return [f"With the capo on fret {capo} it sounds in {analysis.key.transpose(capo).name}."] if capo else []


def remarks(analysis: Analysis) -> Iterator[str]:
    """Yields sentences on dominants that do not resolve, chords without a function, and doubtful keys."""
    bars, chords = analysis.song.chord_bars(), analysis.chords
    hanging = [played[0] for played in unresolved(analysis, overruled(analysis))]
    aimless = [played[0] for played in analysis.leaves if played and not chords[played[0]].shown_function]
    for words, places in (
        ("A dominant that does not resolve", hanging),
        ("Not functional", aimless),
    ):
        if named := dict.fromkeys(
            f"{lead_sheet(chords[at].chord)} in bar {bars[at]}" for at in sorted(places)
        ):
            yield f"{words}: {', '.join(named)}."
    if unsure := [bar for bar, chord in zip(bars, chords, strict=True) if chord.doubtful]:
        ends = [*bars[1:], len(analysis.song.bar_starts()) + 1]
        held = (range(bar, end) for bar, end, chord in zip(bars, ends, chords, strict=True) if chord.doubtful)
        yield f"The key is doubtful in {_bar_runs({*unsure}.union(*held))}."


def glossary(terms: Iterable[Term]) -> list[tuple[str, str]]:
    """Lists the terms' names in alphabetical order, each with all its meanings."""
    words: dict[str, dict[str, None]] = {}
    for term in terms:
        words.setdefault(term.name, {})[term.words] = None
    return [(name, " ".join(filter(None, words[name]))) for name in sorted(words, key=str.lower)]


def _bar_runs(bars: Iterable[int]) -> str:
    ordered = sorted(bars)
    runs = [[bar for _, bar in run] for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])]
    words = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"bars {words}" if ordered[1:] else f"bar {words}"
