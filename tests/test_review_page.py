"""The review page, in real Chromium: that of the system, found on PATH."""

import os
import re
import shutil

import pytest
from pdfs import repeated
from playwright.sync_api import expect, sync_playwright
from serving import CONTRACT, PATIENCE, letter, serving

from rubricator.export.json import load

BROKEN_FILE = """() => {
    const dragged = new DataTransfer();
    dragged.items.add(new File(["nonsense"], "broken.pdf"));
    return dragged;
}"""
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no chromium on PATH")
    expect.set_options(timeout=PATIENCE * 250)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("page") / "data") as server:
        yield server


@pytest.fixture
def server(running):
    yield running
    running.clear()


@pytest.fixture
def page(browser, server):
    """It fails on any error of a script, breach of the content policy, or request to somewhere else."""
    faults = []
    with browser.new_context(viewport={"width": 1280, "height": 800}, reduced_motion="reduce") as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE * 250)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
        page.on("request", lambda request: "//127.0.0.1:" in request.url or faults.append(request.url))
        page.goto(server.address)
        expect(page.get_by_role("heading", name="Documents", exact=True)).to_be_visible()
        yield page
    assert faults == []


def choose_files(page, files):
    payloads = [{"name": name, "mimeType": "application/pdf", "buffer": content} for name, content in files.items()]
    page.get_by_label("Add files").set_input_files(payloads)


def open_at(page, server, document, opening):
    block = server.find(document, opening)
    page.goto(f"{server.url}/#/{document}/{block['id']}")
    expect(text(page)).to_contain_text(opening)
    return block


def text(page):
    return page.locator(".inspector .text")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def pick(page, key, typed):
    press(page, key)
    page.get_by_role("combobox").fill(typed)
    press(page, "Enter")


def toast(page):
    return page.locator("#toasts")


def test_upload_and_move_between_the_panes(page, server):
    page.goto(server.url)
    expect(page.locator(".steps")).to_be_visible()
    choose_files(page, {"contract.pdf": CONTRACT})
    page.dispatch_event("body", "drop", {"dataTransfer": page.evaluate_handle(BROKEN_FILE)})
    expect(page.get_by_role("listitem").filter(has_text="broken.pdf")).to_contain_text("Not a PDF")
    page.get_by_role("link", name="contract.pdf").click()
    expect(page.get_by_alt_text("Page 1")).to_have_js_property("complete", True)
    expect(page.locator(".zone").first).to_have_text("cover")

    page.get_by_role("option", name="5.2 Governing").click()
    expect(page.locator(".inspector h2")).to_have_text("5.2")
    expect(page.locator('[data-page="2"] .box[data-state="current"]')).to_be_in_viewport()
    document = f"documents/{server.json('GET', 'documents')[0]['id']}"
    page.locator(f'.box[data-block="{server.find(document, "4.3 Return")["id"]}"]').click()
    expect(page.get_by_role("option", selected=True)).to_contain_text("4.3 Return")

    reference = next(one for one in server.json("GET", f"{document}/links")["references"] if one["targets"])
    page.goto(f"{server.url}/#/{document}/{reference['block']}")
    page.locator('.text a[data-link="internal"]').first.click()
    expect(page.locator('.box[data-state="current"]').first).to_have_attribute("data-block", reference["targets"][0])
    press(page, "b")
    page.locator('.text a[data-link="term"]').first.click()
    expect(page.locator('.text [data-link="definition"]').first).to_be_visible()

    press(page, "/")
    page.keyboard.type("4.2(b)")
    page.get_by_role("option", name=re.compile("^Clause")).click()
    expect(page.locator(".inspector h2")).to_have_text("4.2(b)")
    press(page, "n")
    doubted = server.json("GET", f"{document}/queue")[0]["block"]
    expect(page.locator('.box[data-state="current"]').first).to_have_attribute("data-block", doubted)


def test_correct_by_keyboard_reload_and_export(page, server):
    document = server.add()
    count = len(server.blocks(document))
    heading = open_at(page, server, document, "2.1 ")
    pick(page, "l", "section")
    press(page, "A")
    expect(toast(page)).to_contain_text(re.compile(r"“section”: \d\d blocks"))
    press(page, "[")
    expect(page.get_by_label("Level", exact=True)).to_have_text("1")
    press(page, "u")
    expect(page.get_by_label("Level", exact=True)).to_have_text("2")
    press(page, "j", "s", "ArrowRight", "Enter")
    expect(text(page)).to_have_text("The Provider")
    press(page, "m")
    expect(toast(page)).to_contain_text("Merged 2 blocks")
    assert len(server.blocks(document)) == count
    pick(page, "r", "foot")
    press(page, "Shift+ArrowUp")
    pick(page, "z", "recit")
    expect(toast(page)).to_contain_text("Recitals: 2 blocks")

    page.reload()
    expect(page.locator('[data-key="zone"]')).to_contain_text("Recitals")
    expect(page.locator(".inspector .chip")).to_have_text("section")
    with page.expect_download() as download:
        pick(page, "e", "json")
    assert download.value.suggested_filename == "contract.json"
    exported = load(download.value.path())
    (child,) = exported.children(exported.block(heading["id"]))
    assert (child.role, child.zone, exported.find("5.2")[0].labels) == ("footnote", "recitals", ("section",))


