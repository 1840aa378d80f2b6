"""Reads and writes song JSON Lines, and reads the Jazz Harmony Treebank's JSON."""
