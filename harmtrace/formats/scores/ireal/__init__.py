"""Handles the links and charts of iReal Pro."""
