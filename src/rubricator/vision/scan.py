"""One scanned page, from its picture to its words and blocks."""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from rubricator.arrays import box_areas
from rubricator.document import Box, Page
from rubricator.geometry import HeightIndex, Rectangle, turned
from rubricator.read.page import CURVE, DESCENT, HORIZONTAL, IMAGE, VERTICAL, frame_size, tilt_boxes
from rubricator.read.pdf.spacing import count_script
from rubricator.read.pdf.words import apply_rules
from rubricator.read.scripts import IDEOGRAPHIC
from rubricator.read.words import Graphic, Outlined, PageWords, Word
from rubricator.vision.check_boxes import spell_scanned_boxes
from rubricator.vision.cleanup import Cleaned, Pose, clean
from rubricator.vision.detections import PICTURE_KINDS, Detect, Detections
from rubricator.vision.ocr import PADDING, OcrEngine
from rubricator.vision.ocr.gaps import read_in_parts
from rubricator.vision.rules import Print, find_print
from rubricator.vision.selection import holders, select
from rubricator.vision.strips import cut_strips
from rubricator.vision.transcribe import transcribe

_SURE_PICTURE = 0.35
_SAMPLED_LINES, _IDEOGRAPHIC_SHARE = 4, 0.1


class Scan(NamedTuple):
    """The boxes of `blocks` are in points, in the reading frame of `content`."""

    content: PageWords
    blocks: Detections


class Only(NamedTuple):
    """The boxes to read, on the straightened page as shown, and the pose that was found along with them."""

    boxes: Sequence[Box]
    pose: Pose


def read_scan(
    picture: NDArray[np.uint8],
    typed: PageWords,
    detect: Detect,
    engine: OcrEngine | None,
    only: Only | None = None,
) -> Scan:
    """`typed` is the page with what text was typed onto it, which the picture lacks.

    Without an engine there are only blocks.
    """
    # Text that is drawn shows which way is up, even if its letters are false.
    drawn = Pose(typed.turns) if typed.page.problem == "garbled_text" else None
    cleaned = clean(picture, only.pose if only else drawn)
    blocks = select(detect(cleaned.original))
    return _read(cleaned, blocks, picture.shape[1] / typed.page.width, typed, engine, only)


def _read(
    cleaned: Cleaned, blocks: Detections, scale: float, typed: PageWords, engine: OcrEngine | None, only: Only | None
) -> Scan:
    page = replace(typed.page, problem=None, scanned=True, skew=cleaned.pose.skew)
    content = PageWords(page, cleaned.pose.turns)
    in_points = blocks._replace(boxes=(blocks.boxes - cleaned.margin) / scale)
    if engine:
        if cleaned.printed.boxes and _is_ideographic(cleaned.printed, engine):
            cleaned = cleaned._replace(printed=find_print(cleaned.picture, lifts_boxes=False))
        graphics, _, strips, _ = cleaned.printed
        wanted = np.ones(len(strips.boxes), bool)
        if only:
            areas = np.array([turned(*box, page.width, page.height, -content.turns) for box in only.boxes])
            wanted = holders(strips.boxes, areas * scale + cleaned.margin) >= 0
        content.words, is_unsure = transcribe(cleaned, blocks, engine, wanted, scale)
        for graphic in graphics:
            left, top, right, bottom = ((edge - cleaned.margin) / scale for edge in graphic.box())
            content.graphics.append(Graphic(left, top, right, bottom, graphic.kind, graphic.shade))
        content.graphics = apply_rules(content.words, content.graphics) + _pictures(in_points)
        if is_unsure:
            content.page = replace(page, problem="unsure_ocr")
    content.words += _moved_with_scan(typed, content)
    if engine and cleaned.printed.boxes:
        spell_scanned_boxes(content, cleaned.printed.boxes, cleaned.margin, scale)
    if not content.words and not content.page.problem and (engine or not len(blocks.boxes)):
        content.page = replace(page, problem="no_text")
    return Scan(content, in_points)


