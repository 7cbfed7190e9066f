"""`--method rules`: ATRE on the description of the documents."""

import numpy as np

from rubricator.arrays import Array
from rubricator.relational.rules.clause import Concept
from rubricator.relational.rules.conquer import conquer
from rubricator.relational.rules.language import Atom
from rubricator.relational.rules.preference import PREFERENCE, Preference
from rubricator.relational.rules.settings import Search
from rubricator.relational.rules.theory import load_theory
from rubricator.tasks.labels.methods.learned_rules import RuleLabeller, facts_of
from rubricator.tasks.labels.settings import Settings
from rubricator.tasks.labels.training.examples import Examples

_RARE = 39  # negatives for each positive


def train(examples: Examples, settings: Settings) -> RuleLabeller:
    facts, targets = facts_of(examples.descriptions), np.vstack(examples.targets)
    blocks = np.arange(len(facts))[:, None]
    documents = np.repeat(range(len(examples.targets)), list(map(len, examples.targets)))
    concepts = [
        Concept(Atom(label, ("X",)), blocks, positive, _noise(positive, settings), documents)
        for label, positive in zip(examples.labels, targets.T, strict=True)
    ]
    beam = max(round(Search.beam * settings.effort), 1)
    search = Search(Preference(settings.prefer or PREFERENCE), settings.near_misses, beam)
    background = load_theory(settings.background).rules if settings.background else ()
    return RuleLabeller(conquer(facts, concepts, background, search, settings.seed, settings.spent), settings.features)


def _noise(positive: Array, settings: Settings) -> float:
    """A rule may cover negatives while they cost less than the misses that it prevents.

    By default the two cost the same for a rare label. A common one is held to more, as it would swamp the others.
    """
    if settings.noise is not None:
        return settings.noise
    cost_ratio = settings.cost_ratio or min((~positive).sum() / positive.sum() / _RARE, 1.0) ** 0.5
    return float(cost_ratio / (1 + cost_ratio))
