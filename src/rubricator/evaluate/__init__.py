"""Judging models against corrected documents: metrics, cross-validation and reports."""
