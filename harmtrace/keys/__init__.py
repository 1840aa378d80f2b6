"""Finding keys from the chords alone."""

from harmtrace.keys.finder import KeyFinder, KeyGuess, number_of, spelled, stated_key
from harmtrace.keys.weights import KEYS

__all__ = ["KEYS", "KeyFinder", "KeyGuess", "number_of", "spelled", "stated_key"]
