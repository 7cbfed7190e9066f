"""Stored documents, their jobs and their pictures."""

import shutil
from contextlib import ExitStack
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from msgspec.structs import replace
from starlette.concurrency import run_in_threadpool

from rubricator.server import tasks
from rubricator.server.entries import Job, Medium, Summary
from rubricator.server.refusals import RefusalError
from rubricator.server.routes.uploads import Uploaded
from rubricator.server.service import Running, Service
from rubricator.server.store import new_id
from rubricator.server.stored import SOURCE, Stored
from rubricator.server.wire import described, reply

router = APIRouter(tags=["documents"])


def _with_progress(service: Service, summary: Summary) -> Summary:
    return replace(summary, job=summary.job and service.jobs.with_progress(summary.job))


@router.post("/api/documents", **described(Summary, 413, 422, 429, status=202))
async def add_document(service: Running, request: Request, form: Uploaded) -> Response:
    """Keep a file, and parse it in the background. Its `job` tells the progress."""
    service.jobs.check_room()
    document = new_id()
    stored = Stored(service.store.document_folder(document), form.upload)

    def register(medium: Medium, pages: int) -> Summary:
        with service.store.transaction():
            service.jobs.check_room()
            service.store.add_document(document, form.upload, medium, pages)
            service.jobs.add("parse", document)
            return service.store.summary(document)

    with ExitStack() as on_failure:
        on_failure.callback(shutil.rmtree, stored.folder, ignore_errors=True)
        await run_in_threadpool(stored.write, SOURCE, form.file.file)
        async with service.calls.turn(request):
            arguments = stored, service.settings, form.password
            medium, pages = await service.calls.call(tasks.inspect, *arguments, name=stored.name)
        summary = await run_in_threadpool(register, medium, pages)
        on_failure.pop_all()
    return reply(summary, 202, {"Location": f"/api/documents/{document}"})


@router.get("/api/documents", **described(tuple[Summary, ...]))
def list_documents(service: Running) -> Response:
    """All documents, the newest first."""
    return reply([_with_progress(service, summary) for summary in service.store.summaries()])


@router.get("/api/documents/{document}", **described(Summary, 404))
def get_document(service: Running, document: str) -> Response:
    """One document's name, state and latest job."""
    return reply(_with_progress(service, service.store.summary(document)))


@router.delete("/api/documents/{document}", **described(None, 404, status=204))
def delete_document(service: Running, document: str) -> Response:
    """Remove its file, text, corrections and jobs, and the model if that learned from it."""
    for job in service.store.unfinished_jobs():
        if job.document == document:
            service.jobs.cancel(job.id)
    service.desk.delete(document)
    return Response(status_code=204)


@router.post("/api/documents/{document}/parse", **described(Job, 404, 409, 429, status=202))
def parse_again(service: Running, document: str) -> Response:
    """Parse it again, with the model in use. Corrections stay, and the change can be undone."""
    with service.store.transaction():
        summary = _with_progress(service, service.store.summary(document))
        if summary.reviewed:
            raise RefusalError("conflict", f"{summary.name}: marked as reviewed, so it is left as it is")
        if summary.job and summary.job.kind == "parse" and summary.job.is_unfinished:
            return reply(summary.job, 202)
        service.jobs.check_room()
        return reply(service.jobs.add("parse", document), 202)


@router.get("/api/documents/{document}/pages/{number}", **described(["image/png"], 404, 422, 429))
async def get_page_image(
    service: Running,
    request: Request,
    document: str,
    number: Annotated[int, Path(ge=1)],
    scale: Annotated[float, Query(ge=0.1, le=4, description="Pixels a point.")] = 1.5,
) -> Response:
    """A picture of a page as a viewer shows it. Plain text has none."""
    summary = await run_in_threadpool(service.store.summary, document)
    if number > summary.pages or summary.medium == "text":
        raise RefusalError("not_found", f"{summary.name}: there is no picture of a page {number}")
    stored = await run_in_threadpool(service.store.stored, document, with_steps=False)
    picture = await service.work_on(
        document, stored, service.views, request, tasks.draw, service.settings, summary.medium, number, scale
    )
    return Response(picture, media_type="image/png")


@router.get("/api/jobs/{job}", **described(Job, 404))
def get_job(service: Running, job: str) -> Response:
    """A job's state and progress."""
    return reply(service.jobs.with_progress(service.store.job(job)))


@router.post("/api/jobs/{job}/cancel", **described(Job, 404))
def cancel_job(service: Running, job: str) -> Response:
    """Stop a job, unless it has ended."""
    service.jobs.cancel(job)
    return reply(service.store.job(job))
