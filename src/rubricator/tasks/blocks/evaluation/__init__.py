"""Measuring block detectors."""
