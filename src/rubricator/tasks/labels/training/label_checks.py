"""Checking corrected documents before labels are learned from them."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import get_close_matches

from msgspec.structs import replace

from rubricator.document import Block, Document
from rubricator.errors import InvalidFileError

Note = Callable[[str], None]
LEAST_DOCUMENTS = 2
MOST_LABELS = 100
_HOW = 'write them into the blocks of the JSON, as in "labels": ["date"]'


def tidy(name: str) -> str:
    """A label or a family's name, without the differences that nobody can see."""
    return " ".join(unicodedata.normalize("NFC", name).split())


def tidied(documents: Sequence[Document], name: str) -> list[Document]:
    """The documents with their labels tidied. `name` stands for them in errors."""
    documents = [replace(document, blocks=tuple(map(_with_tidy_labels, document.blocks))) for document in documents]
    counts = label_counts(documents)
    if len(counts) > MOST_LABELS:
        cause = f"{len(counts)} different labels, and {MOST_LABELS} are the most; name what a block is, not its value"
        raise InvalidFileError(name, cause)
    check_spelling(list(counts), "labels", name)
    return documents


def _with_tidy_labels(block: Block) -> Block:
    return replace(block, labels=tuple(dict.fromkeys(filter(None, map(tidy, block.labels)))))


def label_counts(documents: Sequence[Document]) -> Counter[str]:
    return Counter(label for document in documents for block in document.blocks for label in block.labels)


def check_spelling(names: Sequence[str], what: str, name: str) -> None:
    spellings: dict[str, str] = {}
    for spelling in names:
        if (other := spellings.setdefault(spelling.casefold(), spelling)) != spelling:
            raise InvalidFileError(name, f"the {what} {other!r} and {spelling!r} differ only in case; use one of them")


def check_labelled(documents: Sequence[Document], name: str) -> None:
    if not label_counts(documents):
        raise InvalidFileError(name, f"no block has labels; {_HOW}, or choose another --task")


def check_trainable(documents: Sequence[Document], name: str, note: Note) -> None:
    """`note` is told of what looks like a slip but does not prevent training."""
    check_labelled(documents, name)
    unlabelled = [document for document in documents if not label_counts([document])]
    if (count := len(documents) - len(unlabelled)) < LEAST_DOCUMENTS:
        cause = f"only {count} document has labels; correct at least {LEAST_DOCUMENTS}, and better 5"
        raise InvalidFileError(name, cause)
    if unlabelled:
        first = unlabelled[0].source.name if unlabelled[0].source else "one"
        which = first if len(unlabelled) == 1 else f"{first} and {len(unlabelled) - 1} more"
        note(f"{name}: no labels in {which}; every block there counts as having none, so remove what is not corrected")
    counts = label_counts(documents)
    for label in (label for label, count in counts.items() if count == 1):
        alike = get_close_matches(label, [other for other in counts if counts[other] > 1], 1, 0.75)
        advice = f"is it {alike[0]!r}? If not, label" if alike else "label"
        note(f"{name}: the label {label!r} is on one block only, too few to learn it well; {advice} more such blocks")
