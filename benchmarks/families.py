"""Families of documents on a fixed template, as real PDFs whose blocks move with their content.

`template` fixes a family's fonts, margins and wording, and `seed` one document's content. Parts are optional, vary in
length and run over pages. A parsed block gets the labels of the lines that lie in it, as a reviewer would give them.
"""

import io
from collections.abc import Callable

from msgspec.structs import replace
from reportlab.lib.utils import simpleSplit
from reportlab.pdfgen.canvas import Canvas

import rubricator
from rubricator import Block, Document
from rubricator.learn.generate.dice import Dice
from rubricator.learn.generate.made_up_text import Words, capitalise

WIDTH, HEIGHT = 612, 792
FONTS = [("Times-Roman", "Times-Bold"), ("Helvetica", "Helvetica-Bold"), ("Courier", "Courier-Bold")]


class Form:
    """A page that fills from the top. `fixed` rolls the same in all documents of a template, and `dice` anew."""

    def __init__(self, template: int, seed: int) -> None:
        self.fixed, self.dice = Dice(template), Dice(f"{template} {seed}")
        while (words := Words(self.dice, legal=True)).language != "en":
            pass
        self.say, self.sentences, self.topic = words.say, words.sentences, words.topic
        self.fonts, self.size = self.fixed.choice(FONTS), self.fixed.pick(10, 10.5, 11)
        self.left = self.fixed.pick(60, 72, 84)
        self.emphasis = self.fixed.chance(0.6)
        self.y = 60 + self.dice.uniform(0, 25)
        self.marks: list[tuple[str, int, float, float]] = []
        self._file = io.BytesIO()
        self._canvas = Canvas(self._file, (WIDTH, HEIGHT), invariant=True)

    def put(self, text: str, label: str = "", x: float = 0, width: float = 0, **style: float) -> None:
        """`style` may hold `bold`, `larger` (points), `align` (0 left, 0.5 centre, 1 right) and `gap` (lines)."""
        font, size = self.fonts[bool(style.get("bold"))], self.size + style.get("larger", 0)
        width = width or WIDTH - 2 * self.left - x
        for line in simpleSplit(text, font, size, width):
            self.keep(size)
            length = self._canvas.stringWidth(line, font, size)
            start = self.left + x + (width - length) * style.get("align", 0)
            self._draw(line, label, start, self.y + size, font, size)
            self.y += size * 1.2
        self.y += self.size * style.get("gap", 1.1)

    def beside(self, *parts: tuple[str, str, float, float], bold_first: bool = False, gap: float = 1.1) -> None:
        """Each part is (text, label, x, width)."""
        self.keep(100 if gap else 14)
        top, bottom = self.y, self.y
        for position, part in enumerate(parts):
            self.y = top
            self.put(*part, bold=bold_first and not position, gap=gap)
            bottom = max(bottom, self.y)
        self.y = bottom

    def keep(self, height: float) -> None:
        if self.y + height > HEIGHT - 72:
            self._end_page()

    def finish(self) -> bytes:
        self._end_page()
        self._canvas.save()
        return self._file.getvalue()

    def _end_page(self) -> None:
        self._draw(f"Page {self._canvas.getPageNumber()}", "", WIDTH / 2 - 14, HEIGHT - 40, self.fonts[0], 8)
        self._canvas.showPage()
        self.y = 64

    def _draw(self, line: str, label: str, x: float, y: float, font: str, size: float) -> None:
        self._canvas.setFont(font, size)
        self._canvas.drawString(x, HEIGHT - y, line)
        if label:
            middle = x + self._canvas.stringWidth(line, font, size) / 2
            self.marks.append((label, self._canvas.getPageNumber(), middle, y - size / 3))

    def address(self) -> str:
        person = [self.say("person")] * self.dice.chance(0.6)
        return "\n".join(person + self.say("address").split(" / ") + ["United States"] * self.dice.chance(0.3))

    def money(self) -> str:
        return f"${self.dice.randint(1, 10 ** self.dice.randint(2, 6)):,}.00"

    def maybe(self, chance: float, text: str, label: str = "", **style: float) -> None:
        if self.dice.chance(chance):
            self.put(text, label, **style)


