import pickle
from itertools import groupby

import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.measures import Cover
from harmtrace.measures.cover.layout import unpack
from harmtrace.measures.cover.outline import BARE, CHORDS, LEVELS, STRONG_CHANGE, outline
from harmtrace.measures.cover.repeats import unrepeated
from harmtrace.measures.cover.weights import fitted, table
from tests.analysis import standards
from tests.analysis.songs import any_songs

TUNES = {
    name: attrs.evolve(ht.read(getattr(standards, name))[0], id=name)
    for name in (
        "ALL_THE_THINGS",
        "AUTUMN_LEAVES",
        "RHYTHM_CHANGES",
        "LADY_BIRD",
        "GIANT_STEPS",
        "JAZZ_BLUES",
    )
}
THINGS = TUNES["ALL_THE_THINGS"]
CORPUS = ht.Corpus([*TUNES.values(), *ht.examples()])


def stretched(song, factor):
    return ht.Song([ht.Event(event.chord, event.beats * factor) for event in song.chords])


REHARMONISED = (
    standards.ALL_THE_THINGS.replace("| Eb7 |", "| A7 |")
    .replace("| B7 |", "| Cm7 F7 |")
    .replace("Dbm7", "Dbm7 Gb7")
)
VERSIONS = {
    "another key": THINGS.transpose(5),
    "a wrong key in the file": attrs.evolve(THINGS, key=ht.Key.parse("D")),
    "double note values": stretched(THINGS, 2),
    "half note values": stretched(THINGS, 0.5),
    "triple note values": stretched(THINGS, 3),
    "quadruple note values": stretched(THINGS, 4),
    "a pickup of one beat": ht.Song([ht.Event(ht.parse_chord("C7"), 1), *THINGS.chords]),
    "in three": attrs.evolve(stretched(THINGS, 0.75), beats_per_bar=3),
    "three choruses": ht.Song(THINGS.chords * 3),
    "a verse": ht.Song(ht.read("Db7 | C7 | Db7 | C7 | Ab | Fm | Bbm | Eb7")[0].chords + THINGS.chords),
    "reharmonised": ht.read(REHARMONISED)[0],
}


@pytest.mark.parametrize("version", VERSIONS.values(), ids=VERSIONS)
def test_a_version_finds_its_tune_by_a_wide_margin(version):
    first, second = CORPUS.search(version, top=2)
    assert first.id == "ALL_THE_THINGS"
    assert first.score > 1.5 * second.score


def test_key_and_choruses_change_nothing():
    assert [ht.similarity(VERSIONS[name], THINGS) for name in ("another key", "three choruses")] == [1, 1]


def test_a_few_bars_find_the_tune_and_say_where():
    [bridge] = ht.read("Bm7 | E7 | Amaj7 | % | G#m7b5 | C#7 | F#maj7 | D7#5")
    [hit] = CORPUS.search(bridge, top=1)
    assert (hit.id, hit.bars, hit.query_bars, hit.transposition) == ("ALL_THE_THINGS", (17, 24), (1, 8), -2)


BLUES = "C7 | F7 | C7 | C7 | F7 | F7 | C7 | A7 | Dm7 | G7 | C7 | G7 |"


@pytest.mark.parametrize("bar", [1, 6, 18, 24])
@pytest.mark.parametrize("chord", ["Ebm7", "{}b9", "{} {} {} E7"])
def test_a_changed_chord_lowers_the_score_and_is_shown_in_whichever_chorus_it_is(bar, chord):
    bars = (2 * BLUES).split("|")
    bars[bar - 1] = chord.format(*[bars[bar - 1].strip()] * 3)
    comparison = ht.compare(2 * BLUES, "|".join(bars))
    assert 0.5 < comparison.score < 0.999
    pairs = comparison.pairs()
    assert {pair.a.bar for pair in pairs} == {pair.b.bar for pair in pairs} == set(range(1, 25))
    assert {pair.b.bar for pair in pairs if pair.verdict != "same"} == {bar}


def test_a_passage_that_is_there_exactly_scores_nearly_one():
    assert ht.similarity(ht.pick([THINGS], bars=(9, 16)).transpose(4), THINGS) > 0.99


def sounds(song, semitones=0):
    heard = ((c.root.pc + semitones) % 12 for e in song.chords if isinstance(c := e.chord, ht.Chord))
    return [root for root, _ in groupby(heard)]


