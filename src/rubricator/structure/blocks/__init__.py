"""Lines to blocks: where each starts, its place in the reading order, and its text."""
