"""What only the whole document shows."""

from pdfs import Sheet

import rubricator

NUMERALS, NAMES = ["I", "II", "III"], ["SCOPE", "TERM", "FEES"]


def test_a_header_that_names_a_one_page_article_is_furniture():
    sheet = Sheet()
    articles = [0] * 12 + [1] + [2] * 12
    for page, article in enumerate(articles, 1):
        sheet.text(440, 50, f"Article {NUMERALS[article]}     {page}")
        y = 100
        if page == 1 or articles[page - 2] != article:
            sheet.text(230, y, f"ARTICLE {NUMERALS[article]} {NAMES[article]}", "Times-Bold", 13)
            y += 30
        while y < 600 - 7 * page:
            y = sheet.lines(72, y) + page % 3
        sheet.next_page()
    document = rubricator.parse(sheet.pdf())
    assert [(heading.text, heading.parent) for heading in document.headings] == [
        (f"ARTICLE {NUMERALS[article]} {NAMES[article]}", None) for article in range(3)
    ]


def test_the_labels_of_records_are_no_headings():
    sheet = Sheet()
    for page in range(4):
        for record in range(5):
            y = 80 + 130 * record + 9 * page
            sheet.text(72, y, "Service Provider", "Times-Bold", 12)
            sheet.lines(72, y + 22)
        sheet.next_page()
    assert rubricator.parse(sheet.pdf()).headings == []
