"""What a loaded page shows, step by step: its characters, which of them count, and the words that they make."""

from functools import partial
from typing import NamedTuple

from msgspec.structs import replace
from pypdfium2 import raw

from rubricator.geometry import CentreIndex
from rubricator.read.limits import check_crowding
from rubricator.read.pdf.bearings import find_bearings
from rubricator.read.pdf.bullets import spell_drawn_bullets
from rubricator.read.pdf.capitals import level_small_capitals, lower_drop_capitals
from rubricator.read.pdf.characters import COPY, HIDDEN, STRUCK, THICKENED, Characters, read_characters
from rubricator.read.pdf.check_boxes.signs import with_check_boxes
from rubricator.read.pdf.doubles import mark_doubles
from rubricator.read.pdf.drawn_page import DrawnPage
from rubricator.read.pdf.encodings import find_false_text
from rubricator.read.pdf.formulas.gate import may_hold_formula
from rubricator.read.pdf.frame import Frame
from rubricator.read.pdf.glyphs import GlyphNames, spell_out
from rubricator.read.pdf.graphics import read_graphics
from rubricator.read.pdf.links import apply_links, uncovered_links
from rubricator.read.pdf.loading import LoadedPage
from rubricator.read.pdf.objects import PageObject
from rubricator.read.pdf.outlines import find_outlined
from rubricator.read.pdf.script_words import mark_scripts
from rubricator.read.pdf.soundness import find_problem
from rubricator.read.pdf.spacing import close_ideograph_gaps, close_letter_spacing, count_script
from rubricator.read.pdf.strikes import mark_struck
from rubricator.read.pdf.strokes import strokes_on_text
from rubricator.read.pdf.suspects import Layer
from rubricator.read.pdf.symbol_font import spell_symbols
from rubricator.read.pdf.tags import apply_tags
from rubricator.read.pdf.tex_fonts import spell_tex_signs
from rubricator.read.pdf.tilted import level_baselines
from rubricator.read.pdf.twins import with_dropped_twins
from rubricator.read.pdf.visibility import mark_hidden
from rubricator.read.pdf.word_gaps import join_single_glyphs, part_tight_words
from rubricator.read.pdf.words import apply_rules, cut_words, places_of, share_styles, without_unread
from rubricator.read.scripts import BACKWARD, IDEOGRAPHIC
from rubricator.read.words import FormulaRow, Graphic, PageWords, Word


class Content(NamedTuple):
    """A page's words, the state of its OCR layer, and its text objects in fonts that are false."""

    words: PageWords
    layer: Layer
    false_text: list[PageObject]


def read_content(loaded: LoadedPage, objects: list[PageObject], include_hidden: bool) -> Content:
    try:
        characters = _as_written(loaded, _upright_characters(loaded, objects), objects)
        frame = characters.frame
        page = DrawnPage(loaded, objects, characters, cut_words(characters), read_graphics(objects, frame))
        layer = _mark_characters(page)
        false_text = find_false_text(characters)
        shown, words, graphics, formulas = _styled_words(page, include_hidden)
        text, bearings = shown.text, find_bearings(shown, words)
    finally:
        loaded.turn_to(loaded.rotation)
    content = PageWords(loaded.shown, (loaded.rotation - frame.turns) % 4, words, bearings=bearings, formulas=formulas)
    content.graphics = _without_marks(graphics, loaded, objects, frame)
    if shown is not characters and not include_hidden:
        content.hidden_text = _hidden_text(page)
    content.outlined = find_outlined(page, content.graphics)
    if problem := find_problem(page, content, text, layer, bool(false_text)):
        content.page = replace(loaded.shown, problem=problem)
    spell_drawn_bullets(content)
    return Content(content, layer, false_text)


def _upright_characters(loaded: LoadedPage, objects: list[PageObject]) -> Characters:
    """pdfium orders the words of a line as the page is shown, so the page is turned until its text is upright."""
    characters = read_characters(loaded.load_text(), objects, loaded.visible, loaded.rotation)
    if characters.frame.turns == loaded.rotation:
        return characters
    loaded.turn_to(characters.frame.turns)
    return read_characters(loaded.load_text(), objects, loaded.visible, loaded.rotation)


