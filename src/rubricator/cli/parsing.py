"""The `parse` command. Every file is converted in a worker process, under limits."""

import sys
from argparse import Namespace
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from rubricator.batch import records
from rubricator.batch.companions import store_all
from rubricator.batch.convert import Conversion, Outcome, Task, refuse_to_overwrite
from rubricator.batch.names import SUFFIXES, output_names
from rubricator.batch.outputs import Output, sha256_of
from rubricator.batch.places import Local, Piped, Place, is_folder, output_place, place, place_or_pipe
from rubricator.batch.plan import Plan
from rubricator.cli.export_options import export_settings
from rubricator.cli.limit_options import chosen_limits, supervised
from rubricator.cli.reading_options import parse_options
from rubricator.cli.terminal import emit, progress_bar, tell
from rubricator.errors import InvalidFileError
from rubricator.export import FORMATS
from rubricator.workers.limits import Limits
from rubricator.workers.pool import core_count

if TYPE_CHECKING:
    from rubricator.batch.job import Job
    from rubricator.batch.run import Runner


def parse(options: Namespace) -> int:
    if options.cluster:
        from rubricator.batch.secrecy import refuse_to_expose, secret_among

        refuse_to_expose(secret_among(options.password, *options.inputs, options.out, options.source), options.cluster)
        _make_paths_absolute(options)
    inputs = [place_or_pipe(text) for text in options.inputs]
    out = None if options.out is None else output_place(options.out)
    originals = None if options.source is None else place(options.source)
    several = len(inputs) > 1 or is_folder(inputs[0])
    _check_usage(options, several)
    conversion = Conversion(parse_options(options), options.to, export_settings(options), options.zones, options.images)
    if options.to == "chunks" and options.tokenizer:  # A bad one fails here, and not once a file.
        from rubricator.export.measures import load_measure

        load_measure(options.tokenizer)
    if out and (several or options.cluster):
        places = [source for source in inputs if not isinstance(source, Piped)]
        return _convert_many(conversion, places, out, originals, chosen_limits(options), options)
    target = out and out / output_names({inputs[0].name: False}, conversion.extension)[inputs[0].name]
    outcome = _convert_one(conversion, Task(inputs[0], target, originals), options)
    tell(outcome.message)
    return outcome.exit_code


def _check_usage(options: Namespace, several: bool) -> None:
    if "-" in options.inputs and (several or options.cluster):
        options.refuse("standard input (-) goes alone, and not to a cluster")
    if options.out is None and (several or options.cluster):
        options.refuse("--cluster needs --out DIR" if options.cluster else "a folder or several files need --out DIR")
    if options.images and options.to not in ("markdown", "html"):
        options.refuse("--images goes with --to markdown or html")
    if options.out is None and (options.images or options.to == "csv"):
        options.refuse(f"{'--images' if options.images else '--to csv'} writes several files; give --out DIR")
    media_type = FORMATS[options.to].media_type
    is_text = media_type.startswith("text/") or media_type.endswith(("json", "jsonl", "xml"))
    if options.out is None and not is_text and sys.stdout.isatty():
        options.refuse(f"--to {options.to} is not text; give --out DIR, or send it to a file with >")


def _make_paths_absolute(options: Namespace) -> None:
    """A cluster's workers have working folders of their own."""

    def absolute(value: object, is_place: bool) -> object:
        if isinstance(value, list):
            return [absolute(item, is_place) for item in value]
        if is_place and isinstance(value, str) and "://" not in value and value not in ("-", ""):
            return str(Path(value).absolute())
        return value.absolute() if isinstance(value, Path) else value

    places = ["inputs", "out", "source", *(["tokenizer"] if Path(options.tokenizer or "").exists() else [])]
    vars(options).update({name: absolute(value, name in places) for name, value in vars(options).items()})


def _convert_one(conversion: Conversion, task: Task, options: Namespace) -> Outcome:
    refuse_to_overwrite(task.source, task.target)
    data = task.source.read()
    convert = partial(supervised, partial(conversion.run, task, data), str(task.source), options)
    if not task.target:
        content, outcome, _ = convert()
        emit(content)
        return outcome
    output = Output.look_up(task.source, task.target, records.recipe_of(conversion), options.force)
    sha256, done = sha256_of(data), output.finished()
    if done and done.sha256 == sha256 and output.is_corrected():
        return Outcome(output.describe_correction())
    if output.is_done_from_json(sha256):
        return Outcome(output.describe_done_from_json())
    content, outcome, companions = convert()
    record = output.record_of("", sha256, (sha256_of(content),), outcome.final, outcome.original)
    tell(store_all(output, record, content, companions))
    return outcome


def _convert_many(
    conversion: Conversion, inputs: list[Place], out: Place, originals: Place | None, limits: Limits, options: Namespace
) -> int:
    from rubricator.batch.job import Job
    from rubricator.batch.run import run_all
    from rubricator.cli.tally import Tally

    records.prepare(out)
    tally = Tally()
    plan = Plan(inputs, out, conversion.extension, originals, tally.pass_over)
    job = Job(conversion, records.recipe_of(conversion), limits, options.force)
    with closing(_runner(job, inputs, out, options)) as runner, progress_bar("file") as progress:
        for finished, (report, total) in enumerate(run_all(plan, runner), 1):
            tell(report.outcome.message)
            tally.add(report)
            progress(finished, total)
    if tally.states.total() == tally.states["passed over"]:
        causes = f"holds no document ({' '.join(SUFFIXES)})", tally.passed_over()
        raise InvalidFileError(", ".join(map(str, inputs)), "; ".join(filter(None, causes)))
    tell(tally.passed_over())
    if sys.stderr.isatty() or tally.states.total() > tally.states["converted"]:
        tell(tally.summary())
    return tally.exit_code()


def _runner(job: "Job", inputs: list[Place], out: Place, options: Namespace) -> "Runner":
    if not options.cluster:
        from rubricator.batch.run import ThisMachine

        uses_urls = not all(isinstance(given, Local) for given in (*inputs, out))
        return ThisMachine(job, options.jobs or core_count(), uses_urls)
    from rubricator.batch.cluster import Cluster

    cluster = Cluster(job, options.cluster, out)
    if not cluster.threads():
        tell(f"{options.cluster}: waiting for a worker to join")
    return cluster
