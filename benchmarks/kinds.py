"""Measure --task kinds on real families: learn five documents of each, and sort the rest. The mean of 50 draws.

A known document that is called unknown counts as wrong. The strangers are of families that were not learned.
"""

import argparse
import random
import time
from pathlib import Path
from statistics import fmean

from labels import LEARNED, parsed

from rubricator.tasks.kinds.profile import profile
from rubricator.tasks.kinds.protocol import UNKNOWN
from rubricator.tasks.kinds.training.train_nearest import fit_profiles

FAMILIES = {
    "ACL": "articles/acl09-*",
    "ACM": "articles/acm-*",
    "CHI": "articles/chi08-*",
    "orders": "clauses/order-*",
    "NDAs": "clauses/nda-*",
    "filed contracts": "contracts/cuad-*",
    "financial reports": "outlines/finance-*",
    "manuals": "outlines/manuals-*",
    "standards": "outlines/standards-*",
    "government": "outlines/government-*",
}
CORE = ["ACL", "ACM", "CHI", "orders", "NDAs"]
TRIALS = [[*CORE, "filed contracts"], [*CORE, "financial reports"], ["orders", "NDAs"], ["ACL"], ["NDAs"]]
DRAWS = 50

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds articles/ and the others")
    parser.add_argument("--cache", type=Path, required=True, help="keeps parsed documents between runs")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    profiles = {
        name: [profile(parsed(pdf, options.cache)) for pdf in sorted(options.data.glob(f"{pattern}.pdf"))]
        for name, pattern in FAMILIES.items()
    }
    dice = random.Random(options.seed)
    for learned in TRIALS:
        accuracies, refused = [], {name: [] for name in FAMILIES if name not in learned}
        for _ in range(DRAWS):
            drawn = {name: dice.sample(profiles[name], len(profiles[name])) for name in learned}
            families = fit_profiles(learned, [drawn[name][:LEARNED] for name in learned], [False] * len(learned))
            right = [families.family_of(one) == name for name, members in drawn.items() for one in members[LEARNED:]]
            accuracies.append(fmean(right))
            for name, verdicts in refused.items():
                verdicts += [families.family_of(one) == UNKNOWN for one in dice.sample(profiles[name], 3)]
        print(f"{', '.join(learned)}: accuracy {fmean(accuracies):.3f} on {len(right)} (least {min(accuracies):.3f});")
        shares = {name: round(fmean(verdicts), 2) for name, verdicts in refused.items()}
        print(f"  strangers called unknown: {fmean(shares.values()):.2f} {shares}")
    print(f"{time.process_time():.0f} CPU seconds")
