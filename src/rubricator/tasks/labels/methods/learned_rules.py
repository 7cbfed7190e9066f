"""Labelling by a theory of rules, which a person can read and edit."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import msgspec
import numpy as np

from rubricator.arrays import Array
from rubricator.document import Document
from rubricator.errors import InvalidFileError
from rubricator.files import read_file, write_file
from rubricator.relational.rules.explaining import reasons
from rubricator.relational.rules.facts import Category, Facts
from rubricator.relational.rules.inference import conclusions, derive
from rubricator.relational.rules.theory import Theory, load_theory
from rubricator.tasks.labels.facts.description import Description, describe
from rubricator.tasks.labels.facts.word_facts import word_facts
from rubricator.tasks.labels.feature_sets import Features
from rubricator.tasks.labels.protocol import Labelling

THEORY, FEATURES = "theory.txt", "features.json"
_PREAMBLE = """\
% Each concept is a label. A block X gets it if all the conditions of one of its rules hold. Lengths are in points.
% The counts in braces are the training blocks that a rule covered. You may change, add and remove rules.

"""


def facts_of(descriptions: Sequence[Description]) -> Facts:
    """The blocks of all the documents, numbered through."""
    starts = np.cumsum([0, *map(len, descriptions)])
    blocks, first = range(starts[-1]), descriptions[0]
    numbers = {name: np.concatenate([each.numbers[name] for each in descriptions]).round(3) for name in first.numbers}
    categories = {
        name: Category.of(blocks, chain.from_iterable(each.categories[name] for each in descriptions))
        for name in first.categories
    }
    wordings = list(map(word_facts, descriptions))
    for name in wordings[0]:
        words = [own for each in wordings for own in each[name]]
        categories[name] = Category.of((block for block in blocks for _ in words[block]), chain.from_iterable(words))
    relations = {
        (name, 2): np.vstack([each.relations[name] + start for each, start in zip(descriptions, starts, strict=False)])
        for name in first.relations
    }
    return Facts(blocks, numbers, categories, relations)


@dataclass(frozen=True)
class RuleLabeller:
    theory: Theory
    features: Features

    @property
    def labels(self) -> list[str]:
        return [concept.name for concept in self.theory.concepts]

    def label(self, description: Description) -> Labelling:
        """A block's score is the confidence of the surest rule that holds for it."""
        world = derive(self.theory.rules, facts_of([description]))
        columns = {concept.predicate: column for column, concept in enumerate(self.theory.concepts)}
        scores = np.zeros((len(description), len(columns)))
        for rule in sorted(self.theory.rules, key=lambda rule: rule.confidence):
            if rule.head.predicate in columns:
                scores[conclusions(world, rule)[:, 0], columns[rule.head.predicate]] = rule.confidence
        return Labelling(scores, scores > 0)

    def decide(self, scores: Array, cost_ratio: float) -> Array:
        return scores > 1 / (1 + cost_ratio)

    def reasons(self, description: Description, asked: Sequence[tuple[int, str]]) -> list[list[str]]:
        world = derive(self.theory.rules, facts_of([description]))
        pages, tops = description.numbers["page"], description.numbers["top"]

        def name(block: int) -> str:
            opening = " ".join(description.words[block][:6])
            return f"the block on page {pages[block]:.0f} at top {tops[block]:.0f}" + f": {opening}" * bool(opening)

        found = {
            label: reasons(
                world, self.theory.rules, (label, 1), np.unique([b for b, own in asked if own == label]), name
            )
            for label in {label for _, label in asked}
        }
        return [found[label][block] for block, label in asked]

    def summary(self) -> str:
        return str(self.theory).rstrip()

    def save(self, folder: Path) -> None:
        write_file(folder / THEORY, (_PREAMBLE + str(self.theory)).encode())
        write_file(folder / FEATURES, msgspec.json.encode(self.features))


def load(folder: Path) -> RuleLabeller:
    features: Features = msgspec.json.decode(read_file(folder / FEATURES), type=Features)
    theory = load_theory(folder / THEORY)
    if not theory.concepts or any(len(concept.arguments) != 1 for concept in theory.concepts):
        raise InvalidFileError(str(folder / THEORY), "each label needs a line such as 'concept title(X).'")
    theory.check(facts_of([describe(Document(pages=(), blocks=()), features)]))
    return RuleLabeller(theory, features)
