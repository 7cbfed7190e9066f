"""Train the shipped network that finds code listings, and measure it. See docs/models.md."""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import numpy as np
import torch
from page_scores import judge
from sheet_labels import labelled, page_example

from rubricator.document import ROLES
from rubricator.learn.example import Example
from rubricator.learn.fit import Plan, Sample, fit, yes_or_no_loss
from rubricator.learn.generate import generate
from rubricator.learn.targets import owners_of_lines
from rubricator.networks.network import SHIPPED, Network
from rubricator.pages.reading import pdf_pages
from rubricator.structure.analyse import analyse
from rubricator.structure.code.candidates import candidate_lines, typed_share
from rubricator.structure.code.features import code_inputs
from rubricator.structure.code.fixed_pitch import FixedFonts
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.models import load_models

PLAN = Plan(
    ["near 1", "near 2", "group 0", "near 1"],
    40,
    2,
    steps=2500,
    window=60,
    windows_a_step=12,
    least_votes=12,
    low_precision=False,
)
CODE = ROLES.index("code")
CONTEXT = 1  # pages on either side
HANDBOOKS, OTHERS, GENERATED_SHARE = 200, 60, 0.4


def real_examples(corpus: Path, split: str) -> Iterator[Example]:
    for entry, labels in labelled(split, "page_blocks"):
        yield page_example(entry, labels, corpus, CONTEXT)


def generated_examples() -> Iterator[Example]:
    """Handbooks, and documents without code, of which many are typed."""
    for seed, kind in enumerate(["handbook"] * HANDBOOKS + ["contract", "memo", "article"] * (OTHERS // 3)):
        pdf, document = generate(10_000 + seed, kind)
        yield Example.from_document(pdf_pages(pdf, kind), document, GENERATED_SHARE, votes=0.1)


def sample_of(example: Example) -> Sample | None:
    """Its labels are whether a line is code, whether it starts its listing, and its weight.

    A typed document is learned from even if no page of it is a candidate, since few of those that are hold no code.
    """
    style = DocumentStyle(example.pages)
    fonts = FixedFonts(style.lines)
    typed = typed_share(style, fonts)
    lines = candidate_lines(style, fonts, 0.0)
    chosen = [line.index for line in lines]
    allowed, start = example.targets.allowed[chosen], example.targets.start[chosen]
    is_code = allowed[:, CODE] & (allowed.sum(axis=1) == 1)
    is_known = is_code | ~allowed[:, CODE]
    if not is_known.any():
        return None
    labels = np.column_stack([is_code, np.where(is_code, start, -1), is_known])
    return example.sample(code_inputs(lines, style, fonts, typed), labels)


def train(examples: Iterable[Example]) -> Network:
    return fit([sample for example in examples if (sample := sample_of(example))], PLAN, yes_or_no_loss)


def figures(examples: Iterable[Example]) -> str:
    """Of the whole parser, on the lines whose labels say whether they are code."""
    counts = Counter()
    for example in examples:
        blocks, allowed = analyse(example.pages, [], load_models()), example.targets.allowed
        found = owners_of_lines(example.pages, [block.lines for block in blocks if block.role == "code"]) >= 0
        numbers = owners_of_lines(example.pages, [block.lines for block in blocks if block.role == "line_number"]) >= 0
        true = allowed[:, CODE] & (allowed.sum(axis=1) == 1) & (found | ~numbers)
        listings = [is_right for block, is_right in judge(example, blocks).blocks if block.role == "code"]
        counts.update(true=true.sum(), hits=(true & found).sum(), false=(found & ~allowed[:, CODE]).sum())
        counts.update(listings=len(listings), whole=sum(listings))
    precision, recall = counts["hits"] / (counts["hits"] + counts["false"]), counts["hits"] / counts["true"]
    return (
        f"{counts['true']} lines of code: precision {precision:.3f}, recall {recall:.3f}; "
        f"{counts['whole']} of {counts['listings']} blocks have just the labelled lines"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that gather.py has filled")
    parser.add_argument("--measure", action="store_true", help="only measure the shipped network")
    parser.add_argument("--split", choices=("dev", "test"), default="dev", help="the one to measure on")
    options = parser.parse_args()
    torch.set_num_threads(1)
    if not options.measure:
        train(chain(real_examples(options.corpus, "train"), generated_examples())).save(SHIPPED / "code.npz")
    print(figures(real_examples(options.corpus, options.split)))


if __name__ == "__main__":
    main()
