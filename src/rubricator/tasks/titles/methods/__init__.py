"""The title classifiers."""
