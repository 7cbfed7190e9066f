"""Each data set's own gold, and the labels in `labels/`, as training targets."""

import json
import re
import unicodedata
from functools import cache
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from rubricator.document import FURNITURE, ROLES, Region
from rubricator.layout.lines import PageLines
from rubricator.learn.targets import RUNNING_TEXT, UNKNOWN, KnownBlock, Targets, owners_of_lines
from rubricator.structure.numbering import ARABIC, read_marker

CONTENT = frozenset(ROLES) - FURNITURE
NO_HEADING = frozenset(ROLES) - {"heading"}
_MAYBE_HEADING = {"heading", "title", "paragraph"}
# A line that a document's bookmarks leave out is probably, not surely, no heading.
_UNBOOKMARKED_WEIGHT = 0.4


def letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


@cache
def model_labels() -> dict[str, list]:
    files = sorted((Path(__file__).parent / "labels").glob("*.jsonl"))
    rows = (json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return {row["file"]: row["blocks"] for row in rows}


def read_gold(pdf: Path) -> dict:
    path = pdf.with_suffix(".gold.json")
    return json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}


def targets_for(pdf: Path, data: Path, pages: list[PageLines]) -> Targets:
    """A data set's own gold comes last, so it overrules ours."""
    texts = [text for page in pages for text in page.texts]
    page_of = np.array([page.page.number for page in pages for _ in page.texts])
    targets, gold = Targets(len(texts)), read_gold(pdf)
    _add_model_labels(targets, pages, model_labels().get(pdf.relative_to(data).as_posix(), []))
    if "headings" in gold:
        _add_headings(targets, texts, page_of, gold)
    if "clauses" in gold:
        _add_clauses(targets, texts, gold["clauses"])
    if "lines" in gold:
        _add_article_lines(targets, pages, texts, gold["lines"])
    if "blocks" in gold:
        _add_page_blocks(targets, pages, gold["blocks"])
    return targets


def _add_model_labels(targets: Targets, pages: list[PageLines], rows: list) -> None:
    blocks = []
    for role, depth, run_in_letters, boxes in rows:
        regions = [Region(page, tuple(box)) for page, *box in boxes]
        if run_in_letters:
            blocks.append(KnownBlock(RUNNING_TEXT, regions, depth, UNKNOWN if role == "optional" else 1))
        elif role != "continuation":
            blocks.append(KnownBlock(_MAYBE_HEADING if role == "optional" else [role], regions, depth or UNKNOWN))
    targets.add_blocks(pages, blocks)


def find_heading(
    heading: dict, keys: list[str], bare: list[str], candidates: np.ndarray
) -> tuple[int, int, bool] | None:
    """The heading's first line, its number of lines, and whether other text follows in the last of them."""
    wanted, marker = letters(heading["text"]), read_marker(heading["text"])
    forms = [(wanted, keys), (wanted, bare), (letters(heading["text"][marker.end :]) if marker else wanted, bare)]
    best, best_score = None, 85.0
    for line in candidates.tolist():
        for penalty, (form, starts) in enumerate(forms):
            if not form or not keys[line] or not (starts[line] or penalty):
                continue
            joined, count = starts[line], 1
            while len(joined) < 0.93 * len(form) and count < 4 and line + count < len(keys):
                joined, count = joined + keys[line + count], count + 1
            runs_in = len(joined) > 1.1 * len(form) + 3
            score = fuzz.ratio(form, joined[: len(form)] if runs_in else joined) - penalty / 2 - 4 * runs_in
            if score > best_score:
                best, best_score = (line, count, runs_in), score
    return best


def _add_headings(targets: Targets, texts: list[str], page_of: np.ndarray, gold: dict) -> None:
    keys = [letters(text) for text in texts]
    bare = [
        letters(text[marker.end :]) if (marker := read_marker(text)) else key
        for text, key in zip(texts, keys, strict=True)
    ]
    free = (targets.furniture != 1) & ~np.array([bool(re.search(r"\.{4}", text)) for text in texts])
    unlabelled, found, after = targets.allowed.all(axis=1), [], -1
    for heading in gold["headings"]:
        on_page = np.flatnonzero(free & (page_of == heading["page"]))
        place = find_heading(heading, keys, bare, on_page[on_page > after]) or find_heading(
            heading, keys, bare, on_page
        )
        found.append((place, heading["level"]))
        if place:
            after = place[0]
            free[after : after + place[1]] = False

    other = np.ones(len(texts), bool)
    for place, _ in found:
        if place:
            other[place[0] : place[0] + place[1]] = False
    if gold["complete"]:
        targets.narrow(np.flatnonzero(other & unlabelled), NO_HEADING)
        targets.run_in[other & unlabelled] = 0
    else:
        outside_leaves = np.flatnonzero(other & unlabelled & ~_under_leaves(found, len(texts)))
        targets.narrow(outside_leaves, NO_HEADING)
        targets.run_in[outside_leaves], targets.weight[outside_leaves] = 0, _UNBOOKMARKED_WEIGHT

    for place, level in found:
        if place and level:
            line, count, runs_in = place
            targets.level[line] = level
            if (
                not unlabelled[line]
                and (targets.run_in[line] == 1 or not targets.allowed[line, ROLES.index("list_item")])
                and not _is_plain(targets, line)
            ):
                continue
            if runs_in and not gold["complete"]:
                continue
            targets.narrow(list(range(line, line + count)), RUNNING_TEXT if runs_in else ["heading"])
            targets.start[line : line + count], targets.run_in[line] = 0, runs_in
            # A bookmark may leave out the "Chapter 2" above a name.
            targets.start[line] = UNKNOWN if line and keys[line - 1] and not bare[line - 1] else 1


