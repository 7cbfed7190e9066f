"""Passages for search and language models: under a size limit, along the tree, each with its context."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby

import msgspec

from rubricator.document import FURNITURE, Block, Document, Region, Zone
from rubricator.document.boxes import enclosing
from rubricator.export.controls import escaped
from rubricator.export.measures import load_measure
from rubricator.export.portions import parts_of
from rubricator.export.sentences import sentence_starts
from rubricator.export.settings import CHUNK_CHARACTERS, CHUNK_TOKENS, SMALLEST_CHUNK
from rubricator.export.splitting import Piece, Run, is_heading
from rubricator.export.wording import LONGEST_CONTEXT, Wording, excerpt

_LONGEST_NOTE = 10_000
_IS_CLOSED = re.compile(r"""(?is)(?!.*\b(?:follows|following|below)\b).*[.!?。\]][)"”’\s]*""").fullmatch


class Chunk(msgspec.Struct, frozen=True, kw_only=True):
    """`heading_path` and `citation` hold for all of `text`; `citations` lists each numbered block in it.

    `lead_in`, `table_header` and `footnotes` repeat what the text needs from other chunks, outside the size limit.
    """

    id: str
    source: str | None
    text: str
    heading_path: tuple[str, ...]
    citation: str | None
    citations: tuple[str, ...]
    lead_in: str | None
    table_header: str | None
    footnotes: tuple[str, ...]
    zone: Zone | None
    labels: tuple[str, ...]
    pages: tuple[int, ...]
    boxes: tuple[Region, ...]
    blocks: tuple[str, ...]