def letter(form: Form) -> None:
    dice, say = form.dice, form.say
    sender, date, has_cues = form.fixed.pick(0, 0.5, 1), form.fixed.pick(0, 1), form.fixed.chance(0.5)
    form.put(form.address(), "sender", align=sender, gap=dice.uniform(1.5, 3))
    form.put(say("date"), "date", align=date)
    form.maybe(0.6, "Our ref: " * has_cues + say("file_id"), "reference")
    form.maybe(0.4, dice.pick("BY COURIER", "PRIVATE AND CONFIDENTIAL", "By email and post"))
    form.put(form.address(), "recipient", gap=dice.uniform(1.2, 2.5))
    form.maybe(0.8, "Re: " * has_cues + form.topic("title"), "subject", bold=form.emphasis)
    form.put(dice.pick(f"Dear {say('person')},", "Dear Sir or Madam,", f"Dear Ms {say('surname')}:"), "salutation")
    for _ in range(dice.randint(1, 7)):
        form.put(form.sentences(1, 5), "body")
    form.put(dice.pick("Yours sincerely,", "Yours faithfully,", "Kind regards,", "Very truly yours,"), "closing", gap=3)
    form.put(say("person") + f"\n{say('job')}" * dice.chance(0.7), "signer")
    form.maybe(0.6, f"Enclosure: {form.topic()}", "enclosure")
    form.maybe(0.6, f"cc: {say('person')}", "copies")


def order_form(form: Form) -> None:
    dice, say = form.dice, form.say
    centre, side_by_side = form.fixed.pick(0, 0.5), form.fixed.chance(0.5)
    form.put(say("firm"), "vendor", bold=True, larger=3, align=centre)
    form.put("ORDER FORM", "title", bold=True, larger=5, align=centre)
    form.put(f"Order no. {say('file_id')}", "order_number", align=1)
    form.maybe(0.5, f"Quote no. {say('file_id')}", align=1)
    form.put(say("date"), "order_date", align=1)
    if side_by_side:
        form.beside(("Bill to", "", 0, 200), ("Ship to", "", 240, 200))
        form.beside((form.address(), "bill_to", 0, 200), (form.address(), "ship_to", 240, 200), gap=2)
    else:
        for name in ("bill_to", "ship_to"):
            form.put(capitalise(name.replace("_", " ")), bold=form.emphasis)
            form.put(form.address(), name)
    form.maybe(0.5, form.sentences(1, 3))
    columns = ((0, 250), (280, 50), (350, 95))
    rows = [(form.topic()[:38], str(dice.randint(1, 90)), form.money()) for _ in range(dice.randint(2, 14))]
    for row in [("Item", "Qty", "Amount"), *rows]:
        form.beside(*((cell, "items", *column) for cell, column in zip(row, columns, strict=True)), gap=0)
    form.y += 26
    form.put(f"Subtotal: {form.money()}", "subtotal", align=1)
    form.maybe(0.5, f"Discount: {form.money()}", align=1)
    form.put(f"Total: {form.money()}", "total", align=1, bold=form.emphasis)
    for name, chance in (("payment_terms", 1), ("delivery", 0.7), ("", 0.6)):
        if dice.chance(chance):
            form.put(capitalise(name.replace("_", " ") or "notes"), bold=True, gap=0.7)
            form.put(form.sentences(1, 4), name)
    form.y += 14
    signs = [f"By: ______________\nName: {say('person')}\nTitle: {say('job')}" for _ in range(2)]
    form.beside((signs[0], "vendor_signature", 0, 215), (signs[1], "customer_signature", 240, 215))


