"""A user's mode, chord class, function and numerals get all that the built-in ones do."""

import json
import pickle

import pytest

import harmtrace as ht
from harmtrace.formats import song_to_json
from harmtrace.measures import Cover, HarmTrace
from harmtrace.render.html.analysis import analysis_pieces, article
from harmtrace.render.svg import analysis_svg
from harmtrace.render.terminal import Pen
from harmtrace.render.text.analysis import analysis_text
from tests.model import my_vocabulary
from tests.model.my_vocabulary import RICH

NAME = f"{my_vocabulary.__file__}:RICH"
CASES = [
    ("E hijaz", "E | F | E | F | E", "I bII I bII I", "Med"),
    ("C", "C | Em7 | Ab7 | G7 | C", "I iii7 Ger+6 V7 I", "Med"),
    ("Am", "Am | Am(maj7) | Am7 | E7 | Am", "i i(♮7) i7 V7 i", "Dom"),
]


@pytest.mark.parametrize(("key", "chords", "numerals", "function"), CASES)
def test_it_is_parsed_named_drawn_and_stored(key, chords, numerals, function):
    analysis = ht.analyse(chords, key, RICH)
    assert " ".join(chord.numeral for chord in analysis.chords) == numerals
    assert function in [chord.function for chord in analysis.chords]
    assert not analysis.repairs()
    for shown in (analysis_text(analysis, Pen(True)), analysis_svg(analysis), article(analysis).body):
        assert analysis.key.name in shown
        assert function in shown
    assert analysis.brackets()
    assert ht.Analysis.from_json(analysis.to_json(), RICH) == analysis == pickle.loads(pickle.dumps(analysis))


def test_a_function_has_its_word_and_colour_on_the_page():
    page = "".join(analysis_pieces([""], [article(ht.analyse("C Em7 G7 C", "C", RICH))]))
    assert "with mediant function" in page
    assert ".ht-med { --hue: color-mix(in srgb, #123456" in page


def test_a_new_mode_is_found_from_the_chords():
    assert ht.analyse("E | F | E | F | E", model=RICH).key.name == "E hijaz"
    assert ht.analyse("Dm7 | G7 | Cmaj7", model=RICH).key.name == "C major"


def test_it_is_generated_and_the_song_opens_without_the_model():
    song = ht.generate("D hijaz", RICH, bars=8, seed=1)
    assert not ht.analyse(song, song.key, RICH).repairs()
    assert ht.read(song_to_json(song))[0].key == song.key == RICH.key("D hijaz")


def test_it_is_suggested():
    offered = {each.chord.symbol: each for each in ht.suggest("Am | ? | Am7 | E7", "Am", RICH, top=100)}
    assert offered["Am(maj7)"].reason.startswith("The top line falls")
    assert "bIImaj7" in [each.numeral for each in ht.suggest("E | F | E | ? | E", "E hijaz", RICH)]


def test_nodes_carry_the_rules_name_and_place():
    analysis = ht.analyse("Am | Am(maj7) | Am7 | E7 | Am", "Am", RICH)
    [node] = [node for node in analysis.nodes() if node.rule == "Cliche"]
    assert (node.name, node.first, node.last, node.head, node.key.name) == ("line cliché", 0, 2, 0, "A minor")
    assert isinstance(node.node, my_vocabulary.Cliche)


@pytest.mark.parametrize("measure", [Cover, HarmTrace])
def test_the_model_changes_what_a_measure_encodes(measure):
    song = ht.pick("Key: C\nC | Em7 | Fm7 | Bb7 | C | Ab7 | G7 | C | F | Dm7 | G7 | C")
    mine, usual = measure(model=RICH), measure()
    assert mine.encode(song).tolist() != usual.encode(song).tolist()
    assert mine.fingerprint == measure(model=NAME).fingerprint != usual.fingerprint
    assert ht.similarity(song, song.transpose(2), mine) == pytest.approx(1)
    assert b"my_vocabulary" not in pickle.dumps(mine.for_scoring())
    assert measure(model=usual.grammar) == measure(model=usual.grammar.name)


def test_every_command_that_measures_takes_the_model(run, tmp_path):
    songs = [song.transpose(step) for song in ht.examples()[:3] for step in (0, 2)]
    lines = (json.dumps(json.loads(song_to_json(song)) | {"id": str(at)}) for at, song in enumerate(songs))
    (tmp_path / "songs.jsonl").write_text("\n".join(lines))
    for command in (
        ("compare", "C G7", "D A7"),
        ("index", "songs.jsonl", "-o", "songs.hti"),
        ("search", "C F G7", "songs.hti"),
        ("matrix", "songs.hti", "-o", "scores.npy"),
    ):
        done = run(*command, "--model", NAME)
        assert (done.status, bool(done.err)) == (0, command[0] == "index")  # which stores only the songs
    assert run("compare", "C", "G", "--measure", "csas", "--model", NAME).status == 2
