"""Charts and labelled pictures, whose text is taken out of the page before its columns are sought."""
