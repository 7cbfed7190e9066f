"""A page's words and graphics, with each check box as a word."""

from contextlib import closing
from functools import cache, partial

from rubricator.geometry import CentreIndex, Rectangle
from rubricator.read.page import CURVE, FILL, FRAME, IMAGE, bounded_scale
from rubricator.read.pdf.characters import Characters
from rubricator.read.pdf.check_boxes.choice import Shape, choose_boxes, possible_box
from rubricator.read.pdf.check_boxes.glyphs import spell_box_glyphs
from rubricator.read.pdf.check_boxes.ink import Inside
from rubricator.read.pdf.check_boxes.pictures import BoxPictures
from rubricator.read.pdf.check_boxes.squares import LARGEST
from rubricator.read.pdf.check_boxes.text import (
    CHECKED,
    MOST_BOXES,
    UNCHECKED,
    CheckBox,
    Surroundings,
    is_part_of,
    is_tick,
    widened,
    with_boxes,
    without_boxes,
)
from rubricator.read.pdf.drawing import cut_out, opaque_pixels
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.graphics import is_filled
from rubricator.read.words import Graphic, Word

_CHART_REACH, _FEWEST_CHART_PARTS, _DARK = 130.0, 2, 0.85


def spell_boxes(
    page: DrawnPage, characters: Characters, words: list[Word], graphics: list[Graphic], squares: list[Rectangle]
) -> tuple[list[Word], list[Graphic]]:
    has_fields = bool(page.loaded.annotations.buttons)
    with closing(BoxPictures(page)) as pictures:
        spell_box_glyphs(characters, words, pictures, has_fields)
        typed = [word for word in words if word.text[0] in (CHECKED, UNCHECKED)]
        if not (has_fields or squares or typed):
            return words, graphics
        around = Surroundings(words)
        boxes = _fields(page, around)
        boxes += _drawn(page, _free(squares, [*boxes, *typed]), around, pictures)
        ticks = _tick_typed_boxes(page, characters, typed, around, pictures)
    return with_boxes(words, boxes, ticks), without_boxes(graphics, boxes) if boxes else graphics


def _fields(page: DrawnPage, around: Surroundings) -> list[CheckBox]:
    annotations, frame, boxes = page.loaded.annotations, page.characters.frame, list[CheckBox]()
    marks, paper = [frame.place(mark) for mark in annotations.marks], Rectangle(0.0, 0.0, frame.width, frame.height)
    for button in annotations.buttons[:MOST_BOXES]:
        area = frame.place(button.box)
        if not paper.holds_centre_of(area):
            continue
        # A field may take in its label too.
        if area.width() > 2 * area.height():
            area.right = area.left + (0.0 if around.inside(area) else area.height())
        box = around.box_at(area)
        is_drawn_on = any(area.holds_centre_of(mark) and is_part_of(mark, area) for mark in marks)
        is_typed_on = any(word.text in "xX" and is_tick(word) for word in box.inner)
        box.is_checked = button.is_checked or is_drawn_on or is_typed_on
        boxes.append(box)
    return _uncovered(page, boxes)


def _uncovered(page: DrawnPage, boxes: list[CheckBox]) -> list[CheckBox]:
    """A field's value is hidden, as text is, under an annotation that blots it out."""
    overlay, frame = page.loaded.annotations.overlay, page.characters.frame
    blots = [frame.place(box) for box in page.loaded.annotations.blots] if boxes and overlay else []
    centres = CentreIndex(boxes)
    blots = [blot for blot in blots if centres.inside(blot)]
    overlaid = [one for one in page.graphics if page.objects[one.depth].form == overlay] if blots else []
    solid = [one for one in overlaid if is_filled(one) or one.kind == IMAGE]
    middles = CentreIndex(solid)
    covers = {solid[k] for blot in blots for k in middles.inside(blot) if solid[k].area() > blot.area() / 2}
    if not covers:
        return boxes
    scale = bounded_scale(frame.width, frame.height, 1.5)
    opaque = opaque_pixels(page.loaded.handle, page.objects, [page.objects[one.depth] for one in covers], scale)
    return [box for box in boxes if cut_out(opaque, scale, *box.box()).mean() < 0.8]


