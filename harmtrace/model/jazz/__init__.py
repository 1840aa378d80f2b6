"""The jazz model: one tree for a whole tune, with its changes of key, the blues, and the ways of standards.

Its costs are fitted to real charts: `harmtrace grammar` shows each beside its rule.
"""

from pathlib import Path

from harmtrace.generic import rules_in
from harmtrace.model import paper
from harmtrace.model.categories import WIDE, Diatonic, Func, Piece
from harmtrace.model.costs import read_costs
from harmtrace.model.jazz import blues, cadences, form, preparations
from harmtrace.model.jazz.blues import *
from harmtrace.model.jazz.cadences import *
from harmtrace.model.jazz.form import *
from harmtrace.model.jazz.preparations import *
from harmtrace.model.model import Model
from harmtrace.model.vocabulary import CHURCH_MODES, FINER_CLASSES

_FROM_THE_PAPER = (
    paper.MajorTonic, paper.MinorTonic, paper.Mediant, paper.FlatMediant, paper.Cadence, paper.Supertonic,
    paper.MajorSubdominant, paper.MinorSubdominant, paper.SubFromMinor, paper.SubFromMajor, paper.Secondary,
    paper.TwoFive, paper.SevenThree, paper.ThreeSix, paper.SixTwo, paper.FlatSevenThree, paper.FlatThreeSix,
    paper.TritoneSub, paper.FlatNine, paper.Enharmonic,
)  # fmt: skip
_OWN = (rule for module in (form, cadences, blues, preparations) for rule in rules_in(vars(module)))

JAZZ: Model = Model(
    Piece,
    (*_OWN, *_FROM_THE_PAPER),
    name="jazz",
    modes=CHURCH_MODES,
    classes=FINER_CLASSES,
    plain_first=True,
    spans={Func: WIDE},
    unlimited=(Diatonic,),  # chains of fifths in real tunes run deeper than four
    # Any chord can be called non-functional, so only a model that lacks that rule needs repairs.
    repairs_last=True,
    insertion=120,
    deletion=140,
    trusted=True,
).revised(costs=read_costs(Path(__file__).with_name("costs.json")), name="jazz", trusted=True)
JAZZ.keep_as("jazz")
