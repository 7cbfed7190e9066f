"""A LlamaIndex reader."""

from collections.abc import Iterator, Sequence
from typing import Any

from fsspec import AbstractFileSystem

from rubricator.document import Zone
from rubricator.errors import needing_extra
from rubricator.export.measures import Measure, load_measure
from rubricator.export.settings import CHUNK_TOKENS
from rubricator.loaders.flat_chunks import Chunker, File, Record

with needing_extra("llamaindex", "RubricatorReader"):
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import Document, MetadataMode

# LlamaIndex puts metadata in front of the text that it embeds or gives to a model. The rest would be noise there.
_CONTEXT = ("heading_path", "citation", "lead_in", "table_header")
# Its directory reader adds these, and hides them only afterwards.
_FILE_FACTS = ("file_name", "file_type", "file_size", "creation_date", "last_modified_date", "last_accessed_date")


class RubricatorReader(BaseReader):
    """A document for each chunk. `parse_options` go to `rubricator.parse`."""

    def __init__(
        self,
        *,
        chunk_size: int | None = None,
        tokenizer: str | None = None,
        zones: Sequence[Zone] = (),
        **parse_options: Any,
    ) -> None:
        self._chunker = Chunker(chunk_size, tokenizer, zones, parse_options)

    def lazy_load_data(
        self,
        file: File | Sequence[File],
        extra_info: dict[str, Any] | None = None,
        fs: AbstractFileSystem | None = None,
    ) -> Iterator[Document]:
        """`fs` is the file system that holds the files, if it is not this machine's."""

        def as_embedded(record: Record) -> str:
            return _document(record, extra_info).get_content(MetadataMode.EMBED)

        # A limit in tokens is a model's window, and the model would cut off the end of the text without a word.
        tokenizer = self._chunker.tokenizer
        for record in self._chunker.records(file, fs, as_embedded if tokenizer else None):
            document = _document(record, extra_info)
            if tokenizer:
                _drop_context(document, load_measure(tokenizer), self._chunker.chunk_size or CHUNK_TOKENS)
            yield document


def _document(record: Record, extra_info: dict[str, Any] | None) -> Document:
    unshown = [key for key in record.metadata if key not in _CONTEXT]
    unshown += [key for key in extra_info or () if key in _FILE_FACTS]
    return Document(
        id_=record.id,
        text=record.text,
        metadata={**record.metadata, **(extra_info or {})},
        excluded_embed_metadata_keys=unshown,
        excluded_llm_metadata_keys=list(unshown),
    )


def _drop_context(document: Document, measure: Measure, size: int) -> None:
    """Where the context is too long for the room that a chunk leaves, its longest parts are not embedded."""
    unshown = document.excluded_embed_metadata_keys
    shown = sorted(
        (key for key in document.metadata if key not in unshown), key=lambda key: len(str(document.metadata[key]))
    )
    while shown and measure.count(document.get_content(MetadataMode.EMBED)) > size:
        unshown.append(shown.pop())
