"""A PDF portfolio as one ordinary PDF: its cover sheet, and then the pages of each file in it."""

import io
import secrets
import warnings
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import NamedTuple

import pikepdf
from pikepdf import Array, Dictionary, Name

from rubricator.document.model import UNREAD_MEMBER
from rubricator.errors import FileAccessError, InvalidFileError, MissingExtraError, PasswordError, RubricatorError
from rubricator.read.drawing_order import as_drawn
from rubricator.read.page import Bookmark
from rubricator.read.pdf.annotations import typeset
from rubricator.read.pdf.attachments import list_attachments
from rubricator.read.pdf.dictionaries import switched_off_layers
from rubricator.read.pdf.soundness import NOTICE_FONT

_PAGE, _NOTICE = (0, 0, 612, 792), (72, 620, 540, 720)
_DEEPEST_BOOKMARK = 15  # pikepdf writes no deeper ones


class Part(NamedTuple):
    """The portfolio itself, or a file in it. `password` is set only if it does not open without."""

    pdf: pikepdf.Pdf
    password: str | None = None
    bookmarks: Sequence[Bookmark] = ()


def join(cover: Part, open_member: Callable[[bytes, str], Part]) -> bytes:
    portfolio, result = cover.pdf, io.BytesIO()
    members: list[Part] = []
    bookmarks: list[Bookmark] = []
    # Members stay open, since their pages are read as they are saved. pikepdf warns of fields until their form follows.
    with ExitStack() as cleanup, warnings.catch_warnings(action="ignore"):
        for name, stream in list_attachments(portfolio):
            pages_before = len(portfolio.pages)
            try:
                if stream is None:
                    raise InvalidFileError(name, "only its name is there, and not its content")
                member = open_member(stream.read_bytes(), name)
                _append(portfolio, cleanup.enter_context(member.pdf))
            except FileAccessError:  # A full disk is no fault of the member's.
                raise
            except (RubricatorError, pikepdf.PdfError, pikepdf.PasswordError, ValueError, TypeError) as error:
                _append_notice(portfolio, _notice(name, error))
                continue
            members.append(member)
            bookmarks += [mark._replace(page=pages_before + mark.page) for mark in member.bookmarks]
        if bookmarks:
            _add_bookmarks(portfolio, [*cover.bookmarks, *bookmarks])
        del portfolio.Root.Collection
        encryption = _protection(cover, members)
        portfolio.save(result, encryption=encryption, deterministic_id=not encryption, fix_metadata_version=False)
    return result.getvalue()


def _notice(name: str, error: Exception) -> str:
    """It says "yet" if a password, a program or a less busy machine could help, so that a later run tries again."""
    cause = error.cause if isinstance(error, RubricatorError) else "it is damaged"
    may_pass = isinstance(error, MissingExtraError | PasswordError) or cause.startswith("LibreOffice")
    return f"{as_drawn(name)} {UNREAD_MEMBER}{' yet' if may_pass else ''}: {cause}."


def _protection(cover: Part, members: Sequence[Part]) -> bool | pikepdf.Encryption:
    """The whole forbids what any part does, and needs the password if any part does. True keeps the cover's own."""
    parts = [cover, *members]
    password = next((part.password for part in parts if part.password), None)
    allowed = pikepdf.Permissions(*map(all, zip(*(part.pdf.allow for part in parts), strict=True)))
    if password == cover.password and allowed == cover.pdf.allow:
        return cover.pdf.is_encrypted
    # The owners' passwords are unknown, and one that the reader has would lift the restrictions.
    return pikepdf.Encryption(user=password or "", owner=secrets.token_hex(16), allow=allowed)


def _add_bookmarks(portfolio: pikepdf.Pdf, bookmarks: Sequence[Bookmark]) -> None:
    """pikepdf refuses some outlines that viewers forgive, so the cover's own is written anew with the others."""
    if "/Outlines" in portfolio.Root:
        del portfolio.Root.Outlines
    with portfolio.open_outline() as outline:
        above: list[tuple[int, pikepdf.OutlineItem]] = []
        for title, page, level in bookmarks:
            if page <= len(portfolio.pages):  # pdfium can find more pages in a damaged file.
                above = [(outer, item) for outer, item in above if outer < min(level, _DEEPEST_BOOKMARK)]
                item = pikepdf.OutlineItem(title, page - 1)
                (above[-1][1].children if above else outline.root).append(item)
                above.append((level, item))


def _append(portfolio: pikepdf.Pdf, member: pikepdf.Pdf) -> None:
    """What a page shows also depends on its file's layers and form, so those come along."""
    portfolio.pages.extend(member.pages)

    def copies(objects: Iterable[pikepdf.Object]) -> list[pikepdf.Object]:
        return [portfolio.copy_foreign(one if one.is_indirect else member.make_indirect(one)) for one in objects]

    if hidden := copies(switched_off_layers(member)):
        layers = _made(portfolio.Root, "/OCProperties", Dictionary())
        _made(layers, "/OCGs", Array()).extend(hidden)
        _made(_made(layers, "/D", Dictionary()), "/OFF", Array()).extend(hidden)
    if isinstance(form := member.Root.get("/AcroForm"), Dictionary):
        shared = _made(portfolio.Root, "/AcroForm", Dictionary())
        [own] = copies([form])
        for key in ("/DR", "/DA", "/NeedAppearances"):
            if key in own:
                _made(shared, key, own[key])
        if isinstance(fields := own.get("/Fields"), Array):
            # Fields of one name share their value, so each file's hang under a parent of their own.
            parent = portfolio.make_indirect(Dictionary(T=f"file ending on page {len(portfolio.pages)}", Kids=fields))
            for field in iter(fields):
                if isinstance(field, Dictionary):
                    field.Parent = parent
            _made(shared, "/Fields", Array()).append(parent)


def _made(owner: pikepdf.Object, key: str, default: object) -> pikepdf.Object:
    """The entry, which is set to the default if it is missing."""
    if key not in owner:
        owner[key] = default
    return owner[key]


def _append_notice(portfolio: pikepdf.Pdf, notice: str) -> None:
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name(f"/{NOTICE_FONT}"))
    page = Dictionary(
        Type=Name.Page,
        MediaBox=_PAGE,
        Resources=Dictionary(Font=Dictionary(Helv=font)),
        Contents=portfolio.make_stream(typeset(notice, _NOTICE).encode()),
    )
    portfolio.pages.append(pikepdf.Page(page))
