"""The contract map: references, defined terms and contents links, from a document's blocks alone."""

from msgspec.structs import replace

from rubricator.contracts.contents import link_contents
from rubricator.contracts.references import Resolver
from rubricator.contracts.terms import find_terms
from rubricator.document import Document
from rubricator.document.clauses import ClauseIndex


def map_contract(document: Document) -> Document:
    index = ClauseIndex(document.blocks)
    terms = find_terms(document.blocks)
    return replace(
        document,
        references=tuple(resolved.reference for resolved in Resolver(index, terms).resolve()),
        terms=terms,
        contents_links=link_contents(index),
    )
