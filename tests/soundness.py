"""What holds for every document, however wrong the models may be about it."""

from collections import Counter
from itertools import pairwise

from rubricator.document import FURNITURE


def characters(text):
    return Counter(character for character in text if not character.isspace() and character not in "-\ufffe\x02")


def assert_sound(document):
    open_blocks, pages = [], {page.number: page for page in document.pages}
    for block in document.blocks:
        assert 0 <= block.confidence <= 1
        assert block.regions
        assert block.text == (block.text.rstrip() if block.role == "code" else block.text.strip())
        assert block.text or block.role == "figure" or pages[block.page].scanned
        if block.role in FURNITURE:
            assert block.parent is None
        assert block.parent is None or block.parent in open_blocks
        open_blocks.append(block.id)
        if block.run_in:
            assert block.role == "heading"
            assert document.children(block)[0].lines[0].page == block.lines[-1].page
        for region in (*block.regions, *block.lines):
            page, (left, top, right, bottom) = pages[region.page], region.box
            assert 0 <= left <= right <= page.width + 0.01
            assert 0 <= top <= bottom <= page.height + 0.01
        if block.text:
            assert (block.spans[0].start, block.spans[-1].end) == (0, len(block.text))
            assert (block.lines[0].start, block.lines[-1].end) == (0, len(block.text))
            assert all(first.end == second.start for first, second in pairwise(block.spans))
            assert all(not block.text[first.end : second.start].strip() for first, second in pairwise(block.lines))
    assert len(set(open_blocks)) == len(open_blocks)
