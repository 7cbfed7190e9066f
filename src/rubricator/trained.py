"""Models that users train: a folder with a manifest, and no code or pickle in it."""

import hashlib
import os
from collections.abc import Mapping
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar, cast, get_args

import msgspec

from rubricator.errors import InvalidFileError, RubricatorError, first_line, needing_extra
from rubricator.files import read_file, write_file

MODEL_FORMAT_VERSION = 2
MANIFEST = "manifest.json"


TaskName = Literal["labels", "titles", "zones", "blocks", "kinds"]
Loaded = TypeVar("Loaded", covariant=True)
_UNKNOWN = "this release does not know this kind of model; upgrade Rubricator"


class Method(NamedTuple):
    """The modules, in its task's folder, that hold a method's `train(examples, settings)` and its `load(folder)`."""

    trainer: str
    loader: str
    extra: str = "teach"  # the lightest with which it trains


class Task(Generic[Loaded]):
    """The methods that implement one protocol. Each is imported on first use, since it may need an extra.

    The first method is the default. Each of the `untrained` names a module whose `ready()` gives a model.
    `runs_with` is the extra that every model of the task needs, whatever trained it.
    """

    def __init__(
        self,
        name: TaskName,
        methods: Mapping[str, Method],
        untrained: Mapping[str, str] = {},
        runs_with: str | None = None,
    ) -> None:
        self.name, self.methods, self.untrained, self.default = name, methods, untrained, next(iter(methods))
        self._runs_with = runs_with

    def trainer(self, method: str) -> ModuleType:
        return self._import(self.methods[method].trainer, method, self.methods[method].extra)

    def ready(self, method: str) -> Loaded:
        """The model of a method that needs no training."""
        model: Loaded = self._import(self.untrained[method], method, self._runs_with or "teach").ready()
        return model

    def load(self, folder: str | os.PathLike[str]) -> Loaded:
        """A model for another task is refused."""
        manifest = self.check(folder)
        written = tuple(path.stat().st_mtime_ns for path in sorted(model_files(Path(folder))))
        return cast(Loaded, self._load(Path(folder).resolve(), manifest, written))

    def check(self, folder: str | os.PathLike[str]) -> "Manifest":
        """The manifest, if the model is one of this task's methods."""
        manifest = model_manifest(folder)
        if manifest.task != self.name:
            raise InvalidFileError(os.fspath(folder), f"a model for {manifest.task}, not for {self.name}; see --task")
        if manifest.method not in self.methods:
            raise InvalidFileError(os.fspath(folder), _UNKNOWN)
        return manifest

    @lru_cache(maxsize=16)  # noqa: B019 (a task lives as long as the process)
    def _load(self, folder: Path, manifest: "Manifest", written: tuple[int, ...]) -> object:
        """`written` keeps a retrained or edited model from being served from the cache."""
        method = self.methods[manifest.method]
        loader = self._import(method.loader, manifest.method, self._runs_with or method.extra)
        try:
            return loader.load(folder)
        except RubricatorError:
            raise
        except Exception as error:
            raise InvalidFileError(str(folder), f"the model is damaged or incomplete ({first_line(error)})") from None

    def _import(self, module: str, method: str, extra: str) -> ModuleType:
        with needing_extra(extra, f"method {method}"):
            return import_module(f"rubricator.tasks.{self.name}.{module}")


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


def model_size(folder: Path) -> int:
    """In bytes."""
    return sum(path.stat().st_size for path in model_files(folder))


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
    """That of a model whose format and task this release knows."""
    path = Path(folder) / MANIFEST
    try:
        manifest = msgspec.json.decode(read_file(path), type=Manifest)
    except msgspec.DecodeError as error:
        raise InvalidFileError(str(path), f"not a model manifest: {error}") from None
    if not 1 <= manifest.format_version <= MODEL_FORMAT_VERSION or manifest.task not in get_args(TaskName):
        raise InvalidFileError(os.fspath(folder), _UNKNOWN)
    return manifest
