"""The options of every command that parses."""

import argparse
from pathlib import Path

from rubricator.cli.values import checked_by, names, whole
from rubricator.options import OCR_CHOICES, Options, language_codes, page_ranges
from rubricator.tasks.catalogue import UNTRAINED


def reading_options() -> argparse.ArgumentParser:
    reading = argparse.ArgumentParser(add_help=False)
    reading.add_argument("--password", help="the password of a protected PDF")
    reading.add_argument("--include-hidden", action="store_true", help="keep text that a reader cannot see")
    reading.add_argument("--jobs", type=whole(1), metavar="N", help="the most processes to use (default: one a core)")
    reading.add_argument("--contract", choices=["auto", "yes", "no"], default="auto", help="whether it is a contract")
    reading.add_argument("--model", type=Path, action="append", default=[], metavar="DIR", help="a model from train")
    reading.add_argument("--method", choices=UNTRAINED, action="append", default=[], help="one that needs no training")
    reading.add_argument("--pages", type=checked_by(page_ranges), default=(), metavar="1-3,7", help="only these pages")
    scans = reading.add_argument_group("for scans")
    scans.add_argument("--ocr", choices=OCR_CHOICES[:-1], default="auto", help="the engine (default: the fastest here)")
    scans.add_argument(
        "--language",
        type=checked_by(language_codes),
        default="eng",
        metavar="CODE",
        help="as in deu+fra (default: eng)",
    )
    less = scans.add_mutually_exclusive_group()
    less.add_argument("--no-ocr", action="store_true", help="only boxes and roles, from the picture")
    less.add_argument("--ocr-only", type=names, default=(), metavar="NAME,...", help="read only these roles or labels")
    return reading


def parse_options(options: argparse.Namespace) -> Options:
    chosen = Options(
        password=options.password,
        include_hidden=options.include_hidden,
        contract={"yes": True, "no": False}.get(options.contract),
        models=tuple(options.model),
        methods=tuple(choice.partition("=")[::2] for choice in options.method),
        pages=options.pages,
        ocr="off" if options.no_ocr else options.ocr,
        language=options.language,
        ocr_only=options.ocr_only,
    )
    chosen.check()
    return chosen
