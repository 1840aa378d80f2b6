"""Reads chords that are timed in seconds, as annotators and chord recognisers write them, and tables."""
