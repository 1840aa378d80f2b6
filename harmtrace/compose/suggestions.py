"""Suggests chords for gaps, ranked by what is usual, what the song plays elsewhere, and what parses well."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import groupby
from math import log
from typing import cast

import attrs
import numpy as np
from numpy.typing import NDArray

from harmtrace.analysis import Analysis, KeyLike, analyse, as_key
from harmtrace.analysis.evidence import Hearing, Masks, hear
from harmtrace.analysis.home import find_home
from harmtrace.analysis.trees import analyses
from harmtrace.compose import chord_model
from harmtrace.compose.chord_model import LENGTH, REACH, ChordModel, Codes, Floats
from harmtrace.compose.soundness import unexplained
from harmtrace.compose.timeline import merged
from harmtrace.errors import HarmTraceError, expect_count
from harmtrace.formats.arguments import SongLike, as_song
from harmtrace.generic import Forest, summary
from harmtrace.keys import KeyFinder, KeyGuess, number_of
from harmtrace.model import Model, ModelLike, chord_for, load_model
from harmtrace.model.choice import CHOICES, default_model, models_for
from harmtrace.model.loader import is_built_in
from harmtrace.model.realise import spelt
from harmtrace.music import Chord, Event, Key, Song, parse_chord
from harmtrace.music.kinds import SONORITIES
from harmtrace.music.tensions import held_notes, under_melody

GAP = "?"
MAX_GAPS = 200
GRAMMAR = ("merges", "strays")  # the evidence that comes from parsing

_CONTEXT = 5  # chords that are parsed on either side of a gap
_SHORTLIST = 8  # fillings that a built-in model parses, which leaves the first few ranks as they would be
_MAJOR_SEVENTH = 11
_PLAIN = [cast(Chord, parse_chord(f"C{symbol}")) for symbol in SONORITIES]


@attrs.frozen
class Suggestion:
    """A chord for the gap at `position` among the song's chords. The confidences for a gap add up to 1.

    In neighbouring gaps, the chords of one rank belong together and share their confidence.
    """

    position: int
    rank: int
    chord: Chord
    confidence: float
    numeral: str | None
    key: Key
    reason: str

    def record(self) -> dict[str, object]:
        """Gives the fields as plain values, for JSON or a table."""
        plain = {"chord": self.chord.symbol, "label": self.chord.harte, "key": str(self.key)}
        return attrs.asdict(self, recurse=False) | plain


@attrs.define
class Filling:
    """Chords for a run of gaps, with the evidence for them by name."""

    chords: tuple[Chord, ...]
    evidence: dict[str, float]
    # Their log weight by the rules of the model and of the nearest built-in one, if those two differ.
    by_rules: tuple[float, float] | None = None


def suggest(song: SongLike, key: KeyLike = None, model: ModelLike = None, top: int = 5) -> list[Suggestion]:
    """Gives the `top` chords for each `?` in the song, gap by gap.

    Neighbouring gaps are filled together. If the song has a melody, only chords that fit it are offered.
    """
    expect_count("top", top)
    song = as_song(song, key)
    positions = _gaps(song)
    if not 1 <= len(positions) <= MAX_GAPS:
        raise HarmTraceError(
            f'mark from 1 to {MAX_GAPS} chords with ?, as in "Dm7 ? Cmaj7"; found {len(positions)}'
        )
    fitted = chord_model.fitted()
    gapped = GappedSong(attrs.evolve(song, chords=merged(song.chords)), fitted, key, model)
    written = dict(zip(gaps := _gaps(gapped.song), positions, strict=True))
    found = []
    for _, group in groupby(enumerate(gaps), lambda pair: pair[1] - pair[0]):
        run = [at for _, at in group]
        fillings = gapped.fillings(run)
        trials = gapped.trials(run, fillings, _SHORTLIST)
        shares = confidences(fillings, fitted.weights)
        best = [
            (trials(fillings[one]), float(shares[one])) for one in np.argsort(-shares, kind="stable")[:top]
        ]
        for step, at in enumerate(run):
            for rank, ((first, analysis), share) in enumerate(best, 1):
                said, reason = analysis.chords[first + step], _reason(analysis, first + step)
                chord = cast(Chord, said.chord)
                found.append(Suggestion(written[at], rank, chord, share, said.numeral, said.key, reason))
    return found


def _gaps(song: Song) -> list[int]:
    return [at for at, event in enumerate(song.chords) if event.chord.text == GAP]


def candidates(key: Key, model: Model) -> list[Chord]:
    """Gives a chord of each of the model's classes, on each root where the model would read it as that."""
    offered = [quality for quality in model.classes if vars(quality).get("suggested", True)]
    degrees = [(root - key.tonic.pc) % 12 for root in range(12)]
    voiced = ((quality, at, chord_for(at, quality(), key, model)) for quality in offered for at in degrees)
    return list(dict.fromkeys(chord for quality, degree, chord in voiced if quality.hears(chord, degree)))


