"""Reads ABC notation, as a song for each tune that has chord symbols."""
