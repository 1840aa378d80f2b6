import re

import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.render.html.analysis import article
from harmtrace.render.parts import part_for
from harmtrace.render.sheet.sheet import Options
from harmtrace.render.terminal import Pen
from harmtrace.render.text.analysis import analysis_text


def sung(*notes):
    return ht.analyse(evolve(ht.pick("Dm7 | G7 | Cmaj7"), melody=notes), "C")


@pytest.mark.parametrize(
    ("note", "scales"),
    [
        ((68, 4, 2), ["D dorian", "G half-whole diminished", "C ionian"]),
        ((68, 4, 0.5), ["D dorian", "G mixolydian", "C ionian"]),
        ((70, 0, 1), ["D aeolian", "G mixolydian", "C ionian"]),
        ((66, 7.5, 4), ["D dorian", "G mixolydian", "C lydian"]),
        ((63, 8, 2), ["D dorian", "G mixolydian", "C ionian add #9"]),
    ],
)
def test_a_scale_holds_the_strong_notes(note, scales):
    analysis = sung(note)
    assert [chord.scale for chord in analysis.chords] == scales
    names = [chord.chord_scale.name for chord in part_for(analysis, "Eb").analysis.chords]
    assert names == [scale.partition(" ")[2] for scale in scales]


def test_every_strong_note_is_in_its_scale():
    for song in ht.examples()[::4]:
        melody = [(60 + at * 5 % 12, at, 1) for at in range(int(song.beats))]
        for chord in ht.analyse(evolve(song, melody=melody)).chords:
            assert {degree.semitones % 12 for degree in chord.sung} <= chord.chord_scale.tones


def test_the_sheet_shows_the_sung_degrees():
    text = analysis_text(
        sung((65, 0, 2), (64, 2, 2), (76, 4, 0.5), (74, 4.5, 0.5)), Pen(), options=Options(sung=True)
    )
    assert re.search(r"sung b3 9\W+sung 13", text)


def test_a_part_plays_the_melody_at_concert_pitch():
    page = article(part_for(sung((65, 1, 4), (64, 8, 2)), "Bb")).body
    assert re.findall(r'data-melody="(.*?)"', page) == ["65,1.000,4.000", "64,0.000,2.000"]
