"""Whether a page may be a slide."""

# Compiled with Cython.

_LEAST_RATIO, _MOST_RATIO = 1.2, 2.0
_LEAST_TITLE = 0.032  # of the page's height


def is_slide(width: float, height: float, largest_size: float) -> bool:
    """A wide table or a spread of a book has the shape too, but no type that large."""
    return _LEAST_RATIO * height < width < _MOST_RATIO * height and largest_size > _LEAST_TITLE * height
