import numpy as np
import pytest

import harmtrace as ht
from harmtrace.measures import Cover, TriadAlign, shortlist
from harmtrace.retrieval.versions import _agreement, _beats, copy_groups

SONGS = [song.transpose(up) for song in ht.examples() for up in (0, 5)]


@pytest.fixture
def two_passes(monkeypatch):
    monkeypatch.setattr(shortlist, "ALWAYS_EXACT", 0)
    monkeypatch.setattr(shortlist, "_PER_HIT", 4)


def best(query, **options):
    return [(hit.id, hit.score) for hit in ht.Corpus(SONGS).search(query, top=4, **options)]


@pytest.mark.parametrize("query", [SONGS[4], SONGS[21], ht.pick(SONGS[10], bars=(1, 8))], ids=repr)
def test_two_passes_give_the_exact_hits_with_their_exact_scores(query, request):
    exact = best(query)
    request.getfixturevalue("two_passes")
    assert best(query) == exact


def test_only_the_shortlist_is_scored_exactly(two_passes):
    codes = ht.Corpus(SONGS).encoded(Cover())
    with ht.retrieval.Execution().workers() as workers:
        scores = shortlist.best_scores(workers, Cover(), codes[:1], codes, top=2)
    assert np.isfinite(scores).sum() == 8 and scores[0] == 1


@pytest.mark.parametrize("measure", [TriadAlign(), Cover(transpose=False), Cover.using(lambda a, b: a == b)])
def test_other_measures_have_no_first_pass(measure):
    assert measure.rough() is None


@pytest.mark.parametrize("alike", [0.5, 0.8, 0.95])
def test_near_duplicates_are_those_that_comparing_all_pairs_finds(alike):
    songs, groups = [*SONGS, *(ht.Song(song.chords * 2) for song in SONGS[:9]), ht.pick("N.C.")], []
    for at, song in enumerate(songs):
        near = (g for g in groups if _agreement(_beats(songs[g[0]]), _beats(song), alike) >= alike)
        if not (group := next(near, None)):
            groups.append(group := [])
        group.append(at)
    assert copy_groups(songs, alike) == groups
