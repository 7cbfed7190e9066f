"""What the default zone classifier reads from each block."""

# Compiled with Cython.

from math import exp, log1p, tanh
from typing import final

import numpy as np

from rubricator.arrays import changes
from rubricator.document import ZONES, Block
from rubricator.document.numbering import ARABIC, ATTACHMENT_WORD, BULLET, UPPER_LETTER, UPPER_ROMAN, read_marker
from rubricator.lettering import BLANK, COLON, COMMA, KIND_NAMES, LOWER, OPEN, QUOTE, STOP, Letters, Phrase
from rubricator.networks.features import FeatureRows, Features, side_by_side, soft
from rubricator.networks.network import Inputs, Matrix
from rubricator.tasks.zones.cues import CUES
from rubricator.tasks.zones.methods.lexicon import Lexicon
from rubricator.tasks.zones.skeleton import Skeleton
from rubricator.tasks.zones.wording import PhraseKeys, Wording

_HEAD, _TAIL, _SHORT, _LONG = 200, 50, 120, 250  # characters
_OPENERS = 12  # blocks
_ROLES = ("title", "heading", "paragraph", "list_item", "contents_entry", "signature", "form", "table")
_CLOSERS = "lower upper digit stop comma colon semicolon dash close quote blank ask".split()
_LANDMARKS = (
    *("parties", "whereas", "therefore", "first section", "later section", "witness", "signature"),
    *("attachment", "attachment heading", "contents entry", "long block"),
)
# The names of the features that come in series.
_ROLE_NAMES: list[str] = [f"role is {role}" for role in _ROLES]
_CLOSER_KINDS: list[int] = [KIND_NAMES.index(kind) for kind in _CLOSERS]
_CLOSER_NAMES: list[str] = [f"ends with {kind}" for kind in _CLOSERS]
_CUE_NAMES: list[str] = [f"has cue {cue}" for cue in CUES]
_FIRST_CUE_NAMES: list[str] = [f"opens with cue {cue}" for cue in CUES]
_BEARING_NAMES = {
    name: [f"{name} {bearing}" for bearing in ("here", "behind", "ahead", "near behind", "near ahead")]
    for name in _LANDMARKS
}
_LIKENESS_NAMES = tuple(
    [f"{whose} like {zone}" for whose in ("reads", "earlier reads", "later reads", "page reads") for zone in ZONES]
)


def excerpt(text: str) -> str:
    """The start and the end of a block's text."""
    return (text or " ") if len(text) < _HEAD + _TAIL else f"{text[:_HEAD]} {text[-_TAIL:]}"


@final
class _Facts:
    """What is known of one block by itself. A block with no regions, such as a bare segment of text, has page 0."""

    role: str
    run_in: bool
    depth: int
    length: int
    read: int  # the characters of the document up to its end
    on_page: int
    text: str
    words: Phrase
    wording: Wording
    # Its number, in the reading with the lowest value.
    word_kind: int
    system: int
    value: int
    parts: int
    page: int
    left: float
    top: float
    right: float
    bottom: float
    size: float
    bold: bool

    def __init__(self, block: Block, text: str, wording: Wording, depth: int, read: int, on_page: int) -> None:
        self.role, self.run_in, self.length = block.role, block.run_in, len(block.text)
        self.depth, self.read, self.on_page, self.text = depth, read, on_page, text
        self.words, self.wording = wording.words, wording
        self.word_kind, self.system, self.value, self.parts = 0, -1, 0, 0
        if marker := read_marker(self.text):
            scheme, value, _ = marker.readings[0]
            for reading in marker.readings[1:]:
                if reading.value < value:
                    scheme, value, _ = reading
            self.word_kind, self.system, self.parts = marker.word_kind, scheme[1], scheme[3]
            self.value = value[0] if value else 0
        self.page, self.left, self.top, self.right, self.bottom, self.size, self.bold = 0, 0, 0, 0, 0, 0, False
        if block.regions and block.spans:
            self.page, self.size, self.bold = block.regions[0].page, block.spans[0].size, block.spans[0].bold
            self.left, self.top, self.right, self.bottom = block.regions[0].box

    def names_attachment(self) -> bool:
        """At the start of a document, "Exhibit 10.1" labels the filing itself."""
        is_name = self.length < _SHORT and self.wording.opens_with("attachment")
        return is_name and self.role != "contents_entry" and self.read > 1500

    def is_section(self) -> bool:
        counts_sections = self.system in (ARABIC, UPPER_ROMAN) and self.word_kind != ATTACHMENT_WORD
        return counts_sections and self.value < 60 and self.role != "contents_entry"


