"""One file of a run: skip it if it is done, or else convert it in a worker and record that."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rubricator.batch.companions import store_all
from rubricator.batch.convert import Conversion, Outcome, Task, is_stored, refuse_to_overwrite
from rubricator.batch.outputs import Output, sha256_of
from rubricator.batch.places import Local
from rubricator.batch.plan import Item
from rubricator.batch.records import Record, digest
from rubricator.workers.limits import Limits, StoppedError
from rubricator.workers.pool import Pool
from rubricator.workers.serving import report_progress

State = Literal["converted", "already done", "passed over", "failed"]


class Report(NamedTuple):
    name: str
    state: State
    outcome: Outcome = Outcome()

    @classmethod
    def of_error(cls, error: Exception, item: Item) -> "Report":
        return cls(str(item.source), "failed", Outcome.of_error(error, str(item.source)))


class _Result(NamedTuple):
    """Without content, only the record is new."""

    record: Record
    content: bytes | None = None
    companions: Mapping[str, bytes] = {}

    def store(self, output: Output, report: Report) -> Report:
        notes = filter(None, (report.outcome.message, store_all(output, *self)))
        return report._replace(outcome=report.outcome._replace(message="; ".join(notes) or None))


@dataclass(frozen=True)
class Job:
    """`recipe` is the conversion's digest. With `force`, nothing counts as done and any output is replaced."""

    conversion: Conversion
    recipe: str
    limits: Limits
    force: bool = False

    def do(self, item: Item, pool: Pool, jobs: int = 1) -> Report:
        """Runs in a thread of this machine or of a cluster's worker. A file's failure is reported, never raised."""
        try:
            return self._do(item, pool, jobs)
        except Exception as error:
            return Report.of_error(error, item)

    def _do(self, item: Item, pool: Pool, jobs: int) -> Report:
        if item.refusal:
            raise item.refusal
        name, facts = str(item.source), item.source.facts()
        version = digest(name, facts) if facts and facts.version else ""
        output = Output.look_up(item.source, item.target, self.recipe, self.force)
        done = output.finished()
        if done and version and done.version == version:
            return _already_done(output, done)
        if facts and self.limits.megabytes and facts.size > self.limits.megabytes * 2**20:
            raise StoppedError(name, f"larger than the memory limit of {self.limits.megabytes:g} MB", "memory")
        # Workers read and write local files themselves. A URL's connection, or its very store, lives in this process.
        data = None if isinstance(item.source, Local) else item.source.read()
        arguments = item, output, data, version, done, jobs
        report, result = pool.call(self._convert, *arguments, name=name, limits=self.limits)
        return result.store(output, report) if result else report

    def _convert(
        self, item: Item, output: Output, data: bytes | None, version: str, done: Record | None, jobs: int
    ) -> tuple[Report, _Result | None]:
        """Runs in a worker process. It gives back the result only if it cannot store it."""
        name, data = str(item.source), item.source.read() if data is None else data
        sha256 = sha256_of(data)
        if done and done.sha256 == sha256:
            report = _already_done(output, done)
            record = output.record_of(version, sha256, done.outputs, done.final, done.original)
            result = _Result(replace(record, companions=done.companions))
        elif output.is_done_from_json(sha256):
            return Report(name, "already done", Outcome(output.describe_done_from_json())), None
        # The NULs are those of UTF-16, which gets an error that says so.
        elif is_stored(item.source, data) and not item.named and b'"schema_version"' not in data.replace(b"\0", b""):
            return Report(name, "passed over"), None
        else:
            refuse_to_overwrite(item.source, item.target)
            task = Task(item.source, item.target, item.originals)
            content, outcome, companions = self.conversion.run(task, data, jobs, report_progress)
            report = Report(name, "failed" if outcome.exit_code else "converted", outcome)
            record = output.record_of(version, sha256, (sha256_of(content),), outcome.final, outcome.original)
            result = _Result(record, content, companions)
        if not isinstance(item.target, Local):
            return report, result
        return result.store(output, report), None


def _already_done(output: Output, record: Record) -> Report:
    """An output that is not final is done only because it was corrected, which the user may not expect."""
    return Report(str(output.source), "already done", Outcome(None if record.final else output.describe_correction()))
