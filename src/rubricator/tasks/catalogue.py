"""All tasks, for callers that learn a task's name from the user or from a model's folder."""

import os

from rubricator.tasks.blocks.task import BLOCKS_TASK
from rubricator.tasks.kinds.task import KINDS_TASK
from rubricator.tasks.labels.task import LABELS_TASK
from rubricator.tasks.titles.task import TITLES_TASK
from rubricator.tasks.zones.task import ZONES_TASK
from rubricator.trained import Task, model_manifest

TASKS: dict[str, Task[object]] = {
    task.name: task for task in (LABELS_TASK, TITLES_TASK, ZONES_TASK, BLOCKS_TASK, KINDS_TASK)
}
UNTRAINED = [f"{name}={method}" for name, task in TASKS.items() for method in task.untrained]


def task_of(folder: str | os.PathLike[str]) -> Task[object]:
    """Raises unless this release knows the model's task and method."""
    task = TASKS[model_manifest(folder).task]
    task.check(folder)
    return task


def load_model(folder: str | os.PathLike[str]) -> object:
    return task_of(folder).load(folder)
