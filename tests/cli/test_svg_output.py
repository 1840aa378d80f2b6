from xml.etree import ElementTree


def test_many_songs_make_one_picture(run):
    assert run("analyse", "Dm7 G7 C", "Bm7b5 E7 Am", "-o", "trees.svg").status == 0
    assert ElementTree.parse("trees.svg").getroot().get("aria-label").endswith("C major, A minor")
