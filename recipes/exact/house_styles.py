"""Pieces as an HTML page in a house style that a seed chooses."""

import re
from collections import Counter
from html import unescape
from random import Random

from rubricator.document.numbering import read_marker

from .markup import Piece

_SERIFS = ["Liberation Serif"] * 4 + ["Caladea", "PT Serif", "CMU Serif", "Charis SIL", "Gentium Basic"]
_SANS = ["Liberation Sans"] * 3 + ["Carlito", "Carlito", "Open Sans", "Lato", "PT Sans", "DejaVu Sans"]
_COLORS = ["#1f3864", "#2e74b5", "#7a1f1f", "#006a5b", "#555555", "#c55a11"]
_BULLETS = ["•••", "•–•", "–––", "•◦▪", "▪–•", "-•-", "●○■"]
_MOST_CHARACTERS = 55_000  # about twenty pages


def styled_page(pieces: list[Piece], seed: str) -> str:
    dice = Random(seed)
    title, pieces = _take_title(pieces)
    pieces = _stretch(pieces, dice)
    levels = sorted({piece.depth for piece in pieces if piece.kind == "heading"})
    for piece in pieces:
        if piece.kind == "heading":
            piece.depth = min(levels.index(piece.depth) + 1, 5)
    _number_headings([piece for piece in pieces if piece.kind == "heading"], dice)
    body = _body(pieces, dice.choice(_BULLETS), dice.choice(["<br>", "<br>", "<br>", " – ", ". ", " "]))
    name = unescape(title or next((piece.html for piece in pieces if piece.kind == "heading"), ""))
    sheet = _page_rules(name, dice) + text_rules(dice)
    front = f"<h1>{title}</h1>" if title else ""
    return f"<!doctype html><meta charset=utf-8><style>{sheet}</style>{front}<main>{body}</main>"


def _take_title(pieces: list[Piece]) -> tuple[str, list[Piece]]:
    """A first heading that alone has the top level is the title."""
    headings = [piece for piece in pieces if piece.kind == "heading"]
    if headings and not headings[0].number and all(one.depth > headings[0].depth for one in headings[1:]):
        return headings[0].html, [piece for piece in pieces if piece is not headings[0]]
    return "", pieces


def _stretch(pieces: list[Piece], dice: Random) -> list[Piece]:
    """Of a long text, the part that starts at one of its outermost headings."""
    lengths = [len(piece.html) for piece in pieces]
    top = min((piece.depth for piece in pieces if piece.kind == "heading"), default=0)
    starts = [place for place, piece in enumerate(pieces) if piece.kind == "heading" and piece.depth == top]
    start = dice.choice([0, *(place for place in starts if sum(lengths[place:]) > 2 * _MOST_CHARACTERS)])
    end, total = start, 0
    while end < len(pieces) and total < _MOST_CHARACTERS:
        end, total = end + 1, total + lengths[end]
    return pieces[start:end]


def _number_headings(headings: list[Piece], dice: Random) -> None:
    """Part a heading from the worded number that it has, or number those of a text that has none."""
    markers = [read_marker(heading.html) for heading in headings]
    for heading, marker in zip(headings, markers, strict=True):
        if marker and marker.word_kind and not heading.number:
            heading.number, heading.html = heading.html[: marker.end].rstrip(" -–—:."), heading.html[marker.end :]
    if any(heading.number for heading in headings) or sum(map(bool, markers)) > 0.1 * len(headings):
        return
    scheme, counts = dice.choice(["none", "none", "dotted", "dotted", "stopped", "mixed"]), Counter[int]()
    for heading in headings if scheme != "none" else ():
        counts = Counter({depth: count for depth, count in counts.items() if depth <= heading.depth})
        counts[heading.depth] += 1
        parts = [counts[depth] for depth in range(1, heading.depth + 1)]
        if heading.depth > 3 or not all(parts):
            continue
        number = ".".join(map(str, parts)) + "." * (scheme == "stopped")
        if scheme == "mixed":
            number = [_roman(parts[-1]), chr(65 + (parts[-1] - 1) % 26), str(parts[-1])][heading.depth - 1] + "."
        heading.html = f"{number}&ensp;{heading.html}"


