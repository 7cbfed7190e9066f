"""What the whole document shows of each line, and the line network's verdict on it."""
