"""The service's store keeps no password, and a protected PDF in it still works."""

import hashlib
import io
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pikepdf
import pypdfium2
import pytest
from pdfs import edited
from pikepdf import Array, Dictionary, Name
from serving import CONTRACT, serving
from test_portfolio import COVER, page, portfolio

from rubricator.errors import FileAccessError
from rubricator.export.settings import ExportSettings
from rubricator.read.pdf.passwords import open_with_password
from rubricator.server import tasks
from rubricator.server.encryption import encrypted_like
from rubricator.server.settings import Settings
from rubricator.server.store import Store
from rubricator.server.stored import Stored, Upload

USER, OWNER = "sésame-für-alle", "of-the-owner"
SCHEMES = {
    "rc4-40": {"R": 2, "aes": False, "metadata": False},
    "rc4-128": {"R": 3, "aes": False, "metadata": False},
    "rc4-in-a-filter": {"R": 4, "aes": False, "metadata": False},
    "aes-128": {"R": 4},
    "aes-128-open-metadata": {"R": 4, "metadata": False},
    "aes-256": {"R": 6},
}
STORED = Path(__file__).parent / "stored"


def locked(scheme, content=CONTRACT):
    allowed = pikepdf.Permissions(extract=False, print_highres=False)
    encryption = pikepdf.Encryption(user=USER, owner=OWNER, allow=allowed, **SCHEMES[scheme])
    return edited(content, encryption=encryption, object_stream_mode=pikepdf.ObjectStreamMode.generate)


def text_of(content, password=None):
    with closing(pypdfium2.PdfDocument(content, password)) as pdf:
        return [page.get_textpage().get_text_bounded() for page in pdf]


def files_with_a_password(folder):
    forms = [word.encode(encoding) for word in (USER, OWNER) for encoding in ("utf-8", "latin-1", "utf-16-le")]
    files = (path for path in folder.rglob("*") if path.is_file())
    return [path.name for path in files if any(form in path.read_bytes() for form in forms)]


def check_export(content, original):
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(content))
    for password in (USER, OWNER):
        assert text_of(content, password) == text_of(CONTRACT)
        with open_with_password(content, password) as pdf, open_with_password(original, password) as before:
            assert pdf.trailer.Encrypt.unparse(resolved=True) == before.trailer.Encrypt.unparse(resolved=True)
            assert not pdf.allow.extract
            assert any(item.title.startswith("ARTICLE I ") for item in pdf.open_outline().root)
            assert pdf.get_warnings() == []


def check_whole(server, document, original, contract):
    assert server.get(f"/api/{document}/pages/1", params={"scale": 0.2}).content.startswith(b"\x89PNG")
    server.json("POST", f"{document}/parse")
    server.settle()
    assert server.json("GET", document)["job"]["state"] == "done"
    exported = server.json("GET", f"{document}/export")
    assert [block["text"] for block in exported["blocks"]] == [block.text for block in contract.blocks]
    assert exported["source"]["sha256"] == hashlib.sha256(original).hexdigest()
    check_export(server.get(f"/api/{document}/export", params={"to": "pdf"}).content, original)


def test_no_password_is_kept_and_the_documents_open_after_a_restart(tmp_path, contract):
    data, originals = tmp_path / "data", [locked(scheme) for scheme in SCHEMES]
    with serving(data, "--password", OWNER) as server:
        documents = [server.add(originals[0]), *(server.add(original, password=USER) for original in originals[1:])]
        assert files_with_a_password(data) == []
        assert not [path for path in data.rglob("*") if path.stat().st_mode & 0o077]
    with serving(data) as server:
        for document, original in zip(documents, originals, strict=True):
            check_whole(server, document, original, contract)


@pytest.mark.parametrize("scheme", SCHEMES)
def test_every_kind_of_object_is_encrypted_and_comes_back(scheme):
    def add_oddities(pdf):
        odd = pikepdf.Object.parse(b"<< /Caf#e9 /A#20#ff /Small 0.0000001 /List [null true -3 () (\\)secret)] >>")
        pdf.Root.Odd = Array([odd, pdf.make_indirect(pikepdf.String("secret")), pdf.make_stream(b"secret", Of=odd)])
        pdf.Root.Signed = Dictionary(Type=Name.Sig, ByteRange=[0, 1, 2, 3], Contents=b"seal")
        with pdf.open_metadata() as metadata:
            metadata["dc:title"] = "Known title"

    plain = edited(CONTRACT, add_oddities, compress_streams=False)
    with open_with_password(locked(scheme, plain), OWNER) as original:
        content = encrypted_like(plain, original, original.encryption.encryption_key)
        is_metadata_open = original.trailer.Encrypt.get("/EncryptMetadata") is False
    assert b"secret" not in content and b"secret".hex().encode() not in content
    assert (b"Known title" in content) == is_metadata_open
    with open_with_password(content, USER) as pdf, pikepdf.open(io.BytesIO(plain)) as before:
        odd, string, stream = pdf.Root.Odd
        assert odd.unparse() == stream.Of.unparse() == before.Root.Odd[0].unparse()
        assert (bytes(string), stream.read_bytes(), bytes(pdf.Root.Signed.Contents)) == (b"secret", b"secret", b"seal")
        assert pdf.open_metadata()["dc:title"] == pdf.docinfo.Title == "Known title"


