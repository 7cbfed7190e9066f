"""Corrected JSON, with the PDF or picture that it was parsed from."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from pathlib import Path

from pypdfium2 import PdfiumError

from rubricator.arrays import Array
from rubricator.document import Block, Box, Document
from rubricator.document.boxes import enclosing
from rubricator.errors import InvalidFileError
from rubricator.export.json import load
from rubricator.files import read_file
from rubricator.read.image import grey
from rubricator.read.pdf.opening import open_pdf
from rubricator.read.pdf.page_picture import draw_page
from rubricator.read.source import identify, unpack
from rubricator.tasks.blocks.training.annotations.claims import Claim, Mark, Note
from rubricator.tasks.blocks.training.annotations.picture_files import is_picture, read_picture

_PIXELS_A_POINT = 2


def read_documents(paths: Sequence[Path], files: Sequence[Path], note: Note) -> Iterator[Claim]:
    """A source is known by its hash, so it may have any name and lie anywhere among `files`."""
    sources = [path for path in files if is_picture(path) or path.suffix.lower() == ".pdf"]
    by_digest = {hashlib.sha256(read_file(path)).hexdigest(): path for path in sources}
    for path in paths:
        document = load(path)
        if document.source is None:
            note(f"{path}: skipped, since it does not say which file it was parsed from")
        elif source := by_digest.get(document.source.sha256):
            boxes = printed_boxes(document)
            draw = (
                partial(read_picture, source) if is_picture(source) else partial(_draw, source, document.source.sha256)
            )
            for page in document.pages:
                marks = [Mark(f"block {block.id}", box, block.role) for block, box in boxes[page.number]]
                picture = partial(draw, page.number)
                name = f"{path}, page {page.number}"
                yield Claim(name, document.source.sha256, picture, marks, (page.width, page.height))
        elif (namesake := path.with_name(Path(document.source.name).name or path.name)) in files:
            cause = "is not the file that it was parsed from" if namesake in sources else "is no PDF or picture"
            note(f"{path}: skipped, since {namesake} {cause}")
        else:
            note(f"{path}: skipped, since its source is missing; put {document.source.name} beside it")


@lru_cache(maxsize=4)
def _unpacked(path: Path, sha256: str) -> Path | bytes:
    """A portfolio is not joined anew for each page. The hash tells a file from an earlier one at its path."""
    return unpack(identify(path), None).content


def _draw(path: Path, sha256: str, number: int) -> Array:
    with open_pdf(_unpacked(path, sha256), str(path), None) as pdf:
        try:
            return grey(draw_page(pdf, number, _PIXELS_A_POINT))
        except PdfiumError:
            raise InvalidFileError(str(path), "the page is damaged, or the PDF has no such page") from None


def opens(earlier: Block, block: Block) -> bool:
    """A run-in heading and the text that it opens look like one paragraph."""
    return earlier.run_in and block.parent == earlier.id


def printed_boxes(
    document: Document, joins: Callable[[Block, Block], bool] = opens
) -> dict[int, list[tuple[Block, Box]]]:
    """Each page's visible boxes, in points. Where a block `joins` the one before it, their one box is the later's."""
    pages = defaultdict[int, list[tuple[Block, Box]]](list)
    earlier = None
    for block in document.blocks:
        if not block.regions or (block.spans and all(span.hidden for span in block.spans)):
            continue
        for place, region in enumerate(block.regions):
            box = region.box
            if place == 0 and earlier and joins(earlier, block) and earlier.regions[-1].page == region.page:
                box = enclosing((pages[region.page].pop()[1], box))
            pages[region.page].append((block, box))
        earlier = block
    return pages
