"""One PDF page to its words and graphics."""

from contextlib import ExitStack

import numpy as np
import pypdfium2
from msgspec.structs import replace
from pypdfium2 import raw

from rubricator.arrays import Array, box_areas, centres_inside
from rubricator.document import Page, PageProblem
from rubricator.read.annotations import read_annotations
from rubricator.read.characters import UNKNOWN, Characters, read_characters
from rubricator.read.frame import Frame
from rubricator.read.graphics import list_objects, read_graphics
from rubricator.read.hints import tagged_levels
from rubricator.read.page import IMAGE, PageWords
from rubricator.read.pdfium import LOCK, Handle
from rubricator.read.visibility import find_hidden
from rubricator.read.words import apply_rules, cut_words, restyle

_LONGEST_SIDE = 1e6
_GARBLED_SHARE = 0.3
_STAMP_CHARACTERS, _SCAN_SHARE = 80, 0.8


def read_page(pdf: pypdfium2.PdfDocument, number: int, include_hidden: bool = False) -> PageWords:
    with LOCK, ExitStack() as cleanup:
        page = raw.FPDF_LoadPage(pdf, number - 1)
        links: list[tuple[str, Array]] = []
        if page:
            drawn, links = read_annotations(pdf, page)
            # Field values and typed-on notes are text that a reader sees. Only our copy in memory changes.
            if drawn and raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY) == raw.FLATTEN_SUCCESS:
                raw.FPDF_ClosePage(page)
                page = raw.FPDF_LoadPage(pdf, number - 1)
        cleanup.callback(raw.FPDF_ClosePage, page)
        if not page or not all(
            1 <= side(page) <= _LONGEST_SIDE for side in (raw.FPDF_GetPageWidthF, raw.FPDF_GetPageHeightF)
        ):
            return PageWords(Page(number, 0.0, 0.0, "damaged"))
        # Bookmarks come from the same heading styles as tags do, and tags are slow to read in a long file.
        use_tags = not raw.FPDFBookmark_GetFirstChild(pdf, None)
        content = _read_content(page, number, include_hidden, use_tags, links, cleanup)
    content.page = replace(content.page, problem=_problem(content))
    return content


def _load_text(page: Handle, cleanup: ExitStack) -> tuple[Handle, Characters | None]:
    text_page = raw.FPDFText_LoadPage(page)
    cleanup.callback(raw.FPDFText_ClosePage, text_page)
    return text_page, read_characters(text_page)


def _read_content(
    page: Handle, number: int, include_hidden: bool, use_tags: bool, links: list[tuple[str, Array]], cleanup: ExitStack
) -> PageWords:
    shown = Page(number, round(raw.FPDF_GetPageWidthF(page), 2), round(raw.FPDF_GetPageHeightF(page), 2))
    rotation, bounds = raw.FPDFPage_GetRotation(page), raw.FS_RECTF()
    raw.FPDF_GetPageBoundingBox(page, bounds)
    text_page, characters = _load_text(page, cleanup)
    if characters and characters.turns != rotation:
        # pdfium orders the words of a line as the page is shown, so it must be shown with its text upright.
        raw.FPDFPage_SetRotation(page, characters.turns)
        cleanup.callback(raw.FPDFPage_SetRotation, page, rotation)
        text_page, characters = _load_text(page, cleanup)
    frame = Frame(bounds.left, bounds.bottom, bounds.right, bounds.top, characters.turns if characters else rotation)
    objects = list_objects(page)
    graphics = read_graphics(objects, frame)
    if characters is None:
        return PageWords(shown, graphics=graphics)

    styles = characters.styles
    words, firsts = cut_words(text_page, characters, frame, np.zeros(len(characters.inked), bool))
    hidden = find_hidden(page, text_page, characters, words, firsts, objects, graphics, frame)
    if hidden.any():
        words, firsts = cut_words(text_page, characters, frame, hidden)
        if include_hidden:
            restyle(words, styles, hidden[firsts], hidden=True)
        else:
            words["spaced"][1:] |= hidden[firsts[:-1]]
            words, firsts = words[~hidden[firsts]], firsts[~hidden[firsts]]
    if use_tags:
        words["tag"] = tagged_levels(page, characters.objects)[characters.run[firsts]]
    graphics = apply_rules(words, styles, graphics)
    for target, box in links:
        restyle(words, styles, centres_inside(words["box"], frame.place(box))[1], link=target)
    return PageWords(shown, (rotation - frame.turns) % 4, characters.codes, words, styles, graphics)


def _problem(content: PageWords) -> PageProblem | None:
    count = int((content.words["end"] - content.words["start"]).sum())
    if not count:
        return "no_text"
    if count < _STAMP_CHARACTERS:
        images = content.graphics["box"][content.graphics["kind"] == IMAGE]
        if box_areas(images).sum() > _SCAN_SHARE * content.page.width * content.page.height:
            return "no_text"
    unreadable = (content.codes == UNKNOWN) | ((content.codes >= 0xE000) & (content.codes < 0xF900))
    return "garbled_text" if unreadable.sum() > _GARBLED_SHARE * count else None