def test_redraw_with_the_pointer_and_with_keys(page, server):
    document = server.add(letter(1))
    block = open_at(page, server, document, "The supplier")
    box = page.locator('.box[data-state="current"]').bounding_box()
    press(page, "d")
    page.mouse.move(box["x"] - 5, box["y"] - 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"], box["y"] + box["height"] / len(block["lines"]))
    page.mouse.up()
    expect(text(page)).to_have_text(block["text"][: block["lines"][0]["end"]])
    press(page, "d", *["ArrowDown"] * 3, "Enter")
    expect(text(page)).to_have_text(block["text"][: block["lines"][1]["end"]])


def test_a_correction_to_a_stale_page_is_refused_aloud(page, server):
    document = server.add(letter(1))

    def overtake(route):
        server.correct(document, "Amount due", type="role", role="caption")
        route.continue_()

    page.route("**/corrections", overtake)  # On a page that is already open, it can miss the next request.
    open_at(page, server, document, "Amount due")
    press(page, "h")
    expect(toast(page)).to_contain_text("Your last change was not made")
    expect(page.locator('[data-key="role"]')).to_contain_text("Caption")


def test_train_and_apply(page, server):
    for seed in range(2):
        server.add_reviewed_letter(seed)
    third, other = server.add(letter(2)), server.add(letter(9))
    open_at(page, server, third, "Amount due")
    pick(page, "l", "amount")
    page.get_by_role("button", name="Mark as reviewed").click()
    expect(toast(page)).to_contain_text("Reviewed")
    page.goto(f"{server.url}/#/training")
    page.get_by_label("Method for labels").select_option("rules")
    page.get_by_role("button", name="Train").click()
    expect(page.get_by_role("row", name="amount")).to_contain_text("1.00")
    expect(page.locator("pre")).to_contain_text("amount")
    expect(page.get_by_text("Applied to the others")).to_be_visible()
    open_at(page, server, other, "Amount due")
    expect(page.locator(".inspector .chip")).to_have_text("amount")
    expect(page.locator(".evidence li").first).to_be_visible()


def test_markup_in_a_name_or_a_text_stays_text_and_findings_are_listed(page, server):
    markup = '<img src=x onerror="document.title=1">'
    topics = {1: "Scope", 2: "Fees", 3: "Term", 5: "Notices", 6: "Law", 7: "Audits"}
    clauses = "".join(
        f"{n}. {topic}\n\nThe parties shall agree on {topic} as {markup} says.\n\n" for n, topic in topics.items()
    )
    document = server.add(clauses.encode(), "<img src=x>.txt", contract="yes")
    open_at(page, server, document, "The parties")
    expect(text(page)).to_contain_text(markup)
    expect(page.locator(".typed").nth(1)).to_contain_text(markup)
    expect(page.locator(".bar h1")).to_have_text("<img src=x>.txt")
    expect(page.locator("img")).to_have_count(0)
    page.get_by_role("tab", name="Findings").click()
    page.get_by_role("option", name="skips from 3 to 5").click()
    expect(text(page)).to_contain_text("5. Notices")

    page.get_by_role("link", name="Documents").click()
    page.get_by_label("Delete <img src=x>.txt").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.locator(".steps")).to_be_visible()
    page.go_back()
    expect(page.get_by_text("Cannot open this document")).to_be_visible()


def test_a_long_document_holds_only_what_is_in_view(page, server):
    document = server.add(repeated(CONTRACT, 20))
    open_at(page, server, document, "1.2 Order")
    press(page, "g")
    page.get_by_role("spinbutton").fill("55")
    press(page, "Enter")
    expect(page.get_by_alt_text("Page 55")).to_be_in_viewport()
    assert page.locator(".sheet").count() < 6
    assert page.get_by_role("option").count() < 60


def test_the_token_leaves_the_address_and_stays_with_the_tab(page, server):
    assert page.url == f"{server.url}/#/"
    document, asked = server.add(), []
    page.reload()
    expect(page.get_by_role("link", name="contract.pdf")).to_be_visible()

    other = page.context.new_page()
    other.on("request", lambda request: asked.append(request.url.partition("#")[0]))
    other.goto(f"{server.url}/#/{document}")
    expect(other.get_by_role("dialog")).to_contain_text("needs its token")
    other.goto(f"{server.address}/{document}")
    expect(other.get_by_alt_text("Page 1")).to_be_visible()
    assert not [url for url in [other.url, *asked] if server.token in url]


def test_a_token_that_has_lapsed_is_asked_for_again(page, server):
    page.evaluate("sessionStorage.setItem('rubricator-token', 'of-the-last-start')")
    choose_files(page, {"letter.pdf": letter(1)})
    expect(page.get_by_role("dialog")).to_contain_text("not accepted")
    page.get_by_role("textbox").fill(server.address)
    press(page, "Enter")
    expect(page.get_by_role("link", name="letter.pdf")).to_be_visible()


def test_the_page_asks_for_the_token(page, tmp_path):
    with serving(tmp_path / "data", "--token", "s3cret") as server:
        page.goto(server.url)
        for token, words in (("wrong", "needs its token"), ("s3cret", "not accepted")):
            expect(page.get_by_role("dialog")).to_contain_text(words)
            page.get_by_role("textbox").fill(token)
            press(page, "Enter")
        choose_files(page, {"letter.pdf": letter(1)})
        page.get_by_role("link", name="letter.pdf").click()
        expect(page.get_by_alt_text("Page 1")).to_be_visible()


def test_a_block_becomes_code_by_its_key(page, server):
    document = server.add()
    open_at(page, server, document, "The fees exclude")
    page.keyboard.press("o")
    expect(page.locator(".inspector .text.code")).to_contain_text("The fees exclude")
