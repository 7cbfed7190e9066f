"""Which engine reads a language on this machine."""

import os
import sys
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

from rubricator.errors import MissingExtraError
from rubricator.vision.ocr import OcrEngine
from rubricator.vision.ocr.checked import Checked
from rubricator.vision.ocr.rapid import RapidOcr

# Those in Latin or Chinese characters, by Tesseract's names.
_RAPID_LANGUAGES = frozenset(
    "afr cat ces chi_sim chi_tra cym dan deu eng est eus fin fra gle glg hrv hun ind isl ita jpn lat lav lit ltz mlt "
    "msa nld nor pol por ron slk slv spa sqi swa swe tur".split()
)
_DATA_FOLDERS = (
    "/usr/share/tesseract-ocr/5/tessdata",
    "/usr/share/tesseract-ocr/4.00/tessdata",
    "/usr/share/tesseract/tessdata",
    "/usr/share/tessdata",
    "/usr/local/share/tessdata",
    "/opt/homebrew/share/tessdata",
    f"{sys.prefix}/share/tessdata",
)


def choose_engine(name: str, language: str) -> OcrEngine:
    """`name` is "auto", "tesseract" or "rapidocr". `language` is as Tesseract writes it: "eng", "deu+fra"."""
    languages = language.split("+")
    folder = None if name == "rapidocr" else tesseract_data(languages)
    knows_script = _RAPID_LANGUAGES.issuperset(languages)
    if not folder and (name == "tesseract" or not knows_script):
        raise _what_is_missing(name, languages)
    return _engine(folder, language, knows_script)


def tesseract_data(languages: list[str]) -> Path | None:
    folders = _folders() if find_spec("tesserocr") else []
    return next((folder for folder in folders if not _missing(languages, folder)), None)


def _folders() -> list[Path]:
    return list(map(Path, [prefix] if (prefix := os.environ.get("TESSDATA_PREFIX")) else _DATA_FOLDERS))


def _missing(languages: list[str], folder: Path) -> list[str]:
    return [language for language in languages if not (folder / f"{language}.traineddata").is_file()]


def _what_is_missing(name: str, languages: list[str]) -> MissingExtraError:
    unknown = "+".join(language for language in languages if language not in _RAPID_LANGUAGES)
    if not find_spec("tesserocr"):
        cause = "needs the tesserocr package, which the [scan] extra installs only on Linux and on macOS 15 or later"
        if unknown:
            return MissingExtraError(f"language {unknown}", cause)
        return MissingExtraError(f"--ocr {name}", f"{cause}; --ocr rapidocr reads {'+'.join(languages)} without it")
    if name == "rapidocr":
        return MissingExtraError(f"language {unknown}", "rapidocr cannot read it; use --ocr tesseract")
    # Tesseract takes all languages from one folder.
    missing = min((_missing(languages, folder) for folder in _folders()), key=len)
    if prefix := os.environ.get("TESSDATA_PREFIX"):
        remedy = f"put {' and '.join(f'{one}.traineddata' for one in missing)} into {prefix} (TESSDATA_PREFIX)"
    elif sys.platform == "darwin":
        remedy = "`brew install tesseract tesseract-lang`, or set TESSDATA_PREFIX"
    else:
        packages = " ".join(f"tesseract-ocr-{one.replace('_', '-')}" for one in missing)
        remedy = f"`apt install {packages}`, or set TESSDATA_PREFIX"
    return MissingExtraError(f"language {'+'.join(missing)}", f"needs Tesseract's data: {remedy}")


@lru_cache(maxsize=4)
def _engine(folder: Path | None, language: str, knows_script: bool) -> OcrEngine:
    if not folder:
        return RapidOcr()
    from rubricator.vision.ocr.tesseract import Tesseract

    return Checked(Tesseract(folder, language), RapidOcr(), knows_script)
