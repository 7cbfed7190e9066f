"""Finding the blocks in a picture of a page."""
