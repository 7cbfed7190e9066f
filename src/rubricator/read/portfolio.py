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

_FOLDER_MARK = re.compile(r"^<\d+>")
_PAGE, _NOTICE = (0, 0, 612, 792), (72, 620, 540, 720)


# From a file's content and name to it as a PDF, with the numbers of its own pages that stand for unread files.
OpenMember = Callable[[bytes, str], tuple[pikepdf.Pdf, frozenset[int]]]


def join(portfolio: pikepdf.Pdf, open_member: OpenMember) -> tuple[bytes, frozenset[int]]:
    """The PDF, protected as the portfolio is, and the numbers of the pages that stand for files that cannot be read."""
    unread, result = set[int](), io.BytesIO()
    # Members stay open, since their pages are read as they are saved. pikepdf warns of fields until their form follows.
    with ExitStack() as cleanup, warnings.catch_warnings(action="ignore"):
        for key, attached in portfolio.attachments.items():
            name = _FOLDER_MARK.sub("", attached.filename or key)
            try:
                member, within = open_member(attached.get_file().read_bytes(), name)
                unread |= {len(portfolio.pages) + number for number in within}
                _append(portfolio, cleanup.enter_context(member))
            except (RubricatorError, pikepdf.PdfError, pikepdf.PasswordError, ValueError, TypeError) as error:
                cause = error.cause if isinstance(error, RubricatorError) else "it is damaged"
                _append_notice(portfolio, f"{name} is in this portfolio, but cannot be read: {cause}")
                unread.add(len(portfolio.pages))
        del portfolio.Root.Collection
        is_encrypted = portfolio.is_encrypted
        portfolio.save(result, encryption=is_encrypted, deterministic_id=not is_encrypted, fix_metadata_version=False)
    return result.getvalue(), frozenset(unread)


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
    font = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Helvetica)
    page = Dictionary(
        Type=Name.Page,
        MediaBox=_PAGE,
        Resources=Dictionary(Font=Dictionary(Helv=font)),
        Contents=portfolio.make_stream(typeset(notice, _NOTICE).encode()),
    )
    portfolio.pages.append(pikepdf.Page(page))
