"""The methods of `--task zones`."""

from typing import TYPE_CHECKING

from rubricator.trained import Method, Task

if TYPE_CHECKING:
    from rubricator.tasks.zones.protocol import ZoneClassifier

ZONES_TASK: "Task[ZoneClassifier]" = Task(
    "zones",
    {
        "light": Method("training.train_light", "methods.light", "train"),
        "tfidf": Method("training.train_tfidf", "methods.tfidf"),
        "roberta": Method("methods.roberta", "methods.roberta", "train"),
        "hierarchical": Method("methods.hierarchical", "methods.hierarchical", "train"),
        "transformer": Method("methods.transformer", "methods.transformer", "train"),
    },
)
