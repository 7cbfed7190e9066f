"""The index from numbers to clauses, which serves `Document.find`, the references and `check`."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from rubricator.document.block import FURNITURE, Block
from rubricator.document.clause_numbers import BRACKETS, Number, read_number
from rubricator.document.exhibits import MAIN_BODY, Attachments
from rubricator.document.patterns import lazy_pattern

_ITEM = lazy_pattern(BRACKETS)
_CITING = lazy_pattern(
    r"(?i)(?:section|clause|paragraph|item)s? (?:\d[\d.]{0,8} ?)?(?:\(\w{1,5}\)(?:,? (?:and |or |through )?)?)*+$"
)
# What shows that a bracket with no word before it cites an item: "(b) above", "listed in (b).", "if (i) and (ii) fail"
CITES_ITEM = (
    r"\((?:[a-z]|[ivx]{2,4})\)(?=[.;](?!\S)|(?<=than \(.\))[,)]| (?:and|or|through) \(\w{1,4}\)"
    r"| is (?:greater|less|higher|lower) than \(|(?:(?<=ed in \(.\))|(?<=ed in \(..\))|(?<=ed in \(...\)))"
    r"(?:,| (?:for|shall|will|is|are)\b))"
)
_POINTS = lazy_pattern(r"\(\w{1,5}\) (?:above|below|hereof)\b(?! (?:the|an?) | [$\d])")
_CITED_BARE = lazy_pattern(rf"{_POINTS.pattern}|(?<=[a-z] ){CITES_ITEM}|(?:(?<= \(.\) and )|(?<= \(.\) or ))\(")
_STOP_IN_NUMBER = lazy_pattern(r"\.(?<=\d\.)")  # far quicker to look for than a digit
_BURIED = lazy_pattern(r"(\d(?<![\w.,$-]\d)\d?(?:(?:\.[A-Z])?(?:\.\d{1,2}){1,3}|(?=\. )))\.? ?[A-Z“\"(\[]")
_SENTENCE_END = lazy_pattern(r"(?:^|\n|[.:;\]”\"] |[A-Z]{3}(?<!SECTION)(?<!ARTICLE) )(?:Section |SECTION )?$")
# Numbers that the parser leaves in the text, wholly or in part: "3.4(A)", "2.B.", "1.A.2"
_COMPOUND = lazy_pattern(
    rf"(\d{{1,2}}(?:\.\d{{1,2}}){{0,3}}(?:(?:{BRACKETS}){{1,3}}|\.[a-z](?=\.)|\.[A-Z](?:\.\d{{1,2}})?))\.? [A-Z“\"(]"
)
# "5.4CBC shall", and "SECTION 1." in a heading without a number
_JOINED = lazy_pattern(r"\d{1,2}(?:\.\d{1,2}){1,3}(?=[A-Z]{2})|(?:ARTICLE|SECTION) (?:[IVX]+|\d+(?:\.\d+)*)\b")
_OPENS_COMPOUND = lazy_pattern(r"(?:[.;:]|; or|; and) \d{1,2}\.\d{1,2}$")  # "…; or 8.1(f) The"
_DOTTED = lazy_pattern(r"\d{1,2}(?:\.\d{1,2}){1,3}\.?")
_DISPLACED = lazy_pattern(r"(?:Section|SECTION) $")
_CAPTION = lazy_pattern(r"\.? [A-Z][A-Za-z]+(?: (?:of |and |to )?[A-Z][A-Za-z]+){0,6}\. ")
_PREPOSITIONS = (" of", " in", " to", " under", " with", " by", " this")
_LATER_ROMAN = lazy_pattern(r"[ivx]{2,6}|[vx]")
_RIVALS, _MOST_STRAYS, _MOST_IN_RANGE = 4, 30, 200
_DIVISIONS = ("part", "chapter", "title", "item", "note", "rule")


class Place(Struct, frozen=True, order=True, gc=False):
    """A block's position, and for an item of an inline enumeration its offset in the block's text."""

    position: int
    offset: int = -1


class ClauseIndex:
    """Blocks are given by their positions in reading order; -1 stands for the document itself."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        self.blocks = blocks
        self.positions = {block.id: position for position, block in enumerate(blocks)}
        self.parents = [self.positions.get(block.parent or "", -1) for block in blocks]
        self.attachments = Attachments(blocks, self.parents)
        self.numbers: dict[int, Number] = {}
        self.owners: list[int] = []  # for each block, the nearest numbered clause above it
        self.siblings: dict[int, list[int]] = defaultdict(list)  # by owner
        self._depths = {-1: -1}
        self._runs: list[int] = []  # for each block, how often the top-level numbering has restarted
        self._by_stem: dict[tuple[int, tuple[str, ...]], list[int]] = defaultdict(list)
        self._by_owner: dict[tuple[int, str], int] = {}
        self._by_last_part: dict[str, list[int]] = defaultdict(list)
        self._sections: list[int] = []
        self._items: dict[int, dict[str, list[Place]]] = {}
        self._standings: dict[int, tuple[float, float]] = {}
        run, text_before = 0, ""
        for position, block in enumerate(blocks):
            parent = self.parents[position]
            owner = parent if parent < 0 or parent in self.numbers else self.owners[parent]
            self.owners.append(owner)
            if (number := _own_number(block)) and not _continues_sentence(number, block, text_before):
                self._add(position, number, owner)
                run += owner < 0 and number.key == ("1",)
            self._runs.append(run)
            text_before = text_before if block.role in FURNITURE else block.text
        self._run_lengths = Counter([self._runs[position] for position in self.numbers])
        self.ends = list(range(1, len(blocks) + 1))  # where each block's subtree ends
        for position in reversed(range(len(blocks))):
            if (parent := self.parents[position]) >= 0 and self.ends[position] > self.ends[parent]:
                self.ends[parent] = self.ends[position]

    def _add(self, position: int, number: Number, owner: int) -> None:
        self.numbers[position] = number
        self._depths[position] = self._depths[owner] + (owner < 0 or self.numbers[owner].word not in _DIVISIONS)
        self.siblings[owner].append(position)
        if number.stem or owner < 0:
            self._by_stem[self.attachments.scope(position), number.key].append(position)
        if len(number.parts) == 1:
            self._by_owner.setdefault((owner, number.parts[0]), position)
            self._by_last_part[number.parts[0]].append(position)
        if number.word or number.stem > 1 or (number.stem and owner < 0 and number.key[0].isdigit()):
            self._sections.append(position)

    def locate(self, number: Number, scope: int = MAIN_BODY, cited_at: int = -1) -> Place | None:
        """The clause with this number in one scope. Of several, the likeliest to be meant at `cited_at`."""
        key = number.key
        for length in range(len(key), 0, -1):
            for position in self._ranked(number, length, scope, cited_at):
                if place := self.descend(Place(position), key[length:], number.stem - length):
                    return place
        if number.stem and (buried := self._buried.get((scope, key[: number.stem]))):
            # "Section 3" is not an item "3." in the middle of a paragraph, unless its neighbours are sections.
            neighbours = (str(int(key[0]) + step) for step in (-1, 1))
            if number.stem > 1 or any((scope, (other,)) in self._by_stem for other in neighbours):
                return self.descend(buried, key[number.stem :])
        return None

    def _ranked(self, number: Number, length: int, scope: int, cited_at: int) -> list[int]:
        found = self._by_stem.get((scope, number.key[:length]), [])
        if len(found) < 2:
            return found
        run = self._runs[cited_at] if cited_at >= 0 else -1
        above, near = set(self.chain(cited_at)), bisect_left(found, cited_at)
        same_run = 1.2 * (self._run_lengths[run] > 5)
        scores = {}
        for position in found[: 3 * _RIVALS] + found[max(near - _RIVALS, 3 * _RIVALS) : near + _RIVALS]:
            own = self.numbers[position]
            standing, run_length = self._standings.get(position) or self._standing(position)
            likeness = 4 * (own.is_roman == number.is_roman) + 3 * (own.word == number.word != "")
            closeness = same_run if self._runs[position] == run else 0.0
            scores[position] = standing + likeness + (self.owners[position] in above) + closeness + run_length
        least = max(scores.values()) - 2.4
        return sorted([one for one in scores if scores[one] > least], key=scores.__getitem__, reverse=True)

    def _standing(self, position: int) -> tuple[float, float]:
        """What speaks for a clause wherever it is cited: its own form and depth, and the length of its run."""
        own = self.numbers[position]
        form = (bool(own.word) or self.blocks[position].role == "heading") + (own.stem > 0)
        run_length = min(self._run_lengths[self._runs[position]], 50) / 60
        self._standings[position] = form - 2.5 * min(self._depths[position], 2), run_length
        return self._standings[position]

    def inside(self, outer: Place, number: Number) -> Place | None:
        """The clause cited as part of another: "Section 2 of Article IV", "Section 4.2 of Article IV"."""
        if number.stem < 2 and (place := self.descend(outer, number.parts)):
            return place
        place = self.locate(number, self.attachments.scope(outer.position), outer.position) if number.stem else None
        return place if place and outer.position <= place.position < self.reach(outer.position) else None

    def descend(self, place: Place, parts: Sequence[str], dotted: int = 0) -> Place | None:
        """The sub-clause `parts` of the clause at `place`. The first `dotted` parts were cited without brackets."""
        for step, part in enumerate(parts):
            found = self.sub_clause(place, part, step < dotted)
            if not found and part.isalpha():
                found = self.sub_clause(place, part.swapcase(), step < dotted)
            if not found:
                return None
            place = found
        return place

    def sub_clause(self, place: Place, part: str, dotted: bool = False) -> Place | None:
        position = place.position
        if place.offset < 0 and (child := self._by_owner.get((position, part))) is not None:
            # "4.1" does not mean an item "(1)" of section 4.
            return None if dotted and part.isdigit() and not self.numbers[child].stem else Place(child)
        if dotted and part.isdigit():
            return None
        # The item runs inline, or the tree has put it somewhere else.
        end = self.reach(position)
        items = self.items(position).get(part, [])
        later = bisect_right(items, place)
        inline = items[later] if later < len(items) else None
        blocks = self._by_last_part.get(part, [])
        later = bisect_right(blocks, position)
        opening = Place(blocks[later]) if later < len(blocks) and blocks[later] < end else None
        return min(inline, opening) if inline and opening else inline or opening

    def items(self, position: int) -> dict[str, list[Place]]:
        """The items of the inline enumerations in a block and in the clause's unnumbered text that follows it."""
        if position not in self._items:
            found = self._items[position] = defaultdict(list)
            for holder in range(position, self.reach(position)):
                block = self.blocks[holder]
                if holder > position and holder in self.numbers and holder >= self.ends[position]:
                    break
                if block.role not in FURNITURE:
                    for part, offset in inline_items(block):
                        found[part].append(Place(holder, offset))
        return self._items[position]

    def reach(self, position: int) -> int:
        """Where a clause ends at the latest: a section may have lost sub-clauses to the next level up."""
        end = self.ends[position]
        if position in self.numbers and not self.numbers[position].stem:
            return max(self._ends_of_strays(position), default=end)
        later = bisect_left(self._sections, end)
        limit = self._sections[later] if later < len(self._sections) else len(self.blocks)
        return max(end, min(limit, self.attachments.end(self.attachments.scope(position)), end + 30))

    def _ends_of_strays(self, position: int) -> Iterator[int]:
        """An "(ii)" after a "(d)" that holds an "(i)" belongs in it, though the tree has the two side by side."""
        if (position, "i") in self._by_owner:
            siblings = self.siblings[self.owners[position]]
            for sibling in siblings[(first := bisect_right(siblings, position)) : first + _MOST_STRAYS]:
                if not _LATER_ROMAN.fullmatch(self.numbers[sibling].parts[0]):
                    return
                yield self.ends[sibling]

    def child(self, owner: int, part: str) -> int | None:
        return self._by_owner.get((owner, part))

    def nearest(self, part: str, position: int, after: bool) -> int | None:
        """The closest block before or after `position` whose whole number is `part`."""
        found = self._by_last_part.get(part, [])
        place = bisect_right(found, position) - (not after)
        return found[place] if 0 <= place < len(found) else None

    def chain(self, position: int) -> Iterator[int]:
        """The numbered clauses that a block is or stands in, innermost first, to a depth that no contract exceeds."""
        if position >= 0 and position not in self.numbers:
            position = self.owners[position]
        for _ in range(12):
            if position < 0:
                return
            yield position
            position = self.owners[position]

    def between(self, first: int, last: int) -> list[int]:
        """The clauses of a range, on the level of its ends. Of a vast one, only those ends."""
        if first >= last:
            return [first] if first == last else [first, last]
        if first in self.attachments.names:
            starts, names = self.attachments.starts, self.attachments.names
            inside = _strictly_between(starts, first, last)
            return [first, *(start for start in inside if names[start].word == names[first].word), last]
        if not (number := self.numbers.get(first)):
            return [first, last]
        pool = self._sections if number.stem > 1 else self.siblings[self.owners[first]]
        inside = _strictly_between(pool, first, last)
        return [first, *(other for other in inside if self.numbers[other].stem == number.stem), last]

    @cached_property
    def misplaced(self) -> set[tuple[str, ...]]:
        """Numbers that may open a clause, but stand inside a block or were taken for page furniture."""
        strays = (block.text for block in self.blocks if block.role in FURNITURE and _DOTTED.fullmatch(block.text))
        return {key for _, key in self._buried} | {number.key for number in map(read_number, strays) if number}

    @cached_property
    def _buried(self) -> dict[tuple[int, tuple[str, ...]], Place]:
        """Section numbers that the parser left inside another block."""
        found: dict[tuple[int, tuple[str, ...]], Place] = {}
        for position, block in enumerate(self.blocks):
            text = block.text
            for stop in _STOP_IN_NUMBER.finditer(text) if block.role != "contents_entry" else ():
                start = stop.start() - 1
                start -= text[start - 1 : start].isdecimal()
                match = _BURIED.match(text, start)
                if match and _opens_section(text, start, match.end(1)) and (number := read_number(match[1])):
                    found.setdefault((self.attachments.scope(position), number.key), Place(position, start))
        return found


