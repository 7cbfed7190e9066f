"""The made-up contracts of `made_up_contracts/`, printed by Chromium in random styles, parsed, and given their zones.

A line "=== xx" starts a contract and names its language, a line such as "@recitals" starts a zone, and the rest is
Markdown. A model wrote them, in the forms of many countries.
"""

import re
import shutil
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path
from random import Random

import lxml.html
from exact.house_styles import text_rules
from markdown_it import MarkdownIt
from msgspec.structs import replace
from playwright.sync_api import sync_playwright

from rubricator.document import Document
from rubricator.options import Options
from rubricator.pipeline import parse_file

_FOLDER = Path(__file__).with_name("made_up_contracts")
_MARKDOWN = MarkdownIt(options_update={"breaks": True}).enable("table").disable(["list", "hr", "lheading"])

Parts = list[tuple[str, str]]  # each zone in order, with its HTML


def read_contracts() -> dict[str, Parts]:
    contracts = {}
    for file in sorted(_FOLDER.glob("*.txt")):
        for number, text in enumerate(re.split(r"(?m)^=== \w+$", file.read_text(encoding="utf-8"))[1:], 1):
            _, *cut = re.split(r"(?m)^@(\w+)$", text)
            contracts[f"{file.stem}-{number}"] = list(zip(cut[::2], map(_MARKDOWN.render, cut[1::2]), strict=True))
    return contracts


def made_up_contracts() -> dict[str, Document]:
    printed = {}
    contracts = read_contracts()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        for name, parts in contracts.items():
            page.set_content(_styled(parts, Random(name)))
            printed[name] = page.pdf(prefer_css_page_size=True)
    options = Options(contract=False, ocr="off")
    return {
        f"made-up/{name}": _with_zones(parse_file(pdf, options, jobs=1), contracts[name])
        for name, pdf in printed.items()
    }


def _styled(parts: Parts, dice: Random) -> str:
    zones, sections = [zone for zone, _ in parts], []
    has_cover_page = "contents" in zones or dice.random() < 0.1
    for place, (zone, html) in enumerate(parts):
        turns_page = (zone == "attachments" and dice.random() < 0.85) or (
            has_cover_page and place > 0 and zones[place - 1] in ("cover", "contents")
        )
        centred = zone == "cover" and dice.random() < 0.6
        sections.append(
            f"<div style='{'break-before: page;' * turns_page}{'text-align: center' * centred}'>{html}</div>"
        )
    sheet = "@page {size: A4; margin: 70pt}" + text_rules(dice) + "div[style*=center] p {text-align: center}"
    sheet += f"h1 {{font-size: {dice.choice([1, 1.2, 1.4, 1.8])}em; text-align: center}}"
    return f"<!doctype html><meta charset=utf-8><style>{sheet}</style>{''.join(sections)}"


def _with_zones(document: Document, parts: Parts) -> Document:
    """The pages have no furniture, so a block's zone follows from the number of letters before its middle."""
    ends = list(accumulate(_letters(lxml.html.fromstring(f"<div>{html}</div>").text_content()) for _, html in parts))
    blocks, read = [], 0
    for block in document.blocks:
        own = _letters(block.text)
        blocks.append(replace(block, zone=parts[min(bisect_right(ends, read + own / 2), len(parts) - 1)][0]))
        read += own
    return replace(document, blocks=tuple(blocks))


def _letters(text: str) -> int:
    return sum(map(str.isalnum, text))
