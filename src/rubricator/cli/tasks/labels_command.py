"""`--task labels`."""

from argparse import ArgumentTypeError, Namespace, _ArgumentGroup
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rubricator.cli.terminal import emit, progress_bar, tell
from rubricator.cli.values import checked_by, positive
from rubricator.files import write_file
from rubricator.tasks.labels.feature_sets import FEATURES
from rubricator.tasks.labels.settings import Settings
from rubricator.workers import Progress

if TYPE_CHECKING:
    from rubricator.tasks.labels.evaluation.scoring import Evaluation


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--facts", choices=FEATURES, default="all", help="geometry leaves out text and style (default: all)"
    )
    group.add_argument(
        "--cost-ratio",
        type=positive,
        metavar="X",
        help="the cost of a miss over that of a false alarm (default: 10 for bayes, at most 1 for rules, else 1)",
    )
    group.add_argument("--background", type=Path, metavar="FILE", help="for rules: your own rules, to build on")
    group.add_argument(
        "--prefer",
        type=checked_by(_preference),
        metavar="CRITERIA",
        help="for rules: what makes one rule better, such as negatives,positives:0.1,literals",
    )
    group.add_argument(
        "--noise", type=_share, metavar="SHARE", help="for rules: how much of what a rule covers may be wrong, from 0"
    )


def _preference(text: str) -> str:
    from rubricator.relational.rules.preference import Preference

    Preference(text)
    return text


def _share(text: str) -> float:
    if not text.replace(".", "", 1).isdecimal() or float(text) >= 1:
        raise ArgumentTypeError(f"{text!r} is not a number from 0 to below 1")
    return float(text)


def settings_of(options: Namespace, methods: Sequence[str], progress: Progress) -> Settings:
    for_rules = {name: vars(options)[name] for name in ("background", "prefer", "noise")}
    for name, value in for_rules.items():
        if value is not None and "rules" not in methods:
            options.refuse(f"--{name} is for --{'labeller' if options.task == 'kinds' else 'method'} rules")
    return Settings(options.effort, options.seed, progress, options.facts, options.cost_ratio, **for_rules)


def train(options: Namespace) -> None:
    from rubricator.teaching import train_labels

    with progress_bar("step") as progress:
        settings = settings_of(options, [options.method], progress)
        counts = train_labels(options.folder, options.out, method=options.method, settings=settings, note=tell)
    tell(f"{options.out}: trained {options.method} on the labels {listed(counts)}")


def evaluate(options: Namespace) -> None:
    from rubricator.teaching import cross_validate_labels, evaluate_labels

    check_subject(options)
    evaluations = [evaluate_labels(options.folder, model) for model in options.model]
    for place, method in enumerate(dict.fromkeys(options.method)):
        with progress_bar("fold") as progress:
            settings, note = settings_of(options, options.method, progress), (lambda message: None) if place else tell
            evaluations.append(
                cross_validate_labels(options.folder, options.folds, method=method, settings=settings, note=note)
            )
    report(evaluations, options)


def listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in sorted(counts.items()))


def check_subject(options: Namespace) -> None:
    if not options.model and not options.folds:
        options.refuse(f"no model is shipped for {options.task}; give --model DIR or --folds K, or see --task")


def report(evaluations: Sequence["Evaluation"], options: Namespace) -> None:
    """The tables come first, so that a report that cannot be written does not lose the figures."""
    from rubricator.tasks.labels.evaluation.report import to_page, to_tables

    emit(to_tables(evaluations).encode(errors="replace"))
    if options.report:
        write_file(
            options.report, to_page(f"{options.task.capitalize()} in {options.folder.resolve().name}", evaluations)
        )
