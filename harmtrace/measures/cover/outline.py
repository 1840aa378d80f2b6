"""Reduces a song to an outline: one symbol for each half bar, with written-out repeats folded away.

A symbol is degree + 12 * (kind + 6 * mark), with the degree counted from the home key. In a tune the mark
is onset + 3 * (prominence + 3 * role), where the role is 1 if a model is named and its tree makes the
chord a preparation. A passage has too little context for that: its mark is BARE, and 1 more if the chord is
held over.
"""

from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

import attrs
import numpy as np
from numpy.typing import NDArray

from harmtrace.keys import HOMES_KEPT, KeyFinder
from harmtrace.measures.cover.excerpt import as_played, chord_runs, identity
from harmtrace.measures.cover.repeats import transposed, unrepeated
from harmtrace.measures.encoding import Codes
from harmtrace.model import Model, load_model
from harmtrace.model.key_weights import shipped
from harmtrace.music import Chord, NoChord, Song
from harmtrace.music.held import Held
from harmtrace.music.hypermetre import SECTION
from harmtrace.music.kinds import SONORITIES, sonority, sounding
from harmtrace.music.metre import half_bar
from harmtrace.music.pins import FIELD as PINS

if TYPE_CHECKING:
    from harmtrace.analysis import Analysis

CHORDS = 12 * len(SONORITIES)
LEVELS = 3
CHANGE, STRONG_CHANGE, HELD = range(LEVELS)  # the onsets
BARE = 2 * LEVELS**2
MARKS = BARE + 2
# A song of up to this many half bars is a passage to look for, and one of this many is a whole tune.
PASSAGE, TUNE = 16, 24

_PREPARATION = CHORDS * LEVELS**2
_PROMINENT = np.array([0.08, 0.25])  # the shares of a tune from which a chord has the next level
_STRONG = 4  # half bars from one strong line to the next, within a section
ONE_CHORUS = 26  # half bars: a tune so short is often played twice over, and otherwise the second time
_ON_THE_GRID = 0.9  # the share of changes that must fall on a coarser one
_OFF_THE_BEAT = 1.3  # how many times better the changes must fit a grid that starts late


class Outline(NamedTuple):
    """A song's symbols, counted from the pitch class `tonic`, and what is needed to fold and score them."""

    tonic: int
    symbols: Codes
    chords: NDArray[np.intp]  # for each symbol the song's chord,
    tonics: NDArray[np.intp]  # its local key, in semitones above `tonic`,
    sections: NDArray[np.intp]  # and a number that changes where a section starts
    identity: int
    played: Codes  # the whole song, to find excerpts in
    varied: float = 0  # the share of the song that was folded away though it differed

    @property
    def variety(self) -> int:
        """Counts its different chords."""
        return len(set((self.symbols % CHORDS).tolist()))

    def folded(self) -> "Outline":
        """Leaves out each passage that repeats the one just before it, in the same key or in another."""
        kept, differing = unrepeated(self.symbols % CHORDS, self.tonics)
        if len(kept) == len(self.symbols):
            return self
        return self.only(kept)._at_home()._replace(varied=differing / len(self.symbols))

    def _at_home(self) -> "Outline":
        """If the home key was folded away, the longest of the rest takes its place."""
        if not self.tonics.all():
            return self
        up = int(np.bincount(self.tonics).argmax())
        symbols = transposed(self.symbols, -up)
        return self._replace(tonic=(self.tonic + up) % 12, symbols=symbols, tonics=(self.tonics - up) % 12)

    def other_form(self) -> "Outline":
        """Gives it at a half, a third or a quarter of the note values. A short chorus is doubled instead."""
        places = np.arange(len(self.symbols))
        if TUNE <= len(places) <= ONE_CHORUS:
            return self.only(np.tile(places, 2))
        if TUNE <= 2 * len(places) <= ONE_CHORUS:  # such a chorus, written at half its note values
            return self.only(np.repeat(places, 2))
        changes = np.flatnonzero(np.diff(self.symbols % CHORDS)) + 1
        fitting = (step for step in (4, 3) if (changes % step == 0).sum() > _ON_THE_GRID * len(changes))
        return self.only(places[:: next(fitting, 2) if len(places) > 2 * TUNE else 2])

    def only(self, kept: NDArray[np.intp], *, bare: bool = False) -> "Outline":
        """Gives only the `kept` half bars, marked afresh. They count as a passage if `bare`."""
        sections = self.sections[kept]
        symbols = _marked(self.symbols[kept], sections, bare=bare or len(self.symbols) < TUNE)
        return self._replace(
            symbols=symbols, chords=self.chords[kept], tonics=self.tonics[kept], sections=sections
        )


