"""Invisible text over the lines of scanned pages, so that a viewer can search and copy it."""

import math
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import accumulate, pairwise

import pikepdf
from pikepdf import Matrix, Name

from rubricator.document import Block, Box, Document
from rubricator.export.blank_font import ASCENT, DESCENT, BlankFont
from rubricator.export.page_space import QUARTER_TURNS, page_space
from rubricator.read.drawing_order import as_drawn

_OCR_FONT, _GAP = "Scan", "\0"
_STRETCH, _WORD = re.compile(f"[^{_GAP}]+"), re.compile(f"[^{_GAP} ]+ ?")
_THINNEST = 1.0
_FEWEST_TO_JUDGE = 4  # a shorter line may be taller than it is wide


def add_text_layers(pdf: pikepdf.Pdf, pages: dict[int, pikepdf.Page], document: Document) -> None:
    scanned = {page.number: page for page in document.pages if page.scanned}
    if not scanned:
        return
    lines: dict[int, list[tuple[str, Box]]] = defaultdict(list)
    for block in document.blocks:
        for number, text, box in _printed_lines(block):
            if number in scanned and text.strip(f" {_GAP}"):
                lines[number].append((text, box))
    font, turns = BlankFont(pdf, (text for page in lines.values() for text, _ in page)), _turns(document)
    name = Name(f"/Blank{font.resource.objgen[0]}")  # not that of a layer which was added before
    for number, printed in lines.items():
        page = pages[number]
        page.add_resource(font.resource, Name.Font, name)
        content = [f"q {_operands(page_space(scanned[number], page))} cm BT 3 Tr {name} 1 Tf"]
        for text, box in printed:
            content += _set_line(as_drawn(text), box, font, turns[number], scanned[number].skew)
        stream = pdf.make_stream(zlib.compress("\n".join([*content, "ET Q\n"]).encode()), Filter=Name.FlateDecode)
        # In front of the page's own content, which may leave any transformation in force.
        page.contents_add(stream, prepend=True)


def _printed_lines(block: Block) -> Iterator[tuple[int, str, Box]]:
    """A word that runs over two lines gets its hyphen back. Hidden text leaves gaps, as do stamps and fields."""
    letters = list(block.text)
    for span in block.spans:
        if span.hidden or not span.font.startswith(_OCR_FONT):
            letters[span.start : span.end] = _GAP * len(letters[span.start : span.end])
    text = "".join(letters)
    for line in block.lines:
        seam = text[max(line.end - 1, 0) : line.end + 1]
        is_broken = len(seam) == 2 and all(unicodedata.category(letter) in ("Ll", "Lu") for letter in seam)
        yield line.page, " ".join(text[line.start : line.end].split()) + "-" * is_broken, line.box


def _turns(document: Document) -> dict[int, int]:
    """For each page, the clockwise quarter turns of its text, from the way in which line follows line."""
    votes: dict[int, Counter[int]] = defaultdict(Counter)
    for before, after in pairwise(line for block in document.blocks for line in block.lines):
        left, top, right, bottom = after.box
        across, down = left + right - sum(before.box[::2]), top + bottom - sum(before.box[1::2])
        if before.page != after.page or after.end - after.start < _FEWEST_TO_JUDGE:
            continue
        if right - left >= bottom - top and abs(down) > bottom - top:
            votes[after.page][0 if down > 0 else 2] += 1
        elif right - left < bottom - top and abs(across) > right - left:
            votes[after.page][3 if across > 0 else 1] += 1
    return defaultdict(int, {page: counts.most_common(1)[0][0] for page, counts in votes.items()})


def _set_line(text: str, box: Box, font: BlankFont, turns: int, skew: float) -> Iterator[str]:
    """The words of a tilted line are each level, since some viewers break a tilted word into pieces."""
    place, skew = _text_matrix(box, font.width(text), turns, skew)
    level = Matrix(*(place @ Matrix().rotated(-skew)).shorthand[:4], 0, 0)
    offsets = [0.0, *accumulate(map(font.width, text))]
    for part in (_WORD if skew else _STRETCH).finditer(text):
        half = (offsets[part.end()] - offsets[part.start()]) / 2
        middle = Matrix().translated(*place.transform((offsets[part.start()] + half, 0)))
        yield f"{_operands(level.translated(-half, 0) @ middle)} Tm <{font.encode(part[0])}> Tj"


def _text_matrix(box: Box, width: float, turns: int, skew: float) -> tuple[Matrix, float]:
    """It stretches text that is `width` ems long over the tilted line that the box encloses. With it, the tilt."""
    left, top, right, bottom = box
    across, down = max(right - left, _THINNEST), max(bottom - top, _THINNEST)
    cos, sin = math.cos(math.radians(skew)), abs(math.sin(math.radians(skew)))
    sides = (across * cos - down * sin) / (cos**2 - sin**2), (down * cos - across * sin) / (cos**2 - sin**2)
    if min(sides) < _THINNEST:  # this line is not tilted as the page is
        sides, skew = (across, down), 0
    # The unit square's y runs down, as in a box, and text rises from its baseline.
    to_unit_square = Matrix(1 / width, 0, 0, -1 / (ASCENT + DESCENT), 0, ASCENT / (ASCENT + DESCENT))
    to_page = Matrix().translated(left + across / 2, top + down / 2).rotated(skew).scaled(*sides).translated(-0.5, -0.5)
    return to_unit_square @ QUARTER_TURNS[turns] @ to_page, skew


def _operands(matrix: Matrix) -> str:
    return " ".join(f"{value:.5f}" for value in matrix.shorthand)
