"""A PDF portfolio is read as its cover sheet and then the documents in it."""

import io

import docx
import pikepdf
import pytest
from labelled_pages import read
from pdfs import Sheet, all_text, edited, repeated, with_bookmarks
from pikepdf import AttachedFileSpec, Dictionary, Name
from scans import pictures, saved
from test_annotations import SENTENCE, annotated, field

import rubricator
from rubricator.errors import FileAccessError
from rubricator.read.word import conversion as word

COVER = "Open this portfolio in a viewer that shows them."


def page(text):
    sheet = Sheet()
    sheet.text(72, 300, text)
    return sheet.pdf()


def portfolio(members, collection=True, **saving):
    def attach(pdf):
        for name, content in members.items():
            pdf.attachments[name] = AttachedFileSpec(pdf, content, filename=name)
        if collection:
            pdf.Root.Collection = Dictionary(Type=Name.Collection)

    return edited(page(COVER), attach, **saving)


def texts(document):
    return [(block.page, block.text) for block in document.blocks]


def test_its_documents_follow_the_cover():
    scan = saved(pictures(page("The rent is due monthly.")), "PNG")
    inner = portfolio({"inner.pdf": page("The deposit is held in trust.")})
    document = rubricator.parse(
        portfolio({"a.pdf": page("This lease runs five years."), "b.png": scan, "c.pdf": inner})
    )
    expected = [
        COVER,
        "This lease runs five years.",
        "The rent is due monthly.",
        COVER,
        "The deposit is held in trust.",
    ]
    assert texts(document) == list(enumerate(expected, 1))


def test_the_attachments_of_an_ordinary_pdf_are_not_its_pages():
    assert texts(rubricator.parse(portfolio({"a.pdf": page("Attached")}, collection=False))) == [(1, COVER)]


@pytest.mark.parametrize(
    "content", [b"PK\x03\x04", b"", edited(page("Locked"), encryption=pikepdf.Encryption(user="other", owner="other"))]
)
def test_a_file_that_cannot_be_read_is_named(content):
    with pytest.warns(rubricator.PageWarning, match=r"page 2.*budget\.xlsx is in this portfolio"):
        document = rubricator.parse(portfolio({"budget.xlsx": content, "lease.pdf": page("The lease.")}))
    assert [page.problem for page in document.pages] == [None, "damaged", None]
    assert "budget.xlsx is in this portfolio, but cannot be read" in all_text(document)
    assert texts(document)[-1] == (3, "The lease.")


def test_fields_keep_their_values_and_hidden_layers_stay_hidden():
    def add_layer(pdf):
        layer = pdf.make_indirect(Dictionary(Type=Name.OCG, Name="notes"))
        pdf.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(BaseState=Name.OFF))
        pdf.pages[0].Resources.Properties = Dictionary(Notes=layer)

    def draw(sheet):
        sheet.canvas.addLiteral("/OC /Notes BDC")
        sheet.text(72, 400, "secret")
        sheet.canvas.addLiteral("EMC")

    members = {f"{name}.pdf": annotated(field(V=name), change=add_layer, draw=draw) for name in ("Alder", "Birch")}
    text = all_text(rubricator.parse(portfolio(members)))
    assert (f"{SENTENCE} Alder" in text, text.endswith(f"{SENTENCE} Birch"), "secret" in text) == (True, True, False)


def test_its_copy_has_all_the_pages_and_keeps_the_password():
    source = portfolio({"a.pdf": page("The lease.")}, encryption=pikepdf.Encryption(user="open", owner="own"))
    document = rubricator.parse(source, password="open")
    copy = rubricator.to_bytes(document, "pdf", source=source, password="open")
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(copy))
    assert texts(rubricator.parse(copy, password="open")) == texts(document) == [(1, COVER), (2, "The lease.")]


def test_a_protected_file_in_it_protects_the_copy():
    locked = edited(page("The lease."), encryption=pikepdf.Encryption(user="open", owner="own"))
    source = portfolio({"a.pdf": locked})
    document = rubricator.parse(source, password="open")
    assert texts(document) == [(1, COVER), (2, "The lease.")]
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(rubricator.to_bytes(document, "pdf", source=source, password="open")))


def copy_of(source, password=None):
    document = rubricator.parse(source, password=password)
    return io.BytesIO(rubricator.to_bytes(document, "pdf", source=source, password=password))


def with_word_file():
    content = io.BytesIO()
    docx.Document().save(content)
    return portfolio({"a.pdf": page("The lease goes on and"), "memo.docx": content.getvalue()})


@pytest.fixture
def in_this_process(monkeypatch):
    """Workers would not see what a test replaces."""
    monkeypatch.setattr("rubricator.workers.pool.Pool.warm_up", lambda *_: None)
    monkeypatch.setattr("rubricator.workers.pool.Pool.call", lambda _, work, *arguments, **__: work(*arguments))
    monkeypatch.setattr(word, "_latest", {})


@pytest.mark.usefixtures("in_this_process")
def test_a_full_disk_fails_the_whole_file(monkeypatch, tmp_path, fails):
    def full(_, name, *__):
        raise FileAccessError(name, "the disk is full")

    monkeypatch.setattr(word, "_to_pdf", full)
    (tmp_path / "a.pdf").write_bytes(with_word_file())
    fails(3, "memo.docx: the disk is full", "parse", tmp_path / "a.pdf")


