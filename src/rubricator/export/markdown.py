"""Markdown: headings by their level, and clauses as nested lists that keep their printed numbers."""

import re

from rubricator.document import FURNITURE, Block, Document

_DEEPEST_HEADING = 6
_INLINE_SYNTAX = re.compile(r"[\\`*\[<~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_MAY_BE_SYNTAX = re.compile(r"[\\`*\[<~&_]").search
_BLOCK_SYNTAX = re.compile(r"^(?:\d{1,9}(?=[.)](?: |$))|(?=[#>+=|:-]))", re.MULTILINE)
_BULLET = re.compile(r"^(?:[•◦▪▫■●○◆♦❖►▶▸➢➤·∙‣⁃\ue000-\uf8ff] ?|[-–−o] |\\\* )")
_PADDED = re.compile(r"(\s*)(.*?)(\s*)", re.DOTALL)


def to_markdown(document: Document, *, keep_furniture: bool = False) -> str:
    """Document text is escaped, so it never becomes a link, an image or HTML."""
    parts = []
    # For each block, the heading level and the list depth that its children start from.
    inside: dict[str | None, tuple[int, int]] = {None: (0, 0)}
    open_depth = 0
    for block in document.blocks:
        level, depth = inside.get(block.parent, (0, 0))
        depth = min(depth, open_depth)
        inside[block.id] = (level + 1, 0) if block.role == "heading" else (level, depth + (block.role == "list_item"))
        if not block.text or (block.role in FURNITURE and not keep_furniture):
            continue
        text, indent = _inline(block), "  " * depth
        if block.role in ("heading", "title"):
            marks = "#" * min(level + 1, _DEEPEST_HEADING)
            parts.append(f"{marks} {text[:-1]}\\#" if text.endswith("#") else f"{marks} {text}")
        elif block.role == "list_item":
            parts.append(f"{indent}- {_as_text(_BULLET.sub('', text), indent + '  ')}")
        else:
            parts.append(indent + _as_text(text, indent))
        open_depth = inside[block.id][1]
    return "\n\n".join(parts) + "\n" if parts else ""


def _inline(block: Block) -> str:
    pieces, position = [], 0
    struck: list[list[int]] = []
    for span in block.spans:
        if span.struck and struck and struck[-1][1] == span.start:
            struck[-1][1] = span.end
        elif span.struck:
            struck.append([span.start, span.end])
    for start, end in struck:
        before, words, after = _PADDED.fullmatch(block.text[start:end]).groups()  # type: ignore[union-attr]
        # Tildes would not count as marks next to punctuation, and struck text must never read as if in force.
        pieces += [_escape(block.text[position:start]), f"{before}<del>{_escape(words)}</del>{after}"]
        position = end
    return "".join(pieces) + _escape(block.text[position:])


def _escape(text: str) -> str:
    return _INLINE_SYNTAX.sub(r"\\\g<0>", text) if _MAY_BE_SYNTAX(text) else text


def _as_text(text: str, indent: str) -> str:
    return _BLOCK_SYNTAX.sub(r"\g<0>\\", text).replace("\n", f"  \n{indent}")
