"""`--task kinds`."""

from argparse import Namespace, _ArgumentGroup

from rubricator.cli.tasks.labels_command import check_subject, listed, report, settings_of
from rubricator.cli.terminal import progress_bar, tell
from rubricator.tasks.labels.task import LABELS_TASK


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--labeller",
        choices=list(LABELS_TASK.methods),
        default=LABELS_TASK.default,
        help="the method for each family's labels, with the options of --task labels (default: %(default)s)",
    )


def train(options: Namespace) -> None:
    from rubricator.teaching import train_kinds

    with progress_bar("step") as progress:
        settings = settings_of(options, [options.labeller], progress)
        counts = train_kinds(options.folder, options.out, method=options.labeller, settings=settings, note=tell)
    tell(f"{options.out}: trained on the families {listed(counts)}")


def evaluate(options: Namespace) -> None:
    from rubricator.teaching import cross_validate_kinds, evaluate_kinds

    check_subject(options)
    if options.folds:
        report([cross_validate_kinds(options.folder, options.folds, seed=options.seed)], options)
    else:
        report([evaluate_kinds(options.folder, model) for model in options.model], options)
