"""A file's pages as lines. Those of a long PDF, and those of any scan, are shared out among processes."""

from collections.abc import Sequence
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from msgspec.structs import replace
from pypdfium2 import PdfDocument

from rubricator.layout.line import PageLines
from rubricator.layout.lines import set_lines
from rubricator.layout.packing import PackedPage
from rubricator.options import Options
from rubricator.pages.pasted import find_unread
from rubricator.pages.sharing import Reading, in_steps, share_pages
from rubricator.read.metadata import without_hidden
from rubricator.read.pdf.bookmarks import read_bookmarks
from rubricator.read.pdf.information import read_information
from rubricator.read.pdf.opening import open_pdf, page_count
from rubricator.read.pdf.pages import read_page
from rubricator.read.source import Input, open_source
from rubricator.read.text import decode, read_text
from rubricator.workers import Progress
from rubricator.workers.launch import can_fork
from rubricator.workers.pool import core_count

# A helper takes about as long to start as this many pages take to read: if it is forked, and if it is not.
_PAGES_WORTH_A_FORK, _PAGES_WORTH_A_HELPER = 12, 80
_FEWEST_PAGES_A_TASK, _USUAL_PAGES_A_TASK, _MOST_TASKS_A_PROCESS = 6, 32, 20


def read_input(given: Input, options: Options, jobs: int | None, progress: Progress | None) -> Reading:
    """`progress` may start again, when the scans among a PDF's pages are read."""
    if given.kind == "text":
        pages = read_text(decode(given.read(), given.name), given.name)
        tasks = in_steps(options.page_numbers(len(pages), given.name), _USUAL_PAGES_A_TASK)
        chosen = share_pages(lambda task: [set_lines(pages[n - 1]) for n in task], tasks, 1, progress)
        return Reading(list(chosen), page_count=len(pages))
    if given.kind == "pdf":
        reading = _read_pdf(given, options, jobs, progress)
    else:
        with open_source(given, given.name) as image:
            reading = Reading([], page_count=image.count)
    if given.kind == "pdf" and not any(page.unread for page in reading.pages):
        return reading
    from rubricator.pages.scans import with_scans

    return with_scans(reading, given, options, jobs, progress)


def text_pages(text: str, name: str) -> list[PageLines]:
    return [set_lines(page) for page in read_text(text, name)]


def pdf_pages(
    source: Path | bytes,
    name: str,
    numbers: Sequence[int] | None = None,
    password: str | None = None,
    include_hidden: bool = False,
    pasted: bool = False,
) -> list[PageLines]:
    with open_pdf(source, name, password) as pdf:
        return _read_open(pdf, numbers or range(1, page_count(pdf) + 1), include_hidden, pasted)


def _read_pdf(given: Input, options: Options, jobs: int | None, progress: Progress | None) -> Reading:
    with open_pdf(given.content, given.name, options.password) as pdf:
        numbers = options.page_numbers(page_count(pdf), given.name)
        worth_a_helper = _PAGES_WORTH_A_FORK if can_fork() else _PAGES_WORTH_A_HELPER
        processes = min(jobs or core_count(), 1 + len(numbers) // worth_a_helper)
        # Pictures are looked into only if OCR could then read them.
        hidden, pasted = options.include_hidden, options.reads_all and _has_ocr()
        elsewhere = partial(_read_in_helper, given, options, pasted)
        here = partial(_read_open, pdf, include_hidden=hidden, pasted=pasted)
        tasks = _shrinking(numbers, processes) if processes > 1 else in_steps(numbers, _USUAL_PAGES_A_TASK)
        pages = sorted(share_pages(elsewhere, tasks, processes, progress, here), key=lambda page: page.page.number)
        metadata = given.metadata() if given.metadata else read_information(pdf)
        if metadata and (hidden_text := " ".join(page.hidden_text for page in pages if page.hidden_text)):
            shown = " ".join(line.text for page in pages for line in page.lines)
            metadata = without_hidden(metadata, hidden_text, shown)
        return Reading(pages, read_bookmarks(pdf), page_count=page_count(pdf), metadata=metadata)


def _read_in_helper(given: Input, options: Options, pasted: bool, numbers: Sequence[int]) -> list[PageLines]:
    pages = pdf_pages(given.content, given.name, numbers, options.password, options.include_hidden, pasted)
    return cast(list[PageLines], [PackedPage(page) for page in pages])  # as the caller receives them


def _shrinking(pages: Sequence[int], processes: int) -> list[Sequence[int]]:
    """Large tasks, since a helper opens the file anew for each, and then small ones, so that all finish together."""
    tasks, start, largest = [], 0, max(2 * _USUAL_PAGES_A_TASK, len(pages) // (_MOST_TASKS_A_PROCESS * processes))
    while start < len(pages):
        size = min(largest, max((len(pages) - start) // (2 * processes), _FEWEST_PAGES_A_TASK))
        tasks.append(pages[start : start + size])
        start += size
    return tasks


@cache
def _has_ocr() -> bool:
    return all(map(find_spec, ("cv2", "rapidocr")))


def _read_open(pdf: PdfDocument, numbers: Sequence[int], include_hidden: bool, pasted: bool) -> list[PageLines]:
    pages = []
    for number in numbers:
        content = read_page(pdf, number, include_hidden)
        if content.outlined and not content.page.problem and not _has_ocr():
            content.page = replace(content.page, problem="needs_ocr")
        pages.append(set_lines(content))
        pages[-1].hidden_text = content.hidden_text
        if pasted or content.page.problem:
            pages[-1].unread = find_unread(pdf, content, pages[-1])
    return pages
