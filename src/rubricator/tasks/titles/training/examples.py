"""What title classifiers learn from and are scored on: labelled rows, or corrected documents."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rapidfuzz import fuzz

from rubricator.arrays import Array
from rubricator.document import FURNITURE, Document
from rubricator.errors import InvalidFileError
from rubricator.layout.line import TextLine
from rubricator.learn.corpus import read_corrected
from rubricator.structure.analyse import judge_lines
from rubricator.structure.blocks.cutting import cut_blocks
from rubricator.structure.blocks.text_block import TextBlock
from rubricator.structure.lines.content import Content
from rubricator.structure.lines.own_features import own_inputs
from rubricator.structure.lines.style import DocumentStyle
from rubricator.structure.models import Models, load_models
from rubricator.tasks.titles.candidates import Candidates
from rubricator.tasks.titles.text_rows import Row
from rubricator.tasks.titles.training.printed import printed_together, set_again

_SAME_TEXT = 85
_LEAST_EXAMPLES = 3


@dataclass(frozen=True)
class LabelledRows:
    """Rows with the same `origin` stay in one fold."""

    rows: list[Row]
    truth: Array
    origins: list[str]

    def part(self, indexes: Sequence[int]) -> "LabelledRows":
        return LabelledRows(
            [self.rows[k] for k in indexes], self.truth.take(indexes), [self.origins[k] for k in indexes]
        )

    def as_rows(self) -> "LabelledRows":
        return self


@dataclass(frozen=True)
class Corrected:
    """`truth` says which candidates are headings. `missed` holds the texts of the headings that are no candidate."""

    origin: str
    candidates: Candidates
    truth: Array
    missed: list[str]


@dataclass(frozen=True)
class Corrections:
    documents: list[Corrected]

    @property
    def origins(self) -> list[str]:
        return [document.origin for document in self.documents]

    def part(self, indexes: Sequence[int]) -> "Corrections":
        return Corrections([self.documents[k] for k in indexes])

    def as_rows(self) -> LabelledRows:
        """The text blocks alone."""
        rows = [(row, one.origin) for one in self.documents for row in one.candidates.block_rows()]
        truth = np.concatenate([one.truth[one.candidates.is_block] for one in self.documents])
        return LabelledRows([row for row, _ in rows], truth, [origin for _, origin in rows])


Examples = LabelledRows | Corrections


def read_corrections(folder: Path, note: Callable[[str], None]) -> Corrections:
    """`note` is told of the documents and headings that cannot be used."""
    models = load_models()
    read = {path: from_document(document, str(path), models) for path, document in read_corrected(folder).items()}
    if not any(read.values()):
        raise InvalidFileError(str(folder), "no document is usable; keep the lines and spans that parse writes")
    for path, corrected in read.items():
        if not corrected:
            note(f"{path}: skipped, since it has no text with lines and spans")
        elif missed := corrected.missed:
            note(f"{path}: headings that cannot be learned or found: {len(missed)}, such as {missed[0][:60]!r}")
    return Corrections(list(filter(None, read.values())))


def from_document(document: Document, name: str, models: Models) -> Corrected | None:
    """The line model sees only the lines. The stored blocks say where blocks are cut, and what is furniture."""
    groups = printed_together(document.blocks)
    pages, owner_of = set_again(document, groups)
    lines = [line for line, owner in owner_of.items() if groups[owner][0].role not in FURNITURE]
    if not lines:
        return None
    content = Content(DocumentStyle(pages), lines)
    verdicts = judge_lines(content, own_inputs(content.style), [], models.lines)
    lines_of = defaultdict[int, list[TextLine]](list)
    for line in lines:
        lines_of[owner_of[line]].append(line)
    blocks = [TextBlock(groups[k][-1].role, own, 1.0, len(groups[k]) - 1.0) for k, own in lines_of.items()]
    candidates = Candidates(content, blocks, verdicts, cut_blocks(content, verdicts))

    texts = (" ".join(block.text for block in group if block.role == "heading") for group in groups)
    headings = {owner: text for owner, text in enumerate(texts) if text}
    matches = _match(candidates, [owner_of[piece.lines[0]] for piece in candidates.pieces], headings)
    truth = np.isin(np.arange(len(candidates)), list(matches.values()))
    missed = [text for owner, text in headings.items() if owner not in matches]
    return Corrected(document.source.sha256 if document.source else name, candidates, truth, missed)


def _match(candidates: Candidates, owners: Sequence[int], headings: dict[int, str]) -> dict[int, int]:
    """For each heading that has one, the candidate in its block whose text is most like its own."""
    alike = [
        (fuzz.ratio(row.text, headings[owner]), owner, index)
        for index, (row, owner) in enumerate(zip(candidates.rows, owners, strict=True))
        if owner in headings
    ]
    return {owner: index for likeness, owner, index in sorted(alike) if likeness >= _SAME_TEXT}


def check_trainable(examples: Examples, name: str) -> None:
    truth = examples.as_rows().truth
    if min(truth.sum(), (~truth).sum()) < _LEAST_EXAMPLES:
        counts = f"{truth.sum()} headings and {(~truth).sum()} other text blocks"
        raise InvalidFileError(name, f"{counts} are too few to train on; give at least {_LEAST_EXAMPLES} of each")
