"""A trained RetinaNet, run from ONNX. `tasks/blocks/training/train_retinanet.py` defines the network."""

from pathlib import Path

import numpy as np

from rubricator.arrays import Array
from rubricator.tasks.blocks.methods.suppression import choose
from rubricator.tasks.blocks.methods.yolo import as_ink, shrink
from rubricator.vision.detections import Detections
from rubricator.vision.runtime import kinds_named_in, open_network

# Blocks are told apart by thin gaps between lines, so a page keeps more of its height than of its width.
WIDTH, HEIGHT = 128, 640
_FILE = "retinanet.onnx"
_MOST_CANDIDATES = 3000


class RetinaNetDetector:
    def __init__(self, network: bytes) -> None:
        self._network, self._session = network, open_network(network)
        self._kinds = kinds_named_in(self._session)

    def detect(self, picture: Array) -> Detections:
        ink, scale = as_input(picture)
        boxes, chances = self._session.run({"ink": ink[None]})
        best = np.argsort(-chances.max(axis=1))[:_MOST_CANDIDATES]
        return choose(boxes[best] * scale, chances[best], self._kinds, picture)

    def save(self, folder: Path) -> None:
        (folder / _FILE).write_bytes(self._network)


def as_input(picture: Array) -> tuple[Array, Array]:
    """What the network sees, and what turns a box on that into one on the picture."""
    return as_ink(shrink(picture, WIDTH, HEIGHT))[None], np.tile(np.array(picture.shape[::-1]) / (WIDTH, HEIGHT), 2)


def load(folder: Path) -> RetinaNetDetector:
    return RetinaNetDetector((folder / _FILE).read_bytes())
