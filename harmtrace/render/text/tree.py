"""The tree in text, in a musician's words. A branch that lies too deep for the page follows by itself."""

import textwrap
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import count, groupby

from harmtrace.analysis import Analysis, TreeNode
from harmtrace.analysis.outline import both_numerals, new_key, section_name
from harmtrace.analysis.sections import bar_spans
from harmtrace.generic import Place
from harmtrace.render.sheet.marks import overruled
from harmtrace.render.symbols import lead_sheet
from harmtrace.render.terminal import Pen, inert, terminal_colour
from harmtrace.render.text.chart import WIDTH

_DEEPEST = 12  # forks, which leaves two thirds of a line for the words
_FEW = 3  # chords: so small a branch is not worth looking up elsewhere
_PHRASE = 4  # bars: a node that covers so many says which


def tree_lines(analysis: Analysis, pen: Pen) -> Iterator[str]:
    """Yields a line for each branch, indented under its parent."""
    nodes, bars = analysis.nodes(), bar_spans(analysis)
    unsaid = overruled(analysis)
    numbers, later = count(1), deque([("", analysis.places[0])])
    while later:
        name, root = later.popleft()
        pending = [(name, " " * len(name), root, 0)]
        while pending:
            branch, trunk, place, depth = pending.pop()
            chain = place.chain()
            function, rules = (
                _function(analysis, chain),
                _rules(analysis, [p for p in chain if p not in unsaid], nodes),
            )
            section = section_name(analysis, chain)
            children, words = chain[-1].children, _bars(bars[place.number], 1 if section else _PHRASE)
            if depth >= _DEEPEST and place.stop - place.start > _FEW:
                later.append((f"[{next(numbers)}] ", place))
                children, words = [], f"{words}  see {later[-1][0]}".strip()
            elif chain[-1].is_leaf:
                words = "  ".join(filter(None, (_leaf(analysis, chain[-1].start), section and words)))
            style = terminal_colour(analysis.function(function)) or "none"
            head = inert("  ".join(filter(None, (section and f"[{section}]", function, rules))))
            if len(f"{branch}{head}  {words}") <= WIDTH:
                chords = pen(words, "dim" if children else "bold")
                yield pen(branch, "dim") + "  ".join(filter(None, (pen(head, style), chords)))
            else:
                indent = trunk + ("│ " if children else "  ")
                parts = (textwrap.wrap(each, WIDTH - len(indent)) for each in (head, words))
                for at, part in enumerate(part for each in parts for part in each):
                    yield pen(indent if at else branch, "dim") + pen(part, style)
            for after, child in enumerate(reversed(children)):
                fork, stem = ("├ ", "│ ") if after else ("└ ", "  ")
                pending.append((trunk + fork, trunk + stem, child, depth + 1))
        yield from [""] * bool(later)


def _function(analysis: Analysis, chain: list[Place]) -> str | None:
    if chain[-1].is_leaf:
        return analysis.leaf_chords[chain[-1].start].shown_function
    return next(filter(None, (getattr(place.node, "function", None) for place in reversed(chain))), None)


def _rules(analysis: Analysis, chain: list[Place], nodes: Sequence[TreeNode]) -> str:
    def name(place: Place) -> str:
        node, rule = nodes[place.number], type(place.node)
        moves = f" to {key.name}" if (key := new_key(analysis, place)) else ""
        # Whoever wrote a rule will look for its class.
        class_name = "" if rule.__module__.startswith("harmtrace.") else f" ({node.rule})"
        return node.name + class_name + moves

    return " › ".join(word for word, _ in groupby(name(place) for place in chain if not place.is_leaf))


def _bars(span: tuple[int, int] | None, fewest: int) -> str:
    if not span or span[1] - span[0] + 1 < fewest:
        return ""
    return f"bar {span[0]}" if span[0] == span[1] else f"bars {span[0]}-{span[1]}"


def _leaf(analysis: Analysis, leaf: int) -> str:
    role = analysis.leaf_chords[leaf]
    played = groupby(lead_sheet(analysis.chords[at].chord) for at in analysis.leaves[leaf])
    chords = " ".join(name for name, _ in played) or f"({lead_sheet(role.chord)} is implied)"
    return f"{both_numerals(role)}  {chords}"
