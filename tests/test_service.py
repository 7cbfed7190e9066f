"""The HTTP API, against a real server."""

import io
import shutil
import socket
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from pathlib import Path
from urllib.parse import unquote

import pikepdf
import psutil
import pytest
from chores import eventually, is_gone
from house_styles import house_document
from pdfs import edited, repeated
from PIL import Image
from serving import CONTRACT, letter, serving

from rubricator.document import SCHEMA_VERSION
from rubricator.errors import InvalidFileError
from rubricator.export import FORMATS, to_bytes
from rubricator.export.json import from_json
from rubricator.server import database
from rubricator.server.desk import Desk
from rubricator.server.store import Store

LOCKED = edited(CONTRACT, encryption=pikepdf.Encryption(user="sesame", owner="sesame"))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("service") / "data", "--size-limit", "1", "--page-limit", "40") as server:
        yield server


@pytest.fixture
def server(running):
    yield running
    running.clear()


def refusal(response):
    return response.status_code, response.json()["code"]


@pytest.mark.parametrize("to", ["json", "markdown", "xml"])
def test_one_call_gives_what_the_library_gives_and_keeps_nothing(server, contract, to):
    response = server.upload(name="services-agreement.pdf", path="parse", params={"to": to})
    assert response.content == to_bytes(contract, to)
    assert response.headers["content-type"].startswith(FORMATS[to].media_type)
    assert server.json("GET", "documents") == []


def test_a_page_without_text_is_named_in_a_header(server):
    response = server.upload(
        edited(CONTRACT, lambda pdf: pdf.add_blank_page()), "é.pdf", "parse", params={"to": "text"}
    )
    assert unquote(response.headers["rubricator-warning"]) == "é.pdf: page 4: no usable text"


@pytest.mark.parametrize("path", ["parse", "documents"])
@pytest.mark.parametrize(
    ("content", "expected", "cause"),
    [
        (b"", (422, "bad_file"), "bad.pdf: the file is empty"),
        (b"hello", (422, "bad_file"), "not a PDF"),
        (CONTRACT[:900], (422, "bad_file"), "damaged"),
        (b"\x89PNG\r\n\x1a\nbroken", (422, "bad_file"), "bad.pdf: "),
        (LOCKED, (422, "password"), "password-protected"),
        (repeated(CONTRACT, 14), (413, "too_large"), "42 pages, and the limit is 40"),
        (CONTRACT + bytes(2**21), (413, "too_large"), "limit of 1 MB"),
    ],
    ids=["empty", "other", "cut", "picture", "locked", "long", "large"],
)
def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing(server, path, content, expected, cause):
    response = server.upload(content, "bad.pdf", path)
    assert refusal(response) == expected
    assert cause in response.json()["detail"]
    assert not list((server.data / "documents").iterdir())


def test_the_size_limit_holds_for_a_body_of_unstated_length(server):
    opening = b'--x\r\nContent-Disposition: form-data; name="file"; filename="a.pdf"\r\n\r\n'
    headers = {"content-type": "multipart/form-data; boundary=x"}
    response = server.post("/api/parse", content=iter([opening, *[bytes(2**16)] * 20]), headers=headers)
    assert refusal(response) == (413, "too_large")


def test_a_stored_document_has_blocks_pictures_links_and_every_export(server, contract):
    document = server.add(LOCKED, password="sesame")
    assert [block["text"] for block in server.blocks(document)] == [block.text for block in contract.blocks]
    picture = server.get(f"/api/{document}/pages/3", params={"scale": 0.5})
    assert Image.open(io.BytesIO(picture.content)).width == pytest.approx(contract.pages[2].width / 2, abs=1)
    assert refusal(server.get(f"/api/{document}/pages/4")) == (404, "not_found")
    clause = server.json("GET", f"{document}/find", params={"citation": "4.2(b)"})[0]
    assert server.json("GET", f"{document}/blocks/{clause}")["citation"] == "4.2(b)"
    assert len(server.json("GET", f"{document}/links")["references"]) == len(contract.references)
    server.correct(document, "1.2 Order", type="labels", add=["precedence"])
    for to, form in FORMATS.items():
        response = server.get(f"/api/{document}/export", params={"to": to})
        assert response.status_code == 200, response.text
        assert f'attachment; filename="contract.{form.extension}"' in response.headers["content-disposition"]
    assert "sesame" not in server.get(f"/api/{document}").text


