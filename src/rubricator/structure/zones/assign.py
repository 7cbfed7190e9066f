"""Giving a document's blocks their zones."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Protocol

from msgspec.structs import replace

from rubricator.document import FURNITURE, Block, Document, Zone
from rubricator.structure.network import SHIPPED, Network
from rubricator.structure.zones import light
from rubricator.structure.zones.contract import is_contract


class ZoneClassifier(Protocol):
    def classify(self, blocks: Sequence[Block]) -> list[Zone]:
        """The zone of each block of one contract: at least one, in reading order, with no furniture."""

    def save(self, folder: Path) -> None:
        """Write everything but the manifest into this existing folder."""


@cache
def shipped_classifier() -> ZoneClassifier:
    return light.load(SHIPPED)


@cache
def _contract_detector() -> Network:
    return Network.load(SHIPPED / "contract.npz")


def content_blocks(document: Document) -> list[Block]:
    return [block for block in document.blocks if block.role not in FURNITURE and block.text]


def assign_zones(
    document: Document, classifier: ZoneClassifier | None = None, contract: bool | None = None
) -> Document:
    """`contract` overrules our own judgement of whether the document is one."""
    content = content_blocks(document)
    if not content or not (is_contract(content, _contract_detector()) if contract is None else contract):
        return document
    zones = (classifier or shipped_classifier()).classify(content)
    zoned, passed = [], 0
    for block in document.blocks:
        passed += passed < len(content) and block is content[passed]
        # Furniture and pictures go with the text before them, unless they stand above the first text of their page.
        heads_page = passed < len(content) and (
            not passed or _last_page(content[passed - 1]) != block.page == content[passed].page
        )
        is_content = passed and block is content[passed - 1]
        zoned.append(replace(block, zone=zones[passed if heads_page and not is_content else passed - 1]))
    return replace(document, blocks=tuple(zoned))


def _last_page(block: Block) -> int | None:
    return block.regions[-1].page if block.regions else None
