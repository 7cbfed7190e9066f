"""The contract map: what refers to what."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

ReferenceStatus = Literal["internal", "external", "unresolved"]


class Reference(Struct, frozen=True, gc=False):
    """The characters `text[start:end]` of a block, which cite a clause or an attachment.

    `targets` holds block ids, and is empty unless the reference is internal. A range has one for each of its clauses.
    """

    block: str
    start: int
    end: int
    status: ReferenceStatus
    targets: tuple[str, ...] = ()

    def among(self, ids: set[str]) -> "Reference":
        """Without the targets that a part of the document leaves out."""
        return replace(self, targets=tuple(target for target in self.targets if target in ids))


class Mention(Struct, frozen=True, gc=False):
    """The characters `text[start:end]` of a block, which spell a defined term."""

    block: str
    start: int
    end: int


class Term(Struct, frozen=True, gc=False):
    """A defined term, the places that define it, and the places that use it."""

    term: str
    definitions: tuple[Mention, ...]
    uses: tuple[Mention, ...] = ()

    def among(self, ids: set[str]) -> "Term":
        places = (tuple(mention for mention in part if mention.block in ids) for part in (self.definitions, self.uses))
        return Term(self.term, *places)


class ContentsLink(Struct, frozen=True, gc=False):
    """The id of an entry in the printed table of contents, and that of the block which it lists."""

    entry: str
    heading: str
