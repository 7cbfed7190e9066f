"""Judging zone classifiers."""
