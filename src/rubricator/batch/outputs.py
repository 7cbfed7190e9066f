"""One output and its record: whether it is done, and storing it without replacing anyone's work."""

import hashlib
import posixpath
import re
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from rubricator.batch.places import Piped, Place, Remote, may_be_another
from rubricator.batch.records import Record, digest, path_to, read_record, write_record
from rubricator.errors import FileAccessError

_CHANGED = "which has changed since it was written"
_FROM_JSON = "which was made from its stored JSON"


def sha256_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


_EMPTY = sha256_of(b"")


class KeptFileError(FileAccessError):
    """The file in the output's place may be someone's work."""


@dataclass(frozen=True)
class Output:
    """`earlier` is the record that an earlier run left, and `owner` another input that it names, if that may exist."""

    source: Place | Piped
    target: Place
    recipe: str
    force: bool
    earlier: Record | None
    owner: str | None

    @classmethod
    def look_up(cls, source: Place | Piped, target: Place, recipe: str, force: bool) -> "Output":
        """`recipe` is the conversion's digest. With `force`, nothing counts as done and anything is replaced."""
        try:
            earlier = read_record(target)
        except FileAccessError:
            if not force:
                raise
            earlier = None
        owner = _other_input(earlier, source, target) if earlier and not force else None
        return cls(source, target, recipe, force, earlier, owner)

    def finished(self) -> Record | None:
        """The earlier record, if the output needs no work as long as the input is the one that it describes."""
        if self.force or not self.earlier or self.earlier.recipe != digest(self.recipe, self.source.name):
            return None
        if not self.earlier.final:  # Another try could give more text, but not at the cost of a correction.
            return self.earlier if self.is_corrected() else None
        # A power cut can leave a new file empty.
        facts = self.target.facts()
        if not facts or not (facts.size or _EMPTY in self.earlier.outputs):
            return None
        beside = ((self.target.parent / name).facts() for name in self.earlier.companions)
        return self.earlier if all(one and one.size for one in beside) or self.is_corrected() else None

    def is_corrected(self) -> bool:
        return bool(self.earlier and self._found() not in (None, _EMPTY, *self.earlier.outputs))

    def describe_correction(self) -> str:
        return f"{self.source}: already done; kept {self.target}, {_CHANGED}"

    def is_done_from_json(self, sha256: str) -> bool:
        """Whether the same conversion made it from this input's stored JSON, whose corrections a new parse lacks."""
        if self.force or not self.earlier or self.earlier.original != sha256:
            return False
        recipe = digest(self.recipe, posixpath.basename(self.earlier.source))
        return self.earlier.recipe == recipe and self._found() not in (None, _EMPTY)

    def describe_done_from_json(self) -> str:
        return f"{self.source}: already done; kept {self.target}, {_FROM_JSON}"

    def record_of(self, version: str, sha256: str, outputs: tuple[str, ...], final: bool, original: str = "") -> Record:
        """`version` and `sha256` describe the input. An exact copy of the owner does not take the output from it."""
        if self.earlier and self.owner and self.earlier.sha256 == sha256:
            source, query = self.earlier.source, self.earlier.query
        else:
            source = "" if isinstance(self.source, Piped) else path_to(self.source, self.target)
            query = _query_mark(self.source)
        return Record(source, query, digest(self.recipe, self.source.name), version, sha256, outputs, final, original)

    def store(self, record: Record, content: bytes | None) -> None:
        """Without content, only the record is new. Raises `KeptFileError` where a file must be kept."""
        if content is None:
            write_record(self.target, record)
        elif self.force:
            self._announce(record)
            self.target.write(content)
            write_record(self.target, record)
        elif (found := self._found()) not in record.outputs:
            self._replace(found, record, content)
        elif not self._is_anothers(record):  # The very same bytes are there, whoever wrote them.
            write_record(self.target, record)

    def check(self, record: Record) -> None:
        """Raises the `KeptFileError` that `store` would."""
        if not self.force and (found := self._found()) is not None and found not in record.outputs:
            self._check_replaceable(found, record)

    def _replace(self, found: str | None, record: Record, content: bytes) -> None:
        """In an order such that, wherever it is cut short, the record knows the file that is there."""
        if found is None:
            write_record(self.target, record)
        else:
            self._check_replaceable(found, record)
            self._announce(record)
        # A store can take long over the record, so look once more just before the write.
        if self._found() not in (found, *record.outputs):
            with suppress(FileAccessError):
                write_record(self.target, self.earlier or Record())
            raise self._kept("which has just changed")
        self.target.write(content)
        if found is not None:
            write_record(self.target, record)

    def _announce(self, record: Record) -> None:
        """While an output is replaced, both its old and its new content are ours, and neither counts as done."""
        outputs = {*(self.earlier.outputs if self.earlier else ()), *record.outputs}
        write_record(self.target, replace(record, recipe="", outputs=tuple(sorted(outputs))))

    def _check_replaceable(self, found: str, record: Record) -> None:
        if not self.earlier:
            raise self._kept("which Rubricator has no record of writing")
        if found == _EMPTY:
            return
        if not self.earlier.outputs:
            raise self._kept("whose record is too old or damaged to tell whether it was corrected")
        if found not in self.earlier.outputs:
            raise self._kept(_CHANGED)
        if self.earlier.original == record.sha256:
            raise self._kept(_FROM_JSON)
        # Stored JSON stands for the file that it was parsed from.
        if self._is_anothers(record) and record.original != self.earlier.sha256:
            raise self._kept(f"which is the output of {self.owner}")

    def _is_anothers(self, record: Record) -> bool:
        return bool(self.earlier and self.owner and self.earlier.sha256 != record.sha256)

    def _found(self) -> str | None:
        """The hash of the file that is there now."""
        content = self.target.read_if_there()
        return None if content is None else sha256_of(content)

    def _kept(self, why: str) -> KeptFileError:
        advice = "move it away, choose another --out, or replace it with --force"
        return KeptFileError(str(self.source), f"kept {self.target}, {why}; {advice}")


def _other_input(record: Record, source: Place | Piped, target: Place) -> str | None:
    if not record.source:
        return None
    if not isinstance(source, Piped) and record.source == path_to(source, target):
        return None if record.query == _query_mark(source) else "this address with another query"
    location = record.source_location(target)
    shown = re.sub(r"^/(\w{2,}:)/?", r"\1//", str(location))  # "/s3:/bucket" as the user knows it
    return shown if may_be_another(location, source) else None


def _query_mark(source: Place | Piped) -> str:
    """It tells `?id=1` from `?id=2`, and is too short to confirm a guess at a token."""
    return digest(source.query)[:4] if isinstance(source, Remote) and source.query else ""
