import harmtrace as ht
from harmtrace.analysis import sharing_work
from harmtrace.analysis.input import Input

WAYS = [
    ("auto", "jazz", None),
    (None, None, None),
    ("F", "pop", None),
    (None, "paper", None),
    ("C", "jazz", "2=C"),
]


def test_analyses_that_share_work_equal_those_that_do_not():
    songs = ht.examples()[:12]
    apart = [ht.analyse(song, *way) for song in songs for way in WAYS]
    with sharing_work():
        assert [ht.analyse(song, *way) for song in songs for way in WAYS] == apart


def test_a_file_that_states_the_key_which_is_heard_is_parsed_once(monkeypatch):
    song = ht.Song(ht.read("Dm7 | G7 | Cmaj7 | A7 | Dm7 | G7 | C6")[0].chords, key=ht.Key("C"))
    with sharing_work():
        heard = ht.analyse(song, "auto")
        monkeypatch.delattr(Input, "derivations")
        stated = ht.analyse(song)
    assert (stated.tree, stated.key_source, heard.key_source) == (heard.tree, "file", "estimated")
