"""The jazz model gives a whole tune one tree, and knows changes of key, the blues and the standards.

Its costs are fitted to real charts. `harmtrace grammar` shows each beside its rule.
"""

from pathlib import Path

from harmtrace.generic import Node, rules_in
from harmtrace.model import paper
from harmtrace.model.categories import Diatonic, Piece
from harmtrace.model.costs import read_costs
from harmtrace.model.jazz import blues, cadences, form, preparations
from harmtrace.model.jazz.blues import *
from harmtrace.model.jazz.cadences import *
from harmtrace.model.jazz.form import *
from harmtrace.model.jazz.preparations import *
from harmtrace.model.model import Model
from harmtrace.model.vocabulary import CHURCH_MODES, FINER_CLASSES

# These compete with more rules here than in the paper, so fitting starts from these costs for them.
_FROM_THE_PAPER: dict[type[Node], int] = {
    paper.MajorTonic: 3,
    paper.MinorTonic: 3,
    paper.Mediant: 10,
    paper.FlatMediant: 9,
    paper.Cadence: 4,
    paper.Supertonic: 3,
    paper.MajorSubdominant: 5,
    paper.MinorSubdominant: 4,
    paper.SubFromMinor: 8,
    paper.SubFromMajor: 7,
    paper.Secondary: 5,
    paper.TwoFive: 5,
    paper.SevenThree: 6,
    paper.ThreeSix: 5,
    paper.SixTwo: 6,
    paper.FlatSevenThree: 3,
    paper.FlatThreeSix: 4,
    paper.TritoneSub: 7,
    paper.FlatNine: 8,
    paper.Enharmonic: 2,
}
_ADDED = (rule for module in (form, cadences, blues, preparations) for rule in rules_in(vars(module)))

JAZZ: Model = Model(
    Piece,
    (*_ADDED, *_FROM_THE_PAPER),
    name="jazz",
    modes=CHURCH_MODES,
    classes=FINER_CLASSES,
    plain_first=True,
    priors=_FROM_THE_PAPER,
    unlimited=(Diatonic,),  # chains of fifths in real tunes run deeper than four
    trusted=True,
).revised(costs=read_costs(Path(__file__).with_name("costs.json")), name="jazz", trusted=True)
JAZZ.cache_as("jazz")
