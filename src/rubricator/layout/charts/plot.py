"""The part of a chart in which its data are drawn."""

# Compiled with Cython.

from dataclasses import dataclass
from typing import final

from rubricator.geometry import Rectangle


@final
@dataclass(slots=True, eq=False)
class Plot(Rectangle):
    size: float  # of its labels' type


def plot_at(box: Rectangle, size: float) -> Plot:
    return Plot(box.left, box.top, box.right, box.bottom, size)


def transposed(box: Rectangle) -> Rectangle:
    """With x and y exchanged, so that one search serves for both upright and level things."""
    return Rectangle(box.top, box.left, box.bottom, box.right)
