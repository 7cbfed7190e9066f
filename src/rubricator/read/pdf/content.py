"""What some loaded pages show, step by step: their characters, which of them count, and the words that they make."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import NamedTuple

import numpy as np
import pypdfium2
from msgspec.structs import replace
from pypdfium2 import raw

from rubricator.arrays import Array, centres_inside, changes, joined, runs_of, slices_of
from rubricator.read.limits import check_crowding
from rubricator.read.page import PageWords, Style
from rubricator.read.pdf.capitals import level_small_capitals, lower_drop_capitals
from rubricator.read.pdf.characters import Characters, read_characters
from rubricator.read.pdf.doubles import find_copies, overstruck_runs
from rubricator.read.pdf.encodings import find_false_runs
from rubricator.read.pdf.frame import Frames
from rubricator.read.pdf.glyphs import spell_out
from rubricator.read.pdf.graphics import read_graphics
from rubricator.read.pdf.hints import tagged_levels
from rubricator.read.pdf.links import apply_links, uncovered_targets
from rubricator.read.pdf.loading import LoadedPage
from rubricator.read.pdf.objects import Objects
from rubricator.read.pdf.ocr_layer import Layer
from rubricator.read.pdf.opening import file_of
from rubricator.read.pdf.pen_strokes import crossed_out
from rubricator.read.pdf.soundness import find_problem
from rubricator.read.pdf.spacing import close_ideograph_gaps, close_letter_spacing
from rubricator.read.pdf.strikes import struck_characters
from rubricator.read.pdf.text_pages import TextPages
from rubricator.read.pdf.visibility import find_hidden
from rubricator.read.pdf.words import apply_rules, cut_words, restyle
from rubricator.read.pdfium import handles_of
from rubricator.read.scripts import ALPHABETIC, BACKWARD, IDEOGRAPHIC, scripts_of


class Content(NamedTuple):
    """The pages, the state of each one's OCR layer, and the text objects in fonts that are false."""

    pages: list[PageWords]
    layers: list[Layer]
    false_objects: Array


def read_content(
    pdf: pypdfium2.PdfDocument, pages: Sequence[LoadedPage], objects: Objects, include_hidden: bool
) -> Content:
    contents, file = [PageWords(page.shown) for page in pages], file_of(pdf)
    layers, has_false_font, false_objects = [Layer.NONE] * len(pages), np.zeros(len(pages), bool), objects.addresses[:0]
    with ExitStack() as cleanup:
        characters, frames = _upright_characters(pages, cleanup)
        graphics = read_graphics(objects, frames)
        if characters:
            characters = spell_out(characters, lambda k: file.glyph_names(pages[k].shown.number - 1) if file else {})
            _put_as_written(characters)
            words, depths = cut_words(characters), objects.depths_of(characters.objects)
            check_crowding(words, graphics)
            drawable, numbers = [page.handle for page in pages], [page.shown.number for page in pages]
            hidden, layers = find_hidden(file, drawable, numbers, objects, characters, depths, words, graphics)
            crossed = crossed_out(drawable, objects, characters, depths, words, graphics)
            hidden |= crossed.covered
            links = _links(pages, characters, hidden, words, graphics, include_hidden)
            is_false = find_false_runs(characters, hidden)
            false_objects, has_false_font[characters.page[is_false]] = characters.objects[is_false], True

            strikes = _placed([page.annotations.strikes for page in pages], frames)
            struck = struck_characters(characters, words, graphics, *strikes) | crossed.struck
            copies, bold = find_copies(characters, words, hidden)
            bold |= overstruck_runs(characters, objects, depths).take(characters.run)
            characters, words = _with_marks(characters, words, hidden, struck, bold, copies, include_hidden)
            # Bookmarks come from the same heading styles as tags do, and tags are slow to read in a long file.
            if not raw.FPDFBookmark_GetFirstChild(pdf, None):
                levels = tagged_levels(handles_of(drawable), characters.drawn, characters.page)
                words["tag"] = levels[characters.run.take(words["start"])]
            level_small_capitals(words, characters.codes, characters.styles)
            words = lower_drop_capitals(words, characters.codes)
            graphics = apply_rules(words, characters.styles, graphics)
            if links:
                apply_links(words, characters.styles, *links)
            _deal_out(contents, words, characters.codes, characters.styles)

    graphics = _without_marks(graphics, pages, objects, frames)
    for index, own in enumerate(slices_of(graphics["page"], len(pages))):
        page, content = pages[index], contents[index]
        content.turns, content.graphics = (page.rotation - int(frames.turns[index])) % 4, graphics[own]
        if problem := find_problem(page.handle, objects, index, content, layers[index], has_false_font[index]):
            content.page = replace(page.shown, problem=problem)
    graphics["page"] = 0
    return Content(contents, layers, false_objects)


