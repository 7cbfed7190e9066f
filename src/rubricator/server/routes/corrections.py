"""Exploring and correcting a stored document."""

from heapq import nsmallest
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct
from starlette.concurrency import run_in_threadpool

from rubricator.server import tasks
from rubricator.server.desk import Blocks, Change
from rubricator.server.entries import Revision, Summary
from rubricator.server.refusals import RefusalError
from rubricator.server.review.edits import Edit
from rubricator.server.review.looks import Looks
from rubricator.server.service import Running
from rubricator.server.wire import body_of, described, reply
from rubricator.tasks.kinds.explanation import Reason

router = APIRouter(tags=["corrections"])

_SURE = 0.995


class Seen(Struct, frozen=True, forbid_unknown_fields=True):
    """The revision that the sender last saw. If the document has changed since, the answer is 409."""

    revision: Revision


class Correction(Seen, frozen=True):
    """One edit, to the revision that the sender last saw."""

    edit: Edit


class Verdict(Seen, frozen=True):
    """Training learns from the documents that are reviewed, and no model changes them."""

    reviewed: bool


class Details(Struct, frozen=True):
    """`alike` holds the ids of the blocks that look like this one, and `reasons` explain a model's labels."""

    citation: str | None
    headings: list[str]
    alike: list[str]
    reasons: list[Reason]


class Doubt(Struct, frozen=True):
    """A block that nobody has settled, with the lowest confidence among its role and its labels."""

    block: str
    confidence: float


@router.get("/api/documents/{document}/blocks", **described(Blocks, 404, 409))
def get_blocks(service: Running, document: str) -> Response:
    """The pages and the corrected blocks."""
    return reply(service.desk.blocks(document))


@router.get("/api/documents/{document}/blocks/{block}", **described(Details, 404, 409))
def get_block_details(service: Running, document: str, block: str) -> Response:
    """A block's citation, the blocks that look like it, and the reasons for its labels."""
    current = service.desk.review(document).document
    try:
        found = current.block(block)
    except KeyError:
        raise RefusalError("not_found", f"no block has the id {block!r}") from None
    reasons = [one for one in service.store.reasons(document) if one.block == block and one.label in found.labels]
    alike = [one.id for one in Looks(current).like(found)]
    return reply(Details(current.citation(found), current.heading_path(found), alike, reasons))


@router.get("/api/documents/{document}/find", **described(tuple[str, ...], 404, 409))
def find_clause(service: Running, document: str, citation: Annotated[str, Query(max_length=200)]) -> Response:
    """The ids of the clause cited as "4.2(b)" or "Exhibit A, 3", and of all under it."""
    return reply([block.id for block in service.desk.review(document).document.find(citation)])


@router.get("/api/documents/{document}/queue", **described(tuple[Doubt, ...], 404, 409))
def get_queue(service: Running, document: str, most: Annotated[int, Query(ge=1, le=10**6)] = 500) -> Response:
    """The blocks to look at, the least confident first."""
    review, doubts = service.desk.review(document), []
    scores = {(reason.block, reason.label): reason.score for reason in service.store.reasons(document)}
    for block in review.document.blocks:
        settled = review.corrected.get(block.id, ())
        labels = () if "labels" in settled else block.labels
        confidences = [scores.get((block.id, label), 1.0) for label in labels]
        if (least := min([1.0 if "shape" in settled else block.confidence, *confidences])) < _SURE:
            doubts.append(Doubt(block.id, round(least, 3)))
    return reply(nsmallest(most, doubts, key=lambda doubt: doubt.confidence))


@router.get("/api/documents/{document}/links", **described(tasks.Links, 404, 409, 429))
async def get_links(service: Running, request: Request, document: str) -> Response:
    """References, defined terms and findings, worked out from the corrected blocks."""
    stored = await run_in_threadpool(service.desk.stored, document)
    return reply(await service.work_on(document, stored, service.views, request, tasks.find_links))


@router.post("/api/documents/{document}/corrections", **described(Change, 404, 409, 422, body=Correction))
def correct(service: Running, document: str, correction: Annotated[Correction, body_of(Correction)]) -> Response:
    """Make one correction."""
    return reply(service.desk.edit(document, correction.revision, correction.edit))


@router.post("/api/documents/{document}/undo", **described(Change, 404, 409, body=Seen))
def undo(service: Running, document: str, seen: Annotated[Seen, body_of(Seen)]) -> Response:
    """Take back the last change: a correction, or what parsing again or a model did."""
    return reply(service.desk.turn(document, seen.revision, undo=True))


@router.post("/api/documents/{document}/redo", **described(Change, 404, 409, body=Seen))
def redo(service: Running, document: str, seen: Annotated[Seen, body_of(Seen)]) -> Response:
    """Make the change that was last taken back."""
    return reply(service.desk.turn(document, seen.revision, undo=False))


@router.put("/api/documents/{document}/reviewed", **described(Summary, 404, 409, body=Verdict))
def mark_reviewed(service: Running, document: str, verdict: Annotated[Verdict, body_of(Verdict)]) -> Response:
    """Mark it as reviewed throughout, or take that back."""
    service.desk.mark(document, verdict.revision, verdict.reviewed)
    return reply(service.store.summary(document))
