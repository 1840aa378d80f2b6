"""The sentences that explain a chord or a node. They are made from the sheet's own marks, and so agree."""

from collections.abc import Iterator
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from harmtrace.analysis import Analysis, AnnotatedChord, Device
from harmtrace.analysis.node_names import CHROMATIC_DOMINANT, DELAYED_TONIC, comes_to_tonic, node_name
from harmtrace.analysis.outline import bass_in_words, numeral_for_reader, section_name
from harmtrace.analysis.sections import bar_spans, chord_spans
from harmtrace.analysis.turnarounds import turnaround_nodes
from harmtrace.generic import Node, Place, memoised, summary
from harmtrace.model import Dom, Harmony, Sub, Ton, name_of
from harmtrace.music.scales import MINOR
from harmtrace.render.sheet.marks import RootRun, marks_of, overruled, promised_root, root_runs, unresolved
from harmtrace.render.symbols import engraved, engraved_prose, lead_sheet

_PREPARES = {(Sub.function, Dom.function), (Sub.function, Ton.function), (Dom.function, Ton.function)}
_MEANINGS = {  # of the names that no rule has
    DELAYED_TONIC: "The tonic does not follow at once, and has other chords that lead to it.",
    CHROMATIC_DOMINANT: "The chord has the third and the seventh of the dominant a tritone away.",
}


class Term(NamedTuple):
    """A name with its meaning. `key` is the class name of its rule, with a suffix if a node is renamed."""

    name: str
    words: str
    key: str


class Relation(NamedTuple):
    """What a chord does next, in a sentence, and the index of the chord that this names."""

    words: str = ""
    goal: int | None = None


