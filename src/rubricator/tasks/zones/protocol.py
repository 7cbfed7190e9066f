"""What every zone method reads and gives."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from rubricator.document import FURNITURE, Block, Document, Zone


class ZoneClassifier(Protocol):
    def classify(self, blocks: Sequence[Block]) -> list[Zone]:
        """The zone of each block of one contract: at least one, in reading order, with no furniture."""

    def save(self, folder: Path) -> None:
        """Write everything but the manifest into this existing folder."""


def content_blocks(document: Document) -> list[Block]:
    return [block for block in document.blocks if block.role not in FURNITURE and block.text]
