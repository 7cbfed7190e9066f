"""Write the COCO folders that the block detectors are trained and measured on. docs/models.md gives the commands."""

import argparse
import json
import runpy
import zlib
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import numpy as np
import pypdfium2
from sources import model_labels, read_gold
from tagged_boxes import tagged_boxes

import rubricator
from rubricator.arrays import box_areas, shared_areas
from rubricator.document import Block, Document
from rubricator.document.boxes import enclosing
from rubricator.learn.generate import generate
from rubricator.read.pdf.page_picture import draw_page
from rubricator.tasks.blocks.training.annotations.corrected import opens, printed_boxes

KINDS = "heading paragraph list_item caption footnote formula form contents_entry table figure signature".split()
KINDS += ["page_header", "page_footer"]
_AS_KIND = {"title": "heading", "optional": "heading", "list": "list_item", "contents": "contents_entry"}
_AS_KIND |= dict.fromkeys("reference author affiliation abstract keywords biography code".split(), "paragraph")
# The most pages taken from one document. Labelled pages come first.
TRAINING = {"contracts": 12, "clauses": 8, "outlines": 45, "unlabelled/prospectuses": 40, "articles": 12}
TRAINING |= {"order": 1, "tables": 8}
GENERATED, GENERATED_PAGES = 800, 2
SAMPLE_PAGES, _LONGEST_SAMPLE = 2, 40
_TRAINING_SCALE, _MOST_DOUBT = 100 / 72, 0.15

Boxes = list[tuple[str, list[float]]]


class CocoFolder:
    def __init__(self, folder: Path, scan: Callable | None = None) -> None:
        self.folder, self.scan, self.images, self.annotations = folder, scan, [], []
        folder.mkdir(parents=True, exist_ok=True)

    def add(self, name: str, pdf: pypdfium2.PdfDocument, number: int, boxes: Boxes, unjudged: tuple = ()) -> None:
        file, (width, height) = f"{name}-{number}.jpg", pdf[number - 1].get_size()
        if any(image["file_name"] == file for image in self.images):
            return
        if self.scan:
            picture = self.scan(pdf[number - 1], 0, np.random.default_rng(zlib.crc32(file.encode())))
        else:
            picture = draw_page(pdf, number, _TRAINING_SCALE * 792 / max(width, height))
        picture.save(self.folder / file, quality=60 if self.scan else 85)
        size = {"width": picture.width, "height": picture.height}
        self.images.append({"id": len(self.images) + 1, "file_name": file, "doc_name": name, **size})
        for role, box in boxes:
            if role == "page_number":
                role = "page_header" if box[1] < height / 2 else "page_footer"
            left, top, right, bottom = (round(value * picture.width / width, 1) for value in box)
            if (kind := _AS_KIND.get(role, role)) in KINDS and right > left and bottom > top:
                self.annotations.append(
                    {
                        "id": len(self.annotations) + 1,
                        "image_id": len(self.images),
                        "category_id": KINDS.index(kind) + 1,
                        "bbox": [left, top, right - left, bottom - top],
                        "iscrowd": int(role in unjudged),
                    }
                )

    def close(self) -> None:
        categories = [{"id": number, "name": kind} for number, kind in enumerate(KINDS, 1)]
        content = {"images": self.images, "annotations": self.annotations, "categories": categories}
        (self.folder / "annotations.json").write_text(json.dumps(content))
        print(f"{self.folder}: {len(self.images)} pages, {len(self.annotations)} boxes")


def _lies_in(box: list[float], area: list[float]) -> bool:
    return shared_areas(np.array(box), np.array(area)) > 0.5 * box_areas(np.array(box))


def _joins(earlier: Block, block: Block) -> bool:
    return opens(earlier, block) or earlier.role == block.role == "contents_entry"


def document_boxes(document: Document) -> dict[int, Boxes]:
    """A run-in heading and its text are one box, and so are the entries of a table of contents."""
    opened = {
        block.id: "list_item" if earlier.number else "paragraph"
        for earlier, block in pairwise(document.blocks)
        if opens(earlier, block)
    }
    pages: dict[int, Boxes] = defaultdict(list)
    for page, boxes in printed_boxes(document, _joins).items():
        pages[page] = [(opened.get(block.id, block.role), list(box)) for block, box in boxes]
    return pages


def labelled_boxes(name: str) -> dict[int, Boxes]:
    pages: dict[int, Boxes] = defaultdict(list)
    for role, _, run_in, regions in model_labels("blocks").get(name, {"blocks": []})["blocks"]:
        for page, *box in regions:
            pages[page].append(("list_item" if run_in else "paragraph" if role == "continuation" else role, box))
    return pages


def with_figures(boxes: Boxes, parsed: Boxes) -> Boxes:
    """Labels and tags cover only text, so the pictures come from the parser."""
    text = [box for role, box in boxes if role != "figure"]
    return boxes + [item for item in parsed if item[0] == "figure" and not any(_lies_in(item[1], box) for box in text)]


