"""Turned text that belongs to a table, set upright. Few pages have any, so this is imported late."""
