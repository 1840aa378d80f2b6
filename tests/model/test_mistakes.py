"""Building a model names the class and the remedy for each rule that could never work."""

import dataclasses

import attrs
import pytest

import harmtrace as ht
from harmtrace.generic import GrammarError, rules, rules_in
from harmtrace.model import *  # noqa: F403

NAMES = {**globals(), "dataclasses": dataclasses, "attrs": attrs}
CHORD = "    chord: Leaf[IV, Maj]"
HEARS = "    @classmethod\n    def hears(cls, chord, degree): return chord.triad == 'aug'\n"
USES_ODD = "class Mine(Sub[Major]):\n    chord: Leaf[IV, Odd]"
LONG = "".join(f"    c{at}: Leaf[{'V' if at % 2 else 'II'}, Dom7]\n" for at in range(65))


@pytest.mark.parametrize("base", [JAZZ, PAPER], ids=["jazz", "paper"])
@pytest.mark.parametrize(
    ("source", "place", "remedy"),
    [
        (f"class Own(Harmony): ...\nclass Mine(Own):\n{CHORD}", "Mine", "add a rule that uses it"),
        (f"class Mine(Harmony):\n{CHORD}", "Mine", "give it a base"),
        (f"class Mine(Dom[Major]):\n{LONG}", "Mine", "needs 65 tokens"),
        ("class Mine(Ton[Minor]):\n    a: Leaf[I, Min]\n    b: Leaf[I, Min]", "Mine.b", "stay apart"),
        ("class Mine(Sub[Major]):\n    a: IV", "Mine.a", "write Leaf["),
        (f"class Mine(Sub[Major]):\n    a: II\n{CHORD}", "Mine.a", "write Leaf["),
        ("class Mine(Sub[Major]):\n    a: II | IV", "Mine.a", "name a terminal"),
        ("class Mine(Sub[Major]):\n    a = Leaf[IV, Maj]", "Mine.a", "takes a colon"),
        (f"class Mine(Sub[Major]):\n    a = Leaf[II, Min] | None\n{CHORD}", "Mine.a", "takes a colon"),
        (f"class Mine(Sub[Major]):\n    head = 'cord'\n{CHORD}", "Mine", "choose from chord"),
        (f"class Mine(Sub[Major]):\n{CHORD}\n    function: str = 'Sub'", "Mine.function", "function = "),
        (f"class Mine(Sub[Major]):\n    function: str = 'Sub'\n{CHORD}", "Mine", "name = value"),
        (f"class Mine(Sub[Major]):\n    numerals = {{'cord': 'X'}}\n{CHORD}", "Mine", "keys are fields"),
        (f"class Mine(Sub[Major]):\n    numerals = {{'chord': '{{x}}'}}\n{CHORD}", "Mine", "{roman}"),
        (f"class Mine(Sub[Major]):\n    colour = 'red;'\n{CHORD}", "Mine", "#0072b2"),
        (f"class Odd(Quality): ...\n{USES_ODD}", "Odd", "`sign`"),
        (f"class Odd(Maj):\n    sign, example = '+', 'C+'\n{USES_ODD}", "Odd", "`hears("),
        (f"class Odd(Maj):\n    sign, example = '+', 'C'\n{HEARS}{USES_ODD}", "Odd", "its own example"),
        (f"class Odd(Mode): ...\nclass Mine(Ton[Odd]):\n{CHORD}", "Odd", "`scale`"),
        *(
            (f"@{decorator}\nclass Mine(Sub[Major]):\n{CHORD}", "Mine", "remove its decorator")
            for decorator in (
                "dataclasses.dataclass",
                "dataclasses.dataclass(frozen=True)",
                "dataclasses.dataclass(slots=True)",
                "attrs.frozen",
                "attrs.define",
            )
        ),
    ],
)
def test_a_mistake_is_named_with_its_remedy(base, source, place, remedy):
    names = dict(NAMES)
    with pytest.raises(GrammarError) as caught:
        exec(source, names)
        base + rules_in(names)
    assert caught.value.place == place
    assert remedy in caught.value.cause


@pytest.mark.parametrize("model", [JAZZ, POP, PAPER], ids=repr)
def test_the_built_in_models_pass_the_checks_that_they_skip(model):
    assert attrs.evolve(model, trusted=False) == model


@pytest.mark.parametrize("weights", [[1, 1.5], [1.5, 1], [1], [99, 1], 5])
def test_bad_weights_of_joins_are_refused(weights):
    with pytest.raises(GrammarError, match="joins"):
        JAZZ.with_costs({"(joins)": {"relation": weights}})


def test_a_changed_model_has_another_name():
    assert (JAZZ - Backdoor).name.startswith("jazz-Backdoor")
    assert JAZZ.with_costs({Backdoor: 40}).name == "jazz-revised"
    assert JAZZ.revised(minus=Backdoor, name="mine").name == "mine"


def test_the_printed_grammar_tells_a_leaf_from_a_prepared_chord():
    assert "Sub_Maj → Prep(III^m) IV MajorStepUp" in " ".join(rules(PAPER).split())


@pytest.mark.parametrize(
    "call",
    [
        "ht.analyse(5)", "ht.analyse(None)", "ht.analyse([5])", "ht.analyse('C', 5)",
        "ht.analyse('C', model=5)",
        "ht.analyse('C', 'C locrian', 'paper')", "ht.generate(bars='8')", "ht.generate(key=1)",
        "ht.generate(seed=[])", "ht.suggest('C ?', top='3')", "ht.decode(['C'])", "ht.decode(5)",
        "ht.decode([{'C': 'a'}])", "ht.similarity('C', 'G', 5)", "ht.compare('C', {})",
        "ht.pick('C', bars=3)",
        "ht.pick('C', 5)", "ht.Corpus(5)", "ht.Corpus([5])", "ht.Corpus(['C']).search('C', top=None)",
        "ht.Corpus(['C']).matrix(jobs='2')", "ht.Song('C G')", "ht.Event('C', 4)", "ht.Key('D', 'majestic')",
        "ht.Key.parse(5)", "ht.Analysis.from_json({})", "ht.pick('C').transpose('2')", "JAZZ + 5",
        "JAZZ.with_costs([1])", "JAZZ.revised(colour=1)", "ht.generic.parse(JAZZ, ['C'])",
        "ht.generic.parse('jazz', [])", "ht.generic.pretty('C')", "ht.generic.to_data(5)",
        "ht.measures.Cover(model='baroque')", "ht.measures.Cover.using(5)", "ht.read(5)",
        "ht.parse_chord(5)",
    ],
)  # fmt: skip
def test_a_wrong_argument_gets_our_own_error(call):
    with pytest.raises(ht.HarmTraceError):
        eval(call)


def test_chords_go_as_text_or_in_a_list_wherever_a_song_does():
    chords = ["Dm7", ht.parse_chord("G7"), ("C", 4)]
    assert ht.analyse(chords).chords == ht.analyse("Dm7 G7 C").chords
    assert ht.pick(chords, bars=(2, 3)).chords == ht.pick("G7 C").chords
    assert ht.similarity(chords, "Dm7 G7 C") == 1
    corpus = ht.Corpus(["Am F", chords])
    assert corpus.search("Dm7 G7 C", top=1)[0].song == corpus[1]
    assert corpus.matrix([chords]).argmax() == 1
