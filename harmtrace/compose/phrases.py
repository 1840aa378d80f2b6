"""Composes one phrase, by filling the cells of a plan with idioms and then elaborating the result."""

from __future__ import annotations

from collections.abc import Sequence
from math import exp, inf, log
from random import Random

import attrs

from harmtrace.analysis import Analysis, analyse
from harmtrace.compose.chord_model import usualness
from harmtrace.compose.forms import OTHER_KEYS, Phrase, PlanCell, plan_for
from harmtrace.compose.idioms import Idiom, Repertoire, alike
from harmtrace.compose.rewriter import Rewriter
from harmtrace.compose.soundness import is_sound
from harmtrace.compose.timeline import BarLines, between, laid, merged
from harmtrace.generic import fields, has_frames
from harmtrace.model import Dom, Major, Minor, Sub, Ton
from harmtrace.model.realise import spelt
from harmtrace.music import Chord, Event, Key, NoChord, Song

BEATS = 4  # in a bar

_ATTEMPTS = 20
_DRAFTS = 4  # of a phrase with devices, of which the most usual is taken
_DRILL_BARS = 4  # So short a phrase shows its device with no further elaboration.
_IDIOMS_DRAWN = 10  # idioms that are compared for a cell
_PER_PRICE, _CHANCE = 0.24, 0.55
_PER_CHORD = 1.0  # so that the harmony moves about once a bar
_DEGREES = {"T": 0, "F": 5, "V": 7}  # of a cell's head
_FUNCTIONS = {"T": Ton, "t": Ton, "S": Sub, "F": Sub, "D": Dom, "V": Dom}


