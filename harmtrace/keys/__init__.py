"""Finding keys from the chords alone."""

from harmtrace.keys.finder import HOMES_KEPT, KeyFinder, KeyGuess, number_of, spelled, stated_key
from harmtrace.keys.weights import KEYS

__all__ = ["HOMES_KEPT", "KEYS", "KeyFinder", "KeyGuess", "number_of", "spelled", "stated_key"]
