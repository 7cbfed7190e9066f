"""What `check` reports. Where a fault may be the parser's and not the contract's, it says nothing."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from msgspec import Struct

from rubricator.contracts.contents import Entry, opening_words, read_entries, split_number, squeezed
from rubricator.contracts.context import ContextReader
from rubricator.contracts.faults import REDACTED, numbering_faults
from rubricator.contracts.references import Resolved, Resolver
from rubricator.contracts.terms import find_terms
from rubricator.document import Document
from rubricator.document.clause_numbers import Number, opening_attachment, read_number
from rubricator.document.clauses import ClauseIndex, Place
from rubricator.document.exhibits import MAIN_BODY

FindingKind = Literal["broken_reference", "numbering_gap", "numbering_repeat", "contents_mismatch"]

# A number in the margin may be read into the middle of a line: "requests, demands 8.4 or other".
_OPENS_CLAUSE = re.compile(
    r"(?<![\w.$])(\d{1,3}(?:\. ?\d{1,3}){0,4})(?=\.?\s?[A-Z“\"(\[*]|\.?$|(?<=\.\d) |(?<=\.\d\d) )"
)
_OPENS_ITEM = re.compile(r"(?:^|\s|(?<=[^\w)])(?=\()|(?<=^\(\w\)))\(? ?(\w{1,5}) ?[.)]")
_CITING = re.compile(
    r"(?:(?:[a-z,(] ?|[A-Z]{2} )(?i:(?:sub)?(?:section|clause|paragraph|article)s?)|[,\d]|and|or|through) $"
)


class Finding(Struct, frozen=True):
    """One fault, with the id, page and citation of the block that shows it."""

    kind: FindingKind
    block: str
    page: int | None
    citation: str | None
    message: str

    def __str__(self) -> str:
        return f"page {self.page or '?'}{f', {self.citation}' if self.citation else ''}: {self.message}"


def check(document: Document) -> list[Finding]:
    """References to nothing, gaps and repeats in numbering, and contents entries that disagree with the body.

    It reads the blocks, not the stored map, so it follows corrections made to them.
    """
    checker = _Checker(document)
    found = sorted([*checker.references(), *checker.numbering(), *checker.contents()], key=lambda pair: pair[0])
    return list(dict.fromkeys(finding for _, finding in found))


def _shape(name: Number) -> tuple[str, bool, int]:
    return name.word, name.parts[0].isdigit(), name.stem


class _Checker:
    def __init__(self, document: Document) -> None:
        self._document, self._index = document, ClauseIndex(document.blocks)
        self._contexts = ContextReader(self._index)
        self._unread = [page.number for page in document.pages if page.problem]
        self._marks_seen: dict[int, set[str]] = {}

    def _finding(self, kind: FindingKind, position: int, message: str) -> tuple[int, Finding]:
        block = self._document.blocks[position]
        return position, Finding(kind, block.id, block.page, self._document.citation(block), message)

    def references(self) -> Iterator[tuple[int, Finding]]:
        resolved = Resolver(self._index, find_terms(self._document.blocks), self._contexts).resolve()
        tally = Counter((one.scope, one.reference.status) for one in resolved if not one.number.is_attachment)
        missing = {one.number for one in resolved if one.number.is_attachment and one.reference.status == "unresolved"}
        unattached = {name for name in missing if self._is_unattached(name)}
        # Filings often leave exhibits out, so a missing one is a fault only where most of its kind are there.
        shapes = Counter(map(_shape, unattached))
        unattached = {name for name in unattached if shapes[_shape(name)] <= self._attached_shapes[_shape(name)]}
        reported: set[tuple[str, Number]] = set()
        for one in resolved:
            if one.reference.status != "unresolved" or one.context.kind in ("phrase", "caption", "definition"):
                continue
            if one.number.is_attachment:
                is_broken = one.scope == MAIN_BODY and one.number in unattached
            else:
                # Where many references fail, they point into another document, or the numbering was not read.
                failed, found = tally[one.scope, "unresolved"], tally[one.scope, "internal"]
                is_broken = failed <= max(2, found / 2) and self._is_broken(one)
            # "Section 12(d), (e) and (f)" is one fault.
            section = one.reference.block, one.number.with_parts(one.number.parts[: one.number.stem])
            if is_broken and not self._unread and section not in reported:
                reported.add(section)
                unattached.discard(one.number)
                position = self._index.positions[one.reference.block]
                cited = self._document.blocks[position].text[one.reference.start : one.reference.end]
                if cited.startswith("(") and one.number.stem:  # the "(f)" of "Section 8.1(e) or (f)"
                    stem, rest = one.number.parts[: one.number.stem], one.number.parts[one.number.stem :]
                    cited = ".".join(stem) + "".join(f"({part})" for part in rest)
                fault = "is not attached" if one.number.is_attachment else "does not exist"
                yield self._finding("broken_reference", position, f"refers to {cited}, which {fault}")

    def _is_broken(self, one: Resolved) -> bool:
        number, index = one.number, self._index
        if not number.stem or number.word in ("part", "item", "recital"):
            return False
        if one.scope != MAIN_BODY and one.context.kind in ("unsaid", "main_body"):
            return False
        stem = number.with_parts(number.parts[: number.stem])
        if stem != number and (place := index.locate(stem, one.scope) or index.locate(stem)):
            if place.offset >= 0:
                return False
            # A sub-clause whose number is printed anywhere in the section may just be misplaced in the tree.
            marks = self._marks(place.position)
            return "*" not in marks and not all(part.lower() in marks for part in number.parts[number.stem :])
        return self._is_absent(stem)

    def _marks(self, position: int) -> set[str]:
        """All that may number a sub-clause within a clause, with "*" for one that was redacted."""
        if position not in self._marks_seen:
            blocks = self._document.blocks[position : self._index.reach(position)]
            marks = {mark.lower() for block in blocks for mark in _OPENS_ITEM.findall(block.text)}
            is_cut = any(REDACTED.search(block.text[:20]) for block in blocks)
            self._marks_seen[position] = marks | {"*"} if is_cut else marks
        return self._marks_seen[position]

    def _is_absent(self, number: Number) -> bool:
        """Whether the contract numbers its clauses in this way, and prints this number nowhere."""
        key = number.key[: number.stem]
        return all(map(str.isdigit, key)) and self._stems[number.stem] > 1 and key not in self._printed_numbers

    def _is_unattached(self, name: Number) -> bool:
        return (name.word, name.key[0]) not in self._listed_attachments

    @cached_property
    def _attached_shapes(self) -> Counter[tuple[str, bool, int]]:
        return Counter(map(_shape, self._index.attachments.names.values()))

    @cached_property
    def _listed_attachments(self) -> set[tuple[str, str]]:
        """Those whose names open a block or a line of a list: the filing knows of them, or the parser missed them."""
        listed = set()
        for block in self._document.blocks:
            for start in {0, *(line.start for line in block.lines)}:
                if opening := opening_attachment(block.text[start : start + 40].lstrip("[(")):
                    rest = block.text[start + opening[1] : start + opening[1] + 4].lstrip("\"”' ")
                    if not start or not (rest[:1].islower() or rest.startswith((".", ",", ")"))):
                        listed.add((opening[0].word, opening[0].key[0]))
        return listed

    @cached_property
    def _stems(self) -> Counter[int]:
        return Counter(number.stem for number in self._index.numbers.values() if number.key[0].isdigit())

    @cached_property
    def _printed_numbers(self) -> set[tuple[str, ...]]:
        """Every number that may open a clause, with those of the clauses that it implies."""
        numbers = [number for number in self._index.numbers.values() if number.stem]
        for block in self._document.blocks:
            if block.role not in ("contents_entry", "page_number"):
                for match in _OPENS_CLAUSE.finditer(block.text):
                    cited = _CITING.search(block.text, max(match.start() - 20, 0), match.start())
                    if not cited and (number := read_number(match[1])):
                        numbers.append(number)
                if not block.number and (number := split_number(block.text[:40])[1]) and not number.is_attachment:
                    numbers.append(number)
        keys = {number.key[:length] for number in numbers for length in range(1, len(number.key) + 1)}
        return keys | self._index.misplaced

    def numbering(self) -> Iterator[tuple[int, Finding]]:
        blocks = self._document.blocks
        for kind, previous, position in numbering_faults(self._index):
            earlier, later = blocks[previous], blocks[position]
            if self._contexts.new_text_start(Place(position)):
                continue  # an amendment quotes only the clauses that it changes
            if kind == "numbering_repeat":
                yield self._finding(kind, position, f"the number {later.number} is used twice")
            elif bisect_left(self._unread, earlier.page or 0) == bisect_right(self._unread, later.page or 0):
                yield self._finding(kind, position, f"the numbering skips from {earlier.number} to {later.number}")

    def contents(self) -> Iterator[tuple[int, Finding]]:
        entries = [entry for entry in read_entries(self._index) if entry.number and not entry.number.is_attachment]
        # A list of exhibits by their bare letters is no list of clauses.
        entries = [entry for entry in entries if entry.number and entry.number.key[0].isdigit()]
        agreeing = [entry for entry in entries if entry.by_number is not None and entry.by_caption == entry.by_number]
        if len(agreeing) < len(entries) / 2:
            return
        # Schedules are often listed by the numbers of the sections that they belong to.
        listed = {entry.by_number for entry in agreeing}
        for entry in entries:
            is_settled = entry.by_number in listed and entry.by_caption in (None, entry.by_number)
            if not is_settled and (fault := self._disagreement(entry)):
                message = f'the contents list {entry.label} "{entry.caption}", {fault}'
                yield self._finding("contents_mismatch", entry.position, message)
        yield from self._wrong_pages(agreeing)

    def _disagreement(self, entry: Entry) -> str | None:
        blocks = self._document.blocks
        if not entry.number or len(squeezed(entry.caption)) < 3 or REDACTED.search(entry.caption):
            return None
        if entry.by_number is None and entry.number.key in self._printed_numbers:
            return None  # the parser missed the heading, and another clause may share its caption
        if entry.by_caption is not None:
            own = self._index.numbers.get(entry.by_caption)
            if own and own.stem == entry.number.stem and own.key != entry.number.key and own.key[0].isdigit():
                return f"which is {blocks[entry.by_caption].number} in the body"
            return None
        if entry.by_number is None:
            return "which is not in the body" if self._is_absent(entry.number) and not self._unread else None
        heading = blocks[entry.by_number]
        caption = split_number(heading.text)[2].rstrip(". ")
        if heading.role != "heading" or self._index.numbers.get(entry.by_number, entry.number).key != entry.number.key:
            return None
        if not heading.number or squeezed(caption) in squeezed(entry.caption) or "*" in caption:
            return None
        # An entry that has swallowed the next one still starts as its heading does.
        if re.search(r"\d", entry.caption) and squeezed(entry.caption)[:12] in opening_words(
            self._index, entry.by_number
        ):
            return None
        return f'which the body calls "{caption}"'

    def _wrong_pages(self, entries: list[Entry]) -> Iterator[tuple[int, Finding]]:
        """Only where the printed page numbers run with the file's pages, and nearly all entries agree with them."""
        blocks = self._document.blocks
        printed = {
            block.page: int(match[0])
            for block in blocks
            if block.role == "page_number" and block.page and (match := re.search(r"\d{1,4}", block.text))
        }
        compared = []
        for entry in entries:
            page = blocks[entry.by_number or 0].page or 0
            if page in printed and printed.get(page - 1) == printed[page] - 1 and (entry.page or "").isdecimal():
                compared.append((entry, printed[page]))
        wrong = [(entry, page) for entry, page in compared if entry.page != str(page)]
        if len(wrong) <= len(compared) / 5:
            for entry, page in wrong:
                message = f"the contents put {entry.label} on page {entry.page}, but it is on page {page}"
                yield self._finding("contents_mismatch", entry.position, message)