def test_the_map_and_the_findings_follow_a_correction(server):
    document = server.add()
    target = server.json("GET", f"{document}/links")["references"][0]["targets"][0]
    ids = [block["id"] for block in server.blocks(document)]
    server.change(document, "corrections", edit={"type": "merge", "blocks": [ids[ids.index(target) - 1], target]})
    exported = from_json(server.get(f"/api/{document}/export").content, "export")
    assert exported.references
    assert target not in {block.id for block in exported.blocks}
    assert server.json("GET", f"{document}/links")["revision"] == 1


def test_the_queue_starts_with_the_least_confident_and_drops_what_is_confirmed(server):
    document = server.add()
    first, *rest = server.json("GET", f"{document}/queue")
    assert first["confidence"] == min(block["confidence"] for block in server.blocks(document))
    server.change(document, "corrections", edit={"type": "confirm", "blocks": [first["block"]]})
    assert server.json("GET", f"{document}/queue") == rest


def test_of_corrections_to_one_revision_only_one_is_made(server):
    document = server.add()

    def label(name):
        edit = {"type": "labels", "blocks": ["b1"], "add": [name]}
        return server.post(f"/api/{document}/corrections", json={"revision": 0, "edit": edit}).status_code

    with ThreadPoolExecutor(6) as people:
        statuses = list(people.map(label, "abcdef"))
    assert sorted(statuses) == [200, *[409] * 5]
    assert server.blocks(document)[0]["labels"] == ["abcdef"[statuses.index(200)]]
    assert refusal(server.post(f"/api/{document}/undo", json={"revision": 0})) == (409, "conflict")
    assert refusal(server.put(f"/api/{document}/reviewed", json={"revision": 0, "reviewed": True})) == (409, "conflict")


def test_undo_and_redo_and_parsing_again(server):
    document = server.add()
    parsed = server.blocks(document)
    server.correct(document, "1.2 Order", type="role", role="paragraph")
    server.change(document, "corrections", edit={"type": "split", "block": "b3", "offset": 15})
    corrected = server.blocks(document)
    server.json("POST", f"{document}/parse")
    server.settle()
    assert (server.json("GET", document)["job"]["state"], server.blocks(document)) == ("done", corrected)
    assert [server.change(document, "undo")["can_undo"] for _ in range(2)] == [True, False]
    assert server.blocks(document) == parsed
    assert [server.change(document, "redo")["can_redo"] for _ in range(2)] == [True, False]
    assert server.blocks(document) == corrected


