"""The numbers beside a listing's lines. They are furniture, so that the code can be copied and run."""

import re
from itertools import pairwise

from rubricator.layout.line import TextLine
from rubricator.structure.blocks.text_block import TextBlock

_NUMBER = re.compile(r"(\d{1,5})[:.]?(?: |$)").match
_VALUE = re.compile(r"[-+−]?\.?\d").match
_MOST_STEP = 10
_ORDERLY = 0.75
_MOST_ASTRAY = 0.1  # of the numbered lines


def with_numbers_apart(blocks: list[TextBlock]) -> list[TextBlock]:
    parted = []
    for block in blocks:
        parted.append(block)
        if block.role == "code" and (ends := _number_ends(block.lines)) and _has_code(block.lines, ends):
            for line, end in ends.items():
                parted.append(TextBlock("line_number", [line], block.confidence, ranges=[(0, end)]))
            block.lines = [line for line in block.lines if ends.get(line) != len(line.text)]
            block.ranges = [(_code_start(line, ends.get(line, 0)), len(line.text)) for line in block.lines]
    return parted


def _has_code(lines: list[TextLine], ends: dict[TextLine, int]) -> bool:
    return any(ends.get(line) != len(line.text) for line in lines)


def _code_start(line: TextLine, end: int) -> int:
    return end + (line.text[end] == " ")


def _number_ends(lines: list[TextLine]) -> dict[TextLine, int]:
    """Numbers count the lines if they rise in even steps, and stand to the left of all the code."""
    found = {line: number for line in lines if (number := _leading_number(line))}
    if not found:
        return {}
    ends = {line: end for line, (_, end) in found.items()}
    beside_code = [line for line in found if ends[line] < len(line.text)]
    # In a program's output, a column of numbers has the type of the rest. So has a header above it.
    is_set_off = all(line.words[0].style != line.words[-1].style for line in beside_code)
    numbers = [number for number, _ in found.values()]
    if len(found) == 1:
        (line,) = found
        is_counted = is_set_off and line.words[0].size < 0.9 * line.words[-1].size
    else:
        steps = [later - earlier for earlier, later in pairwise(numbers)]
        usual = max(range(1, _MOST_STEP + 1), key=steps.count)
        is_even = steps.count(usual) >= _ORDERLY * len(steps) or (is_set_off and min(steps) > 0)
        counts_all = usual == 1 and numbers[0] == 1 and len(found) > max(2, 0.6 * len(lines))
        is_counted = is_even and (is_set_off or (counts_all and not _are_data(beside_code, ends)))
    if not is_counted:
        return {}
    return ends if _stand_clear(lines, ends) or (is_set_off and len(found) > 2 and _stand_out(lines, ends)) else {}


def _are_data(lines: list[TextLine], ends: dict[TextLine, int]) -> bool:
    """Whether the numbers are only the first of several columns."""
    return 2 * sum(bool(_VALUE(line.text, _code_start(line, ends[line]))) for line in lines) > len(lines)


def _leading_number(line: TextLine) -> tuple[int, int] | None:
    """Its value and its end. A number in smaller type may touch the code."""
    if match := _NUMBER(line.text) or _NUMBER(line.words[0].text if line.words[0].size < line.words[-1].size else ""):
        return int(match[1]), len(match[0].rstrip())
    return None


def _stand_clear(lines: list[TextLine], ends: dict[TextLine, int]) -> bool:
    rights: dict[tuple[int, int], float] = {}
    for line, end in ends.items():
        column = line.page, line.column
        rights[column] = max(rights.get(column, 0.0), line.word_at(end - 1).centre_x())
    return all(line in ends or line.left > rights.get((line.page, line.column), -1e9) for line in lines)


def _stand_out(lines: list[TextLine], ends: dict[TextLine, int]) -> bool:
    """Whether they stand further left than nearly all other lines. The keys of a dictionary do not, in any colour."""
    lefts: dict[tuple[int, int], float] = {}
    for line in ends:
        column = line.page, line.column
        lefts[column] = min(lefts.get(column, line.left), line.left)
    astray = sum(line.left < lefts.get((line.page, line.column), -1e9) + 1 for line in lines if line not in ends)
    return astray <= _MOST_ASTRAY * len(ends)
