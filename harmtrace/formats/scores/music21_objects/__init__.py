"""Reads the objects of music21. It is imported only when a user passes one."""
