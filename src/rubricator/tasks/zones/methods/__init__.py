"""The zone classifiers. Those that need torch to run hold their training too."""
