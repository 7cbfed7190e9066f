"""Title classifiers, which decide again which pieces of text are headings."""