def term_sheet(form: Form) -> None:
    dice, say = form.dice, form.say
    arrangement = form.fixed.pick("above", "above", "inline", "beside")
    form.maybe(0.5, say("stamp"), align=1)
    form.put(f"{say('firm').upper()}\nSUMMARY OF TERMS", "title", bold=True, larger=3, align=0.5)
    form.put(say("date"), "date", align=0.5)
    form.put(form.sentences(2, 5), "disclaimer", larger=-1)
    terms = [
        ("Issuer", say("firm"), "issuer", 1),
        ("Investors", ", ".join(say("firm") for _ in range(dice.randint(1, 6))), "investors", 1),
        ("Amount", form.money(), "amount", 1),
        ("Price per share", form.money(), "", 0.5),
        ("Valuation", form.money(), "valuation", 1),
        ("Dividends", form.sentences(1, 4), "", 0.5),
        ("Liquidation preference", form.sentences(1, 4), "liquidation", 1),
        ("Voting rights", form.sentences(1, 4), "", 0.6),
        ("Board", form.sentences(1, 3), "board", 0.8),
        ("Expenses", form.sentences(1, 2), "", 0.5),
        ("Closing", say("date"), "closing_date", 1),
        ("Expiry", say("date"), "", 0.6),
        ("Governing law", f"The laws of {say('town')}.", "governing_law", 1),
    ]
    for name, value, label, _ in (term for term in terms if dice.chance(term[3])):
        if arrangement == "inline":
            form.put(f"{name}: {value}", label)
        elif arrangement == "beside":
            form.beside((f"{name}:", "", 0, 150), (value, label, 165, 0), bold_first=form.emphasis)
        else:
            form.put(name, bold=True, gap=0.6)
            form.put(value, label)
    form.y += 20
    form.put(f"______________________\n{say('person')}, {say('job')}", "signature")


def minutes(form: Form) -> None:
    dice, say = form.dice, form.say
    centre, indent = form.fixed.pick(0, 0.5), form.fixed.pick(0, 24)
    form.put(say("firm"), "company", bold=True, larger=2, align=centre)
    form.put(f"Minutes of {dice.pick('a meeting', 'a special meeting')} of the board", "title", align=centre)
    form.put(f"{say('town')}, {say('date')}", "place_and_date", align=centre, gap=2)
    for name, chance in (("present", 1), ("absent", 0.7), ("guests", 0.5)):
        if dice.chance(chance):
            form.put(f"{capitalise(name)}:", bold=form.emphasis)
            form.put(", ".join(say("person") for _ in range(dice.randint(1, 7))), name * (name != "guests"), x=indent)
    for number in range(1, dice.randint(3, 7)):
        form.put(f"{number}. {form.topic()}", "agenda_item", bold=form.emphasis)
        for _ in range(dice.randint(1, 2)):
            form.put(form.sentences(1, 4), "discussion")
        form.maybe(0.6, f"RESOLVED, that {say('duty')}.", "resolution", x=indent)
        form.maybe(0.3, f"Action: {say('person')}, by {say('date')}", "action", x=indent)
    form.maybe(0.7, f"The next meeting is on {say('date')}.", "next_meeting", gap=3)
    form.put(f"{say('person')}\nSecretary", "secretary")


FAMILIES: dict[str, Callable[[Form], None]] = {
    "letters": letter,
    "order-forms": order_form,
    "term-sheets": term_sheet,
    "minutes": minutes,
}


def corrected(family: str, template: int, seed: int) -> Document:
    form = Form(template, seed)
    FAMILIES[family](form)
    document = rubricator.parse(form.finish(), jobs=1)

    def labelled(block: Block) -> Block:
        labels = {
            label
            for label, page, x, y in form.marks
            for region in block.regions
            if region.page == page and region.box[0] <= x <= region.box[2] and region.box[1] <= y <= region.box[3]
        }
        return replace(block, labels=tuple(sorted(labels)))

    return replace(document, kind=family, blocks=tuple(map(labelled, document.blocks)))
