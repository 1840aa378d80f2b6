"""Ids are unique, a song that is added again replaces itself, and no other song is lost."""

import json
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random
from threading import Barrier

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

import harmtrace as ht
from harmtrace.measures import Csas, TriadAlign
from harmtrace.retrieval import Corpus, Index, remove_from_index, stats, write_index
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


def test_an_open_index_keeps_its_songs_while_this_program_changes_the_file(tmp_path, songs):
    path = tmp_path / "all.hti"
    write_index(path, songs[:5], "csas")
    before = Corpus(path)
    write_index(path, songs[5:], "csas", add=True)
    assert before.search(songs[1], measure="csas") == Corpus(songs[:5]).search(songs[1], measure="csas")
    remove_from_index(path, "1")
    after = Corpus(path)
    write_index(path, songs[7:], "csas")
    assert ht.find("?", before) == ht.find("?", songs[:5])
    assert (list(before), list(after)) == (songs[:5], [songs[0], *songs[2:]])


def test_an_open_index_says_so_if_another_program_took_its_songs(tmp_path, songs):
    write_index(path := tmp_path / "all.hti", songs, [], models=[])
    index = Index(path)
    subprocess.run([sys.executable, "-m", "harmtrace", "index", "--remove", "3", "-o", path], check=True)
    with pytest.raises(ht.HarmTraceError, match=r"all\.hti: another program changed"):
        index[5]


@pytest.mark.parametrize("command", [["search", "C G7"], ["find", "V"], ["stats"]])
def test_a_command_starts_again_if_songs_are_removed_while_it_reads(run, monkeypatch, command):
    write_index("all.hti", ht.examples()[:4])
    write_index("fewer.hti", ht.examples()[1:4])
    expected, table = run(*command, "fewer.hti", "D A7"), Index.table

    def interrupted(*arguments):
        monkeypatch.setattr(Index, "table", table)
        Path("fewer.hti").replace("all.hti")
        return table(*arguments)

    monkeypatch.setattr(Index, "table", interrupted)
    assert run(*command, "all.hti", "D A7") == expected


def test_a_song_is_removed_by_its_id_and_can_come_back(add, run):
    add(save("a.jsonl", line("C", id="a", title="Secret") + line("D", id="b")), "E | G", "F | G")
    assert run("index", "--remove", "a", "--remove", "inline~2", "-o", "all.hti").status == 0
    assert add() == [("b", "D"), ("inline", "E")]
    assert b"Secret" not in Path("all.hti").read_bytes()
    assert add("a.jsonl", "--remove", "inline") == [("b", "D"), ("a", "C")]


def test_an_id_that_is_not_there_changes_nothing(add, run):
    add("C | G")
    before = Path("all.hti").read_bytes()
    result = run("index", "--remove", "inline", "--remove", "absent", "-o", "all.hti")
    assert (result.status, Path("all.hti").read_bytes()) == (1, before)
    assert "no song has the id absent" in result.err
    assert run("index", "--remove", "inline", "-o", "other.hti").status == 1
    assert not Path("other.hti").exists()


def test_a_folder_that_is_missing_is_not_made(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"all\.hti"):
        write_index(tmp_path / "absent" / "all.hti", "C | G")
    assert list(tmp_path.iterdir()) == []


def test_removing_keeps_what_only_a_user_could_make_again(tmp_path, songs, counting):
    path, measure, (execution, worked) = tmp_path / "all.hti", TriadAlign(gap=-1), counting
    write_index(path, songs, measure, models=[])
    remove_from_index(path, ["0", "5"])
    assert (Index(path).labels, Index(path).models) == (["TriadAlign(gap=-1)"], [])
    assert len(Corpus(path).encoded(measure, execution)) == len(songs) - 2
    assert worked == []


def test_only_new_songs_are_analysed(tmp_path, songs, counting):
    path, other, (execution, worked) = tmp_path / "all.hti", tmp_path / "other.hti", counting
    write_index(path, songs[:6])
    write_index(other, songs[6:-1])
    write_index(path, [other, *songs], execution=execution, add=True)
    assert (list(Index(path)), len(worked)) == (songs, 1)


@pytest.mark.usefixtures("small_index_blocks")
@pytest.mark.parametrize("seed", range(3))
def test_after_any_changes_an_index_answers_as_its_songs_do(tmp_path, seed):
    random, path, expected = Random(seed), tmp_path / "all.hti", {}
    for _ in range(10):
        gone = random.sample(sorted(expected), random.randint(0, len(expected)))
        new = {
            id: evolve(random.choice(ht.examples()), id=id)
            for id in random.sample("abcdefghij", random.randrange(7))
        }
        write_index(path, new.values(), "csas", add=True, replace=True, remove=gone)
        expected = {id: song for id, song in expected.items() if id not in gone} | new
        stored, plain = Corpus(path), Corpus(expected.values())
        assert [stored[at] for at in range(len(stored))] == list(stored) == list(plain)
        assert stored.ids == plain.ids
        assert stored.encoded(Csas()).codes.tolist() == plain.encoded(Csas()).codes.tolist()
        assert (ht.find("ii V", stored), stats(stored, by="tune")) == (
            ht.find("ii V", plain),
            stats(plain, by="tune"),
        )


@pytest.mark.skipif(sys.platform != "linux", reason="needs SIGKILL and resource limits")
@pytest.mark.parametrize(
    "accident",
    [
        "os.kill(os.getpid(), signal.SIGKILL)",
        "resource.setrlimit(resource.RLIMIT_FSIZE, (os.stat(sys.argv[1]).st_size,) * 2)",  # as a full disk
    ],
)
def test_an_addition_that_ends_halfway_is_undone(tmp_path, songs, accident):
    write_index(path := tmp_path / "all.hti", songs, "csas")
    program = f"""if True:
        import os, resource, signal, sys
        import harmtrace as ht
        from harmtrace.store import Store

        def put(store, key, data, put=Store.put):
            if key == "manifest":
                store.sql.execute("PRAGMA cache_size = 1")  # so that it writes to the file at once
                put(store, "filler", bytes(100_000))
                {accident}
                put(store, "more filler", bytes(100_000))
            put(store, key, data)

        Store.put = put
        ht.retrieval.write_index(sys.argv[1], ht.examples(), "csas", add=True)
    """
    before, result = (
        path.read_bytes(),
        subprocess.run([sys.executable, "-c", program, path], capture_output=True),
    )
    assert result.returncode == -9 or b"all.hti: it cannot be read or written" in result.stderr
    assert list(Index(path)) == songs
    assert path.read_bytes() == before
    write_index(path, "C G", "csas", add=True)
    assert list(tmp_path.iterdir()) == [path]
