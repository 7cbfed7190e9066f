"""The commands that train and judge models. Each returns the exit code."""

import os
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rubricator.batch import ONE_THREAD
from rubricator.cli.terminal import emit, progress_bar, tell
from rubricator.evaluate.folds import cross_validate, split
from rubricator.evaluate.report import to_table
from rubricator.evaluate.scoring import score_models
from rubricator.learn.corpus import read_zoned
from rubricator.learn.training import check_trainable, train_model
from rubricator.learn.zones.settings import Settings
from rubricator.trained import DEFAULT_ZONE_METHOD, holds_tuned_encoder


def train(options: Namespace) -> int:
    documents = read_zoned(options.folder, tell)
    check_trainable(documents, str(options.folder))
    with _working(options) as settings:
        train_model(documents, options.method, settings, options.out)
    tell(f"{options.out}: trained {options.method} on {len(documents)} documents")
    return 0


def evaluate(options: Namespace) -> int:
    gold = read_zoned(options.folder, tell)
    if options.folds:
        folds = split(gold, options.folds, options.seed, str(options.folder))
        if holds_tuned_encoder(Path(options.encoder)):
            tell(f"{options.encoder}: already fine-tuned; scores are too high if it has seen any of these documents")
        with _working(options) as settings:
            scores = cross_validate(options.method or [DEFAULT_ZONE_METHOD], folds, settings)
    else:
        with _working(options) as settings:
            scores = score_models(options.model, gold, settings.progress)
    emit(to_table(scores).encode(errors="replace"))
    return 0


@contextmanager
def _working(options: Namespace) -> Iterator[Settings]:
    # torch reads these when it is imported, which is yet to come.
    os.environ.update(dict.fromkeys(ONE_THREAD, str(options.threads)))
    with progress_bar("step") as progress:
        yield Settings(options.effort, options.seed, options.encoder, progress)