def _is_plain(targets: Targets, line: int) -> bool:
    return targets.run_in[line] != 1 and not targets.allowed[line, ROLES.index("heading")]


def _under_leaves(found: list, count: int) -> np.ndarray:
    """Lines where the gold says nothing: below its deepest headings, and around those that we could not find."""
    unjudged = np.zeros(count, bool)
    ranked = [(place, level) for place, level in found if level]
    start = 0
    for (place, level), (next_place, next_level) in zip(ranked, [*ranked[1:], ((count,), 0)], strict=True):
        start = place[0] if place else start
        if next_level <= level or not place or not next_place:
            later = (other[0] for other, _ in ranked if other and other[0] > start)
            unjudged[start : next_place[0] if next_place else next(later, count)] = True
        if place:
            unjudged[max(place[0] - 1, 0) : place[0] + place[1] + 1] = True
    return unjudged


def _add_clauses(targets: Targets, texts: list[str], gold_lines: list[dict]) -> None:
    ours, theirs = [letters(text) for text in texts], [letters(line["text"]) for line in gold_lines]
    our_line = np.repeat(np.arange(len(ours)), [len(key) for key in ours])
    their_line = np.repeat(np.arange(len(theirs)), [len(key) for key in theirs])
    partner = np.full(len(our_line), -1)
    for step in Indel.opcodes("".join(ours), "".join(theirs)):
        if step.tag == "equal" and step.src_end - step.src_start > 5:
            partner[step.src_start : step.src_end] = their_line[step.dest_start : step.dest_end]

    depths: dict[int, int] = {}
    numbered: dict[int, bool] = {}
    for line in gold_lines:
        if "paragraph" in line and line["paragraph"] not in depths:
            marker, parent = read_marker(line["text"].strip()), line["parent"]
            is_section = bool(marker and (marker.word_kind or marker.readings[0].scheme[1] == ARABIC))
            # This gold hangs top-level sections under "the parties agree as follows". Ours are roots.
            is_root = parent not in depths or (is_section and depths[parent] == 1 and not numbered[parent])
            depths[line["paragraph"]] = 1 if is_root else depths[parent] + 1
            numbered[line["paragraph"]] = marker is not None

    seen = set()
    for line in np.unique(our_line).tolist():
        match = partner[our_line.searchsorted(line)]
        known = gold_lines[match] if match >= 0 else {}
        if known.get("debris"):
            targets.narrow([line], FURNITURE)
        if "paragraph" not in known:
            targets.depth[line] = UNKNOWN
            continue
        targets.narrow([line], CONTENT)
        starts = known["paragraph"] not in seen
        seen.add(known["paragraph"])
        if starts or not (targets.start[line] == 1 and not targets.allowed[line - 1, ROLES.index("paragraph")]):
            targets.start[line], targets.depth[line] = starts, depths[known["paragraph"]] if starts else UNKNOWN


def _add_article_lines(targets: Targets, pages: list[PageLines], texts: list[str], gold_lines: list[dict]) -> None:
    owners = owners_of_lines(pages, [[Region(line["page"], tuple(line["box"]))] for line in gold_lines])
    in_abstract, previous = False, None
    for line, owner in enumerate(owners.tolist()):
        role = gold_lines[owner]["role"] if owner >= 0 else None
        if role == "heading":
            in_abstract = letters(texts[line]) == "abstract"
        if role == "paragraph":
            # This gold calls an abstract a paragraph, and does not say where one paragraph ends.
            targets.narrow(
                [line], ["abstract"] if in_abstract else ["paragraph"] if targets.start[line] != 0 else RUNNING_TEXT
            )
        elif role:
            targets.narrow([line], FURNITURE if role == "furniture" else [role])
        if targets.start[line] == UNKNOWN and role and previous and role != previous and role in ("heading", "caption"):
            targets.start[line] = 1
        previous = role


def _add_page_blocks(targets: Targets, pages: list[PageLines], gold_blocks: list[dict]) -> None:
    alternatives = {
        "list": RUNNING_TEXT | {"reference"},
        "contents": {"contents_entry"},
        "heading": {"heading", "title"},
        "paragraph": RUNNING_TEXT | {"abstract", "reference", "author", "affiliation"},
        "page_header": FURNITURE,
        "page_footer": FURNITURE,
    }
    regions = [[Region(1, tuple(block["box"]))] for block in gold_blocks]
    blocks = [
        KnownBlock(
            alternatives.get(block["role"], {block["role"]}),
            region,
            run_in=UNKNOWN if block["role"] in ("paragraph", "list") else 0,
        )
        for block, region in zip(gold_blocks, regions, strict=True)
    ]
    targets.add_blocks(pages, blocks)
    for line, owner in enumerate(owners_of_lines(pages, regions).tolist()):
        if owner >= 0 and gold_blocks[owner]["role"] == "list" and targets.start[line] == 0:
            targets.start[line] = targets.run_in[line] = UNKNOWN
