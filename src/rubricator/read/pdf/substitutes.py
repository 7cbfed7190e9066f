"""pdfium's two stand-ins for missing fonts, put into a known state.

It stretches them to fit each glyph that it draws, and leaves them so. The boxes that it gives for letters in such a
font would then depend on what this process drew last, in whichever file.
"""

from functools import cache
from itertools import count

from pypdfium2 import raw

_FONT = b"<</Type/Font/Subtype/Type1/BaseFont/Missing/FirstChar 65/LastChar 65/Widths[0]/FontDescriptor<</Flags %d>>>>"
_PDF = b"""%%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Count 1/Kids[3 0 R]>>endobj
3 0 obj<</Type/Page/MediaBox[0 0 9 9]/Contents 4 0 R/Resources<</Font<</Sans%s/Serif%s>>>>>>endobj
4 0 obj<<>>stream
BT /Sans %.3f Tf (A) Tj /Serif %.3f Tf (A) Tj ET
endstream endobj
trailer<</Root 1 0 R>>"""
_calls = count()


def settle_substitutes() -> None:
    """To be called after drawing a page, with `LOCK` held. It draws one glyph of each."""
    size = 1 + next(_calls) % 5000 / 1000  # a glyph that has been drawn at this size would come from a cache
    content = _PDF % (_FONT % 32, _FONT % 34, size, size)
    pdf = raw.FPDF_LoadMemDocument(content, len(content), None)
    page, bitmap = raw.FPDF_LoadPage(pdf, 0), raw.FPDFBitmap_Create(9, 9, 0)
    raw.FPDF_RenderPageBitmap(bitmap, page, 0, 0, 9, 9, 0, 0)
    raw.FPDFBitmap_Destroy(bitmap)
    raw.FPDF_ClosePage(page)
    raw.FPDF_CloseDocument(pdf)


settle_substitutes_once = cache(settle_substitutes)
