"""What reading a file gives, and how its pages are shared out among processes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from rubricator.document import Block, Metadata
from rubricator.layout.line import PageLines
from rubricator.read.page import Bookmark
from rubricator.workers import Progress
from rubricator.workers.pool import share_out

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass
class Reading:
    """`detected` holds, by page number, the textless blocks that a detector saw on each scanned page.

    `page_count` is that of the whole file.
    """

    pages: list[PageLines]
    bookmarks: list[Bookmark] = field(default_factory=list)
    detected: dict[int, list[Block]] = field(default_factory=dict)
    page_count: int | None = None
    metadata: Metadata | None = None


def in_steps(pages: Sequence[Item], step: int) -> list[Sequence[Item]]:
    return [pages[start : start + step] for start in range(0, len(pages), step)]


def share_pages(
    work: Callable[[Sequence[Item]], list[Result]],
    tasks: Sequence[Sequence[Item]],
    processes: int,
    progress: Progress | None,
    here: Callable[[Sequence[Item]], list[Result]] | None = None,
) -> Iterator[Result]:
    """Each page's result, in any order. A task is some pages."""
    total, done = sum(map(len, tasks)), 0
    if progress:
        progress(0, total)
    for _, results in share_out(work, tasks, processes, here, preload=["rubricator.pages.reading"]):
        yield from results
        done += len(results)
        if progress:
            progress(done, total)
