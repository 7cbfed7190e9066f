"""From a citation that a user types to its block."""

import re

from rubricator.document.block import Block
from rubricator.document.clause_numbers import read_number
from rubricator.document.clauses import ClauseIndex, Place
from rubricator.document.exhibits import MAIN_BODY


def look_up(index: ClauseIndex, citation: str) -> Block | None:
    """Takes its steps outermost first, "Exhibit A, 3(a)", or innermost first, "Section 3(a) of Exhibit A"."""
    scope, place = MAIN_BODY, None
    for step in (step for group in citation.split(",") for step in reversed(re.split(r"(?i) (?:of|to) ", group))):
        if not (number := read_number(step.strip())):
            return None
        if number.is_attachment:
            if (start := index.attachments.find(number, scope)) is None:
                return None
            scope, place = start, Place(start)
        elif place and place.position != scope:
            place = index.inside(place, number)
        else:
            place = index.locate(number, scope) or (index.descend(place, number.parts, number.stem) if place else None)
        if not place:
            return None
    return index.blocks[place.position] if place else None
