"""Reads the harmony tables of the Digital and Cognitive Musicology Lab (DCML)."""
