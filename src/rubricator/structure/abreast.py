"""Short blocks that are printed side by side, and so share their lines: two parties' signatures, a row of authors."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

import numpy as np

from rubricator.arrays import Array
from rubricator.document import Role
from rubricator.structure.blocks import Draft
from rubricator.structure.sheet import Sheet

# In these, a label and its value also stand side by side. Only sides that start alike ("By:", "By:") are two blocks.
_IF_MIRRORED: frozenset[Role] = frozenset({"signature", "paragraph", "form"})
_ALWAYS: frozenset[Role] = frozenset({"author", "affiliation", "title"})
_OPENS_SENTENCES = frozenset("A An Any Each If In It No The This".split())
_GUTTER_EMS, _PLAIN_GAP_EMS, _NARROWEST_EMS = 0.8, 2.5, 9.0


def part_neighbours(sheet: Sheet, drafts: list[Draft]) -> list[Draft]:
    """Each such draft becomes one for each side, the left ones first."""
    gapped = set(np.flatnonzero(sheet.lines["widest_gap"] > _PLAIN_GAP_EMS).tolist())
    parents = {draft.parent for draft in drafts}

    def may_part(draft: Draft) -> bool:
        whole = not draft.skip and draft.stop is None and draft not in parents
        return whole and (draft.role in _IF_MIRRORED or draft.role in _ALWAYS) and not gapped.isdisjoint(draft.lines)

    parted: list[Draft] = []
    for is_candidate, group in groupby(drafts, may_part):
        run = list(group)
        parted += _parted(sheet, run) if is_candidate and sum(len(draft.lines) for draft in run) > 1 else run
    return parted


def _parted(sheet: Sheet, drafts: list[Draft]) -> list[Draft]:
    owners = {line: draft for draft in drafts for line in draft.lines}
    parts: dict[tuple[int, int, int], Draft] = {}
    for lines, gutters in _stretches(sheet, list(owners)):
        mirror_needed = any(owners[line].role in _IF_MIRRORED for line in lines)
        gutters = _between_blocks(sheet, lines, gutters, mirror_needed)
        for line in lines:
            words, draft = sheet.words_of(line), owners[line]
            sides = gutters.searchsorted(words["left"])
            for side in np.unique(sides).tolist():
                # Lines with nothing beside them stay with those before them.
                anchor = lines[0] if len(gutters) or not parts else _anchor_of_plain(parts, draft, line)
                key = (anchor, side if len(gutters) else -1, draft.lines[0])
                part = parts.get(key) or parts.setdefault(key, replace(draft, lines=[], ranges=[], anchor=anchor))
                part.lines.append(line)
                part.ranges.append((int(words["start"][sides == side][0]), int(words["end"][sides == side][-1])))
    return [parts[key] for key in sorted(parts)] if any(side >= 0 for _, side, _ in parts) else drafts


def _anchor_of_plain(parts: dict[tuple[int, int, int], Draft], draft: Draft, line: int) -> int:
    anchor, side, first = next(reversed(parts))
    return anchor if side < 0 and first == draft.lines[0] else line


def _stretches(sheet: Sheet, lines: list[int]) -> Iterator[tuple[list[int], Array]]:
    """Lines that follow one another, and the upright strips that none of them crosses, as rows of (left, right)."""
    stretch, strips = [lines[0]], _blanks(sheet.words_of(lines[0]), sheet.size[lines[0]])
    for line in lines[1:]:
        own = _blanks(sheet.words_of(line), sheet.size[line])
        shared = np.stack([np.maximum(strips[:, None, 0], own[:, 0]), np.minimum(strips[:, None, 1], own[:, 1])], -1)
        shared = shared[shared[..., 1] - shared[..., 0] > _GUTTER_EMS * sheet.size[line]]
        if len(shared) > 2 and line == stretch[-1] + 1 and sheet.page_index[line] == sheet.page_index[line - 1]:
            stretch, strips = [*stretch, line], shared
        else:
            yield stretch, strips[1:-1]
            stretch, strips = [line], own
    yield stretch, strips[1:-1]


def _blanks(words: Array, size: float) -> Array:
    """The two margins are among them. A line whose words do not run from left to right has no other."""
    blanks = np.column_stack([np.hstack([-np.inf, words["right"]]), np.hstack([words["left"], np.inf])])
    wide: Array = blanks[blanks[:, 1] - blanks[:, 0] > _GUTTER_EMS * size]
    return wide if (np.diff(words["left"]) > 0).all() else np.array([[-np.inf, np.inf]])


def _between_blocks(sheet: Sheet, lines: list[int], strips: Array, mirror_needed: bool) -> Array:
    """The middles of the strips that part two blocks."""
    rows = [sheet.words_of(line) for line in lines]
    chosen, start = [], min(words["left"][0] for words in rows)
    for left, right in strips.tolist() if len(lines) > 1 else ():
        pairs = [
            [sheet.texts[line][word["start"] : word["end"]].rstrip("_") for word in words[[first, second]]]
            for line, words in zip(lines, rows, strict=True)
            if (first := words["left"].searchsorted(start - 0.01))
            < (second := words["left"].searchsorted(left))
            < len(words)
        ]
        mirrored = any(one == other and one[:1].isupper() and one not in _OPENS_SENTENCES for one, other in pairs)
        if len(pairs) > 1 and right - start > _NARROWEST_EMS * sheet.size[lines[0]] and (mirrored or not mirror_needed):
            chosen.append((left + right) / 2)
            start = right
    return np.array(chosen)
