"""Bookmarks and heading tags as evidence. They count only as far as they agree with what the pages show."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np

from rubricator.layout.line import TextLine
from rubricator.networks.network import Matrix
from rubricator.read.page import Bookmark
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.verdicts import HEADING, Verdicts
from rubricator.structure.outline.nodes import Node

_NOT_LETTERS = bytes(code for code in range(128) if not chr(code).isalnum())
_PAGE = attrgetter("page")
_ALIKE = 88
_TRUSTED_HEADINGS, _TRUSTED_LEVELS = 0.7, 0.75
_BONUS, _BONUS_AMONG_LIKE = 3.0, 7.0
_FEWEST_FOLLOWED, _AGREEMENT = 5, 0.85
_CLOSE_CALLS, _FOLLOWED = 2.0, 10.0  # what it costs the tree to go against hinted levels

# The heading levels that one source gives, by the position of each heading's first line.
Hints = dict[int, int]


def _letters(text: str) -> str:
    # Bytes are sifted several times faster than characters, and most lines have nothing else.
    sifted = text.encode(errors="replace").translate(None, _NOT_LETTERS).decode()
    return (sifted if sifted.isalnum() else "".join(filter(str.isalnum, sifted))).casefold()


def read_hints(content: Content, bookmarks: Sequence[Bookmark]) -> list[Hints]:
    """Those of each source that says anything."""
    tagged = [line for line in content.lines if line.tag]
    by_tags = {one.position: one.tag for one in tagged if not one.position or content.near(one, -1).tag != one.tag}
    return [hints for hints in (_bookmarked(content, bookmarks), by_tags) if hints]


def _bookmarked(content: Content, bookmarks: Sequence[Bookmark]) -> Hints:
    hints, pages = {}, dict[int, list[TextLine]]()
    for part in content.style.pages:
        pages.setdefault(part.page.number, []).extend(part.lines)
    for page, on_page in groupby(sorted(bookmarks, key=_PAGE), _PAGE):
        lines = [line for line in pages.get(page, ()) if line.position >= 0]
        whole, forms = [_letters(line.text) for line in lines], None
        for bookmark in on_page:
            wanted = _letters(bookmark.text)
            if wanted in whole:
                hints[lines[whole.index(wanted)].position] = bookmark.level
                continue
            from rapidfuzz import fuzz, process

            forms = forms or whole + _other_forms(lines, whole)
            if match := process.extractOne(wanted, forms, scorer=fuzz.ratio, score_cutoff=_ALIKE):
                hints[lines[match[2] % len(lines)].position] = bookmark.level
    return hints


def _other_forms(lines: list[TextLine], whole: list[str]) -> list[str]:
    """The lines each with the next, then without their numbers, then just their opening phrases."""
    unnumbered = [_letters(line.text[line.text_start :]) if line.text_start else "?" for line in lines]
    openings = [(end := line.opening.end) and not line.opening.wraps and _letters(line.text[:end]) for line in lines]
    return [*map("".join, pairwise([*whole, ""])), *unnumbered, *(opening or "?" for opening in openings)]


def favour_headings(scores: Matrix, sources: Sequence[Hints], looks: Sequence[int]) -> None:
    """Raise the line network's scores for hinted headings: enough to settle a doubt, not to overturn a clear case.

    A line gets more if the other hinted lines of its look are headings. `looks` has that of each line.
    """
    for hints in sources:
        hinted = list(hints)
        verdicts = Verdicts(scores[hinted])
        own_line, run_in = verdicts.roles[:, HEADING], np.asarray(verdicts.run_in)
        agrees = own_line + run_in > 0.5
        if agrees.mean() >= _TRUSTED_HEADINGS:
            look = np.take(looks, hinted)
            like, like_agreeing = np.bincount(look)[look], np.bincount(look, agrees)[look]
            among_like = (like_agreeing >= _FEWEST_FOLLOWED) & (like_agreeing >= _AGREEMENT * (like - 1))
            bonus = np.where(among_like & (own_line >= run_in), _BONUS_AMONG_LIKE, _BONUS)
            scores[hinted, np.where(own_line >= run_in, HEADING, -1)] += bonus / len(sources)


def trusted_levels(sources: Sequence[Hints], nodes: list[Node], parents: list[int]) -> tuple[list[int], float] | None:
    """The node levels of the first source that can be trusted, and their weight. `parents` is the unhinted tree."""
    for hints in sources:
        levels = [hints.get(node.line.position, 0) if node.is_heading else 0 for node in nodes]
        if _agree_with_pages([node for node in nodes if levels[node.position]], levels):
            return levels, _FOLLOWED
        if _agree_with_tree(levels, parents):
            return levels, _CLOSE_CALLS
    return None


def _agree_with_pages(headings: list[Node], levels: list[int]) -> bool:
    """Whether the level stays from one heading to the next just where the type and the rank of the number do."""
    agreeing = 0
    for earlier, later in pairwise(headings):
        deeper = levels[later.position] - levels[earlier.position]
        if deeper == 0:
            ours, theirs = earlier.item, later.item
            is_numbered = ours.scheme and theirs.scheme
            is_other_rank = is_numbered and (ours.parts != theirs.parts or ours.word_kind != theirs.word_kind)
            agreeing += earlier.look == later.look and not is_other_rank
        else:
            agreeing += earlier.kind is not later.kind and deeper * (later.size - earlier.size) <= 0
    # Many programs put every bookmark on one level, whatever its rank.
    needed = _AGREEMENT if len({levels[node.position] for node in headings}) > 1 else 1.0
    return len(headings) >= _FEWEST_FOLLOWED and agreeing >= needed * (len(headings) - 1)


def _agree_with_tree(levels: list[int], parents: list[int]) -> bool:
    """Whether most steps up and down are those of the tree."""
    depths: list[int] = []
    for parent in parents:
        depths.append(depths[parent] + 1 if parent >= 0 else 0)
    hinted = np.flatnonzero(levels)
    ours, theirs = np.sign(np.diff(np.take(depths, hinted))), np.sign(np.diff(np.take(levels, hinted)))
    moves = (ours != 0) | (theirs != 0)
    return bool(moves.any() and np.mean(ours[moves] == theirs[moves]) >= _TRUSTED_LEVELS)
