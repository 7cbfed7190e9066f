"""Models that users train: a folder with a manifest, and no code or pickle in it."""

import hashlib
import os
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple, Protocol

import msgspec

from rubricator.errors import InvalidFileError, RubricatorError, first_line, needing_extra
from rubricator.files import read_file, write_file

MODEL_FORMAT_VERSION = 1
MANIFEST = "manifest.json"


class Method(NamedTuple):
    """The modules, below `rubricator`, that hold a method's `train(examples, settings)` and its `load(folder)`."""

    trainer: str
    loader: str
    extra: str = "teach"  # the lightest with which it trains


class Task(NamedTuple):
    """The first method is the default. Each of the `untrained` names a module whose `ready()` gives a model."""

    methods: Mapping[str, Method]
    untrained: Mapping[str, str] = {}

    @property
    def default(self) -> str:
        return next(iter(self.methods))


TASKS = {
    "labels": Task(
        {
            "boosted": Method("tasks.labels.training.train_boosted", "tasks.labels.methods.boosted"),
            "bayes": Method("tasks.labels.training.train_bayes", "tasks.labels.methods.bayes"),
            "rules": Method("tasks.labels.training.train_theory", "tasks.labels.methods.theory"),
        }
    ),
    "titles": Task(
        {
            "boosted": Method("tasks.titles.training.train_boosted", "tasks.titles.methods.boosted"),
            **dict.fromkeys(
                ("decision-tree", "extra-trees", "gradient-boosting", "deep-boosting"),
                Method("tasks.titles.training.train_fintoc", "tasks.titles.methods.fintoc_trees"),
            ),
        },
        {"rules": "tasks.titles.methods.seven_rules"},
    ),
    "zones": Task(
        {
            "light": Method("tasks.zones.training.train_light", "tasks.zones.methods.light", "train"),
            "tfidf": Method("tasks.zones.training.train_tfidf", "tasks.zones.methods.tfidf"),
            "roberta": Method("tasks.zones.methods.roberta", "tasks.zones.methods.roberta", "train"),
            "hierarchical": Method("tasks.zones.methods.hierarchical", "tasks.zones.methods.hierarchical", "train"),
            "transformer": Method("tasks.zones.methods.transformer", "tasks.zones.methods.transformer", "train"),
        }
    ),
    "blocks": Task(
        {
            **dict.fromkeys(
                ("yolo-small", "yolo-medium", "yolo-large"),
                Method("tasks.blocks.training.train_yolo", "tasks.blocks.methods.yolo", "train"),
            ),
            "retinanet": Method("tasks.blocks.training.train_retinanet", "tasks.blocks.methods.retinanet", "train"),
            "contours": Method("tasks.blocks.training.train_contours", "tasks.blocks.methods.contours", "train"),
            "proposals": Method("tasks.blocks.training.train_proposals", "tasks.blocks.methods.proposals", "train"),
        },
        {"smoothing": "tasks.blocks.methods.smoothing"},
    ),
    "kinds": Task({"nearest": Method("tasks.kinds.training.train_nearest", "tasks.kinds.methods.nearest")}),
}


class Model(Protocol):
    def save(self, folder: Path) -> None:
        """Write everything but the manifest into this existing folder."""


class Manifest(msgspec.Struct, frozen=True):
    format_version: int
    task: str
    method: str
    files: tuple[str, ...] = ()
    digests: tuple[tuple[str, str], ...] = ()  # of the text files, which users may edit


def read_manifest(folder: Path) -> Manifest | None:
    """None where the folder is no model."""
    try:
        return msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
    except (OSError, ValueError, msgspec.DecodeError):
        return None


def model_files(folder: Path) -> list[Path]:
    """The files in the folder that belong to its model, if it has one."""
    manifest = read_manifest(folder)
    return [path for path in folder.iterdir() if path.name in (MANIFEST, *manifest.files)] if manifest else []


def other_files(folder: Path) -> set[Path]:
    """All else, in the folders of the models inside it too."""
    own = set(model_files(folder))
    return set(folder.iterdir()).difference(own).union(*(other_files(path) for path in own if path.is_dir()))


def edited_files(folder: Path) -> list[Path]:
    """The text files that have changed since training wrote them, in the models inside this one too."""
    manifest, own = read_manifest(folder), model_files(folder)
    written = dict(manifest.digests if manifest else ())
    edited = [path for path in own if path.name in written and _digest(path) != written[path.name]]
    return edited + [inner for path in own if path.is_dir() for inner in edited_files(path)]


def _digest(path: Path) -> str:
    return hashlib.sha256(read_file(path)).hexdigest()


def import_trainer(task: str, method: str) -> ModuleType:
    entry = TASKS[task].methods[method]
    return _import(entry.trainer, method, entry.extra)


def _import(module: str, method: str, extra: str = "teach") -> ModuleType:
    """A detector runs with `scan`, whatever trained it."""
    with needing_extra("scan" if module.startswith("tasks.blocks.methods.") else extra, f"method {method}"):
        return import_module(f"rubricator.{module}")


def save_model(model: Model, task: str, method: str, folder: Path) -> None:
    """The manifest comes last, so a folder that was left half written is never taken for a model."""
    folder.mkdir(parents=True, exist_ok=True)
    others = other_files(folder)
    (folder / MANIFEST).unlink(missing_ok=True)
    model.save(folder)
    files = tuple(sorted(path.name for path in folder.iterdir() if path not in others))
    digests = tuple((name, _digest(folder / name)) for name in files if name.endswith(".txt"))
    write_file(folder / MANIFEST, msgspec.json.encode(Manifest(MODEL_FORMAT_VERSION, task, method, files, digests)))


def model_manifest(folder: str | os.PathLike[str]) -> Manifest:
    """That of a model which this release can use."""
    path = Path(folder) / MANIFEST
    try:
        manifest = msgspec.json.decode(read_file(path), type=Manifest)
    except msgspec.DecodeError as error:
        raise InvalidFileError(str(path), f"not a model manifest: {error}") from None
    known = manifest.task in TASKS and manifest.method in TASKS[manifest.task].methods
    if manifest.format_version != MODEL_FORMAT_VERSION or not known:
        raise InvalidFileError(os.fspath(folder), "this release does not know this kind of model; upgrade Rubricator")
    return manifest


def load_model(folder: str | os.PathLike[str], task: str | None = None) -> Any:
    """What its method's `load` gives. With `task`, a model for another task is refused."""
    manifest = model_manifest(folder)
    if task not in (None, manifest.task):
        raise InvalidFileError(os.fspath(folder), f"a model for {manifest.task}, not for {task}; see --task")
    written = tuple(path.stat().st_mtime_ns for path in sorted(model_files(Path(folder))))
    return _load(Path(folder).resolve(), manifest, written)


@lru_cache(maxsize=16)
def _load(folder: Path, manifest: Manifest, written: tuple[int, ...]) -> Any:
    """`written` keeps a retrained or edited model from being served from the cache."""
    entry = TASKS[manifest.task].methods[manifest.method]
    loader = _import(entry.loader, manifest.method, entry.extra)
    try:
        return loader.load(folder)
    except RubricatorError:
        raise
    except Exception as error:
        raise InvalidFileError(str(folder), f"the model is damaged or incomplete ({first_line(error)})") from None


def untrained_model(task: str, method: str) -> Any:
    if task not in TASKS or method not in TASKS[task].untrained:
        known = ", ".join(f"{name}={choice}" for name, entry in TASKS.items() for choice in entry.untrained)
        raise ValueError(f"{task}={method} is not one of {known}; the other methods are trained first")
    return _import(TASKS[task].untrained[method], method).ready()
