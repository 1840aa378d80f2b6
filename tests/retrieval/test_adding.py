"""Ids are unique, a song that is added again replaces itself, and no other song is lost."""

import json
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import pytest
from hypothesis import given
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.retrieval import Corpus, Index, write_index
from harmtrace.retrieval.song_ids import unique_ids
from tests.measures.songs import song

pytestmark = pytest.mark.filterwarnings("ignore::harmtrace.HarmTraceWarning")


@pytest.fixture
def add(run):
    """Adds sources to an index, and gives each song's id and first chord."""

    def add(*sources):
        assert run("index", *sources, "--add", "-o", "all.hti", "--measure", "csas").status == 0
        songs = list(Index("all.hti"))
        assert (Corpus("all.hti").matrix(measure="csas") == Corpus(songs).matrix(measure="csas")).all()
        return [(each.id, each.chords[0].chord.symbol) for each in songs]

    return add


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)
    return name


def line(chord, **names):
    return json.dumps(names | {"chords": [[chord, 4], ["G7", len(chord)]]}) + "\n"


def test_adding_the_same_songs_changes_nothing(add):
    sources = save("a.txt", "C | G"), save("b.jsonl", line("D") + line("E", id="e")), "F | G"
    add(*sources)
    before = Path("all.hti").read_bytes()
    add(*sources, *sources)
    assert Path("all.hti").read_bytes() == before


def test_an_edited_file_replaces_its_song_however_it_is_reached(add):
    save("charts/old/a.txt", "C | G"), save("charts/z.txt", "E | G")
    add("charts")
    assert add(save("charts/old/a.txt", "Dm | G | C")) == [("old/a", "Dm"), ("z", "E")]
    save("charts/old/a.txt", "Title: Named\nF | G")
    assert add("charts") == [("old/a", "F"), ("z", "E")]


@pytest.mark.parametrize("at_once", [True, False])
@pytest.mark.parametrize("names", [("x/a.txt", "y/a.txt"), ("a.txt", "a.chart")])
def test_files_of_one_name_are_different_songs(add, names, at_once):
    first, second = save(names[0], "Title: Blues\nC | G"), save(names[1], "Title: Blues\nD | G")
    add(first, *[second] * at_once)
    assert add(second) == [("a", "C"), ("a~2", "D")]
    assert add(save(second, "Title: Blues\nE | G")) == [("a", "C"), ("a~2", "E")]


def test_inline_chords_replace_nothing(add):
    add("C | G")
    assert add("D | G", "C | G") == [("inline", "C"), ("inline~2", "D")]


NAMES = [{"id": "s1"}, {"id": "1"}, {"id": "1", "title": "Intro"}, {"id": "book:2", "title": "Intro"}]


@pytest.mark.parametrize("names", NAMES)
def test_only_its_own_file_replaces_a_song_unless_that_is_asked_for(add, names):
    id = names["id"]
    add(save("a.jsonl", line("C", **names)))
    assert add(save("b.jsonl", line("D", **names))) == [(id, "C"), (f"{id}~2", "D")]
    assert add(save("b.jsonl", line("E", **names))) == [(id, "C"), (f"{id}~2", "E")]
    assert add("a.jsonl", "b.jsonl", "--replace") == [(id, "C"), (f"{id}~2", "E")]
    assert add(save("c.jsonl", line("A", **names)), "--replace") == [(id, "A"), (f"{id}~2", "E")]
    assert add(save("c.jsonl", line("B", **names))) == [(id, "B"), (f"{id}~2", "E")]
    assert add("b.jsonl", "--replace") == [(id, "E")]


def test_the_files_of_a_folder_replace_only_their_own_songs(add):
    add(Path(save("inbox/a.jsonl", line("C", id="s1"))).parent)
    Path("inbox/a.jsonl").unlink()
    save("inbox/b.jsonl", line("D", id="s1"))
    assert add("inbox") == [("s1", "C"), ("s1~2", "D")]
    assert add(save("inbox/b.jsonl", line("E", id="s1"))) == [("s1", "C"), ("s1~2", "E")]


@pytest.mark.parametrize("text", ["{} | G", line("{}", id="a")])
def test_a_moved_file_keeps_its_song_and_a_copied_file_does_not_take_it(add, text):
    add(save("x/a.txt", text.replace("{}", "C")))
    Path("x").rename("y")
    add("y")
    assert add(save("y/a.txt", text.replace("{}", "D"))) == [("a", "D")]
    add(save("z/a.txt", text.replace("{}", "D")))
    assert add(save("z/a.txt", text.replace("{}", "E"))) == [("a", "D"), ("a~2", "E")]


def test_songs_of_one_file_and_id_go_by_title(add):
    add(save("a.jsonl", line("C", id="1", title="One") + line("D", id="1", title="Two")))
    save("a.jsonl", line("E", id="1", title="New") + line("Dm", id="1", title="Two"))
    assert add("a.jsonl") == [("1", "E"), ("1~2", "Dm")]


def test_replace_finds_the_songs_of_a_moved_list_by_title(add):
    add(save("old/list.jsonl", line("C", title="One") + line("D", title="Two")), "F | G")
    save("new/list.jsonl", line("E", title="Three") + line("Cm", title="One") + line("Dm", title="Two"))
    assert add("new/list.jsonl", "A | G", "--replace") == [
        ("list:1", "Cm"), ("list:2", "Dm"), ("inline", "F"), ("list:1~2", "E"), ("inline~2", "A"),
    ]  # fmt: skip


