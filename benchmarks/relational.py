"""What each addition to the two relational learners is worth, on `articles` as `labels.py blocks` measures it."""

import argparse
from pathlib import Path
from statistics import fmean

from labels import gold_lines, parsed, with_roles

from rubricator.learn.folds import split
from rubricator.tasks.labels.evaluation.cross_validation import cross_validate
from rubricator.tasks.labels.settings import Settings

VARIANTS = {
    "bayes": ("bayes", {}),
    "bayes-no-context": ("bayes", {"contextual": False}),
    "bayes-plain": ("bayes", {"contextual": False, "weighted": False}),
    "rules": ("rules", {}),
    "rules-no-near-misses": ("rules", {"near_misses": False}),
    "rules-no-noise": ("rules", {"noise": 0.0}),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="+", choices=list(VARIANTS))
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds articles/")
    parser.add_argument("--cache", type=Path, required=True, help="keeps parsed documents between runs")
    parser.add_argument("--first", type=int, metavar="N", help="only the first N folds")
    options = parser.parse_args()
    documents = [with_roles(parsed(pdf, options.cache), lines) for pdf, lines in gold_lines(options.data)]
    folds = split(documents, 5, 0, "articles")[: options.first]
    for name in options.variants:
        method, choices = VARIANTS[name]
        scores = cross_validate(method, folds, Settings(features="geometry", **choices)).labels
        means = (f"{what} {fmean(getattr(s, what) for s in scores):.4f}" for what in ("f1", "omissions", "commissions"))
        print(f"{name}: {', '.join(means)}, {sum(s.seconds for s in scores):.1f} CPU s a fold", flush=True)
