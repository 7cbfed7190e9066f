"""In many typefaces 1, l and I are one shape. In a clause's number, its neighbours say which is meant."""

import re

from rubricator.vision.ocr import OcrWord

_NAMES_PART = re.compile(r"(?i)article|section|part|chapter|clause|schedule|exhibit|annex|appendix").fullmatch
_DOTTED = re.compile(r"(?=.*\d)[\dl|]{1,2}(?:\.[\dlIO|]{1,2})+[.,]?").fullmatch
_ROMAN = re.compile(r"(?=.*[IVXl])[IVXLl|1]{2,6}[.,:]?").fullmatch
_SMALL_ROMAN = re.compile(r"\((?!x?l)(?=.*[ivx])[ivxl1|]{2,5}\)").fullmatch


def mend_number(words: list[OcrWord]) -> list[OcrWord]:
    """The line, with the number that opens it put right."""
    position = int(len(words) > 1 and bool(_NAMES_PART(words[0].text)))
    if len(words) <= position:
        return words
    text = words[position].text
    if _DOTTED(text):
        text = re.sub("[lI|]", "1", text).replace("O", "0")
    elif _ROMAN(text) and (position or text.endswith(".")):
        text = re.sub("[l|1]|(?<=[IVl|1])L", "I", text)
    elif _SMALL_ROMAN(text):
        text = re.sub("[l|1]", "i", text)
    return [*words[:position], words[position]._replace(text=text), *words[position + 1 :]]
