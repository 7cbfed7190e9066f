"""Measure the precision and recall of internal references against the model-labelled ones in labels/.

A reference is right when its page, its number as cited and all its targets agree with a label. A target agrees when
it lies on the label's page and it is the clause with the label's number, or unnumbered text of that clause.
"""

import argparse
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

import rubricator
from rubricator import Block, Document, Reference

WORDS = re.compile(
    r"(?:sub.?)?(?:section|clause|paragraph|article|item|recital|exhibit|schedule|attachment)s?|appendix|to|through"
)


def bare(number: str) -> str:
    return re.sub(r"[^\w.]|\.$", "", WORDS.sub("", number.lower()))


def page_of(block: Block, offset: int) -> int | None:
    return next((line.page for line in block.lines if offset < line.end), block.page)


def is_target(document: Document, block: Block, target: dict[str, Any]) -> bool:
    numbers = [step.number for step in (*document.ancestors(block), block) if step.number]
    opening = bare(" ".join(block.text.split()[:2]))
    has_number = bare(target["number"]) in (opening, bare(numbers[-1]) if numbers else None)
    return has_number and any(region.page == target["page"] for region in block.regions)


def agrees(document: Document, reference: Reference, label: dict[str, Any]) -> bool:
    block = document.block(reference.block)
    return (
        page_of(block, reference.start) == label["page"]
        and bare(block.text[reference.start : reference.end]) == bare(label["cited"])
        and len(reference.targets) == len(label["targets"])
        and all(
            is_target(document, document.block(found), target)
            for found, target in zip(reference.targets, label["targets"], strict=True)
        )
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="a file from labels/")
    parser.add_argument("folder", type=Path, help="the folder that holds the labelled files")
    options = parser.parse_args()
    labels = defaultdict(list)
    for label in map(json.loads, options.labels.read_text(encoding="utf-8").splitlines()):
        # A line with only a file's name stands for a contract without references.
        labels[label["file"]] += [label] if "cited" in label else []
    right = wrong = missed = 0
    for name, unmatched in labels.items():
        document = rubricator.parse(options.folder / name, contract=True)
        for reference in (reference for reference in document.references if reference.status == "internal"):
            if label := next((label for label in unmatched if agrees(document, reference, label)), None):
                unmatched.remove(label)
                right += 1
            else:
                block = document.block(reference.block)
                cited = block.text[reference.start : reference.end]
                print(f"wrong   {name} page {page_of(block, reference.start)}: {cited}")
                wrong += 1
        for label in unmatched:
            print(f"missed  {name} page {label['page']}: {label['cited']}")
        missed += len(unmatched)
        for finding in rubricator.check(document):
            print(f"check   {name} {finding}")
    print(f"precision {right / (right + wrong):.3f} ({right} of {right + wrong})")
    print(f"recall    {right / (right + missed):.3f} ({right} of {right + missed})")


if __name__ == "__main__":
    main()
