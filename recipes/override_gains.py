"""What each rule in structure/overrides.py gains: the held-out figures with all rules, less those without it."""

import argparse
import json
import tempfile
from pathlib import Path

import numpy as np
from report import report
from train import real_examples, write_parsed

from rubricator.learn.example import Example
from rubricator.structure.analyse import furniture_chances
from rubricator.structure.furniture.roles import FURNITURE_CHANCE
from rubricator.structure.lines.own_features import own_inputs
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.models import load_models
from rubricator.structure.overrides import OVERRIDES


def measure(held_out: dict[Path, dict[Path, Example]], data: Path) -> dict[str, float]:
    """`held_out` has the examples that each folder of models did not see."""
    figures = {"content lines taken for furniture": 0, "furniture lines left in": 0}
    with tempfile.TemporaryDirectory() as out:
        for folder, examples in held_out.items():
            write_parsed(examples, load_models(folder), Path(out))
            for example in examples.values():
                style, known = DocumentStyle(example.pages), example.targets.furniture
                taken = np.greater(
                    furniture_chances(style, own_inputs(style), load_models(folder).furniture), FURNITURE_CHANCE
                )
                figures["content lines taken for furniture"] += int((taken & (known == 0)).sum())
                figures["furniture lines left in"] += int((~taken & (known == 1)).sum())
        by_set = report({pdf: one for part in held_out.values() for pdf, one in part.items()}, data, Path(out))
    return figures | {
        f"{name}: {key}": value for name, own in by_set.items() for key, value in own.items() if "." not in key
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folds", type=Path, help="the --out of train.py --folds")
    options = parser.parse_args()
    fold_of, held_out = json.loads((options.folds / "folds.json").read_text()), {}
    for pdf, example in real_examples(options.data).items():
        if (fold := fold_of.get(f"{pdf.parent.name}/{pdf.stem}")) is not None:
            held_out.setdefault(options.folds / f"models-{fold}", {})[pdf] = example
    with_all = measure(held_out, options.data)
    print("All rules", with_all)
    for place, override in enumerate(list(OVERRIDES)):
        del OVERRIDES[place]
        without = measure(held_out, options.data)
        OVERRIDES.insert(place, override)
        gains = {key: round(value - without[key], 3) for key, value in with_all.items() if value != without[key]}
        print((override.on_furniture or override.on_lines or override.on_tree).__name__, gains, flush=True)
