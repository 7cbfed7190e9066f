"""The check boxes of a PDF page: its fields, its drawn squares and rings, and its glyphs."""