def zone_inputs(skeleton: Skeleton, lexicon: Lexicon) -> Inputs:
    texts = [excerpt(kept.text) for kept in skeleton.blocks]
    keys = PhraseKeys(texts)
    wordings = [Wording(text, keys) for text in texts]
    facts = map(_Facts, skeleton.blocks, texts, wordings, skeleton.depths, skeleton.read, skeleton.on_page)
    blocks: list[_Facts] = list(facts)
    roots: list[int] = skeleton.roots
    rows, landmarks = FeatureRows(len(blocks)), _find_landmarks(blocks)
    words = []
    for position in range(len(blocks)):
        block = blocks[position]
        _add_structure(rows, block, blocks[roots[position]])
        _add_characters(rows, block)
        _add_cues(rows, block.wording)
        _add_progress(rows, blocks, position)
        for landmark in landmarks:
            landmark.add_bearings(rows, position)
        rows.end_row()
        words += [block.words.first, block.words.second, block.wording.third_word, block.words.last]
    likeness = _likeness(lexicon.judge(keys), [block.page for block in blocks])
    features = side_by_side([rows.features(), _layout(blocks), likeness])
    return Inputs(features, np.array(words, np.uint64).reshape(len(blocks), -1), np.array(roots)[:, None])


def _add_structure(rows: FeatureRows, block: _Facts, root: _Facts) -> None:
    role: int = _ROLES.index(block.role) if block.role in _ROLES else -1
    for number in range(len(_ROLE_NAMES)):
        rows.add(_ROLE_NAMES[number], number == role)
    rows.add("at depth 0", block.depth == 0)
    rows.add("at depth 1", block.depth == 1)
    rows.add("at depth 2", block.depth == 2)
    rows.add("run in", block.run_in)
    rows.add("under an attachment", root.names_attachment())
    rows.add("under a section", root.is_section())
    rows.add("number is arabic", block.system == ARABIC)
    rows.add("number is a capital", block.system == UPPER_LETTER)
    rows.add("number is upper roman", block.system == UPPER_ROMAN)
    rows.add("has a bullet", block.system == BULLET)
    rows.add("has a marker", block.system >= 0)
    rows.add("number has a word", block.word_kind > 0)
    rows.add("number is 1", block.value == 1)
    rows.add("number has parts", block.parts > 1)


def _add_characters(rows: FeatureRows, block: _Facts) -> None:
    letters, length = Letters(block.text), len(block.text)
    rows.add("length", log1p(block.length) / 2)
    rows.add("share of small letters", letters.lower / length)
    rows.add("share of capitals", letters.upper / length)
    rows.add("share of digits", letters.digits / length)
    rows.add("has a blank", letters.signs(BLANK) > 0)
    rows.add("has a quote", letters.signs(QUOTE) > 0)
    rows.add("has many stops", letters.signs(STOP) > 8)
    rows.add("commas", log1p(letters.signs(COMMA)))
    rows.add("colons", log1p(letters.signs(COLON)))
    rows.add("brackets", log1p(letters.signs(OPEN)))
    rows.add("quotes", log1p(letters.signs(QUOTE)))
    rows.add("opens with a small letter", letters.first == LOWER)
    for number in range(len(_CLOSER_NAMES)):
        kind: int = _CLOSER_KINDS[number]
        rows.add(_CLOSER_NAMES[number], letters.last == kind)
    rows.add("share of capitalised words", block.words.capitalised_share())
    rows.add("share of words in capitals", block.words.capitals_share())


def _add_cues(rows: FeatureRows, wording: Wording) -> None:
    for cue in range(len(_CUE_NAMES)):
        count: int = wording.cue_counts[cue]
        rows.add(_CUE_NAMES[cue], count > 0)
        rows.add(_FIRST_CUE_NAMES[cue], wording.first_cue == cue)
    rows.add("count of cue entity", min(wording.times("entity"), 3) / 2)
    rows.add("count of cue shall", min(wording.times("shall"), 3) / 2)


def _add_progress(rows: FeatureRows, blocks: list[_Facts], position: int) -> None:
    block, total = blocks[position], blocks[-1].read
    rows.add("text before", soft((block.read - block.length) / 400))
    rows.add("text after", soft((total - block.read) / 400))
    rows.add("share read", block.read / max(total, 1))
    rows.add("earliness", 1 / (position + 1))
    # The title comes again above the opening paragraph.
    repeats = False
    if block.length < _SHORT and block.words.count > 0:
        for earlier in range(min(position, _OPENERS)):
            repeats = repeats or blocks[earlier].words.signature == block.words.signature
    rows.add("repeats an opener", repeats)


