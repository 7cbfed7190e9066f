"""Training block detectors."""
