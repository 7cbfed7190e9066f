"""A full disk is named as one, and the service goes on once there is room. /dev/full stands in for it."""

import asyncio
import errno
import io
import os
import sqlite3
import subprocess
import sys
import tempfile
from contextlib import closing, suppress
from pathlib import Path

import docx
import httpx
import msgspec
import pytest
from chores import eventually
from msgspec.structs import replace
from pdfs import EXAMPLE, repeated
from serving import CONTRACT, letter, serving

import rubricator
from rubricator.errors import FileAccessError, RubricatorError
from rubricator.files import write_file
from rubricator.read.word import conversion as word
from rubricator.server import lessons
from rubricator.server.app import create_app
from rubricator.server.entries import TrainingRequest
from rubricator.server.service import Service
from rubricator.server.settings import Settings
from rubricator.server.stored import SOURCE, Stored, Upload

pytestmark = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")
FULL = "the disk is full"


def full_file(*_, **__):
    return Path("/dev/full").open("r+b", buffering=0)


def refuse(*_, **__):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


@pytest.fixture
def service(tmp_path):
    with closing(Service(Settings(tmp_path / "data", "s3cret"))) as service:
        yield service


@pytest.mark.parametrize(
    "error",
    [OSError(errno.ENOSPC, "?"), OSError(errno.EDQUOT, "?"), RuntimeError(f"I/O error: {os.strerror(errno.ENOSPC)}")],
)
def test_a_full_disk_is_never_unexpected(error):
    failure = RubricatorError.wrapping(error, "a.pdf")
    assert (failure.exit_code, str(failure).startswith(f"a.pdf: {FULL}")) == (3, True)


@pytest.mark.parametrize("arguments", [["parse", EXAMPLE], ["outline", EXAMPLE], ["schema"], ["--version"]])
def test_standard_output(arguments):
    with full_file() as full:
        command = [sys.executable, "-m", "rubricator", *arguments]
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, env=os.environ | {"PYTHONUNBUFFERED": ""})
    assert done.stderr.decode().startswith(f"rubricator: standard output: cannot write: {FULL}")
    assert (done.returncode, done.stderr.count(b"\n")) == (3, 1)


def test_an_output_file(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "write_bytes", refuse)
    with pytest.raises(FileAccessError, match=f"a.md: cannot write: {FULL}"):
        write_file(tmp_path / "a.md", b"text")


def test_a_disk_that_fills_while_libreoffice_runs_is_not_a_damaged_file(monkeypatch):
    docx.Document().save(content := io.BytesIO())
    monkeypatch.setattr(word, "find_libreoffice", lambda: "soffice")
    monkeypatch.setattr(word, "_convert", lambda *_: monkeypatch.setattr(tempfile, "TemporaryFile", full_file))
    with pytest.raises(FileAccessError, match=f"a.docx: .*temporary folder: {FULL}"):
        word.word_to_pdf(content.getvalue(), "a.docx")


@pytest.mark.parametrize("path", ["parse", "documents"])
def test_spooling_an_upload(service, monkeypatch, path):
    async def upload():
        async with httpx.AsyncClient(transport=httpx.ASGITransport(create_app(service))) as client:
            files, headers = {"file": ("a.pdf", bytes(2**21))}, {"authorization": "Bearer s3cret"}
            return await client.post(f"http://localhost/api/{path}", files=files, headers=headers)

    monkeypatch.setattr(tempfile, "TemporaryFile", full_file)
    response = asyncio.run(upload())
    assert (response.status_code, response.json()["code"]) == (507, "storage")
    assert FULL in response.json()["detail"]


def test_a_job_fails_visibly_while_its_failure_cannot_be_stored(service, monkeypatch):
    store, upload = service.store, Upload("a.pdf", None)
    Stored(store.document_folder("d1"), upload).write(SOURCE, io.BytesIO(letter(1)))
    store.add_document("d1", upload, "pdf", 1)
    move_job = store.move_job

    def move_job_without_room(job, state, error=None):
        if state != "running":
            with closing(sqlite3.connect(":memory:")) as database:
                database.executescript("PRAGMA max_page_count = 1; CREATE TABLE no_room (x)")
        return move_job(job, state, error)

    monkeypatch.setattr(store, "move_job", move_job_without_room)
    job = service.jobs.add("parse", "d1").id
    problem = eventually(lambda: service.jobs.with_progress(store.job(job)).error)
    assert (problem.code, problem.detail, store.job(job).state) == ("storage", f"the store failed: {FULL}", "running")
    monkeypatch.undo()
    eventually(lambda: store.job(job).state == "failed" and not service.jobs.unfinished)
    again = service.jobs.add("parse", "d1").id
    eventually(lambda: store.job(again).state == "done")


def test_training_fails_as_a_whole(tmp_path, monkeypatch):
    reviewed = []
    for seed in range(2):
        document = rubricator.parse(letter(seed))
        blocks = [replace(block, labels=("amount",) * block.text.startswith("Amount")) for block in document.blocks]
        reviewed.append(stored := Stored(tmp_path / str(seed), Upload("a.pdf", None)))
        write_file(stored.folder / "parsed.json", msgspec.json.encode(replace(document, blocks=tuple(blocks))))
    monkeypatch.setattr("rubricator.learn.training.save_model", refuse)
    with pytest.raises(FileAccessError, match=FULL):
        lessons.learn(reviewed, TrainingRequest("rules"), tmp_path / "model")


@pytest.fixture
def small_disk(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", disk], capture_output=True).returncode:
        pytest.skip("cannot mount a tmpfs")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def test_the_service_on_a_disk_that_fills_up(small_disk, tmp_path):
    (data := tmp_path / "data").symlink_to(small_disk)
    with serving(data) as server:
        kept = server.add()
        summary = server.upload(repeated(CONTRACT, 60)).json()
        with suppress(OSError):
            (small_disk / "filler").write_bytes(bytes(2**23))
        server.settle()
        refusals = [server.upload(), server.post(f"/api/documents/{summary['id']}/parse")]
        assert [response.status_code for response in refusals] == [507, 507]
        for problem in (server.json("GET", f"jobs/{summary['job']['id']}")["error"], *(one.json() for one in refusals)):
            assert problem["code"] == "storage" and FULL in problem["detail"]
        assert server.get(f"/api/{kept}/export").status_code == 200
        (small_disk / "filler").unlink()
        server.json("POST", f"documents/{summary['id']}/parse")
        server.settle()
        assert server.json("GET", f"documents/{summary['id']}")["ready"]