@pytest.mark.parametrize(
    "headers",
    [
        {"host": "rebound.example"},
        {"host": "localhost.example:80"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
    ],
)
def test_another_site_or_a_proxy_needs_the_token_even_to_parse(server, headers):
    with server.stranger() as other:
        for response in (other.get("/api/documents", headers=headers), other.upload(headers=headers)):
            assert refusal(response) == (401, "unauthorized")
        for response in (other.get("/metrics", headers=headers), other.upload(path="parse", headers=headers)):
            assert refusal(response) == (403, "forbidden")
        assert other.get("/", headers=headers).status_code == 200
    assert server.json("GET", "documents", headers=headers) == []
    assert server.json("GET", "about", headers=headers)["most_pages"] == 40


@pytest.mark.parametrize("headers", [{}, {"authorization": "Bearer"}, {"authorization": "Bearer wrong"}])
def test_another_user_can_parse_but_reaches_nothing_stored(server, headers):
    document = server.add()
    with server.stranger() as other:
        for path in ("/api/health", "/api/about", "/metrics", "/openapi.json"):
            assert other.get(path, headers=headers | {"origin": server.url}).status_code == 200
        assert other.upload(path="parse", params={"trained": "false"}, headers=headers).status_code == 200
        for path in ("documents", f"{document}/export", f"{document}/pages/1", "training"):
            assert refusal(other.get(f"/api/{path}", headers=headers)) == (401, "unauthorized")
        for query in ("trained=true", "trained=1", "trained=no&trained=YES"):
            assert refusal(other.upload(path=f"parse?{query}", headers=headers)) == (401, "unauthorized")
    assert server.upload(path="parse?trained=true").status_code == 200


def test_a_file_name_stays_text(server):
    document = server.add(name="../../<b>é;\u202e'.pdf")
    assert server.json("GET", document)["name"] == "<b>é;'.pdf"
    headers = server.get(f"/api/{document}/export", params={"to": "html"}).headers
    assert (
        headers["content-disposition"]
        == "attachment; filename=\"document.html\"; filename*=UTF-8''%3Cb%3E%C3%A9%3B%27.html"
    )
    assert "default-src 'none'" in headers["content-security-policy"]
    assert refusal(server.get("/page/..%2Fapp.py")) == (404, "not_found")


def test_metrics_count_requests_and_pages_and_name_no_document(server):
    document = server.add()
    server.get(f"/api/{document}/blocks")
    metrics = server.get("/metrics").text
    assert 'rubricator_requests_total{route="get_blocks",status="200"}' in metrics
    assert 'rubricator_jobs_total{kind="parse",state="done"}' in metrics
    assert document.split("/")[1] not in metrics


def test_training_labels_the_others_and_deleting_removes_every_trace(server):
    assert refusal(server.post("/api/training")) == (409, "conflict")
    other, corrected = server.add(letter(8), "other.pdf"), server.add(letter(9), "corrected.pdf")
    server.correct(corrected, "Amount due", type="labels", add=["disputed"])
    reviewed = [server.add_reviewed_letter(seed) for seed in range(3)]
    (lesson,) = server.train(effort=0.3, apply=False)["model"]["lessons"]
    assert (lesson["task"], lesson["folds"], lesson["figures"][0]["f1"]) == ("labels", 3, 1.0)
    assert "amount" in lesson["rules"]
    assert server.json("GET", other)["labels"] == []

    assert len(server.json("POST", "training/apply")) == 2
    later = server.add(letter(10), "later.pdf")
    amounts = [server.find(document, "Amount due") for document in (other, later, corrected)]
    assert [block["labels"] for block in amounts] == [["amount"], ["amount"], ["disputed"]]
    assert server.json("GET", f"{other}/blocks/{amounts[0]['id']}")["reasons"][0]["evidence"]
    server.change(other, "undo")
    assert server.json("GET", other)["labels"] == []

    assert server.delete(f"/api/{reviewed[0]}").status_code == 204
    assert server.json("GET", "training")["model"] is None
    server.clear()
    kept = b"".join(path.read_bytes() for path in server.data.rglob("*") if path.is_file())
    assert not [word for word in (b"Amount due", b"euros", b"disputed", b"letter-0.pdf") if word in kept]
    assert not list(server.data.glob("*/*"))


def test_training_learns_corrected_headings(server):
    def add(seed):
        pdf, headings = house_document("plain", seed)
        return server.add(pdf), headings

    for document, headings in map(add, range(2)):
        for heading in headings:
            block = next(block for block in server.blocks(document) if heading in block["text"])
            start = block["text"].index(heading)
            for offset in (start + len(heading), start):
                if 0 < offset < len(block["text"]):
                    server.change(
                        document, "corrections", edit={"type": "split", "block": block["id"], "offset": offset}
                    )
            server.correct(document, heading, type="role", role="heading")
        server.mark_reviewed(document)
    other, headings = add(5)
    (lesson,) = server.train()["model"]["lessons"]
    assert lesson["figures"][0]["f1"] > lesson["figures"][0]["shipped_f1"]
    assert [block["text"] for block in server.blocks(other) if block["role"] == "heading"] == headings


def test_training_learns_zones_where_it_beats_the_shipped_model(server):
    other = server.add(letter(7), contract="yes")
    for seed in range(3):
        document = server.add(letter(seed), contract="yes")
        ids = [block["id"] for block in server.blocks(document)]
        server.change(document, "corrections", edit={"type": "zone", "blocks": ids, "zone": "recitals"})
        server.correct(document, "Amount due", type="zone", zone="attachments")
        server.mark_reviewed(document)
    (lesson,) = server.train(effort=0.03)["model"]["lessons"]
    assert (lesson["task"], lesson["used"]) == ("zones", True)
    assert server.find(other, "The supplier")["zone"] == "recitals"


def test_training_with_too_little_says_what_is_missing(server):
    server.mark_reviewed(document := server.add())
    assert "no labels, and no corrected headings or zones" in server.train()["job"]["error"]["detail"]
    server.correct(document, "ARTICLE I ", type="zone", zone="recitals")
    assert "review at least 3 different documents" in server.train()["job"]["error"]["detail"]


def test_jobs_and_corrections_survive_a_kill(tmp_path):
    with serving(tmp_path / "data") as server:
        document = server.add()
        server.correct(document, "1.2 Order", type="labels", add=["kept"])
        family = psutil.Process(server.process.pid).children(recursive=True)
        job = server.upload(repeated(CONTRACT, 40)).json()["job"]["id"]
        server.process.kill()
        eventually(lambda: all(map(is_gone, family)))
    with closing(sqlite3.connect(tmp_path / "data" / "rubricator.sqlite")) as stored:
        assert stored.execute("SELECT state FROM jobs WHERE id = ?", [job]).fetchone() in [("queued",), ("running",)]
    with serving(tmp_path / "data") as server:
        server.settle()
        assert server.json("GET", f"jobs/{job}")["state"] == "done"
        assert server.find(document, "1.2 Order")["labels"] == ["kept"]
        assert not server.change(document, "undo")["can_undo"]


def test_a_token_and_the_limits_on_the_queue_and_on_time(tmp_path):
    with serving(tmp_path / "data", "--queue-limit", "1", "--time-limit", "4", RUBRICATOR_TOKEN="s3cret") as server:
        assert "s3cret" not in server.address
        assert [server.get(path).status_code for path in ("/", "/api/health")] == [200, 200]
        assert refusal(server.upload(path="parse")) == (401, "unauthorized")
        assert server.get("/openapi.json").json()["paths"]["/api/parse"]["post"]["security"] == [{"token": []}]
        for headers in ({}, {"authorization": "Bearer wrong"}):
            assert {refusal(server.get(path, headers=headers)) for path in ("/api/documents", "/metrics")} == {
                (401, "unauthorized")
            }
        server.headers["authorization"] = "Bearer s3cret"
        job = server.upload(repeated(CONTRACT, 400)).json()["job"]["id"]
        assert refusal(full := server.upload()) == (429, "busy")
        assert full.headers["retry-after"]
        assert server.json("POST", f"jobs/{job}/cancel")["state"] == "cancelled"
        for guard in psutil.Process(server.process.pid).children():
            with suppress(psutil.NoSuchProcess):
                for worker in guard.children():
                    worker.suspend()
        with ThreadPoolExecutor(3) as clients:
            answers = sorted(
                clients.map(lambda _: server.upload(path="parse"), range(3)), key=lambda one: one.status_code
            )
        assert [answer.status_code for answer in answers] == [200, 422, 429]
        assert answers[1].json()["detail"] == "contract.pdf: stopped at the time limit of 4 s"


def test_off_loopback_a_new_token_guards_parsing_too(fails, tmp_path, monkeypatch):
    started = []

    def note_and_stop(settings):
        started.append(settings)
        raise InvalidFileError("test", "stopped")

    monkeypatch.delenv("RUBRICATOR_TOKEN", raising=False)
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: socket.socket())
    monkeypatch.setattr("rubricator.server.service.Service", note_and_stop)
    for host in ("0.0.0.0", "localhost"):
        fails(4, "stopped", "serve", "--host", host, "--data", tmp_path)
    assert [settings.open_parsing for settings in started] == [False, True]
    assert started[0].token != started[1].token