@attrs.frozen
class Composer:
    """Writes the phrases of one piece, in one key."""

    repertoire: Repertoire
    key: Key
    random: Random

    def phrase(self, phrase: Phrase, devices: Sequence[str], opening: Sequence[Event] = ()) -> list[Event]:
        """Gives chords that start with `opening` and have the devices, or none if no attempt succeeds."""
        rules = (rule for name in devices for rule in self.repertoire.model.devices[name])
        must_leave = any(map(has_frames, rules))
        may_leave = self.repertoire.modulates and self.key == self.key.plain and not opening
        may_leave &= phrase.role == "bridge" or (phrase.bars > 4 and self.random.random() < 0.5)
        given = sum(event.beats for event in opening)
        found: dict[bool, list[Song]] = {True: [], False: []}  # by whether it has its devices in full
        for _ in range(_ATTEMPTS):
            away = True if must_leave else None if may_leave else False
            cells = plan_for(phrase.role, phrase.bars - round(given / BEATS), away, self.random)
            # A phrase that stops on the dominant is heard with the tonic that it asks for.
            goal = [PlanCell("T", 2, False)] * (cells[-1].letter != "T")
            filled = self._filled(opening, [*cells, *goal], phrase.role.endswith("blues"))
            if analysis := filled and self._elaborated(filled, given, [*cells, *goal], devices):
                found[_in_full(analysis, devices)].append(analysis.song)
            if len(found[True]) == (_DRAFTS if devices else 1):
                break
        if not (drafts := found[True] or found[False]):
            return []
        best = max(drafts, key=lambda song: usualness(song, self.key, range(len(song.chords))))
        return between(best, 0, BEATS * phrase.bars)

    def _filled(self, opening: Sequence[Event], cells: Sequence[PlanCell], blues: bool) -> Song | None:
        """Fills the plain tonics first and then works backwards, to judge each chord by where it leads."""
        step, minor = self.random.choice(OTHER_KEYS[self.key.is_minor])
        other = (Minor if minor else Major).key().transpose(self.key.tonic.pc + step)
        keys = [other if cell.away and self.repertoire.model.knows(other) else self.key for cell in cells]
        runs = [(Event(NoChord("X"), BEATS * cell.bars),) for cell in cells]
        found: list[Sequence[Event]] = [opening, *runs]

        def song_with(at: int, run: Sequence[Event]) -> Song:
            return Song([event for each in (*found[: at + 1], run, *found[at + 2 :]) for event in each])

        grid = BarLines(song_with(0, runs[0]))
        for at in sorted(range(len(cells)), key=lambda at: (cells[at].letter not in "TF", -at)):
            start = sum(event.beats for run in found[: at + 1] for event in run)
            end, first = start + BEATS * cells[at].bars, sum(map(len, found[: at + 1]))
            beside = [event.chord for run in found[at : at + 1] for event in run[-1:]]
            beside += [run[0].chord for run in found[at + 2 : at + 3]] or [NoChord()]
            best = -inf
            for idiom in self._drawn(cells[at], keys[at], blues):
                starts = grid.spread(len(idiom.chords), start, end)
                if alike(idiom.chords[-1], beside[-1]) or (first and alike(idiom.chords[0], beside[0])):
                    continue
                run = laid(idiom.chords, starts, end)
                judged = range(first, first + len(run) + isinstance(beside[-1], Chord))
                score = usualness(song_with(at, run), keys[at], judged)
                score += _PER_CHORD * min(len(run), cells[at].bars)
                score -= _PER_PRICE * idiom.price / 2 + _CHANCE * log(self.random.expovariate(1) + 1e-12)
                if score > best:
                    best, found[at + 1] = score, run
            if best == -inf:
                return None
        events: list[Event] = []
        for key, filled in zip(keys[::-1], found[:0:-1], strict=True):
            chords = [event.chord for event in filled if isinstance(event.chord, Chord)]
            chords = spelt(chords, key, events[0].chord if events else None)
            events[:0] = [Event(chord, event.beats) for chord, event in zip(chords, filled, strict=True)]
        return Song(merged([*opening, *events]), key=self.key)

    def _drawn(self, cell: PlanCell, key: Key, blues: bool) -> list[Idiom]:
        """Draws idioms for a cell. A function of the user's may fill a subdominant cell, or a missing one."""
        functions, wanted = self.repertoire.functions(key), _FUNCTIONS[cell.letter]
        categories = [each for each in functions.values() if each.cls is wanted]
        if wanted is not Ton and (cell.letter == "S" or not categories):
            others = [each for each in functions.values() if each.cls not in _FUNCTIONS.values()]
            categories = categories + others or [each for each in functions.values() if each.cls is not Ton]
        fewest, most = (min(cell.bars, 2), 2 * cell.bars) if wanted is Dom else (0, max(cell.bars, 1))
        idioms = [
            f for each in categories for f in self.repertoire.idioms(each, key) if len(f.chords) <= most
        ]
        if key != key.plain and not blues:  # a mode shows only while the chords keep to its scale
            idioms = [f for f in idioms if all(key.holds(c.root.pc, c.semitones) for c in f.chords)] or idioms
        idioms = [f for f in idioms if len(f.chords) >= fewest] or idioms
        if wanted is not Ton:
            idioms = [f for f in idioms if f.chords[0].root.pc != key.tonic.pc] or idioms
        if cell.letter in _DEGREES:
            root = (key.tonic.pc + _DEGREES[cell.letter]) % 12
            idioms = [f for f in idioms if f.chords[f.head].root.pc == root] or idioms
        if cell.letter in "TF":
            idioms = [f for f in idioms if len(f.chords) == 1] or idioms
            return ([f for f in idioms if f.native and blues and not key.is_minor] or idioms)[:1]
        # A longer cell has room for a longer idiom, so its chords are not held against it.
        weights = [exp(-_PER_PRICE * f.price * (1 + 1 / cell.bars)) + 1e-300 for f in idioms]
        return list(dict.fromkeys(self.random.choices(idioms, weights, k=_IDIOMS_DRAWN))) if idioms else []

    def _elaborated(
        self, song: Song, given: float, cells: Sequence[PlanCell], devices: Sequence[str]
    ) -> Analysis | None:
        needed: set[str] = set()

        def hear(song: Song) -> Analysis | None:
            heard = analyse(song, self.key, self.repertoire.model)
            shown = {device.name for device in heard.devices()}
            return heard if needed <= shown and is_sound(heard) else None

        if not (analysis := hear(song)):
            return None
        # The last chord stays, and so does the subdominant where the plan has it start.
        end, spans, beat = song.beats - BEATS * min(cells[-1].bars, 1), [], given
        for cell in cells:
            spans.append((beat + (cell.letter == "F"), beat + BEATS * cell.bars))
            beat = spans[-1][1]
        anywhere = [(given, end if cells[-1].bars < 2 or len(devices) else spans[-1][0])]
        for name in devices:
            if name not in {device.name for device in analysis.devices()}:
                rewriter = Rewriter(self.repertoire, hear, self.random, anywhere, [name], daring=_CHANCE / 2)
                analysis, made = rewriter.round(analysis, 1)
                if not made:
                    return None
            needed.add(name)
        bars = round((song.beats - given) / BEATS)
        if (devices and bars <= _DRILL_BARS) or self.key != self.key.plain:
            return analysis
        rewriter = Rewriter(self.repertoire, hear, self.random, spans[:-1], colour=1, daring=_CHANCE)
        return rewriter.round(analysis, self.random.randint(bars // 8, bars // 4))[0]


def _in_full(analysis: Analysis, devices: Sequence[str]) -> bool:
    """Tells whether each device is played with its optional chords, as a backdoor is with its iv."""
    nodes = ((each.name, analysis.places[each.node].node) for each in analysis.devices()) if devices else ()
    whole = {
        name for name, node in nodes if all(getattr(node, part) is not None for part in fields(type(node)))
    }
    return whole.issuperset(devices)
