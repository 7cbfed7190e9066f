"""Why a request or a job fails, in the form that the API reports."""

import sqlite3
from typing import Literal

from msgspec import Struct

from rubricator.errors import FileAccessError, MissingExtraError, PasswordError, RubricatorError, first_line
from rubricator.workers.limits import StoppedError

Code = Literal[
    "invalid_request",
    "unauthorized",
    "forbidden",
    "not_found",
    "conflict",
    "too_large",
    "bad_file",
    "password",
    "missing_extra",
    "stopped",
    "busy",
    "storage",
]
_STATUS: dict[Code, int] = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "conflict": 409,
    "too_large": 413,
    "busy": 429,
    "storage": 507,
}
_CODES: dict[type[RubricatorError], Code] = {
    PasswordError: "password",
    MissingExtraError: "missing_extra",
    StoppedError: "stopped",
    FileAccessError: "storage",
}


class Problem(Struct, frozen=True):
    """`detail` is one line for a person, and `code` is for a program."""

    code: Code
    detail: str


class RefusalError(Exception):
    def __init__(self, code: Code, detail: str) -> None:
        super().__init__(code, detail)
        self.problem = Problem(code, detail.encode(errors="replace").decode())
        self.status = _STATUS.get(code, 422)

    @staticmethod
    def unauthorized() -> "RefusalError":
        how = "as the header Authorization: Bearer TOKEN; unless it was given one, it printed one when it started"
        return RefusalError("unauthorized", f"send the service's token, {how}")

    @staticmethod
    def busy(most_waiting: int) -> "RefusalError":
        return RefusalError("busy", f"the queue is full, at its limit of {most_waiting}; try again")

    @staticmethod
    def of(error: Exception, name: str) -> "RefusalError":
        """For whatever the work on the file `name` raised. Its path in the store is nobody's business."""
        if isinstance(error, RefusalError):
            return error
        if isinstance(error, sqlite3.OperationalError):
            return RefusalError("storage", f"the store failed: {first_line(error)}")
        failure = RubricatorError.wrapping(error, name)
        return RefusalError(_CODES.get(type(failure), "bad_file"), f"{name}: {failure.cause}")
