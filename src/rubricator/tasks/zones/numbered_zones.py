"""Zones as the numbers that classifiers learn and give."""

from collections.abc import Sequence

import numpy as np

from rubricator.arrays import Array
from rubricator.document import ZONES, Block, Zone


def zone_numbers(blocks: Sequence[Block]) -> Array:
    return np.array([ZONES.index(block.zone or "body") for block in blocks], np.int64)


def best_zones(scores: Array) -> list[Zone]:
    """`scores` has a row a block and a column a zone."""
    return [ZONES[number] for number in scores.argmax(axis=1)]
