"""All the lines of a document in one table, with their styles and text statistics."""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from rubricator.arrays import Array, commonest, group_ids, heaviest, joined
from rubricator.layout.lines import PageLines
from rubricator.read.page import Style, frame_size
from rubricator.structure.text import TextStatistics

_MATH_FONT = re.compile(r"(?i)math|symbol|^(?:cm|lm|r?tx|px|mt)(?:mi|sy|ex)|^ms[ab]m|^eu[fsr]|mt-?extra").search
_FIXED_FONT = re.compile(r"(?i)cour|mono(?!type)|consol|typewriter|^(?:cm|sf|ec)tt").search


class Sheet:
    """Arrays have one item a line unless their name says otherwise. There is at least one line."""

    def __init__(self, pages: Sequence[PageLines]) -> None:
        self.pages = pages
        self.texts = [text for page in pages for text in page.texts]
        self.lines = joined([page.lines for page in pages])
        self.text = TextStatistics(self.texts)
        counts = np.array([len(page.texts) for page in pages])
        self.page_index = np.repeat(np.arange(len(pages)), counts)
        sizes = np.array([frame_size(page.page, page.turns) for page in pages], np.float32)
        self.page_width, self.page_height = np.maximum(sizes[self.page_index].T, 1)

        first_lines = counts.cumsum() - counts
        self.spans, self.places = joined([page.spans for page in pages]), joined([page.places for page in pages])
        self.spans["line"] += np.repeat(first_lines, [len(page.spans) for page in pages])
        self.places["line"] += np.repeat(first_lines, [len(page.places) for page in pages])
        numbers: dict[Style, int] = {}
        renumbered = np.array([numbers.setdefault(style, len(numbers)) for page in pages for style in page.styles])
        style_counts = np.array([len(page.styles) for page in pages])
        first_styles = (style_counts.cumsum() - style_counts)[self.page_index[self.spans["line"]]]
        self.spans["style"] = renumbered[self.spans["style"] + first_styles]
        self.styles = list(numbers)
        self.first_span = self.spans["line"].searchsorted(np.arange(len(self.texts) + 1))
        self._place_keys = self.text.starts[self.places["line"]] + self.places["start"]
        self._summarise_styles()
        self._find_repeats()

    def __len__(self) -> int:
        return len(self.texts)

    def _summarise_styles(self) -> None:
        fonts: dict[str, int] = {}
        colors: dict[tuple[int, ...], int] = {}
        self.style_traits = np.array(
            [
                (
                    style.size,
                    fonts.setdefault(style.font, len(fonts)),
                    colors.setdefault(tuple(value // 64 for value in bytes.fromhex(style.color[1:])), len(colors)),
                    style.bold,
                    style.italic,
                    style.underline and not style.link,
                )
                for style in self.styles
            ],
            np.float32,
        )
        starts, traits = self.first_span[:-1], self.style_traits[self.spans["style"]]
        lengths = self.spans["end"] - self.spans["start"]
        size, self.font, self.color = traits[heaviest(lengths, starts), :3].T
        self.size = np.maximum(size, 1)
        self.largest_size = np.maximum(np.maximum.reduceat(traits[:, 0], starts), 1)
        shares = np.add.reduceat(traits[:, 3:] * lengths[:, None], starts) / self.text.length[:, None]
        self.bold, self.italic, self.underline = shares.T
        families = np.array([(bool(_MATH_FONT(name)), bool(_FIXED_FONT(name))) for name in fonts])
        in_family = np.add.reduceat(families[traits[:, 1].astype(int)] * lengths[:, None], starts)
        self.math_font, self.fixed_font = in_family.T / self.text.length
        self.opening_traits, self.closing_traits = traits[starts], traits[self.first_span[1:] - 1]

        self.capitals = self.text.upper > 4 * self.text.lower + 1
        emphasis = (shares > 0.6) @ np.array([1, 2, 4])
        self.look = group_ids(np.rint(self.size * 2), self.font, self.color, emphasis * 2 + self.capitals)
        # Running text sets the norm, even where tables hold more characters.
        weights = self.text.lower * (self.lines["gaps"] == 0) + 0.1 * self.text.length
        self.body_size = max(commonest(self.size, weights, 0.25), 1.0)
        self.body_font, self.body_color = commonest(self.font, weights, 1), commonest(self.color, weights, 1)

    def _find_repeats(self) -> None:
        """Lines share a `wording` if they have the same words, whatever their numbers."""
        text = self.text
        wordless = (text.word_count == 0) * np.minimum(text.length // 6, 3)
        signature = text.signature(text.first_word, text.end_word) + wordless.astype(np.uint64)
        _, firsts, self.wording = np.unique(signature, return_index=True, return_inverse=True)
        self.first_of_wording = firsts[self.wording] == np.arange(len(self))

    @cached_property
    def first_place(self) -> Array:
        """Where each line's words start among the `places`, and then where the last line's end."""
        return np.hstack([self._place_keys.searchsorted(self.text.starts[: len(self)]), len(self.places)])

    def words_of(self, line: int) -> Array:
        return self.places[self.first_place[line] : self.first_place[line + 1]]

    def place_at(self, lines: Array, offsets: Array) -> Array:
        """The word that holds the given character of each given line."""
        found: Array = self.places.take(self._place_keys.searchsorted(self.text.starts[lines] + offsets, "right") - 1)
        return found
