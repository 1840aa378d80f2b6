"""The classical model has the harmony of the common practice, and writes it with figured bass.

Like a user's model, it is made only of the public names of `harmtrace.model`.
"""

from pathlib import Path

from harmtrace.model import (
    CHURCH_MODES, FiguredBass, Func, Maj, Min, Model, Piece, Power, Sub, Sus7, read_costs, rules_in,
)  # fmt: skip
from harmtrace.model.classical import chromatic, diatonic, expansions, phrases, sequences
from harmtrace.model.classical.chords import *
from harmtrace.model.classical.chromatic import *
from harmtrace.model.classical.diatonic import *
from harmtrace.model.classical.expansions import *
from harmtrace.model.classical.keys import ClassicalKeyFeatures
from harmtrace.model.classical.phrases import *
from harmtrace.model.classical.sequences import *

_LONGEST_EXPANSION = 13  # tokens
_MODULES = (phrases, diatonic, expansions, sequences, chromatic)

CLASSICAL: Model = Model(
    Piece,
    [rule for module in _MODULES for rule in rules_in(vars(module))],
    name="classical",
    notation=FiguredBass,
    key_features=ClassicalKeyFeatures,
    modes=CHURCH_MODES,
    classes=(Power, Sus7),
    voicings={Maj: "C", Min: "Cm"},
    spans=dict.fromkeys((Func, Sub), _LONGEST_EXPANSION),
    joins=None,  # cadences divide the music, and their evidence hears the metre
    temperature=2.5,
    trusted=True,
).revised(costs=read_costs(Path(__file__).with_name("costs.json")), name="classical", trusted=True)
CLASSICAL.cache_as("classical")
