"""Gaps and repeats in numbering."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

from rubricator.document import FURNITURE
from rubricator.document.clauses import ClauseIndex
from rubricator.document.numbering import ARABIC, LOWER_LETTER, LOWER_ROMAN, UPPER_LETTER, Reading, read_marker
from rubricator.document.numerals import letters, roman

_MOST_MISSING, _FARTHEST = 3, 400
# Text that was cut out of the filing may have held the number.
REDACTED = re.compile(r"\* ?\* ?\*|\[\*+\]|(?i:redacted|intentionally (?:omitted|deleted)|\[reserved)")
_MISREAD = re.compile(r"\S{0,4}\d\S{0,5} |\S{1,4}\) ")
_NO_CLAUSE = re.compile(r"X |\d+-\d+-\d+-")  # a tick in a table; a parcel or part number
_CITED = re.compile(r"(?i)(?:\b[a-z]+,? (?:section|clause|paragraph|article)s?) $")


class Fault(NamedTuple):
    kind: Literal["numbering_gap", "numbering_repeat"]
    previous: int
    position: int


def numbering_faults(index: ClauseIndex) -> Iterator[Fault]:
    for positions in _lists(index):
        readings = [_readings(index, position) for position in positions]
        steps = [_step(earlier, later) for earlier, later in pairwise(readings)]
        # A tariff numbers its items 260, 263, 265 on purpose.
        skips_often = sum(step > 1 for step, _ in steps) > max(2, len(steps) / 3)
        for place, (step, earlier) in enumerate(steps):
            previous, position = positions[place : place + 2]
            if not earlier or position - previous > _FARTHEST:
                continue
            is_stray = step < 0 and len(earlier.value) > 1 and _is_stray(index, positions, place, step)
            if is_stray or (step == 0 and _is_repeat(index, previous, position, earlier)):
                yield Fault("numbering_repeat", previous, position)
            elif 1 < step <= _MOST_MISSING + 1 and not skips_often:
                follows_stray = place > 0 and steps[place - 1][0] < 0
                if not follows_stray and not _may_be_present(index, previous, position, earlier, step):
                    yield Fault("numbering_gap", previous, position)


def _step(earlier: tuple[Reading, ...], later: tuple[Reading, ...]) -> tuple[int, Reading | None]:
    """How far one number is from the next, on the most charitable reading of the two."""
    steps = [
        (second.value[-1] - first.value[-1], first)
        for first in earlier
        for second in later
        if first.scheme == second.scheme and not second.inserted
    ]
    return min(steps, key=lambda option: abs(option[0] - 1), default=(1, None))


def _is_stray(index: ClauseIndex, positions: list[int], place: int, step: int) -> bool:
    """As the third is in 9.1, 9.2, 9.1, 9.4: an earlier number again, where the list does not start anew."""
    if place + step < 0 or place + 2 >= len(positions):
        return False
    twin, previous, stray, following = (positions[place + shift] for shift in (step, 0, 1, 2))
    goes_on = _step(_readings(index, previous), _readings(index, following))[0] in (1, 2)
    alike = index.parents[twin] == index.parents[stray] and index.numbers[twin] == index.numbers[stray]
    return goes_on and alike and not _is_wrapped(index, stray)


def _lists(index: ClauseIndex) -> Iterator[list[int]]:
    """Dotted numbers say which list they belong to; for the others the tree must be trusted."""
    lists: dict[object, list[int]] = defaultdict(list)
    for position, number in index.numbers.items():
        family = number.parts[:-1] if number.stem > 1 else (index.parents[position], number.word, number.stem)
        lists[index.attachments.scope(position), family].append(position)
    yield from lists.values()


def _readings(index: ClauseIndex, position: int) -> tuple[Reading, ...]:
    marker = read_marker(index.blocks[position].text)
    if not marker or not marker.number or _NO_CLAUSE.match(index.blocks[position].text):
        return ()
    return marker.readings


def _is_repeat(index: ClauseIndex, previous: int, position: int, reading: Reading) -> bool:
    """Not where a list starts again, a heading is continued, or "4.2(a)" is followed by "4.2(b)"."""
    first, second = index.blocks[previous], index.blocks[position]
    if (len(reading.value) == 1 and reading.value[0] == 1) or first.role != second.role or reading.inserted:
        return False
    rest = second.text.removeprefix(second.number or "")
    if re.match(r"\.?(?:\(|\w\b\.|\d)| \(", rest) or second.text[:30] == first.text[:30] or "cont" in rest[:80].lower():
        return False
    if first.lines and second.lines and abs(first.lines[0].box[0] - second.lines[0].box[0]) > 6:
        return False
    # The end of one list and a later one, whose earlier items the parser did not see, can meet at the same number.
    if _printed_between(index, previous, position, _spell(reading, reading.value[-1] - 1)):
        return False
    return not _is_wrapped(index, position) and not _is_wrapped(index, previous)


def _is_wrapped(index: ClauseIndex, position: int) -> bool:
    """Whether the block may be the rest of a sentence that cites its number."""
    earlier = reversed(index.blocks[max(position - 5, 0) : position])
    before = next((block for block in earlier if block.role not in FURNITURE), None)
    return bool(before and re.search(r"(?i)(?:section|clause|paragraph|article)s?$", before.text[-12:]))


def _may_be_present(index: ClauseIndex, previous: int, position: int, reading: Reading, step: int) -> bool:
    if _is_wrapped(index, position) or _is_wrapped(index, previous):
        return True
    for block in index.blocks[previous + 1 : position]:
        is_cut_short = block.number and block.text.startswith(f"{block.number}.l")  # "3.l1"
        is_misread = is_cut_short or (not block.number and block.role not in FURNITURE and _MISREAD.match(block.text))
        if is_misread or (len(block.text) < 60 and block.role not in FURNITURE and REDACTED.search(block.text)):
            return True
    # A number that stands alone was torn from its text, and the next one may be lost.
    if index.blocks[previous].text == index.blocks[previous].number and index.blocks[previous].role == "list_item":
        return True
    # An "(i)" after "(e)" opens a list of roman numerals.
    if index.numbers[position].parts == ("i",):
        return True
    missing = range(reading.value[-1] + 1, reading.value[-1] + step)
    if any((*map(str, reading.value[:-1]), str(value)) in index.misplaced for value in missing if reading.value[1:]):
        return True
    return any(_printed_between(index, previous, position, _spell(reading, value)) for value in missing)


def _printed_between(index: ClauseIndex, previous: int, position: int, number: str) -> bool:
    pattern = re.compile(rf"(?<![\w.])(?:{number})", re.IGNORECASE)
    for block in index.blocks[previous : position + 1]:
        for match in pattern.finditer(block.text):
            if not _CITED.search(block.text, max(match.start() - 30, 0), match.start()):
                return True
    return False


def _spell(reading: Reading, value: int) -> str:
    """A pattern for the number `value` of the reading's list, however it is punctuated."""
    word, system = reading.scheme[:2]
    if len(reading.value) > 1:
        return r" ?[.,-] ?".join(f"0?{part}" for part in (*reading.value[:-1], value)) + r"(?!\d)"
    if system == ARABIC:
        spelled = "[1l]" if value == 1 else str(value)
    elif system in (LOWER_LETTER, UPPER_LETTER):
        spelled = "[l1]" if value == 12 else letters(value)
    else:
        spelled = "x" * (value // 10) + roman(value % 10).lower()
    alternatives = [rf"{spelled} ?[.):]", rf"^{spelled}\b", rf"{spelled} (?-i:[A-Z])"]
    if word or system > LOWER_ROMAN:
        alternatives += [rf"{re.escape(word)} ?{spelled}\b", rf"{value}\.\d"]
    return "|".join(alternatives)
