import pytest

import harmtrace as ht


@pytest.mark.parametrize(("key", "model"), [(None, None), ("auto", "jazz"), ("F", "paper")])
def test_songs_are_analysed_together_as_they_are_alone(key, model):
    songs = [*ht.examples(), ht.Song([]), *ht.read("N.C."), *ht.read("Pin: 1-2=F\nC | Bb | G7 | C")]
    alone = [ht.analyse(song, key, model).to_json() for song in songs]
    assert [each.to_json() for each in ht.analyse_together(songs, key, model)] == alone
