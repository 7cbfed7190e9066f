"""Running block detectors over labelled pages."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rubricator.tasks.blocks.protocol import BlockDetector
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.vision.detections import Detections
from rubricator.workers import Progress


class Result(NamedTuple):
    page: LabelledPage
    found: Detections


@dataclass
class Score:
    """What one model, or one method over all its folds, has found. `size` is in bytes."""

    name: str
    results: list[Result] = field(default_factory=list)
    seconds: float = 0.0
    size: int = 0

    def measure(self, detector: BlockDetector, pages: Sequence[LabelledPage], progress: Progress) -> None:
        """The time is the processor's, without that of reading the picture."""
        for done, page in enumerate(pages, 1):
            picture = page.picture()
            start = time.process_time()
            found = detector.detect(picture)
            self.seconds += time.process_time() - start
            self.results.append(Result(page, found))
            progress(done, len(pages))
