"""Cross-validation, split by document."""

import random
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rubricator.document import Document
from rubricator.errors import InvalidFileError
from rubricator.evaluate.scoring import Score
from rubricator.learn.training import check_trainable, train_model
from rubricator.learn.zones.settings import Settings
from rubricator.trained import ZONE_METHODS, holds_tuned_encoder, import_method


class Fold(NamedTuple):
    training: list[Document]
    test: list[Document]


def split(documents: Sequence[Document], count: int, seed: int, name: str) -> list[Fold]:
    """Each document is tested once. Copies of one source file stay together, so none is tested after being learned."""
    copies = defaultdict[str | int, list[Document]](list)
    for position, document in enumerate(documents):
        copies[document.source.sha256 if document.source else position].append(document)
    if len(copies) < count:
        raise InvalidFileError(name, f"too few documents for {count} folds: {len(copies)} distinct ones have zones")
    groups = random.Random(seed).sample(list(copies.values()), len(copies))
    folds = [Fold([], []) for _ in range(count)]
    for number, fold in enumerate(folds):
        for position, group in enumerate(groups):
            (fold.test if position % count == number else fold.training).extend(group)
        check_trainable(fold.training, f"{name}, without fold {number + 1}")
    return folds


def cross_validate(methods: Sequence[str], folds: Sequence[Fold], settings: Settings) -> list[Score]:
    """Each method's lines are pooled over the folds."""
    scores = {method: Score(method) for method in methods}
    for method in scores:
        import_method(ZONE_METHODS[method].trainer, method)  # A missing library is reported before any training.
    for fold in folds:
        with TemporaryDirectory(prefix="rubricator-", ignore_cleanup_errors=True) as models:
            fold_settings = settings
            # In this order roberta comes before the top layers, which then share the encoder that it tuned.
            for method in (method for method in ZONE_METHODS if method in scores):
                model = Path(models, method)
                train_model(fold.training, method, fold_settings, model)
                scores[method].measure(model, fold.test, settings.progress)
                if holds_tuned_encoder(model):
                    fold_settings = replace(settings, encoder=str(model))
    return list(scores.values())
