"""Giving a document's blocks their zones."""

from collections.abc import Sequence
from functools import cache

from msgspec.structs import replace

from rubricator.document import Block, Document
from rubricator.networks.network import SHIPPED, Network
from rubricator.tasks.zones.is_contract import is_contract
from rubricator.tasks.zones.methods import light
from rubricator.tasks.zones.protocol import ZoneClassifier, content_blocks


@cache
def shipped_classifier() -> ZoneClassifier:
    return light.load(SHIPPED)


@cache
def _contract_detector() -> Network:
    return Network.load(SHIPPED / "contract.npz")


def assign_zones(
    document: Document, classifier: ZoneClassifier | None = None, contract: bool | None = None
) -> Document:
    """`contract` overrules our own judgement of whether the document is one."""
    content = content_blocks(document)
    if not content or not (is_contract(content, _contract_detector()) if contract is None else contract):
        return document
    zones = (classifier or shipped_classifier()).classify(content)
    zoned: list[Block] = []
    for position in [later for later in range(1, len(zones)) if zones[later] != zones[later - 1]]:
        end = _zone_end(document.blocks, len(zoned), content[position - 1], content[position])
        zoned += [replace(block, zone=zones[position - 1]) for block in document.blocks[len(zoned) : end]]
    zoned += [replace(block, zone=zones[-1]) for block in document.blocks[len(zoned) :]]
    return replace(document, blocks=tuple(zoned))


def _zone_end(blocks: Sequence[Block], start: int, last: Block, following: Block) -> int:
    """Furniture and pictures go with the text before them, unless they stand above the first text of their page."""
    end = next(position for position in range(start, len(blocks)) if blocks[position] is last) + 1
    turns_page = bool(last.regions) and last.regions[-1].page != following.page
    while blocks[end] is not following and not (turns_page and blocks[end].page == following.page):
        end += 1
    return end
