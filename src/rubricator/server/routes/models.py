"""Learning from the reviewed documents."""

from typing import Annotated

from fastapi import APIRouter, Response
from msgspec import Struct

from rubricator.server.entries import Job, Model, TrainingRequest
from rubricator.server.refusals import RefusalError
from rubricator.server.service import Running
from rubricator.server.wire import body_of, described, reply

router = APIRouter(tags=["training"])


class Training(Struct, frozen=True):
    """The latest job of training, and the latest model."""

    job: Job | None
    model: Model | None


@router.get("/api/training", **described(Training))
def get_training(service: Running) -> Response:
    """The progress of training, and the model's cross-validated figures and rules."""
    with service.store.transaction():
        job, model = service.store.last_training(), service.store.model()
    return reply(Training(job and service.jobs.with_progress(job), model))


@router.post("/api/training", **described(Job, 409, 429, status=202, body=TrainingRequest))
def train(service: Running, request: Annotated[TrainingRequest, body_of(TrainingRequest)]) -> Response:
    """Learn labels, and headings and zones where those were corrected, from the reviewed documents."""
    with service.store.transaction():
        if (last := service.store.last_training()) and service.jobs.with_progress(last).is_unfinished:
            raise RefusalError("conflict", "training is under way already")
        if not any(summary.reviewed for summary in service.store.summaries()):
            raise RefusalError("conflict", "no document is marked as reviewed")
        service.jobs.check_room()
        return reply(service.jobs.add("train", None, request), 202)


@router.post("/api/training/apply", **described(tuple[Job, ...], 409, 429, status=202))
def apply_model(service: Running) -> Response:
    """Apply the model to all documents that are not reviewed, and to later uploads. Corrections stay."""
    service.jobs.check_room()
    return reply(service.jobs.apply_model(), 202)
