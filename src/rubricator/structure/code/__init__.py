"""Code listings: which lines they hold, and their text as it was typed."""
