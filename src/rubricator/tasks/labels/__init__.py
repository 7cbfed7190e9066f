"""The user's own labels for blocks."""
