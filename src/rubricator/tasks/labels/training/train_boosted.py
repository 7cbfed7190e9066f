"""Training the default labeller."""

import warnings
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_matrix, vstack
from sklearn.exceptions import ConvergenceWarning

from rubricator.arrays import Array
from rubricator.networks.ensembles import Trees
from rubricator.tasks.labels.facts.binary_facts import LINE, Entries, Vocabulary
from rubricator.tasks.labels.facts.description import describe
from rubricator.tasks.labels.facts.text_facts import tokens
from rubricator.tasks.labels.methods.boosted import BoostedLabeller, Facts, Layout
from rubricator.tasks.labels.methods.experts import FirstRound, Linear, Scale, SecondRound
from rubricator.tasks.labels.settings import Settings
from rubricator.tasks.labels.training import fit_experts as experts
from rubricator.tasks.labels.training.examples import Examples, targets_of
from rubricator.tasks.labels.training.variants import variants

_FEW, _VARIED_BELOW, _MANY = 300, 1000, 10_000  # blocks
_MOST_SIGNS = 30_000
_CUES = 300
_ENOUGH = 300  # blocks of one label; of more, the linear model and the forest see a sample


def train(examples: Examples, settings: Settings) -> BoostedLabeller:
    facts = [Facts.of(description) for description in examples.descriptions if len(description)]
    labelled = np.vstack(examples.targets)
    plenty = float(np.interp(np.log(len(labelled)), np.log([_FEW, _MANY]), [0, 1]))
    random = np.random.default_rng(settings.seed)
    names = tuple(f" {word!r}" for label in examples.labels for word in tokens(label) if word.isalpha())
    vocabulary = Vocabulary(
        _recurring((one.signs.marks for one in facts), names), _recurring((one.signs.phrases for one in facts), names)
    )
    folds = np.arange(len(facts)) % (5 if plenty < 0.5 else 3)
    if len(labelled) < _VARIED_BELOW:
        # A few documents show few of the neighbours that a block can have.
        varied = variants([document for document in examples.documents if document.blocks], random)
        facts += [Facts.of(describe(document, settings.features)) for document in varied]
        labelled = np.vstack([labelled, *(targets_of(document, examples.labels) for document in varied)])
        folds = np.tile(folds, 2)

    targets = np.column_stack([labelled, ~labelled.any(axis=1)])
    sizes = [len(one.signs.marks) for one in facts]
    entries = [vocabulary.encode(one.signs, one.near) for one in facts]
    signs = vstack([_table(part, size, len(vocabulary)) for part, size in zip(entries, sizes, strict=True)], "csr")
    telltales = _telltales(vocabulary, signs, labelled)
    layout = Layout(examples.labels, vocabulary, tuple(facts[0].numbers), _cues(signs, targets), telltales)
    rows = list(map(layout.first_rows, facts, entries))

    first, scores = _first_round(entries, signs, rows, targets, folds, plenty, settings, random)
    wider = np.vstack([layout.second_rows(*parts)[0] for parts in zip(facts, rows, scores, strict=True)])
    leaves = round(16 + 24 * plenty)
    second = SecondRound(
        experts.fit_boosting(wider, targets, np.vstack(scores), settings.steps(60), leaves, random),
        experts.fit_perceptron(wider, targets, _scale(wider, targets, random), settings.steps(30), random),
        (0.2, 0.6 - 0.25 * plenty, 0.2 + 0.25 * plenty),
    )
    return BoostedLabeller(settings.features, settings.cost_ratio or 1.0, layout, first, second)


def _recurring(documents: Iterable[Sequence[Sequence[str]]], names: tuple[str, ...]) -> list[str]:
    """The signs that two documents or more have, and those that end in a word of a label's name."""
    counts = Counter(chain.from_iterable(dict.fromkeys(chain.from_iterable(blocks)) for blocks in documents))
    return [sign for sign, count in counts.most_common(_MOST_SIGNS) if count > 1 or sign.endswith(names)]


def _table(entries: Entries, rows: int, columns: int) -> csr_matrix:
    return csr_matrix((entries.values, (entries.rows, entries.columns)), (rows, columns))


def _cues(signs: csr_matrix, targets: Array) -> tuple[int, ...]:
    """The signs that tell most about each label, which the trees and networks read beside the numbers."""
    ranked = np.argsort(-experts.association(signs, targets), axis=0, kind="stable")
    return tuple(np.unique(ranked[: max(_CUES // targets.shape[1], 3)]).tolist())


def _telltales(vocabulary: Vocabulary, signs: csr_matrix, targets: Array) -> tuple[tuple[int, ...], ...]:
    """They find a label whose line shares a block with others, in a mixture that the examples did not show."""
    columns = np.flatnonzero([phrase.startswith(LINE) for phrase in vocabulary.phrases])
    present = (signs[:, columns] > 0).astype(int)
    both = present.T @ targets
    is_exact = (both == np.asarray(present.sum(axis=0)).T) & (both == targets.sum(axis=0))
    return tuple(tuple(columns[exact].tolist()) for exact in is_exact.T)


def _sample(targets: Array, random: Generator) -> Array:
    return np.flatnonzero(random.random(len(targets)) < np.sqrt(_ENOUGH / experts.label_frequency(targets)))


def _scale(rows: Array, targets: Array, random: Generator) -> Scale:
    return Scale.of(rows[_sample(targets, random)])


def _first_round(
    entries: Sequence[Entries],
    signs: csr_matrix,
    rows: Sequence[Array],
    targets: Array,
    folds: Array,
    plenty: float,
    settings: Settings,
    random: Generator,
) -> tuple[FirstRound, list[Array]]:
    """The mean of several, and each document's scores by the one that has not seen it, as a new one's will be."""
    count = int(folds.max()) + 1
    left_out_by = np.repeat(folds, list(map(len, rows)))
    table = np.vstack(rows)
    scale, parts = _scale(table, targets, random), []
    for part in range(count):
        seen = np.flatnonzero(left_out_by != part)
        some = seen[_sample(targets[seen], random)]
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            linear = experts.fit_linear(signs[some], targets[some], plenty)
        forest = experts.fit_forest(table[some], targets[some], settings.steps(round(24 - 10 * plenty)), random)
        perceptron = experts.fit_perceptron(table[seen], targets[seen], scale, settings.steps(12), random)
        parts.append(FirstRound(linear, forest, perceptron))
        settings.progress(part + 1, count + 1)
    linears, forests, perceptrons = zip(*parts, strict=True)
    linear = Linear(*(np.mean(arrays, axis=0) for arrays in zip(*linears, strict=True)))
    scores = [parts[fold].scores(own, measured) for fold, own, measured in zip(folds, entries, rows, strict=True)]
    return FirstRound(linear, Trees.joined(forests, 1 / count), experts.mean_perceptron(perceptrons)), scores
