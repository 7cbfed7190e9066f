"""Document families, each of which may have a labeller of its own."""