def _roman(value: int) -> str:
    return "X" * (value // 10) + ["", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX"][value % 10]


def _body(pieces: list[Piece], bullets: str, joint: str) -> str:
    parts, depth = [], 0
    for piece in pieces:
        wanted = piece.depth if piece.kind == "item" else min(piece.depth, depth) * (piece.kind == "paragraph")
        parts.append("</li></ul>" * (depth - wanted))
        if piece.kind == "item":
            mark = bullets[(wanted - 1) % 3] if piece.number == "*" else piece.number
            parts.append("<ul><li>" * (wanted - depth) or "</li><li>")
            parts.append(f"<p class=item><span>{mark}&nbsp;</span>{piece.html}</p>")
        elif piece.kind == "heading":
            between = (" " if piece.number.startswith("§") else joint) if piece.number and piece.html else ""
            tag = f"h{piece.depth + 1}"
            parts.append(f"<{tag}><span>{piece.number}</span>{between}{piece.html}</{tag}>")
        else:
            tag = {"paragraph": "p", "table": "table", "code": "pre"}[piece.kind]
            # Chromium tags a table with no header or border as paragraphs, unless it has this role.
            parts.append(f"<{tag}{' role=table' * (tag == 'table')}>{piece.html}</{tag}>")
        depth = wanted
    return "".join(parts) + "</li></ul>" * depth


def _page_rules(name: str, dice: Random) -> str:
    words = re.sub(r'["\\<>]', "", name).split()
    head, tail = " ".join(words[:6])[:45], " ".join(words[-3:])[:25]
    number = dice.choice(
        ["counter(page)"] * 4
        + ['"- " counter(page) " -"', 'counter(page) "/" counter(pages)', '"Page " counter(page) " of " counter(pages)']
    )
    places = dice.sample([f"{edge}-{side}" for edge in ("top", "bottom") for side in ("left", "center", "right")], 3)
    date = f'"{dice.randint(1, 28)}.{dice.randint(1, 12)}.{dice.randint(1995, 2025)}"'
    contents = [number, f'"{head}"', dice.choice([date, f'"{tail}"'])][: dice.choice([0, 1, 1, 2, 2, 2, 3, 3])]
    emphasis, size = dice.choice(["", "", "italic", "bold"]), dice.choice([7.5, 8, 9, 10])
    look = f"font: {emphasis} {size}pt '{dice.choice(_SERIFS + _SANS)}'"
    boxes = "".join(
        f"@{place} {{content: {content}; {look}; white-space: nowrap}}"
        for place, content in zip(places, contents, strict=False)
    )
    margins = f"{dice.randint(48, 85)}pt {dice.randint(45, 95)}pt"
    return f"@page {{size: {dice.choice(['A4', 'A4', 'letter'])}; margin: {margins}; {boxes}}}"


def text_rules(dice: Random) -> str:
    columns = dice.random() < 0.22
    font, size = (
        dice.choice(_SERIFS + _SANS),
        dice.choice([8.5, 9, 9.5, 10] if columns else [9.5, 10, 10.5, 11, 11, 12]),
    )
    indented = dice.random() < 0.3
    gap = dice.choice([0, 0, 0.3]) if indented else dice.choice([0.4, 0.6, 0.8, 1.1])
    hang = dice.choice([1.6, 2, 2.6, 3.2])
    hanging = f"padding-left: {hang}em; text-indent: -{hang}em"
    # A statute often sets an item's number as a first-line indent, and runs the text back to the margin.
    item = dice.choice([hanging, hanging, hanging, "text-indent: 0"])
    rules = dice.choice(["border: .5pt solid", "border: .5pt solid #999", "border-bottom: .5pt solid", ""])
    return f"""
        body {{margin: 0; font: {size}pt/{dice.choice([1.15, 1.2, 1.25, 1.35, 1.5])} '{font}'; overflow-wrap: anywhere}}
        main {{columns: {2 if columns else "auto"}; column-gap: {dice.randint(16, 28)}pt}}
        p {{margin: 0 0 {gap}em; text-indent: {1.6 * indented}em; text-align: {dice.choice(["left", "justify"])}}}
        ul {{list-style: none; margin: 0; padding-left: {dice.choice([0, 0, 1.5])}em}}
        ul ul, li > p {{padding-left: {hang}em}}
        li > p.item {{padding-left: 0; {item}}}
        .item > span:first-child {{display: inline-block; min-width: {hang}em; text-indent: 0}}
        table {{border-collapse: collapse; margin: .8em 0; font-size: {dice.choice([85, 90, 100])}%;
            overflow-wrap: break-word; width: {dice.choice(["100%", "auto"])}; max-width: 100%}}
        td, th {{{rules}; padding: .2em .6em; vertical-align: top; text-align: left}}
        th {{background: {dice.choice(["none", "#ddd"])}; border-bottom: .5pt solid}}
        pre, code {{font: 90% 'Liberation Mono'; white-space: pre-wrap}}
        h1 {{font-size: {dice.choice([1.7, 2, 2.4])}em;
            text-align: {dice.choice(["left", "center"])}; line-height: 1.2}}
        {_heading_rules(font, dice)}
    """


def _heading_rules(body_font: str, dice: Random) -> str:
    """Sizes never grow with depth, but they may all be the body's, so that only emphasis and numbers tell levels."""
    font = dice.choice([body_font, body_font, dice.choice(_SANS)])
    color = dice.choice(["#000", "#000", dice.choice(_COLORS)])
    sizes = dice.choice([[1] * 5, [1] * 5, [1.2, 1.1, 1, 1, 1], [1.45, 1.2, 1.1, 1, 1], [1.65, 1.35, 1.15, 1, 1]])
    bold, capitals, italic = "font-weight: bold;", "text-transform: uppercase;", "font-style: italic;"
    underlined = "text-decoration: underline;"
    ladder = [bold + capitals, capitals, bold + underlined, bold, bold + italic, underlined, italic]
    emphases = [ladder[step] for step in sorted(dice.sample(range(len(ladder)), 5))]
    centred, rules = dice.choice([0, 0, 0, 1, 2, 5]), []
    for level, (size, emphasis) in enumerate(zip(sizes, emphases, strict=True)):
        if size > 1:
            emphasis = dice.choice([bold, bold, bold, "", emphasis])
        if level == 0 and not centred:
            emphasis += dice.choice(["", "", "", "border-bottom: 1pt solid;", "background: #e4e4e4; padding: .2em;"])
        rules.append(
            f"h{level + 2} {{font: {size}em/1.25 '{font}'; color: {color}; {emphasis} break-after: avoid;"
            f"margin: {dice.choice([0.8, 1.1, 1.5])}em 0 {dice.choice([0.1, 0.4, 0.7, 1])}em; break-inside: avoid;"
            f"text-align: {'center' if level < centred else 'left'}}}"
        )
        if level < centred and bold in emphasis and dice.random() < 0.4:
            rules.append(f"h{level + 2}:has(br) > span {{font-weight: normal; {dice.choice(['', italic])}}}")
    return "\n".join(rules)
