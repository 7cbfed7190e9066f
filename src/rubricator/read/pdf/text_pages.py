"""pdfium's characters of several pages, numbered straight through."""

import ctypes
from collections.abc import Sequence

import numpy as np
from pypdfium2 import raw

from rubricator.arrays import Array, changes
from rubricator.read.pdfium import Handle, each, each_into, handles_of

_NO_CHARACTER = 0x200E  # a mark of direction, which is read as nothing


class TextPages:
    """A character is known by its position. One position after each page holds a line break."""

    def __init__(self, text_pages: Sequence[Handle]) -> None:
        self._pages, self._handles = text_pages, handles_of(text_pages)
        self._counts = np.maximum(each("FPDFText_CountChars", self._handles), 0)
        self._starts = (self._counts + 1).cumsum() - self._counts - 1

    def page_of(self, positions: Array) -> Array:
        return np.searchsorted(self._starts[1:], positions, "right")

    def ask(self, name: str, positions: Array, pointers: bool = False) -> Array:
        return each(name, *self._located(positions), pointers=pointers)

    def ask_into(self, name: str, positions: Array, dtype: str, width: int, as_struct: bool = False) -> Array:
        return each_into(name, *self._located(positions), dtype=dtype, width=width, as_struct=as_struct)

    def _located(self, positions: Array) -> tuple[Array, Array]:
        page = self.page_of(positions)
        return self._handles[page], positions - self._starts[page]

    def codes(self) -> Array:
        """The code point that the file states at each position."""
        starts, ends = self._starts, self._starts + self._counts
        # A string may be twice as long as its count, and then runs over into pages that are yet to be written.
        units, is_shifted = np.zeros(ends[-1] + self._counts.max() + 1, np.uint16), np.zeros(len(starts), bool)
        for index, (start, count) in enumerate(zip(starts.tolist(), self._counts.tolist(), strict=True)):
            buffer = ctypes.c_ushort.from_buffer(units.data, 2 * start)
            is_shifted[index] = raw.FPDFText_GetText(self._pages[index], 0, count, buffer) - 1 != count
        units[ends], units = ord("\n"), units[: ends[-1] + 1]
        is_shifted[self.page_of(np.flatnonzero(units >> 11 == 0x1B))] = True
        codes = units.astype(np.uint32)
        for start, end in zip(starts[is_shifted].tolist(), ends[is_shifted].tolist(), strict=True):
            codes[start:end] = self._codes_one_by_one(start, end)
        return codes

    def _codes_one_by_one(self, start: int, end: int) -> Array:
        """Control characters and surrogates shift a page's string against its characters."""
        codes = self.ask("FPDFText_GetUnicode", np.arange(start, end))
        pairs = np.flatnonzero((codes[:-1] >> 10 == 0x36) & (codes[1:] >> 10 == 0x37))
        if len(pairs):
            codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10 | codes[pairs + 1] & 0x3FF)
            codes[pairs + 1] = _NO_CHARACTER
            # Word names each letter of a formula twice.
            twins = pairs[1:][(np.diff(pairs) == 2) & (np.diff(codes[pairs]) == 0)]
            one, other = (self.ask_into("FPDFText_GetCharOrigin", start + twins - by, "f8", 2) for by in (2, 0))
            codes[twins[(one == other).all(axis=1)]] = _NO_CHARACTER
        return codes

    def text_objects(self, positions: Array, line_starts: Array) -> tuple[Array, Array]:
        """Where among these positions each text object starts, and its address, which may be 0.

        An object's characters come together, so a line that starts and ends in one object needs no more calls, and
        any other is halved until the boundary is found.
        """
        probes = np.sort(np.concatenate([line_starts, (line_starts - 1) % len(positions)]))
        owners, asked = np.empty(len(positions), np.int64), []
        low, high = probes[:-1], probes[1:]
        while len(probes):
            owners[probes] = self.ask("FPDFText_GetTextObject", positions[probes], pointers=True)
            asked.append(probes)
            mixed = (high - low > 1) & ((owners[low] != owners[high]) | (owners[low] == 0))
            low, high = low[mixed], high[mixed]
            probes = (low + high) // 2
            low, high = np.concatenate([low, probes]), np.concatenate([probes, high])
        known = np.sort(np.concatenate(asked))
        firsts = known[changes(owners[known])]
        return firsts, owners[firsts]
