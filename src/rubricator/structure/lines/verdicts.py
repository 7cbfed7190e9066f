"""What the line network says of each content line."""

# Compiled with Cython.

from typing import final

import numpy as np

from rubricator.c_types import FloatBuffer
from rubricator.document import FURNITURE, ROLES, Role
from rubricator.networks.network import Matrix, sigmoid, softmax

# The network scores these, then the start of a block, then a run-in heading. Its "page_footer" stands for any
# furniture that the furniture network let through.
CLASSES: tuple[Role, ...] = (*(role for role in ROLES if role not in {*FURNITURE, "code"}), "page_footer")
HEADING, PARAGRAPH, LIST_ITEM, TABLE, STRAY = map(
    CLASSES.index, ("heading", "paragraph", "list_item", "table", "page_footer")
)
FOOTNOTE, TITLE = CLASSES.index("footnote"), CLASSES.index("title")


@final
class Verdicts:
    """By a line's position: its chance of each of the `CLASSES`, of starting a block, and of a run-in heading."""

    roles: Matrix
    starts: FloatBuffer
    run_in: FloatBuffer
    _chances: FloatBuffer  # the same memory as `roles`
    _class_count: int

    def __init__(self, scores: Matrix) -> None:
        self.roles = np.ascontiguousarray(softmax(scores[:, :-2]))
        self.starts, self.run_in = sigmoid(scores[:, -2]), sigmoid(scores[:, -1])
        self._chances, self._class_count = self.roles.reshape(-1), len(CLASSES)

    def chance(self, position: int, role: int) -> float:
        return float(self._chances[position * self._class_count + role])

    def set_chance(self, position: int, role: int, chance: float) -> None:
        self._chances[position * self._class_count + role] = chance

    def move_chance(self, position: int, wrong: int, right: int) -> None:
        self.set_chance(position, right, self.chance(position, right) + self.chance(position, wrong))
        self.set_chance(position, wrong, 0.0)
