import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.measures import Cover, TriadAlign
from harmtrace.model import PAPER, Dom, Leaf, Major, Quality, VIb
from harmtrace.music import Key, SectionStart
from harmtrace.retrieval import Execution, Index, feature_tables, write_index

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture(autouse=True)
def short_runs(monkeypatch):
    monkeypatch.setattr(feature_tables, "FEWEST", 2)
    monkeypatch.setattr(feature_tables, "USUAL", 2)


def encoded(songs, measure):
    """The codes, and the ids of the songs that were worked on for them."""
    worked = []

    def noting(work, chunks):
        worked.extend(song.id for chunk in chunks for song in chunk)
        return map(work, chunks)

    found = ht.Corpus(songs).encoded(measure, Execution(map=noting))
    return (found.codes.tolist(), found.starts.tolist()), worked


@pytest.mark.parametrize("measure", ht.measures.MEASURES.values(), ids=ht.measures.MEASURES)
def test_a_corpus_is_encoded_once(songs, measure):
    codes, worked = encoded(songs, measure)
    assert len(worked) == len(songs)
    assert encoded(songs, measure) == (codes, [])


@pytest.mark.parametrize(
    "change",
    [
        lambda song: evolve(song, chords=song.chords[::-1]),
        lambda song: evolve(song, chords=[evolve(event, beats=3) for event in song.chords]),
        lambda song: evolve(song, key=Key.parse("F#")),
        lambda song: evolve(song, beats_per_bar=3),
        lambda song: evolve(song, sections=(SectionStart("B", 4),)),
    ],
)
def test_an_edited_song_is_encoded_again(songs, change, monkeypatch):
    encoded(songs, Cover())
    longest = max(songs, key=lambda song: len(song.chords))
    edited = [change(song) if song is longest else song for song in songs]
    codes, worked = encoded(edited, Cover())
    assert longest.id in worked
    monkeypatch.setenv("HARMTRACE_CACHE", "off")
    assert encoded(edited, Cover())[0] == codes


def test_one_song_more_costs_only_its_neighbours(songs):
    many = [evolve(songs[at % len(songs)], id=str(at)) for at in range(100)]
    encoded(many[:40] + many[41:], TriadAlign())
    assert 0 < len(encoded(many, TriadAlign())[1]) < 25


@pytest.mark.parametrize(
    "other",
    [Cover(fold=False), Cover(model="pop"), Cover(weights=Cover().weights.model_copy(update={"gap": -1}))],
)
def test_other_settings_share_nothing(songs, other):
    encoded(songs, Cover())
    assert len(encoded(songs, other)[1]) == len(songs)


class Mine(TriadAlign):
    pass


@pytest.mark.parametrize("measure", [Mine(), Cover.using(lambda a, b: float(a == b))])
def test_what_a_users_class_or_function_makes_is_never_kept(songs, measure):
    assert [len(encoded(songs, measure)[1]) for _ in range(2)] == [len(songs)] * 2


@pytest.mark.parametrize("indexed", [False, True])
def test_kept_analyses_answer_as_new_ones_do(songs, indexed, tmp_path, monkeypatch):
    titled = [evolve(song, title=f"Title {song.id}") for song in songs]
    if indexed:
        write_index(tmp_path / "songs.hti", titled, models=[])
        titled = tmp_path / "songs.hti"
    first = ht.find("? ?", titled)
    monkeypatch.setattr("harmtrace.retrieval.extraction.analyse", None)
    assert ht.find("? ?", titled) == first
    assert first[0].title.startswith("Title")


def test_an_index_that_is_written_again_is_analysed_again(songs, tmp_path):
    for some in (songs, [song.transpose(1) for song in songs]):
        write_index(tmp_path / "songs.hti", some, models=[])
        assert ht.find("?", tmp_path / "songs.hti") == ht.find("?", some)


def test_an_edit_to_a_models_code_is_seen(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    chords = [["C:maj7", 4], ["F:min7", 2], ["Bb:7", 2], ["C:maj7", 8]]
    (tmp_path / "songs.jsonl").write_text((json.dumps({"chords": chords}) + "\n") * 40)

    def matches(heard):
        (tmp_path / "mine.py").write_text(
            "from harmtrace.model import *\n"
            f"class Rear(Dom[Major], cost=1):\n    four: Leaf[IV, {heard}]\n    seven: Leaf[VIIb, Dom7]\n"
            "MINE = PAPER + Rear\n"
        )
        os.utime(tmp_path / "mine.py", (0, 0))  # as if both were written at once
        command = [sys.executable, "-m", "harmtrace", "find", "rear", "songs.jsonl", "--model=mine.py:MINE"]
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    assert "Fm7 Bb7" in matches("Min")
    assert "Fm7" not in matches("Maj")


@pytest.mark.filterwarnings("ignore:.*only the songs are stored")
@pytest.mark.parametrize("indexed", [False, True])
def test_an_edit_to_a_file_that_a_chord_class_reads_is_seen(tmp_path, indexed):
    songs = [evolve(ht.pick("C | Ab7 | G7 | C"), id=str(number)) for number in range(4)]

    def model_that_hears(degree):
        (tmp_path / "degree.txt").write_text(str(degree))

        class German(Quality):
            sign, example, numeral = "+6", "C7", "Ger+6"

            @classmethod
            def hears(cls, chord, degree):
                return degree == int((tmp_path / "degree.txt").read_text())

        class AugmentedSixth(Dom[Major]):
            sixth: Leaf[VIb, German]
            goal: Dom[Major]

        return PAPER + AugmentedSixth

    if indexed:
        write_index(tmp_path / "songs.hti", songs, [], models=model_that_hears(8))
        songs = Index(tmp_path / "songs.hti")
    assert [len(ht.find("augmented sixth", songs, model_that_hears(degree))) for degree in (8, 3)] == [4, 0]


def test_a_second_search_gives_the_same_hits_and_the_same_complaints(run):
    lines = [json.dumps({"chords": [["C", 4], ["G7", beats]]}) for beats in range(1, 9)]
    doubtful = json.dumps({"chords": [["H7", 4], ["B", 4]]})
    Path("songs.jsonl").write_text("\n".join([*lines, "{", doubtful]))
    first = run("search", "C G7", "songs.jsonl")
    assert "line 9" in first.err
    assert "B is read as Bb" in first.err
    assert run("search", "C G7", "songs.jsonl") == first


@pytest.mark.parametrize("measure", [*ht.measures.MEASURES.values(), Cover.using(lambda a, b: float(a == b))])
def test_songs_are_encoded_together_as_they_are_alone(songs, measure):
    some = [*songs, *ht.examples()[:5]]
    together = measure.encode_all(some)
    assert [together.song(at).tolist() for at in range(len(together))] == [
        measure.encode(s).tolist() for s in some
    ]
