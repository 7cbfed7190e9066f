"""From a file to a `Document`, stage by stage."""

import os
from pathlib import Path

from rubricator.document import Document, Source
from rubricator.options import Options
from rubricator.pages.reading import read_input
from rubricator.pages.sharing import Reading
from rubricator.read.source import identify, unpack
from rubricator.structure import scanned
from rubricator.structure.analyse import analyse
from rubricator.structure.description import described
from rubricator.structure.models import load_models
from rubricator.tasks.zones.assign import assign_zones
from rubricator.workers import Progress
from rubricator.workers.pool import core_count


def parse_file(
    source: str | os.PathLike[str] | bytes,
    options: Options,
    jobs: int | None = None,
    progress: Progress | None = None,
    name: str | None = None,
) -> Document:
    """`name` stands for the file in messages and in the result."""
    given = unpack(identify(source, name), options.password)
    reading = read_input(given, options, jobs, progress)
    file_name = Path(given.name).name.encode(errors="replace").decode()
    document = structure(reading, Source(file_name, given.sha256, reading.page_count), options, jobs or core_count())
    if options.ocr_only and reading.detected:
        from rubricator.pages.scans import read_chosen_blocks

        labelled = finish(document, options) if options.labeller() else document
        document = read_chosen_blocks(document, labelled, reading, given, options, jobs, progress)
    return finish(document, options)


def structure(reading: Reading, source: Source | None, options: Options, jobs: int = 1) -> Document:
    """The blocks and their tree. Scanned pages are still straight."""
    titles = options.title_classifier()
    blocks = analyse(reading.pages, reading.bookmarks, load_models(), titles.retitle if titles else None, jobs)
    if options.ocr == "off" or options.ocr_only:
        blocks = scanned.insert_detected(blocks, reading.detected)
    elif reading.detected and options.block_detector():
        blocks = scanned.follow_detected(blocks, reading.detected)
    pages = tuple(page.page for page in reading.pages)
    return Document(source=source, metadata=reading.metadata, pages=pages, blocks=tuple(blocks))


def finish(document: Document, options: Options) -> Document:
    """The title and language, zones, the contract map, and the user's own labels."""
    document = assign_zones(described(document), options.zone_classifier(), options.contract)
    if any(block.zone for block in document.blocks):
        # Other documents need not wait for it to load.
        from rubricator.contracts import map_contract

        document = map_contract(document)
    if any(page.skew for page in document.pages):
        document = scanned.as_scanned(document)
    labeller, kinds = options.labeller(), options.kinds_model()
    if labeller or kinds:
        from rubricator.tasks.kinds.labelling import assign_labels

        document = assign_labels(document, labeller, kinds)
    return document
