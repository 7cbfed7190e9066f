"""Write the contracts whose zones are known as corrected JSON, ready for `rubricator train --task zones`."""

import argparse
import zlib
from bisect import bisect_right
from collections import Counter
from pathlib import Path

from corpus import read_corpus
from exact.places import pdf_of
from msgspec.structs import replace
from sheet_labels import labelled
from sources import model_labels, read_gold

import rubricator
from rubricator.document import Document
from rubricator.files import write_file
from rubricator.options import Options
from rubricator.pipeline import parse_file

_LIKE_CONTRACTS = {"contract", "policy", "statute"}
_NO_CONTRACTS = {"manual", "paper", "slides", "standard", "judgment", "court-filing", "statute"}


def with_zones(document: Document, starts: list[tuple[int, float, str]]) -> Document:
    """`starts` are (page, y, zone) in order. A block takes the zone of most of its lines."""
    places = [(page, y) for page, y, _ in starts]

    def zone_of(block):
        found = (
            bisect_right(places, (part.page, (part.box[1] + part.box[3]) / 2 + 2))
            for part in block.lines or block.regions
        )
        return Counter(starts[max(place - 1, 0)][2] for place in found).most_common(1)[0][0]

    return replace(document, blocks=tuple(replace(block, zone=zone_of(block)) for block in document.blocks))


def zone_starts(data: Path) -> dict[Path, list]:
    starts = {data / name: row["zones"] for name, row in model_labels("zones").items()}
    for pdf in sorted((data / "contracts").glob("*.pdf")):
        starts[pdf] = [(start["page"], start["y"], start["zone"]) for start in read_gold(pdf)["zones"]]
    return starts


def zone_documents(data: Path) -> dict[Path, Document]:
    options = Options(contract=False)
    return {path: with_zones(parse_file(path, options, jobs=1), starts) for path, starts in zone_starts(data).items()}


def corpus_documents(corpus: Path, split: str) -> tuple[dict[str, Document], dict[str, Document]]:
    """The labelled pages of the contracts, with zones, and of the documents that are surely none."""
    contracts, others = {}, {}
    for entry, labels in labelled(split, "outline"):
        if labels["zone_starts"] or entry.kind not in _LIKE_CONTRACTS:
            options = Options(contract=False, pages=((1, labels["last_page"]),), ocr="off")
            document, name = parse_file(entry.place(corpus), options, jobs=1), f"corpus/{entry.hash[:16]}"
            if labels["zone_starts"]:
                contracts[name] = with_zones(document, labels["zone_starts"])
            else:
                others[name] = document
    return contracts, others


def rendered_contracts(corpus: Path) -> dict[str, Document]:
    """Those that we printed from their sources. Other fonts would move the labels, which a page count may show."""
    contracts = {}
    for entry, labels in labelled("train", "rendered_zones"):
        options = Options(contract=False, pages=((1, labels["last_page"]),), ocr="off")
        document = parse_file(pdf_of(entry, corpus), options, jobs=1)
        if document.source.page_count == labels["page_count"]:
            contracts[f"corpus/{entry.hash[:16]}"] = with_zones(document, labels["rendered_zones"])
    return contracts


def foreign_documents(corpus: Path) -> dict[str, Document]:
    """Openings that are not in English and no contract's. Without them, unknown words would speak for a contract."""
    options = Options(contract=False, pages=((1, 8),), ocr="off")
    entries = (one for one in read_corpus() if one.split == "train" and one.suffix == ".pdf" and one.language != "en")
    return {
        f"corpus/{one.hash[:16]}": parse_file(one.place(corpus), options, jobs=1)
        for one in entries
        if one.kind in _NO_CONTRACTS
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path, help="gets train/ and test/, which split the `contracts` set three to one")
    arguments = parser.parse_args()
    for path, document in zone_documents(arguments.data).items():
        if path.parent.name == "contracts":
            part = "train" if zlib.crc32(path.stem.encode()) % 4 else "test"
            write_file(arguments.out / part / f"{path.stem}.json", rubricator.to_json(document).encode())