def test_the_bars_reported_hold_the_passage(data):
    songs = [
        *ht.read(data / "corpora" / "jazz.jsonl")[::400],
        ht.pick(data / "formats/ireal/dixieland1.txt", "Climax Rag"),
    ]
    for song in songs:
        for first in range(1, len(song.bar_starts()) - 6, 4):
            passage = ht.pick([song], bars=(first, first + 7))
            transposition, _, bars = Cover().passage(passage, song)
            assert sounds(ht.pick([song], bars=bars)) == sounds(passage, transposition)


def test_a_section_is_matched_with_sections():
    bridge = "D7 | % | G7 | % | C7 | % | F7 | % |"
    home = "Bb6 G7 | Cm7 F7 | Dm7 G7 | Cm7 F7 | Fm7 Bb7 | Ebmaj7 Ab7 | Cm7 F7 | Bb6 |"
    astride = attrs.evolve(
        ht.pick("[A]\nBb | Gm | Eb | Cm | D7 | % | G7 | %\n[B]\nC7 | % | F7 | % | Bb | Eb | Bb | Bb"),
        id="astride",
    )
    other, source = (
        attrs.evolve(ht.pick(f"[A]\n{home}\n[B]\n{bridge}\n[A]\n{home}"), id=id) for id in ("other", "source")
    )
    corpus, query = ht.Corpus([astride, other, source]), ht.pick([source], section="B")
    assert corpus.search(query)[0].id == "astride"
    hits = corpus.search(query, sections=True)
    assert [(hit.id, hit.section, hit.bars, hit.score) for hit in hits[:2]] == [
        (id, "B", (9, 16), 1) for id in ("source", "other")
    ]
    assert hits[2].score < 0.5


def test_ones_own_chord_similarity_sees_the_bass_and_the_extensions():
    tune = "Cmaj7 | A7{} | Dm7 | G7{} | Cmaj7 | Fmaj7 | Em7 | A7 | Dm7 | G7 | C6 | C6"
    plain, ninth, inverted = (tune.format(*marks) for marks in (("", ""), ("b9", "b9"), ("/C#", "/B")))
    by_bass = Cover.using(lambda a, b: 1 if a.root.up(a.bass).pc == b.root.up(b.bass).pc else -1)
    by_tones = Cover.using(lambda a, b: 1 if (a.root.pc, a.intervals) == (b.root.pc, b.intervals) else -1)
    assert ht.similarity(plain, inverted, by_bass) < 0.8 < ht.similarity(plain, ninth, by_bass)
    assert ht.similarity(plain, ninth, by_tones) < 0.8 < ht.similarity(plain, inverted, by_tones)


@settings(max_examples=40)
@given(any_songs(12), any_songs(12), st.sampled_from(["cover", "triadalign", "tpsd"]))
def test_a_comparison_shows_every_chord_of_both_songs(a, b, measure):
    pairs = ht.compare(a, b, measure).pairs()
    for side, song in enumerate((a, b)):
        assert {pair[side].chord for pair in pairs if pair[side]} == set(range(len(song.chords)))


@settings(max_examples=40)
@given(any_songs(40), any_songs(40), st.integers(1, 11))
def test_similarity_is_symmetric_bounded_and_whole_against_itself(a, b, semitones):
    score = ht.similarity(a, b)
    assert 0 <= score <= 1
    assert score == pytest.approx(ht.similarity(b, a)) == ht.compare(a, b).score
    assert ht.similarity(a, a) == any(isinstance(event.chord, ht.Chord) for event in a.chords)


def test_a_pairs_score_does_not_depend_on_the_corpus():
    songs = list(CORPUS)[:12]
    pairs = [[ht.similarity(a, b) for b in songs[:3]] for a in songs]
    assert np.allclose(ht.Corpus(songs).matrix()[:, :3], pairs)


def test_ones_own_chord_similarity_runs_on_the_same_kernel():
    def roots_only(a, b):
        return 1 if a.root == b.root else -0.5

    def strict(a, b):
        return 1 if a == b else -1

    minor = ht.Song([ht.Event(ht.parse_chord(f"{e.chord.root}m7"), e.beats) for e in THINGS.chords])
    lenient = pickle.loads(pickle.dumps(Cover.using(roots_only)))
    assert (
        ht.similarity(THINGS, minor, lenient) > 0.8 > 0.4 > ht.similarity(THINGS, minor, Cover.using(strict))
    )
    assert len({lenient.fingerprint, Cover.using(strict).fingerprint, Cover().fingerprint}) == 3


