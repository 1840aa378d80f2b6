import pickle
import shutil
import sqlite3
import warnings
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from attrs import evolve

import harmtrace as ht
from harmtrace.measures import MEASURES, TriadAlign
from harmtrace.retrieval import Corpus, Index, evaluate, features, group_versions, write_index
from harmtrace.retrieval.table import Column, SongTable
from harmtrace.store import Store

STORED = Path(__file__).with_name("stored")


@pytest.fixture
def path(tmp_path, songs):
    write_index(tmp_path / "songs.hti", songs, ["triadalign"])
    return tmp_path / "songs.hti"


def spellings(songs):
    return [[event.chord.text for event in song.chords] for song in songs]


@pytest.mark.filterwarnings("ignore:.*out of date")
@pytest.mark.parametrize("stored", sorted(STORED.glob("*.hti")), ids=lambda stored: stored.stem)
def test_an_index_of_every_format_opens_whole(stored, tmp_path):
    songs, copy = ht.read(stored.with_suffix(".jsonl")), shutil.copy(stored, tmp_path)
    corpus = pickle.loads(pickle.dumps(Corpus(copy)))
    assert list(corpus) == songs
    assert spellings(corpus) == spellings(songs)
    assert corpus.search(songs[0], measure="triadalign") == Corpus(songs).search(
        songs[0], measure="triadalign"
    )
    assert ht.find("?", copy) == ht.find("?", songs) != []
    assert spellings(Index(copy)) == spellings(songs)
    write_index(shutil.copy(stored, tmp_path), [Index(stored), *songs], ["triadalign"])
    assert list(Index(tmp_path / stored.name)) == songs


def test_songs_come_back_whole(tmp_path):
    timed = ht.Song([ht.Event(ht.parse_chord("C"), 4, (0.5, 2))], id="timed", extra={"bars": 1}, first_bar=9)
    songs = [*ht.examples(), ht.Song([], id="not UTF-8 \udce9"), timed]
    write_index(tmp_path / "index", songs, [])
    assert list(Corpus(tmp_path / "index")) == songs
    assert spellings(Index(tmp_path / "index")) == spellings(songs)
    assert Index(tmp_path / "index")[-1].first_bar == 9


def test_an_index_that_is_up_to_date_is_only_read(path, songs, counting):
    (execution, worked), before = counting, path.read_bytes()
    assert len(Corpus(path).encoded(TriadAlign(), execution)) == len(songs)
    assert ht.find("?", path, execution=execution) == ht.find("?", songs)
    assert worked == []
    Corpus(path).search(songs[1], measure="csas")
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


@pytest.mark.parametrize("measure", ["triadalign", "tpsd", TriadAlign(gap=-1)])
def test_indexes_mix_with_songs(path, songs, measure):
    mixed = pickle.loads(pickle.dumps(Corpus([songs[3], Index(path), songs[4], Index(path)])))
    plain = Corpus([songs[3], *songs, songs[4], *songs])
    assert [mixed[at] for at in range(len(mixed))] == list(plain)
    assert (mixed.matrix(measure=measure) == plain.matrix(measure=measure)).all()


@pytest.fixture(params=["format 1", "other code"])
def stale(request, path, monkeypatch):
    """An index whose codes for triadalign and whose analyses cannot be used, and its songs."""
    if request.param == "format 1":
        shutil.copy(STORED / "format-1-with-analyses.hti", path)
        return path, ht.read(STORED / "format-1.jsonl")
    with monkeypatch.context() as older:
        older.setattr(features, "code_digest", lambda: "an earlier release")
        older.setattr(TriadAlign, "symbols", lambda self, song, key: [0] * len(song.chords))
        write_index(path, songs := list(ht.examples()[:3]), "triadalign", models="pop")
    return path, songs


def answers(songs, execution):
    codes = Corpus(songs).encoded(TriadAlign(), execution).codes.tolist()
    return codes, ht.find("?", songs, "pop", execution=execution)


def test_a_stale_index_is_brought_up_to_date_once(stale, counting):
    (path, songs), (execution, worked) = stale, counting
    expected, earlier = answers(songs, execution), Corpus(path)
    worked.clear()
    with pytest.warns(ht.HarmTraceWarning, match="now up to date") as said:
        assert [answers(path, execution) for _ in range(2)] == [expected] * 2
        assert ht.find("?", earlier, "pop") == expected[1]
    assert (len(said), len(worked), list(Index(path))) == (1, len(songs), songs)


def test_a_stale_index_that_is_read_only_gives_right_answers_in_silence(stale, counting):
    (path, songs), (execution, _) = stale, counting
    path.chmod(0o444)
    before = path.read_bytes()
    with warnings.catch_warnings(action="error"):
        assert answers(path, execution) == answers(songs, execution)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


