"""Defined terms: where each is defined, and where it is used."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from rubricator.contracts.searching import Spellings, Stems
from rubricator.document import FURNITURE, Block, Mention, Term
from rubricator.document.patterns import lazy_pattern

UNREAD = FURNITURE | {"contents_entry", "code"}  # the roles in which neither terms nor references are looked for
_QUOTES = Stems('“"‘')
_QUOTED = lazy_pattern(r"[“\"‘] ?([A-Z0-9][^“”\"‘\n]{0,70}?)[,.]? ?(?:[”\"]|’(?!\w))")
_VERB = (
    r"(?:(?:shall|will) )?(?:means?|refers? to|(?:has|have) the (?:same |respective )?meanings?"
    r"|(?:is|are|be) (?:as )?defined)\b"
)
_DEFINING_AFTER = lazy_pattern(
    rf"(?:,? (?:or|and) (?:the )?[“\"][^“”\"]{{1,60}}[”\"]){{0,3}}(?:[ ,][^.;“”\"]{{0,70}}?)?[:,]? ?(?i:{_VERB})"
)
_DEFINING_BEFORE = lazy_pattern(
    r"(?i)(?:(?:referred to|known|designated|defined)(?: \w{1,15}){0,4},? as|called|hereinafter,?|the terms?"
    r"|(?:collectively|individually|together|each),?(?: as)?)(?: the| an?)? $"
)
_BRACKET_LEAD = lazy_pattern(r"(?i)(?:\(|, |\b(?:the|an?|this|these|or|and|as|each|hereafter|herein) )$")
_CITATION = lazy_pattern(r"(?i)(?:section|article|clause) [\w.()]{1,12} $")
_EXAMPLE = lazy_pattern(r"(?i)\b(?:entitled|titled|marked|e\.g\.|such as|definition of|as defined)")
_UNQUOTED = lazy_pattern(
    rf"([A-Z][\w&/'’-]{{0,30}}+(?: (?:of |and )?[A-Z][\w&/'’-]{{0,30}}+){{0,5}})[.:]?(?: {_VERB}|$)"
)
_STARTS_WITH_VERB = lazy_pattern(rf"(?i){_VERB}")
_NOT_TERMS = frozenset("This That It Which The Such".split())


def find_terms(blocks: Sequence[Block]) -> tuple[Term, ...]:
    content = [block for block in blocks if block.role not in UNREAD]
    names: dict[str, str] = {}
    definitions: dict[str, list[Mention]] = defaultdict(list)
    for block, following in zip(content, [*content[1:], None], strict=False):
        for start, end in _defined_in(block, following):
            printed = block.text[start:end]
            definitions[names.setdefault(printed.lower(), printed)].append(Mention(block.id, start, end))
    uses = _find_uses(content, definitions) if definitions else {}
    return tuple(Term(name, tuple(places), tuple(uses[name])) for name, places in definitions.items())


def _defined_in(block: Block, following: Block | None) -> list[tuple[int, int]]:
    text, found = block.text, []
    own_text = len(text) - len(text.removeprefix(block.number or "").lstrip(". "))
    if match := _UNQUOTED.match(text, own_text):
        is_defined = len(match[0]) > len(match[1]) + 1 or (following and _STARTS_WITH_VERB.match(following.text))
        if is_defined and match[1].split()[0] not in _NOT_TERMS:
            found.append(match.span(1))
    if '"' not in text and "“" not in text and "‘" not in text:
        return found
    for match in _QUOTES.matches(_QUOTED, text):
        start = match.start()
        if len(match[1]) < 2 or text[start - 1 : start].isalnum() or match[1].count(" ") > 7:
            continue
        if (
            (start == own_text and block.role != "table" and not text.startswith((",", ";"), match.end()))
            or _in_naming_brackets(text, start)
            or _DEFINING_AFTER.match(text, match.end())
            or _DEFINING_BEFORE.search(text, max(start - 60, 0), start)
        ):
            found.append(match.span(1))
    return found


def _in_naming_brackets(text: str, start: int) -> bool:
    """As in `(each, a "Party")`; not a caption, as in `Section 4 ("Term")`."""
    opening = text.rfind("(", max(start - 200, 0), start)
    if opening < 0 or text.find(")", opening, start) >= 0 or _EXAMPLE.search(text, opening, start):
        return False
    if opening == start - 1:
        return not _CITATION.search(text[max(opening - 22, 0) : opening])
    return bool(_BRACKET_LEAD.search(text, max(start - 11, 0), start))


def _find_uses(blocks: Sequence[Block], definitions: dict[str, list[Mention]]) -> dict[str, list[Mention]]:
    """The longest term wins, so that "Licensed Product" is no use of "Product"."""
    spellings = {spelling: name for name in definitions for spelling in _spellings(name)}
    spellings.update({name: name for name in definitions})
    search = Spellings(spellings)
    defining: dict[str, set[int]] = defaultdict(set)
    for places in definitions.values():
        for place in places:
            defining[place.block].add(place.start)
    uses: dict[str, list[Mention]] = {name: [] for name in definitions}
    for block in blocks:
        defined = defining.get(block.id, ())
        for name, start, end in search.find(block.text):
            if start not in defined:
                uses[name].append(Mention(block.id, start, end))
    return uses


def _spellings(name: str) -> Iterator[str]:
    """Singular and plural, in capitals too. A term defined in capitals is often used in title case."""
    is_acronym = len(name) < 5
    for cased in (name, name.title()) if name.isupper() and not is_acronym else (name,):
        base = cased.removesuffix("(s)").removesuffix("(S)")
        lowered = base.lower()
        if lowered.endswith("ies"):
            other = base[:-3] + "y"
        elif lowered.endswith(("ss", "x", "ch")):
            other = base + "es"
        elif lowered.endswith("s") and not (is_acronym and base.isupper()):
            other = base[:-1]
        elif lowered.endswith("y") and lowered[-2:-1] not in "aeou":
            other = base[:-1] + "ies"
        else:
            other = base + "s"
        yield from (base, other, base.upper(), other.upper())
