"""Teach Rubricator the parts of a letter from five examples, and let it label a sixth. Needs the teach extra.

    python examples/teach_labels.py FOLDER

Here the letters are generated, so their labels are known. With real ones, you write them into the parsed JSON.
"""

import io
import sys
from pathlib import Path
from random import Random

from msgspec.structs import replace
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import Paragraph, SimpleDocTemplate

import rubricator
from rubricator import teaching

NAMES = ["Ada Corvani", "Bruno Halvick", "Clara Fennow", "Dario Istara", "Edith Norrholt", "Felix Tarnez"]
SUBJECTS = ["Renewal of the lease", "Late delivery of pumps", "Your claim for storm damage", "New payment terms"]
SENTENCES = [
    "We have looked into the matter that you raised, and set out our findings below.",
    "Please send us the signed copy within fourteen days, so that the work can begin.",
    "Our records show that two of the invoices from the last quarter remain open.",
    "Nothing in this letter waives any right that we have under the agreement.",
    "We would gladly discuss these points with you at a time that suits you.",
]


def make_letter(seed: int) -> tuple[bytes, dict[str, str]]:
    """A PDF, and the text of each part that has a label."""
    dice = Random(seed)
    name, month = dice.choice(NAMES), dice.choice(["January", "April", "June", "October"])
    parts = {
        "date": f"{dice.randint(1, 28)} {month} {dice.randint(2019, 2026)}",
        "recipient": f"{name}\n{dice.randint(1, 200)} Mill Street\nElmford" + "\nUnited Kingdom" * dice.randint(0, 1),
        "subject": dice.choice(SUBJECTS),
    }
    body = [" ".join(dice.sample(SENTENCES, dice.randint(2, 4))) for _ in range(dice.randint(1, 4))]
    texts = ["By courier"] * dice.randint(0, 1) + [*parts.values(), f"Dear {name},", *body, "Yours sincerely,"]
    plain = ParagraphStyle("plain", fontName="Times-Roman", fontSize=11, leading=13, spaceAfter=22)
    bold = plain.clone("bold", fontName="Times-Bold")
    pdf = io.BytesIO()
    SimpleDocTemplate(pdf, invariant=True).build(
        [Paragraph(text.replace("\n", "<br/>"), bold if text in SUBJECTS else plain) for text in texts]
    )
    return pdf.getvalue(), parts


def corrected_letter(seed: int) -> rubricator.Document:
    pdf, parts = make_letter(seed)
    document = rubricator.parse(pdf, jobs=1)
    blocks = []
    for block in document.blocks:
        text = " ".join(block.text.split())
        labels = tuple(label for label, part in parts.items() if " ".join(part.split()) in text)
        blocks.append(replace(block, labels=labels))
    return replace(document, blocks=tuple(blocks))


def main(folder: Path) -> None:
    (folder / "corrected").mkdir(parents=True, exist_ok=True)
    for seed in range(5):
        (folder / "corrected" / f"letter-{seed}.json").write_text(rubricator.to_json(corrected_letter(seed)), "utf-8")
    teaching.train_labels(folder / "corrected", folder / "model")

    (folder / "new.pdf").write_bytes(make_letter(5)[0])
    for block in rubricator.parse(folder / "new.pdf", model=folder / "model").blocks:
        print(f"{', '.join(block.labels):10} {block.text[:60]}")


if __name__ == "__main__":
    main(Path(sys.argv[1])) if len(sys.argv) == 2 else sys.exit(__doc__)
