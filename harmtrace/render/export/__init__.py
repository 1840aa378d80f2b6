"""Analyses in the file formats of other programs."""
