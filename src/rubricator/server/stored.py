"""A stored document at one revision: small enough to hand to a worker, which reads the files itself."""

import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, NamedTuple

import msgspec

from rubricator.document import SCHEMA_VERSION, Document
from rubricator.errors import FileAccessError, first_line
from rubricator.files import read_file
from rubricator.options import Options
from rubricator.server.review.state import Review, Step, after_steps

# The file as it came, the PDF that a Word file became, and the parser's first reading.
SOURCE, CONVERTED, PARSED = "source", "converted.pdf", "parsed.json"
# What stands in for a PDF's password; see protected.py.
DECRYPTED, KEY = "decrypted.pdf", "key"


class Facts(NamedTuple):
    """What the list of documents shows of one."""

    pages: int
    labels: list[str]
    warning: str | None

    @staticmethod
    def of(document: Document) -> "Facts":
        labels = sorted({label for block in document.blocks for label in block.labels})
        return Facts(len(document.pages), labels, document.describe_problems())


class Upload(NamedTuple):
    """What came with a file, and is kept with it. A password is not."""

    name: str
    contract: bool | None

    def options(self, usual: Options) -> Options:
        return usual if self.contract is None else replace(usual, contract=self.contract)


@dataclass(frozen=True)
class Stored:
    folder: Path
    upload: Upload
    revision: int = 0
    steps: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        return self.upload.name

    @property
    def is_protected(self) -> bool:
        return (self.folder / DECRYPTED).exists()

    def parsed(self) -> Document:
        document = msgspec.json.decode(read_file(self.folder / PARSED), type=Document)
        # An earlier release may have stored it, and a correction can give it what only this version has.
        return msgspec.structs.replace(document, schema_version=SCHEMA_VERSION)

    def review(self) -> Review:
        return after_steps(Review.of(self.parsed()), map(msgspec.json.Decoder(Step).decode, self.steps))

    def write(self, file: str, content: IO[bytes]) -> None:
        """It appears whole or not at all, for its owner only, and is on the disk before any row says so."""
        partial = self.folder / f"{file}.partial"
        try:
            if file == SOURCE:
                self.folder.mkdir(0o700)
                _sync_folder(self.folder.parent)
            try:
                partial.touch(0o600)
                with partial.open("wb") as target:
                    shutil.copyfileobj(content, target)
                    target.flush()
                    os.fsync(target.fileno())
                partial.replace(self.folder / file)
            finally:
                partial.unlink(missing_ok=True)
            _sync_folder(self.folder)
        except OSError as error:
            raise FileAccessError(self.name, f"cannot store it: {first_line(error).lower()}") from None


def _sync_folder(folder: Path) -> None:
    """So that a file's name outlasts a power cut too. Windows and some network disks cannot do it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