@pytest.mark.usefixtures("in_this_process")
def test_only_a_file_that_could_be_read_later_is_tried_again(run, monkeypatch, tmp_path):
    locked = edited(page("Unlocked."), encryption=pikepdf.Encryption(user="open", owner="own"))
    (tmp_path / "word.pdf").write_bytes(with_word_file())
    (tmp_path / "locked.pdf").write_bytes(portfolio({"a.pdf": locked}))
    (tmp_path / "sheet.pdf").write_bytes(portfolio({"a.xlsx": b"PK"}))
    command = ("parse", tmp_path, "--out", tmp_path / "out", "--jobs", 1)
    monkeypatch.setattr(word, "find_libreoffice", lambda: None)
    code, _, error = run(*command)
    assert code == 0
    assert "; memo.docx is in this portfolio, but cannot be read yet: reading Word files needs LibreOffice" in error
    assert "libreoffice-writer" in error
    monkeypatch.setattr(word, "_to_pdf", lambda *_: page("The memo."))
    assert run(*command, "--password", "open") == (0, "", "rubricator: 2 converted, 1 already done\n")
    assert "The memo." in (tmp_path / "out/word.md").read_text()
    assert "Unlocked." in (tmp_path / "out/locked.md").read_text()


def test_each_unread_file_has_its_own_notice():
    names = ["budget.xlsx", "costs.xlsx", "חוזה.xlsx"]
    with pytest.warns(rubricator.PageWarning) as caught:
        rubricator.parse(portfolio(dict.fromkeys(names, b"PK")))
    assert [part.split()[0] for part in str(caught[0].message).split("; ")[1:]] == names


def test_a_name_that_cannot_be_decoded():
    def spoil(pdf):
        names = pdf.Root.Names.EmbeddedFiles.Names
        names[0] = names[1].UF = names[1].F = pikepdf.String(b"\xef\xbb\xbf\xff\xfe.txt")

    assert texts(rubricator.parse(edited(portfolio({"a.txt": b"The lease."}), spoil)))[-1] == (2, "The lease.")


@pytest.mark.parametrize("specification", ["a.pdf", {"/F": "a.pdf"}, {"/EF": {}}, 5])
def test_an_entry_without_content_is_named(specification):
    def spoil(pdf):
        pdf.Root.Names.EmbeddedFiles.Names[1] = specification

    with pytest.warns(rubricator.PageWarning, match=r"a\.pdf is in this portfolio.*only its name"):
        document = rubricator.parse(edited(portfolio({"a.pdf": b"", "b.pdf": page("The lease.")}), spoil))
    assert texts(document)[-1] == (3, "The lease.")


@pytest.mark.parametrize("password", [None, "unrelated", "own"])
def test_restrictions_carry_over_and_lock_nothing(password):
    def restricted(**allowed):
        return pikepdf.Encryption(user="", owner="own", allow=pikepdf.Permissions(**allowed))

    members = {"a.pdf": edited(page("The lease."), encryption=restricted(extract=False))}
    with pikepdf.open(copy_of(portfolio(members), password)) as copy:
        assert (copy.allow.extract, copy.allow.modify_form, copy.owner_password_matched) == (False, True, False)
    with pikepdf.open(copy_of(portfolio(members, encryption=restricted(modify_form=False)), password)) as copy:
        assert (copy.allow.extract, copy.allow.modify_form) == (False, False)


def test_a_locked_file_locks_the_copy_of_a_portfolio_that_is_only_restricted():
    locked = edited(page("The lease."), encryption=pikepdf.Encryption(user="open", owner="own"))
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(copy_of(portfolio({"a.pdf": locked}, encryption=pikepdf.Encryption(owner="own")), "open"))


def test_bookmarks_follow_their_pages():
    marked = with_bookmarks(repeated(page("The lease is signed."), 2), [("Rent", 1, 1), ("Late fees", 2, 2)])
    source = with_bookmarks(portfolio({"a.pdf": marked, "b.pdf": marked}), [("Start", 1, 1)])

    def listed(items):
        return [(item.title, pikepdf.Page(item.destination[0]).index + 1, listed(item.children)) for item in items]

    with pikepdf.open(copy_of(source)) as copy:
        rents = [("Rent", number, [("Late fees", number + 1, [])]) for number in (2, 4)]
        assert listed(copy.open_outline().root) == [("Start", 1, []), *rents]


@pytest.mark.parametrize(
    "line",
    [
        "Señor (A) pays €500.",
        "Арендатор платит 500.",
        "承租人支付押金。",
        "השוכר משלם 500 שקלים",
        "يدفع المستأجر الإيجار",
    ],
)
def test_plain_text_is_read_in_any_script(line):
    assert texts(rubricator.parse(portfolio({"a.txt": line.encode()}))) == [(1, COVER), (2, line)]


def test_long_plain_text_fills_several_pages():
    text = "The tenant pays the rent on time. " * 300
    document = rubricator.parse(portfolio({"a.txt": text.encode()}))
    assert (len(document.pages), all_text(document)) == (4, f"{COVER} {text.strip()}")


def test_its_corrected_json_gives_pages_to_train_on(tmp_path):
    (tmp_path / "a.pdf").write_bytes(portfolio({"a.pdf": page("The lease.")}))
    (tmp_path / "a.json").write_text(rubricator.to_json(rubricator.parse(tmp_path / "a.pdf")), encoding="utf-8")
    pages, notes = read(tmp_path)
    assert ([one.picture().min() < 100 for one in pages], notes) == ([True, True], [])
