"""The outline, as the FinTOC shared tasks' scorers read it."""

import msgspec

from rubricator.document import Document
from rubricator.export.controls import escaped
from rubricator.export.wording import marked


def to_fintoc(document: Document) -> bytes:
    entries = [
        {"id": position, "text": marked(heading), "depth": document.level(heading), "page": heading.page}
        for position, heading in enumerate(document.headings)
    ]
    return escaped(msgspec.json.format(msgspec.json.encode(entries))) + b"\n"
