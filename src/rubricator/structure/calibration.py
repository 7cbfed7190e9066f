"""A block's confidence as the share of such blocks that were right in documents that the networks had not seen."""

# Compiled with Cython.

from math import exp, log

from rubricator.document import FURNITURE, Role
from rubricator.geometry import clamp
from rubricator.structure.blocks.text_block import TextBlock

# For each group of roles, the slope and the offset that correct the log odds. `recipes/calibrate.py` fits them.
Calibration = dict[str, list[float]]
_LEAST_DOUBT = 0.001


def group_of(role: Role) -> str:
    if role in ("heading", "table", "code"):
        return role
    return "furniture" if role in FURNITURE else "text" if role in ("paragraph", "list_item") else "other"


def log_odds(chance: float) -> float:
    chance = clamp(chance, _LEAST_DOUBT, 1 - _LEAST_DOUBT)
    return log(chance / (1 - chance))


def calibrate(blocks: list[TextBlock], calibration: Calibration) -> None:
    """A picture without text was never judged, and keeps what it has."""
    slope: float
    offset: float
    for block in blocks:
        if block.lines and (curve := calibration.get(group_of(block.role))):
            slope, offset = curve
            block.confidence = 1 / (1 + exp(-slope * log_odds(block.confidence) - offset))
