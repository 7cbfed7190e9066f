"""A file's pages as lines. The pages of a long PDF are shared out among processes."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from pypdfium2 import PdfDocument

from rubricator.batch.pool import core_count, share_out
from rubricator.layout.lines import PageLines, set_lines
from rubricator.read.hints import read_bookmarks
from rubricator.read.page import Bookmark
from rubricator.read.pdf import read_page
from rubricator.read.pdfium import LOCK, open_pdf
from rubricator.read.text import read_text

# A helper process takes about as long to start as this many pages take to read.
_PAGES_WORTH_A_HELPER = 80
_FEWEST_PAGES_A_TASK, _TASKS_A_PROCESS = 8, 20

Progress = Callable[[int, int], None]


def text_pages(text: str, name: str) -> list[PageLines]:
    return [set_lines(page) for page in read_text(text, name)]


def pdf_pages(
    source: Path | bytes,
    name: str,
    password: str | None = None,
    include_hidden: bool = False,
    numbers: Sequence[int] | None = None,
) -> list[PageLines]:
    with open_pdf(source, name, password) as pdf:
        return _read_open(pdf, include_hidden, numbers or _page_numbers(pdf))


def pdf_pages_shared(
    source: Path | bytes,
    name: str,
    password: str | None,
    include_hidden: bool,
    jobs: int | None,
    progress: Progress | None,
) -> tuple[list[PageLines], list[Bookmark]]:
    with open_pdf(source, name, password) as pdf:
        bookmarks, numbers = read_bookmarks(pdf), _page_numbers(pdf)
        processes = min(jobs or core_count(), 1 + len(numbers) // _PAGES_WORTH_A_HELPER)
        step = max(_FEWEST_PAGES_A_TASK, len(numbers) // (_TASKS_A_PROCESS * processes))
        tasks = [numbers[start : start + step] for start in range(0, len(numbers), step)]
        elsewhere = partial(pdf_pages, source, name, password, include_hidden)
        pages: list[PageLines] = []
        for _, done in share_out(elsewhere, tasks, processes, here=partial(_read_open, pdf, include_hidden)):
            pages += done
            if progress:
                progress(len(pages), len(numbers))
    return sorted(pages, key=lambda page: page.page.number), bookmarks


def _read_open(pdf: PdfDocument, include_hidden: bool, numbers: Sequence[int]) -> list[PageLines]:
    return [set_lines(read_page(pdf, number, include_hidden)) for number in numbers]


def _page_numbers(pdf: PdfDocument) -> range:
    with LOCK:
        return range(1, len(pdf) + 1)
