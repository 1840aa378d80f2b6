import re
import struct
import subprocess
import sys
from pathlib import Path

import numpy
import pypdfium2
import pytest
from attrs import evolve
from PIL import Image

import harmtrace as ht
from harmtrace.formats import song_to_json
from harmtrace.render.sheet.sheet import Options
from harmtrace.render.svg import handout_pages
from harmtrace.render.svg.handout import PAGE_HEIGHT, PAGE_WIDTH
from tests.analysis import standards


def pages(run, *args):
    result = run("analyse", *args, "-o", "out.pdf")
    assert (result.status, result.err) == (0, "")
    document = pypdfium2.PdfDocument(Path("out.pdf").read_bytes())
    return [(tuple(map(round, page.get_size())), page.get_textpage().get_text_bounded()) for page in document]


@pytest.mark.parametrize(("paper", "size"), [("a4", (595, 842)), ("letter", (612, 792))])
def test_a_tune_fits_one_page_and_its_tree_starts_the_next(run, paper, size):
    sheet, tree, *_ = pages(run, standards.RHYTHM_CHANGES, "--scales", "--guide-tones", "--paper", paper)
    assert sheet[0] == tree[0] == size
    assert "guide tones:" in sheet[1] and "Each fork" not in sheet[1]
    assert tree[1].startswith("Tree")


def test_each_part_has_a_worksheet_and_its_key(run):
    found = pages(run, standards.AUTUMN_LEAVES, "--worksheet", "--no-tree", "--part", "bb", "--part", "Eb")
    headings = [text.splitlines()[0].replace(" ", "") for _, text in found]
    assert headings == ["B♭part,Worksheet", "B♭part,Answerkey", "E♭part,Worksheet", "E♭part,Answerkey"]


def test_a_title_stays_text(run):
    title = '#panic("x") $ <b> & "'
    Path("song.jsonl").write_text(song_to_json(evolve(ht.examples()[0], title=title)))
    assert pages(run, "song.jsonl")[0][1].startswith(title)


def test_a_png_is_the_picture_at_twice_its_size(run):
    assert run("analyse", "Dm7 G7 | C", "-o", "out.png").status == 0
    content = Path("out.png").read_bytes()
    assert content.startswith(b"\x89PNG") and struct.unpack(">I", content[16:20]) == (1600,)


def test_too_much_is_refused_and_nothing_written(run):
    result = run("analyse", "C | G7 | " * 600, "-o", "out.png")
    assert result.status == 1 and "at most 20 songs or parts and 1,000 bars" in result.err
    assert not Path("out.png").exists()


def test_without_the_extra_the_error_names_it(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)
    result = run("analyse", "C", "-o", "out.pdf")
    assert result.status == 1 and "pdf extra" in result.err


@pytest.mark.parametrize(
    "options", ["--part G", "--scales --format json", "--paper letter", "--part Bb --alternatives 1"]
)
def test_options_that_make_no_sense_are_refused(run, options):
    assert run("analyse", "C G7 C", *options.split()).status == 2


def test_text_loads_no_other_writer():
    code = "import sys, harmtrace.cli as c; c.main(); print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, "analyse", "C"], capture_output=True, text=True, check=True
    )
    imported = set(done.stdout.split())
    assert "harmtrace.render.text" in imported
    assert not imported & {"harmtrace.render.html", "harmtrace.render.svg", "typst"}


def test_real_tunes_of_32_bars_fit_one_page(data):
    songs = [
        song for song in ht.read(data / "corpora" / "treebank.jsonl") if 30 <= len(song.bar_starts()) <= 36
    ]
    for song in songs[:25]:
        [page] = handout_pages(ht.analyse(song), Options(scales=True, tree=False))
        width, height = map(int, page.partition('viewBox="0 0 ')[2].partition('"')[0].split())
        assert height / width <= PAGE_HEIGHT / PAGE_WIDTH
    assert songs


def test_scales_are_printed_in_seven_points_or_more():
    [page] = handout_pages(ht.analyse(standards.RHYTHM_CHANGES), Options(scales=True, tree=False))
    scale = PAGE_WIDTH / int(re.search(r'viewBox="0 0 (\d+)', page)[1])
    sizes = re.findall(r'font-size="([\d.]+)"[^>]*>[^<]*dorian<', page)
    assert scale < 1 and min(map(float, sizes)) * scale * 0.75 >= 7


def test_a_tall_png_is_joined_from_strips_without_a_seam(run, monkeypatch):
    def pixels(name):
        run("analyse", standards.RHYTHM_CHANGES, "-o", name)
        return numpy.asarray(Image.open(name).convert("L"), float)

    whole = pixels("whole.png")
    monkeypatch.setattr("harmtrace.render.svg.handout._WHOLE", 0)
    joined = pixels("joined.png")
    assert joined.shape == pytest.approx(whole.shape, abs=6)
    assert (255 - joined).sum() == pytest.approx((255 - whole).sum(), rel=0.01)
