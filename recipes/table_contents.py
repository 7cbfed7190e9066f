"""What made-up tables say: statements, ledgers, grids of ticks, tables of prose, and the cells of labelled tables."""

from typing import NamedTuple

from table_labels import Place

from rubricator.learn.generate.dice import Dice
from rubricator.learn.generate.made_up_text import Words, capitalise

TICK = "✓"


class Contents(NamedTuple):
    cells: dict[Place, str]
    head: int
    strong_rows: frozenset[int] = frozenset()  # the labels of sections, and totals
    needs_room: bool = False  # without rules or blank space, nobody could tell its rows apart


def _from_rows(header: list[list[str]], body: list[list[str]], strong_rows: frozenset[int] = frozenset()) -> Contents:
    """ "<" is more of the cell on its left, and "^" more of the cell above."""
    places, texts = {}, {}
    for row, own in enumerate(header + body):
        for column, text in enumerate(own):
            if text == "^":
                places[row, column] = places[row - 1, column]
                places[row, column][2] = row
            elif text == "<":
                places[row, column] = places[row, column - 1]
                places[row, column][3] = column
            elif text:
                places[row, column], texts[row, column] = [row, column, row, column], text
    cells = {tuple(places[corner]): text for corner, text in texts.items()}
    return Contents(cells, len(header), frozenset(row + len(header) for row in strong_rows))


def _label(words: Words, dice: Dice, long_share: float) -> str:
    return capitalise(words.say(dice.pick("statement", "long_caption") if dice.chance(long_share) else "ledger"))


def _amount(dice: Dice, digits: int, decimals: int) -> str:
    text = f"{dice.uniform(0, 10 ** dice.randint(max(digits - 2, 1), digits)):,.{decimals}f}"
    return f"({text})" if dice.chance(0.15) else text


def _statement_header(words: Words, dice: Dice, groups: int, columns: list[str]) -> list[list[str]]:
    """Each group has the same `columns`, under a label of its own if they are several."""
    year, unit = int(words.say("year")), dice.pick("", "", "\n$", "\n$’000", "\n£m", "\n(Unaudited)")
    month = dice.pick("", "", words.say("month") + " 31,\n", words.say("month") + " 31, ")
    names = [f"{month}{year - group}" for group in range(groups)]
    if columns[0].isdigit() or dice.chance(0.4):
        names = [words.cased(words.say(dice.pick("header", "header", "topic", "period")), "title") for _ in names]
    corner = dice.pick("", "", words.say("units"), words.say("header"))
    if len(columns) > 1:
        labels = [text for name in names for text in (name, *["<"] * (len(columns) - 1))]
        header = [[corner, *labels], ["^" if corner else "", *[column + unit for column in columns] * groups]]
    else:
        header = [[corner, *(name + unit for name in names)]]
    count = len(header[0]) - 1
    if groups > 1 and dice.chance(0.35):
        header.insert(0, ["", capitalise(words.say(dice.pick("period", "header"))), *["<"] * (count - 1)])
    return header


def _add_column(header: list[list[str]], place: int, label: str) -> None:
    """One that is in no group."""
    for row, own in enumerate(header):
        own.insert(place, "^" if row else label)


def statement(words: Words, dice: Dice) -> Contents:
    year = int(words.say("year"))
    years, parts = (
        [str(year - k) for k in range(dice.pick(2, 2, 3))],
        words.several("header", dice.pick(2, 3, 3, 3, 4, 5)),
    )
    columns = dice.pick(
        [""],
        [""],
        [""],
        years,
        years,
        parts,
        parts,
        parts,
        [words.say("header"), "%"],
        [words.topic(), *parts[:1], "%"],
    )
    groups = dice.randint(1, 6) if len(columns) == 1 else dice.pick(1, 2, 2, 2, 3)
    header = _statement_header(words, dice, groups, columns)
    digits, decimals, long_share = dice.randint(3, 8), dice.pick(0, 0, 1, 2), dice.pick(0, 0.1, 0.3)
    currency, missing, missing_share = dice.pick("", "$ ", "$ "), dice.pick("—", "-", ""), dice.pick(0, 0.1, 0.4)
    has_notes, has_sum = dice.chance(0.3), dice.chance(0.15)

    def figures(is_signed: bool) -> list[str]:
        texts = []
        for column in columns * groups + [""] * has_sum:
            amount = currency * is_signed + _amount(dice, digits, decimals)
            texts.append(
                missing if dice.chance(missing_share) else f"{dice.randint(1, 99)} %" if column == "%" else amount
            )
        return [words.say("n") if dice.chance(0.25) else ""] * has_notes + texts

    body, strong_rows = [], set()
    for _ in range(dice.pick(1, 1, 2, 3, 4)):
        if dice.chance(0.6):
            strong_rows.add(len(body))
            body.append([_label(words, dice, 0.1) + dice.pick("", ":")])
        body += [[_label(words, dice, long_share), *figures(not row)] for row in range(dice.randint(1, 6))]
        if dice.chance(0.7):
            strong_rows.add(len(body))
            body.append(
                [dice.pick("", words.say("total"), f"{words.say('total')} {words.say('ledger')}"), *figures(True)]
            )
    if has_notes:
        _add_column(header, 1, words.say("note_word").capitalize())
    if has_sum:
        _add_column(header, len(header[0]), words.say("total"))
    return _from_rows(header if dice.chance(0.88) else [], body, frozenset(strong_rows))


