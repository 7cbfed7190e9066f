"""A real `rubricator serve` on a free loopback port, and letters that a labeller can learn from."""

import os
import random
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx
from chores import eventually
from pdfs import EXAMPLE, Sheet

CONTRACT = EXAMPLE.read_bytes()
PATIENCE = 240  # seconds


class Server(httpx.Client):
    """`address` is the one that the server printed. The client sends the token that it carries, if any."""

    def __init__(self, process, address, data):
        url, _, token = address.partition("/#token=")
        headers = {"authorization": f"Bearer {token}"} if token else {}
        super().__init__(base_url=url, headers=headers, timeout=PATIENCE, trust_env=False)
        self.process, self.address, self.url, self.token, self.data = process, address, url.rstrip("/"), token, data

    def stranger(self):
        """Another user of the machine."""
        return Server(self.process, self.url, self.data)

    def json(self, method, path, **request):
        response = self.request(method, f"/api/{path}", **request)
        assert response.is_success, response.text
        return response.json()

    def upload(self, content=CONTRACT, name="contract.pdf", path="documents", **request):
        return self.post(f"/api/{path}", files={"file": (name, content)}, **request)

    def add(self, content=CONTRACT, name="contract.pdf", **form):
        """The path of the parsed document."""
        response = self.upload(content, name, data=form)
        assert response.status_code == 202, response.text
        self.settle()
        return f"documents/{response.json()['id']}"

    def settle(self):
        def is_idle():
            jobs = [self.json("GET", "training")["job"], *(summary["job"] for summary in self.json("GET", "documents"))]
            return not any(job and job["state"] in ("queued", "running") for job in jobs)

        eventually(is_idle, PATIENCE)

    def blocks(self, document):
        return self.json("GET", f"{document}/blocks")["blocks"]

    def find(self, document, opening):
        return next(block for block in self.blocks(document) if block["text"].startswith(opening))

    def change(self, document, route, method="POST", **body):
        return self.json(
            method, f"{document}/{route}", json={"revision": self.json("GET", document)["revision"], **body}
        )

    def correct(self, document, opening, **edit):
        return self.change(document, "corrections", edit={"blocks": [self.find(document, opening)["id"]], **edit})

    def mark_reviewed(self, document):
        self.change(document, "reviewed", "PUT", reviewed=True)

    def add_reviewed_letter(self, seed):
        document = self.add(letter(seed), f"letter-{seed}.pdf")
        self.correct(document, "Amount due", type="labels", add=["amount"])
        self.mark_reviewed(document)
        return document

    def train(self, **request):
        self.json("POST", "training", json=request)
        self.settle()
        return self.json("GET", "training")

    def clear(self):
        for summary in self.json("GET", "documents"):
            self.delete(f"/api/documents/{summary['id']}")


@contextmanager
def serving(data, *options, **environment):
    """It fails if the server logs anything, as it does with each 500."""
    command = [sys.executable, "-m", "rubricator", "serve", "--port", "0", "--jobs", "1", "--data", data, *options]
    log = data.with_suffix(".log")
    with log.open("w") as errors, subprocess.Popen(command, stderr=errors, env=os.environ | environment) as process:
        try:
            eventually(lambda: "\n" in log.read_text() or process.poll() is not None, PATIENCE)
            address = re.search(r"serving at (\S+)", log.read_text())
            assert address, log.read_text()
            with Server(process, address[1], data) as server:
                yield server
        finally:
            process.terminate()
    assert "Traceback" not in log.read_text(), log.read_text()


def letter(seed):
    dice, sheet = random.Random(seed), Sheet()
    y = sheet.lines(72, 90, [f"Notice of delivery {dice.randint(100, 999)}"], font="Times-Bold", size=16) + 20
    for _ in range(dice.randint(1, 3)):
        y = sheet.lines(72, y) + 6
    y = sheet.lines(72, y + 10, [f"Amount due is {dice.randint(100, 9999)} euros."], font="Times-Italic") + 16
    for _ in range(dice.randint(1, 3)):
        y = sheet.lines(72, y) + 6
    return sheet.pdf()
