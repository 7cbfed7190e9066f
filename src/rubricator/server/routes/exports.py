"""Outputs: of a file in one call, and of a stored document."""

from dataclasses import replace
from enum import StrEnum
from pathlib import PurePosixPath
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Depends, Query, Request, Response
from starlette.concurrency import run_in_threadpool

from rubricator.document import Zone
from rubricator.export import FORMATS
from rubricator.export.settings import DPI, SMALLEST_CHUNK, ExportSettings
from rubricator.server import tasks
from rubricator.server.refusals import RefusalError
from rubricator.server.routes.uploads import Uploaded
from rubricator.server.service import Running
from rubricator.server.wire import described

router = APIRouter(tags=["outputs"])

Format = StrEnum("Format", list(FORMATS))  # type: ignore[misc]
_MEDIA_TYPES = sorted({form.media_type for form in FORMATS.values()})
_LONGEST_WARNING = 1000


async def _export(
    to: Format = Format("json"),  # noqa: B008
    zones: Annotated[list[Zone], Query(description="Only these zones of a contract.")] = [],  # noqa: B006
    keep_furniture: bool = False,
    page_marks: bool = False,
    chunk_size: Annotated[int | None, Query(ge=SMALLEST_CHUNK, le=2**31, description="In characters.")] = None,
    dpi: Annotated[int, Query(ge=1, le=2400, description="Of the coordinates in `page` and `coco`.")] = DPI,
    break_signatures: Annotated[bool, Query(description="Write a `pdf` even if that voids its signatures.")] = False,
) -> tasks.Export:
    settings = ExportSettings(
        keep_furniture=keep_furniture,
        page_marks=page_marks,
        chunk_size=chunk_size,
        dpi=dpi,
        break_signatures=break_signatures,
    )
    return tasks.Export(to.value, settings, tuple(zones))


Exporting = Annotated[tasks.Export, Depends(_export)]


@router.post("/api/parse", **described(_MEDIA_TYPES, 413, 422, 429))
async def parse(
    service: Running,
    request: Request,
    form: Uploaded,
    export: Exporting,
    trained: Annotated[bool, Query(description="Use the model that was applied here. It needs the token.")] = False,
) -> Response:
    """Parse a file and answer with the output. Nothing is kept.

    The header `Rubricator-Warning` names any pages without usable text, percent-encoded.
    """
    if trained and not request.state.has_token:  # The model holds words of the stored documents.
        raise RefusalError.unauthorized()
    name, options = form.upload.name, form.upload.options(service.settings.options)
    options = replace(options, password=form.password or options.password)
    async with service.calls.turn(request):
        if trained:
            _, folders = await run_in_threadpool(service.jobs.models_in_use)
            options = replace(options, models=(*options.models, *folders.values()))
        data = await form.file.read()
        output = await service.calls.call(tasks.parse_once, data, name, options, service.settings, export, name=name)
    service.metrics.pages.inc(output.pages)
    return _download(output, name, export.to)


@router.get("/api/documents/{document}/export", **described(_MEDIA_TYPES, 404, 409, 422, 429))
async def export_document(service: Running, request: Request, document: str, export: Exporting) -> Response:
    """A stored document with its corrections, in any format."""
    stored = await run_in_threadpool(service.desk.stored, document)
    output = await service.work_on(
        document, stored, service.calls, request, tasks.export_stored, service.settings, export
    )
    return _download(output, stored.name, export.to)


def _download(output: tasks.Output, name: str, to: str) -> Response:
    file = quote(f"{PurePosixPath(name).stem}.{FORMATS[to].extension}", safe="")
    plain = file if "%" not in file else f"document.{FORMATS[to].extension}"
    headers = {"Content-Disposition": f"attachment; filename=\"{plain}\"; filename*=UTF-8''{file}"}
    if output.warning:
        headers["Rubricator-Warning"] = quote(output.warning[:_LONGEST_WARNING], safe=" :;,()[]'")
    return Response(output.content, headers=headers, media_type=FORMATS[to].media_type)
