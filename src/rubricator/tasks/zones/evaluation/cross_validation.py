"""Cross-validating zone methods."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from rubricator.learn.folds import Fold
from rubricator.learn.training import train_model
from rubricator.tasks.zones.evaluation.scoring import Score
from rubricator.tasks.zones.settings import Settings, holds_tuned_encoder
from rubricator.tasks.zones.task import ZONES_TASK


def cross_validate(methods: Sequence[str], folds: Sequence[Fold], settings: Settings) -> list[Score]:
    """Each method's lines are pooled over the folds."""
    scores = {method: Score(method) for method in methods}
    for method in scores:
        ZONES_TASK.trainer(method)  # A missing library is reported before any training.
    for fold in folds:
        with TemporaryDirectory(prefix="rubricator-", ignore_cleanup_errors=True) as models:
            fold_settings = settings
            # In this order roberta comes before the top layers, which then share the encoder that it tuned.
            for method in (method for method in ZONES_TASK.methods if method in scores):
                model = Path(models, method)
                train_model(ZONES_TASK, method, fold.training, fold_settings, model)
                scores[method].measure(model, fold.test, settings.progress)
                if holds_tuned_encoder(model):
                    fold_settings = replace(settings, encoder=str(model))
    return list(scores.values())
