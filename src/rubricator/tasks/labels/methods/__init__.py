"""The labellers."""
