"""Geometry: words to lines in reading order."""
