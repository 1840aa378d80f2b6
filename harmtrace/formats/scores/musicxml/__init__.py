"""Handles MusicXML scores."""
