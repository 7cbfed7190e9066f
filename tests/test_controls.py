"""No field of stored JSON sends a control character to the terminal."""

import json
import re

import msgspec
import pytest
from documents import RICH
from msgspec.structs import replace

import rubricator
from rubricator.document import ROLES, ZONES
from rubricator.export import FORMATS

CONTROLS = "\x1b[2J\x07\x08\r\x00\x7f\x85\x9b"
OBEYED = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")
TEXT_FORMATS = [name for name in FORMATS if name not in ("pdf", "page", "parquet", "csv")]


def tainted(value, key=None):
    """With controls after every string that may be any string."""
    if isinstance(value, dict):
        return {key: tainted(inner, key) for key, inner in value.items()}
    if isinstance(value, list | tuple):
        return [tainted(inner, key) for inner in value]
    is_free = isinstance(value, str) and key not in ("status", "problem") and value not in (*ROLES, *ZONES)
    return value + CONTROLS if is_free else value


@pytest.fixture(params=["contract", "rich"])
def stored(request, contract, tmp_path):
    document = contract if request.param == "contract" else RICH
    document = replace(document, kind="letter", pages=(*document.pages, rubricator.Page(9, 612, 792, "no_text")))
    (tmp_path / "a.json").write_text(json.dumps(tainted(msgspec.to_builtins(document))), encoding="utf-8")
    return tmp_path / "a.json"


@pytest.mark.parametrize("to", TEXT_FORMATS)
def test_no_text_format_holds_a_control(stored, to):
    written = rubricator.to_bytes(rubricator.load(stored), to, rubricator.ExportSettings(keep_furniture=True)).decode()
    assert not OBEYED.search(written)
    assert r"\u001b[2J\u0007\b\r\u0000\u007f\u0085\u009b" in written or "␛[2J␇␈" in written


@pytest.mark.parametrize("command", ["parse", "outline", "check"])
def test_no_command_prints_a_control(run, stored, command):
    _, out, err = run(command, stored)
    assert "page 9: no usable text" in err
    assert not OBEYED.search(out + err)


def test_json_loses_no_control(stored):
    document = rubricator.load(stored)
    assert msgspec.json.decode(rubricator.to_json(document), type=rubricator.Document) == document
