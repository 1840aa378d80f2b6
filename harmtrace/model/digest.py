"""A digest of all that decides a model's analyses, so that stored results can be told from stale ones."""

from hashlib import sha256
from itertools import product

from attrs import astuple

from harmtrace.cache import users_code_digest
from harmtrace.generic import fields, lineage, production
from harmtrace.model.categories import Harmony
from harmtrace.model.loader import is_built_in
from harmtrace.model.model import Model
from harmtrace.music import Chord, Key, parse_chord

_SETTINGS = (
    "function",
    "preparation",
    "transformation",
    "head",
    "unresolved",
    "chained",
    "depth",
    "aimless",
    "leads_by",
)
# A class hears by code, which cannot be hashed, so it is asked about these.
_ENDINGS = "maj min dim aug 7 maj7 min7 hdim7 dim7 maj6 min6 minmaj7 sus4 sus4(b7) 5 7(b9) 7(#11)"
_BASSES = ("", "/2", "/b3", "/3", "/5", "/b7", "/7")


def cache_key(model: Model) -> str | None:
    """With `digest`, all that the cache must know of a model. None if its code cannot be watched."""
    if is_built_in(model):
        return model.name
    code = users_code_digest([type(model), model.root, *model.rules, *model.classes, *model.named_modes])
    return code and f"{code} {[each for each in astuple(model, recurse=False) if isinstance(each, int)]}"


def digest(model: Model) -> str:
    rules = [
        (
            production(rule),
            list(fields(rule)),
            model.cost(rule),
            [model.span(rule)] + [getattr(rule, each, None) for each in _SETTINGS],
        )
        for rule in model.rules
    ]
    lineages = [[cls.__name__ for cls in lineage(rule)] for rule in model.rules]
    chords = [parse_chord(f"C:{ending}{bass}") for ending in _ENDINGS.split() for bass in _BASSES]
    keys = [Key.of(tonic, "maj") for tonic in range(12)]
    heard = [model.leaf(chord, key).quality for chord in chords if isinstance(chord, Chord) for key in keys]
    merges = [(merged := a.merged(b)) and merged.__name__ for a in model.classes for b in model.classes]
    settings = (
        model.insertion,
        model.deletion,
        model.joins and model.joins.weights,
        model.key_weights and model.key_weights.text,
        model.repairs_last,
        [cls.__name__ for cls in model.unlimited],
    )
    # Unless a rule has a `may_end` of its own, `leads_by` says it all.
    ends = [
        [rule.may_end(a, step, b) for a, step, b in product(model.classes, range(12), model.classes)]
        for rule in model.rules
        if issubclass(rule, Harmony) and rule.may_end.__code__ is not Harmony.may_end.__code__
    ]
    modes = [str(mode.key()) for mode in model.named_modes]
    return sha256(repr((rules, lineages, heard, merges, ends, settings, modes)).encode()).hexdigest()
