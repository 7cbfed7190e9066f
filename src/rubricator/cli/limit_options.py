"""The options that limit the work on each file."""

import argparse
from collections.abc import Callable
from dataclasses import fields
from functools import partial
from typing import TypeVar

from rubricator.cli.terminal import progress_bar
from rubricator.cli.values import positive
from rubricator.workers.limits import Limits
from rubricator.workers.serving import report_progress

Result = TypeVar("Result")


def limit_options() -> argparse.ArgumentParser:
    limits = argparse.ArgumentParser(add_help=False)
    add = partial(limits.add_argument_group("limits for each file").add_argument, type=positive)
    add("--time-limit", dest="seconds", metavar="SECONDS", help="in all (default: none)")
    stalled = f"without finishing a page (default: {Limits.stalled_seconds})"
    add("--stall-limit", dest="stalled_seconds", metavar="SECONDS", help=stalled)
    add("--memory-limit", dest="megabytes", metavar="MB", help=f"with child processes (default: {Limits.megabytes})")
    return limits


def chosen_limits(options: argparse.Namespace) -> Limits:
    return Limits(**{field.name: limit for field in fields(Limits) if (limit := vars(options).get(field.name))})


def supervised(work: Callable[[int, Callable[..., None]], Result], name: str, options: argparse.Namespace) -> Result:
    """Do `work(jobs, progress)` on the file `name` in a worker process, so that a crash or a hang gets its message."""
    from rubricator.batch.convert import PARSER
    from rubricator.workers.pool import Pool, core_count

    cores = options.jobs or core_count()
    limits = chosen_limits(options).for_one_file(cores)
    with progress_bar("page") as progress, Pool(1, [PARSER]) as pool:
        pool.warm_up()
        return pool.call(work, limits.processes(cores), report_progress, name=name, limits=limits, progress=progress)
