"""Whether a PDF page's text layer can be used, or its picture must be read."""

import re

from rubricator.document import PageProblem
from rubricator.read.page import CURVE, IMAGE
from rubricator.read.pdf.drawing import draw_without_text
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.encodings import is_garbled
from rubricator.read.pdf.objects import BITMAP, has_vast_bitmap
from rubricator.read.pdf.outlines import count_segments
from rubricator.read.pdf.suspects import Layer
from rubricator.read.preview import text_shown
from rubricator.read.words import PageWords

# The page that stands for a file in a portfolio that cannot be read is known by its font.
NOTICE_FONT = "Rubricator-UnreadFile"
# Shares of the page. A scan that is pasted under a running header is smaller than one under stamps and filled fields.
_SMALLEST_PICTURE, _EXHIBIT_SHARE, _SCAN_SHARE = 0.02, 0.5, 0.85
# Counts of characters.
_STAMP, _MOST_TYPED, _TYPED_A_LINE, _DRAWN_LETTERS = 200, 1500, 150, 40
_DRAWN_SEGMENTS = 200  # those of about ten letters
_MOST_PASSAGES = 8
_PREVIEW_SIDE, _BORDER = 1000, 40
_LEAST_TEXT, _FEWEST_LONG, _FEWEST_LONG_IN_FIGURE = 0.6, 3, 30
_NAMES_FIGURE = re.compile(r"(?i)fig(?:ure|\.)\d").search


def find_problem(
    page: DrawnPage, content: PageWords, text: str, layer: Layer, has_false_font: bool
) -> PageProblem | None:
    """`text` holds the characters of the content's words."""
    count = len(text)
    problem: PageProblem | None = None
    if count and content.words[0].style.font == NOTICE_FONT:
        problem = "damaged"
    elif count and (has_false_font or is_garbled(text)):
        problem = "garbled_text"
    elif layer == Layer.REJECTED or (layer == Layer.NONE and _is_mostly_outlined(content, count)):
        problem = "needs_ocr"
    elif count < _MOST_TYPED and layer == Layer.NONE:
        images = [graphic for graphic in content.graphics if graphic.kind == IMAGE]
        if count:  # A gradient behind typed text is no scan, and is slow to draw.
            images = [image for image in images if page.objects[image.depth].kind == BITMAP]
        covered = sum(image.area() for image in images) / (content.page.width * content.page.height)
        if not count:
            drawn = covered > _SMALLEST_PICTURE or _may_draw_letters(page, content)
            problem = "needs_ocr" if drawn else "no_text"
        elif covered > (_EXHIBIT_SHARE if count < _STAMP else _SCAN_SHARE):
            # The more text is typed, the less a logo in a letterhead says that this is a scan.
            is_scan = has_vast_bitmap(page.objects) or _lines_shown(page, text) > count // _TYPED_A_LINE
            problem = "needs_ocr" if is_scan else None
    return "too_large" if problem and has_vast_bitmap(page.objects) else problem


def _may_draw_letters(page: DrawnPage, content: PageWords) -> bool:
    """One path may be a letter, or all the text of a poster."""
    curves = [one for one in content.graphics if one.kind == CURVE]
    return len(curves) > _DRAWN_LETTERS or count_segments(page, curves) > _DRAWN_SEGMENTS


def _is_mostly_outlined(content: PageWords, typed: int) -> bool:
    """Many passages are read sooner as one page."""
    return len(content.outlined) > _MOST_PASSAGES or sum(passage.letters for passage in content.outlined) > typed


def _lines_shown(page: DrawnPage, text: str) -> int:
    """A scan under a stamp has lines of text, upright or not. A photograph or a backdrop under a title has none."""
    scale = _PREVIEW_SIDE / max(page.loaded.shown.width, page.loaded.shown.height)
    preview = draw_without_text(page.loaded.handle, page.objects, scale)
    preview = preview[_BORDER:-_BORDER, _BORDER:-_BORDER]
    ways = map(text_shown, (preview, preview.T))
    if _NAMES_FIGURE(text):  # A chart's labels are no prose.
        return max(shown.lines * (shown.long >= _FEWEST_LONG_IN_FIGURE) for shown in ways)
    return max(shown.lines * (shown.share > _LEAST_TEXT or shown.long >= _FEWEST_LONG) for shown in ways)
