"""`--task zones`."""

from argparse import Namespace, _ArgumentGroup
from pathlib import Path

from rubricator.cli.terminal import emit, progress_bar, tell
from rubricator.tasks.zones.settings import Settings, holds_tuned_encoder
from rubricator.tasks.zones.task import ZONES_TASK


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--encoder",
        default=Settings.encoder,
        metavar="NAME",
        help="a model on Hugging Face, its folder, or a roberta model from train (default: %(default)s)",
    )


def train(options: Namespace) -> None:
    from rubricator.learn.training import train_model
    from rubricator.tasks.zones.training.zoned_documents import check_trainable, read_zoned

    documents = read_zoned(options.folder, tell)
    check_trainable(documents, str(options.folder))
    with progress_bar("step") as progress:
        settings = Settings(options.effort, options.seed, progress, options.encoder)
        train_model(ZONES_TASK, options.method, documents, settings, options.out)
    tell(f"{options.out}: trained {options.method} on {len(documents)} documents")


def evaluate(options: Namespace) -> None:
    from rubricator.learn.folds import split
    from rubricator.tasks.zones.evaluation.cross_validation import cross_validate
    from rubricator.tasks.zones.evaluation.report import to_table
    from rubricator.tasks.zones.evaluation.scoring import score_models
    from rubricator.tasks.zones.training.zoned_documents import check_trainable, read_zoned

    if options.report:
        options.refuse("there is no --report for zones")
    gold = read_zoned(options.folder, tell)
    folds = split(gold, options.folds, options.seed, str(options.folder)) if options.folds else []
    for number, fold in enumerate(folds, 1):
        check_trainable(fold.training, f"{options.folder}, without fold {number}")
    if folds and holds_tuned_encoder(Path(options.encoder)):
        tell(f"{options.encoder}: already fine-tuned; scores are too high if it has seen any of these documents")
    with progress_bar("step") as progress:
        settings = Settings(options.effort, options.seed, progress, options.encoder)
        scores = (
            cross_validate(options.method, folds, settings) if folds else score_models(options.model, gold, progress)
        )
    emit(to_table(scores).encode(errors="replace"))
