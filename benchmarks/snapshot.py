"""What a change does to the output: store the JSON of folders of PDFs, without OCR, and compare two such snapshots.

python benchmarks/snapshot.py write SNAPSHOT FOLDER...
python benchmarks/snapshot.py compare BEFORE AFTER [--show N]

Each FOLDER is a set. `compare` counts a document under each aspect that differs, and then exits with 1.
"""

import argparse
import json
import sys
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import zip_longest
from pathlib import Path
from typing import Any

Json = dict[str, Any]
# For each aspect, its differences in words.
Differences = dict[str, list[str]]

_POINTS, _CONFIDENCE = 0.05, 0.001
_STRUCTURE = {
    "tree": ("parent", "number", "caption_of", "note_marks"),
    "zones": ("zone",),
    "cells": ("cells",),
    "spans": ("spans",),
}
_KNOWN = {"id", "text", "role", "run_in", "confidence"}.union(*_STRUCTURE.values())
# The last three count a document only if nothing further left does. `rounding` is within the tolerances above.
_COLUMNS = ("identical", "missing", "text", "cuts/roles", *_STRUCTURE, "other", "only boxes", "only conf.", "rounding")
_TIES = {"parent", "caption_of", "footnote"}


def write(snapshot: Path, folders: list[Path]) -> None:
    import rubricator  # Here, so that `compare` works while the package does not.

    warnings.simplefilter("ignore", rubricator.PageWarning)
    for folder in folders:
        for pdf in sorted(folder.rglob("*.pdf")):
            try:
                text = rubricator.to_json(rubricator.parse(pdf, ocr="off", jobs=1))
            except rubricator.RubricatorError as error:
                print(error, file=sys.stderr)
                text = json.dumps({"error": type(error).__name__, "blocks": []})
            path = snapshot / folder.absolute().name / pdf.relative_to(folder).with_suffix(".json")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")


def plain(value: Any, openings: dict[str, str]) -> Any:
    """Without boxes, and with a block's opening in place of its id, which any new cut before it shifts."""
    if isinstance(value, list):
        return [plain(item, openings) for item in value]
    if isinstance(value, dict):
        return {k: openings.get(v) if k in _TIES else plain(v, openings) for k, v in value.items() if k != "box"}
    return value


def boxes(block: Json) -> Iterator[list[float]]:
    return (part["box"] for key in ("regions", "lines", "cells") for part in block.get(key, ()))


def contrast(old: Any, new: Any) -> str:
    """Two values where they first part."""
    if isinstance(old, list) and isinstance(new, list):
        old, new = next(pair for pair in zip_longest(old, new) if pair[0] != pair[1])
    elif isinstance(old, str) and isinstance(new, str):
        start = max(0, next(i for i, (one, other) in enumerate(zip_longest(old, new)) if one != other) - 30)
        old, new = old[start : start + 70], new[start : start + 70]
    return f"{old!r:.160} -> {new!r:.160}"


def place(block: Json) -> str:
    page = block["regions"][0]["page"] if block.get("regions") else None
    return f"page {page}, {block['id']} {block['text'][:30]!r}"


def paired(old: list[Json], new: list[Json]) -> Iterator[tuple[list[Json], list[Json]]]:
    """Each pair of blocks with the same text, and the stretches between such pairs."""
    texts = [block["text"] for block in old], [block["text"] for block in new]
    for tag, i, i_end, j, j_end in SequenceMatcher(None, *texts, autojunk=False).get_opcodes():
        if tag == "equal":
            yield from (([one], [other]) for one, other in zip(old[i:i_end], new[j:j_end], strict=True))
        else:
            yield old[i:i_end], new[j:j_end]


