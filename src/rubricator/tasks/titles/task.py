"""The methods of `--task titles`."""

from typing import TYPE_CHECKING

from rubricator.trained import Method, Task

if TYPE_CHECKING:
    from rubricator.tasks.titles.protocol import TitleClassifier

TITLES_TASK: "Task[TitleClassifier]" = Task(
    "titles",
    {
        "boosted": Method("training.train_boosted", "methods.boosted"),
        **dict.fromkeys(
            ("decision-tree", "extra-trees", "gradient-boosting", "deep-boosting"),
            Method("training.train_fintoc", "methods.fintoc_trees"),
        ),
    },
    untrained={"rules": "methods.seven_rules"},
)