def test_a_failure_leaves_the_old_index(path, songs):
    before = path.read_bytes()
    with pytest.raises(ht.HarmTraceError, match="song '0': an index holds only JSON"):
        write_index(path, [Index(path), evolve(songs[0], extra={"set": {1}})], ["triadalign"])
    assert [each.read_bytes() for each in path.parent.iterdir()] == [before]


@pytest.mark.parametrize("format", [1, 2])
def test_bad_files_say_what_is_wrong(path, format):
    whole = (STORED / "format-1.hti" if format == 1 else path).read_bytes()
    cases = {whole[:size]: "truncated" for size in (0, 5, 20, 100, len(whole) // 2, len(whole) - 1)}
    cases[b"PK\x03\x04" + whole[4:]] = "not a HarmTrace index"
    if format == 2:
        cases[whole[:63] + b"\x03" + whole[64:]] = "format 3.*newer"
        cases[whole[:68] + b"else" + whole[72:]] = "not a HarmTrace index"
    for content, message in cases.items():
        path.write_bytes(content)
        with pytest.raises(ht.HarmTraceError, match=f"songs.hti: .*{message}"):
            Corpus(path)


@pytest.mark.parametrize(
    "script",
    [
        "CREATE TRIGGER erase AFTER INSERT ON songs BEGIN DELETE FROM songs; END",
        "DROP TABLE entries; CREATE VIEW entries AS SELECT 'manifest' AS key, 0 AS checksum, x'' AS data",
        "DELETE FROM songs WHERE position = 3",
        "UPDATE songs SET record = 7",
        "DELETE FROM entries WHERE key LIKE 'ids/%'",
    ],
)
def test_a_file_that_another_program_edited_is_refused(path, script):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    with pytest.raises(ht.HarmTraceError, match=r"songs\.hti: the index is damaged"):
        list(Corpus(path))


def forge(path, kind, change):
    """Changes the table of an index's first feature of some kind, and gives it a right checksum."""
    key = next(f"{each.fingerprint}/0" for each in Index(path).manifest.features if each.kind == kind)
    with closing(sqlite3.connect(path)) as connection, connection:
        store = Store(connection)
        store.put(key, change(SongTable.from_bytes(store.get(key))))


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("codes", [[-7] * 20, [2**31 - 1] * 20, [10**6]])
@pytest.mark.parametrize("measure", MEASURES)
def test_codes_that_the_measure_never_made_are_blamed_on_the_index(run, songs, monkeypatch, measure, codes):
    write_index("bad.hti", songs, measure, models=[])
    forge("bad.hti", "codes", lambda table: SongTable({"codes": Column.of([codes] * len(table))}).to_bytes())
    for command in (["search", "C G7", "F C"], ["matrix", "-o", "m.npy"], ["evaluate"]):
        result = run(*command, "bad.hti", "--measure", measure)
        assert result.status == 1
        assert f"bad.hti: the index is damaged: its codes for {measure}" in result.err
    with pytest.raises(ht.HarmTraceError, match="damaged"):
        group_versions("bad.hti", measure, 0.5)
    assert list(Index("bad.hti")) == songs


@pytest.mark.parametrize(
    "change",
    [
        lambda table: b"{}",
        lambda table: table.to_bytes()[:-9],
        lambda table: table.take([0]).to_bytes(),
        lambda table: SongTable({**table.columns, "labels": table["chords"]}).to_bytes(),
        lambda table: SongTable({**table.columns, "keys": table["bars"]}).to_bytes(),
        lambda table: SongTable({"fault": table["fault"]}).to_bytes(),
    ],
)
def test_analyses_that_cannot_be_read_are_blamed_on_the_index(run, path, change):
    forge(path, "analyses", change)
    for command in (["find", "ii V"], ["stats"]):
        assert "songs.hti: the index is damaged" in run(*command, path).err


def test_a_score_that_is_no_number_is_refused(songs, monkeypatch):
    monkeypatch.setattr(TriadAlign, "normalised", lambda self, totals, *_: totals * np.nan)
    with pytest.raises(ht.HarmTraceError, match="not a number"):
        evaluate(songs, "triadalign")


@pytest.mark.parametrize("format", [1, 2])
def test_damage_anywhere_is_reported_or_harmless(path, format):
    whole = (STORED / "format-1-with-analyses.hti" if format == 1 else path).read_bytes()

    def contents(data):
        path.write_bytes(data)
        corpus = Corpus(path)
        return list(corpus), format == 2 and corpus.encoded(TriadAlign()).codes.tolist()

    expected = contents(whole)
    for at in [at for at in range(len(whole)) if any(whole[at : at + 4])][::23]:
        try:
            assert contents(whole[:at] + bytes([whole[at] ^ 16]) + whole[at + 1 :]) == expected
        except ht.HarmTraceError as error:
            assert error.place == str(path)
