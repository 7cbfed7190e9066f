"""Whether a PDF page's text layer can be used, or its picture must be read."""

import re

from rubricator.arrays import box_areas
from rubricator.document import PageProblem
from rubricator.read.page import CURVE, IMAGE, PageWords, text_of
from rubricator.read.pdf.drawing import draw_without_text
from rubricator.read.pdf.encodings import is_garbled
from rubricator.read.pdf.objects import Objects
from rubricator.read.pdf.ocr_layer import Layer
from rubricator.read.pdfium import Handle
from rubricator.read.preview import text_shown

# The page that stands for a file in a portfolio that cannot be read is known by its font.
NOTICE_FONT = "Rubricator-UnreadFile"
# Shares of the page. A scan that is pasted under a running header is smaller than one under stamps and filled fields.
_SMALLEST_PICTURE, _EXHIBIT_SHARE, _SCAN_SHARE = 0.02, 0.5, 0.85
# Counts of characters.
_STAMP, _MOST_TYPED, _TYPED_A_LINE, _DRAWN_LETTERS = 200, 1500, 150, 40
_PREVIEW_SIDE, _BORDER = 1000, 40
_LEAST_TEXT, _FEWEST_LONG, _FEWEST_LONG_IN_FIGURE = 0.6, 3, 30
_NAMES_FIGURE = re.compile(r"(?i)fig(?:ure|\.)\d").search


def find_problem(
    page: Handle, objects: Objects, index: int, content: PageWords, layer: Layer, has_false_font: bool
) -> PageProblem | None:
    """For one of the pages that `objects` lists."""
    count = len(content.codes)
    problem: PageProblem | None = None
    if count and content.styles[0].font == NOTICE_FONT:
        problem = "damaged"
    elif count and (has_false_font or is_garbled(content.codes)):
        problem = "garbled_text"
    elif layer == Layer.REJECTED:
        problem = "needs_ocr"
    elif count < _MOST_TYPED and layer == Layer.NONE:
        kinds, area = content.graphics["kind"], content.page.width * content.page.height
        covered = box_areas(content.graphics["box"][kinds == IMAGE]).sum() / area
        if not count:
            drawn = covered > _SMALLEST_PICTURE or (kinds == CURVE).sum() > _DRAWN_LETTERS
            problem = "needs_ocr" if drawn else "no_text"
        elif covered > (_EXHIBIT_SHARE if count < _STAMP else _SCAN_SHARE):
            # The more text is typed, the less a logo in a letterhead says that this is a scan.
            own = objects.on_page(index)
            is_scan = own.is_vast or _lines_shown(page, own, content) > count // _TYPED_A_LINE
            problem = "needs_ocr" if is_scan else None
    return "too_large" if problem and objects.on_page(index).is_vast else problem


def _lines_shown(page: Handle, objects: Objects, content: PageWords) -> int:
    """A scan under a stamp has lines of text, upright or not. A photograph or a backdrop under a title has none."""
    preview = draw_without_text(page, objects, _PREVIEW_SIDE / max(content.page.width, content.page.height))
    preview = preview[_BORDER:-_BORDER, _BORDER:-_BORDER]
    ways = map(text_shown, (preview, preview.T))
    if _NAMES_FIGURE(text_of(content.codes)):  # A chart's labels are no prose.
        return max(shown.lines * (shown.long >= _FEWEST_LONG_IN_FIGURE) for shown in ways)
    return max(shown.lines * (shown.share > _LEAST_TEXT or shown.long >= _FEWEST_LONG) for shown in ways)
