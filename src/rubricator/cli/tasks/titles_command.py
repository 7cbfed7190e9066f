"""`--task titles`."""

from argparse import Namespace, _ArgumentGroup
from pathlib import Path
from typing import TYPE_CHECKING

from rubricator.cli.terminal import emit, progress_bar, tell
from rubricator.errors import FileAccessError, InvalidFileError
from rubricator.files import write_file
from rubricator.tasks.titles.settings import FEATURE_SETS, Settings
from rubricator.tasks.titles.task import TITLES_TASK

if TYPE_CHECKING:
    from rubricator.tasks.titles.protocol import TitleClassifier
    from rubricator.tasks.titles.training.examples import Examples


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--features",
        choices=FEATURE_SETS,
        action="append",
        help=f"the FinTOC methods' feature set; evaluate takes several (default: {Settings.features})",
    )


def train(options: Namespace) -> None:
    from rubricator.learn.training import train_model
    from rubricator.tasks.titles.training.examples import check_trainable

    examples = _read(options.folder)
    check_trainable(examples, str(options.folder))
    settings = _settings(options, [options.method])[-1]
    train_model(TITLES_TASK, options.method, examples, settings, options.out)
    truth = examples.as_rows().truth
    tell(f"{options.out}: trained {settings.name} on {len(truth)} text blocks, {truth.sum()} of them headings")


def evaluate(options: Namespace) -> None:
    from dataclasses import replace

    from rubricator.tasks.titles.evaluation.report import to_page, to_table
    from rubricator.tasks.titles.evaluation.scoring import Shipped, cross_validate, score, split_examples

    untrained = [method for method in options.method if method in TITLES_TASK.untrained]
    classifiers = {str(folder): TITLES_TASK.load(folder) for folder in options.model}
    classifiers |= {method: TITLES_TASK.ready(method) for method in untrained}
    gold = _fill(options, classifiers) if options.fill else _read(options.folder)
    if gold is None:
        return
    if options.folder.is_dir() or not (classifiers or options.folds):
        classifiers = {"shipped": Shipped()} | classifiers
    scores = [score(name, classifier, gold) for name, classifier in classifiers.items()]
    if methods := [method for method in options.method if method not in untrained]:
        folds = split_examples(gold, options.folds, options.seed, str(options.folder))
        with progress_bar("fold") as progress:
            scores += [cross_validate(folds, replace(one, progress=progress)) for one in _settings(options, methods)]
    emit(to_table(scores).encode(errors="replace"))
    if options.report:
        write_file(options.report, to_page(scores))


def _read(path: Path) -> "Examples":
    from rubricator.tasks.titles.training.examples import read_corrections
    from rubricator.tasks.titles.training.fintoc_table import Table

    if path.suffix.lower() == ".json" or path.is_dir():
        return read_corrections(path, tell)
    return Table(path).labelled()


def _settings(options: Namespace, methods: list[str]) -> list[Settings]:
    """Each method with each feature set, if it reads one."""
    grid = [
        Settings(options.effort, options.seed, method=method, features=features)
        for method in methods
        for features in options.features or [Settings.features]
    ]
    return list({settings.name: settings for settings in grid}.values())


def _fill(options: Namespace, classifiers: "dict[str, TitleClassifier]") -> "Examples | None":
    """Returns the table's own labels, if it has them all."""
    from rubricator.tasks.titles.evaluation.scoring import row_chances
    from rubricator.tasks.titles.training.fintoc_table import Table
    from rubricator.tasks.titles.training.spreadsheets import SUFFIXES

    if len(classifiers) != 1 or options.folds or options.folder.is_dir():
        raise InvalidFileError(str(options.folder), "--fill takes a table, and one --model or --method rules")
    if options.fill.suffix.lower() not in SUFFIXES:
        raise FileAccessError(str(options.fill), f"cannot write: the name must end in {', '.join(SUFFIXES)}")
    table = Table(options.folder)
    labels = row_chances(*next(iter(classifiers.items())), table.rows) > 0.5
    table.write(options.fill, labels.tolist(), force=options.force)
    tell(f"{options.fill}: {labels.sum()} of {len(labels)} rows are titles")
    return table.labelled() if table.is_labelled else None
