from harmtrace.cli.workers import map_in_order


def test_an_item_may_hold_more_songs_than_a_chunk():
    assert list(map_in_order(abs, [-1, -2, -3], jobs=2, songs_each=1000)) == [1, 2, 3]
