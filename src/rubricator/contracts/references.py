"""Every reference of a document, with its status and its targets."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from msgspec import Struct
from msgspec.structs import replace

from rubricator.contracts.context import Context, ContextReader
from rubricator.contracts.phrases import CAPTION, Item, Phrase, find_phrases
from rubricator.contracts.resolving import Targets
from rubricator.contracts.terms import UNREAD
from rubricator.document import Reference, ReferenceStatus, Term
from rubricator.document.clause_numbers import Number, opening_attachment
from rubricator.document.clauses import ClauseIndex, Place
from rubricator.document.patterns import lazy_pattern

_LISTED_WITH = lazy_pattern(rf"{CAPTION},? (?i:and/or |and |or )?")
_START = attrgetter("reference.start")


class Resolved(Struct, frozen=True, gc=False):
    """A reference with how it was read, and the scope that it stands in."""

    reference: Reference
    number: Number
    context: Context
    scope: int


class _Cited(Struct, frozen=True, gc=False):
    """A phrase with its context, and with the phrase that names its container, if one does."""

    phrase: Phrase
    context: Context
    container: Phrase | None = None


class Resolver:
    def __init__(self, index: ClauseIndex, terms: Sequence[Term], contexts: ContextReader | None = None) -> None:
        self._index, self._targets = index, Targets(index, terms)
        self._contexts = contexts or ContextReader(index)

    def resolve(self) -> list[Resolved]:
        found: list[Resolved] = []
        for position, block in enumerate(self._index.blocks):
            if block.role not in UNREAD and (phrases := find_phrases(block.text, position)):
                cited = self._read_contexts([phrase for phrase in phrases if not self._is_label(phrase)])
                found += sorted(self._resolve_backwards(cited), key=_START)
        found = [one for one in found if one.number.word or one.reference.targets]
        # "Section 409A" stays foreign once it has been cited as "Section 409A of the Code".
        foreign = {_stem(one.number) for one in found if one.reference.status == "external"}
        return [self._as_foreign(one) if self._looks_foreign(one, foreign) else one for one in found]

    def _is_label(self, phrase: Phrase) -> bool:
        """Whether the words are the block's own number, or the filing's: "Exhibit 10.1"."""
        index, number = self._index, phrase.items[0].number
        block = index.blocks[phrase.position]
        if not number.is_attachment:
            return phrase.start == 0 and (phrase.position in index.numbers or block.role == "heading")
        if phrase.start == 0 and index.attachments.names.get(index.attachments.scope(phrase.position)) == number:
            return len(block.text) < 100 or block.role == "heading" or phrase.position in index.attachments.names
        if phrase.start == 0 and len(block.text) < 100 and not block.text.endswith("."):
            around = index.blocks[max(phrase.position - 1, 0) : phrase.position + 2]
            if any(other is not block and opening_attachment(other.text[:40]) for other in around):
                return True  # an entry in a list of attachments
        if phrase.start == 0 and phrase.end == len(block.text):
            return block.role != "list_item"
        opens_filing = phrase.position < 4 and block.role != "list_item" and not block.text.endswith(".")
        return len(block.text) < 100 and (block.role == "title" or (opens_filing and phrase.start == 0))

    def _read_contexts(self, phrases: list[Phrase]) -> list[_Cited]:
        """Last first, since the words after a list speak for all of it: "Section 13 or Section 15 of the Act"."""
        cited: list[_Cited] = []
        for phrase in reversed(phrases):
            following = cited[-1] if cited else None
            context = self._contexts.read(phrase, following.phrase if following else None)
            container = None
            if following and context.kind == "phrase":
                container = following.phrase
                context = following.context if following.context.kind == "elsewhere" else context
            elif following and context.kind == "unsaid":
                text = self._index.blocks[phrase.position].text
                alike = phrase.items[0].number.is_attachment == following.phrase.items[0].number.is_attachment
                shares = following.context.kind != "phrase" or phrase.word == following.phrase.word
                if alike and shares and _LISTED_WITH.fullmatch(text, phrase.end, following.phrase.start):
                    context, container = following.context, following.container
            cited.append(_Cited(phrase, context, container))
        return cited

    def _resolve_backwards(self, cited: list[_Cited]) -> Iterator[Resolved]:
        places: dict[int, Place | None] = {}
        for step, one in enumerate(cited):
            phrase, context, container = one.phrase, one.context, one.container
            outer = places[container.start] if container else None
            if context.kind == "unsaid" and step + 1 < len(cited):
                outer = self._leading_container(cited[step + 1].phrase, phrase)
            for item in reversed(phrase.items):
                place = last = None
                if context.kind != "elsewhere" and (outer or not container):
                    item, place = self._place_item(item, phrase, context, outer)
                    last = self._targets.find(item.last, phrase, context, outer) if item.last else place
                places[phrase.start] = place
                if self._cites_amended(item, phrase, context, place):
                    yield self._resolved(item, phrase, Context("elsewhere"), None, None)
                    continue
                yield self._resolved(item, phrase, context, place, last)

    def _cites_amended(self, item: Item, phrase: Phrase, context: Context, place: Place | None) -> bool:
        """New text cites the agreement that it goes into, and only part of that is quoted with it."""
        start = self._contexts.is_amendment and self._contexts.new_text_start(Place(phrase.position, item.start))
        if not start or context.kind == "amendment" or (place and item.number.is_attachment):
            return False
        if not place:
            return True
        offset = place.offset if place.position == start.position else len(self._index.blocks[place.position].text)
        return self._contexts.new_text_start(Place(place.position, offset)) != start

    def _leading_container(self, before: Phrase, phrase: Phrase) -> Place | None:
        """The container in "Article IV, Section 2" and "Exhibit A, Section 2"."""
        text, number = self._index.blocks[phrase.position].text, before.items[-1].number
        if text[before.end : phrase.start] not in (", ", " ", " - ") or before.word == phrase.word:
            return None
        if phrase.items[0].number.is_attachment or phrase.word == "article":
            return None
        outer = self._targets.find(number, before, Context("unsaid"), None)
        return outer if outer and self._targets.inside(outer, phrase.items[0].number) else None

    def _place_item(
        self, item: Item, phrase: Phrase, context: Context, outer: Place | None
    ) -> tuple[Item, Place | None]:
        place = self._targets.find(item.number, phrase, context, outer)
        if not place and item.sure_end:
            # The bracket in "under Section 4 (b) the Buyer" may open an item of the sentence.
            text = self._index.blocks[phrase.position].text
            kept = len(item.number.parts) - text.count("(", item.sure_end, item.end)
            item = Item(item.start, item.sure_end, item.number.with_parts(item.number.parts[:kept]))
            place = self._targets.find(item.number, phrase, context, outer)
        if not place and (retyped := _retyped(item.number)) != item.number:
            place = self._targets.find(retyped, phrase, context, outer)
        return item, place

    def _resolved(
        self, item: Item, phrase: Phrase, context: Context, place: Place | None, last: Place | None
    ) -> Resolved:
        index = self._index
        status: ReferenceStatus = "external" if context.kind == "elsewhere" else "unresolved"
        targets: tuple[str, ...] = ()
        if place and last:
            status = "internal"
            targets = tuple([index.blocks[one].id for one in index.between(place.position, last.position)])
        reference = Reference(index.blocks[phrase.position].id, item.start, item.end, status, targets)
        number = item.last if place and item.last else item.number
        return Resolved(reference, number, context, index.attachments.scope(phrase.position))

    def _looks_foreign(self, one: Resolved, foreign: set[tuple[str, ...]]) -> bool:
        if one.reference.status != "unresolved" or one.context.kind == "amendment":
            return False
        if self._contexts.is_amendment and not one.number.is_attachment:
            return True
        if one.context.kind != "unsaid" or not one.number.stem:
            return False
        first = one.number.parts[0]
        is_statutory = (first.isdigit() and len(first) > 2) or _stem(one.number) in foreign
        return (is_statutory and not one.number.is_attachment) or self._contexts.is_amendment

    @staticmethod
    def _as_foreign(one: Resolved) -> Resolved:
        reference = one.reference
        return replace(one, reference=Reference(reference.block, reference.start, reference.end, "external"))


def _retyped(number: Number) -> Number:
    """Typists and OCR both write "2.l" for "2.1", and "2.2(1)" for "2.2(l)"."""
    parts = list(number.parts)
    for level, part in enumerate(parts[1:], 1):
        if part == "l" and level < number.stem:
            parts[level] = "1"
        elif part == "1" and level == number.stem:
            parts[level] = "l"
    return number.with_parts(tuple(parts))


def _stem(number: Number) -> tuple[str, ...]:
    return (number.word, *number.parts[: number.stem])