def _strictly_between(positions: list[int], first: int, last: int) -> list[int]:
    start, end = bisect_right(positions, first), bisect_left(positions, last)
    return positions[start:end] if end - start <= _MOST_IN_RANGE else []


def _opens_section(text: str, start: int, end: int) -> bool:
    """A number after a sentence, or a heading that was read out of order: "shall Section 2.3. Fees. pay"."""
    if _SENTENCE_END.search(text, max(start - 12, 0), start):
        return True
    word = _DISPLACED.search(text, max(start - 8, 0), start)
    if not word or not (caption := _CAPTION.match(text, end)):
        return False
    return caption[0].isupper() or not text.endswith(_PREPOSITIONS, 0, word.start() - 1)


def inline_items(block: Block) -> Iterator[tuple[str, int]]:
    """Each "(b)" in a block that opens an item, with its offset; not those that cite one."""
    text = block.text
    for match in _ITEM.finditer(text, 1 if block.number else 0):
        start = match.start()
        attached = start > len(block.number or "") + 1 and text[start - 1].isalnum()
        attached = attached and not _OPENS_COMPOUND.search(text, max(start - 11, 0), start)
        if not (attached or _CITED_BARE.match(text, start) or _CITING.search(text, max(start - 50, 0), start)):
            yield match[0][1:-1], start


def _continues_sentence(number: Number, block: Block, text_before: str) -> bool:
    """Whether the parser took a wrapped reference for a clause: "as provided in" / "Section 3.1 above"."""
    if number.word:
        goes_on = block.text.removeprefix(block.number or "").startswith((", ", " is ", " of the ", " of this "))
        may_wrap = block.role == "list_item" or (len(block.text) < 30 and block.text.endswith(").") and number.stem > 1)
        return may_wrap and (goes_on or text_before.endswith(_PREPOSITIONS))
    if not number.stem:
        return bool(_POINTS.match(block.text))
    return number.stem > 1 and text_before.endswith((" Section", " Sections", " clause"))


def _own_number(block: Block) -> Number | None:
    if block.role in FURNITURE or block.role in ("contents_entry", "footnote"):
        return None
    printed = block.number
    if block.text[:1].isdigit() and (not printed or printed.isdigit()) and (compound := _COMPOUND.match(block.text)):
        printed = compound[1]
    elif not printed and block.role in ("heading", "list_item") and (joined := _JOINED.match(block.text)):
        printed = joined[0]
    number = read_number(printed) if printed else None
    return None if not number or number.is_attachment else number
