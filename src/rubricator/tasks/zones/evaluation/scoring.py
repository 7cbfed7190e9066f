"""Running a zone classifier over gold documents."""

import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from rubricator.document import Document
from rubricator.networks.network import SHIPPED
from rubricator.tasks.zones.assign import shipped_classifier
from rubricator.tasks.zones.evaluation.line_f1 import Confusion, count_lines
from rubricator.tasks.zones.protocol import content_blocks
from rubricator.tasks.zones.task import ZONES_TASK
from rubricator.workers import Progress


@dataclass
class Score:
    """What one model, or one method over all its folds, has been measured at. `size` is in bytes."""

    name: str
    confusion: Confusion = field(default_factory=Counter)
    documents: int = 0
    seconds: float = 0.0
    size: int = 0

    def measure(self, model: Path | None, gold: Sequence[Document], progress: Progress) -> None:
        """Add a model's results on these documents. None is the shipped model."""
        classifier = ZONES_TASK.load(model) if model else shipped_classifier()
        files = filter(Path.is_file, model.iterdir()) if model else [SHIPPED / "zones.npz"]
        self.size = max(self.size, sum(path.stat().st_size for path in files))
        for done, document in enumerate(gold, 1):
            blocks = content_blocks(document)
            unzoned = [replace(block, zone=None) for block in blocks]
            start = time.perf_counter()
            given = classifier.classify(unzoned)
            self.seconds += time.perf_counter() - start
            self.confusion += count_lines(blocks, given)
            self.documents += 1
            progress(done, len(gold))


def score_models(models: Sequence[Path], gold: Sequence[Document], progress: Progress) -> list[Score]:
    """With no models, the shipped one."""
    for folder in models:
        ZONES_TASK.load(folder)  # A bad model is reported before the others have taken their minutes.
    chosen: Sequence[Path | None] = models or (None,)
    scores = [Score(str(model or "shipped")) for model in chosen]
    for model, score in zip(chosen, scores, strict=True):
        score.measure(model, gold, progress)
    return scores
