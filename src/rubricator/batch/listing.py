"""What a folder holds: on this machine, in a store, or on a web page that lists files."""

import os
import posixpath
import stat
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

from rubricator.batch.places import Local, Place, Remote, explaining, without_secrets

Kind = Literal["file", "folder", "a broken link", "a special file", "outside the folder", "another query"]


class Entry(NamedTuple):
    """`url` is that of a web page's link, which the name alone may not give."""

    name: str
    kind: Kind
    url: str = ""

    def place_in(self, folder: Place) -> Place:
        return replace(folder, path=self.url) if isinstance(folder, Remote) and self.url else folder / self.name

    def describe_in(self, folder: Place) -> str:
        """For messages, and so without credentials."""
        return without_secrets(self.url) if self.url else str(folder / self.name)


def list_folder(folder: Place) -> list[Entry]:
    """In a store, a file and a folder can have the same name, and a folder's name can be empty."""
    with explaining(folder, "list"):
        if isinstance(folder, Local):
            with os.scandir(folder.path) as found:
                return sorted(Entry(entry.name, _kind_of(entry)) for entry in found)
        return sorted(set(_on_web_page(folder) if folder.is_web else _in_store(folder)))


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    if not entry.is_symlink():  # The listing itself has the answer.
        return "folder" if entry.is_dir() else "file" if entry.is_file() else "a special file"
    try:
        mode = Path(entry).stat().st_mode
    except OSError:
        return "a broken link"
    return "folder" if stat.S_ISDIR(mode) else "file" if stat.S_ISREG(mode) else "a special file"


def _in_store(folder: Remote) -> Iterator[Entry]:
    prefix = f"{folder.path}/".lstrip("/")
    for found in _keys_below(folder):
        key = found["name"].lstrip("/")
        if not key.startswith(prefix):  # A listing may hold the folder itself.
            continue
        name, deeper, _ = key.removeprefix(prefix).partition("/")
        if name or deeper:
            yield Entry(name, "folder" if deeper or found["type"] == "directory" else "file")
        elif found["type"] == "directory" and folder.is_object_store:  # It stands for the keys "folder//...".
            yield Entry("", "folder")


def _keys_below(folder: Remote) -> list[dict[str, Any]]:
    """At least the folder's own. `ls` tidies slashes away, and so misses the keys that have two in a row."""
    from fsspec.archive import AbstractArchiveFileSystem

    store = folder.store
    base, doubled, rest = f"{folder.path}/".partition("//")
    if doubled and folder.is_object_store:
        found = store.find(base, prefix=f"/{rest}", detail=True).values()
    elif isinstance(store, AbstractArchiveFileSystem):
        store.info(folder.path)  # This reads the archive's index.
        found = store.dir_cache.values()
    else:
        found = store.ls(folder.path, detail=True)
    store.invalidate_cache()
    return list(found)


def _on_web_page(folder: Remote) -> Iterator[Entry]:
    page = urlsplit(folder.path)
    here = _plain_path(page.path).rstrip("/") + "/"
    inside: dict[Entry, list[str]] = {}
    for url in _links(folder.store.cat_file(folder.path), folder.path):
        link = urlsplit(url)
        path, is_folder = _plain_path(link.path), link.path.endswith("/")
        is_this_server = link.netloc.rpartition("@")[2].lower() == page.netloc.rpartition("@")[2].lower()
        if not is_this_server or not f"{path}/".startswith(here):
            yield Entry(path, "outside the folder", url)
        elif name := f"{path}/".removeprefix(here).strip("/"):
            # The page's own scheme and credentials hold for its links.
            url = link._replace(scheme=page.scheme, netloc=page.netloc, fragment="").geturl()
            inside.setdefault(Entry(name, "folder" if is_folder else "file"), []).append(url)
    for entry, urls in inside.items():
        if any(Entry(above, "folder") in inside for above in _folders_above(entry.name)):
            continue  # That folder's own page lists it.
        first, *others = sorted(set(urls), key=lambda url: (urlsplit(url).query, url))
        yield entry._replace(url=first)
        if urlsplit(first).query:  # Then it may be the query that chooses the document.
            yield from (Entry(entry.name, "another query", url) for url in others)


def _folders_above(name: str) -> Iterator[str]:
    while name := posixpath.dirname(name):
        yield name


def _plain_path(path: str) -> str:
    return posixpath.normpath("/" + unquote(path, errors="backslashreplace").lstrip("/"))


def _links(page: bytes, address: str) -> Iterator[str]:
    from lxml import etree

    try:
        page.decode()
        encoding = "utf-8"
    except UnicodeDecodeError:  # lxml then goes by what the page declares.
        encoding = None
    root = etree.fromstring(page or b" ", etree.HTMLParser(encoding=encoding, huge_tree=True))
    if root is None:
        return
    base = urljoin(address, next((element.get("href", "") for element in root.iter("base")), ""))
    for anchor in root.iter("a"):
        try:
            url = urljoin(base, anchor.get("href", "").strip())
        except ValueError:  # A link that is no address leads to no file.
            continue
        if url.startswith(("http://", "https://")):
            yield url
