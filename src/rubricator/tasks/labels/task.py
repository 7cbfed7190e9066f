"""The methods of `--task labels`."""

from typing import TYPE_CHECKING

from rubricator.trained import Method, Task

if TYPE_CHECKING:
    from rubricator.tasks.labels.protocol import Labeller

LABELS_TASK: "Task[Labeller]" = Task(
    "labels",
    {
        "boosted": Method("training.train_boosted", "methods.boosted"),
        "bayes": Method("training.train_bayes", "methods.bayes"),
        "rules": Method("training.train_rules", "methods.learned_rules"),
    },
)
