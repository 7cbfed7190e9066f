"""Small networks and tree ensembles, and the named features that they read."""