def _as_written(loaded: LoadedPage, characters: Characters, objects: list[PageObject]) -> Characters:
    """With the letters, the spaces and the order that their author typed."""
    # These two count on each run's length, so they come before any letter is added.
    join_single_glyphs(characters)
    characters = with_dropped_twins(characters, objects)
    glyph_names = partial(_glyph_names, loaded)
    characters = spell_out(spell_tex_signs(characters, glyph_names), glyph_names)
    close_letter_spacing(characters)
    part_tight_words(characters)
    if characters.text.isascii():
        return characters
    spell_symbols(characters)
    if count_script(characters.text, IDEOGRAPHIC):
        close_ideograph_gaps(characters)
    if count_script(characters.text, BACKWARD):
        from rubricator.read.pdf.direction import in_logical_order

        return in_logical_order(characters)
    return characters


def _glyph_names(loaded: LoadedPage) -> GlyphNames:
    return loaded.file.glyph_names(loaded.index) if loaded.file else {}


def _mark_characters(page: DrawnPage) -> Layer:
    """Flag those that are hidden, struck out or drawn twice. Returns the state of the page's OCR layer."""
    if not page.words:
        return Layer.NONE
    check_crowding(page.words, page.graphics)
    layer = mark_hidden(page)
    if strokes := strokes_on_text(page):
        from rubricator.read.pdf.pen_strokes import mark_crossed_out

        mark_crossed_out(page, strokes)
    mark_struck(page, [page.characters.frame.place(box) for box in page.loaded.annotations.strikes])
    mark_doubles(page)
    return layer


def _hidden_text(page: DrawnPage) -> str:
    """Each word that is hidden in whole or in part."""
    hidden = set(page.characters.having(HIDDEN))
    return " ".join(word.text for word in page.words if not hidden.isdisjoint(places_of([word]))) if hidden else ""


def _styled_words(
    page: DrawnPage, include_hidden: bool
) -> tuple[Characters, list[Word], list[Graphic], list[FormulaRow]]:
    """The characters that count, their words, the graphics that are no part of a word or its style, and formulas."""
    characters, words, loaded = page.characters, page.words, page.loaded
    links = [(target, characters.frame.place(box)) for target, box in loaded.annotations.links]
    if links and not include_hidden:
        links = uncovered_links(page, links)
    if characters.having(HIDDEN | STRUCK | THICKENED | COPY):
        characters = without_unread(characters, include_hidden)
        words = cut_words(characters)
    # Bookmarks come from the same heading styles as tags do, and tags are slow to read in a long file.
    if words and not raw.FPDFBookmark_GetFirstChild(loaded.pdf, None):
        apply_tags(loaded.address, characters, words)
    level_small_capitals(words)
    words = lower_drop_capitals(words)
    graphics = page.graphics
    formulas: list[FormulaRow] = []
    if may_hold_formula(characters, graphics):
        from rubricator.read.pdf.formulas.resetting import reset_formulas

        words, graphics, formulas = reset_formulas(characters, words, graphics)
    graphics = apply_rules(words, graphics)
    if links:
        apply_links(words, links)
    level_baselines(characters, words)
    words, graphics = with_check_boxes(page, characters, mark_scripts(characters, words), graphics)
    share_styles(words)
    return characters, words, graphics, formulas


def _without_marks(
    graphics: list[Graphic], loaded: LoadedPage, objects: list[PageObject], frame: Frame
) -> list[Graphic]:
    """A reader's own marks are no part of the layout."""
    if not (loaded.annotations.marks and loaded.annotations.overlay):
        return graphics
    overlaid = [graphic for graphic in graphics if objects[graphic.depth].form == loaded.annotations.overlay]
    centres = CentreIndex(overlaid)
    marks = {overlaid[index] for box in loaded.annotations.marks for index in centres.inside(frame.place(box))}
    return [graphic for graphic in graphics if graphic not in marks]
