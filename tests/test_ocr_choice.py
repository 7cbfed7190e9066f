"""What a user is told when no engine can read a language."""

import pytest

from rubricator.errors import MissingExtraError
from rubricator.vision.ocr import choice


@pytest.fixture(autouse=True)
def linux_with_english_and_french(monkeypatch, tmp_path):
    for language in ("eng", "fra"):
        (tmp_path / f"{language}.traineddata").touch()
    monkeypatch.delenv("TESSDATA_PREFIX", raising=False)
    monkeypatch.setattr(choice, "_DATA_FOLDERS", (tmp_path / "absent", tmp_path))
    monkeypatch.setattr(choice, "find_spec", lambda name: True)
    monkeypatch.setattr(choice.sys, "platform", "linux")


def refusal(engine, language):
    with pytest.raises(MissingExtraError) as raised:
        choice.choose_engine(engine, language)
    return str(raised.value)


def test_the_missing_languages_are_named():
    assert refusal("auto", "rus+eng").startswith(
        "language rus: needs Tesseract's data: `apt install tesseract-ocr-rus`"
    )
    assert "`apt install tesseract-ocr-chi-sim tesseract-ocr-ell`" in refusal("auto", "chi_sim+ell+fra")


def test_a_folder_that_the_user_chose_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("TESSDATA_PREFIX", str(tmp_path))
    assert f"put deu.traineddata into {tmp_path}" in refusal("tesseract", "deu+eng")


def test_rapidocr_is_not_said_to_need_tesseracts_data():
    assert refusal("rapidocr", "rus+eng") == "language rus: rapidocr cannot read it; use --ocr tesseract"


def test_without_tesserocr_no_data_would_help(monkeypatch):
    monkeypatch.setattr(choice, "find_spec", lambda name: None)
    assert refusal("auto", "rus+eng").startswith("language rus: needs the tesserocr package")
    assert refusal("tesseract", "eng").endswith("macOS 15 or later; --ocr rapidocr reads eng without it")