def joined(boxes: Boxes) -> Boxes:
    """The pieces of a table or figure become one box, and a fragment becomes part of the block that it lies in."""
    whole: Boxes = []
    for role, box in sorted(boxes, key=lambda item: box_areas(np.array(item[1]))):
        around = np.array(box) + np.array([-12, -12, 12, 12]) * (role in ("table", "figure", "signature"))
        for other_role, other in list(whole):
            is_piece = other_role == role and (around != box).any() and shared_areas(around, np.array(other)) > 0
            if is_piece or _lies_in(other, box):
                whole.remove((other_role, other))
                box = list(enclosing((box, other)))
        whole.append((role, box))
    return whole


def add_parsed(pdf_path: Path, labelled: dict[int, Boxes], most: int, folder: CocoFolder) -> None:
    """A page without labels takes the parser's blocks, if the parser is sure of them."""
    document = rubricator.parse(pdf_path, contract=False, ocr="off", jobs=1)
    parsed, doubt = document_boxes(document), defaultdict(list)
    for block in document.blocks:
        doubt[block.page].append(1 - block.confidence)
    usable = [page.number for page in document.pages if not page.problem and not page.scanned]
    usable = [number for number in usable if number in labelled or np.mean(doubt[number] or [1]) < _MOST_DOUBT]
    random = np.random.default_rng(0)
    # Pages with pictures and captions are scarce, and worth more than plain ones.
    rare = {number for number in usable if {"figure", "caption", "footnote"} & {role for role, _ in parsed[number]}}
    usable.sort(key=lambda number: random.random() - (number in labelled) - (number in rare))
    pdf = pypdfium2.PdfDocument(pdf_path)
    for number in usable[:most]:
        boxes = with_figures(labelled[number], parsed[number]) if number in labelled else parsed[number]
        folder.add(f"{pdf_path.stem}-{document.source.sha256[:8]}", pdf, number, joined(boxes))


def add_tagged(pdf_path: Path, data: Path, folder: CocoFolder) -> None:
    """Tags call signatures, and often headers, paragraphs. Our labels set those apart, as the thesis does."""
    parsed = document_boxes(rubricator.parse(pdf_path, contract=False, ocr="off", jobs=1))
    labelled, pdf = labelled_boxes(pdf_path.relative_to(data).as_posix()), pypdfium2.PdfDocument(pdf_path)
    for number, known in labelled.items():
        apart = [item for item in known if item[0] in ("signature", "page_header", "page_footer", "page_number")]
        tagged = [item for item in tagged_boxes(pdf[number - 1]) if not any(_lies_in(item[1], b) for _, b in apart)]
        if tagged:
            folder.add(f"tagged-{pdf_path.stem}", pdf, number, joined(with_figures(tagged + apart, parsed[number])))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of data sets; the scanner is in ../bench beside it")
    parser.add_argument("samples", type=Path, help="a folder of further digital PDFs, in many styles")
    parser.add_argument("out", type=Path)
    options = parser.parse_args()
    data, scan = options.data, runpy.run_path(str(options.data.parent / "bench" / "scan.py"))["scan_page"]
    train, pages = CocoFolder(options.out / "train"), CocoFolder(options.out / "test-pages", scan)
    contracts = CocoFolder(options.out / "test-contracts", scan)
    relabelled = CocoFolder(options.out / "test-contracts-labelled", scan)
    for path in sorted(data.glob("pages/*.pdf")):
        boxes = [(block["role"], block["box"]) for block in read_gold(path)["blocks"]]
        pages.add(f"pages-{path.stem}", pypdfium2.PdfDocument(path), 1, boxes, ("list", "contents"))
    for position, path in enumerate(sorted(data.glob("unlabelled/tagged-contracts/*.pdf"))):
        add_tagged(path, data, train if position % 3 else contracts)
        if not position % 3:
            add_parsed(path, labelled_boxes(path.relative_to(data).as_posix()), 100, relabelled)
    for name, most in TRAINING.items():
        for path in sorted(data.glob(f"{name}/*.pdf")):
            if name != "contracts" or "headings" not in read_gold(path):  # These measure the whole scan path.
                add_parsed(path, labelled_boxes(path.relative_to(data).as_posix()), most, train)
    for path in sorted(options.samples.rglob("*.pdf")):
        with suppress(rubricator.RubricatorError, pypdfium2.PdfiumError):
            if len(pypdfium2.PdfDocument(path)) <= _LONGEST_SAMPLE:
                add_parsed(path, {}, SAMPLE_PAGES, train)
    for seed in range(GENERATED):
        content, document = generate(seed)
        pdf, boxes = pypdfium2.PdfDocument(content), document_boxes(document)
        for number in np.random.default_rng(seed).permutation(sorted(boxes))[:GENERATED_PAGES].tolist():
            train.add(f"generated-{seed}", pdf, number, boxes[number])
    for folder in (train, pages, contracts, relabelled):
        folder.close()


if __name__ == "__main__":
    main()