def to_chunks(
    document: Document,
    *,
    chunk_size: int | None = None,
    tokenizer: str | None = None,
    keep_furniture: bool = False,
    as_embedded: Callable[[Chunk], str] | None = None,
) -> list[Chunk]:
    """`chunk_size` counts characters or, with the name or file of a Hugging Face `tokenizer`, tokens.

    `as_embedded` gives a chunk's text with the context that you put around it. That may take up to half of the limit.
    """
    if chunk_size is not None and chunk_size < SMALLEST_CHUNK:
        raise ValueError(f"chunk_size must be {SMALLEST_CHUNK} or more")
    size, measure = size_limit(chunk_size, tokenizer), load_measure(tokenizer)
    depths: dict[str | None, int] = {None: 0}
    for block in document.blocks:
        depths[block.id] = depths[block.parent] + 1
    runs = _sections(document)
    if keep_furniture:
        furniture = (block for block in document.blocks if block.role in FURNITURE and block.text.strip())
        runs += [list(blocks) for _, blocks in groupby(furniture, lambda block: block.page)]
    context = _Context(document)

    def split(run: Run, room: int) -> list[Chunk]:
        chunks = [context.chunk(*part) for part in run.split(room, measure)]
        if as_embedded is None:
            return chunks
        wholes = [(measure.count(as_embedded(chunk)), measure.count(chunk.text)) for chunk in chunks]
        most_context = max((whole - text for whole, text in wholes if whole > size), default=0)
        less = max(size - most_context, size // 2, SMALLEST_CHUNK)
        return split(run, less) if less < room else chunks

    return [chunk for blocks in runs for chunk in split(Run(blocks, depths), size)]


def size_limit(chunk_size: int | None, tokenizer: str | None) -> int:
    return chunk_size or (CHUNK_TOKENS if tokenizer else CHUNK_CHARACTERS)


def to_chunk_lines(
    document: Document, *, chunk_size: int | None = None, tokenizer: str | None = None, keep_furniture: bool = False
) -> bytes:
    chunks = to_chunks(document, chunk_size=chunk_size, tokenizer=tokenizer, keep_furniture=keep_furniture)
    return escaped(msgspec.json.Encoder().encode_lines(chunks))


def _sections(document: Document) -> list[list[Block]]:
    """The text directly under each heading or top-level clause, after the headings that lead up to it."""
    section_of: dict[str | None, str | None] = {None: None}
    runs: list[list[Block]] = []
    waiting: list[Block] = []
    current = None
    for block in document.blocks:
        opens = block.role == "heading" or (block.number and block.parent is None)
        section_of[block.id] = block.id if opens else section_of[block.parent]
        if block.role in FURNITURE or not block.text.strip():
            continue
        if is_heading(block):
            waiting.append(block)
            continue
        if waiting or current != (section_of[block.id], block.zone):
            runs.append(waiting)
            waiting, current = [], (section_of[block.id], block.zone)
        runs[-1].append(block)
    if waiting and runs and runs[-1][-1].zone == waiting[0].zone:
        runs[-1] += waiting
    elif waiting:
        runs.append(waiting)
    return runs


class _Context:
    """What is worked out for a block is kept, since a long one has many chunks."""

    def __init__(self, document: Document) -> None:
        self._document, self._introductions = document, _introductions(document)
        self._parts = cache(lambda name: parts_of(document.block(name)))
        self._heading = cache(lambda name: excerpt(document.block(name)))
        self._note = cache(lambda name: excerpt(document.block(name), _LONGEST_NOTE))
        self._last_sentence = cache(lambda name: _last_sentence(document.block(name)))
        self._header = cache(lambda name: _header(document.block(name)))

    def chunk(self, text: str, pieces: Sequence[Piece]) -> Chunk:
        document, blocks = self._document, [piece.block for piece in pieces]
        body = [piece for piece in pieces if not is_heading(piece.block)] or pieces[-1:]
        chains = [(*document.ancestors(piece.block), piece.block) for piece in body]
        shared = [steps[0] for steps in zip(*chains, strict=False) if all(step is steps[0] for step in steps)]
        names = dict.fromkeys(block.id for block in blocks)
        boxes = [region for piece in pieces for region in self._boxes(piece)]
        introductions = filter(None, (self._introductions.get(step.id) for step in chains[0]))
        lead_ins = [self._last_sentence(name) for name in introductions if name not in names]
        notes = (
            mark.footnote for block, start, end in pieces for mark in block.note_marks if start <= mark.start < end
        )
        return Chunk(
            id=f"{blocks[0].id}:{pieces[0].start}",
            source=document.source.name if document.source else None,
            text=text,
            heading_path=tuple(self._heading(step.id) for step in shared if step.role == "heading"),
            citation=document.citation(shared[-1]) if shared else None,
            citations=tuple(filter(None, dict.fromkeys(document.citation(block) for block in blocks if block.number))),
            lead_in="\n".join(filter(None, lead_ins)) or None,
            table_header=self._header(body[0].block.id) if body[0].start else None,
            footnotes=tuple(self._note(name) for name in dict.fromkeys(notes) if name not in names),
            zone=body[0].block.zone,
            labels=tuple(dict.fromkeys(label for block in blocks for label in block.labels)),
            pages=tuple(sorted({region.page for region in boxes})),
            boxes=tuple(boxes),
            blocks=tuple(names),
        )

    def _boxes(self, piece: Piece) -> Iterator[Region]:
        """Of a part of a block, only the lines that it touches."""
        block, start, end = piece
        if (start == 0 and end == len(block.text)) or not block.lines:
            yield from block.regions
            return
        parts = self._parts(block.id)
        first = max(bisect_right(parts, start, key=lambda part: part.start) - 1, 0)
        for part in parts[first : bisect_left(parts, end, key=lambda part: part.start)]:
            opening = bisect_right(part.lines, start, key=lambda line: line.end)
            if lines := part.lines[opening : bisect_left(part.lines, end, key=lambda line: line.start)]:
                yield Region(part.region.page, enclosing(line.box for line in lines))


def _introductions(document: Document) -> dict[str, str]:
    """For each sub-clause, the block that leads in to it: its parent, or a paragraph left open under its heading."""
    found: dict[str, str] = {}
    left_open: dict[str, str | None] = {}
    for block in document.blocks:
        if block.parent is None:
            continue
        if block.number or block.role == "list_item":
            parent = document.block(block.parent)
            if opening := left_open.get(parent.id) or (None if is_heading(parent) else parent.id):
                found[block.id] = opening
        elif block.role == "paragraph":
            left_open[block.parent] = None if _IS_CLOSED(block.text[-80:]) else block.id
    return found


def _last_sentence(block: Block) -> str:
    """Of a very long one, the end."""
    start = max([0, *sentence_starts(block.text)])
    if len(block.text) - start > LONGEST_CONTEXT:
        return "…" + Wording(block).cut(len(block.text) - LONGEST_CONTEXT)
    return Wording(block).cut(start)


def _header(block: Block) -> str | None:
    """A table's header rows."""
    end = max((cell.end for cell in block.cells if cell.header), default=0)
    return Wording(block, in_columns=True).cut(0, min(end, LONGEST_CONTEXT)) if end else None
