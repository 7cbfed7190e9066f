"""All that the service keeps: a database, and beside it a folder for each document and one for the model.

Files are written before the rows that name them and removed after, so a crash leaves at most a folder to sweep away.
"""

import secrets
import shutil
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from rubricator.errors import FileAccessError, first_line
from rubricator.server.database import open_database
from rubricator.server.entries import Job, JobKind, JobState, Medium, Model, Summary, TrainingRequest
from rubricator.server.refusals import Problem, RefusalError
from rubricator.server.review.state import Review, Step
from rubricator.server.stored import Facts, Stored, Upload
from rubricator.server.upgrade import forget_passwords
from rubricator.tasks.kinds.explanation import Reason
from rubricator.workers.limits import Limits

_SUMMARIES = """
    SELECT documents.*, jobs.id AS job, kind, state, error FROM documents
    LEFT JOIN jobs ON jobs.rowid = (SELECT max(rowid) FROM jobs WHERE document = documents.id)
"""


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


class Store:
    """Any thread may call. Calls inside one `transaction` happen together or not at all."""

    def __init__(self, folder: Path, limits: Limits | None = None) -> None:
        """`limits` hold for the worker that opens an older store's files to upgrade it."""
        self._folder, self._lock = folder.resolve(), threading.RLock()
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            (folder / "rubricator.sqlite").touch(0o600)
            for part in ("documents", "models"):
                (folder / part).mkdir(0o700, exist_ok=True)
        except OSError as error:
            raise FileAccessError(str(folder), f"cannot keep data here: {first_line(error).lower()}") from None
        self._keep_private()
        forget = partial(forget_passwords, folder_of=self.document_folder, limits=limits or Limits())
        self._database = open_database(folder / "rubricator.sqlite", {2: forget})
        self._run("UPDATE jobs SET state = 'queued' WHERE state = 'running'")
        for part in ("documents", "models"):
            self.sweep(part)

    def _keep_private(self) -> None:
        """The folders above ours may be open to all, and a copy of the store may have lost its modes."""
        for path in (*self._folder.glob("rubricator.sqlite*"), *self._folder.glob("*/*.stored")):
            with suppress(OSError):  # Some disks have no modes.
                path.chmod(0o700 if path.is_dir() else 0o600)

    def sweep(self, part: str) -> None:
        """Removes the folders that no row names. Only those with our suffix: `--data` may hold other things."""
        known = {row["id"] for row in self._run(f"SELECT id FROM {part}")}
        for path in (self._folder / part).glob("*.stored"):
            if path.stem not in known:
                shutil.rmtree(path, ignore_errors=True)

    def close(self) -> None:
        with self._lock:
            self._database.close()

    def _run(self, statement: str, *values: Any) -> list[sqlite3.Row]:
        with self._lock:
            return self._database.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock:
            if self._database.in_transaction:
                yield
                return
            with self._database:
                self._database.execute("BEGIN")
                yield

    # Documents

    def document_folder(self, document: str) -> Path:
        return self._folder / "documents" / f"{document}.stored"

    def add_document(self, document: str, upload: Upload, medium: Medium, pages: int) -> None:
        columns = "id, name, contract, added, medium, pages"
        self._run(f"INSERT INTO documents ({columns}) VALUES (?,?,?,?,?,?)", document, *upload, now(), medium, pages)

    def summaries(self) -> list[Summary]:
        return [_summary(row) for row in self._run(f"{_SUMMARIES} ORDER BY documents.rowid DESC")]

    def summary(self, document: str) -> Summary:
        return _summary(self._document(document))

    def _document(self, document: str) -> sqlite3.Row:
        if not (rows := self._run(f"{_SUMMARIES} WHERE documents.id = ?", document)):
            raise RefusalError("not_found", f"there is no document {document!r}")
        return rows[0]

    def stored(self, document: str, with_steps: bool = True) -> Stored:
        with self._lock:
            row = self._document(document)
            query = "SELECT step FROM steps WHERE document = ? AND NOT undone ORDER BY number"
            steps = tuple(step for (step,) in self._run(query, document)) if with_steps else ()
        contract = None if row["contract"] is None else bool(row["contract"])
        upload = Upload(row["name"], contract)
        return Stored(self.document_folder(document), upload, row["revision"], steps)

    def set_ready(self, document: str, facts: Facts) -> None:
        changes = "ready = 1, pages = ?, labels = ?, warning = ?"
        self._run(
            f"UPDATE documents SET {changes} WHERE id = ?", facts.pages, _json(facts.labels), facts.warning, document
        )

    def set_reviewed(self, document: str, reviewed: bool) -> None:
        self._run("UPDATE documents SET reviewed = ? WHERE id = ?", reviewed, document)

    def delete_document(self, document: str) -> None:
        """With the model that learned from it, which holds some of its words."""
        with self.transaction():
            self._document(document)
            self._run("DELETE FROM documents WHERE id = ?", document)
            if (model := self.model()) and document in model.documents:
                self._run("DELETE FROM models")
        shutil.rmtree(self.document_folder(document), ignore_errors=True)
        if model and document in model.documents:
            shutil.rmtree(self.model_folder(model.id), ignore_errors=True)
        self._run("PRAGMA wal_checkpoint(TRUNCATE)")

    # Corrections

    def add_step(self, document: str, step: Step) -> None:
        self._run("DELETE FROM steps WHERE document = ? AND undone", document)
        self._run("INSERT INTO steps (document, step) VALUES (?, ?)", document, _json(step))

    def turn_step(self, document: str, undo: bool) -> Step | None:
        """Marks the last step as undone, or the first undone one as done."""
        which = f"SELECT {'max' if undo else 'min'}(number) FROM steps WHERE document = ? AND undone = ?"
        rows = self._run(
            f"UPDATE steps SET undone = ? WHERE number = ({which}) RETURNING step", undo, document, not undo
        )
        return msgspec.json.decode(rows[0]["step"], type=Step) if rows else None

    def can_turn(self, document: str) -> tuple[bool, bool]:
        """Whether there is a step to undo, and one to redo."""
        kinds = {undone for (undone,) in self._run("SELECT DISTINCT undone FROM steps WHERE document = ?", document)}
        return 0 in kinds, 1 in kinds

    def note_change(self, document: str, review: Review) -> None:
        self.set_ready(document, Facts.of(review.document))
        changes = "revision = revision + 1, corrections = ?"
        self._run(f"UPDATE documents SET {changes} WHERE id = ?", len(review.corrected), document)

    # Jobs

    def add_job(self, kind: JobKind, document: str | None, request: TrainingRequest | None = None) -> Job:
        job = Job(new_id(), kind, document, "queued")
        self._run(
            "INSERT INTO jobs (id, kind, document, request) VALUES (?,?,?,?)", job.id, kind, document, _json(request)
        )
        return job

    def job(self, job: str) -> Job:
        if not (rows := self._run("SELECT * FROM jobs WHERE id = ?", job)):
            raise RefusalError("not_found", f"there is no job {job!r}")
        return _job(rows[0], job, rows[0]["document"])

    def unfinished_jobs(self) -> list[Job]:
        rows = self._run("SELECT * FROM jobs WHERE state IN ('queued', 'running') ORDER BY rowid")
        return [_job(row, row["id"], row["document"]) for row in rows]

    def last_training(self) -> Job | None:
        rows = self._run("SELECT * FROM jobs WHERE document IS NULL ORDER BY rowid DESC LIMIT 1")
        return _job(rows[0], rows[0]["id"], None) if rows else None

    def training_request(self, job: str) -> TrainingRequest:
        return msgspec.json.decode(self._run("SELECT request FROM jobs WHERE id = ?", job)[0][0], type=TrainingRequest)

    def move_job(self, job: str, state: JobState, error: Problem | None = None) -> bool:
        """False if it has ended already, or is gone."""
        where = "id = ? AND state IN ('queued', 'running')"
        return bool(
            self._run(f"UPDATE jobs SET state = ?, error = ? WHERE {where} RETURNING id", state, _json(error), job)
        )

    # The model

    def model_folder(self, model: str) -> Path:
        return self._folder / "models" / f"{model}.stored"

    def model(self) -> Model | None:
        rows = self._run("SELECT model FROM models")
        return msgspec.json.decode(rows[0]["model"], type=Model) if rows else None

    def set_model(self, model: Model) -> None:
        self._run("DELETE FROM models WHERE id != ?", model.id)
        self._run(
            "INSERT INTO models VALUES (?, ?) ON CONFLICT DO UPDATE SET model = excluded.model", model.id, _json(model)
        )

    def set_reasons(self, document: str, model: str | None, reasons: Sequence[Reason]) -> None:
        self._run("REPLACE INTO reasons SELECT ?, id, ? FROM models WHERE id = ?", document, _json(reasons), model)

    def reasons(self, document: str) -> list[Reason]:
        rows = self._run("SELECT reasons FROM reasons WHERE document = ?", document)
        return msgspec.json.decode(rows[0]["reasons"], type=list[Reason]) if rows else []


def _job(row: sqlite3.Row, job: str, document: str | None) -> Job:
    error = msgspec.json.decode(row["error"] or "null", type=Problem | None)
    return Job(job, row["kind"], document, row["state"], error)


def _summary(row: sqlite3.Row) -> Summary:
    job = _job(row, row["job"], row["id"]) if row["job"] else None
    fields = {**dict(row), "labels": msgspec.json.decode(row["labels"]), "job": job}
    return msgspec.convert(fields, Summary, strict=False)
