"""One scanned page, from its picture to its words and blocks."""

import dataclasses
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from rubricator.arrays import Array, box_areas, centres_inside, turn_boxes
from rubricator.document import Box, Page
from rubricator.read.page import ASCENT, DESCENT, GRAPHIC, IMAGE, WORD, PageWords, Style, frame_size, tilt_boxes
from rubricator.read.pdf.words import apply_rules
from rubricator.read.scripts import BACKWARD, scripts_of
from rubricator.vision.cleanup import Cleaned, Pose, clean
from rubricator.vision.detections import PICTURE_KINDS, Detect, Detections
from rubricator.vision.ocr import OcrEngine
from rubricator.vision.selection import holders, select
from rubricator.vision.transcribe import Word, transcribe

_SURE_PICTURE = 0.35


class Scan(NamedTuple):
    """The boxes of `blocks` are in points, in the reading frame of `content`."""

    content: PageWords
    blocks: Detections


class Only(NamedTuple):
    """The boxes to read, on the straightened page as shown, and the pose that was found along with them."""

    boxes: Sequence[Box]
    pose: Pose


def read_scan(
    picture: Array, typed: PageWords, detect: Detect, engine: OcrEngine | None, only: Only | None = None
) -> Scan:
    """`typed` is the page with what text was typed onto it, which the picture lacks.

    Without an engine there are only blocks.
    """
    cleaned = clean(picture, only.pose if only else None)
    blocks = select(detect(cleaned.original))
    return _read(cleaned, blocks, picture.shape[1] / typed.page.width, typed, engine, only)


def _read(
    cleaned: Cleaned, blocks: Detections, scale: float, typed: PageWords, engine: OcrEngine | None, only: Only | None
) -> Scan:
    page = replace(typed.page, problem=None, scanned=True, skew=cleaned.pose.skew)
    content = PageWords(page, cleaned.pose.turns)
    in_points = blocks._replace(boxes=(blocks.boxes - cleaned.margin) / scale)
    if engine:
        graphics, _, strips = cleaned.printed
        wanted = np.ones(len(strips.boxes), bool)
        if only:
            areas = turn_boxes(np.array(only.boxes), page.width, page.height, -content.turns)
            wanted = holders(strips.boxes, areas * scale + cleaned.margin) >= 0
        words, is_unsure = transcribe(cleaned, blocks, engine, wanted)
        graphics["box"] = (graphics["box"] - cleaned.margin) / scale
        _add_words(content, words, cleaned.margin, scale)
        content.graphics = np.concatenate([apply_rules(content.words, content.styles, graphics), _pictures(in_points)])
        if is_unsure:
            content.page = replace(page, problem="unsure_ocr")
    _add_typed(content, typed)
    if not len(content.words) and not content.page.problem and (engine or not len(blocks.boxes)):
        content.page = replace(page, problem="no_text")
    return Scan(content, in_points)


def read_pasted(picture: Array, box: Array, content: PageWords, detect: Detect, engine: OcrEngine) -> None:
    """Put the words and rules of the picture at this box in its place, if it is upright, legible and no figure."""
    scale = picture.shape[1] / float(box[2] - box[0])
    # Clean-up and the detector judge sizes by the page, so the picture is laid in the middle of a blank one.
    room = np.maximum(np.array(frame_size(content.page, content.turns)) - box[2:] + box[:2], 0)
    across, down = (room * scale / 2).astype(int).tolist()
    sheet = np.pad(picture, ((down, down), (across, across)), constant_values=np.quantile(picture[::4, ::4], 0.7))
    cleaned = clean(sheet)
    blocks = select(detect(cleaned.original))
    areas = box_areas(blocks.boxes)
    if cleaned.pose.turns or areas[np.isin(blocks.kinds, PICTURE_KINDS)].sum() > areas.sum() / 2:
        return
    page = Page(content.page.number, sheet.shape[1] / scale, len(sheet) / scale)
    read = _read(cleaned, blocks, scale, PageWords(page), engine, None).content
    if read.page.problem:
        return
    shift = np.tile(box[:2] - np.array([across, down]) / scale, 2)
    read.words["box"] += shift
    read.graphics["box"] += shift
    typed = content.words["box"]
    # Words that are there already, as an earlier OCR's layer, are not written twice.
    read.words = np.delete(read.words, centres_inside(read.words["box"], typed[~content.words["askew"]])[1])
    follows = (typed[:, 1] > box[1]) & (typed[:, 0] < box[2]) & (typed[:, 2] > box[0])
    _insert(content, read, int(np.hstack([follows, True]).argmax()))
    inside = centres_inside(content.graphics["box"], box[None])[1]
    kept = np.delete(content.graphics, inside[content.graphics["kind"][inside] == IMAGE])
    content.graphics = np.concatenate([kept, read.graphics])


def _add_words(content: PageWords, words: list[Word], margin: int, scale: float) -> None:
    numbers: dict[Style, int] = {}
    content.words = table = np.zeros(len(words), WORD)
    content.codes = np.frombuffer("".join(word.text for word in words).encode("utf-32-le", "replace"), "<u4")
    table["end"] = np.cumsum([len(word.text) for word in words])
    table["start"][1:], table["spaced"] = table["end"][:-1], [word.spaced for word in words]
    table["backward"] = scripts_of(content.codes[table["start"]]) == BACKWARD
    styles = [word.style._replace(size=round(word.style.size / scale, 1)) for word in words]
    table["style"], table["size"] = [numbers.setdefault(s, len(numbers)) for s in styles], [s.size for s in styles]
    places = np.array([(word.left, word.right, word.baseline) for word in words]).reshape(-1, 3)
    left, right, baseline = (places.T - margin) / scale
    table["box"] = np.column_stack([left, baseline - ASCENT * table["size"], right, baseline + DESCENT * table["size"]])
    table["baseline"], content.styles = baseline, list(numbers)


def _pictures(blocks: Detections) -> Array:
    boxes = blocks.boxes[np.isin(blocks.kinds, PICTURE_KINDS) & (blocks.scores > _SURE_PICTURE)]
    graphics = np.zeros(len(boxes), GRAPHIC)
    graphics["box"], graphics["kind"], graphics["shade"] = boxes, IMAGE, -1
    return graphics


def _add_typed(content: PageWords, typed: PageWords) -> None:
    """Stamps and filled fields keep their exact text. They move with the scan under them, but are not tilted."""
    words, turns = typed.words.copy(), (typed.turns - content.turns) % 4
    boxes = turn_boxes(words["box"], *frame_size(typed.page, typed.turns), turns)
    centres = np.tile((boxes[:, :2] + boxes[:, 2:]) / 2, 2)
    words["box"] = boxes + tilt_boxes(centres, *frame_size(content.page, content.turns), -content.page.skew) - centres
    words["askew"] |= bool(turns)
    _insert(content, dataclasses.replace(typed, words=words), len(content.words))


def _insert(content: PageWords, moved: PageWords, position: int) -> None:
    """The words of `moved`, whose boxes are already in the frame of `content`, go before one of its words."""
    words = moved.words.copy()
    words["baseline"] = words["box"][:, 3] - DESCENT * words["size"]
    words["style"] += len(content.styles)
    for edge in ("start", "end"):
        words[edge] += len(content.codes)
    content.codes, content.words = np.hstack([content.codes, moved.codes]), np.insert(content.words, position, words)
    content.styles = content.styles + moved.styles