def outline(song: Song, model: Model | str | None = None, analysis: "Analysis | None" = None) -> Outline:
    """Gives a song's outline, not yet folded. It has roles only if a model is given.

    The result of `analyse(song)` saves work, and changes nothing in the result.
    """
    held, finder = _key_finder(song, analysis)
    # The key comes from the chords alone, so that two charts of a tune agree on it whatever their files say.
    homes = finder.ranked(top=HOMES_KEPT)
    if model is None:
        tonic, preparations = homes[0].key.tonic.pc, []
    else:
        analysis = _from_chords_alone(song, load_model(model), analysis)
        tonic = analysis.key.tonic.pc
        preparations = [at for at, chord in enumerate(analysis.chords) if chord.preparation]
    codes = np.array([_code(event.chord, tonic) for event in song.chords], np.int32)
    codes[preparations] += _PREPARATION
    chords = _sampled(song, codes)
    heard = np.searchsorted([run.stop for run in held.runs], chords, "right")
    sections = (np.array(finder.metre.strengths) >= SECTION).cumsum()[heard]
    keys = np.array(finder.likeliest(finder.local(homes)), np.intp)
    tonics = (keys[np.array(finder.span_at, np.intp)[heard]] - tonic) % 12
    symbols = _marked(codes[chords], sections, bare=len(chords) < TUNE)
    runs = chord_runs(song)
    played = as_played(runs, half_bar(song.beats_per_bar))
    return Outline(tonic, symbols, chords, tonics, sections, identity(runs), played)


def _key_finder(song: Song, analysis: "Analysis | None") -> tuple[Held, KeyFinder]:
    """Gives the song's held chords and their key finder: those of the analysis, if it has the same."""
    if analysis and analysis.made_by.chances and PINS not in song.extra:
        hearing = analysis.made_by.chances.hearing
        if hearing.held.written is song and hearing.model.present_key_weights is shipped():
            return hearing.held, hearing.finder
    held = Held.of(song)
    return held, KeyFinder(held.heard)


def _from_chords_alone(song: Song, model: Model, analysis: "Analysis | None") -> "Analysis":
    """Gives an analysis that ignores the file's key and pins: the given one, if the file has neither."""
    from harmtrace.analysis import analyse  # which a search with the default measure does not wait for

    if analysis and analysis.made_by.model is model and not song.key and PINS not in song.extra:
        return analysis
    extra = {name: value for name, value in song.extra.items() if name != PINS}
    return analyse(attrs.evolve(song, extra=extra), "auto", model)


def _marked(symbols: Codes, sections: NDArray[np.intp], *, bare: bool) -> Codes:
    """Keeps the chords and the roles, and works out the onsets and the prominence for this sequence."""
    chords = symbols % CHORDS
    places = np.arange(len(chords))
    firsts = places.copy()  # of each one's section
    firsts[1:][sections[1:] == sections[:-1]] = 0
    onsets = np.where((places - np.maximum.accumulate(firsts)) % _STRONG, CHANGE, STRONG_CHANGE)
    onsets[1:][chords[1:] == chords[:-1]] = HELD
    if bare:
        marks = BARE + (onsets == HELD)
    else:
        prominence = (_PROMINENT * len(chords)).searchsorted(np.bincount(chords), "right")[chords]
        marks = onsets + LEVELS * (prominence + LEVELS * (symbols // _PREPARATION))
    return np.asarray(chords + CHORDS * marks, np.int32)


@lru_cache(maxsize=16384)
def _code(chord: Chord | NoChord, tonic: int) -> int:
    if not isinstance(chord, Chord):
        return -1
    return ((heard := sounding(chord)).root.pc - tonic) % 12 + 12 * sonority(heard)


def _sampled(song: Song, codes: Codes) -> NDArray[np.intp]:
    """Gives the chord in each half bar where one sounds. After a pickup, the half bars start late."""
    step, onsets, end = half_bar(song.beats_per_bar), np.array(song.onsets()), song.beats
    starts = np.flatnonzero(np.diff(np.where(codes < 0, -1, codes % CHORDS), prepend=-2))
    changes, lengths = onsets[starts], np.diff(onsets[starts], append=end) * (codes[starts] >= 0)
    phases = np.arange(0, step, 0.5)
    on_grid = np.abs((changes - phases[:, None] + step / 2) % step - step / 2) < 0.26
    fit = on_grid @ np.minimum(lengths, 2 * step)
    times = np.arange(phases[np.argmax(fit * np.where(phases, 1, _OFF_THE_BEAT))], end - 1e-6, step)
    # Listening a little late hears the chord that fills the half bar, and not one that is just ending.
    chords = np.searchsorted(onsets, times + 0.3 * step, "right") - 1
    heard: NDArray[np.intp] = chords[codes[chords] >= 0]
    # However brief, a song with a chord has to resemble itself.
    return heard if len(heard) else np.flatnonzero(codes >= 0)[:1]
