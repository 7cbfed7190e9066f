"""Scoring title classifiers."""
