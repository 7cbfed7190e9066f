"""What can go wrong with a file. Each error carries the exit code that the command gives for it."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)


class RubricatorError(Exception):
    """A problem with one file. Its text is one line: the file's name, then the cause."""

    exit_code = 1

    def __init__(self, name: str, cause: str) -> None:
        super().__init__(name, cause)
        self.name = name
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.name}: {self.cause}"

    @staticmethod
    def wrapping(error: Exception, name: str) -> "RubricatorError":
        """The error itself if it is one of ours. Any other is our fault, and still gets one line."""
        if isinstance(error, RubricatorError):
            return error
        if is_disk_full(error):
            return FileAccessError(name, first_line(error))
        if isinstance(error, MemoryError):
            return RubricatorError(name, "ran out of memory")
        return RubricatorError(name, f"unexpected failure, {type(error).__name__}: {error}")


class FileAccessError(RubricatorError):
    """The file is missing, or cannot be read or written."""

    exit_code = 3


class InvalidFileError(RubricatorError):
    """The file is empty, damaged or of another kind."""

    exit_code = 4


class PasswordError(RubricatorError):
    """The PDF needs a password, and none or a wrong one was given."""

    exit_code = 5


class MissingExtraError(RubricatorError):
    """A library is needed that only one of the package's extras installs."""

    exit_code = 8


@contextmanager
def needing_extra(extra: str, name: str) -> Iterator[None]:
    """Goes around imports. `name` is the file or feature that needs them."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(name, f"needs {error.name}; install Rubricator's [{extra}] extra") from None


def is_disk_full(error: BaseException) -> bool:
    """A used-up quota counts too. Some libraries raise an error of their own, with the system's words or behind it."""
    if isinstance(error, OSError) and error.errno:
        return error.errno in _NO_ROOM
    if getattr(error, "sqlite_errorname", None) == "SQLITE_FULL":
        return True
    behind = error.__cause__ or error.__context__
    return any(os.strerror(code) in str(error) for code in _NO_ROOM) or bool(behind and is_disk_full(behind))


def first_line(error: Exception) -> str:
    """Another library's error, cut to fit one of ours."""
    reason = getattr(error, "strerror", None)
    if is_disk_full(error):
        return f"the disk is full ({reason})" if reason else "the disk is full"
    text = reason or str(error).strip() or type(error).__name__
    return text.splitlines()[0]


class PageWarning(UserWarning):
    """Some pages gave no usable text. `Page.problem` says which, and why."""
