"""What kind of file we were given, told by its content, and pictures of its pages."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from rubricator.document import Metadata
from rubricator.errors import InvalidFileError, PasswordError
from rubricator.files import opened, read_file
from rubricator.read.pdf.bookmarks import read_bookmarks
from rubricator.read.pdf.opening import attachment_count, file_of, open_pdf, page_count
from rubricator.read.pdf.passwords import open_with_password
from rubricator.read.text import is_text_file
from rubricator.read.word.conversion import is_word_file, word_to_pdf

if TYPE_CHECKING:
    from PIL.Image import Image

    from rubricator.read.pdf.portfolio import Part

_IMAGE_OPENINGS = (b"\x89PNG\r\n", b"\xff\xd8\xff", b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_OPENING, _MOST_JUNK = 1024, 1_000_000
_DEEPEST_PORTFOLIO = 5  # within one another


class Input(NamedTuple):
    """A PDF or image stays on disk if it came from there. What has been made into a PDF keeps its own hash.

    `metadata` reads that of a Word file, which its PDF does not keep.
    """

    name: str
    kind: Literal["pdf", "image", "text"]
    content: Path | bytes
    sha256: str
    metadata: Callable[[], Metadata | None] | None = None

    def read(self) -> bytes:
        return read_file(self.content) if isinstance(self.content, Path) else self.content


def identify(source: str | os.PathLike[str] | bytes, name: str | None = None) -> Input:
    content: Path | bytes
    if isinstance(source, bytes | bytearray | memoryview):
        name, content = name or "<bytes>", bytes(source)
    else:
        # A pipe can be read only once.
        name, content = (
            name or os.fspath(source),
            Path(source).resolve() if Path(source).is_file() else read_file(source),
        )
    if isinstance(content, Path):
        with opened(content, name) as file:
            opening = file.read(_OPENING)
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()
    else:
        opening, digest = content[:_OPENING], hashlib.sha256(content).hexdigest()
    given = Input(name, "pdf", content, digest)
    if opening.startswith(_IMAGE_OPENINGS):
        return given._replace(kind="image")
    if opening.startswith(b"%PDF"):
        return given
    if is_word_file(name, data := given.read()):
        from rubricator.read.word.properties import read_properties

        return given._replace(content=word_to_pdf(data, name), metadata=partial(read_properties, data))
    if is_text_file(name, data):
        return given._replace(kind="text")
    # pdfium looks for the header only in the opening. An archive that holds a PDF does not end as one.
    start = data.find(b"%PDF-", 0, _MOST_JUNK)
    return given._replace(content=data[start:]) if start > 0 and data.rstrip().endswith(b"%%EOF") else given


def unpack(given: Input, password: str | None, depth: int = _DEEPEST_PORTFOLIO) -> Input:
    """A portfolio with its documents as pages. Any other file stays as it is."""
    if given.kind != "pdf":
        return given
    with open_pdf(given.content, given.name, password) as pdf:
        file = file_of(pdf) if attachment_count(pdf) else None
        if not file or (portfolio := file.portfolio) is None:
            return given
        if not depth:
            raise InvalidFileError(given.name, f"portfolios are nested more than {_DEEPEST_PORTFOLIO} deep")
        from rubricator.read.pdf.portfolio import Part, join

        cover = Part(portfolio, _needed(password, given), read_bookmarks(pdf))
        return given._replace(content=join(cover, partial(_open_member, password, depth - 1)))


def _open_member(password: str | None, depth: int, content: bytes, name: str) -> "Part":
    from rubricator.read.pdf.image_pdf import image_to_pdf
    from rubricator.read.pdf.portfolio import Part
    from rubricator.read.pdf.text_pdf import text_to_pdf

    member = unpack(identify(content, name), password, depth)
    if member.kind == "text":
        return Part(text_to_pdf(content, name))
    if member.kind == "image":
        return Part(image_to_pdf(content, name))
    with open_pdf(member.content, name, password) as pdf:
        bookmarks = read_bookmarks(pdf)
    return Part(open_with_password(member.content, password), _needed(password, member), bookmarks)


def _needed(password: str | None, given: Input) -> str | None:
    """The password, unless the PDF opens without it. One password serves a whole folder."""
    try:
        with open_pdf(given.content, given.name, None):
            return None
    except PasswordError:
        return password


@dataclass(frozen=True)
class Drawable:
    """`draw(number, scale, mode)` gives a page as a viewer shows it, at `scale` pixels a point or, if vast, fewer.

    `view(number, scale)` gives it in colour, with just the annotations and fields that its text was read with. It may
    be called once for a page, and gives None for one that is damaged or too large.
    """

    count: int
    draw: Callable[..., "Image"]
    view: Callable[[int, float], "Image | None"]


@contextmanager
def open_source(source: Path | bytes | Input, name: str, password: str | None = None) -> Iterator[Drawable]:
    from rubricator.read import image
    from rubricator.read.pdf.page_picture import draw_page, view_page

    given = unpack(source if isinstance(source, Input) else identify(source, name), password)
    if given.kind == "text":
        raise InvalidFileError(name, "plain text has no pages to draw on; use outline")
    if given.kind == "image":
        with image.open_image(given.content, name) as frames:
            draw = partial(image.draw_frame, frames, name)
            yield Drawable(image.frame_count(frames, name), draw, partial(draw, mode="RGB"))
    else:
        with open_pdf(given.content, name, password) as pdf:
            yield Drawable(page_count(pdf), partial(draw_page, pdf), partial(view_page, pdf))
