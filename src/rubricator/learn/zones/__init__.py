"""Training each zone classifier. A module here has `train`, and its classifier can be saved and loaded."""
