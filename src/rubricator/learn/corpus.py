"""Reading a folder of corrected documents, to train on or to score against."""

from collections.abc import Callable
from pathlib import Path

from rubricator.document import Document
from rubricator.errors import FileAccessError, InvalidFileError
from rubricator.export.json import load
from rubricator.structure.zones.assign import content_blocks
from rubricator.trained import model_files


def read_zoned(folder: Path, note: Callable[[str], None]) -> list[Document]:
    """The documents, at any depth, in which all text has a zone. `note` is told of those that have none."""
    if not folder.is_dir():
        raise FileAccessError(str(folder), "not a folder" if folder.exists() else "no such folder")
    paths = sorted(filter(_is_document, folder.rglob("*")))
    if not paths:
        raise InvalidFileError(str(folder), "the folder holds no .json file; make some with parse --to json")
    documents, skipped = [], []
    for path in paths:
        document = load(path)
        blocks = content_blocks(document)
        unzoned = [block for block in blocks if block.zone is None]
        if len(unzoned) == len(blocks):
            skipped.append(path)
        elif unzoned:
            raise InvalidFileError(str(path), f"block {unzoned[0].id} has no zone, though others have; give it one")
        else:
            documents.append(document)
    if not documents:
        raise InvalidFileError(str(folder), "no document has zones; parse them with --contract yes")
    for path in skipped:
        note(f"{path}: skipped, since it has no zones")
    return documents


def _is_document(path: Path) -> bool:
    """Not macOS's "._name" metadata, and no part of a model that is kept among the documents."""
    is_json = path.suffix.lower() == ".json" and not path.is_dir()
    return is_json and not path.name.startswith("._") and path not in model_files(path.parent)
