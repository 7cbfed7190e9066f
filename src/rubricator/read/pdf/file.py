"""The file behind an open PDF, for the few questions that pdfium cannot answer."""

import mmap
import re
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rubricator.read.pdf.passwords import open_with_password

if TYPE_CHECKING:
    import pikepdf

    from rubricator.read.pdf.glyphs import GlyphNames

_LAYER_KEY = re.compile(rb"/(?:OC[^A-Za-z]|O#43|#4[Ff])")


class HiddenLayers(NamedTuple):
    """The names of a file's layers that are switched off, and whether a form on one page is itself in such a layer."""

    names: frozenset[str] = frozenset()
    hold_a_form: bool = False


class PdfFile:
    """Pages are given by their indexes. A file that only pdfium can open has no answers."""

    def __init__(self, source: Path | bytes, password: str | None, cleanup: ExitStack) -> None:
        self._source, self._password, self._cleanup = source, password, cleanup
        self._filler: object = None

    def form_filler(self, create: Callable[[ExitStack], object]) -> object:
        """pdfium's, which lasts until the file is closed."""
        self._filler = self._filler or create(self._cleanup)
        return self._filler

    @cached_property
    def may_layer_forms(self) -> bool:
        """A form's dictionary is never compressed or encrypted, so one that names a layer shows in the bytes."""
        if isinstance(self._source, bytes):
            return bool(_LAYER_KEY.search(self._source))
        with self._source.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
            return bool(_LAYER_KEY.search(mapped))

    @property
    def portfolio(self) -> "pikepdf.Pdf | None":
        """The file, if it only wraps the documents that are attached to it."""
        return self._opened if self._opened is not None and "/Collection" in self._opened.Root else None

    def glyph_names(self, index: int) -> "GlyphNames":
        from rubricator.read.pdf.dictionaries import glyph_names

        return glyph_names(pdf, index) if (pdf := self._with_page(index)) is not None else {}

    def switched_off_annotations(self, index: int) -> set[int]:
        from rubricator.read.pdf.dictionaries import switched_off_annotations

        return switched_off_annotations(pdf, index) if (pdf := self._with_page(index)) is not None else set()

    def chosen_buttons(self, index: int) -> set[int]:
        from rubricator.read.pdf.dictionaries import chosen_buttons

        return chosen_buttons(pdf, index) if (pdf := self._with_page(index)) is not None else set()

    def missing_drawings(self, index: int) -> dict[int, str]:
        from rubricator.read.pdf.appearances import missing_drawings

        return missing_drawings(pdf, index) if (pdf := self._with_page(index)) is not None else {}

    def hidden_layers(self, index: int) -> HiddenLayers:
        from rubricator.read.pdf.dictionaries import has_switched_off_form, switched_off_layers

        if (pdf := self._with_page(index)) is None:
            return HiddenLayers()
        names = frozenset(str(layer.get("/Name", "")) for layer in switched_off_layers(pdf))
        return HiddenLayers(names, has_switched_off_form(pdf, index))

    def _with_page(self, index: int) -> "pikepdf.Pdf | None":
        return self._opened if self._opened is not None and index < len(self._opened.pages) else None

    @cached_property
    def _opened(self) -> "pikepdf.Pdf | None":
        import pikepdf

        with suppress(pikepdf.PdfError, pikepdf.PasswordError):
            return self._cleanup.enter_context(open_with_password(self._source, self._password))
        return None
