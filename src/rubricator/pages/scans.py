"""The pages of a file that have to be read from their pictures, wholly or in part."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from rubricator.arrays import Array
from rubricator.document import Block, Box, Document, Page
from rubricator.errors import MissingExtraError, needing_extra
from rubricator.layout.line import PageLines
from rubricator.layout.lines import set_lines
from rubricator.options import Options
from rubricator.pages.sharing import Reading, in_steps, share_pages
from rubricator.read.page import reading_scale
from rubricator.read.pdf.opening import open_pdf
from rubricator.read.pdf.pages import draw_areas, read_with_picture
from rubricator.read.source import Input
from rubricator.read.words import PageWords, Unread
from rubricator.structure.scanned import as_blocks, fill_blocks, unify_sizes
from rubricator.workers import Progress
from rubricator.workers.pool import core_count

if TYPE_CHECKING:
    from rubricator.vision.scan import Only

_MOST_PAGES_A_TASK, _BYTES_A_PAGE, _ENOUGH_TASKS = 8, 5_000_000, 200

# A page's lines and, if it is a scan, its detected blocks.
_Result = tuple[PageLines, list[Block]]


class _Task(NamedTuple):
    unread: Unread
    only: "Only | None" = None


def with_scans(
    reading: Reading, given: Input, options: Options, jobs: int | None, progress: Progress | None
) -> Reading:
    """Without the extra for scans, a PDF's pages keep their problems, which say what to install."""
    wanted = [page.unread for page in reading.pages if page.unread]
    if given.kind == "pdf" and not wanted:
        return reading
    try:
        with needing_extra("scan", given.name):
            import_module("rubricator.vision.scan")
    except MissingExtraError:
        if given.kind == "image":
            raise
        return reading
    results = _share(given, options, list(map(_Task, wanted or _frames(given, options))), jobs, progress)
    pages = {page.page.number: page for page in reading.pages} | {page.page.number: page for page, _ in results}
    detected = {page.page.number: blocks for page, blocks in results if page.page.scanned}
    return Reading(
        [pages[number] for number in sorted(pages)], reading.bookmarks, detected, reading.page_count, reading.metadata
    )


def read_chosen_blocks(
    document: Document,
    labelled: Document,
    reading: Reading,
    given: Input,
    options: Options,
    jobs: int | None,
    progress: Progress | None,
) -> Document:
    """As in WISDOM++, blocks are `labelled` by their layout first, and only those of interest are read."""
    from rubricator.vision.cleanup import Pose
    from rubricator.vision.scan import Only

    chosen, boxes = [], defaultdict[int, list[Box]](list)
    for block, labels in zip(document.blocks, (block.labels for block in labelled.blocks), strict=True):
        if block.page in reading.detected and not block.text and {block.role, *labels} & set(options.ocr_only):
            chosen.append(replace(block, labels=labels))
            boxes[block.regions[0].page].append(block.regions[0].box)
    tasks = [
        _Task(page.unread, Only(boxes[page.page.number], Pose(page.turns, page.page.skew)))
        for page in reading.pages
        if page.unread and page.page.number in boxes
    ]
    filled = fill_blocks(chosen, [page for page, _ in _share(given, options, tasks, jobs, progress)])
    return replace(document, blocks=tuple(filled.get(block.id, block) for block in document.blocks))


def _frames(given: Input, options: Options) -> list[Unread]:
    """Their sizes are not known until they are decoded."""
    from rubricator.read import image

    with image.open_image(given.content, given.name) as frames:
        numbers = options.page_numbers(image.frame_count(frames, given.name), given.name)
    return [Unread(PageWords(Page(number, 0, 0))) for number in numbers]


def _share(
    given: Input, options: Options, tasks: Sequence[_Task], jobs: int | None, progress: Progress | None
) -> list[_Result]:
    # Each task seeks its page from the start of the file, and a file that is not on disk travels with it.
    size = 0 if isinstance(given.content, Path) else len(given.content)
    step = min(1 + max(size // _BYTES_A_PAGE, len(tasks) // _ENOUGH_TASKS), _MOST_PAGES_A_TASK)
    results = share_pages(partial(_read, given, options), in_steps(tasks, step), jobs or core_count(), progress)
    ordered = sorted(results, key=lambda result: result[0].page.number)
    unify_sizes([page for page, _ in ordered])
    return ordered


def _read(given: Input, options: Options, tasks: Sequence[_Task]) -> list[_Result]:
    from rubricator.tasks.blocks.methods.yolo import shipped
    from rubricator.vision.ocr.choice import choose_engine
    from rubricator.vision.scan import read_pasted, read_scan

    detector, results = options.block_detector() or shipped(), list[_Result]()
    engine = choose_engine(options.ocr, options.language) if options.reads_all or tasks[0].only else None
    drawn = (_draw_frames if given.kind == "image" else _draw_pages)(given, options, [task.unread for task in tasks])
    for (unread, only), (pictures, typed) in zip(tasks, drawn, strict=True):
        if unread.pasted and engine:
            for picture, box in zip(pictures, unread.pasted, strict=True):
                read_pasted(picture, box, typed, shipped().detect, engine)
            results.append((set_lines(typed), []))
        else:
            content, blocks = read_scan(pictures[0], typed, detector.detect, engine, only)
            lines = set_lines(content)
            lines.unread = None if engine else unread  # Chosen blocks may be read later.
            results.append((lines, as_blocks(lines, blocks)))
    return results


def _draw_frames(given: Input, _: Options, pages: Sequence[Unread]) -> Iterator[tuple[list[Array], PageWords]]:
    from rubricator.read import image

    with image.open_image(given.content, given.name) as frames:
        for unread in pages:
            page, picture = image.read_frame(frames, unread.typed.page.number, given.name)
            picture = image.scaled(picture.convert("L"), page, reading_scale(page, picture.width / page.width))
            yield [image.grey(picture)], PageWords(page)


def _draw_pages(given: Input, options: Options, pages: Sequence[Unread]) -> Iterator[tuple[list[Array], PageWords]]:
    """The pictures to read on each page, and its sound text. The file is opened anew, to drop its caches."""
    with open_pdf(given.content, given.name, options.password) as pdf:
        for typed, pasted in pages:
            if pasted:
                yield draw_areas(pdf, typed, pasted), typed
            else:
                picture, sound = read_with_picture(pdf, typed, options.include_hidden)
                yield [picture], sound
