"""Train the shipped network that reads size and emphasis from pixels. docs/models.md gives the commands."""

import argparse
from pathlib import Path

import numpy as np
import pypdfium2
from sources import read_gold

from rubricator.learn.generate import generate
from rubricator.learn.train_styles import page_cuts, train
from rubricator.networks.network import SHIPPED
from rubricator.vision.styles import FILE

# Pages taken from each document.
SETS = {"contracts": 2, "unlabelled/tagged-contracts": 2, "clauses": 2, "outlines": 4, "unlabelled/prospectuses": 4}
SETS |= {"articles": 1, "order": 1, "tables": 1}
GENERATED, STEPS = 200, 6000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, random, cuts = parser.parse_args().data, np.random.default_rng(0), []
    sources = [(generate(seed)[0], 1) for seed in range(GENERATED)]
    for name, count in SETS.items():
        paths = sorted(data.glob(f"{name}/*.pdf"))
        # The contracts that have headings measure the whole scan path.
        sources += [(path, count) for path in paths if name != "contracts" or "headings" not in read_gold(path)]
    for source, count in sources:
        pdf = pypdfium2.PdfDocument(source)
        for index in random.permutation(len(pdf))[:count].tolist():
            cuts += page_cuts(pdf, index + 1, random)
    print(f"{len(cuts)} lines", flush=True)
    (SHIPPED / FILE).write_bytes(train(cuts, STEPS))


if __name__ == "__main__":
    main()
