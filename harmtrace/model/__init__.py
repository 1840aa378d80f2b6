"""This package states harmony as types, and holds the built-in models.

Those are `JAZZ`, `POP`, `PAPER` and `CLASSICAL`. The rules of the last are in `harmtrace.model.classical`.

- The *vocabulary* has degrees such as `V`, chord classes such as `Dom7`, and modes such as `Major`.
- A *category* takes those as type arguments. `Dom[Major]` is a dominant in a major key, and `Leaf[V, Dom7]`
  is one chord.
- A *rule* is a subclass of a category, whose fields say what it is made of, in order.
- A `Model` is an immutable set of rules, to which you can add yours.

This adds one rule to the jazz model:

    class MyBackdoor(Dom[Major]):
        four: Leaf[IV, Min]
        seven: Leaf[VIIb, Dom7]

    MINE = JAZZ + MyBackdoor

Degrees are counted from the tonic of the local key, by the major scale in every mode. Where a function takes
a degree as a number, that is in semitones above the tonic, from 0 to 11. `Harmony` lists what a rule may say
about its chords.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from harmtrace.generic import From, rules_in
from harmtrace.model.vocabulary import *
from harmtrace.model.categories import *
from harmtrace.model.costs import costs_text, read_costs, write_costs
from harmtrace.model.key_features.features import KeyFeatures
from harmtrace.model.key_features.hits import FeatureHits
from harmtrace.model.loader import ModelLike, load_model
from harmtrace.model.model import Model
from harmtrace.model.numerals import Notation
from harmtrace.model.realise import chord_for, realise

if TYPE_CHECKING:
    from harmtrace.model.classical import CLASSICAL
    from harmtrace.model.figured_bass import FiguredBass
    from harmtrace.model.paper import *
    from harmtrace.model.jazz import *
    from harmtrace.model.pop import *
else:

    def __getattr__(name: str) -> Any:
        """Imports a built-in model when a name of it is first used, since making its classes takes time."""
        modules = {"CLASSICAL": ["classical"], "FiguredBass": ["figured_bass"]}.get(
            name, ["paper", "jazz", "pop"]
        )
        for module in modules if name in __all__ else ():
            if name in (names := vars(import_module(f"{__name__}.{module}"))):
                return globals().setdefault(name, names[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__


__all__ = [
    # Models, and what works with them
    "CLASSICAL", "JAZZ", "PAPER", "POP", "From", "Function", "Model", "ModelLike", "chord_for", "costs_text",
    "devices_of", "load_model", "name_of", "read_costs", "realise", "rules_in", "write_costs",
    "FeatureHits", "FiguredBass", "KeyFeatures", "Notation",
    # Categories
    "Harmony", "Piece", "Section", "Func", "Ton", "Dom", "Sub", "Area", "Diatonic", "Prepared", "Substituted",
    "Inverted", "Leaf", "AnyLeaf",
    # Type variables
    "C", "M", "N", "X",
    # Modes
    "Mode", "Major", "Minor", "Dorian", "Aeolian", "Phrygian", "Mixolydian", "Lydian", "CHURCH_MODES",
    # Degrees and intervals
    "Degree", "I", "IIb", "II", "IIIb", "III", "IV", "IVs", "V", "VIb", "VI", "VIIb", "VII", "DEGREES",
    "Semitone", "Tone", "MinorThird", "MajorThird", "Fourth", "Tritone", "Fifth", "MinorSixth", "MajorSixth",
    "MinorSeventh", "MajorSeventh",
    # Chord classes
    "Quality", "Maj", "Min", "Dom7", "Dim", "Triad", "SixFour", "MinorSixFour", "HalfDim", "Power", "Sus",
    "Sus7", "Augmented", "MinorLine", "MajorLine", "OverFourth", "OverSeventh", "MinorOverSeventh",
    "MinorOverSixth", "BluesSeventh", "SlashSus", "FINER_CLASSES", "PAPER_CLASSES",
    # The rules of `paper`
    "Phrases", "MajorTonic", "MinorTonic", "MajorPlagal", "MinorPlagal", "Mediant", "FlatMediant", "Cadence",
    "Dominant", "LeadingTone", "Subtonic", "Supertonic", "MajorSubdominant", "MinorSubdominant", "Neapolitan",
    "MajorStepUp", "MinorStepUp", "SoftenedTwo", "TonicFromMinor", "TonicFromMajor", "SubFromMinor",
    "SubFromMajor", "DomFromMinor", "DomFromMajor", "Secondary", "TwoFive", "FallingFifth", "SevenThree",
    "ThreeSix", "SixTwo", "FlatSevenThree", "FlatThreeSix", "FlatSixTwo", "TritoneSub", "FlatNine",
    "Enharmonic",
    # Those that `jazz` adds
    "Ending", "Tail", "Tune", "RepeatEnding", "Turnaround", "WayBack", "ForeignEnding", "OpenEnding",
    "Modulation", "KeyArea", "BareArea", "OpenArea", "ColtraneChanges",
    "Departure", "Return", "Retransition", "Reentry",
    "Sequence", "Unresolved", "RemoteUnresolved", "NonFunctional", "FloatingSus", "Prolongation",
    "PerfectCadence", "Interruption", "PlagalCadence", "DeceptiveCadence", "MinorDeceptiveCadence",
    "NeighbourChord", "CommonToneDiminished", "MajorLineTonic", "MinorLineTonic", "SusTonic", "Submediant",
    "MinorSix", "ParallelMinor", "PicardyThird", "Five", "TwoFiveCadence", "TwoAfterSix", "SixTwoFive",
    "HalfCadence", "DominantProlongation", "DoubleDominant", "PassingToCadence",
    "DiminishedApproach", "CadentialSixFour", "PassingToDominant", "PassingToTonic", "FiveOfSeventhFour",
    "Backdoor", "SubtonicSeventh", "SoftFive", "FlatSeven", "MinorFive", "MixolydianFive", "RootlessNinth",
    "DominantOverPedal", "SubdominantOverPedal", "SubdominantChain", "Onward", "Retrogression",
    "DeceptiveSecondary", "SubmediantSub", "FlatSix", "FlatTwo", "SharpFour", "BluesTonic", "BluesFour",
    "BluesTwoFive", "SeventhTonic", "SeventhFour", "Repetition", "RisingTwoFive", "TritoneTwoFive",
    "Suspension", "PassingDiminished", "PassingMinor", "BorrowedFifth", "TriadDominant", "MinorCliche",
    "MajorCliche", "MinorDescent", "LeadingToneChord", "RisingDiminished", "AuxiliaryDiminished",
    "PassingStep", "ExtendedDominant", "ChromaticTwoFive", "MinorFourFlatSeven", "SecondaryBackdoor",
    "DorianVamp", "Parallel", "ParallelChord", "ParallelRow", "ConstantStructure", "MajorOnSeven",
    # Those that `pop` adds
    "TriadFive", "SixFourToTriad", "AxisLoop", "DoublePlagal", "AndalusianDescent", "LydianTwo", "FlatThree",
    "PassingToTriad",
]  # fmt: skip
