"""Which blocks look alike. Roles play no part, so a style can be found whatever the parser made of it."""

from collections import Counter
from functools import cached_property

from rubricator.document import Block, Document, Span
from rubricator.document.numbering import read_marker

_SHORT = 100  # characters
_MARGIN = 0.08  # of the page's height
_SAME_SIZE = 0.05  # of the size
_SAME_INDENT = 4.0  # points


def main_span(block: Block) -> Span | None:
    return max(block.spans, key=lambda span: span.end - span.start, default=None)


def _same_type(first: Span | None, second: Span | None) -> bool:
    if first is None or second is None:
        return first is second
    return abs(first.size - second.size) <= _SAME_SIZE * first.size and _face(first) == _face(second)


def _face(span: Span) -> tuple[object, ...]:
    return span.font, span.color, span.bold, span.italic, span.underline


class Looks:
    def __init__(self, document: Document) -> None:
        self._document = document

    @cached_property
    def _body(self) -> Span | None:
        """A span in the type that most of the text is set in."""
        lengths, examples = Counter[object](), {}
        for block in self._document.blocks:
            if span := main_span(block):
                lengths[key := (round(span.size), _face(span))] += len(block.text)
                examples[key] = span
        return examples[max(examples, key=lambda key: lengths[key])] if examples else None

    def like(self, model: Block) -> list[Block]:
        """The blocks of the same type, numbering and build, in reading order and with `model` among them.

        In the body's own type there is little else to tell styles apart, so there the indent and the ending count too.
        """
        span = main_span(model)
        is_plain = _same_type(span, self._body) and not model.text.isupper()
        build, schemes = self._build(model, is_plain), _schemes(model)
        return [
            block
            for block in self._document.blocks
            if _same_type(span, main_span(block))
            and self._build(block, is_plain) == build
            and (not is_plain or _same_indent(block, model))
            and not schemes.isdisjoint(_schemes(block))
        ]

    def _build(self, block: Block, is_plain: bool) -> tuple[object, ...]:
        is_short, margin = len(block.text) <= _SHORT, 0
        if is_short and block.regions:
            _, top, _, bottom = block.regions[0].box
            height = self._document.pages[block.regions[0].page - 1].height
            margin = (top > (1 - _MARGIN) * height) - (bottom < _MARGIN * height)
        is_sentence = is_plain and is_short and block.text.endswith((".", ";", ":", ","))
        return is_short, margin, is_sentence, block.text.isupper(), bool(block.cells)


def _same_indent(first: Block, second: Block) -> bool:
    """Of the first line, or of the whole: text that a run-in heading opens may start anywhere."""
    return any(
        one and other and abs(one[0].box[0] - other[0].box[0]) <= _SAME_INDENT
        for one, other in ((first.lines, second.lines), (first.regions, second.regions))
    )


def _schemes(block: Block) -> set[object]:
    """The ways of numbering that its opening may belong to: "(i)" is a letter or a Roman numeral."""
    marker = read_marker(block.text)
    return {reading.scheme for reading in marker.readings} if marker and marker.readings else {None}
