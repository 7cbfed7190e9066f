"""Our own parsers, given what nobody meant them to get. The input is seeded."""

import json
import random
from contextlib import suppress

import pytest
from documents import RICH
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfs import EXAMPLE, edited
from pikepdf import StreamDecodeLevel
from soundness import assert_sound

import rubricator
from rubricator.document.citation import cite
from rubricator.document.numbering import read_marker
from rubricator.export import to_bytes
from rubricator.export.json import from_json
from rubricator.structure.numbering import link_numbers

PIECES = [*"第一十百〇条章之の、（）()．.-①⑳１٣²אבأ§ 0 1 4 9 a i I ſ İ ı K \t", "المادة ", "Article ", "one"]
LINES = st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join), min_size=1, max_size=6)


@settings(max_examples=400)
@given(LINES)
def test_numbers_in_any_script(contract, lines):
    markers = list(map(read_marker, lines))
    for line, marker in zip(lines, markers, strict=True):
        assert marker is None or (0 < marker.end <= len(line) and marker.readings)
        assert isinstance(contract.find(line), list)
    found = link_numbers(markers, [0.0] * len(lines), [0] * len(lines))
    assert all(item.previous < position for position, item in enumerate(found))
    numbers = [marker.number for marker in markers if marker and marker.number]
    assert bool(cite(numbers)) == bool(numbers)


ODD_VALUES = [
    None,
    True,
    -1,
    0,
    7,
    10**12,
    10**30,
    1e300,
    -0.5,
    "",
    " ",
    "b1",
    "b999",
    "\0\n",
    "(",
    [],
    {},
    [0, 0, 0, 0],
]
TEXT_FORMATS = ("markdown", "json", "html", "xml", "chunks")


def damaged(stored, dice):
    """With one value, at any depth, replaced or removed."""
    copy = holder = json.loads(stored)
    while True:
        key = dice.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (holder[key] and isinstance(holder[key], dict | list)) or dice.random() < 0.1:
            break
        holder = holder[key]
    if dice.random() < 0.15:
        del holder[key]
    else:
        holder[key] = dice.choice(ODD_VALUES)
    return json.dumps(copy).encode()


@pytest.mark.parametrize("source", ["contract", "tables and notes"])
def test_damaged_json_is_refused_or_fully_usable(source, contract):
    stored, dice, loaded = rubricator.to_json(contract if source == "contract" else RICH), random.Random(1), 0
    for _ in range(150):
        try:
            document = from_json(damaged(stored, dice), "damaged.json")
        except rubricator.InvalidFileError:
            continue
        loaded += 1
        assert all(isinstance(to_bytes(document, to), bytes) for to in TEXT_FORMATS)
        rubricator.check(document)
    assert 0 < loaded < 150


@pytest.mark.filterwarnings("ignore::rubricator.PageWarning")
def test_a_pdf_with_changed_bytes_is_refused_or_gives_a_sound_document():
    plain, dice = (
        edited(EXAMPLE.read_bytes(), compress_streams=False, stream_decode_level=StreamDecodeLevel.all),
        random.Random(1),
    )
    for _ in range(25):
        pdf = bytearray(plain)
        for _ in range(40):
            pdf[dice.randrange(len(pdf))] = dice.choice(b"0123456789-. ()[]<>/qQT")
        with suppress(rubricator.InvalidFileError):
            assert_sound(rubricator.parse(bytes(pdf), ocr="off"))
