"""The numbers beside a listing's lines. They are furniture, so that the code can be copied and run."""

import re
from itertools import pairwise

from rubricator.layout.line import TextLine
from rubricator.structure.blocks.text_block import TextBlock

_NUMBER = re.compile(r"(\d{1,5})[:.]?(?: |$)").match
_MOST_STEP = 10
_ORDERLY = 0.75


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
    # In a program's output, a column of numbers has the type of the rest. So has a header above it.
    is_set_off = all(line.words[0].style != line.words[-1].style for line in found if ends[line] < len(line.text))
    if len(found) == 1:
        (line,) = found
        is_counted = is_set_off and line.words[0].size < 0.9 * line.words[-1].size
    else:
        steps = [later[0] - earlier[0] for earlier, later in pairwise(found.values())]
        usual = max(range(1, _MOST_STEP + 1), key=steps.count)
        is_even = steps.count(usual) >= _ORDERLY * len(steps) or (is_set_off and min(steps) > 0)
        is_counted = is_even and (is_set_off or (usual == 1 and len(found) > max(2, 0.6 * len(lines))))
    return ends if is_counted and ((is_set_off and len(found) > 2) or _stand_clear(lines, ends)) else {}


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
