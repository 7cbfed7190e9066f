"""From one cited number, and where it is cited, to the clause that it means."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from rubricator.contracts.context import Context
from rubricator.contracts.phrases import Phrase
from rubricator.document import Term
from rubricator.document.clause_numbers import Number
from rubricator.document.clauses import ClauseIndex, Place, inline_items
from rubricator.document.exhibits import MAIN_BODY

_NEARBY, _JUST_BEFORE = 25, 6


class Targets:
    def __init__(self, index: ClauseIndex, terms: Sequence[Term]) -> None:
        self._index, self._terms = index, terms
        self._inline: dict[int, dict[str, list[int]]] = {}

    def find(self, number: Number, phrase: Phrase, context: Context, outer: Place | None) -> Place | None:
        """`outer` is the clause or attachment that the number is cited as a part of."""
        index, position = self._index, phrase.position
        scope = index.attachments.scope(position)
        if number.is_attachment:
            return self._attachment(number, outer.position if outer else scope)
        if context.kind == "caption":
            # The clauses of a part without a number may be its siblings in the tree.
            heading = context.heading
            first = next((near for near in range(heading, heading + _NEARBY) if near in index.numbers), heading)
            return self.inside(Place(heading), number) or index.locate(number, index.attachments.scope(heading), first)
        if context.kind == "definition":
            if (definition := self._definitions.get(context.name.lower())) is None:
                return None
            outer = Place(definition)
        if outer:
            return self.inside(outer, number)
        if not number.stem or (number.word == "item" and context.kind in ("above", "below") and number.stem == 1):
            return self._relative(number, phrase, context)
        is_local = number.stem == 1 and (context.kind == "clause" or not number.key[0].isdigit())
        if is_local and (place := self._among_relatives(number, position)):
            return place
        scopes = [scope, index.attachments.outer[scope], MAIN_BODY] if scope != MAIN_BODY else [scope]
        if context.kind == "main_body":
            scopes = [MAIN_BODY]
        elif context.kind == "contract" and not self._is_agreement(scope):
            scopes.reverse()
        elif not number.key[0].isdigit():
            scopes = [scope]
        for candidate in dict.fromkeys(scopes):
            place = index.locate(number, candidate, position)
            if place and not (place.position == position and phrase.start <= place.offset < phrase.end):
                return place if self._word_fits(number, place) else None
        return None

    def _word_fits(self, number: Number, place: Place) -> bool:
        """A "Part 11" or "Item 7" is mostly cited from regulations, and never means a plain section 11."""
        if number.word not in ("part", "item"):
            return True
        chain = [self._index.numbers[clause] for clause in self._index.chain(place.position)]
        in_attachment = self._index.attachments.scope(place.position) != MAIN_BODY
        return in_attachment or any(own.word == number.word for own in chain)

    def _is_agreement(self, scope: int) -> bool:
        """Whether an attachment is a contract of its own, so that "this Agreement" means it."""
        opening = self._index.blocks[scope : scope + 4] if scope != MAIN_BODY else ()
        return any("agreement" in block.text[:200].lower() for block in opening)

    def _attachment(self, number: Number, scope: int) -> Place | None:
        attachments = self._index.attachments
        for length in range(len(number.parts), max(number.stem, 1) - 1, -1):
            if (start := attachments.find(number.with_parts(number.parts[:length]), scope)) is not None:
                return self._index.descend(Place(start), number.parts[length:]) or Place(start)
        return None

    def inside(self, outer: Place, number: Number) -> Place | None:
        index = self._index
        if outer.position in index.attachments.names and (place := index.locate(number, outer.position)):
            return place
        return index.inside(outer, number)

    def _relative(self, number: Number, phrase: Phrase, context: Context) -> Place | None:
        """A bare "clause (b)" means an item of its own sentence, or else the nearest of the clauses around it."""
        index, position, first = self._index, phrase.position, number.parts[0]
        text = index.blocks[position].text
        is_own = text[max(phrase.start - 5, 0) : phrase.start].lower() == "this "
        if is_own:
            for clause in index.chain(position):
                if index.numbers[clause].parts == (first,):
                    return index.descend(Place(clause), number.parts[1:])
        offsets = self._inline_offsets(position).get(first, [])
        before = bisect_left(offsets, phrase.start)
        on_that_side = {"above": before, "below": len(offsets) - before}.get(context.kind, len(offsets))
        if on_that_side and (place := index.descend(Place(position, offsets[max(before - 1, 0)]), number.parts[1:])):
            return place
        place = self._among_relatives(number, position)
        wrong_side = place and {"above": place.position > position, "below": place.position < position}.get(
            context.kind
        )
        if place and not wrong_side:
            return place
        for clause in list(index.chain(position))[:2]:
            if found := index.descend(Place(clause), number.parts):
                return found
        near = index.nearest(first, position, context.kind == "below")
        if near is not None and abs(near - position) < _NEARBY and context.kind in ("above", "below"):
            return index.descend(Place(near), number.parts[1:])
        # "clause (h)" just after a list means that list.
        if not place and near is not None and 0 < position - near < _JUST_BEFORE and context.kind == "unsaid":
            return index.descend(Place(near), number.parts[1:])
        return place

    def _among_relatives(self, number: Number, position: int) -> Place | None:
        index = self._index
        for owner in index.chain(position):
            child = index.child(owner, number.parts[0])
            if child is not None and (place := index.descend(Place(child), number.parts[1:])):
                return place
        return None if number.stem else index.locate(number, index.attachments.scope(position), position)

    def _inline_offsets(self, position: int) -> dict[str, list[int]]:
        if position not in self._inline:
            offsets = self._inline[position] = defaultdict(list)
            for part, offset in inline_items(self._index.blocks[position]):
                offsets[part].append(offset)
        return self._inline[position]

    @cached_property
    def _definitions(self) -> dict[str, int]:
        return {term.term.lower(): self._index.positions[term.definitions[0].block] for term in self._terms}
