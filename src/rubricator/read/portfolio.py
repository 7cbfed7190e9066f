"""A PDF portfolio as one ordinary PDF: its cover sheet, and then the pages of each file in it."""

import io
import re
import warnings
from collections.abc import Callable, Iterable
from contextlib import ExitStack

import pikepdf
from pikepdf import Array, Dictionary, Name

from rubricator.errors import RubricatorError
from rubricator.read.annotations import typeset
from rubricator.read.dictionaries import switched_off_layers
from rubricator.read.soundness import NOTICE_FONT

_FOLDER_MARK = re.compile(r"^<\d+>")
_PAGE, _NOTICE = (0, 0, 612, 792), (72, 620, 540, 720)


def join(portfolio: pikepdf.Pdf, open_member: Callable[[bytes, str], pikepdf.Pdf], password: str | None) -> bytes:
    """The PDF is protected as the portfolio is. If only a file in it needs the password, then so does the PDF."""
    encryption: bool | pikepdf.Encryption = portfolio.is_encrypted
    result = io.BytesIO()
    # Members stay open, since their pages are read as they are saved. pikepdf warns of fields until their form follows.
    with ExitStack() as cleanup, warnings.catch_warnings(action="ignore"):
        for key, attached in portfolio.attachments.items():
            name = _FOLDER_MARK.sub("", attached.filename or key)
            try:
                member = cleanup.enter_context(open_member(attached.get_file().read_bytes(), name))
                _append(portfolio, member)
            except (RubricatorError, pikepdf.PdfError, pikepdf.PasswordError, ValueError, TypeError) as error:
                cause = error.cause if isinstance(error, RubricatorError) else "it is damaged"
                _append_notice(portfolio, f"{name} is in this portfolio, but cannot be read: {cause}")
                continue
            if password and member.is_encrypted and not encryption:
                encryption = pikepdf.Encryption(user=password, owner=password, allow=member.allow)
        del portfolio.Root.Collection
        portfolio.save(result, encryption=encryption, deterministic_id=not encryption, fix_metadata_version=False)
    return result.getvalue()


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
