"""Numbers in Chinese and Japanese numerals, and lists that count in Hebrew or Arabic letters."""

_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")} | {"零": 0}
_POWERS = {"十": 10, "百": 100, "千": 1000}
IDEOGRAPHIC_NUMBER = f"[{''.join(_DIGITS | _POWERS)}]{{1,7}}"
_ALPHABETS = ("אבגדהוזחטי", "أبجدهوزحطي")
FOREIGN_LETTER = f"[{''.join(_ALPHABETS)}]"


def ideographic_value(numeral: str) -> int:
    total = digits = 0
    for character in numeral:
        if power := _POWERS.get(character):
            total, digits = total + (digits or 1) * power, 0
        else:
            digits = 10 * digits + _DIGITS[character]
    return total + digits


def letter_value(letter: str) -> int:
    return 1 + max(alphabet.find(letter) for alphabet in _ALPHABETS)
