"""Training on the reviewed documents, in a worker: labels, and headings and zones where those were corrected."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Literal

from rubricator import teaching
from rubricator.document import Document
from rubricator.errors import FileAccessError, RubricatorError
from rubricator.learn.folds import split
from rubricator.learn.training import train_model
from rubricator.server.entries import Figure, Lesson, TrainingRequest
from rubricator.server.refusals import RefusalError
from rubricator.server.stored import Stored
from rubricator.structure.models import load_models
from rubricator.tasks.labels.settings import Settings as LabelSettings
from rubricator.tasks.titles.evaluation import scoring as title_scoring
from rubricator.tasks.titles.settings import Settings as TitleSettings
from rubricator.tasks.titles.task import TITLES_TASK
from rubricator.tasks.titles.training import examples as title_examples
from rubricator.tasks.zones.evaluation import cross_validation as zone_folds
from rubricator.tasks.zones.evaluation.line_f1 import f1_by_zone
from rubricator.tasks.zones.evaluation.scoring import score_models
from rubricator.tasks.zones.protocol import content_blocks
from rubricator.tasks.zones.settings import Settings as ZoneSettings
from rubricator.tasks.zones.task import ZONES_TASK
from rubricator.tasks.zones.training.zoned_documents import check_trainable
from rubricator.workers import Progress
from rubricator.workers.serving import report_progress

_NAME = "The reviewed documents"
_MOST_FOLDS, _MOST_ZONE_FOLDS = 5, 3
_NO_BETTER = "It does worse than the shipped model, which therefore stays in use."
_UNCHECKED = "Review at least 3 different documents to get cross-validated figures."

Teacher = Callable[[Sequence[Document], TrainingRequest, Path], Lesson]


def learn(reviewed: Sequence[Stored], request: TrainingRequest, folder: Path) -> list[Lesson]:
    """Each task's model goes into a subfolder of its name."""
    documents = [stored.review().document for stored in reviewed]
    pairs = [(stored.parsed(), document) for stored, document in zip(reviewed, documents, strict=True)]
    due: dict[Literal["labels", "titles", "zones"], tuple[Teacher, bool]] = {
        "labels": (_labels, any(block.labels for document in documents for block in document.blocks)),
        "titles": (_titles, any(_headings(parsed) != _headings(document) for parsed, document in pairs)),
        "zones": (_zones, any(_is_rezoned(*pair) for pair in pairs)),
    }
    lessons, failures = [], []
    for task, (teach, is_due) in due.items():
        try:
            lessons += [teach(documents, request, folder / task)] if is_due else []
        except FileAccessError:  # A full disk is no fault of the documents, and must not cost the last model.
            raise
        except RubricatorError as error:
            failures.append(f"Cannot learn {task}: {error.cause}.")
            lessons.append(Lesson(task, used=False, notes=(failures[-1],)))
    if len(failures) == len(lessons):
        nothing = "The reviewed documents have no labels, and no corrected headings or zones, to learn from."
        raise RefusalError("conflict", " ".join(failures) or nothing)
    return lessons


def _headings(document: Document) -> Counter[str]:
    return Counter(block.text for block in document.headings)


def _is_rezoned(parsed: Document, document: Document) -> bool:
    zones = {block.id: block.zone for block in parsed.blocks}
    return any(zones.get(block.id, block.zone) != block.zone for block in document.blocks)


def _progress(stage: str) -> Progress:
    report_progress(stage, 0, 0)
    return partial(report_progress, stage)


def _folds(documents: Sequence[Document], most: int) -> int:
    return min(len({document.source and document.source.sha256 for document in documents}), most)


@contextmanager
def _if_enough() -> Iterator[None]:
    """Cross-validation needs more documents than training does."""
    try:
        yield
    except RubricatorError as error:
        if isinstance(error, FileAccessError):
            raise


def _labels(documents: Sequence[Document], request: TrainingRequest, folder: Path) -> Lesson:
    notes: list[str] = []
    settings = LabelSettings(request.effort, progress=_progress("learning labels"))
    teaching.train_labels(documents, folder, method=request.method, settings=settings, note=notes.append)
    notes = [note.partition(": ")[2] for note in notes]
    rules, folds = teaching.learned(folder), _folds(documents, _MOST_FOLDS)
    with _if_enough():
        settings = LabelSettings(request.effort, progress=_progress("cross-validating labels"))
        scores = teaching.cross_validate_labels(
            documents, folds, method=request.method, settings=settings, note=lambda note: None
        )
        figures = tuple(Figure(score.label, score.positives, score.f1) for score in scores.labels)
        return Lesson("labels", True, folds, figures, rules, tuple(notes))
    return Lesson("labels", True, rules=rules, notes=(*notes, _UNCHECKED))


def _titles(documents: Sequence[Document], request: TrainingRequest, folder: Path) -> Lesson:
    """This model only amends the shipped one, so it is used unless the figures speak against it."""
    settings = TitleSettings(request.effort, progress=_progress("learning headings"))
    read = (title_examples.from_document(document, _NAME, load_models()) for document in documents)
    examples = title_examples.Corrections([corrected for corrected in read if corrected])
    title_examples.check_trainable(examples, _NAME)
    train_model(TITLES_TASK, settings.method, examples, settings, folder)
    with _if_enough():
        folds = title_scoring.split_examples(examples, max(_folds(documents, _MOST_FOLDS), 2), 0, _NAME)
        own = title_scoring.cross_validate(folds, settings)
        f1, shipped = own.f1()[0], title_scoring.score("shipped", title_scoring.Shipped(), examples).f1()[0]
        figure, used = Figure("headings", int(own.truth.sum()), float(f1), float(shipped)), bool(f1 >= shipped)
        return Lesson("titles", used, len(folds), (figure,), notes=() if used else (_NO_BETTER,))
    return Lesson("titles", True, notes=(_UNCHECKED,))


def _zones(documents: Sequence[Document], request: TrainingRequest, folder: Path) -> Lesson:
    """This model replaces the shipped one, so it is used only if the figures speak for it."""
    zoned = [one for one in documents if (blocks := content_blocks(one)) and all(block.zone for block in blocks)]
    if _folds(zoned, _MOST_ZONE_FOLDS) < _MOST_ZONE_FOLDS:
        cause = f"review at least {_MOST_ZONE_FOLDS} different documents in which every block has a zone"
        raise RubricatorError(_NAME, cause)
    folds, method = split(zoned, _MOST_ZONE_FOLDS, 0, _NAME), ZONES_TASK.default
    for fold in folds:
        check_trainable(fold.training, _NAME)
    settings = ZoneSettings(request.effort, progress=_progress("learning zones"))
    (own,), (shipped,) = (
        zone_folds.cross_validate([method], folds, settings),
        score_models((), zoned, settings.progress),
    )
    own_f1, shipped_f1 = f1_by_zone(own.confusion), f1_by_zone(shipped.confusion)
    counts = Counter(block.zone for document in zoned for block in content_blocks(document))
    figures = tuple(Figure(zone, counts[zone], f1, shipped_f1[zone]) for zone, f1 in own_f1.items())
    if fmean(own_f1.values()) < fmean(shipped_f1.values()):
        return Lesson("zones", False, len(folds), figures, notes=(_NO_BETTER,))
    train_model(ZONES_TASK, method, zoned, settings, folder)
    return Lesson("zones", True, len(folds), figures)
