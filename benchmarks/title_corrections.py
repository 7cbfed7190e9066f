"""Held-out parses, corrected from their gold headings as a user would correct them in an editor."""

import json
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType

import msgspec
from msgspec.structs import replace

import rubricator
from rubricator.document import FURNITURE, Block, Document
from rubricator.layout.line import PageLines
from rubricator.pages.reading import pdf_pages
from rubricator.structure.analyse import analyse
from rubricator.structure.models import Models, load_models
from rubricator.tasks.titles.protocol import TitleClassifier


@dataclass
class HeldOut:
    """`models` have not seen the document. `corrected` is their result with the gold's headings."""

    pdf: Path
    fold: int
    models: Models
    gold: dict
    corrected: Document

    @cached_property
    def pages(self) -> list[PageLines]:
        """Without the file's tags."""
        pages = pdf_pages(self.pdf, self.pdf.name)
        for page in pages:
            for line in page.lines:
                line.tag = 0
        return pages

    def parse(self, titles: TitleClassifier | None) -> list[Block]:
        return analyse(self.pages, [], self.models, titles.retitle if titles else None)


@cache
def scorer(data: Path) -> ModuleType:
    sys.path.append(str(data.parent / "bench"))
    return import_module("score")


def held_out(name: str, data: Path, folds: Path) -> Iterator[HeldOut]:
    fold_of = json.loads((folds / "folds.json").read_text())
    for path in sorted((folds / f"{name}-gold").glob("*.gold.json")):
        stem, gold = path.name.removesuffix(".gold.json"), json.loads(path.read_text())
        fold, parsed = fold_of[f"{name}/{stem}"], rubricator.load(folds / name / f"{stem}.json")
        corrected = replace(parsed, blocks=tuple(_correct(parsed, gold["headings"], scorer(data))))
        yield HeldOut(data / name / f"{stem}.pdf", fold, load_models(folds / f"models-{fold}"), gold, corrected)


def _correct(parsed: Document, gold: list[dict], score: ModuleType) -> Iterator[Block]:
    paired = score.pair_headings(gold, msgspec.to_builtins(parsed.headings))
    found = set(paired.values())
    missing = [(h["page"], score.letters(h["text"])) for k, h in enumerate(gold) if h["level"] and k not in found]
    for block in parsed.blocks:
        letters = score.letters(block.text[:400])
        wanted = next((one for one in missing if one[0] == block.page and one[1] and letters.startswith(one[1])), None)
        if block.id in paired or block.role in FURNITURE:
            yield block
        elif not wanted:
            yield replace(block, role="paragraph") if block.role == "heading" else block
        else:
            missing.remove(wanted)
            yield from _with_heading(block, len(wanted[1]))


def _with_heading(block: Block, letters: int) -> Iterator[Block]:
    places = [place for place, character in enumerate(block.text) if character.isalnum()]
    if len(places) <= letters or (end := block.text.find(" ", places[letters - 1])) < 0:
        yield replace(block, role="heading")
    else:
        yield replace(block, role="heading", text=block.text[:end])
        yield Block(f"{block.id}-rest", "paragraph", block.text[end + 1 :], block.id)
