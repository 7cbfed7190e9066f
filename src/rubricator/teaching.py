"""The Python entry points for the user's own labels and document families: train, evaluate, apply and explain."""

import os
import warnings
from collections.abc import Sequence
from pathlib import Path

from rubricator.document import Document
from rubricator.errors import InvalidFileError
from rubricator.learn.corpus import read_corrected
from rubricator.learn.folds import split
from rubricator.learn.training import train_model
from rubricator.options import Options
from rubricator.tasks.catalogue import TASKS
from rubricator.tasks.kinds import explanation as explaining
from rubricator.tasks.kinds.evaluation import scoring as kinds_scoring
from rubricator.tasks.kinds.explanation import Explanation
from rubricator.tasks.kinds.labelling import assign_labels
from rubricator.tasks.kinds.protocol import KindsModel
from rubricator.tasks.kinds.task import KINDS_TASK
from rubricator.tasks.kinds.training import train_nearest as kinds
from rubricator.tasks.labels.evaluation.cross_validation import cross_validate, score_labeller
from rubricator.tasks.labels.evaluation.scoring import Evaluation
from rubricator.tasks.labels.protocol import Labeller
from rubricator.tasks.labels.settings import Settings
from rubricator.tasks.labels.task import LABELS_TASK
from rubricator.tasks.labels.training.examples import examples_of
from rubricator.tasks.labels.training.label_checks import Note, check_labelled, check_trainable, label_counts, tidied

Folder = str | os.PathLike[str]
Corpus = Folder | Sequence[Document]
_DEFAULT, _USUAL = LABELS_TASK.default, Settings()


def _warn(message: str) -> None:
    warnings.warn(message, stacklevel=4)


def train_labels(
    corrected: Corpus, out: Folder, *, method: str = _DEFAULT, settings: Settings = _USUAL, note: Note = _warn
) -> dict[str, int]:
    """Learns the blocks' `labels` from documents or a folder of their JSON, and gives each label's number of examples.

    `note` is told of likely slips, such as a label that is seen once.
    """
    documents, name = _labelled(corrected)
    check_trainable(documents, name, note)
    train_model(LABELS_TASK, _known(method), examples_of(documents, settings.features), settings, Path(out))
    return dict(label_counts(documents))


def cross_validate_labels(
    gold: Corpus, folds: int, *, method: str = _DEFAULT, settings: Settings = _USUAL, note: Note = _warn
) -> Evaluation:
    """Trains on all parts of the documents but one and labels that one, for each of `folds` parts."""
    documents, name = _labelled(gold)
    check_trainable(documents, name, note)
    parts = split(documents, folds, settings.seed, name)
    for number, part in enumerate(parts, 1):
        check_trainable(part.training, f"{name}, without fold {number}", lambda message: None)
    return cross_validate(_known(method), parts, settings)


def evaluate_labels(gold: Corpus, model: Folder) -> Evaluation:
    labeller = LABELS_TASK.load(model)
    documents, name = _labelled(gold)
    check_labelled(documents, name)
    return score_labeller(os.fspath(model), labeller, documents)


def train_kinds(
    corrected: Corpus, out: Folder, *, method: str = _DEFAULT, settings: Settings = _USUAL, note: Note = _warn
) -> dict[str, int]:
    """Learns the families, and gives each one's number of documents. One with labels gets a labeller of `method`.

    A document's family is its `kind` or else, in a folder, the name of its subfolder.
    """
    documents, name = _of_families(corrected)
    families = kinds.by_family(documents, name)
    kinds.check_families(families, name)
    documents = []
    for kind, members in families.items():
        documents += (members := tidied(members, f"{name}, family {kind}"))
        if label_counts(members):
            check_trainable(members, f"{name}, family {kind}", note)
    train_model(KINDS_TASK, KINDS_TASK.default, kinds.Examples(documents, _known(method)), settings, Path(out))
    return {kind: len(members) for kind, members in families.items()}


def cross_validate_kinds(gold: Corpus, folds: int, *, seed: int = 0) -> Evaluation:
    documents, name = _of_families(gold)
    return kinds_scoring.cross_validate(split(documents, folds, seed, name), name)


def evaluate_kinds(gold: Corpus, model: Folder) -> Evaluation:
    families = KINDS_TASK.load(model).families
    return kinds_scoring.score_families(os.fspath(model), [(families, _of_families(gold)[0])])


def label(document: Document, model: Folder | Sequence[Folder]) -> Document:
    """The document with the labels, and the `kind`, that `parse` would give it with these models."""
    return assign_labels(document, *_models(model))


def explain(
    document: Document, model: Folder | Sequence[Folder], *, blocks: Sequence[str] = (), label: str | None = None
) -> Explanation:
    """Why the models give what they give. `blocks` (ids) and `label` narrow it; with both, it says why or why not."""
    return explaining.explain(document, *_models(model), [blocks] if isinstance(blocks, str) else blocks, label)


def learned(model: Folder | Sequence[Folder]) -> str:
    """What the models learned, as text: their rules, or their strongest evidence."""
    labeller, sorter = _models(model)
    parts = []
    for kind in sorter.families.names.tolist() if sorter else ():
        own = sorter and sorter.labeller(kind)
        parts.append(f"Family {kind}\n{own.summary()}" if own else f"Family {kind}, without labels\n")
    return "\n".join([*parts, labeller.summary()] if labeller else parts)


def _models(model: Folder | Sequence[Folder]) -> tuple[Labeller | None, KindsModel | None]:
    folders = [model] if isinstance(model, str | os.PathLike) else model
    options = Options(models=tuple(map(Path, folders)))
    chosen = options.labeller(), options.kinds_model()
    if not any(chosen):
        raise InvalidFileError(", ".join(map(str, folders)) or "model", "no model for labels or for kinds")
    return chosen


def _known(method: str) -> str:
    if method not in LABELS_TASK.methods:
        raise ValueError(f"{method!r} is not one of {', '.join(TASKS['labels'].methods)}")
    return method


def _labelled(corpus: Corpus) -> tuple[list[Document], str]:
    """With the name that stands for the documents in messages."""
    if isinstance(corpus, str | os.PathLike):
        return tidied(list(read_corrected(Path(corpus)).values()), os.fspath(corpus)), os.fspath(corpus)
    return tidied(corpus, "the documents"), "the documents"


def _of_families(corpus: Corpus) -> tuple[Sequence[Document], str]:
    if isinstance(corpus, str | os.PathLike):
        return kinds.read_families(Path(corpus)), os.fspath(corpus)
    return corpus, "the documents"
