"""Formulas, read from their glyphs and rules. Each printed row becomes words on one baseline, and LaTeX."""
