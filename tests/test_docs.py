"""The manual agrees with the product."""

import re
import shlex
from pathlib import Path

import pytest

from rubricator.cli.arguments import read_arguments
from rubricator.export import FORMATS
from rubricator.tasks.catalogue import TASKS

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", read(page), flags=re.DOTALL)
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / file if file else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (file, anchor)


@each_page
def test_commands_are_understood_and_scripts_exist(page):
    for command in re.findall(r"^(?:\$ )?rubricator (.*)", read(page), re.MULTILINE):
        if "--method NAME" not in command:
            read_arguments(shlex.split(command, comments=True))
    for script in re.findall(r"\b(?:benchmarks|recipes|examples|tests)/\w+\.py", read(page)):
        assert (ROOT / script).exists()


def test_the_commands_for_the_methods_of_the_papers_are_understood():
    commands = re.findall(r"`((?:train|parse|evaluate) [^`]*)`", read(ROOT / "docs" / "papers.md"))
    assert len(commands) > 20
    for command in commands:
        read_arguments(command.split() + ["--out", "model"] * command.startswith("train"))


def test_every_format_and_method_is_described():
    manual = "".join(read(page) for page in PAGES if page.name != "benchmarks.md")
    methods = [method for task in TASKS.values() for method in (*task.methods, *task.untrained)]
    assert [name for name in (*FORMATS, *methods) if f"`{name}`" not in manual] == []
