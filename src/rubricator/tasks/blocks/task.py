"""The methods of `--task blocks`."""

from typing import TYPE_CHECKING

from rubricator.trained import Method, Task

if TYPE_CHECKING:
    from rubricator.tasks.blocks.protocol import BlockDetector

BLOCKS_TASK: "Task[BlockDetector]" = Task(
    "blocks",
    {
        **dict.fromkeys(
            ("yolo-small", "yolo-medium", "yolo-large"), Method("training.train_yolo", "methods.yolo", "train")
        ),
        "retinanet": Method("training.train_retinanet", "methods.retinanet", "train"),
        "contours": Method("training.train_contours", "methods.contours", "train"),
        "proposals": Method("training.train_proposals", "methods.proposals", "train"),
    },
    untrained={"smoothing": "methods.smoothing"},
    runs_with="scan",
)