def _free(squares: list[Rectangle], taken: list[Rectangle]) -> list[Rectangle]:
    centres = CentreIndex(squares)
    within = {k for box in taken for k in centres.inside(box)}
    return [square for k, square in enumerate(squares) if k not in within]


def _drawn(page: DrawnPage, squares: list[Rectangle], around: Surroundings, pictures: BoxPictures) -> list[CheckBox]:
    if not 0 < len(squares) < 4 * MOST_BOXES or _are_all_solid(squares, page.graphics):
        return []
    curves = [one for one in page.graphics if one.kind == CURVE and is_filled(one) and one.height() < 2 * LARGEST]
    letters, squares = CentreIndex(curves), sorted(squares, key=Rectangle.area, reverse=True)
    centres, within, shapes = CentreIndex(squares), set[int](), []
    # A box's ground, border and mark may each be a square. The largest that reads as a box stands for them all.
    for k, square in enumerate(squares):
        box = None if k in within or _is_letter(square, curves, letters) else possible_box(square, around)
        if box and (ink := pictures.ink_at(box)):
            shapes.append(Shape(box, ink))
            within.update(centres.inside(square))
    parts = cache(partial(_chart_parts, page.graphics, [shape.box for shape in shapes], around))
    return choose_boxes(shapes, lambda box: len(parts().inside(widened(box, _CHART_REACH))) >= _FEWEST_CHART_PARTS)


def _is_letter(box: Rectangle, curves: list[Graphic], centres: CentreIndex) -> bool:
    """An "o" that is drawn as an outline has other outlines close beside it."""
    near = Rectangle(box.left - box.width(), box.top, box.right + box.width(), box.bottom)
    return any(not box.holds_centre_of(curves[k]) for k in centres.inside(near))


def _are_all_solid(squares: list[Rectangle], graphics: list[Graphic]) -> bool:
    """Square bullets and swatches need no drawing: each is one dark rectangle, with nothing on it."""
    if not all(isinstance(one, Graphic) and one.kind == FILL and one.shade < 0.7 for one in squares):
        return False
    centres = CentreIndex(graphics)
    return all(len(centres.inside(square)) == 1 for square in squares)


def _chart_parts(graphics: list[Graphic], boxes: list[CheckBox], around: Surroundings) -> CentreIndex:
    """Bars, slices and plotted lines. A form's blanks are pale and flat, and its bands hold text."""
    parts = []
    for one in without_boxes(graphics, boxes):
        is_solid = one.kind in (FILL, CURVE) and 0 <= one.shade < _DARK and max(one.width(), one.height()) > LARGEST
        is_plot = one.kind == CURVE and one.shade < 0 and one.height() > 2 * LARGEST
        if (is_solid or is_plot) and len(around.inside(one)) < 2:
            parts += [one] * (2 if is_plot else 1)
    return CentreIndex(parts)


def _tick_typed_boxes(
    page: DrawnPage, characters: Characters, typed: list[Word], around: Surroundings, pictures: BoxPictures
) -> set[Word]:
    """An empty box's glyph may be typed or drawn over. Returns the words that do so."""
    ticks: set[Word] = set()
    strokes = [one for one in page.graphics if one.kind in (CURVE, FRAME, FILL, IMAGE)] if typed else []
    centres = CentreIndex(strokes)
    for word in typed[:MOST_BOXES]:
        if word.text[0] == CHECKED:
            continue
        box = characters.glyph_box(word.start)
        over = [other for other in around.inside(box) if other is not word and is_tick(other)]
        is_drawn_on = any(is_part_of(strokes[k], box) for k in centres.inside(box))
        ink = pictures.ink_at(box) if is_drawn_on else None
        if over or (ink and ink.inside != Inside.EMPTY):
            word.text = CHECKED + word.text[1:]
            ticks.update(over)
    return ticks
