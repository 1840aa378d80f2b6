import pkgutil
import re
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.analysis import best_readings
from harmtrace.render import text
from harmtrace.render.comparisons import comparison_words
from harmtrace.render.sheet.sheet import Options
from harmtrace.render.symbols import lead_sheet
from harmtrace.render.terminal import Pen
from harmtrace.render.text.analysis import analysis_text
from harmtrace.render.text.tree import tree_lines
from tests.analysis import standards
from tests.analysis.songs import any_songs


@pytest.mark.parametrize(
    "chords", [standards.ALL_THE_THINGS, standards.RHYTHM_CHANGES, standards.GIANT_STEPS]
)
def test_a_standard_fits_80_columns_and_colour_changes_no_layout(chords):
    best, *others = best_readings(ht.read(chords)[0], 3)
    plain, coloured = (analysis_text(best, Pen(colour), others) for colour in (False, True))
    assert max(map(len, plain.splitlines())) <= 80
    assert re.sub("\x1b\\[[\\d;]+m", "", coloured) == plain != coloured
    assert "Alternative 2" in plain


def test_the_chart_has_keys_chords_marks_numerals_and_functions_bar_by_bar():
    lines = analysis_text(ht.analyse("Dm7;2 G7;2 C;8", "C"), Pen()).splitlines()
    assert lines[3:8] == [
        "          C major",
        "  1 │ 4/4 Dm7   G7     │ C                │ %",
        "          └─────┘───────>",
        "    │     ii7   V7     │ I                │",
        "    │     Sub   Dom    │ Ton              │",
    ]


@settings(max_examples=40)
@given(any_songs(40), st.booleans())
def test_any_song_fits_and_shows_every_chord(song, more):
    analysis = ht.analyse(song)
    lines = analysis_text(analysis, Pen(), options=Options(scales=more, guide_tones=more)).splitlines()
    charted = [word for line in lines if re.match(r" *\d+ [│\w&(]", line) for word in line.split()[1:]]
    expected = [lead_sheet(event.chord) for event in song.chords] if analysis.tokens else []
    assert [word.lstrip("&") for word in charted if re.match("&?[A-GNX]", word)] == expected
    assert max(map(len, lines)) <= 80


def test_a_deep_tree_goes_on_below_and_loses_no_chord():
    analysis = ht.analyse("C | " + "C7 F7 Bb7 Eb7 | Ab7 Db7 F#7 B7 | E7 A7 D7 G7 | " * 3 + "C", "C")
    lines = list(tree_lines(analysis, Pen()))
    assert any(line.endswith("see [1]") for line in lines) and any(line.startswith("[1] ") for line in lines)
    assert sum(bool(re.search(r"  (C|[A-G][b#]?7)$", line)) for line in lines) == len(analysis.leaves)
    assert max(map(len, lines)) <= 80


def test_the_written_and_the_sounding_key_stay_apart():
    analysis = ht.analyse("{capo: 3}\n[G]la [D]la")
    assert (analysis.key.name, [chord.numeral for chord in analysis.chords]) == ("G major", ["I", "V"])
    assert "sounds in Bb major" in analysis_text(analysis, Pen())


def test_silence_gets_no_tree():
    assert analysis_text(ht.analyse("N.C. | N.C."), Pen()) == "There are no chords to analyse."


def test_text_needs_no_templates():
    modules = ", ".join(f"harmtrace.render.text.{each.name}" for each in pkgutil.iter_modules(text.__path__))
    code = f"import sys, {modules}; assert 'jinja2' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(("semitones", "words"), [(1, "up 1 semitone"), (-2, "down 2 semitones")])
def test_a_transposition_is_counted_in_good_english(semitones, words):
    [song] = ht.read(standards.LADY_BIRD)
    moved = song.transpose(semitones)
    assert comparison_words(song, moved, ht.compare(song, moved)).endswith(words)
