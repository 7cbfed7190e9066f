"""A document's title: the printed one, or else that of its metadata, if a person seems to have chosen that."""

from rubricator.document import Block, Document

_LONGEST_TITLE = 1000
_ENDINGS = frozenset(
    "doc docx docm dot dotx rtf odt odp ods wpd txt pdf ps eps dvi tex indd indb qxd qxp p65 pmd fm book cdr ai psd "
    "pub dwg xls xlsx xlsm ppt pptx pps key pages htm html xml tif tiff jpg jpeg png tmp".split()
)
_OPENINGS = (
    *(f"microsoft {program} -" for program in ("word", "powerpoint", "excel", "visio", "outlook")),
    *("untitled", "about:", "/"),
)
# What programs put where nobody gave a title, less any number.
_PLACEHOLDERS = frozenset(
    "title|no title|unknown|none|null|document|new document|scanned document|doc|template|normal|print|scan|layout|"
    "book|sheet|page|cover|blank|slide|presentation|no slide title|no job name|unbenannt|ohne titel|dokument|folie|"
    "sans titre|diapositive|sin título|senza titolo|sem título|documento|diapositiva|naamloos|dia|без названия|слайд|"
    "無題|スライド|无标题|未命名|幻灯片".split("|")
)


def title_of(document: Document) -> str | None:
    printed = (_in_force(block) for block in document.blocks if block.role == "title")
    if title := next(filter(None, printed), None):
        return title[:_LONGEST_TITLE]
    stated = document.metadata.title if document.metadata else None
    return stated[:_LONGEST_TITLE] if stated and _is_chosen(stated.lower()) else None


def _in_force(block: Block) -> str:
    """Without struck words, or the marks of footnotes."""
    letters = list(block.text)
    struck = [(span.start, span.end) for span in block.spans if span.struck]
    for start, end in struck + [(mark.start, mark.end) for mark in block.note_marks]:
        letters[start:end] = [""] * len(letters[start:end])
    return " ".join("".join(letters).split())


def _is_chosen(title: str) -> bool:
    words = "".join(letter if letter.isalpha() else " " for letter in title).split()
    is_default = " ".join(words) in _PLACEHOLDERS or ("powerpoint" in words and len(words) <= 3)
    return sum(map(len, words)) > 1 and not (is_default or title.startswith(_OPENINGS) or _names_a_file(title))


def _names_a_file(title: str) -> bool:
    if "\\" in title or "://" in title or "\ufffd" in title:
        return True
    if " " not in title and title.isascii() and ("_" in title or sum(map(str.isdigit, title)) > 2):
        return True
    return any(word.rstrip(")>]").rpartition(".")[2] in _ENDINGS for word in title.split() if "." in word)
