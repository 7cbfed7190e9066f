"""Where the exhibits and schedules start. Each numbers its clauses afresh."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from rubricator.document.block import FURNITURE, Block
from rubricator.document.clause_numbers import Number, opening_attachment
from rubricator.document.numerals import ATTACHMENT_WORDS
from rubricator.document.patterns import lazy_pattern

MAIN_BODY = -1
_INITIALS = frozenset(case(word[0]) for word in ATTACHMENT_WORDS for case in (str.lower, str.upper))
_LONGEST_BARE_NAME = 100
# A heading in capitals with its text run on, unlike the sentence "EXHIBIT A IS PART OF…".
_RUN_IN = lazy_pattern(r"[A-Z]{5,10} \S{1,6} (?![a-z]|(?:IS|AND|OR|OF|SHALL|HERETO|ATTACHED)\b)")
_LISTS_MORE = lazy_pattern(r"(?im)^(?:exhibit|schedule|annex|appendix|attachment)")


class Attachments:
    """Goes by reading order more than by the tree, so that one misplaced heading does not move a whole exhibit.

    Blocks are given by their positions. A block's scope is the attachment that it stands in, or `MAIN_BODY`.
    """

    def __init__(self, blocks: Sequence[Block], parents: Sequence[int]) -> None:
        self.starts: list[int] = []
        self.names: dict[int, Number] = {}
        self.outer: dict[int, int] = {}
        self._count = len(blocks)
        self._by_name: dict[tuple[str, ...], list[int]] = defaultdict(list)
        self._running_heads: dict[tuple[str, ...], int] = {}
        body_has_begun, previous = False, None
        openings = [opening_attachment(block.text[:40]) if block.text[:1] in _INITIALS else None for block in blocks]
        headed = {_name(one[0]): at for at, one in enumerate(openings) if one and blocks[at].role == "heading"}
        for position, (block, opening) in enumerate(zip(blocks, openings, strict=True)):
            if block.role in FURNITURE:
                if opening and block.role == "page_header":
                    self._running_heads.setdefault(_name(opening[0]), position)
                continue
            before, previous = previous, block
            if not opening:
                body_has_begun = body_has_begun or bool(block.number) or len(block.text) > 300
            # A name above all the text labels the filing itself: "Exhibit 10.1".
            elif body_has_begun and before:
                opens_page = block.page != (before.regions[-1].page if before.regions else None)
                follows_break = opens_page or before.role == "signature"
                parent = parents[position]
                is_listed = any(openings[position + 1 : position + 3])
                if any(openings[position + 1 : position + 2]) and headed.get(_name(opening[0]), 0) > position + 1:
                    continue  # an entry in a list of the attachments that follow
                stands_apart = opens_page or parent < 0 or parent in self.names or not (block.run_in or is_listed)
                # A name on its own, with a title and then text under it.
                is_alone = opening[1] == len(block.text) and not is_listed and _has_title(blocks, position)
                is_heading = block.role in ("heading", "title")
                is_run_in = follows_break and not is_listed and block.role == "paragraph" and _RUN_IN.match(block.text)
                is_name = stands_apart if is_heading else _is_bare_name(block, opens_page, opening[1])
                if is_alone or is_run_in or is_name:
                    self._add(position, opening[0], parent)

    def _add(self, position: int, name: Number, parent: int) -> None:
        if self.starts and self.names[self.starts[-1]] == name:
            return  # the heading is repeated on a further page
        self.starts.append(position)
        self.names[position] = name
        self.outer[position] = parent if parent in self.names else MAIN_BODY
        self._by_name[_name(name)].append(position)

    def scope(self, position: int) -> int:
        place = bisect_right(self.starts, position)
        return self.starts[place - 1] if place else MAIN_BODY

    def end(self, scope: int) -> int:
        place = bisect_right(self.starts, scope)
        return self.starts[place] if place < len(self.starts) else self._count

    def find(self, name: Number, scope: int = MAIN_BODY) -> int | None:
        """The attachment that `name` means in `scope`: an exhibit's own schedule comes before the contract's."""
        if found := self._by_name.get(_name(name)):
            place = bisect_right(found, scope)
            near = [start for start in found[max(place - 1, 0) : place + 1] if scope in (start, self.outer[start])]
            return next(iter(near or [start for start in found[:20] if self.outer[start] == MAIN_BODY]), found[0])
        return self._running_heads.get(_name(name))


def _has_title(blocks: Sequence[Block], position: int) -> bool:
    following = blocks[position + 1 : position + 2]
    return blocks[position].role == "paragraph" and any(block.text.isupper() for block in following)


def _is_bare_name(block: Block, opens_page: bool, name_end: int) -> bool:
    """Whether a block is an attachment's heading that the parser took for something else."""
    if block.role in ("table", "signature"):  # a form, with its name as the first line
        return block.text[name_end : name_end + 1] == "\n" and not _LISTS_MORE.search(block.text, name_end)
    if block.role != "paragraph" or len(block.text) > _LONGEST_BARE_NAME:
        return False
    rest = block.text[name_end:].strip("\"”' ")
    return (opens_page and not rest[:1].islower()) or (not rest and block.text.isupper())


def _name(number: Number) -> tuple[str, ...]:
    return (number.word, *(part.upper() for part in number.key))
