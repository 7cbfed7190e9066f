"""What the words around a reference say of the document or clause that it points into."""

from collections import Counter
from functools import cached_property
from typing import Literal

from msgspec import Struct

from rubricator.contracts.amendments import AMENDS, new_text_starts
from rubricator.contracts.phrases import CAPTION, Phrase
from rubricator.contracts.searching import Stems
from rubricator.document.clause_numbers import opening_attachment
from rubricator.document.clauses import ClauseIndex, Place
from rubricator.document.numerals import ATTACHMENT_WORDS
from rubricator.document.patterns import lazy_pattern

Kind = Literal[
    "unsaid",
    "here",  # "hereof", "this Section 4"
    "above",
    "below",
    "contract",  # "of this Agreement", which in an exhibit may be the exhibit
    "amendment",  # "of this Amendment"
    "main_body",  # "of the Agreement"
    "clause",  # "of this Section"
    "phrase",  # "of Section 4", "of Exhibit A"
    "caption",  # "of the General Terms"
    "definition",  # "of the definition of Goods"
    "elsewhere",
]

_NAME = r"[A-Z0-9][\w&.'’-]{0,30}(?: (?:and |of |& )?[A-Z0-9][\w&'’-]{0,30}){0,7}"
_AFTER = lazy_pattern(
    rf"{CAPTION}(?:,? \(?(?i:inclusive|respectively)\)?,?)?"
    r"(?:,? \(?(?i:(?P<adverb>above|below|t?here(?:of|in|to|under)|et\.? seq|attached)\b)"
    r"|(?i: (?P<joint>of|to|in|under) (?P<article>this |these |the |such |that (?:certain )?|said "
    r"|(?:each|any) (?:of the )?)?(?:applicable |relevant |related |attached )?)"
    rf"(?:(?P<definition>definition of [\"“]?)?(?P<name>{_NAME})|(?P<noun>[a-z]+)))?"
)
_LAW_BEFORE = lazy_pattern(
    r"\b(?:U\.? ?S\.? ?C\.?(?:A\.)?|C\.? ?F\.? ?R\.?|Code|CODE|Act|Reg(?:ulations?|s?\.)|ERISA|UCC|FAR|Ann\."
    r"|Stat(?:utes|\.)|Laws?|Rules?|(?:Title|Chapter|c\.) ?\d\w{0,3}|(?:Title|Chapter) \w{1,4}|(?:[A-Z]\.){3}[A-Z]?\.?"
    r"|CFR Part \d{1,4}),? ?\(?$|(?:Tariff|Indenture|Manual|Plan|Policy) $"
)
_AMENDED = lazy_pattern(rf",?(?: shall)?{AMENDS.pattern}")
_AMENDING_TITLE = lazy_pattern(r"amendment (?:to|no)\b|^(?!.*restate).*amendment")
_THIS = Stems(["this ", "these "])
_THIS_NAME = lazy_pattern(rf"[Tt](?:his|hese|HIS) [\"“]?({_NAME})")
_ORDINAL_NAME = lazy_pattern(r"(?i)\b(\w{3,12} amendment)\b[^()]{0,100}\(this ")
_THE_NAME = lazy_pattern(rf"\b(?:[Tt]he|such|any|an?) ({_NAME})")
_CLAUSE_WORDS = lazy_pattern(r"(?i)(?:sub-?)?(?:section|clause|paragraph|article|part)\b")
_INSTRUMENT = lazy_pattern(r"(?i)\b(?:agreement|indenture|plan|act|code|lease|contract|regulations?|supplement)\b")
_PARTS = ("provisions", "terms", "conditions")
_FOREIGN_NOUNS = frozenset("act agreement code directive law regulation regulations statute".split())


class Context(Struct, frozen=True, gc=False):
    """`name` is a defined term, and `heading` the position of an attachment or part that is cited by its caption."""

    kind: Kind
    name: str = ""
    heading: int = -1