def test_the_files_of_version_2_open_and_without_the_key_no_pdf_is_written(tmp_path):
    original, stored, settings = locked("aes-128"), Stored(tmp_path, Upload("a.pdf", None)), Settings()
    with open_with_password(original, OWNER) as pdf:
        files = {"source": original, "decrypted.pdf": CONTRACT, "key": pdf.encryption.encryption_key}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    tasks.read_first(stored, settings, 1)
    export = tasks.Export("pdf", ExportSettings(), ())
    check_export(tasks.export_stored(stored, settings, export).content, original)
    (tmp_path / "key").unlink()
    with pytest.raises(Exception, match="cannot write a protected copy"):
        tasks.export_stored(stored, settings, export)


@pytest.fixture
def old_store(tmp_path):
    """As a kill leaves version 1: two protected PDFs, and passwords in the log and in free pages as well."""
    (live := tmp_path / "live").mkdir()
    add = "INSERT INTO documents (id, name, added, password, pages, medium) VALUES (?, 'a.pdf', '', ?, 3, 'pdf')"
    with closing(sqlite3.connect(live / "rubricator.sqlite", isolation_level=None)) as database:
        database.executescript((STORED / "store-version-1.sql").read_text(encoding="utf-8"))
        database.executescript("PRAGMA secure_delete = OFF; DELETE FROM jobs; DELETE FROM models")
        database.executemany(add, [(f"gone{number}", OWNER * 50) for number in range(50)])
        database.executescript("DELETE FROM documents WHERE id LIKE 'gone%'; PRAGMA journal_mode = WAL")
        database.executemany(add, [("aes", USER), ("rc4", OWNER), ("lost", USER)])
        for document, scheme in (("aes", "aes-256"), ("rc4", "rc4-128")):
            (folder := live / "documents" / f"{document}.stored").mkdir(parents=True)
            (folder / "source").write_bytes(locked(scheme))
        data = shutil.copytree(live, tmp_path / "data")
    assert sorted(files_with_a_password(data)) == ["rubricator.sqlite", "rubricator.sqlite-wal"]
    return data


def test_upgrading_leaves_no_password_and_every_document_whole(old_store, contract):
    with serving(old_store) as server:
        assert files_with_a_password(old_store) == []
        assert not [path for path in old_store.glob("*/*.stored") if path.stat().st_mode & 0o077]
        assert [summary["id"] for summary in server.json("GET", "documents")] == ["lost", "rc4", "aes", "d1"]
        server.process.kill()
    with serving(old_store) as server:
        for document in ("aes", "rc4"):
            original = (old_store / "documents" / f"{document}.stored" / "source").read_bytes()
            check_whole(server, f"documents/{document}", original, contract)


def test_an_upgrade_that_is_cut_short_loses_nothing_and_is_done_again(old_store):
    (obstacle := old_store / "documents" / "rc4.stored" / "decrypted.pdf").mkdir()
    with pytest.raises(FileAccessError, match=r"a\.pdf: cannot upgrade the store: cannot store it"):
        Store(old_store)
    with closing(sqlite3.connect(old_store / "rubricator.sqlite")) as database:
        assert database.execute("SELECT count(password) FROM documents").fetchone() == (3,)
    obstacle.rmdir()
    Store(old_store).close()
    assert files_with_a_password(old_store) == []
    assert text_of(obstacle.read_bytes()) == text_of(CONTRACT)


@pytest.mark.parametrize("locks", ["the portfolio", "a file in it"])
def test_a_protected_portfolio_is_whole_after_a_restart(locks, tmp_path):
    member = page("The lease.") if locks == "the portfolio" else locked("aes-128", page("The lease."))
    original = portfolio({"lease.pdf": member})
    with serving(tmp_path / "data") as server:
        document = server.add(locked("aes-128", original) if locks == "the portfolio" else original, password=USER)
    with serving(tmp_path / "data") as server:
        server.json("POST", f"{document}/parse")
        server.settle()
        assert [block["text"] for block in server.blocks(document)] == [COVER, "The lease."]
        assert server.get(f"/api/{document}/pages/2", params={"scale": 0.2}).content.startswith(b"\x89PNG")
        copy = server.get(f"/api/{document}/export", params={"to": "pdf"}).content
    assert text_of(copy, USER) == [COVER, "The lease."]
    with pytest.raises(pikepdf.PasswordError):
        pikepdf.open(io.BytesIO(copy))
