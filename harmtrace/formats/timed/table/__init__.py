"""Reads CSV and TSV, with a chord to a row, a bar to a cell, or a song to a row."""