def _is_ideographic(printed: Print, engine: OcrEngine) -> bool:
    """By its longest lines. Characters such as 口, 日 and 田 have the very shapes of check boxes."""
    longest = np.ptp(printed.strips.boxes[:, ::2], axis=1).argsort()[-_SAMPLED_LINES:]
    lines = cut_strips(printed.unruled, printed.strips, longest, PADDING)
    text = "".join(word.text for line in lines for word in read_in_parts(engine, line))
    return count_script(text, IDEOGRAPHIC) > _IDEOGRAPHIC_SHARE * len(text)


def read_pasted(
    picture: NDArray[np.uint8], box: Rectangle, content: PageWords, detect: Detect, engine: OcrEngine
) -> None:
    """Put the words and rules of the picture at this box in its place, if it is upright, legible and no figure."""
    scale = picture.shape[1] / box.width()
    if isinstance(box, Outlined) and np.median(picture) < picture.mean():  # light letters on a dark ground
        picture = ~picture
    # Clean-up and the detector judge sizes by the page, so the picture is laid in the middle of a blank one.
    room = np.maximum(np.array(frame_size(content.page, content.turns)) - (box.width(), box.height()), 0)
    across, down = (room * scale / 2).astype(int).tolist()
    padded = np.pad(picture, ((down, down), (across, across)), constant_values=np.quantile(picture[::4, ::4], 0.7))
    cleaned = clean(padded)
    blocks = select(detect(cleaned.original))
    areas = box_areas(blocks.boxes)
    is_figure = areas[np.isin(blocks.kinds, PICTURE_KINDS)].sum() > areas.sum() / 2 and not isinstance(box, Outlined)
    if cleaned.pose.turns or is_figure:
        return
    page = Page(content.page.number, padded.shape[1] / scale, len(padded) / scale)
    read = _read(cleaned, blocks, scale, PageWords(page), engine, None).content
    if read.page.problem:
        return
    for item in (*read.words, *read.graphics):
        _move(item, box.left - across / scale, box.top - down / scale)
    following = (
        position
        for position, word in enumerate(content.words)
        if word.top > box.top and word.left < box.right and word.right > box.left
    )
    position = next(following, len(content.words))
    content.words[position:position] = _not_yet_there(read.words, content.words)
    replaced = (CURVE, HORIZONTAL, VERTICAL) if isinstance(box, Outlined) else (IMAGE,)
    kept = [one for one in content.graphics if not (one.kind in replaced and box.holds_centre_of(one))]
    content.graphics = kept + read.graphics


def _not_yet_there(words: list[Word], typed: list[Word]) -> list[Word]:
    """Words that are there already, as an earlier OCR's layer, are not written twice."""
    heights, there = HeightIndex([word.centre_y() for word in words]), set[int]()
    for other in typed:
        if not other.askew:
            there.update(k for k in heights.between(other.top, other.bottom) if other.holds_centre_of(words[k]))
    return [word for k, word in enumerate(words) if k not in there]


def _pictures(blocks: Detections) -> list[Graphic]:
    boxes = blocks.boxes[np.isin(blocks.kinds, PICTURE_KINDS) & (blocks.scores > _SURE_PICTURE)]
    return [Graphic(left, top, right, bottom, IMAGE) for left, top, right, bottom in boxes.tolist()]


def _moved_with_scan(typed: PageWords, scan: PageWords) -> list[Word]:
    """Stamps and filled fields keep their exact text. They move with the scan under them, but are not tilted."""
    words, turns = [copy(word) for word in typed.words], (typed.turns - scan.turns) % 4
    boxes = np.reshape([turned(*word.box(), *frame_size(typed.page, typed.turns), turns) for word in words], (-1, 4))
    centres = np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2)
    boxes += tilt_boxes(centres, *frame_size(scan.page, scan.turns), -scan.page.skew) - centres
    for word, box in zip(words, boxes.tolist(), strict=True):
        word.left, word.top, word.right, word.bottom = box
        word.baseline, word.askew = word.bottom - DESCENT * word.size, word.askew or turns != 0
    return words


def _move(item: Rectangle, across: float, down: float) -> None:
    item.left, item.right = item.left + across, item.right + across
    item.top, item.bottom = item.top + down, item.bottom + down
    if isinstance(item, Word):
        item.baseline += down
