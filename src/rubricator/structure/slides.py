"""Slides' titles. The networks learned from running text, and are unsure on pages with so little of it."""

from collections import Counter

from rubricator.document.bullets import bullet_length
from rubricator.layout.line import PageLines, TextLine
from rubricator.layout.slides import is_slide
from rubricator.lettering import LOWER
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.lines.verdicts import HEADING, LIST_ITEM, PARAGRAPH, TITLE, Verdicts
from rubricator.structure.outline.nodes import Outline

_TOP, _MOST_LINES, _LONGEST, _WIDEST_PITCH = 0.25, 3, 200, 1.6
_WRAP_PITCH, _SURE = 1.35, 0.9
_FEWEST_BANNERS, _BANNER_SHARE = 4, 0.4


def slide_titles(style: DocumentStyle) -> list[list[TextLine]]:
    """The lines of each title. Words that head slide after slide are the deck's banner, and none."""
    slides = _slides(style)
    counts = Counter(text for page in slides for text in {line.text for line in page.lines if _is_high(line)})
    banners = {text for text, count in counts.items() if count >= max(_FEWEST_BANNERS, _BANNER_SHARE * len(slides))}
    return [title for page in slides if (title := _title_of(page, banners))]


def _slides(style: DocumentStyle) -> list[PageLines]:
    return [
        page
        for page, largest in zip(style.pages, style.largest_sizes, strict=True)
        if page.lines and is_slide(page.lines[0].page_width, page.lines[0].page_height, largest)
    ]


def _is_high(line: TextLine) -> bool:
    return (
        line.top < _TOP * line.page_height
        and not line.apart
        and line.letters.upper + line.letters.lower + line.phrase.count > 1
    )


def _title_of(page: PageLines, banners: set[str]) -> list[TextLine]:
    """The largest words near the top, if they stand out from the text under them."""
    high = [line for line in page.lines if _is_high(line) and line.text not in banners]
    if not high:
        return []
    first = max(high, key=lambda line: (round(line.size), -line.top))
    if (
        bullet_length(first.text)
        or first.grid
        or first.gaps > 1
        or not is_slide(first.page_width, first.page_height, first.size)
    ):
        return []
    title, rest = [first], []
    for line in page.lines:
        last = title[-1]
        is_next = line.index == last.index + 1 and 0 < line.baseline - last.baseline < _WIDEST_PITCH * last.size
        if is_next and abs(line.size - first.size) < 0.05 * first.size and not bullet_length(line.text):
            title.append(line)
        elif line is not first:
            rest.append(line)
    is_alone = not any(line.look == first.look and line.phrase.count for line in rest)
    is_first = not any(line.bottom < first.top and line.size > 0.8 * first.size and line in high for line in rest)
    is_short = len(title) <= _MOST_LINES and sum(len(line.text) for line in title) <= _LONGEST
    stands_out = sum(len(line.text) * (line.size - 1.02 * first.size) for line in rest) <= 0
    return title if is_alone and is_first and is_short and stands_out else []


def keep_titles(style: DocumentStyle, chances: list[float]) -> None:
    """A title is content even where slides repeat it, while smaller words that they repeat over it are not."""
    for title in slide_titles(style):
        for line in style.pages[title[0].page_index].lines:
            if line in title:
                chances[line.index] = 0.0
            elif line.repeats_in_place + 1 >= _FEWEST_BANNERS and line.top < title[0].top and line.size < title[0].size:
                chances[line.index] = 1.0


def make_titles_headings(content: Content, verdicts: Verdicts) -> None:
    """A deck's first slide keeps its `title`."""
    pages = content.style.pages
    for title in slide_titles(content.style):
        first, last = title[0], title[-1]
        if first.page == 1 and len(pages) > 1 and verdicts.roles[first.position].argmax() == TITLE:
            continue
        for line in pages[first.page_index].lines:
            if line.position >= 0 and line not in title:
                verdicts.move_chance(line.position, TITLE, PARAGRAPH if line.index < first.index else HEADING)
        for line in title:
            verdicts.roles[line.position] = 0
            verdicts.set_chance(line.position, HEADING, _SURE)
            verdicts.starts[line.position] = _SURE if line is first else 1 - _SURE
        if (following := content.near(last, 1)) is not last:
            verdicts.starts[following.position] = max(verdicts.starts[following.position], _SURE)


def start_each_box(content: Content, verdicts: Verdicts) -> None:
    """On a slide, a list does not run on into a box without bullets, nor a sentence with a capital."""
    for page in _slides(content.style):
        listed = {line.column for line in page.lines if line.marker}
        for line in page.lines:
            if listed and line.column not in listed and line.position >= 0:
                verdicts.move_chance(line.position, LIST_ITEM, PARAGRAPH)
            is_box = line.position > 0 and line.new_column and line.jumps and line.letters.first != LOWER
            if is_box and verdicts.roles[line.position].argmax() in (HEADING, PARAGRAPH, LIST_ITEM):
                verdicts.starts[line.position] = max(verdicts.starts[line.position], _SURE)


def keep_items_whole(content: Content, verdicts: Verdicts) -> None:
    """On a slide, a line in small letters that hangs under a bullet's text is the rest of that item."""
    for page in _slides(content.style):
        item = None
        for line in page.lines:
            if line.position < 0 or bullet_length(line.text):
                item = line if line.position >= 0 else item
            elif item and _hangs_under(line, item):
                verdicts.starts[line.position] = min(verdicts.starts[line.position], 1 - _SURE)
            else:
                item = None


def _hangs_under(line: TextLine, item: TextLine) -> bool:
    is_aligned = abs(line.left - item.text_left) < 0.3 * line.size and 0 < line.pitch < _WRAP_PITCH
    return is_aligned and line.look == item.look and line.letters.first == LOWER and line.marker is None


def put_text_under_titles(outline: Outline, parents: list[int]) -> None:
    """All that follows a title on its slide lies under it, and no title lies under a part of another slide."""
    firsts = {title[0] for title in slide_titles(outline.content.style)}
    inner: set[int] = set()
    title = None
    for node in outline.nodes if firsts else ():
        if node.line in firsts:
            title = node
        elif title and title.line.page == node.line.page:
            parents[node.position] = max(parents[node.position], title.position)
            inner.add(node.position)
            continue
        # The slide's own parts are closed, and a parent is always still open.
        while parents[node.position] in inner:
            parents[node.position] = parents[parents[node.position]]
