"""Training the zone classifiers that run on numpy alone."""
