"""Meaning: furniture, roles, numbering and the tree, decided over the whole document."""
