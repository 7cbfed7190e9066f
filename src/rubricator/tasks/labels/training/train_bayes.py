"""`--method bayes`: Mr-SBC on the description of the documents."""

import numpy as np

from rubricator.relational.bayes.learn_classifier import COST_RATIO, learn_bayes
from rubricator.tasks.labels.methods.bayes import BayesLabeller, database_of
from rubricator.tasks.labels.settings import Settings
from rubricator.tasks.labels.training.examples import Examples


def train(examples: Examples, settings: Settings) -> BayesLabeller:
    given = [(block, examples.labels[label]) for block, label in np.argwhere(np.vstack(examples.targets)).tolist()]
    with database_of(examples.descriptions) as connection:
        connection.execute("CREATE TABLE labels (block REFERENCES block, label TEXT)")
        connection.executemany("INSERT INTO labels VALUES (?, ?)", given)
        model = learn_bayes(
            connection,
            "block",
            "label",
            label_table="labels",
            cost_ratio=settings.cost_ratio or COST_RATIO,
            contextual=settings.contextual,
            weighted=settings.weighted,
            cautious=True,
            spent=lambda label, seconds: settings.spent(str(label), seconds),
        )
    return BayesLabeller(model, settings.features)
