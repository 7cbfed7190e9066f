"""The options that choose and tune a format."""

import argparse

from rubricator.cli.values import whole
from rubricator.export import FORMATS
from rubricator.export.settings import CHUNK_CHARACTERS, CHUNK_TOKENS, DPI, SMALLEST_CHUNK, ExportSettings


def exporting_options() -> argparse.ArgumentParser:
    exporting = argparse.ArgumentParser(add_help=False)
    add = exporting.add_argument_group("format").add_argument
    add("--to", choices=list(FORMATS), default="markdown", metavar="FORMAT", help=f"one of {', '.join(FORMATS)}")
    add("--keep-furniture", action="store_true", help="keep headers, footers and page numbers in the running text")
    add("--page-marks", action="store_true", help="mark where each page starts")
    add("--images", action="store_true", help="save each figure as a picture, and link it in markdown or html")
    add(
        "--chunk-size",
        type=whole(SMALLEST_CHUNK),
        metavar="N",
        help=f"the most in a chunk (default: {CHUNK_CHARACTERS} characters, or {CHUNK_TOKENS} tokens)",
    )
    add("--tokenizer", metavar="NAME", help="count tokens: a Hugging Face model's name, or a tokenizer.json")
    add(
        "--dpi",
        type=whole(1),
        default=DPI,
        metavar="N",
        help=f"of the pictures for page, coco and --images (default: {DPI})",
    )
    add("--break-signatures", action="store_true", help="write a pdf even if that voids its digital signatures")
    return exporting


def export_settings(options: argparse.Namespace) -> ExportSettings:
    return ExportSettings(**{name: getattr(options, name) for name in ExportSettings.__struct_fields__})
