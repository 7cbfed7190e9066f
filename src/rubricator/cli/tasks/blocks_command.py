"""`--task blocks`."""

from __future__ import annotations

from argparse import Namespace, _ArgumentGroup
from pathlib import Path
from typing import TYPE_CHECKING

from rubricator.cli.terminal import emit, progress_bar, tell
from rubricator.errors import needing_extra
from rubricator.files import write_file
from rubricator.tasks.blocks.settings import Settings
from rubricator.tasks.blocks.task import BLOCKS_TASK
from rubricator.trained import model_files

if TYPE_CHECKING:
    from rubricator.tasks.blocks.evaluation.scoring import Score
    from rubricator.tasks.blocks.training.examples import LabelledPage


def add_options(group: _ArgumentGroup) -> None:
    group.add_argument(
        "--backbone",
        default=Settings.backbone,
        metavar="NAME",
        help="the timm model for retinanet, contours and proposals, or its folder (default: %(default)s)",
    )
    group.add_argument(
        "--proposer",
        default=Settings.proposer,
        metavar="NAME",
        help="the rapid-layout model for proposals, or NAME=FILE.onnx (default: %(default)s)",
    )


def train(options: Namespace) -> None:
    BLOCKS_TASK.trainer(options.method)  # A missing library is reported before the pages are read.
    pages = _read(options.folder)
    _train(options.method, pages, options.out, options)
    boxes = sum(len(page.boxes) for page in pages)
    tell(f"{options.out}: trained {options.method} on {len(pages)} pages with {boxes} boxes")


def evaluate(options: Namespace) -> None:
    with needing_extra("train", "evaluate --task blocks"):
        from rubricator.learn.markdown_table import markdown_table
        from rubricator.networks.network import SHIPPED
        from rubricator.tasks.blocks.evaluation.report import to_html
        from rubricator.tasks.blocks.evaluation.score_tables import judge, kinds_table, summary
        from rubricator.tasks.blocks.evaluation.scoring import Score
        from rubricator.tasks.blocks.methods import yolo

    untrained = [method for method in options.method if method in BLOCKS_TASK.untrained]
    trained = [method for method in dict.fromkeys(options.method) if method not in untrained]
    for method in trained:
        BLOCKS_TASK.trainer(method)
    ready = [(Score(str(model), size=_size(model)), BLOCKS_TASK.load(model)) for model in options.model]
    ready += [(Score(method), BLOCKS_TASK.ready(method)) for method in untrained]
    if not ready and not trained:
        ready = [(Score("shipped", size=(SHIPPED / yolo.FILE).stat().st_size), yolo.shipped())]
    pages = _read(options.folder)
    scores = _cross_validate(trained, pages, options) if trained else []
    for score, detector in ready:
        with progress_bar("page") as progress:
            score.measure(detector, pages, progress)
        scores.append(score)
    judged = list(map(judge, scores))
    tables = [summary(judged), *map(kinds_table, judged)]
    emit("\n".join(markdown_table(*table) for table in tables).encode(errors="replace"))
    if options.report:
        write_file(options.report, to_html(judged))


def _cross_validate(methods: list[str], pages: list[LabelledPage], options: Namespace) -> list[Score]:
    """Each method's pages are pooled over the folds."""
    from tempfile import TemporaryDirectory

    from rubricator.learn.folds import split_by
    from rubricator.tasks.blocks.evaluation.scoring import Score

    scores = list(map(Score, methods))
    documents = [page.document for page in pages]
    for training, test in split_by(pages, documents, options.folds, options.seed, str(options.folder)):
        for score in scores:
            with TemporaryDirectory(prefix="rubricator-", ignore_cleanup_errors=True) as folder:
                _train(score.name, training, Path(folder), options)
                score.size = max(score.size, _size(Path(folder)))
                with progress_bar("page") as progress:
                    score.measure(BLOCKS_TASK.load(folder), test, progress)
    return scores


def _read(source: Path) -> list[LabelledPage]:
    from rubricator.tasks.blocks.training.annotations import read_pages

    with progress_bar("page") as progress:
        return read_pages(source, tell, progress)


def _train(method: str, pages: list[LabelledPage], folder: Path, options: Namespace) -> None:
    from rubricator.learn.training import train_model

    with progress_bar("step") as progress:
        settings = Settings(options.effort, options.seed, progress, method, options.backbone, options.proposer)
        train_model(BLOCKS_TASK, method, pages, settings, folder)


def _size(model: Path) -> int:
    return sum(path.stat().st_size for path in model_files(model))
