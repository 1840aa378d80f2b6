from . import analysis as analysis
from . import formats as formats
from . import generic as generic
from . import measures as measures
from . import model as model
from . import music as music
from . import retrieval as retrieval
from .analysis import Analysis as Analysis
from .analysis import analyse as analyse
from .analysis import analyse_together as analyse_together
from .compose import decode as decode
from .compose import generate as generate
from .compose import reharmonise as reharmonise
from .compose import suggest as suggest
from .errors import HarmTraceError as HarmTraceError
from .formats import HarmTraceWarning as HarmTraceWarning
from .formats import examples as examples
from .formats import read as read
from .formats.arguments import pick as pick
from .learning import accuracy as accuracy
from .learning import fit as fit
from .measures import compare as compare
from .measures import similarity as similarity
from .music import Chord as Chord
from .music import Event as Event
from .music import Key as Key
from .music import NoChord as NoChord
from .music import Note as Note
from .music import Song as Song
from .music import parse_chord as parse_chord
from .retrieval import Corpus as Corpus
from .retrieval import find as find

__version__: str
_IMPORTED: int
