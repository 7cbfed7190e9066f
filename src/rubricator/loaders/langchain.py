"""A LangChain document loader."""

from collections.abc import Iterator, Sequence
from typing import Any

from rubricator.document import Zone
from rubricator.errors import needing_extra
from rubricator.loaders.flat_chunks import Chunker, File, Record

with needing_extra("langchain", "RubricatorLoader"):
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document


class RubricatorLoader(BaseLoader):
    """A document for each chunk of one file or several. `parse_options` go to `rubricator.parse`."""

    def __init__(
        self,
        file_path: File | Sequence[File],
        *,
        chunk_size: int | None = None,
        tokenizer: str | None = None,
        zones: Sequence[Zone] = (),
        **parse_options: Any,
    ) -> None:
        self.file_path = file_path
        self._chunker = Chunker(chunk_size, tokenizer, zones, parse_options)

    def lazy_load(self) -> Iterator[Document]:
        for record in self._chunker.records(self.file_path, as_embedded=_with_header):
            content = _with_header(record)
            yield Document(
                content if self._chunker.fits(content) else record.text, id=record.id, metadata=record.metadata
            )


def _with_header(record: Record) -> str:
    """LangChain embeds no metadata, and a table's rows mean little without its header."""
    header = record.metadata.get("table_header")
    return f"{header}\n{record.text}" if header else record.text
