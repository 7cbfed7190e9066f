"""What the code network sees of each line."""

# Compiled with Cython.

import re
from math import sqrt

import numpy as np

from rubricator.layout.line import TextLine
from rubricator.lettering import CLOSE, COLON, COMMA, DIGIT, LOWER, MATH, OPEN, OTHER, SEMICOLON, STOP, UPPER
from rubricator.networks.features import FeatureRows, log_count, soft
from rubricator.networks.network import Inputs
from rubricator.structure.code.candidates import is_statement
from rubricator.structure.code.fixed_pitch import FixedFonts
from rubricator.structure.lines.style import DocumentStyle

_SIGNS = ("{}", "[]", "()", "<>", "=", "\\", "_", "/", "#%", "$", "\"'`", "|&*+", "-", ".", ",", ":", ";", "←≤≥∈")
_SIGN_NAMES: list[str] = [f"count of {signs}" for signs in _SIGNS]
_SIGN_OF: dict[int, int] = {ord(sign): number for number, signs in enumerate(_SIGNS) for sign in signs}
_COMMENT = re.compile(r"(?:\d+:? )?(?:#|//|/\*|\*/|%|--|;;|<!--)").match
_ADDRESS = re.compile(r"https?:|www\.|\w@\w").search
_TYPED_RULE = re.compile(r"[-=_.]{5}").search
_ITEM = re.compile(r"[•◦▪–●■]|\(?\w{1,3}[.)] |\d+\.\d").match
_NUMBERED = re.compile(r"\d{1,4}(?::|\b(?![.,)]))").match


def code_inputs(lines: list[TextLine], style: DocumentStyle, fonts: FixedFonts, typed: float) -> Inputs:
    """Lines are grouped by page and look. `typed` is the share of the document's lines that have a fixed pitch."""
    row = FeatureRows(len(lines))
    for k in range(len(lines)):
        line = lines[k]
        row.add("typed_share", typed)
        _add_type(row, line, style, fonts)
        _add_wording(row, line)
        _add_signs(row, line)
        _add_place(row, line, lines[max(k - 1, 0)])
        _add_surroundings(row, line)
        row.end_row()
    words = np.array([(line.phrase.first, line.phrase.second, line.phrase.last) for line in lines], np.uint64)
    groups = np.array([[line.page_index * len(style.lines) + line.look] for line in lines], np.int64)
    return Inputs(row.features(), words, groups)


def _add_type(row: FeatureRows, line: TextLine, style: DocumentStyle, fonts: FixedFonts) -> None:
    row.add("fixed_pitch", fonts.share_of(line))
    row.add("opens_fixed", fonts.holds(line.words[0]))
    row.add("closes_fixed", fonts.holds(line.words[-1]))
    row.add("body_font", line.face.font == style.body_font)
    row.add("body_color", line.face.color == style.body_color)
    row.add("size", soft(5 * (line.size / style.body_size - 1)))
    row.add("opens_small", line.opening_face.size < 0.9 * line.largest_size)
    row.add("bold", line.bold)
    row.add("italic", line.italic)
    row.add("math_font", line.math_font)
    row.add("spans", log_count(line.span_count, 12))
    row.add("changes_color", line.opening_face.color != line.face.color or line.closing_face.color != line.face.color)
    row.add("linked", line.face.style.link is not None)
    row.add("look_share", sqrt(style.look_shares[line.look]))


def _add_wording(row: FeatureRows, line: TextLine) -> None:
    letters, length = line.letters, len(line.text)
    row.add("length", log_count(length, 120))
    row.add("words", log_count(line.phrase.count + 1, 20))
    row.add("lower_share", letters.lower / length)
    row.add("upper_share", letters.upper / length)
    row.add("digit_share", letters.digits / length)
    row.add("space_share", (letters.spaces - 1) / length)
    row.add("words_to_a_space", soft(line.phrase.count / letters.spaces))
    row.add("capitalised", line.phrase.capitalised_share())
    row.add("opens_lower", letters.first == LOWER)
    row.add("opens_upper", letters.first == UPPER)
    row.add("opens_sign", letters.first == MATH or letters.first == OTHER)
    row.add("opens_closing", letters.first == CLOSE)
    row.add("ends_letter", letters.last <= UPPER)
    row.add("ends_digit", letters.last == DIGIT)
    row.add("ends_stop", letters.last == STOP)
    row.add("ends_comma", letters.last == COMMA)
    row.add("ends_colon", letters.last == COLON)
    row.add("ends_semicolon", letters.last == SEMICOLON)
    row.add("ends_opening", letters.last == OPEN)
    row.add("ends_closing", letters.last == CLOSE)


def _add_signs(row: FeatureRows, line: TextLine) -> None:
    text = line.text
    counts: list[int] = [0] * len(_SIGN_NAMES)
    for character in text:
        if not character.isalnum() and character != " " and (number := _SIGN_OF.get(ord(character), -1)) >= 0:
            counts[number] += 1
    for number in range(len(counts)):
        row.add(_SIGN_NAMES[number], log_count(counts[number] + 1, 6))
    row.add("statement", is_statement(line))
    row.add("comment", _COMMENT(text) is not None)
    row.add("address", _ADDRESS(text) is not None)
    row.add("typed_rule", _TYPED_RULE(text) is not None)
    row.add("item", _ITEM(text) is not None)
    row.add("numbered", _NUMBERED(text) is not None)


def _add_place(row: FeatureRows, line: TextLine, before: TextLine) -> None:
    jumps: bool = line.page_index != before.page_index or line.baseline < before.baseline + 0.3 * line.size
    pitch = 0.0 if jumps else (line.baseline - before.baseline) / line.size
    indent, slack = (line.left - line.column_left) / line.size, (line.column_right - line.right) / line.size
    row.add("jumps", jumps)
    row.add("pitch", min(pitch, 5.0))
    row.add("follows_closely", 0 < pitch < 1.45)
    row.add("shift", 0.0 if jumps else soft((line.left - before.left) / line.size))
    row.add("aligned", abs(line.left - before.left) < 0.1 * line.size)
    row.add("same_size", abs(line.size - before.size) < 0.2)
    row.add("same_font", line.face.font == before.face.font)
    row.add("same_backing", abs(line.backing - before.backing) < 0.005)
    row.add("indent", soft(indent))
    row.add("slack", soft(slack))
    row.add("centred", indent > 1.5 and abs(indent - slack) < 1)
    row.add("gaps", log_count(line.gaps + 1, 6))
    row.add("widest_gap", soft(line.widest_gap))
    row.add("runs_in_row", log_count(line.runs_in_row, 8))
    row.add("in_margin", not 0.08 < line.baseline / line.page_height < 0.92)
    row.add("repeats_in_place", line.repeats_in_place > 0)
    row.add("wide_page", line.page_width > line.page_height)


def _add_surroundings(row: FeatureRows, line: TextLine) -> None:
    row.add("rule_above", line.rule_above < 1.6 * line.size)
    row.add("rule_below", line.rule_below < 1.6 * line.size)
    row.add("uprights", log_count(line.uprights + 1, 6))
    row.add("dividers", log_count(line.dividers + 1, 6))
    row.add("shaded", line.backing > 0.01)
    row.add("in_grid", line.grid > 0)
    row.add("in_picture", line.to_picture <= 0)
    row.add("curves", log_count(line.curves + 1, 20))
