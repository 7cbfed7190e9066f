"""Which facts a labeller may read: all, or geometry alone."""

from typing import Literal, get_args

Features = Literal["all", "geometry"]
FEATURES: tuple[Features, ...] = get_args(Features)