class Explanations:
    """Explains the chords and the nodes of one analysis."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.marks, self.unsaid = analysis, marks_of(analysis), overruled(analysis)
        self._bars, self._spans = analysis.song.chord_bars(), chord_spans(analysis)
        self._names = [engraved(lead_sheet(chord.chord)) for chord in analysis.chords]
        self._terms: dict[int, Term] = {}

    # Chords

    def of_chord(self, at: int) -> str:
        """Gives a chord's numeral, key and function, what it does next, and its scale."""
        chord, name = self.analysis.chords[at], self._names[at]
        key = engraved(chord.key.name)
        if chord.status == "skipped":
            return f"{name} keeps its time, and has no function."
        if chord.status == "deleted":
            return f"{name} has no function here in {key}, and is left out."
        function = self.analysis.function(chord.shown_function)
        role = f"with {function.name} function" if function else "and has no function"
        pivot, cadence = chord.pivot, chord.cadence
        sentences = (
            f"{name} is {engraved(numeral_for_reader(chord))} in {key}, {role}.",
            chord.also and f"It is also {engraved(bass_in_words(chord.also))}.",
            pivot and f"It is a pivot, and is {engraved(pivot.numeral)} in {engraved(pivot.key.name)}.",
            cadence and f"A phrase closes on it, with {with_article(cadence)} cadence.",
            self.relations[at].words,
            chord.scale and f"Its scale is {engraved(chord.scale)}.",
        )
        return " ".join(filter(None, sentences))

    @cached_property
    def relations(self) -> list[Relation]:
        """This says what each chord does next. Neighbours with one root and one role do it together."""
        found, runs = [Relation()] * len(self._names), root_runs(self.analysis.chords)
        arrows = {arrow.first: arrow.last for arrow in self.marks.arrows}
        roots = {run.first: run.root for run in runs}
        brackets = {bracket.first: bracket.last for bracket in self.marks.brackets}
        for run, following in zip(runs, [*runs[1:], None], strict=False):
            if (goal := arrows.get(run.last)) is not None:
                where = f"{self._names[goal]} at the top" if goal <= run.last else self._after(run, goal)
                chord = self.analysis.chords[run.last]
                if promised_root(chord) not in (None, roots[goal]):
                    where += f", the tritone substitute for {_promise(chord)}"
                relation = Relation(f"It resolves to {where}.", goal)
            elif (goal := brackets.get(run.first)) is not None:
                relation = Relation(f"It leads to {self._after(run, goal)}, as the ii of a ii-V.", goal)
            else:
                relation = self._unmarked(run, following)
            found[run.first : run.last + 1] = [relation] * (run.last + 1 - run.first)
        for played in unresolved(self.analysis, self.unsaid):
            for at in played:
                found[at] = Relation("It does not resolve.")
        return [
            relation if chord.status == "parsed" else Relation()
            for relation, chord in zip(found, self.analysis.chords, strict=True)
        ]

    def _unmarked(self, run: RootRun, following: RootRun | None) -> Relation:
        """Tells how chords without an arrow or a bracket relate to their target in the tree."""
        chord = self.analysis.chords[run.last]
        if (goal := chord.target) is None or run.first <= goal <= run.last:
            return Relation()
        target = self.analysis.chords[goal]
        comes_next = following is not None and following.first <= goal <= following.last
        same_root = (target.key, target.degree) == (chord.key, chord.degree)
        if self._names[goal] == self._names[run.last] or (
            same_root and target.chord_class == chord.chord_class
        ):
            verb = "comes back" if goal > run.last else "was heard"
            return Relation(f"This harmony {verb} in bar {self._bars[goal]}.", goal)
        if not (following and comes_next):
            return Relation(f"At a distance, it belongs with {self._in_bar(goal)}.", goal)
        name = self._after(run, following.first)
        if promised_root(chord) not in (None, following.root):
            return Relation(f"It promises {_promise(chord)}, and goes to {name} instead.", following.first)
        prepares = chord.preparation or (chord.shown_function, target.shown_function) in _PREPARES
        return Relation(f"It {'leads' if prepares else 'goes on'} to {name}.", following.first)

    def _after(self, run: RootRun, goal: int) -> str:
        return self._names[goal] if goal == run.last + 1 else self._in_bar(goal)

    def _in_bar(self, at: int) -> str:
        return f"{self._names[at]} in bar {self._bars[at]}"

    def chord_terms(self) -> list[list[Term]]:
        """Lists for each chord the devices that it is in and the rules that give its role, outermost first.

        A chord that is prepared does not get the name of what prepares it.
        """
        analysis, found = self.analysis, [list[Term]() for _ in self._names]
        for played, leaf in zip(analysis.leaves, analysis.leaf_places, strict=True):
            above = (place for place in leaf.context() if place not in self.unsaid)
            terms = [self.term(place) for place in above if not self._prepares(place, leaf.start)]
            for at in played:
                found[at] += terms
        for device in self.marks.devices:
            place, term = analysis.places[device.node], device_term(device)
            is_prepared = place.head is not None and self._prepares(place, place.head)
            goal = analysis.leaves[place.head or 0] if is_prepared else ()
            for at in range(device.first, device.last + 1):
                if at not in goal and all(term.name != other.name for other in found[at]):
                    found[at].append(term)
        return [terms[::-1] for terms in found]

    def _prepares(self, place: Place, leaf: int) -> bool:
        """Tells whether a node is named for the chords that prepare this leaf. A ii-V is named for both."""
        if not (getattr(place.cls, "preparation", None) and len(place.children) > 1 and place.head == leaf):
            return False
        first, goal = (self.analysis.leaf_chords[at or 0] for at in (place.children[0].head, leaf))
        return not (first.chord_class == MINOR and goal.shown_function == Dom.function)

    # Nodes

    def term(self, place: Place) -> Term:
        """Gives a node's name, with what that means wherever it stands."""
        if place.number not in self._terms:
            rule = self._turnarounds.get(place.number)
            name = name_of(rule) if rule else node_name(place, self.analysis.leaf_chords)
            self._terms[place.number] = _term(name, rule or place.cls)
        return self._terms[place.number]

    @cached_property
    def _turnarounds(self) -> dict[int, type[Harmony]]:
        return turnaround_nodes(self.analysis)

    def of_branch(self, chain: list[Place]) -> list[str]:
        """Explains a chain of only children: the bars and key of a fork or a section, then each rule."""
        lines = list(self._extent(chain)) if chain[-1].children or section_name(self.analysis, chain) else []
        for place in chain:
            if not place.is_leaf and place not in self.unsaid:
                name, words, _ = self.term(place)
                lines.append(": ".join(filter(None, (name, self._arrival(place) or engraved_prose(words)))))
        return lines

    @cached_property
    def _bar_spans(self) -> list[tuple[int, int] | None]:
        return bar_spans(self.analysis)

    @cached_property
    def _resolutions(self) -> set[int]:
        return {arrow.last for arrow in self.marks.arrows}

    def _extent(self, chain: list[Place]) -> Iterator[str]:
        analysis, fork = self.analysis, chain[-1]
        span, bars, key = self._spans[fork.number], self._bar_spans[fork.number], analysis.key_of(fork)
        if not (span and bars):
            yield f"These chords are implied in {engraved(key.name)}, and are not played."
            return
        where = f"bar {bars[0]}" if bars[0] == bars[1] else f"bars {bars[0]}-{bars[1]}"
        section = section_name(analysis, chain)
        where = f"Section {section}, {where}" if section else where.capitalize()
        keys = dict.fromkeys(
            each for each, _ in groupby(c.key for c in analysis.chords[span[0] : span[1] + 1])
        )
        # A node of the home key may hold nothing but other keys.
        main, *others = sorted(keys, key=lambda each: each != key)
        passing = f", and also in {_listed([engraved(each.name) for each in others])}" if others else ""
        words, head = f"{where}, in {engraved(main.name)}{passing}.", self._head(fork)
        yield words if head is None else f"{words} Its main chord is {self._in_bar(head)}."

    def _arrival(self, place: Place) -> str:
        """Tells how a node comes to its tonic, where its rule's words would skip or deny a dominant."""
        analysis = self.analysis
        if not comes_to_tonic(place, analysis.leaf_chords):
            return ""
        before, last = (self._spans[child.number] for child in place.children[-2:])
        if not (before and last) or (tonic := self._head(place)) is None:
            return ""
        leaving, reached = self._in_bar(before[1]), self._in_bar(tonic)
        if node_name(place, analysis.leaf_chords) == DELAYED_TONIC:
            return f"After {leaving}, other chords lead to {reached}."
        if not place.children[-1].chain()[-1].is_leaf:
            return f"{leaving} goes to {self._in_bar(last[0])}, where a stretch of tonic harmony starts."
        is_denied = tonic in self._resolutions and not (
            getattr(place.cls, "closes_as", None) == "authentic" or getattr(place.cls, "preparation", None)
        )
        return f"{leaving} goes to {reached}." if is_denied else ""

    def _head(self, place: Place) -> int | None:
        return None if place.head is None else next(iter(self.analysis.leaves[place.head]), None)


def device_term(device: Device) -> Term:
    """Gives the name of a device, with what that means."""
    return _term(device.name, device.rule)


@memoised
def _term(name: str, rule: type[Node]) -> Term:
    if name in _MEANINGS and name != name_of(rule):
        return Term(name, _MEANINGS[name], name.replace(" ", "-"))
    return Term(name, summary(rule), rule.__name__ + "-renamed" * (name != name_of(rule)))


def with_article(word: str) -> str:
    """Puts "a" or "an" before a word."""
    return f"{'an' if word[:1] in 'aeiou' else 'a'} {word}"


def _promise(chord: AnnotatedChord) -> str:
    numeral = chord.parsed_numeral
    return engraved((chord.numeral or "").partition("/")[2]) if numeral and numeral.goal else "the tonic"


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(words[:-1]), words[-1])))
