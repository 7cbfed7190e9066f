"""Cut random pages out of the corpus, each as a bare PDF and a picture, for a reader to write facts about.

`labels/FACTS.md` says how. The facts quote the documents, so they are not kept in this repository.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from random import Random

import pypdfium2
from corpus import Entry, read_corpus

_FINANCIAL = {"annual-report", "prospectus"}
_FEWEST_CHARACTERS, _FEWEST_DIGITS, _TRIES = 150, 150, 8
_PICTURE_SIDE = 1500  # pixels


def in_turns(entries: list[Entry]) -> Iterator[Entry]:
    """The kinds take turns, and within a kind its publishers. A document comes again when all have come."""
    turns, ranked = Counter(), []
    for entry in sorted(entries, key=lambda entry: entry.hash):
        turns[entry.kind, entry.repository] += 1
        ranked.append((turns[entry.kind, entry.repository], entry.hash, entry))
    turns, by_kind = Counter(), []
    for _, _, entry in sorted(ranked):
        turns[entry.kind] += 1
        by_kind.append((turns[entry.kind], entry))
    for _ in range(_TRIES):
        yield from (entry for _, entry in sorted(by_kind))


def cut_page(path: Path, out: Path, prefix: str, fewest_digits: int, dice: Random) -> bool:
    """The page is chosen by its text layer alone, so that our parse has no say in it."""
    pdf = pypdfium2.PdfDocument(path)
    for index in dice.sample(range(len(pdf)), min(_TRIES, len(pdf))):
        page, name = pdf[index], f"{prefix}-{path.stem}-{index + 1}"
        text = page.get_textpage().get_text_bounded()
        is_new = not list(out.glob(f"*-{path.stem}-{index + 1}.pdf"))
        if is_new and len(text) >= _FEWEST_CHARACTERS and sum(map(str.isdigit, text)) >= fewest_digits:
            alone = pypdfium2.PdfDocument.new()
            alone.import_pages(pdf, [index])
            alone.save(out / f"{name}.pdf")
            page.render(_PICTURE_SIDE / max(page.get_size())).to_pil().save(out / f"{name}.png")
            return True
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("split")
    parser.add_argument("out", type=Path)
    parser.add_argument("--general", type=int, default=90, help="how many pages of any kind but scans")
    parser.add_argument("--financial", type=int, default=50, help="how many pages of reports with many digits")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    entries = [one for one in read_corpus() if one.split == options.split and one.suffix == ".pdf"]
    for prefix, count, fewest_digits, chosen in (
        ("general", options.general, 0, [one for one in entries if one.kind != "scan"]),
        ("financial", options.financial, _FEWEST_DIGITS, [one for one in entries if one.kind in _FINANCIAL]),
    ):
        dice = Random(prefix)
        for entry in in_turns(chosen):
            if count and cut_page(entry.place(options.corpus), options.out, prefix, fewest_digits, dice):
                count -= 1


if __name__ == "__main__":
    main()
