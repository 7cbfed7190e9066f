"""Where a file or folder is: on this machine, behind an fsspec URL, or on standard input."""

import inspect
import os
import re
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit

from rubricator.errors import FileAccessError, first_line
from rubricator.files import read_file, write_file

# What the stores call the facts that change with a file's content.
_VERSION_KEYS = ("ETag", "etag", "generation", "CRC", "LastModified", "last_modified", "mtime", "modify", "created")
_SECRETS = re.compile(r"(?<=://)[^/]*@|\?(?:(?!::)\S)*")
_CACHE = re.compile(r"^(?:simple|file|block)cache::")
# A store's keys may have parts that a path would tidy away. Locations spell them so.
_ODD_PARTS = {"": "%", ".": "%2E", "..": "%2E%2E"}


class Facts(NamedTuple):
    """`version` changes when the content does. It is empty where the store cannot tell."""

    is_folder: bool
    size: int
    version: str


@dataclass(frozen=True, slots=True)
class Local:
    path: Path

    def __str__(self) -> str:
        return str(self.path)

    def __truediv__(self, name: str) -> "Local":
        return Local(self.path / name)

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def parent(self) -> "Local":
        return Local(self.path.parent)

    def location(self) -> PurePosixPath:
        """The same however the place was spelled."""
        return PurePosixPath("/", os.path.realpath(self.path).replace(os.sep, "/"))

    def facts(self) -> Facts | None:
        """None where nothing is there."""
        try:
            found = self.path.stat()
        except OSError:
            return None
        version = f"{found.st_ino} {found.st_mtime_ns} {found.st_ctime_ns}" if stat.S_ISREG(found.st_mode) else ""
        return Facts(stat.S_ISDIR(found.st_mode), found.st_size, version)

    def read(self) -> bytes:
        return read_file(self.path)

    def read_if_there(self) -> bytes | None:
        """None only where surely nothing is there."""
        with explaining(self, "read"):
            try:
                self.path.lstat()
            except (FileNotFoundError, NotADirectoryError):
                return None
            if not self.path.is_file():  # To open a pipe would wait for ever.
                raise OSError("not a regular file")
            return self.path.read_bytes()

    def write(self, content: bytes) -> None:
        write_file(self.path, content)

    def remove(self) -> None:
        with explaining(self, "remove"):
            self.path.unlink(missing_ok=True)


@dataclass(frozen=True, slots=True)
class Remote:
    """`url` is what the user gave, and `root` its path in the store. `path` is this place's."""

    url: str
    root: str
    path: str
    # A cluster's workers outlive a run, and must not serve the next from an archive that they still have open.
    run: bytes

    def __str__(self) -> str:
        before, after = self._around_path()
        return f"{before}{self._tail(self.path)}{after}"

    def __truediv__(self, name: str) -> "Remote":
        if self.is_web:
            return replace(self, path=f"{self.path.rstrip('/')}/{quote(name)}")
        return replace(self, path=f"{self.path}/{name}" if self.path.strip("/") else self.path + name)

    @property
    def name(self) -> str:
        return self._tail(self.path).rpartition("/")[2]

    @property
    def parent(self) -> "Remote":
        return replace(self, path=self.path.partition("?" if self.is_web else "\0")[0].rstrip("/").rpartition("/")[0])

    def location(self) -> PurePosixPath:
        store = "".join(self._around_path()).replace("/", "")
        if self.is_web or not self.path.startswith(self.root) or self.path == self.root:
            return PurePosixPath("/", store, self._tail(self.path))
        below = self.path.removeprefix(self.root).removeprefix("/").split("/")
        return PurePosixPath("/", store, self._tail(self.root), *(_ODD_PARTS.get(part, part) for part in below))

    def at(self, location: PurePosixPath) -> "Remote | None":
        """The place with that location, if it is in this store. A web server's "not found" proves too little."""
        if self.is_web or location.parts[:2] != self.location().parts[:2]:
            return None
        spelled = {written: part for part, written in _ODD_PARTS.items()}
        path = "/".join(spelled.get(part, part) for part in location.parts[2:])
        return replace(self, path=f"/{path}" if self.path.startswith("/") else path)

    def facts(self) -> Facts | None:
        with explaining(self, "read"), suppress(FileNotFoundError):
            # A web server has no folders, but lists files on a page whose address ends in a slash.
            if self.is_web and self.path.endswith("/"):
                return Facts(True, 0, "")
            found = self.store.info(self.path)
            version = " ".join(str(found[key]) for key in _VERSION_KEYS if found.get(key))
            size = found.get("size") or 0
            return Facts(found["type"] == "directory" or self._means_prefix(size), size, version)
        return None

    def _means_prefix(self, size: int) -> bool:
        """Whether the user means the folder beside an object of the same name: by a final slash, or as it is empty."""
        if self.path != self.root or (size and not self.url.endswith("/")) or not self.is_object_store:
            return False
        found = self.store.ls(self.path, detail=False)
        self.store.invalidate_cache()
        return any(key.startswith(f"{self.path}/") for key in found)

    def read(self) -> bytes:
        with explaining(self, "read"):
            return bytes(self.store.cat_file(self.path))

    def read_if_there(self) -> bytes | None:
        """None only where the store says that nothing is there."""
        with explaining(self, "read"), suppress(FileNotFoundError):
            return bytes(self.store.cat_file(self.path))
        return None

    def write(self, content: bytes) -> None:
        """The file appears whole or not at all. An object store sees to that itself."""
        from fsspec import AbstractFileSystem

        with explaining(self, "write"):
            store = self.store
            if not store.async_impl:
                store.makedirs(self.parent.path, exist_ok=True)
            # Where a store cannot rename, `mv` only copies, and takes a name such as "[2020]" for a pattern.
            if store.async_impl or type(store).mv is AbstractFileSystem.mv:
                store.pipe_file(self.path, content)
                return
            partial = (self.parent / f".{os.urandom(6).hex()}.partial").path
            try:
                store.pipe_file(partial, content)
                store.mv(partial, self.path)
            except BaseException:
                with suppress(Exception):
                    store.rm_file(partial)
                raise

    def remove(self) -> None:
        with explaining(self, "remove"):
            self.store.rm_file(self.path)

    @property
    def store(self) -> Any:
        return _connect(self.url, self.run, threading.get_ident())[0]

    @property
    def is_web(self) -> bool:
        return self.root.startswith(("http://", "https://"))

    @property
    def is_object_store(self) -> bool:
        """Such a store, as S3, has only keys, and finds them by any prefix."""
        return "prefix" in inspect.signature(self.store.find).parameters

    @property
    def query(self) -> str:
        return urlsplit(self.path).query if self.is_web else ""

    def _tail(self, path: str) -> str:
        return (unquote(urlsplit(path).path) if self.is_web else path).strip("/")

    def _around_path(self) -> tuple[str, str]:
        """The URL before and after its path, without passwords and tokens."""
        if self.is_web:
            return without_secrets("{}://{}/".format(*urlsplit(self.root))), ""
        first, link, rest = without_secrets(self.url).partition("::")
        if "://" not in first:  # A cache in front of the store.
            first, link, rest = rest.partition("::")
        before = first.rstrip("/").removesuffix(self._tail(self.root)) if self._tail(self.root) else first
        return before if before.endswith("/") else f"{before}/", link + rest


