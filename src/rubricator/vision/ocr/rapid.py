"""PaddleOCR's networks, as the rapidocr package carries them. Our own lines stand in for its slow text detector."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import groupby, pairwise
from pathlib import Path
from unicodedata import normalize

import cv2
import numpy as np

from rubricator.arrays import Array, changes
from rubricator.errors import MissingExtraError
from rubricator.vision.ocr import OcrWord, sureness
from rubricator.vision.ocr.gaps import find_gaps, fit_to_ink, widest_gap
from rubricator.vision.runtime import Network, open_network

_RECOGNISER, _TURN_CLASSIFIER = "PP-OCRv6_rec_small.onnx", "ch_ppocr_mobile_v2.0_cls_mobile.onnx"
_HEIGHT, _TURN_WIDTH = 48, 192
_WIDENING = 1.1  # or the two halves of an "ll" can fall into one step of the output
_MAY_LOSE_SPACE = re.compile(r"""[)\].,;:"”][A-Za-z(\["“]|\d[A-Z(]|[a-z][A-Z(]""").fullmatch
_SURELY_TURNED = 0.4


@cache
def _network(name: str) -> Network:
    package = find_spec("rapidocr")
    file = Path(package.origin).with_name("models") / name if package and package.origin else None
    if not file or not file.is_file():
        raise MissingExtraError("OCR", f"needs rapidocr's {name}; install Rubricator's [scan] extra")
    return open_network(file.read_bytes())


def _run(name: str, pictures: Array) -> Array:
    channels = np.repeat(pictures[:, None].astype(np.float32) / 127.5 - 1, 3, axis=1)
    chances: Array = _network(name).run({"x": channels})[0]
    return chances


def _fit_height(line: Array, widening: float = 1.0) -> Array:
    width = max(round(line.shape[1] * _HEIGHT / len(line) * widening), 16)
    return cv2.resize(line, (width, _HEIGHT), interpolation=cv2.INTER_AREA if len(line) > _HEIGHT else cv2.INTER_CUBIC)


@cache
def _characters() -> list[str]:
    known = _network(_RECOGNISER).metadata["character"].splitlines()
    # It has single characters for Roman numerals, which no document means.
    return ["", *(normalize("NFKC", sign) if "Ⅰ" <= sign <= "ⅿ" else sign for sign in known), " "]


class RapidOcr:
    def read(self, line: Array) -> list[OcrWord]:
        chances = _run(_RECOGNISER, _fit_height(line, _WIDENING)[None])[0]
        best, step = chances.argmax(axis=1), line.shape[1] / len(chances)
        places = np.flatnonzero(changes(best) & (best > 0)).tolist()
        glyphs = [
            OcrWord(_characters()[best[place]], place * step, (place + 1) * step, float(chances[place, best[place]]))
            for place in places
        ]
        words = (list(run) for is_space, run in groupby(_with_lost_spaces(glyphs, line), _is_space) if not is_space)
        return fit_to_ink([_as_word(word) for word in words], line)


def _is_space(glyph: OcrWord) -> bool:
    return glyph.text.isspace()


def _as_word(glyphs: list[OcrWord]) -> OcrWord:
    return OcrWord("".join(glyph.text for glyph in glyphs), glyphs[0].left, glyphs[-1].right, sureness(glyphs) ** 3)


def _with_lost_spaces(glyphs: list[OcrWord], line: Array) -> Iterator[OcrWord]:
    """The network often leaves out the space after a bracket or a number. A gap as wide as the spaces is one."""
    gaps, seen = find_gaps(line), [position for position, glyph in enumerate(glyphs) if not _is_space(glyph)]
    widths = {
        after: np.ptp(widest_gap(gaps, glyphs[before].right, glyphs[after].left)) for before, after in pairwise(seen)
    }
    spaces = [width for after, width in widths.items() if _is_space(glyphs[after - 1])]
    least = max(0.9 * float(np.median(spaces)), 0.15 * len(line)) if spaces else 0.6 * len(line)
    for position, glyph in enumerate(glyphs):
        before = glyphs[position - 1].text
        if widths.get(position, 0) >= least and _MAY_LOSE_SPACE(before + glyph.text):
            yield glyph._replace(text=" ")
        yield glyph


def upside_down(lines: Sequence[Array]) -> bool:
    """Each sample is judged both ways up, so that a script which the network does not know leaves the page as it is."""
    samples = [line[:, (line.shape[1] - _TURN_WIDTH) // 2 :][:, :_TURN_WIDTH] for line in map(_fit_height, lines)]
    if not (samples := [sample for sample in samples if sample.shape[1] == _TURN_WIDTH]):
        return False
    upright = np.stack(samples)
    turned = _run(_TURN_CLASSIFIER, upright)[:, 1]
    if turned.mean() <= 0.5:
        return False
    return bool((turned - _run(_TURN_CLASSIFIER, upright[:, ::-1, ::-1])[:, 1]).mean() > _SURELY_TURNED)
