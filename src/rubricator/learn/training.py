"""From corrected documents to a model folder, whatever the method."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rubricator.errors import FileAccessError, first_line
from rubricator.learn.settings import Settings
from rubricator.trained import MANIFEST, Task, edited_files, model_files, other_files, save_model

_UNFINISHED = ".unfinished-"


def train_model(task: Task[object], method: str, examples: object, settings: Settings, folder: Path) -> None:
    """The folder is checked first. A model already in it stays until the new one is completely written."""
    with _workspace(folder) as workspace:
        model = task.trainer(method).train(examples, settings)
        with _writing(folder):
            save_model(model, task.name, method, workspace)
            _move_model(workspace, folder)


@contextmanager
def _workspace(folder: Path) -> Iterator[Path]:
    """It lies inside the folder: that proves the folder writable, and keeps the last moves on one disk."""
    with _writing(folder):
        is_new = not folder.exists()
        if folder.is_file():
            raise FileAccessError(str(folder), "is a file, and a model is a folder")
        folder.mkdir(parents=True, exist_ok=True)
        others = sorted(path.name for path in other_files(folder) if not path.name.startswith(_UNFINISHED))
        if others:
            cause = f"holds {others[0]}, which is no part of a model; choose a new or empty folder"
            raise FileAccessError(str(folder), cause)
        _check_unedited(folder)
        workspace = TemporaryDirectory(prefix=_UNFINISHED, dir=folder)
    try:
        with workspace:
            yield Path(workspace.name)
    finally:
        if is_new:
            with suppress(OSError):
                folder.rmdir()  # Succeeds only where training failed and left it empty.


def _move_model(source: Path, folder: Path) -> None:
    """The manifest goes first and comes last, so a mixture of two models is never taken for one."""
    if clashes := sorted(path.name for path in other_files(folder) if (source / path.name).exists()):
        raise FileAccessError(str(folder), f"{clashes[0]} was put here during training, and would be overwritten")
    _check_unedited(folder)
    for path in sorted(model_files(folder), key=lambda path: path.name != MANIFEST):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for path in sorted(model_files(source), key=lambda path: path.name == MANIFEST):
        path.replace(folder / path.name)


def _check_unedited(folder: Path) -> None:
    if edited := edited_files(folder):
        raise FileAccessError(str(edited[0]), "was edited, and would be overwritten; move it, or choose another folder")


@contextmanager
def _writing(folder: Path) -> Iterator[None]:
    try:
        yield
    except FileAccessError:
        raise
    except Exception as error:  # safetensors reports a full disk with an error of its own.
        raise FileAccessError(str(folder), f"cannot write: {first_line(error)}") from None
