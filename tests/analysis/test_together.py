import pytest

import harmtrace as ht
from harmtrace.analysis import gists


@pytest.mark.parametrize(("key", "model"), [(None, None), ("auto", "jazz"), ("F", "paper")])
def test_songs_are_analysed_together_as_they_are_alone(key, model):
    songs = [*ht.examples(), ht.Song([]), *ht.read("N.C."), *ht.read("Pin: 1-2=F\nC | Bb | G7 | C")]
    alone = [ht.analyse(song, key, model).to_json() for song in songs]
    assert [each.to_json() for each in ht.analyse_together(songs, key, model)] == alone


@pytest.mark.parametrize("model", [None, "paper"])
def test_a_gist_has_the_key_and_preparations_and_obeys_no_pin(model):
    chords = "C | A7 | N.C. | Dm7 | Dm7 | G7 | C"
    [gist], whole = gists(f"Pin: 1-6=F\n{chords}", "auto", model), ht.analyse(chords, "auto", model)
    assert gist[:2] == (whole.key, [at for at, chord in enumerate(whole.chords) if chord.preparation])
    assert 1 in gist.preparations


def test_a_gist_has_the_sections_and_local_keys():
    home, away = (
        "Cmaj7 | Am7 | Dm7 | G7 | Em7 | A7 | Dm7 G7 | C6",
        "Fm7 | Bb7 | Ebmaj7 | Cm7 | Fm7 | Bb7 | Eb6 | %",
    )
    [gist] = gists(f"[A]\n{home}\n[B]\n{away}\n[A]\n{home}")
    assert [gist.tonics[at] for at in gist.sections] == [0, 3, 0]
