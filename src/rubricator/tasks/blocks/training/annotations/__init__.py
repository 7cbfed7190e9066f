"""Reading labelled pages: COCO, YOLO text files, or corrected JSON with its sources."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import msgspec

from rubricator.errors import FileAccessError, InvalidFileError
from rubricator.files import read_file
from rubricator.tasks.blocks.training.annotations.claims import Claim, Note, check
from rubricator.tasks.blocks.training.annotations.coco_files import read_coco
from rubricator.tasks.blocks.training.annotations.corrected import read_documents
from rubricator.tasks.blocks.training.annotations.picture_files import PictureIndex, files_in, is_picture
from rubricator.tasks.blocks.training.annotations.text_files import boxes_file, read_text_files
from rubricator.tasks.blocks.training.examples import LabelledPage
from rubricator.workers import Progress


def read_pages(source: Path, note: Note, progress: Progress = lambda done, total: None) -> list[LabelledPage]:
    """From a folder, at any depth, or from one JSON file. `note` is told of each box and page that is skipped."""
    claims = _each_once(_claims(source, note), note)
    pages = []
    for done, claim in enumerate(claims, 1):
        if page := check(claim, note):
            pages.append(page)
        progress(done, len(claims))
    if not pages:
        raise InvalidFileError(str(source), "no page has usable boxes")
    return pages


def _claims(source: Path, note: Note) -> Iterator[Claim]:
    if not source.exists():
        raise FileAccessError(str(source), "no such folder")
    files = files_in(source if source.is_dir() else _data_set_of(source))
    keys = {
        path: _top_keys(path) for path in (files if source.is_dir() else [source]) if path.suffix.lower() == ".json"
    }
    documents = [path for path in keys if keys[path] & {"schema_version", "blocks"}]
    coco = [path for path in keys if keys[path] >= {"images", "annotations"}]
    pictures = list(filter(is_picture, files)) if source.is_dir() else []
    if documents:
        yield from read_documents(documents, files, note)
    if coco:
        index = PictureIndex(files)
        for path in coco:
            yield from read_coco(path, index, note)
    if documents or coco:
        if passed_over := [file for file in map(boxes_file, pictures) if file]:
            note(f"{passed_over[0]}: not read, like every YOLO file here, since the folder has annotations in JSON")
        return
    # Text files come last, since one beside a picture may as well be a transcript.
    if not any(map(boxes_file, pictures)):
        raise InvalidFileError(str(source), "found no corrected JSON, no COCO file, and no picture with a YOLO .txt")
    yield from read_text_files(pictures, note)


def _data_set_of(file: Path) -> Path:
    """Annotation files often have a folder of their own, beside that of the pictures."""
    folder = file.absolute().parent
    return folder.parent if folder.name.lower() in ("annotations", "coco") else folder


def _top_keys(path: Path) -> set[str]:
    try:
        return set(msgspec.json.decode(read_file(path).decode("utf-8-sig"), type=dict[str, msgspec.Raw]))
    except UnicodeDecodeError:
        raise InvalidFileError(str(path), "not UTF-8 text; JSON must be saved as UTF-8") from None
    except msgspec.ValidationError:
        return set()
    except msgspec.DecodeError as error:
        raise InvalidFileError(str(path), f"not valid JSON: {error}") from None


def _each_once(claims: Iterator[Claim], note: Note) -> Sequence[Claim]:
    """A picture that is read twice would count twice, and could be tested after it was learned."""
    by_name: dict[str, Claim] = {}
    for claim in claims:
        if by_name.setdefault(claim.name, claim) is not claim:
            note(f"{claim.name}: annotated more than once; only the first annotation is used")
    return list(by_name.values())
