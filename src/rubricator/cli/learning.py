"""`train` and `evaluate`: what all tasks share. Each task's own part is a module of `tasks`."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from types import ModuleType

from rubricator.cli.values import positive, whole
from rubricator.errors import FileAccessError
from rubricator.tasks.catalogue import TASKS, task_of
from rubricator.workers import ONE_THREAD

_EXAMPLES = "a folder of corrected JSON; or COCO or YOLO annotations (blocks), or a FinTOC table (titles)"


def _task(name: str) -> ModuleType:
    return import_module(f"rubricator.cli.tasks.{name}_command")


def add_learning_commands(add_command: Callable[..., ArgumentParser]) -> None:
    shared = ArgumentParser(add_help=False)
    shared.add_argument("--task", choices=list(TASKS), help="what is learned (default: the --model's task, or labels)")
    shared.add_argument("--effort", type=positive, default=1.0, metavar="X", help="scales the steps (default: 1)")
    shared.add_argument("--seed", type=whole(0), default=0, metavar="N", help="fixes the random choices (default: 0)")
    shared.add_argument("--threads", type=whole(1), default=1, metavar="N", help="threads to use (default: 1)")
    for name in TASKS:
        _task(name).add_options(shared.add_argument_group(f"with --task {name}"))
    methods = "; ".join(f"{name}: {', '.join(task.methods)}" for name, task in TASKS.items())

    train = add_command("train", parents=[shared], help="train a model on corrected JSON")
    train.add_argument("folder", type=Path, metavar="CORRECTED_DIR", help=_EXAMPLES)
    train.add_argument("--out", type=Path, required=True, metavar="MODEL", help="the folder to write the model to")
    train.add_argument("--method", metavar="NAME", help=f"{methods} (default: a task's first)")

    evaluate = add_command("evaluate", parents=[shared], help="score models, or cross-validate methods")
    evaluate.add_argument("folder", type=Path, metavar="GOLD_DIR", help=_EXAMPLES)
    subject = evaluate.add_mutually_exclusive_group()
    subject.add_argument(
        "--model", type=Path, action="append", default=[], metavar="DIR", help="a model to score (default: the shipped)"
    )
    subject.add_argument("--folds", type=whole(2), metavar="K", help="train and score K times, split by document")
    evaluate.add_argument(
        "--method", action="append", default=[], metavar="NAME", help="one to cross-validate, or that needs no training"
    )
    evaluate.add_argument("--report", type=Path, metavar="FILE", help="write an HTML report (not for zones)")
    evaluate.add_argument(
        "--fill", type=Path, metavar="FILE", help="for titles: copy the table to this .csv or .xlsx, with labels"
    )
    evaluate.add_argument("--force", action="store_true", help="let --report and --fill replace a file of your own")


def check_learning_options(options: Namespace, refuse: Callable[[str], None]) -> None:
    if options.task is None and not vars(options).get("model"):
        options.task = "labels"
    asked = [options.method] if options.command == "train" else options.method
    tasks = {name: task for name, task in TASKS.items() if options.task in (None, name)}
    trained = [method for task in tasks.values() for method in task.methods]
    untrained = [method for task in tasks.values() for method in task.untrained if options.command == "evaluate"]
    for method in filter(None, asked):
        if method not in trained + untrained:
            task = options.task or "a model"
            refuse(f"--method {method}: for {task}, choose from {', '.join(trained + untrained)}; see also --task")
        if options.command == "evaluate" and method not in untrained and not options.folds:
            refuse("evaluate --method needs --folds K; to score a trained model, give --model DIR")


def train(options: Namespace) -> int:
    options.method = options.method or TASKS[options.task].default
    _use_threads(options.threads)
    _task(options.task).train(options)
    return 0


def evaluate(options: Namespace) -> int:
    options.task = options.task or task_of(options.model[0]).name
    if options.folds and not options.method:
        options.method = [TASKS[options.task].default]
    _use_threads(options.threads)
    _check_outputs(options)
    _task(options.task).evaluate(options)
    return 0


def _check_outputs(options: Namespace) -> None:
    """Before the work, which may take minutes."""
    from rubricator.learn.html_report import is_report

    for output in filter(None, (options.fill, options.report)):
        if output.exists() and options.folder.exists() and output.samefile(options.folder):
            raise FileAccessError(str(output), "is the input, which is never overwritten; choose another name")
    report = options.report
    if report and not options.force and report.is_file() and report.stat().st_size and not is_report(report):
        raise FileAccessError(str(report), "exists, and is no report; choose another name, or give --force")


def _use_threads(count: int) -> None:
    # torch and the others read these when they are imported, which is yet to come.
    os.environ.update(dict.fromkeys(ONE_THREAD, str(count)))
