"""Models that users train: a folder with a manifest, and no code or pickle in it."""

import os
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from rubricator.errors import InvalidFileError, MissingExtraError, RubricatorError, first_line
from rubricator.files import read_file, write_file

if TYPE_CHECKING:
    from rubricator.structure.zones.assign import ZoneClassifier

MODEL_FORMAT_VERSION = 1
MANIFEST = "manifest.json"


class Method(NamedTuple):
    """The modules that hold a method's `train(documents, settings)` and its `load(folder)`."""

    trainer: str
    loader: str


DEFAULT_ZONE_METHOD = "light"
ZONE_METHODS = {
    "light": Method("rubricator.learn.zones.light", "rubricator.structure.zones.light"),
    "tfidf": Method("rubricator.learn.zones.tfidf_training", "rubricator.learn.zones.tfidf"),
    "roberta": Method("rubricator.learn.zones.roberta", "rubricator.learn.zones.roberta"),
    "hierarchical": Method("rubricator.learn.zones.hierarchical", "rubricator.learn.zones.hierarchical"),
    "transformer": Method("rubricator.learn.zones.transformer", "rubricator.learn.zones.transformer"),
}


class Manifest(msgspec.Struct, frozen=True):
    format_version: int
    task: str
    method: str
    files: tuple[str, ...] = ()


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
    return set(folder.iterdir()) - set(model_files(folder))


def holds_tuned_encoder(folder: Path) -> bool:
    manifest = read_manifest(folder)
    return manifest is not None and manifest.method in ("roberta", "hierarchical", "transformer")


def import_method(module: str, method: str) -> ModuleType:
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"method {method}", f"needs {error.name}; install Rubricator's [train] extra") from None


def save_model(classifier: "ZoneClassifier", method: str, folder: Path) -> None:
    """The manifest comes last, so a folder that was left half written is never taken for a model."""
    folder.mkdir(parents=True, exist_ok=True)
    others = other_files(folder)
    (folder / MANIFEST).unlink(missing_ok=True)
    classifier.save(folder)
    files = tuple(sorted(path.name for path in folder.iterdir() if path not in others))
    write_file(folder / MANIFEST, msgspec.json.encode(Manifest(MODEL_FORMAT_VERSION, "zones", method, files)))


def load_model(folder: str | os.PathLike[str]) -> "ZoneClassifier":
    manifest = read_file(Path(folder) / MANIFEST)
    return _load(Path(folder).resolve(), manifest, (Path(folder) / MANIFEST).stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load(folder: Path, stored: bytes, written: int) -> "ZoneClassifier":
    """`written` keeps a retrained model from being served from the cache."""
    try:
        manifest = msgspec.json.decode(stored, type=Manifest)
    except msgspec.DecodeError as error:
        raise InvalidFileError(str(folder / MANIFEST), f"not a model manifest: {error}") from None
    if (
        manifest.format_version != MODEL_FORMAT_VERSION
        or manifest.task != "zones"
        or manifest.method not in ZONE_METHODS
    ):
        raise InvalidFileError(str(folder), "this release does not know this kind of model; upgrade Rubricator")
    loader = import_method(ZONE_METHODS[manifest.method].loader, manifest.method)
    try:
        classifier: ZoneClassifier = loader.load(folder)
    except RubricatorError:
        raise
    except Exception as error:
        raise InvalidFileError(str(folder), f"the model is damaged or incomplete ({first_line(error)})") from None
    return classifier
