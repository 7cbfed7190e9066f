"""The corrected documents that zones can be learned from."""

from collections.abc import Callable, Sequence
from pathlib import Path

from rubricator.document import Document
from rubricator.errors import InvalidFileError
from rubricator.learn.corpus import read_corrected
from rubricator.tasks.zones.protocol import content_blocks

LEAST_DOCUMENTS = 2


def read_zoned(folder: Path, note: Callable[[str], None]) -> list[Document]:
    """The documents, at any depth, in which all text has a zone. `note` is told of those that have none."""
    documents, skipped = [], []
    for path, document in read_corrected(folder).items():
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


def check_trainable(documents: Sequence[Document], name: str) -> None:
    if len(documents) < LEAST_DOCUMENTS:
        cause = f"too few documents with zones to train on: {len(documents)}, and {LEAST_DOCUMENTS} are the least"
        raise InvalidFileError(name, cause)
    if len({block.zone for document in documents for block in content_blocks(document)}) < 2:
        raise InvalidFileError(name, "all blocks have the same zone, so there is nothing to learn")