@final
class _Landmark:
    """The positions of the blocks that show one sign of a zone. It is asked about each block in reading order."""

    _names: list[str]
    _positions: list[int]
    _passed: int

    def __init__(self, name: str, positions: list[int]) -> None:
        self._names, self._positions, self._passed = _BEARING_NAMES[name], positions, 0

    def add_bearings(self, rows: FeatureRows, position: int) -> None:
        behind = self._position(self._passed - 1)
        is_here = self._position(self._passed) == position
        self._passed += is_here
        ahead = self._position(self._passed)
        rows.add(self._names[0], is_here)
        rows.add(self._names[1], behind >= 0)
        rows.add(self._names[2], ahead >= 0)
        rows.add(self._names[3], exp((behind - position) / 6) if behind >= 0 else 0.0)
        rows.add(self._names[4], exp((position - ahead) / 6) if ahead >= 0 else 0.0)

    def _position(self, number: int) -> int:
        return self._positions[number] if 0 <= number < len(self._positions) else -1


def _find_landmarks(blocks: list[_Facts]) -> list[_Landmark]:
    found: dict[str, list[int]] = {name: [] for name in _LANDMARKS}
    for position in range(len(blocks)):
        block = blocks[position]
        wording, is_short = block.wording, block.length < _SHORT
        if not is_short and wording.has("agreement") and (wording.has("made") or wording.has("between")):
            found["parties"].append(position)
        if wording.opens_with("whereas") or (is_short and wording.opens_with("recitals")):
            found["whereas"].append(position)
        if wording.opens_with("therefore") or (wording.has("agree") and wording.has("follows")):
            found["therefore"].append(position)
        if block.is_section() and block.value > 0:
            found["first section" if block.value == 1 else "later section"].append(position)
        if wording.has("witness"):
            found["witness"].append(position)
        if block.role == "signature" or (is_short and wording.opens_with("field")):
            found["signature"].append(position)
        if block.names_attachment():
            found["attachment"].append(position)
            if block.depth == 0 and block.role == "heading":
                found["attachment heading"].append(position)
        if block.role == "contents_entry":
            found["contents entry"].append(position)
        if block.length > _LONG:
            found["long block"].append(position)
    return [_Landmark(name, positions) for name, positions in found.items()]


def _layout(blocks: list[_Facts]) -> Features:
    placed: list[_Facts] = [block for block in blocks if block.page > 0]
    margin = _quantile([block.left for block in placed], 0.5)
    edge = _quantile([block.right for block in placed], 0.8)
    usual_size = max(_quantile([block.size for block in placed], 0.5), 1.0)
    rows, latest_page = FeatureRows(len(blocks)), -1
    for position in range(len(blocks)):
        block, is_placed = blocks[position], blocks[position].page > 0
        opens_page = block.page > latest_page and len(placed) > 0
        latest_page = max(latest_page, block.page)
        is_centred = block.left > margin + 30 and abs(block.left + block.right - margin - edge) < 60
        gap = max(block.top - blocks[position - 1].bottom, 0.0)
        rows.add("is placed", is_placed)
        rows.add("on the first page", block.page == 1)
        rows.add("opens a page", opens_page)
        rows.add("ends a page", blocks[position + 1].page > latest_page if position + 1 < len(blocks) else opens_page)
        rows.add("centred", is_placed and is_centred)
        rows.add("in the right half", is_placed and block.left > (margin + edge) / 2 - 20)
        rows.add("size", tanh(4 * (block.size / usual_size - 1)) if is_placed else 0.0)
        rows.add("bold", block.bold)
        rows.add("gap above", soft(gap / 12) if is_placed and not opens_page else 0.0)
        rows.add("on a sparse page", is_placed and block.on_page < 700)
        rows.end_row()
    return rows.features()


def _quantile(values: list[float], share: float) -> float:
    return sorted(values)[int(share * len(values))] if values else 0.0


def _likeness(judged: Matrix, pages: list[int]) -> Features:
    """How much each block reads like each zone, and how much the likest before it, after it and on its page."""
    scores = np.arcsinh(judged.clip(-40, 40))
    earlier, later = np.full_like(scores, -1), np.full_like(scores, -1)
    earlier[1:], later[:-1] = np.maximum.accumulate(scores[:-1]), np.maximum.accumulate(scores[:0:-1])[::-1]
    page = np.array(pages)
    turns = changes(page)
    on_page = np.maximum.reduceat(scores, np.flatnonzero(turns))[turns.cumsum() - 1] * (page > 0)[:, None]
    return Features(_LIKENESS_NAMES, np.hstack([scores, earlier, later, on_page]))
