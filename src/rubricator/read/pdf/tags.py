"""The heading levels that a tagged PDF gives its text."""

# Compiled with Cython.

from rubricator.read.pdf.binding import Function, scratch_address, scratch_bytes
from rubricator.read.pdf.characters import Characters
from rubricator.read.words import Word

# Only headings, and the containers that may hold some, are looked into.
_TAG_LEVELS = {f"H{n}": n for n in range(1, 7)} | dict.fromkeys("Document Part Art Sect Div NonStruct".split(), 0)
_LEVELS = {f"{tag}\0".encode("utf-16-le"): level for tag, level in _TAG_LEVELS.items()}
_DEEPEST, _LONGEST_TAG = 33, 20  # the tag in bytes

_TREE: Function = Function("FPDF_StructTree_GetForPage")
_CLOSE_TREE: Function = Function("FPDF_StructTree_Close")
_ROOT_COUNT: Function = Function("FPDF_StructTree_CountChildren")
_ROOT: Function = Function("FPDF_StructTree_GetChildAtIndex")
_TAG: Function = Function("FPDF_StructElement_GetType")
_CHILD_COUNT: Function = Function("FPDF_StructElement_CountChildren")
_CHILD: Function = Function("FPDF_StructElement_GetChildAtIndex")
_CHILD_MARK: Function = Function("FPDF_StructElement_GetChildMarkedContentID")
_OBJECT_MARK: Function = Function("FPDFPageObj_GetMarkedContentID")


def apply_tags(page: int, characters: Characters, words: list[Word]) -> None:
    tree = _TREE.handle(page)
    if not tree:
        return
    levels: dict[int, int] = {}
    for index in range(_ROOT_COUNT.number(tree)):
        _add_headings(levels, _ROOT.handle(tree, index), 0, 0)
    _CLOSE_TREE.number(tree)
    if levels:
        for word in words:
            word.tag = levels.get(_OBJECT_MARK.number(characters.run_at(word.start).drawn.handle), 0)


def _add_headings(levels: dict[int, int], element: int, level: int, depth: int) -> None:
    """Add the level of each marked content in an element, which is inside a heading of this `level`, or 0."""
    # Children on other pages come back null, and there can be thousands of them.
    if not element or depth == _DEEPEST:
        return
    if not level:
        length = _TAG.number(element, scratch_address(), _LONGEST_TAG)
        level = _LEVELS.get(scratch_bytes(length), -1) if 0 < length <= _LONGEST_TAG else -1
    for index in range(_CHILD_COUNT.number(element) if level >= 0 else 0):
        if level and _CHILD_MARK.number(element, index) >= 0:
            levels[_CHILD_MARK.number(element, index)] = level
        _add_headings(levels, _CHILD.handle(element, index), level, depth + 1)
