import json
from pathlib import Path

import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from renderers import MARKDOWN

import rubricator
from rubricator import Block, Document
from rubricator.export.json import json_schema

ROOT = Path(__file__).parent.parent


def test_json_follows_the_committed_schema(contract):
    committed = json.loads((ROOT / "docs" / "schema.json").read_text(encoding="utf-8"))
    assert committed == json.loads(json.dumps(json_schema())), "run: rubricator schema > docs/schema.json"
    jsonschema.validate(json.loads(rubricator.to_json(contract)), committed)


def test_json_as_a_windows_editor_saves_it(contract, tmp_path):
    text = json.dumps(json.loads(rubricator.to_json(contract)), indent=2, ensure_ascii=False)
    (tmp_path / "saved.json").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert rubricator.load(tmp_path / "saved.json") == contract
    for encoding in ("cp1252", "utf-16"):
        (tmp_path / "saved.json").write_text(text, encoding=encoding)
        with pytest.raises(rubricator.InvalidFileError, match="UTF-8"):
            rubricator.load(tmp_path / "saved.json")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"schema_version":2', '"schema_version":99', "upgrade"),
        ('"role":"title"', '"role":"titel"', r"titel.*blocks\[1\]\.role"),
        ('"parent":null', '"parent":"b9"', "not an earlier block"),
        ('"id":"b2"', '"id":"b1"', "two blocks"),
        ('"id":"b2"', '"id":""', "number 2 has an empty id"),
        ('"pages":', '\n\n"pages"', "malformed.*line 3"),
    ],
)
def test_bad_json_names_the_cause(contract, tmp_path, old, new, cause):
    (tmp_path / "bad.json").write_text(rubricator.to_json(contract).replace(old, new, 1), encoding="utf-8")
    with pytest.raises(rubricator.InvalidFileError, match=f"bad.json: .*{cause}"):
        rubricator.load(tmp_path / "bad.json")


def test_markdown_nests_as_the_tree_does(contract):
    html = MARKDOWN.render(rubricator.to_markdown(contract)).replace("\n", "")
    assert "<h1>ARTICLE IV TERM AND TERMINATION</h1><h2>4.1 Term.</h2>" in html
    assert "being asked to:</p><ul><li><p>(i) a failure to pay" in html
    assert "Page 1" not in html


SYNTAX = [*"\\`*_[]()<>!#&;|~-+=:.1 a", "<b>", "&amp;", "](http://x)", "---", "1. ", "\n", "$", "www.", "@a.de"]


@settings(max_examples=600)
@given(st.sampled_from(["heading", "paragraph", "table"]), st.lists(st.sampled_from(SYNTAX), max_size=8))
def test_text_stays_text_in_markdown(role, parts):
    lines = [line.strip() for line in "".join(parts).split("\n") if line.strip()]
    text = ("\n" if role == "table" else " ").join(lines) or "x"
    tokens = MARKDOWN.parse(rubricator.to_markdown(Document(pages=(), blocks=(Block("b1", role, text),))))
    assert [token.type for token in tokens[:2]] == ["heading_open" if role == "heading" else "paragraph_open", "inline"]
    assert len(tokens) == 3
    assert {child.type for child in tokens[1].children} <= {"text", "hardbreak", "code_inline"}
    assert "".join("\n" if child.type == "hardbreak" else child.content for child in tokens[1].children) == text


def test_json_that_is_nested_without_end_is_refused(tmp_path):
    chain = [Block(f"b{depth}", "heading", "Deeper", f"b{depth - 1}" if depth else None) for depth in range(201)]
    (tmp_path / "tree.json").write_text(rubricator.to_json(Document(pages=(), blocks=tuple(chain))), encoding="utf-8")
    with pytest.raises(rubricator.InvalidFileError, match="the limit is 200 levels"):
        rubricator.load(tmp_path / "tree.json")
    (tmp_path / "brackets.json").write_text('{"note": ' + "[" * 10**6, encoding="utf-8")
    with pytest.raises(rubricator.InvalidFileError, match="not a Rubricator document"):
        rubricator.load(tmp_path / "brackets.json")