def _upright_characters(pages: Sequence[LoadedPage], cleanup: ExitStack) -> tuple[Characters | None, Frames]:
    """pdfium orders the words of a line as the page is shown, so until `cleanup` it is shown with its text upright."""
    bounds, rotations = np.array([page.bounds for page in pages]), np.array([page.rotation for page in pages])
    characters = read_characters(TextPages([page.text for page in pages]), bounds, rotations)
    if characters and len(turned := np.flatnonzero(characters.frames.turns != rotations)):
        for index in turned.tolist():
            page = pages[index]
            raw.FPDFPage_SetRotation(page.handle, int(characters.frames.turns[index]))
            cleanup.callback(raw.FPDFPage_SetRotation, page.handle, page.rotation)
            page.load_text()
        characters = read_characters(TextPages([page.text for page in pages]), bounds, rotations)
    return characters, characters.frames if characters else Frames(bounds, rotations)


def _put_as_written(characters: Characters) -> None:
    """With the spaces and in the order that their author typed."""
    scripts = scripts_of(characters.codes)
    close_letter_spacing(characters, scripts)
    for index, _ in runs_of(characters.page_of(np.flatnonzero(scripts > ALPHABETIC))):
        own = characters.on_page(index)
        if IDEOGRAPHIC in scripts[own]:
            close_ideograph_gaps(characters.pick(own), scripts[own])
        if BACKWARD in scripts[own]:
            from rubricator.read.pdf.direction import put_in_logical_order

            put_in_logical_order(characters.pick(own), scripts[own])


def _placed(boxes: list[list[Array]], frames: Frames) -> tuple[Array, Array]:
    """The boxes that each page has, in the reading frame, and the page of each."""
    page = np.arange(len(boxes)).repeat(list(map(len, boxes)))
    return frames.place(np.array([box for own in boxes for box in own]).reshape(-1, 4), page), page


def _links(
    pages: Sequence[LoadedPage],
    characters: Characters,
    hidden: Array,
    words: Array,
    graphics: Array,
    with_covered: bool,
) -> tuple[Sequence[str | None], Array, Array] | None:
    """The address, the box and the page of each."""
    if not (targets := [target for page in pages for target, _ in page.annotations.links]):
        return None
    areas = _placed([[box for _, box in page.annotations.links] for page in pages], characters.frames)
    return targets if with_covered else uncovered_targets(targets, *areas, characters, hidden, words, graphics), *areas


def _with_marks(
    characters: Characters, words: Array, hidden: Array, struck: Array, bold: Array, copies: Array, include_hidden: bool
) -> tuple[Characters, Array]:
    """The pages that have such characters are cut into words again, without those that are not to be read."""
    if not len(marked := np.flatnonzero(hidden | struck | bold | copies)):
        return characters, words
    is_altered = np.bincount(characters.page_of(marked), minlength=len(characters.frames.turns)) > 0
    altered, kept = is_altered[characters.page].take(characters.run), ~copies if include_hidden else ~copies & ~hidden
    characters.after_space[1:] |= hidden[:-1] & (not include_hidden)
    plain, anew = words.compress(~is_altered[words["page"]]), np.flatnonzero(altered & kept)
    words = cut_words(characters.pick(anew), hidden[anew] + 2 * struck[anew])
    firsts = anew[words["start"]]
    restyle(words, characters.styles, hidden[firsts], hidden=True)
    restyle(words, characters.styles, struck[firsts], struck=True)
    restyle(words, characters.styles, np.logical_or.reduceat(bold[anew], words["start"]), bold=True)
    # Each word's letters follow those of the word before, so their places come from their counts.
    words = joined([plain, words])
    words = words.take(words["page"].argsort(kind="stable"))
    lengths = words["end"] - words["start"]
    words["end"] = lengths.cumsum()
    words["start"] = words["end"] - lengths
    return characters.pick(kept), words


def _without_marks(graphics: Array, pages: Sequence[LoadedPage], objects: Objects, frames: Frames) -> Array:
    """A reader's own marks are no part of the layout."""
    if not any(page.annotations.marks for page in pages):
        return graphics
    overlays = np.array([page.annotations.overlay for page in pages])[graphics["page"]]
    drawn = np.flatnonzero((objects.form[graphics["depth"]] == overlays) & (overlays > 0))
    marks, page = _placed([page.annotations.marks for page in pages], frames)
    return np.delete(graphics, drawn[centres_inside(graphics["box"][drawn], marks, (graphics["page"][drawn], page))[1]])


def _deal_out(contents: list[PageWords], words: Array, codes: Array, styles: list[Style]) -> None:
    """Each page gets its own words, and the letters and styles that they use."""
    page = words["page"].astype(int)
    starts = np.flatnonzero(changes(page * len(styles) + words["style"]))
    used, numbers = [dict[int, int]() for _ in contents], []
    for index, style in zip(page[starts].tolist(), words["style"][starts].tolist(), strict=True):
        numbers.append(used[index].setdefault(style, len(used[index])))
    words["style"] = np.repeat(numbers, np.diff(starts, append=len(words)))
    ends = np.bincount(page, words["end"] - words["start"], len(contents)).cumsum().astype(int)
    offsets = np.hstack([0, ends[:-1]])
    words["start"] -= offsets[page]
    words["end"] -= offsets[page]
    words["page"] = 0
    for index, own in runs_of(page):
        content = contents[index]
        content.words, content.codes = words[own], codes[offsets[index] : ends[index]]
        content.styles = [styles[style] for style in used[index]]
