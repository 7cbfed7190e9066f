"""From a file to a `Document`."""

import hashlib
import os
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from pypdfium2 import PdfDocument

from rubricator.batch.pool import core_count, share_out
from rubricator.document import Document, Source
from rubricator.errors import PageWarning
from rubricator.files import read_file
from rubricator.layout.lines import PageLines, set_lines
from rubricator.read.hints import read_bookmarks
from rubricator.read.pdf import read_page
from rubricator.read.pdfium import LOCK, open_pdf
from rubricator.structure.analyse import analyse
from rubricator.structure.map import map_contract
from rubricator.structure.network import load_models

# A helper process takes about as long to start as this many pages take to read.
PAGES_WORTH_A_HELPER = 80
_FEWEST_PAGES_A_TASK, _TASKS_A_PROCESS = 8, 20

Progress = Callable[[int, int], None]


def parse(
    source: str | os.PathLike[str] | bytes,
    *,
    password: str | None = None,
    include_hidden: bool = False,
    jobs: int | None = None,
    progress: Progress | None = None,
) -> Document:
    """The logical structure of a PDF, given as a path or as its bytes.

    `include_hidden` keeps text that a reader cannot see. `jobs` is the most processes to use (default: one a
    core); the result does not depend on it. `progress` is called with the pages read so far and their total.
    Raises a `RubricatorError` for a file that cannot be read, and gives a `PageWarning` for pages without usable text.
    """
    document = parse_quietly(source, password, include_hidden, jobs, progress)
    if problems := document.describe_problems():
        warnings.warn(problems, PageWarning, stacklevel=2)
    return document


def parse_quietly(
    source: str | os.PathLike[str] | bytes,
    password: str | None,
    include_hidden: bool,
    jobs: int | None,
    progress: Progress | None = None,
) -> Document:
    if jobs is not None and jobs < 1:
        raise ValueError("jobs must be 1 or more")
    if isinstance(source, bytes | bytearray | memoryview):
        name, data, path = "<bytes>", bytes(source), None
    else:
        name, data, path = os.fspath(source), read_file(source), Path(source).resolve()
    with open_pdf(data, name, password) as pdf:
        bookmarks, numbers = read_bookmarks(pdf), _page_numbers(pdf)
        processes = min(jobs or core_count(), 1 + len(numbers) // PAGES_WORTH_A_HELPER)
        step = max(_FEWEST_PAGES_A_TASK, len(numbers) // (_TASKS_A_PROCESS * processes))
        tasks = [numbers[start : start + step] for start in range(0, len(numbers), step)]
        elsewhere = partial(read_pages, path if path and path.is_file() else data, name, password, include_hidden)
        pages: list[PageLines] = []
        for _, done in share_out(elsewhere, tasks, processes, here=partial(_read_open, pdf, include_hidden)):
            pages += done
            if progress:
                progress(len(pages), len(numbers))
    pages.sort(key=lambda page: page.page.number)
    document = Document(
        source=Source(Path(name).name.encode(errors="replace").decode(), hashlib.sha256(data).hexdigest()),
        pages=tuple(page.page for page in pages),
        blocks=tuple(analyse(pages, bookmarks, load_models())),
    )
    return map_contract(document)


def read_pages(
    source: Path | bytes,
    name: str,
    password: str | None = None,
    include_hidden: bool = False,
    numbers: Sequence[int] | None = None,
) -> list[PageLines]:
    with open_pdf(source, name, password) as pdf:
        return _read_open(pdf, include_hidden, numbers or _page_numbers(pdf))


def _read_open(pdf: PdfDocument, include_hidden: bool, numbers: Sequence[int]) -> list[PageLines]:
    return [set_lines(read_page(pdf, number, include_hidden)) for number in numbers]


def _page_numbers(pdf: PdfDocument) -> range:
    with LOCK:
        return range(1, len(pdf) + 1)
