"""Zones as the numbers that classifiers learn and give."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from rubricator.document import ZONES, Block, Zone


def zone_numbers(blocks: Sequence[Block]) -> NDArray[np.int64]:
    return np.array([ZONES.index(block.zone or "body") for block in blocks], np.int64)


def best_zones(scores: NDArray[np.floating]) -> list[Zone]:
    """`scores` has a row a block and a column a zone."""
    return [ZONES[number] for number in scores.argmax(axis=1)]
