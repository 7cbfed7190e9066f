"""What the build needs to compile the hot modules. None of it is installed."""
