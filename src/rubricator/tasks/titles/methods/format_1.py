"""The features of the `boosted` models of model format 1, whose files name none. These lists must never change."""

_LINE = """
length word_count wordless share_lower share_upper share_digits share_spaces stops commas colons dashes brackets quotes
underscores math_signs money_signs at_signs other_signs starts_lower starts_upper starts_digit starts_bracket
starts_quote ends_lower ends_upper ends_digit ends_stop ends_comma ends_colon ends_semicolon ends_dash ends_bracket
ends_quote ends_underscore ends_question words_capitalised words_in_capitals capitals size size_sign largest_size
opening_size largest_on_page bold italic underline starts_bold starts_italic starts_underlined ends_bold ends_italic
ends_underlined body_font math_font fixed_pitch body_color span_count look_share letter_width left right centred_on_page
top near_top near_bottom askew apart gaps widest_gap runs_in_row rule_above rule_below between_rules upright_rules
dividing_rules backing curves in_picture near_picture first_page early_page only_page repeats repeats_in_place
repeats_a_page repeats_in_place_a_page share_of_repeats_in_place page_repeats first_of_repeats new_page new_column jumps
next_jumps after_furniture pitch extra_space extra_space_sign next_extra_space pitch_against_previous pitch_against_next
indent flush_left slack flush_right centred marker_width fill column_width room_before fits_before room_before_nearby
fits_before_nearby left_against_previous left_against_next left_against_previous_text right_against_previous
centre_against_previous left_as_previous left_as_next left_as_previous_text right_as_previous centre_as_previous
tab_as_previous numbered_at_margin beside_numbered_at_margin document_pitch document_spaced document_justified
document_bold early_line look_as_previous look_as_next font_as_previous color_as_previous face_goes_on
size_against_previous size_against_next like_contents_entry listed listed_elsewhere document_has_contents number_arabic
number_lower_letter number_upper_letter number_lower_roman number_upper_roman bullet number_bare number_dotted
number_closed number_enclosed number_bracketed number_of_part number_of_chapter number_of_article number_of_section
number_of_attachment number_after_other_word number_has_second_part number_has_third_part number_has_fourth_part
number_is_one number_is_high number_skips number_has_previous number_has_following number_extends number_is_extended
list_length indent_as_previous_item face_as_previous_item lines_from_previous_item indent_as_next_item face_as_next_item
lines_to_next_item opening_by_style opening_by_punctuation opening_by_capitals opening_wraps gap_after_opening
opening_fills_line only_marker opening_word_count opening_is_short opening_capitalised opening_in_capitals
after_opening_capitalised after_opening_in_capitals opening_bold opening_italic opening_underlined opening_coloured
text_starts_lower text_starts_upper text_starts_quote opening_ends_stop opening_ends_colon opening_ends_dash
opening_ends_quote after_opening_lower after_opening_upper after_opening_bracket cue_references after_cue_references
cue_abstract after_cue_abstract cue_keywords after_cue_keywords cue_contents after_cue_contents cue_signing
after_cue_signing cue_caption after_cue_caption cue_statement after_cue_statement cue_continued after_cue_continued
look_listed look_set_off look_short look_starts_lower look_ends_stop look_in_row look_short_opening look_before_prose
look_first_of_wording look_count opening_style_listed opening_style_set_off opening_style_short
opening_style_starts_lower opening_style_ends_stop opening_style_in_row opening_style_short_opening
opening_style_before_prose opening_style_first_of_wording opening_style_count
""".split()
_PIECE = "run_in further_lines size last_slack next_pitch next_indent look_as_next next_first_kind".split()
_KINDS = (
    "lower upper digit space stop comma colon semicolon dash open close quote blank math money at ask other".split()
)
_ROW = [
    *"begins_with_numbering is_bold is_italic is_all_caps begins_with_cap is_underlined length word_count".split(),
    *"words_capitalised words_in_capitals share_lower share_upper share_digits share_spaces".split(),
    *(f"count_{kind}" for kind in _KINDS[4:]),
    *(f"{end}_{kind}" for end in ("starts", "ends") for kind in _KINDS),
]


def format_1_features(vocabulary: list[str], from_documents: bool) -> list[str]:
    of_layout = [*(f"line_{name}" for name in _LINE), *_PIECE] if from_documents else []
    return [*of_layout, *_ROW, *(f"word_is_{word}" for word in vocabulary)]