class Piped:
    """Standard input."""

    name = "stdin"

    def __str__(self) -> str:
        return "<stdin>"

    def read(self) -> bytes:
        return sys.stdin.buffer.read()


Place = Local | Remote


def place(text: str) -> Place:
    if not text:  # As from an unset shell variable. It must not stand for the working folder.
        raise FileAccessError("''", "a file or folder's name is empty")
    if "://" not in text:
        return Local(Path(text))
    run = os.urandom(8)
    with explaining(text, "open"):
        _, root = _connect(text, run, threading.get_ident())
    if text.startswith(("file://", "local://")):
        return Local(Path(root))
    if "://" not in root:  # Only in a web address does a final slash mean something.
        root = root.rstrip("/") or root
    return Remote(text, root, root, run)


def output_place(text: str) -> Place:
    """Without a cache in front, whose old copy of an output would hide a correction."""
    return place(_CACHE.sub("", text) if "://" in text else text)


def place_or_pipe(text: str) -> Place | Piped:
    return Piped() if text == "-" else place(text)


def is_folder(given: Place | Piped) -> bool:
    facts = None if isinstance(given, Piped) else given.facts()
    return bool(facts and facts.is_folder)


def may_be_another(location: PurePosixPath, source: Place | Piped) -> bool:
    """Whether a file other than `source` may be at that location. No store but the source's own is asked."""
    if re.match(r"/[^/:]{2,}:", str(location)):  # It starts with a protocol, and not with a drive.
        there = source.at(location) if isinstance(source, Remote) else None
        try:
            return not there or bool(there.facts())
        except FileAccessError:
            return True
    path = Path(str(location).removeprefix("/") if os.name == "nt" and location.parts[1].endswith(":") else location)
    try:
        return not path.samefile(source.path) if isinstance(source, Local) else bool(path.stat())
    except (FileNotFoundError, NotADirectoryError):
        return False
    except OSError:
        return True


def without_secrets(text: str) -> str:
    return _SECRETS.sub("", text)


@lru_cache(maxsize=1024)
def _connect(url: str, run: bytes, thread: int) -> tuple[Any, str]:
    """One connection a thread, as FTP and archives need."""
    from fsspec import url_to_fs

    store, root = url_to_fs(url)
    return store, root


@contextmanager
def explaining(name: object, action: str) -> Iterator[None]:
    """Each store has errors of its own."""
    try:
        yield
    except Exception as error:
        missing = isinstance(error, FileNotFoundError) and not error.__cause__
        cause = "no such file or directory" if missing else without_secrets(first_line(_origin(error)))
        shown = without_secrets(name) if isinstance(name, str) else str(name)
        raise FileAccessError(shown, f"cannot {action}: {cause[:1].lower()}{cause[1:]}") from None


def _origin(error: Exception) -> Exception:
    """fsspec reports any failed web request as a missing file."""
    return error.__cause__ if isinstance(error, FileNotFoundError) and isinstance(error.__cause__, Exception) else error
