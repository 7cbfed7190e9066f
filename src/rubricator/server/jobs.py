"""Work in the background. A job is in the store from first to last, so one that is cut short starts again."""

import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import replace

from rubricator.document import Document
from rubricator.server import lessons, tasks
from rubricator.server.desk import Desk
from rubricator.server.entries import Job, JobKind, Model, TrainingRequest
from rubricator.server.lanes import PRELOAD
from rubricator.server.metrics import Metrics
from rubricator.server.refusals import Problem, RefusalError
from rubricator.server.settings import Settings
from rubricator.server.store import Store, new_id, now
from rubricator.workers.limits import Limits, StoppedError
from rubricator.workers.pool import Pool
from rubricator.workers.worker import Worker

Result = TypeVar("Result")

# A service manager ends the workers together with the server, which is no fault of their files.
_SECONDS_TO_NOTICE_SHUTDOWN = 2
_SECONDS_BETWEEN_WRITES = 1


@dataclass
class _Running:
    job: Job
    worker: Worker


class Jobs:
    def __init__(self, store: Store, desk: Desk, settings: Settings, metrics: Metrics) -> None:
        self._store, self._desk, self._settings, self._metrics = store, desk, settings, metrics
        size = max(settings.workers, 2)  # Training must not hold up all uploads.
        self.pool, self._threads = Pool(size, PRELOAD), ThreadPoolExecutor(size)
        self._lock, self._training, self._closing = threading.Lock(), threading.Lock(), threading.Event()
        self._running: dict[str, _Running] = {}
        self._unrecorded: dict[str, Problem] = {}
        self.unfinished: set[str] = set()

    def start(self) -> None:
        for job in self._store.unfinished_jobs():
            self._submit(job)

    def close(self) -> None:
        self._closing.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        self.pool.close()
        self._threads.shutdown()

    def check_room(self) -> None:
        if len(self.unfinished) >= self._settings.most_waiting:
            raise RefusalError.busy(self._settings.most_waiting)

    def add(self, kind: JobKind, document: str | None, request: TrainingRequest | None = None) -> Job:
        """Inside a transaction, it starts only once that has ended."""
        self._submit(job := self._store.add_job(kind, document, request))
        return job

    def _submit(self, job: Job) -> None:
        if not self._closing.is_set():
            self.unfinished.add(job.id)
            self._threads.submit(self._run, job)

    def apply_model(self) -> list[Job]:
        """To all documents that are not reviewed, and from now on to each new one."""
        with self._store.transaction():
            if not (model := self._store.model()):
                raise RefusalError("conflict", "there is no model yet; train one first")
            self._store.set_model(replace(model, applied=True))
            waiting = {job.document for job in self._store.unfinished_jobs() if job.state == "queued"}
            others = [one.id for one in self._store.summaries() if one.ready and not one.reviewed]
            return [self.add("apply", document) for document in others if document not in waiting]

    def models_in_use(self) -> tuple[str | None, dict[str, Path]]:
        """The model's id, and its folder for each task."""
        if not (model := self._store.model()) or not model.applied:
            return None, {}
        return model.id, {one.task: self._store.model_folder(model.id) / one.task for one in model.lessons if one.used}

    def with_progress(self, job: Job) -> Job:
        """The job as it stands now, which may be ahead of its row."""
        if job.is_unfinished and (problem := self._unrecorded.get(job.id)):
            return replace(job, state="failed", error=problem)
        running = self._running.get(job.id)
        return running.job if running and job.state == "running" else job

    def cancel(self, job: str) -> None:
        self._store.move_job(job, "cancelled")
        with self._lock:
            self.unfinished.discard(job)
            if running := self._running.get(job):
                running.worker.stop()

    def _run(self, job: Job) -> None:
        name = "training"
        try:
            with self.pool.borrow(name) as worker:
                with self._lock:
                    self._running[job.id] = _Running(replace(job, state="running"), worker)
                try:
                    if not self._store.move_job(job.id, "running"):
                        return
                    if job.document:
                        name = self._store.summary(job.document).name
                        self._read(job, job.document)
                    else:
                        with self._training:  # One that was cancelled may still be tidying up.
                            self._train(job)
                    self._metrics.jobs.labels(job.kind, "done").inc()
                finally:
                    with self._lock:
                        del self._running[job.id]
        except Exception as error:
            has_crashed = isinstance(error, StoppedError) and error.reason == "crash"
            if not self._closing.wait(_SECONDS_TO_NOTICE_SHUTDOWN if has_crashed else 0):
                self._fail(job, RefusalError.of(error, name).problem)
        finally:
            self.unfinished.discard(job.id)

    def _fail(self, job: Job, problem: Problem) -> None:
        """A full disk has no room even for the failure, which is then shown from memory until it can be stored."""
        while True:
            try:
                if self._store.move_job(job.id, "failed", problem):
                    self._metrics.jobs.labels(job.kind, "failed").inc()
                self._unrecorded.pop(job.id, None)
                return
            except sqlite3.OperationalError:
                self._unrecorded[job.id] = problem
            if self._closing.wait(_SECONDS_BETWEEN_WRITES):
                return

    def _call(self, job: Job, limits: Limits, function: Callable[..., Result], *arguments: Any) -> Result:
        running = self._running[job.id]

        def progress(stage: str, done: int, total: int) -> None:
            running.job = replace(running.job, stage=stage, done=done, total=total)

        return running.worker.call(function, *arguments, name=job.id, limits=limits, progress=progress)

    def _read(self, job: Job, document: str) -> None:
        limits = self._settings.limits
        # A long file that has the machine to itself is shared out among helpers.
        helpers = limits.processes(self._settings.workers) if len(self.unfinished) == 1 else 1
        if self._store.summary(document).ready:
            while not self._read_again(job, document, helpers):
                pass
            return
        facts = self._call(job, limits, tasks.read_first, self._store.stored(document), self._settings, helpers)
        self._metrics.pages.inc(facts.pages)
        with self._store.transaction():
            if self._store.move_job(job.id, "done"):
                self._store.set_ready(document, facts)
                if self.models_in_use()[1]:
                    self.add("apply", document)

    def _read_again(self, job: Job, document: str, helpers: int) -> bool:
        """False if the model was replaced or deleted meanwhile."""
        model, folders = self.models_in_use()
        arguments = self._store.stored(document), self._settings, helpers, folders, job.kind == "parse"
        try:
            content, reasons = self._call(job, self._settings.limits, tasks.read_again, *arguments)
        except Exception:
            if self.models_in_use()[0] == model:
                raise
            return False
        fresh = msgspec.json.decode(content, type=Document)
        with self._store.transaction():
            if self.models_in_use()[0] != model:
                return False
            if self._store.move_job(job.id, "done"):
                self._desk.take_reading(document, fresh)
                self._store.set_reasons(document, model, reasons)
        return True

    def _train(self, job: Job) -> None:
        with self._store.transaction():
            request, model = self._store.training_request(job.id), new_id()
            reviewed = {one.id: self._store.stored(one.id) for one in self._store.summaries() if one.reviewed}
        limits = Limits(stalled_seconds=None, megabytes=self._settings.limits.megabytes)
        folder = self._store.model_folder(model)
        try:
            folder.mkdir(0o700)
            learned = self._call(job, limits, lessons.learn, list(reviewed.values()), request, folder)
            with self._store.transaction():
                if not reviewed.keys() <= {one.id for one in self._store.summaries()}:
                    raise RefusalError("conflict", "A reviewed document was deleted during training; train again.")
                if not self._store.move_job(job.id, "done"):
                    return
                self._store.set_model(Model(model, now(), request.method, False, tuple(reviewed), tuple(learned)))
                if request.apply:
                    self.apply_model()
        finally:
            self._running[job.id].worker.close()  # With the heavy libraries that it has loaded.
            self._store.sweep("models")
