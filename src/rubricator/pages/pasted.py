"""Pictures on a digital page that seem to show text: a pasted scan, a table, a signature block.

Every page is asked, so the cheapest evidence comes first, and nothing here needs the extra for scans.
"""

import re

import numpy as np
from pypdfium2 import PdfDocument

from rubricator.arrays import Array, box_areas, centres_inside
from rubricator.document import Role
from rubricator.layout.figures import find_pictures
from rubricator.layout.lines import PageLines
from rubricator.layout.mirror import mirror_boxes
from rubricator.read.page import IMAGE, PageWords, Unread, frame_size
from rubricator.read.pdf.pages import draw_areas
from rubricator.read.preview import PREVIEW_SCALE, text_shown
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
    if IMAGE not in content.graphics["kind"] or not (boxes := _candidates(content, lines)):
        return None
    previews = draw_areas(pdf, content, boxes, PREVIEW_SCALE)
    pasted = [box for box, preview in zip(boxes, previews, strict=False) if _shows_text(preview)]
    return Unread(content, pasted) if pasted else None


def _candidates(content: PageWords, lines: PageLines) -> list[Array]:
    """Not a letterhead, and not what the author calls a figure."""
    width, height = frame_size(content.page, content.turns)
    images = content.graphics[content.graphics["kind"] == IMAGE]
    if box_areas(images["box"]).sum() < _SMALLEST * width * height:
        return []
    typed = content.words[~content.words["askew"]]["box"]
    boxes = find_pictures(images, content.words[:0], np.array([np.inf]))[0].clip(0, [width, height] * 2)
    areas, (picture, word) = box_areas(boxes), centres_inside(typed, boxes)
    chosen = (areas > _SMALLEST * width * height) & (areas < _LARGEST * width * height)
    chosen &= boxes[:, 2] - boxes[:, 0] > _NARROWEST * width
    chosen &= (boxes[:, 3] > _MARGIN * height) & (boxes[:, 1] < (1 - _MARGIN) * height)
    chosen &= np.bincount(picture, box_areas(typed[word]), len(boxes)) < _MOST_TYPED * areas
    places = mirror_boxes(lines.lines["box"], width) if lines.leftwards else lines.lines["box"]
    return [box for box in boxes[chosen] if _caption_kind(box, places, lines.texts) != "figure"]


def _caption_kind(box: Array, places: Array, texts: list[str]) -> Role | None:
    """By the nearest caption. That of a figure in several parts is the next text under all of them."""
    across, down = np.maximum(box[:2] - places[:, 2:], places[:, :2] - box[2:]).T
    nearest = np.flatnonzero(across < 0)[down[across < 0].argsort()]
    near, under = nearest[down[nearest] < _CAPTION_REACH].tolist(), nearest[places[nearest, 1] > box[3]].tolist()
    near += [line for line in under if not _NAMES_PART(texts[line])][:1]
    kinds = (label_kind(texts[line]) for line in near)
    return next((kind for kind in kinds if kind in ("figure", "table")), None)


def _shows_text(preview: Array) -> bool:
    shown = text_shown(preview)
    return shown.pieces >= _FEWEST_PIECES and shown.share > _LEAST_TEXT
