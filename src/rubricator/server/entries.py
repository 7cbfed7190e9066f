"""What the store keeps about documents, jobs and the model, as the API shows it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from rubricator.server.refusals import Problem

JobKind = Literal["parse", "apply", "train"]
JobState = Literal["queued", "running", "done", "failed", "cancelled"]
Medium = Literal["pdf", "image", "text"]
LabelMethod = Literal["boosted", "bayes", "rules"]
Revision = Annotated[int, Meta(ge=0, le=2**62, description="Goes up with each change to the document.")]


class Job(Struct, frozen=True):
    """While it runs, `done` and `total` count the work of its `stage`: pages, or steps of training."""

    id: str
    kind: JobKind
    document: str | None
    state: JobState
    error: Problem | None = None
    stage: str = ""
    done: int = 0
    total: int = 0

    @property
    def is_unfinished(self) -> bool:
        return self.state in ("queued", "running")


class Summary(Struct, frozen=True):
    """A stored document. `ready`: it has been parsed. `warning` names pages without usable text.

    `corrections` counts the blocks that a person has settled, and `job` is the document's latest. The `medium` of a
    Word file is `pdf`, which it is read as.
    """

    id: str
    name: str
    added: str
    pages: int
    medium: Medium
    ready: bool
    reviewed: bool
    revision: Revision
    corrections: int
    labels: tuple[str, ...]
    warning: str | None
    job: Job | None


class TrainingRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """`method` is the one for labels, and `effort` scales the steps of training."""

    method: LabelMethod = "boosted"
    effort: Annotated[float, Meta(ge=0.01, le=10)] = 1.0
    apply: Annotated[bool, Meta(description="Apply the model to all other documents, and to later uploads.")] = True


class Figure(Struct, frozen=True):
    """Cross-validated F1 of a label, zone or headings, beside that of the shipped model on the same documents."""

    name: str
    examples: int
    f1: float
    shipped_f1: float | None = None


class Lesson(Struct, frozen=True):
    """What was learned for one task. It is `used` unless it failed, or was not shown to beat the shipped model."""

    task: Literal["labels", "titles", "zones"]
    used: bool
    folds: int = 0
    figures: tuple[Figure, ...] = ()
    rules: str = ""
    notes: tuple[str, ...] = ()


class Model(Struct, frozen=True):
    """The latest training's result. `documents` are those that it learned from."""

    id: str
    trained: str
    method: LabelMethod
    applied: bool
    documents: tuple[str, ...]
    lessons: tuple[Lesson, ...]
