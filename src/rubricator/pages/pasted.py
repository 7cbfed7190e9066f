"""Pictures on a digital page that seem to show text: a pasted scan, a table, a signature block.

Every page is asked, so the cheapest evidence comes first, and nothing here needs the extra for scans.
"""

import re
from math import inf

import numpy as np
from numpy.typing import NDArray
from pypdfium2 import PdfDocument

from rubricator.document import Role
from rubricator.geometry import CentreIndex, Rectangle, clamp
from rubricator.layout.figures import find_pictures
from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.mirror import mirrored
from rubricator.read.page import IMAGE, frame_size
from rubricator.read.pdf.pages import draw_areas
from rubricator.read.preview import PREVIEW_SCALE, text_shown
from rubricator.read.words import PageWords, Unread
from rubricator.structure.captions import label_kind

# Shares of the page. A picture that fills it has been judged already, as a scan or a backdrop.
_SMALLEST, _LARGEST, _NARROWEST, _MARGIN = 0.04, 0.85, 0.25, 0.17
_MOST_TYPED = 0.02  # of a picture's area; more makes it a backdrop, or a scan with an OCR layer
_CAPTION_REACH = 40.0
_NAMES_PART = re.compile(r"\(?[a-h]\)").match
_FEWEST_PIECES, _LEAST_TEXT = 7, 0.8


def find_unread(pdf: PdfDocument, content: PageWords, lines: PageLines) -> Unread | None:
    """What OCR has to add to this page, if anything."""
    if content.page.problem:
        return Unread(content) if content.page.problem in ("needs_ocr", "garbled_text") else None
    boxes = _candidates(content, lines)
    previews = draw_areas(pdf, content, boxes, PREVIEW_SCALE) if boxes else []
    pasted = [box for box, preview in zip(boxes, previews, strict=False) if _shows_text(preview)]
    pasted += [passage for passage in content.outlined if not any(box.holds_centre_of(passage) for box in pasted)]
    return Unread(content, tuple(pasted)) if pasted else None


def _candidates(content: PageWords, lines: PageLines) -> list[Rectangle]:
    """Not a letterhead, and not what the author calls a figure."""
    width, height = frame_size(content.page, content.turns)
    images = [graphic for graphic in content.graphics if graphic.kind == IMAGE]
    if sum(image.area() for image in images) < _SMALLEST * width * height:
        return []
    typed = CentreIndex([word for word in content.words if not word.askew])
    level = [line for part in (lines, *lines.later_parts) if part.turns == content.turns for line in part.lines]
    return [
        box
        for box in (_on_page(picture, width, height) for picture in find_pictures(images, [], inf))
        if _SMALLEST * width * height < box.area() < _LARGEST * width * height
        and box.width() > _NARROWEST * width
        and box.bottom > _MARGIN * height
        and box.top < (1 - _MARGIN) * height
        and typed.area_inside(box) < _MOST_TYPED * box.area()
        and _caption_kind(mirrored(box, width) if lines.leftwards else box, level) != "figure"
    ]


def _on_page(box: Rectangle, width: float, height: float) -> Rectangle:
    return Rectangle(*(clamp(edge, 0.0, most) for edge, most in zip(box.box(), (width, height) * 2, strict=True)))


def _caption_kind(box: Rectangle, lines: list[TextLine]) -> Role | None:
    """By the nearest caption. That of a figure in several parts is the next text under all of them."""

    def distance(line: TextLine) -> float:
        return max(box.top - line.bottom, line.top - box.bottom)

    nearest = sorted((line for line in lines if line.left < box.right and line.right > box.left), key=distance)
    near = [line for line in nearest if distance(line) < _CAPTION_REACH]
    near += [line for line in nearest if line.top > box.bottom and not _NAMES_PART(line.text)][:1]
    kinds = (label_kind(line.text) for line in near)
    return next((kind for kind in kinds if kind in ("figure", "table")), None)


def _shows_text(preview: NDArray[np.uint8]) -> bool:
    shown = text_shown(preview)
    return shown.pieces >= _FEWEST_PIECES and shown.share > _LEAST_TEXT
