"""The block detectors."""
