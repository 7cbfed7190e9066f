import json
import shutil
from zipfile import ZipFile

import pytest
from documents import document_of, placed, table
from fsspec.implementations.zip import ZipFileSystem
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core import SimpleDirectoryReader
from llama_index.core.schema import MetadataMode
from msgspec.structs import replace
from pdfs import EXAMPLE, edited
from tokenizers import Tokenizer, models, pre_tokenizers

import rubricator
from rubricator.export.chunks import to_chunks
from rubricator.loaders.langchain import RubricatorLoader
from rubricator.loaders.llamaindex import RubricatorReader


def test_langchain_finds_a_clause(contract):
    documents = RubricatorLoader(EXAMPLE).load()
    assert [document.page_content for document in documents] == [chunk.text for chunk in to_chunks(contract)]
    store = InMemoryVectorStore.from_documents(documents * 2, DeterministicFakeEmbedding(size=8))
    assert len(store.store) == len(documents)
    (found,) = store.similarity_search(" ".join(block.text for block in contract.find("3.2")), k=1)
    assert found.metadata["heading_path"] == "ARTICLE III FEES > 3.2 Taxes."
    assert [found.metadata[key] for key in ("source", "citation", "zone", "page")] == [str(EXAMPLE), "3.2", "body", 1]
    assert json.loads(found.metadata["boxes"])[0]["page"] == 1


def test_langchain_takes_stored_json_and_zones(contract, tmp_path):
    (tmp_path / "a.json").write_text(rubricator.to_json(contract), encoding="utf-8")
    documents = RubricatorLoader([tmp_path / "a.json", EXAMPLE], zones=["signatures"], jobs=1).load()
    assert {document.metadata["zone"] for document in documents} == {"signatures"}
    assert documents[0].page_content == documents[len(documents) // 2].page_content
    assert len({document.id for document in documents}) == len(documents)


@pytest.mark.parametrize(("size", "has_room"), [(60, True), (16, False)])
def test_langchain_embeds_a_tables_header_with_each_part_if_it_fits(tmp_path, size, has_room):
    rows = [["Item", "Day", "Night"], *([f"Pallet {number}", "3", "7"] for number in range(9))]
    (tmp_path / "a.json").write_text(rubricator.to_json(document_of(table("t", rows))), encoding="utf-8")
    texts = [document.page_content for document in RubricatorLoader(tmp_path / "a.json", chunk_size=size).load()]
    assert len(texts) > 2 and max(map(len, texts)) <= size and "".join(texts).count("Pallet") == 9
    assert {text.startswith("Item\tDay\tNight\n") for text in texts[1:]} == {has_room}


def test_llamaindex_reads_a_folder(contract, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    documents = SimpleDirectoryReader(tmp_path, file_extractor={".pdf": RubricatorReader(chunk_size=130)}).load_data()
    assert [document.text for document in documents] == [chunk.text for chunk in to_chunks(contract, chunk_size=130)]
    clause = next(document for document in documents if "(iv)" in document.text)
    assert clause.metadata["file_name"] == EXAMPLE.name
    embedded = clause.get_content(MetadataMode.EMBED)
    assert "being asked to:" in embedded
    assert "boxes" not in embedded


def zipped(folder, files):
    with ZipFile(folder / "files.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(f"in/{name}", content)
    return ZipFileSystem(str(folder / "files.zip"))


def test_llamaindex_reads_through_a_file_system(contract, tmp_path):
    files = {"a.pdf": EXAMPLE.read_bytes(), "b.json": rubricator.to_json(contract), "c.txt": "Some words."}
    readers = dict.fromkeys([".pdf", ".json", ".txt"], RubricatorReader())
    documents = SimpleDirectoryReader("in", fs=zipped(tmp_path, files), file_extractor=readers).load_data()
    texts = [chunk.text for chunk in to_chunks(contract)]
    assert [(document.metadata["source"], document.text) for document in documents] == [
        *((f"in/{name}", text) for name in ("a.pdf", "b.json") for text in texts),
        ("in/c.txt", "Some words."),
    ]


@pytest.mark.parametrize(("name", "cause"), [("bad.pdf", "not a PDF"), ("gone.pdf", "cannot read")])
def test_a_failing_file_is_named(tmp_path, name, cause):
    with pytest.raises(rubricator.RubricatorError, match=f"^in/{name}: {cause}"):
        RubricatorReader().load_data(f"in/{name}", fs=zipped(tmp_path, {"bad.pdf": "junk"}))
    (tmp_path / "bad.pdf").write_bytes(b"junk")
    with pytest.raises(rubricator.RubricatorError, match=f"{name}: {cause}"):
        RubricatorLoader(tmp_path / name).load()


@pytest.mark.parametrize(
    "load",
    [
        lambda path, **options: RubricatorLoader(path, **options).load(),
        lambda path, **options: RubricatorReader(**options).load_data(path),
    ],
    ids=["langchain", "llamaindex"],
)
def test_unread_pages_and_missing_zones_give_a_warning(contract, tmp_path, load):
    (tmp_path / "a.pdf").write_bytes(edited(EXAMPLE.read_bytes(), lambda pdf: pdf.add_blank_page()))
    unread = replace(contract, pages=(*contract.pages, rubricator.Page(4, 612, 792, "needs_ocr")))
    (tmp_path / "a.json").write_text(rubricator.to_json(unread), encoding="utf-8")
    for name in ("a.pdf", "a.json"):
        with pytest.warns(rubricator.PageWarning, match=f"{name}: page 4: "):
            assert load(tmp_path / name)
    with pytest.warns(UserWarning, match="none of the zones recitals"):
        assert load(EXAMPLE, zones=["recitals"]) == []


@pytest.mark.parametrize(("heading", "has_room"), [("Fees and Taxes", True), ("Long " * 70, False)])
def test_all_that_llamaindex_embeds_fits_a_limit_in_tokens(tmp_path, heading, has_room):
    tokenizer = Tokenizer(models.WordLevel({"?": 0}, unk_token="?"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    document = document_of(placed("h", "heading", heading), placed("p", "paragraph", "word " * 200, parent="h"))
    (tmp_path / "a.json").write_text(rubricator.to_json(document), encoding="utf-8")
    documents = RubricatorReader(tokenizer=str(tmp_path), chunk_size=64).load_data(tmp_path / "a.json")
    embedded = [document.get_content(MetadataMode.EMBED) for document in documents]
    assert max(len(text.split()) for text in embedded) <= 64
    assert sum(text.count("word") for text in embedded) == 200
    assert all(("heading_path" in text) == has_room for text in embedded)