@pytest.mark.parametrize("score", [2, 0, float("nan")])
def test_a_similarity_out_of_range_is_refused(score):
    with pytest.raises(ht.HarmTraceError, match="similarity of C and C must be"):
        Cover.using(lambda a, b: score)


def test_each_further_changed_bar_of_a_blues_costs_about_as_much():
    bars, scores = (2 * BLUES).split("|"), []
    for bar in (18, 15, 22):
        bars[bar - 1] = "Ebm7"
        scores.append(ht.similarity(2 * BLUES, "|".join(bars)))
    assert 1 > scores[0] > scores[1] > scores[2] > 0.75 * scores[0]


def test_a_bar_of_two_beats_has_two_halves():
    in_two = attrs.evolve(stretched(THINGS, 0.5), beats_per_bar=2)
    assert np.array_equal(outline(in_two).symbols % CHORDS, outline(THINGS).symbols % CHORDS)


def test_a_common_form_is_less_rare_than_an_unusual_one():
    encoded = Cover().encode_all([TUNES["JAZZ_BLUES"], TUNES["GIANT_STEPS"]])
    blues, giant_steps = unpack(encoded).rarities
    assert blues < min(giant_steps, 0)


def test_only_its_own_chord_gives_a_passage_all_its_points():
    points = table(fitted())
    assert np.array_equal(points, points.T)
    assert points.diagonal().min() > 0
    symbols = np.arange(len(points))
    for symbol in symbols[BARE * CHORDS :]:
        equal = symbols % CHORDS == symbol % CHORDS
        assert set(points[symbol, equal & (symbols < BARE * CHORDS)]) == {points[symbol, symbol]}
        assert points[symbol, ~equal].max() < points[symbol, symbol]


@given(st.integers(24, 70), st.data())
def test_a_repeat_is_folded_wherever_its_few_differences_fall(period, data):
    chorus = np.arange(period, dtype=np.int32)
    width = data.draw(st.integers(-(-3 * period // 4), period))
    changed = data.draw(st.lists(st.integers(0, width - 1), max_size=width // 20, unique=True))
    again = chorus[:width].copy()
    again[changed] = 71
    kept, differing = unrepeated(np.concatenate([chorus, again]), np.zeros(period + width, np.intp))
    assert (kept.tolist(), differing) == (chorus.tolist(), len(changed))


BALLAD = "C | Em | F | G7 | C | Am | Dm | G7 | C | C7 | F | Fm | C | G7 | C | C |"


@pytest.mark.parametrize("steps", [(1,), (2,), (0, 1), (1, 1), (1, 2, 3), (5,)], ids=str)
def test_choruses_in_higher_keys_are_folded_away(steps):
    ballad = ht.pick(BALLAD)
    lifted = ht.Song([event for step in (0, *steps) for event in ballad.transpose(step).chords])
    folded, plain = outline(lifted).folded(), outline(ballad).folded()
    assert folded.tonic == plain.tonic
    assert np.array_equal(folded.symbols % CHORDS, plain.symbols % CHORDS)
    assert 1 > ht.similarity(lifted, ballad) > 0.9


def test_a_vamp_in_another_key_is_no_repeat():
    vamp, tonics = np.tile(np.array([12, 12, 29, 29], np.int32), 8), np.repeat([0, 1], 32)
    assert len(unrepeated(np.concatenate([vamp, vamp + 1]), tonics)[0]) == 64
    vamp[[0, 9, 22]] = 7
    assert len(unrepeated(np.concatenate([vamp, vamp + 1]), tonics)[0]) == 32


@pytest.mark.parametrize("intro", ["G7 |", "F | G7 |", "Dm | F | G7 |"])
def test_two_bar_lines_are_counted_from_the_start_of_a_section(intro):
    def strong(chart):
        return (outline(ht.pick(chart)).symbols[-32:] // CHORDS % LEVELS == STRONG_CHANGE).tolist()

    assert strong(f"[Intro]\n{intro}\n[A]\n{BALLAD}") == strong(BALLAD)
    assert sum(strong(BALLAD)) == 8
