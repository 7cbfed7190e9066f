"""Training title classifiers, from corrected documents or a table of text blocks."""
