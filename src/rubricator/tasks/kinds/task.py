"""The methods of `--task kinds`."""

from typing import TYPE_CHECKING

from rubricator.trained import Method, Task

if TYPE_CHECKING:
    from rubricator.tasks.kinds.protocol import KindsModel

KINDS_TASK: "Task[KindsModel]" = Task("kinds", {"nearest": Method("training.train_nearest", "methods.nearest")})