def ledger(words: Words, dice: Dice) -> Contents:
    """Each row has an amount in just one of two columns."""
    debit_share, long_share, has_balance = dice.uniform(0.1, 0.9), dice.pick(0, 0.2, 0.5), dice.chance(0.7)
    body = []
    for _ in range(dice.randint(4, 30)):
        amounts = [_amount(dice, 4, 2).strip("()"), ""][:: 1 if dice.chance(debit_share) else -1]
        balance = [_amount(dice, 5, 2).strip("()")] * has_balance
        body.append([words.say("short_date"), _label(words, dice, long_share), *amounts, *balance])
    return _from_rows([[words.say("header") for _ in body[0]]] if dice.chance(0.5) else [], body)


def ticks(words: Words, dice: Dice) -> Contents:
    count, filled, marks = dice.randint(2, 8), dice.uniform(0.2, 0.7), dice.pick(TICK, TICK, "X", "•", "CM", "RACI")
    long_share, has_numbers = dice.pick(0, 0.3, 0.9), dice.chance(0.3)
    body = []
    for _ in range(dice.randint(3, 14)):
        own = [dice.choice(marks) if dice.chance(filled) else "" for _ in range(count)]
        own[dice.randrange(count)] = dice.choice(marks)
        label = words.say("person") if not long_share and dice.chance(0.5) else _label(words, dice, long_share)
        body.append([label, *own, *[str(dice.randint(1, 999))] * has_numbers])
    rule = dice.pick("header", "topic", "initial")
    return _from_rows([[dice.pick("", words.say("header")), *(capitalise(words.say(rule)) for _ in body[0][1:])]], body)


def records(words: Words, dice: Dice) -> Contents:
    """Columns of words. Some are long enough to wrap, and there may be only one."""
    short, long = ("topic", "person", "firm", "town", "date", "quantity", "file_number", "n"), ("statement", "fragment")
    count = dice.pick(1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6)
    rules = [dice.choice(long if column and dice.chance(0.45) else short) for column in range(count)]
    missing_share, ending = dice.pick(0, 0, 0.15), dice.pick("", ".")
    most_items, bullet = dice.pick((1, ""), (1, ""), (1, ""), (1, ""), (3, "• "), (2, ""))

    def text(rule: str, column: int) -> str:
        if column and dice.chance(missing_share):
            return ""
        count = dice.randint(1, most_items) if column else 1
        return "\n".join(
            bullet * (rule in long) + capitalise(words.say(rule)) + ending * (rule in long) for _ in range(count)
        )

    body = [[text(rule, column) for column, rule in enumerate(rules)] for _ in range(dice.randint(2, 9))]
    grouped_share = dice.pick(0, 0, 0, 0.6) if count > 2 else 0
    for row in body[1:]:
        row[0] = "^" if dice.chance(grouped_share) else row[0]
    header = [[capitalise(words.say(dice.pick("header", "header", "topic"))) for _ in rules]]
    sections = frozenset()
    if count > 2 and not grouped_share and dice.chance(0.3):
        body = [row for own in body for row in ([[words.topic()], own] if dice.chance(0.3) else [own])]
        sections = frozenset(number for number, row in enumerate(body) if len(row) == 1)
    contents = _from_rows(header if count == 1 or dice.chance(0.85) else [], body, sections)
    return contents._replace(needs_room=most_items > 1)


def made_up_contents(words: Words, dice: Dice) -> Contents:
    return dice.pick(statement, statement, statement, records, records, ledger, ticks)(words, dice)
