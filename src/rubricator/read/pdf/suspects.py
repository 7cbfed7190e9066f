"""The words that may be hidden, going by geometry alone."""

# Compiled with Cython.

from dataclasses import dataclass, field
from enum import IntEnum
from typing import final

from rubricator.read.page import IMAGE
from rubricator.read.pdf.characters import HIDDEN, Characters
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.frame import Frame
from rubricator.read.pdf.graphics import is_filled
from rubricator.read.pdf.masking import SLICED, WHOLE, Masks
from rubricator.read.words import Graphic, Word

SCAN_SHARE = 0.3  # of the page's area
LOW_CONTRAST = 0.1
_SMALLEST_SIZE, _SMALLEST_PAGE = 1.0, 250.0
_TALLEST_BAR = 60.0
_PAPER, _COVERED = 1.0, 2.0  # grounds: a shade, and a value that is none


class Layer(IntEnum):
    """A page's OCR layer is `REJECTED` if it does not keep to the print, so that what is covered cannot be told."""

    NONE = 0
    SOUND = 1
    REJECTED = 2


@final
@dataclass(slots=True, eq=False)
class Suspects:
    """A page's words, by the reason for which they may be hidden."""

    out_of_sight: list[Word] = field(default_factory=list)  # off the page or tiny, and so surely hidden
    ocr_layer: list[Word] = field(default_factory=list)
    obscured: list[Word] = field(default_factory=list)  # painted over, clipped, optional, or like their ground
    sliced: list[Word] = field(default_factory=list)
    # Words that are under no other suspicion.
    on_picture: list[Word] = field(default_factory=list)
    in_form: list[Word] = field(default_factory=list)


def mark_unpainted(characters: Characters) -> None:
    if [run for run in characters.runs if run.unpainted]:
        for place in range(len(characters.text)):
            characters.mark(place, HIDDEN, characters.run_at(place).unpainted)


def find_suspects(page: DrawnPage) -> Suspects:
    found, frame = Suspects(), page.characters.frame
    masks, grounds, in_layer = Masks(frame), _grounds(page), _find_ocr_layer(page)
    for index in range(len(page.words)):
        word, ground = page.words[index], grounds[index]
        run = page.characters.run_at(word.start)
        mask = WHOLE if in_layer[index] else masks.state_of(word, run.drawn)
        if in_layer[index]:
            found.ocr_layer.append(word)
        elif mask == SLICED:
            found.sliced.append(word)

        if _is_out_of_sight(word, frame):
            found.out_of_sight.append(word)
        elif in_layer[index]:
            continue
        # An unknown shade of -1 counts as white.
        elif mask != WHOLE or ground == _COVERED or abs(run.shade - abs(ground)) < LOW_CONTRAST:
            found.obscured.append(word)
        elif not run.unpainted:
            if ground < 0:
                found.on_picture.append(word)
            if run.drawn.holder:
                found.in_form.append(word)
    return found


def _is_out_of_sight(word: Word, frame: Frame) -> bool:
    # pdfium ignores /UserUnit, so on a tiny page a unit may stand for many points.
    if word.size < _SMALLEST_SIZE * min(max(frame.width, frame.height) / _SMALLEST_PAGE, 1.0):
        return True
    return word.right < 0 or word.bottom < 0 or word.left > frame.width or word.top > frame.height


def _grounds(page: DrawnPage) -> list[float]:
    """For each word, the shade of the topmost area behind it, or `_COVERED` if one may be painted over it."""
    grounds: list[float] = [_PAPER] * len(page.words)
    for area in page.graphics:
        if area.kind != IMAGE and not is_filled(area):
            continue
        # A picture's shade is unknown. One no taller than a few lines may be a redaction bar.
        may_be_bar = area.shade < 0 and area.height() < _TALLEST_BAR
        for index in page.word_index().heights.between(area.top, area.bottom):
            word = page.words[index]
            if area.left < word.right - 1 and area.right > word.left + 1 and grounds[index] != _COVERED:
                is_above = area.depth > page.characters.run_at(word.start).drawn.depth
                grounds[index] = _COVERED if is_above or may_be_bar else area.shade
    return grounds


def _find_ocr_layer(page: DrawnPage) -> bytearray:
    """Flags the words that transcribe a scan: unseen on or under its picture, where they are most of the text."""
    layer, frame = bytearray(len(page.words)), page.characters.frame
    images: list[Graphic] = [graphic for graphic in page.graphics if graphic.kind == IMAGE]
    if sum([image.area() for image in images]) < SCAN_SHARE * frame.width * frame.height:
        return layer
    for image in images:
        for index in page.word_index().inside(image):
            run = page.characters.run_at(page.words[index].start)
            if run.unpainted or image.depth > run.drawn.depth:
                layer[index] = 1
    return layer if 2 * layer.count(1) >= len(layer) else bytearray(len(layer))
