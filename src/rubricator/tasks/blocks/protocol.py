"""What every block detector gives."""

from typing import Protocol

from rubricator.arrays import Array
from rubricator.vision.detections import Detections


class BlockDetector(Protocol):
    def detect(self, picture: Array) -> Detections:
        """`picture` is an upright page of any size, in 8-bit grey. Scores run up to 1, from as low as 0.05."""