def block_differences(old: Json, new: Json, openings: list[dict[str, str]]) -> Iterator[tuple[str, str]]:
    """The aspects in which two blocks with the same text differ, and how."""
    one, other = plain(old, openings[0]), plain(new, openings[1])
    aspects = {"cuts/roles": ("role", "run_in"), **_STRUCTURE, "other": sorted({*old, *new} - _KNOWN)}
    for aspect, keys in aspects.items():
        for key in keys:
            if one.get(key) != other.get(key):
                yield aspect, f"{key} {contrast(one.get(key), other.get(key))}"
    for box, moved in zip(boxes(old), boxes(new), strict=False):
        if any(round(abs(a - b), 6) > _POINTS for a, b in zip(box, moved, strict=True)):
            yield "only boxes", f"{box} -> {moved}"
    if round(abs(old.get("confidence", 1) - new.get("confidence", 1)), 6) > _CONFIDENCE:
        yield "only conf.", contrast(old.get("confidence", 1), new.get("confidence", 1))


def differences(old: Json, new: Json) -> Differences:
    found: Differences = defaultdict(list)
    openings = [{block["id"]: block["text"][:40] for block in document["blocks"]} for document in (old, new)]
    for ones, others in paired(old["blocks"], new["blocks"]):
        where = place((ones or others)[0])
        texts = [[block["text"] for block in blocks] for blocks in (ones, others)]
        words = [" ".join(" ".join(part).split()) for part in texts]
        if texts[0] == texts[1]:
            for aspect, how in block_differences(ones[0], others[0], openings):
                found[aspect].append(f"{where}: {how}")
        elif len(ones) != len(others) or (len(ones) > 1 and words[0] == words[1]):
            found["cuts/roles"].append(f"{where}: {len(ones)} blocks -> {len(others)}")
        if texts[0] != texts[1] and (words[0] != words[1] or len(ones) == len(others) == 1):
            found["text"].append(f"{where}: {contrast(*map(' '.join, texts))}")
    for key in sorted({*old, *new} - {"blocks"}):
        if old.get(key) != new.get(key):
            found["other"].append(f"{key} {contrast(old.get(key), new.get(key))}")
    for slight in (("only boxes", "only conf."), ("only conf.",)):
        if graver := {aspect: hows for aspect, hows in found.items() if aspect not in slight}:
            return graver
    return found or {"rounding": []}


def compare(before: Path, after: Path, show: int) -> bool:
    """Whether they agree. A set that `after` lacks altogether is left out, so that one set can be checked alone."""
    sets = sorted(folder.name for folder in after.iterdir() if folder.is_dir())
    counts: dict[str, Counter[str]] = {name: Counter() for name in sets}
    for name in sets:
        files = {path.relative_to(root) for root in (before, after) for path in (root / name).rglob("*.json")}
        for file in sorted(files):
            found: Differences = {"missing": ["in one snapshot only"]}
            if (before / file).exists() and (after / file).exists():
                old, new = (json.loads((root / file).read_bytes()) for root in (before, after))
                found = {"identical": []} if old == new else differences(old, new)
            counts[name].update(["documents", *found])
            for aspect, hows in found.items():
                for how in hows[:show]:
                    print(f"{file} [{aspect}, {len(hows)}] {how}")
    total = sum(counts.values(), Counter())
    columns, width = ("documents", *_COLUMNS), max(map(len, [*sets, "all"]))
    print(" " * width, *columns, sep="  ")
    for name, count in (*counts.items(), ("all", total)):
        print(name.ljust(width), *(str(count[column] or "-").rjust(len(column)) for column in columns), sep="  ")
    return total["identical"] + total["rounding"] == total["documents"] > 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    commands = parser.add_subparsers(dest="command", required=True)
    writing, comparing = commands.add_parser("write"), commands.add_parser("compare")
    writing.add_argument("snapshot", type=Path)
    writing.add_argument("folders", type=Path, nargs="+")
    comparing.add_argument("before", type=Path)
    comparing.add_argument("after", type=Path)
    comparing.add_argument("--show", type=int, default=0, metavar="N", help="print N differences of each aspect")
    options = parser.parse_args()
    if options.command == "write":
        write(options.snapshot, options.folders)
    else:
        sys.exit(not compare(options.before, options.after, options.show))


if __name__ == "__main__":
    main()