def confidences(fillings: Sequence[Filling], weights: Mapping[str, float]) -> NDArray[np.float64]:
    """Gives the probability of each filling.

    The weights were fitted beside the built-in models, and no chart speaks for what another model knows. So a
    filling also gains whatever probability the model's rules give it beyond what the built-in rules do.
    """
    found = _shares([_score(filling, weights) for filling in fillings])
    sound = {
        at: each.by_rules
        for at, each in enumerate(fillings)
        if each.by_rules and not (each.evidence["merges"] or each.evidence["strays"])
    }
    if sound:
        in_model, in_built_in = map(_shares, zip(*sound.values(), strict=True))
        found[list(sound)] += np.maximum(in_model - in_built_in, 0)
    return np.asarray(found / found.sum())


def _shares(logs: Sequence[float]) -> NDArray[np.float64]:
    return np.asarray(np.exp(np.array(logs) - np.logaddexp.reduce(logs)))


def _score(filling: Filling, weights: Mapping[str, float]) -> float:
    return sum(weights[name] * value for name, value in filling.evidence.items())


class GappedSong:
    """A song with gaps to fill. If its key is unsure, the likely keys count by their probabilities."""

    def __init__(self, song: Song, fitted: ChordModel, key: KeyLike = None, model: ModelLike = None) -> None:
        model = default_model(song) if model is None else load_model(model)
        self.song, self.model, self._fitted = song, model, fitted
        self._rows, self._onsets = chord_model.heard(song), song.onsets()
        choice = as_key(key, model)
        self._homes = (
            [KeyGuess(choice, 1)]
            if isinstance(choice, Key)
            else find_home(song, choice, model, KeyFinder(song, model)).guesses
        )
        if not isinstance(choice, Key):
            # A gap may hide the one cadence that shows the key, so it is heard again with the gaps filled.
            filled = self._roughly_filled()
            self._homes = find_home(filled, choice, model, KeyFinder(filled, model)).guesses
        self.key = self._homes[0].key
        self._candidates = candidates(self.key, model)
        # A candidate stands for every sonority of its class, and shares them with any other of that class.
        self._codes = np.zeros((len(self._candidates), chord_model.CODES), np.float32)
        for row, chord in zip(self._codes, self._candidates, strict=True):
            row[chord.root.pc :: 12] = [plain.chord_class == chord.chord_class for plain in _PLAIN]
        self._shares = self._codes / np.maximum(self._codes.sum(axis=0), 1)
        self._sonorities = [
            [] if self._codes[:one, row > 0].any() else np.flatnonzero(row).tolist()
            for one, row in enumerate(self._codes)
        ]
        played = Counter(event.chord for event in song.chords if isinstance(event.chord, Chord))
        rich = (chord for chord, _ in played.most_common()[::-1] if len(chord.semitones) > 3)
        self._played = {chord_model.code(chord): chord for chord in rich if not chord.bass_semitones}

    def _chances(self, around: Codes) -> Floats:
        by_key = [share * np.exp(self._fitted.chances(around, number_of(key))) for key, share in self._homes]
        return np.asarray(np.sum(by_key, axis=0) + 1e-9, np.float32)

    def _roughly_filled(self) -> Song:
        events, rows = list(self.song.chords), self._rows.copy()
        for at in _gaps(self.song):
            kind, root = divmod(int(self._chances(chord_model.windows(rows, [at])).argmax()), 12)
            events[at] = Event(chord := _PLAIN[kind].transpose(root), events[at].beats)
            rows[at + REACH, :LENGTH] = chord_model.sound(chord)
        return attrs.evolve(self.song, chords=events)

    def fillings(self, run: Sequence[int]) -> list[Filling]:
        """Gives the likeliest fillings of some neighbouring gaps, by a beam search from the left."""
        fitted, beam = self._fitted, [Filling((), {})]
        weights = np.array([fitted.weights[name] for name in chord_model.ECHOES])
        for at in run:
            around = chord_model.windows(self._rows, [at] * len(beam))
            for window, filling in zip(around, beam, strict=True):
                for back, chord in enumerate(filling.chords[: -REACH - 1 : -1], 1):
                    window[REACH - back, :LENGTH] = chord_model.sound(chord)
            chances = self._chances(around)
            usual = np.log(chances @ self._shares.T)
            heard = chord_model.echoes(self._rows, at)
            echoed = np.minimum(heard @ self._codes.T, 1)
            scores = fitted.weights["usual"] * usual + weights @ echoed
            fits = self._fitting(at)
            scores[:, [one for one in range(len(self._candidates)) if one not in fits]] = -np.inf
            scores += [[_score(filling, fitted.weights)] for filling in beam]
            earlier, beam, by_code = beam, [], np.log(chances) + weights @ heard
            ranked = np.argsort(-scores, axis=None, kind="stable")
            for best in ranked[: min(len(self._candidates), len(fits) * len(earlier))]:
                before, one = divmod(int(best), len(self._candidates))
                added = {"usual": usual[before, one]} | dict(
                    zip(chord_model.ECHOES, echoed[:, one], strict=True)
                )
                evidence = {
                    name: earlier[before].evidence.get(name, 0) + float(added[name]) for name in added
                }
                chord = self._voiced(one, by_code[before])
                chord = under_melody(chord, self._held(at)) or fits[one]
                beam.append(Filling((*earlier[before].chords, chord), evidence))
        following = next((event.chord for event in self.song.chords[run[-1] + 1 : run[-1] + 2]), None)
        return [attrs.evolve(each, chords=tuple(spelt(each.chords, self.key, following))) for each in beam]

    def _held(self, at: int) -> frozenset[int]:
        return held_notes(self.song, self._onsets[at], self._onsets[at] + self.song.chords[at].beats)

    def _fitting(self, at: int) -> dict[int, Chord]:
        """Gives the candidates that can stand under the melody in a gap, with the tensions it asks for."""
        held = self._held(at)
        found = {one: fit for one, chord in enumerate(self._candidates) if (fit := under_melody(chord, held))}
        if not found:
            bar = self.song.chord_bars()[at]
            raise HarmTraceError("no one chord fits all the notes that the melody holds here", f"bar {bar}")
        return found

    def _voiced(self, one: int, scores: Floats) -> Chord:
        """Gives a candidate its likeliest sonority, with the sixth or the tensions that the song gives it."""
        chord, codes = self._candidates[one], self._sonorities[one]
        if not codes:  # a class of the user's own is what it is
            return chord
        code = max(codes, key=scores.__getitem__)
        plain = chord if code == chord_model.code(chord) else _PLAIN[code // 12].on(chord.root)
        return self._played.get(code, plain)

    def trials(
        self, run: Sequence[int], fillings: Sequence[Filling], most: int | None = None
    ) -> Callable[[Filling], tuple[int, Analysis]]:
        """Parses the first fillings among their neighbours, and adds the result to their evidence.

        The others count as strays, except under a user's model, which parses them all. It returns a function
        that gives the index of the first gap in a filling's passage, and the analysis of that passage.
        """
        events, metre = self.song.chords, self.song.beats_per_bar
        start = max(run[0] - _CONTEXT, 0)
        start = next((at for at in range(start, run[0] - 1) if self._onsets[at] % metre == 0), start)
        before, after = events[start : run[0]], events[run[-1] + 1 : run[-1] + 1 + _CONTEXT]
        usual = [self.model] if self.model.name in CHOICES and is_built_in(self.model) else models_for(None)
        built_in = min(usual, key=lambda model: len(set(model.rules) ^ set(self.model.rules)))

        @cache
        def parsed(chords: tuple[Chord, ...]) -> tuple[Song, Hearing, Analysis]:
            filled = (Event(chord, events[at].beats) for at, chord in zip(run, chords, strict=True))
            song = Song((*before, *filled, *after), beats_per_bar=metre)
            return song, (hearing := hear(song, self.key, self.model)), next(analyses(hearing, Masks()))

        tried = fillings[: most if self.model == built_in else None]
        tokens = max(parsed(filling.chords)[2].tokens for filling in tried)
        gaps = range(len(before), len(before) + len(run))
        around = Song(events[start : start + gaps.stop + len(after)], beats_per_bar=metre)
        known = {self.key, *(chord.key for chord in analyse(around, self.key, self.model).chords)}
        for filling in fillings[len(tried) :]:
            filling.evidence.update(merges=0, strays=len(run))
        for filling in tried:
            song, hearing, analysis = parsed(filling.chords)
            # A chord that only repeats its neighbour costs nothing, which is no sign that it is right.
            filling.evidence.update(merges=tokens - analysis.tokens, strays=_strays(analysis, gaps, known))
            if self.model != built_in:
                key = self.key if built_in.knows(self.key) else self.key.plain
                filling.by_rules = _by_rules(hearing), _by_rules(hear(song, key, built_in))
        return lambda filling: (len(before), parsed(filling.chords)[2])


def _strays(analysis: Analysis, gaps: range, known: set[Key]) -> int:
    """Counts the gaps whose chord leads nowhere, opens a key of its own, or has a foreign major seventh."""
    # A filling may open a key only by leading to a tonic that is already there.
    keys = known | {chord.key for chord in analysis.chords[gaps.stop :] if chord.at_rest}
    strays = unexplained(analysis)
    for at in gaps:
        chord, key = cast(Chord, analysis.chords[at].chord), analysis.chords[at].key
        # The network takes Gmaj7 for G, and so cannot know how rare it is in C.
        root, tones = chord.root.pc, chord.semitones
        if key not in keys or (key.holds(root, tones - {_MAJOR_SEVENTH}) and not key.holds(root, tones)):
            strays.add(at)
    return len(strays.intersection(gaps))


def _by_rules(hearing: Hearing) -> float:
    """Gives the log of the summed weight of the trees. It leaves out the joins, which know no new rule."""
    timed, model = hearing.forest(Masks()), hearing.model
    untimed = Forest(model, timed.tokens, model.start(hearing.home.key), timed.setting._replace(timing=None))
    return -log(2) * untimed.bits


def _reason(analysis: Analysis, at: int) -> str:
    """Quotes the rule that is nearest to the chord."""
    number = next((leaf for leaf, chords in enumerate(analysis.leaves) if at in chords), None)
    if number is None:
        return "No rule explains it, but charts often have it here."
    if len(analysis.leaves[number]) > 1:
        return "It prolongs the chord next to it."
    rule = next(place.cls for place in analysis.leaf_places[number].context() if place.parent)
    return summary(rule) or f"{rule.__name__}."
