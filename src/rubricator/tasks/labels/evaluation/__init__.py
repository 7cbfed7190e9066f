"""Scoring labellers."""
