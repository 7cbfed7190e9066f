"""Cross-validating block detectors."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rubricator.learn.folds import split_by
from rubricator.learn.training import train_model
from rubricator.tasks.blocks.evaluation.scoring import Score
from rubricator.tasks.blocks.settings import Settings
from rubricator.tasks.blocks.task import BLOCKS_TASK
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.trained import model_size


def cross_validate(
    methods: Sequence[str], pages: list[LabelledPage], folds: int, settings: Settings, name: str
) -> list[Score]:
    """Each method's pages are pooled over the folds."""
    scores = list(map(Score, methods))
    for training, test in split_by(pages, [page.document for page in pages], folds, settings.seed, name):
        for score in scores:
            with TemporaryDirectory(prefix="rubricator-", ignore_cleanup_errors=True) as folder:
                train_model(BLOCKS_TASK, score.name, training, replace(settings, method=score.name), Path(folder))
                score.size = max(score.size, model_size(Path(folder)))
                score.measure(BLOCKS_TASK.load(folder), test, settings.progress)
    return scores
