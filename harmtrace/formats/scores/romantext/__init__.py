"""Handles Roman-numeral analyses in RomanText."""