class ContextReader:
    def __init__(self, index: ClauseIndex) -> None:
        self._index = index

    def read(self, phrase: Phrase, following: Phrase | None) -> Context:
        """`following` is the next phrase of the block, which may be the container: "clause (b) of Section 4"."""
        text = self._index.blocks[phrase.position].text
        if _LAW_BEFORE.search(text, max(phrase.start - 16, 0), phrase.start):
            return Context("elsewhere")
        rest = text[phrase.end : phrase.end + 400].replace("\n", " ")
        after = _AFTER.match(rest)
        assert after
        if rest.startswith((" U.S.C", " C.F.R", ", Township")):
            return Context("elsewhere")
        if adverb := (after["adverb"] or "").lower():
            if adverb == "thereof" and self._index.attachments.scope(phrase.position) >= 0:
                # To an exhibit, the contract is "there": "the Agreement, including Section 6 thereof".
                named = _THE_NAME.findall(text[max(phrase.start - 100, 0) : phrase.start].rpartition(". ")[2])
                if named and named[-1].lower() in self._own_names:
                    return Context("main_body")
            if adverb.startswith(("there", "et")):
                return Context("elsewhere")
            return Context("above" if adverb == "above" else "below" if adverb == "below" else "here")
        if not after["joint"]:
            if _AMENDED.match(rest, after.end()) and self.is_amendment:
                return Context("elsewhere")
            return Context("here" if text[max(phrase.start - 5, 0) : phrase.start].lower() == "this " else "unsaid")
        joint, article = after["joint"].lower(), (after["article"] or "").lower().strip()
        name, is_attachment = after["name"] or after["noun"], phrase.items[0].number.is_attachment
        if following and following.start - phrase.end == after.start("name" if after["name"] else "noun"):
            contains = following.items[0].number.is_attachment or (joint != "to" and not is_attachment)
            return Context("phrase" if contains and joint != "under" else "unsaid")
        if after["definition"]:
            return Context("definition", name.rstrip("."))
        if article in ("this", "these"):
            if _CLAUSE_WORDS.match(name):
                return Context("clause")
            if "amendment" in name.lower():
                return Context("amendment")
            return Context("contract" if name.lower().startswith("agreement") and joint in ("of", "to") else "here")
        if joint != "of" and not (is_attachment and joint == "to" and _INSTRUMENT.search(name)):
            return Context("unsaid")
        if after["noun"]:
            foreign = name in _FOREIGN_NOUNS and not (article == "the" and name in self._own_names)
            foreign = foreign or bool(article == "such" and _INSTRUMENT.search(rest[after.end() :][:30]))
            return Context("elsewhere" if foreign else "unsaid")
        return self._named(name.rstrip(".").lower(), article, phrase.position)

    def _named(self, name: str, article: str, position: int) -> Context:
        name = name.partition(". ")[0]
        if name.split()[0] in ATTACHMENT_WORDS:
            return Context("here")
        if article in ("the", ""):
            if (start := self._captions.get(name)) is not None:
                return Context("caption", heading=start)
            if not article and (start := self._headings.get(name)) is not None:
                return Context("caption", heading=start)
            if self.is_amendment and name in self._opening_names:
                return Context("amendment")
            in_attachment = self._index.attachments.scope(position) >= 0
            if name in self._own_names or (in_attachment and name in self._title and _INSTRUMENT.search(name)):
                return Context("main_body")
        return Context("elsewhere")

    @cached_property
    def _title(self) -> str:
        return " ".join(block.text for block in self._index.blocks[:30] if block.role == "title")[:500].lower()

    @cached_property
    def _opening_names(self) -> set[str]:
        """An amendment may cite itself by the ordinal in its preamble: 'Second Amendment (this "Amendment")'."""
        return {name.lower() for block in self._index.blocks[:30] for name in _ORDINAL_NAME.findall(block.text[:600])}

    @cached_property
    def _headings(self) -> dict[str, int]:
        """For "section 1 of Conditions Precedent". A caption of one word is too often a statute's name: "ERISA"."""
        return {
            caption: position
            for position, block in enumerate(self._index.blocks)
            if block.role == "heading"
            and " " in (caption := block.text.removeprefix(block.number or "").strip(" :.").lower())
            and not _INSTRUMENT.search(caption)
        }

    @cached_property
    def _self_mentions(self) -> Counter[str]:
        body = self._index.blocks[: min(self._index.attachments.end(-1), 150)]
        return Counter(
            [name[1].rstrip(".").lower() for block in body for name in _THIS.matches(_THIS_NAME, block.text)]
        )

    @cached_property
    def is_amendment(self) -> bool:
        amending = sum(count for name, count in self._self_mentions.items() if name.endswith(("amendment", "addendum")))
        if amending > self._self_mentions["agreement"] or _AMENDING_TITLE.search(self._title):
            return True
        return sum(bool(AMENDS.search(block.text[:120])) for block in self._index.blocks[:30]) > 2

    def new_text_start(self, place: Place) -> Place | None:
        """Where the amended agreement's new text began, if `place` is in some."""
        start = self._new_text_starts[place.position] if self.is_amendment else None
        return start if start and start <= place else None

    @cached_property
    def _new_text_starts(self) -> list[Place | None]:
        return list(new_text_starts(self._index))

    @cached_property
    def _own_names(self) -> set[str]:
        """What the document calls itself. To an amendment, "the Agreement" is another document."""
        mentions = self._self_mentions
        usual = (name for name in mentions if mentions[name] > 1 or " " not in name or name in self._title)
        names = {name for name in usual if not _CLAUSE_WORDS.match(name)}
        return {name for name in names if "amendment" in name} if self.is_amendment else names

    @cached_property
    def _captions(self) -> dict[str, int]:
        captions: dict[str, int] = {}
        for start in self._index.attachments.starts:
            text = self._index.blocks[start].text
            if opening := opening_attachment(text):
                captions.setdefault(text[opening[1] :].strip("\"”' -–—:.").lower(), start)
        for position, block in enumerate(self._index.blocks):
            if block.role == "heading" and not block.number and block.text.lower().endswith(_PARTS):
                captions.setdefault(block.text.strip(" :.").lower(), position)
        return captions
