"""All that a result depends on, beside the file."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal, get_args

from rubricator.errors import InvalidFileError
from rubricator.tasks.blocks.task import BLOCKS_TASK
from rubricator.tasks.catalogue import TASKS, UNTRAINED, load_model, task_of
from rubricator.tasks.kinds.task import KINDS_TASK
from rubricator.tasks.labels.task import LABELS_TASK
from rubricator.tasks.titles.task import TITLES_TASK
from rubricator.tasks.zones.task import ZONES_TASK
from rubricator.trained import Loaded, Task

if TYPE_CHECKING:
    from rubricator.tasks.blocks.protocol import BlockDetector
    from rubricator.tasks.kinds.protocol import KindsModel
    from rubricator.tasks.labels.protocol import Labeller
    from rubricator.tasks.titles.protocol import TitleClassifier
    from rubricator.tasks.zones.protocol import ZoneClassifier

MOST_PAGES = 50_000
Ocr = Literal["auto", "tesseract", "rapidocr", "off"]
OCR_CHOICES: tuple[Ocr, ...] = get_args(Ocr)
_RANGE = re.compile(r"([1-9]\d{0,8})(?:([-–])([1-9]\d{0,8})?)?").fullmatch
_LANGUAGES = re.compile(r"[A-Za-z_]{3,}(?:\+[A-Za-z_]{3,})*").fullmatch


def page_ranges(text: str) -> tuple[tuple[int, int | None], ...]:
    """From "1-3,7,10-"."""
    ranges = []
    for part in text.split(","):
        match = _RANGE(re.sub(r" *([-–]) *", r"\1", part.strip()))
        if not match or int(match[3] or match[1]) < int(match[1]):
            raise ValueError(f"{text!r} is no list of pages such as 1-3,7,10-")
        ranges.append((int(match[1]), None if match[2] and not match[3] else int(match[3] or match[1])))
    return tuple(ranges)


def language_codes(text: str) -> str:
    codes = re.sub(r"[ ,+]+", "+", text.strip()).replace("-", "_")
    if not _LANGUAGES(codes):
        raise ValueError(f"{text!r} is not Tesseract's name of a language, such as eng, deu+fra or chi_sim")
    return codes.lower()


@dataclass(frozen=True)
class Options:
    password: str | None = None
    include_hidden: bool = False
    contract: bool | None = None
    models: tuple[Path, ...] = ()
    methods: tuple[tuple[str, str], ...] = ()
    pages: tuple[tuple[int, int | None], ...] = ()
    ocr: Ocr = "auto"
    language: str = "eng"
    ocr_only: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.ocr not in OCR_CHOICES:
            raise ValueError(f"ocr is {self.ocr!r}, and not one of {', '.join(OCR_CHOICES)}")
        if self.ocr == "off" and self.ocr_only:
            raise ValueError("OCR cannot be both off and limited to some blocks")

    def page_numbers(self, count: int, name: str) -> list[int]:
        """The chosen ones among a file's pages."""
        numbers = {n for first, last in self.pages or [(1, count)] for n in range(first, min(last or count, count) + 1)}
        if not numbers:
            raise InvalidFileError(name, f"none of the chosen pages exists: it has {count}")
        if len(numbers) > MOST_PAGES:
            raise InvalidFileError(
                name, f"it has {count:,} pages and the limit is {MOST_PAGES:,}; choose some with --pages"
            )
        return sorted(numbers)

    def labeller(self) -> "Labeller | None":
        return self._chosen(LABELS_TASK)

    def title_classifier(self) -> "TitleClassifier | None":
        return self._chosen(TITLES_TASK)

    def zone_classifier(self) -> "ZoneClassifier | None":
        return self._chosen(ZONES_TASK)

    def block_detector(self) -> "BlockDetector | None":
        return self._chosen(BLOCKS_TASK)

    def kinds_model(self) -> "KindsModel | None":
        return self._chosen(KINDS_TASK)

    def _chosen(self, task: Task[Loaded]) -> Loaded | None:
        """The user's choice for a task, or None. Of several the last counts, and a method counts over a model."""
        if method := dict(self.methods).get(task.name):
            _check_untrained(task.name, method)
            return task.ready(method)
        folders = [folder for folder in self.models if task_of(folder) is task]
        return task.load(folders[-1]) if folders else None

    @property
    def reads_all(self) -> bool:
        """Whether OCR is to read all the text of pictures."""
        return self.ocr != "off" and not self.ocr_only

    def check(self) -> None:
        """Raises what a bad model or method would, before any work is done."""
        for folder in self.models:
            load_model(folder)
        for task, method in self.methods:
            _check_untrained(task, method)
            TASKS[task].ready(method)


def _check_untrained(task: str, method: str) -> None:
    if f"{task}={method}" not in UNTRAINED:
        raise ValueError(f"{task}={method} is not one of {', '.join(UNTRAINED)}; the other methods are trained first")
