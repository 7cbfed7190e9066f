"""Write services-agreement.pdf beside this file. The parties and terms are made up. Needs reportlab."""

from pathlib import Path

from reportlab.lib.enums import TA_CENTER, TA_JUSTIFY
from reportlab.lib.pagesizes import LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import KeepTogether, PageBreak, Paragraph, SimpleDocTemplate, Spacer, Table

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=11, leading=14, spaceAfter=9, alignment=TA_JUSTIFY)
CENTRED = ParagraphStyle("centred", BODY, fontName="Times-Bold", alignment=TA_CENTER, spaceBefore=10, keepWithNext=True)
TITLE = ParagraphStyle("title", CENTRED, fontSize=15, spaceAfter=18)


def article(number, name):
    return Paragraph(f"{number}<br/>{name}", CENTRED)


def section(number, caption, text):
    return Paragraph(f"{number}&nbsp;&nbsp;<b>{caption}.</b> {text}", BODY)


def clause(depth, number, text):
    indent = 30 * depth
    style = ParagraphStyle(
        "clause", BODY, leftIndent=indent + 28, bulletIndent=indent, bulletFontName="Times-Roman", bulletFontSize=11
    )
    return Paragraph(text, style, bulletText=number)


def contents():
    signatures = [
        ["EXAMPLE ORCHARDS LTD", "SAMPLE COLD STORAGE LLC"],
        *([f"{label}: ______________________"] * 2 for label in ("By", "Name", "Title")),
    ]
    fees = [
        ["Service", "Unit", "Fee"],
        ["Chilled storage", "pallet a week", "$14.00"],
        ["Receiving and inspection", "pallet", "$6.50"],
        ["Dispatch", "order", "$22.00"],
    ]
    serif = ("FONT", (0, 0), (-1, -1), "Times-Roman", 11)
    return [
        Paragraph("COLD STORAGE SERVICES AGREEMENT", TITLE),
        Paragraph(
            "This Agreement is made on 1 March 2027 between Example Orchards Ltd (the “Customer”) and Sample Cold "
            "Storage LLC (the “Provider”). The Customer grows fruit, the Provider runs a refrigerated warehouse, and "
            "the parties agree as follows:",
            BODY,
        ),
        article("ARTICLE I", "INTERPRETATION"),
        section("1.1", "Definitions", "In this Agreement:"),
        clause(1, "(a)", "“Goods” means the fruit that the Customer delivers to the Warehouse;"),
        clause(1, "(b)", "“Temperature Range” means from 0.5 to 2 degrees Celsius; and"),
        clause(1, "(c)", "“Warehouse” means the building that the Provider names in its receipt for the Goods."),
        section("1.2", "Order of Precedence", "If an exhibit conflicts with these articles, the articles prevail."),
        article("ARTICLE II", "SERVICES"),
        section(
            "2.1",
            "Storage",
            "The Provider shall receive, inspect and store the Goods, shall keep them within the Temperature Range, "
            "and shall release them on the written order of the Customer within one business day.",
        ),
        section(
            "2.2",
            "Records and Inspection",
            "The Provider shall record the temperature of each chamber every hour and keep those records for two "
            "years. The Customer may inspect the Goods and the records during business hours on one day’s notice.",
        ),
        article("ARTICLE III", "FEES"),
        section(
            "3.1",
            "Payment",
            "The Customer shall pay the fees in Exhibit A within thirty days of each monthly invoice. An amount that "
            "is overdue bears interest at one per cent a month, unless the Customer disputes it in good faith.",
        ),
        section("3.2", "Taxes", "The fees exclude sales tax, which the Customer shall pay where it is due."),
        article("ARTICLE IV", "TERM AND TERMINATION"),
        section(
            "4.1",
            "Term",
            "This Agreement runs for two years from its date. It then renews for one year at a time unless a party "
            "gives ninety days’ notice that it will not, or ends it earlier under Section 4.2 of this Agreement.",
        ),
        section("4.2", "Termination for Cause", "A party may end this Agreement by written notice:"),
        clause(1, "(a)", "if the other party becomes insolvent or stops trading; or"),
        clause(1, "(b)", "if the other party does not remedy, within twenty days of being asked to:"),
        clause(2, "(i)", "a failure to pay an undisputed invoice;"),
        clause(2, "(ii)", "a failure to keep the insurance that Section 5.1 requires;"),
        clause(2, "(iii)", "a refusal to allow an inspection; or"),
        clause(2, "(iv)", "any other material breach of this Agreement."),
        section(
            "4.3",
            "Return of Goods",
            "When this Agreement ends, the Customer shall collect the Goods within ten days, and the Provider shall "
            "keep them within the Temperature Range until then.",
        ),
        article("ARTICLE V", "GENERAL"),
        section("5.1", "Insurance", "The Provider shall insure the Goods for their full market value."),
        section("5.2", "Governing Law", "The law of the State of Oregon governs this Agreement."),
        Paragraph("IN WITNESS WHEREOF, the parties have signed this Agreement on the date stated above.", BODY),
        KeepTogether([Spacer(1, 12), Table(signatures, 228, 24, style=[serif])]),
        PageBreak(),
        article("EXHIBIT A", "FEE SCHEDULE"),
        Paragraph("1.&nbsp;&nbsp;<b>Rates.</b> The Provider charges the following for the first year:", BODY),
        Table(
            fees,
            140,
            style=[serif, ("FONT", (0, 0), (-1, 0), "Times-Bold", 11), ("GRID", (0, 0), (-1, -1), 0.5, "black")],
        ),
        Spacer(1, 14),
        Paragraph("2.&nbsp;&nbsp;<b>Yearly Increase.</b> Each rate rises by two per cent on each anniversary.", BODY),
    ]


def furniture(canvas, document):
    canvas.setFont("Times-Roman", 9)
    canvas.drawRightString(534, 750, "Cold Storage Services Agreement | Confidential")
    canvas.drawCentredString(306, 40, f"Page {document.page}")


if __name__ == "__main__":
    target = Path(__file__).with_name("services-agreement.pdf")
    template = SimpleDocTemplate(str(target), pagesize=LETTER, invariant=True, title="Cold Storage Services Agreement")
    template.build(contents(), onFirstPage=furniture, onLaterPages=furniture)
