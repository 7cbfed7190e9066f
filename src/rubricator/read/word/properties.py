"""A .docx's metadata."""

import io
import zipfile

from lxml import etree

from rubricator.document import Metadata
from rubricator.read.metadata import metadata_of

_PARTS = ("docProps/core.xml", "docProps/app.xml")
_LARGEST_PART = 1_000_000
# Word's "creator" is the author.
_TAGS = ("title", "creator", "subject", "keywords", "Application")


def read_properties(data: bytes) -> Metadata | None:
    """Of a package that has been converted, and so is sound."""
    parser = etree.XMLParser(resolve_entities=False, huge_tree=True)
    with zipfile.ZipFile(io.BytesIO(data)) as package:
        parts = [part for part in package.infolist() if part.filename in _PARTS and part.file_size <= _LARGEST_PART]
        contents = [package.open(part).read(_LARGEST_PART) for part in parts]
    roots = [etree.fromstring(content, parser) for content in contents if content.strip()]

    def stated(tag: str) -> str:
        return next(filter(None, (root.findtext(f"{{*}}{tag}") for root in roots)), "")

    return metadata_of([*map(stated, _TAGS), ""], stated("created"), stated("modified"))
