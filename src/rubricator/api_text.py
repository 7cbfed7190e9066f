"""The Python entry points for text that is already in memory. They need no worker, since pdfium has no part in them."""

import hashlib
from collections.abc import Iterable, Sequence

from rubricator.api import Folder, model_folders, one_blas_thread
from rubricator.document import Block, Document, Source, Zone
from rubricator.options import Options
from rubricator.pages.reading import text_pages
from rubricator.pages.sharing import Reading
from rubricator.pipeline import finish, structure
from rubricator.tasks.zones.assign import shipped_classifier


def parse_text(text: str, *, contract: bool | None = None, model: Folder | Sequence[Folder] = ()) -> Document:
    """As `parse`, for plain text."""
    options = Options(contract=contract, models=model_folders(model))
    source = Source("<text>", hashlib.sha256(text.encode(errors="replace")).hexdigest())
    with one_blas_thread():
        return finish(structure(Reading(text_pages(text, source.name)), source, options), options)


def classify_segments(segments: Iterable[str], *, model: Folder | Sequence[Folder] = ()) -> list[Zone]:
    """The zone of each segment (a paragraph, a heading) of one contract, given in reading order."""
    if isinstance(segments, str):
        raise TypeError("give a list of segments, or use parse_text for a whole text")
    texts = (" ".join(segment.encode(errors="replace").decode().split()) for segment in segments)
    blocks = [Block(f"b{position}", "paragraph", text) for position, text in enumerate(texts, 1)]
    classifier = Options(models=model_folders(model)).zone_classifier() or shipped_classifier()
    return classifier.classify(blocks) if blocks else []