def test_replace_alone_does_not_write_over_the_index(add, run):
    add("C | G")
    assert run("index", "D | G", "--replace", "-o", "all.hti").status == 2
    assert add() == [("inline", "C")]


def test_a_song_from_python_replaces_one_only_if_that_is_asked_for(add):
    add(save("a.jsonl", line("C", id="s1")))
    write_index("all.hti", [*ht.read("a.jsonl"), song("D G", id="s1")], "csas", add=True)
    assert add(save("a.jsonl", line("E", id="s1"))) == [("s1", "E"), ("s1~2", "D")]
    write_index("all.hti", song("F G", id="s1"), "csas", add=True, replace=True)
    assert add() == [("s1", "F"), ("s1~2", "D")]


def test_indexes_with_marks_of_ids_alone_lose_nothing_to_each_other_or_to_a_file(add):
    first, second = (Path(__file__).with_name("stored") / f"marked-by-id-{each}.index" for each in "ab")
    Path("all.hti").write_bytes(first.read_bytes())
    both = [("s1", "C"), ("1", "D"), ("s1~2", "E"), ("1~2", "F")]
    assert add(second) == both
    other = save("c.jsonl", line("A", id="s1") + line("B", id="1", title="Intro"))
    assert add(other) == [*both, ("s1~3", "A"), ("1~3", "B")]


@pytest.mark.parametrize(
    "titles", [("Blues (for Alice)", "Blues (in the Night)"), ("Beatles - Help", "Beatles - Yesterday")]
)
def test_titles_that_only_start_alike_are_other_tunes(add, titles):
    add(save("a.jsonl", line("C", id="1", title=titles[0])))
    assert add(save("b.jsonl", line("D", id="1", title=titles[1]))) == [("1", "C"), ("1~2", "D")]


def test_the_songs_of_a_list_go_by_title(add):
    add(save("list.jsonl", line("C", title="One") + line("D", title="Two")))
    save("list.jsonl", line("E", title="Three") + line("Cm", title="One"))
    assert add("list.jsonl") == [("list:1", "Cm"), ("list:2", "D"), ("list:1~2", "E")]


def test_what_is_replaced_or_numbered_is_said(run):
    warnings.simplefilter("always")
    assert "inline~2" in run("index", "C G", "D A", save("a.txt", "C | G"), "-o", "all.hti").err
    assert "replaced" in run("index", save("a.txt", "D | G"), "--add", "-o", "all.hti").err


def test_an_index_of_the_first_release_opens_whole_with_its_repeated_ids(run):
    stored = Path(__file__).with_name("stored") / "repeated-ids.index"
    assert [each.id for each in Index(stored)] == ["inline"] * 3
    assert [each.id for each in Corpus(stored)] == ["inline", "inline~2", "inline~3"]
    Path("all.hti").write_bytes(stored.read_bytes())
    assert run("index", "--add", "-o", "all.hti").status == 0
    assert [each.chords for each in Index("all.hti")] == [ht.read(text)[0].chords for text in ("C G", "D A")]


@given(st.lists(st.sampled_from(["a", "b", "a~2", "a~3", "a~2~2"])))
def test_ids_become_unique_and_the_first_of_each_stays(ids):
    unique = unique_ids(ids)
    assert len(set(unique)) == len(ids)
    assert all(unique[ids.index(id)] == id for id in ids)


def test_writers_at_once_all_land(tmp_path):
    path, measures = tmp_path / "all.hti", ["csas", "tpsd"] * 4
    all_started = Barrier(len(measures))

    def write(number):
        def songs():
            yield song(f"C G;{number + 1}", id=str(number))
            all_started.wait(120)

        write_index(path, songs(), measures[number], add=True)

    with ThreadPoolExecutor(len(measures)) as pool:
        list(pool.map(write, range(len(measures))))
    assert sorted(Index(path).ids()) == list("01234567")
    assert sorted(Index(path).measures) == ["csas", "tpsd"]
    assert (Corpus(path).matrix(measure="tpsd") == Corpus(list(Index(path))).matrix(measure="tpsd")).all()
    assert list(tmp_path.iterdir()) == [path]


def test_an_index_that_was_opened_earlier_undoes_no_later_addition(tmp_path, songs):
    path = tmp_path / "all.hti"
    write_index(path, songs[:1], "csas")
    opened = Index(path)
    write_index(path, songs[1:2], "csas", add=True)
    write_index(path, [opened, songs[2]], "csas")
    assert (list(Index(path)), list(opened)) == (songs[:3], songs[:1])


@pytest.mark.skipif(sys.platform != "linux", reason="reads the process's mappings from /proc")
def test_the_old_file_is_not_mapped_when_it_is_replaced(add, monkeypatch):
    add("C | G")
    replace, mapped = Path.replace, []

    def watching(draft, target):
        mapped.append(str(target) in Path("/proc/self/maps").read_text())
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", watching)
    add("D | G")
    add()
    write_index("all.hti", [Index("all.hti"), "E | G"])
    assert mapped == [False] * 3