def test_it_refuses_a_port_or_a_store_that_is_in_use(server, fails, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        fails(1, "address already in use", "serve", "--port", taken.getsockname()[1], "--data", tmp_path)
    fails(3, "another server is using it", "serve", "--port", 0, "--data", server.data)


@pytest.fixture(params=range(1, len(database.MIGRATIONS) + 1))
def sample_store(request, tmp_path):
    stored = Path(__file__).parent / "stored"
    with closing(sqlite3.connect(tmp_path / "rubricator.sqlite")) as connection:
        connection.executescript((stored / f"store-version-{request.param}.sql").read_text(encoding="utf-8"))
    (folder := tmp_path / "documents" / "d1.stored").mkdir(parents=True)
    shutil.copy(stored / "version-1.json", folder / "parsed.json")
    return tmp_path


def test_a_store_of_each_version_opens_with_its_corrections_and_history(sample_store):
    with closing(Store(sample_store)) as store:
        desk = Desk(store)
        assert (desk.blocks("d1").blocks[0].labels[-1], desk.blocks("d1").corrected) == ("name", {"b1": ("labels",)})
        assert [job.state for job in store.unfinished_jobs()] == ["queued"]
        assert store.model().lessons[0].figures[0].f1 == 0.5
        assert desk.stored("d1").parsed().schema_version == SCHEMA_VERSION
        assert store.reasons("d1")[0].label == "name"
        assert desk.turn("d1", 3, undo=False).splices[0].blocks[0].role == "paragraph"


def test_a_migration_runs_once_or_not_at_all_and_an_older_release_refuses_the_result(sample_store, monkeypatch):
    known = database.MIGRATIONS
    monkeypatch.setattr(database, "MIGRATIONS", (*known, "CREATE TABLE later (x); SELECT * FROM missing"))
    with pytest.raises(Exception, match="no such table: missing"):
        Store(sample_store)
    monkeypatch.setattr(database, "MIGRATIONS", (*known, "CREATE TABLE later (x)"))
    for _ in range(2):
        Store(sample_store).close()
    monkeypatch.undo()
    with pytest.raises(InvalidFileError, match="upgrade Rubricator"):
        Store(sample_store)
