"""Scoring the choice of a family."""
