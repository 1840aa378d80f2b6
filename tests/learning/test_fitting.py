"""One `fit` and one `accuracy`, for any model and any labels."""

import json
from contextlib import contextmanager

import attrs
import pytest

import harmtrace as ht
from harmtrace.learning import unfitted
from harmtrace.learning.labels import examples_of
from harmtrace.model import JAZZ, POP, read_costs, write_costs
from tests.model.my_rules import MINE

CHART = "Cmaj7 | Am7 | Dm7 G7 | Cmaj7 | Gm7 | C7 | Fmaj7 | Dm7 G7 | Cmaj7"
IN_F = ["C"] * 5 + ["F"] * 3 + ["C"] * 3
LABELS = {
    "keys": {"keys": IN_F},
    "tonics": {"tonics": IN_F},
    "numerals": {"numerals": [None] * 5 + ["ii7", "V7", "Imaj7"] + [None] * 3},
    "cadences": {"cadences": [None] * 4 + ["PAC"] + [None] * 5 + ["PAC"]},
    "spans": {"tree": [[[0, 1], [[2, 3], 4]], [[[5, 6], 7], [[8, 9], 10]]]},
}


def labelled(chart=CHART, title=None, **extra):
    return attrs.evolve(ht.pick(chart), title=title, extra=extra)


@pytest.mark.parametrize("model", [JAZZ, MINE], ids=["jazz", "mine"])
@pytest.mark.parametrize("figure", LABELS)
def test_a_fit_is_no_worse_on_any_kind_of_label(figure, model):
    songs = [labelled(**LABELS[figure])] * 3
    before, after = (ht.accuracy(songs, each).figures for each in (model, ht.fit(songs, model)))
    assert after[figure] >= before[figure]


@pytest.mark.parametrize("extra", [LABELS["keys"], LABELS["tonics"], {"pins": "5-7=F"}], ids=str)
def test_a_change_of_key_is_learnt(extra):
    song = labelled(**extra)
    assert ht.analyse(CHART).chords[6].key.symbol == "C"
    assert ht.analyse(CHART, model=ht.fit([song] * 40, JAZZ)).chords[6].key.symbol == "F"


def test_a_home_key_is_learnt_and_kept_in_a_file(tmp_path):
    song = attrs.evolve(ht.pick("C | G | Am | F | C | G | Am | F"), key=ht.Key.parse("Am"))
    assert ht.accuracy([song], POP).figures["home_key"] == 0
    write_costs(ht.fit([song] * 40, POP), tmp_path / "mine.json")
    assert ht.accuracy([song], POP.with_costs(read_costs(tmp_path / "mine.json"))).figures["home_key"] == 1


def test_only_the_named_parts_move():
    fitted = ht.fit([labelled(**LABELS["spans"], **LABELS["keys"])] * 10, JAZZ, only="joins")
    assert fitted.joins != JAZZ.joins
    assert fitted.key_weights == JAZZ.key_weights
    assert all(fitted.cost(rule) == JAZZ.cost(rule) for rule in JAZZ.rules)
    with pytest.raises(ht.HarmTraceError, match="no part 'tempo'"):
        ht.fit([CHART], JAZZ, only="tempo")


def test_an_unfitted_model_has_the_costs_of_its_classes():
    model = unfitted(JAZZ)
    assert not model.joins.weights
    assert all(model.cost(rule) == JAZZ.priors.get(rule, rule.cost) for rule in JAZZ.rules)


def test_progress_reaches_the_end_of_each_task():
    left = {}

    @contextmanager
    def progress(task, total):
        steps = []
        yield steps.append
        left[task] = total - sum(steps)

    ht.fit([labelled(**LABELS["spans"])], JAZZ, progress=progress)
    assert "Fitting rules and joins" in left
    assert set(left.values()) == {0}


def test_the_figures_count_what_they_say():
    tonics = labelled("C | F | G7 | C", tonics=["C", "C", "C", "D"])
    tree = labelled("Dm7 | G7 | Cmaj7", tree=[0, [1, 2]], heads=[1, 2, None])
    found = ht.accuracy([tonics, tree])
    assert {name: found.figures[name] for name in ("tonics", "tonics_wholly_right", "spans", "targets")} == {
        "tonics": 0.75, "tonics_wholly_right": 0, "spans": 0.5, "targets": 1,
    }  # fmt: skip
    assert (found.songs["spans"], len(found.records())) == (1, 2)


def test_cross_validation_scores_each_song_once():
    songs = [labelled(title=f"Tune {letter}", **LABELS["spans"]) for letter in "abcdef"]
    assert ht.accuracy(songs, JAZZ, folds=2).songs["spans"] == len(songs)
    with pytest.raises(ht.HarmTraceError, match="enough works"):
        ht.accuracy(songs[:1], JAZZ, folds=2)


@pytest.mark.parametrize(
    ("extra", "message"),
    [
        ({}, "no song has a label"),
        ({"keys": ["C"]}, "each of the 11 chords"),
        ({"tonics": ["Q"] * 11}, "cannot read `tonics`"),
        ({"cadences": ["big"] * 11}, "none of PAC"),
    ],
)
def test_bad_labels_are_explained(extra, message):
    with pytest.raises(ht.HarmTraceError, match=message):
        ht.accuracy([labelled(**extra)])


def test_the_command_prints_the_figures(run, tmp_path):
    (tmp_path / "tune.txt").write_text(f"Pin: 1-4=C\n{CHART}")
    assert json.loads(run("accuracy", "tune.txt", "--format", "json").out)["keys"] == 1
    assert "of the beats are in a right key" in run("accuracy", "tune.txt").out


def test_trust_may_be_given_for_each_part():
    song = attrs.evolve(ht.pick("C | Am7 | Dm7 | G7 | C"), extra={"tree": [[[0, 1], [2, 3]], 4]})
    fits = [
        ht.fit([song], "jazz", only="frequencies", trust=trust)
        for trust in (1, {"frequencies": 1}, {"keys": 1}, 10)
    ]
    assert fits[0] == fits[1] != fits[2] == fits[3]
    with pytest.raises(ht.HarmTraceError, match="no part 'chords'"):
        ht.fit([song], trust={"chords": 1})


def test_a_passage_starts_on_a_bar_line_and_is_at_home_in_its_commonest_key():
    song = ht.pick("C F | G | C | A7 | D G | A | D | D | G")
    (example,) = examples_of(attrs.evolve(song, extra={"tonics": ["C"] * 4 + ["D"] * 7}))
    first, second = example.passages((3, 20, 4))
    assert (first.song.chords, first.homes) == (song.chords[:3], [0])
    assert (second.song.chords, second.homes) == (song.chords[4:8], [2])
    assert second.keys == example.keys[4:8]
