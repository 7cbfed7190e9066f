"""The command line's grammar."""

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from rubricator.cli.export_options import exporting_options
from rubricator.cli.learning import add_learning_commands, check_learning_options
from rubricator.cli.limit_options import limit_options
from rubricator.cli.reading_options import reading_options
from rubricator.cli.serve import serving_options
from rubricator.compiled import why_uncompiled
from rubricator.document import ZONES

_FILE = "a document or its stored JSON: a path, a URL, or - for standard input"


class _ShowVersion(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        cause = why_uncompiled()
        print("rubricator", version("rubricator"), f"(uncompiled: {cause})" if cause else "(compiled)")
        parser.exit()


def _zones(text: str) -> tuple[str, ...]:
    zones = tuple(name.strip().lower() for name in text.split(","))
    if unknown := [name for name in zones if name not in ZONES]:
        raise argparse.ArgumentTypeError(f"{unknown[0]!r} is not one of {', '.join(ZONES)}")
    return zones


def read_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="rubricator", description="Recover the headings and clause tree of PDFs.")
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(module: str, name: str, **settings: Any) -> argparse.ArgumentParser:
        """It runs the function `name` of `rubricator.cli.<module>`, which may `options.refuse` a wrong usage."""
        added = commands.add_parser(name, description=settings["help"], **settings)
        added.set_defaults(module=module, refuse=added.error)
        return added

    reading = argparse.ArgumentParser(add_help=False, parents=[reading_options(), limit_options()])
    selecting = argparse.ArgumentParser(add_help=False, parents=[reading])
    selecting.add_argument(
        "--zones", type=_zones, default=(), metavar="ZONE,...", help="only these zones of a contract"
    )

    converting = [selecting, exporting_options()]
    parse = command("parsing", "parse", parents=converting, help="convert documents to Markdown or another format")
    parse.add_argument("inputs", nargs="+", metavar="INPUT", help="a file or folder, its URL, or - for standard input")
    parse.add_argument("--out", metavar="DIR", help="a folder or URL to write DIR/<stem>.<extension> to")
    parse.add_argument("--source", metavar="PATH", help="for pdf or --images from stored JSON: the original(s)")
    parse.add_argument("--force", action="store_true", help="convert everything again, and replace corrected outputs")
    parse.add_argument("--cluster", metavar="ADDRESS", help="run on the workers of this Dask scheduler")

    outline = command("commands", "outline", parents=[selecting], help="print the heading tree with page numbers")
    outline.add_argument("file", metavar="FILE", help=_FILE)

    check = command("commands", "check", parents=[reading], help="list faults in references, numbering and contents")
    check.add_argument("file", metavar="FILE", help=_FILE)

    explain = command("explain", "explain", parents=[reading], help="say why a --model gives its labels and family")
    explain.add_argument("file", nargs="?", metavar="FILE", help=f"{_FILE} (default: print what the model learned)")
    explain.add_argument("--block", action="append", default=[], metavar="ID", help="only this block, labelled or not")
    explain.add_argument("--label", metavar="NAME", help="only this label; with --block, why or why not")

    show = command("commands", "show", parents=[reading], help="draw the blocks on pictures of the pages")
    show.add_argument("file", type=Path, metavar="FILE", help="a PDF, an image or a Word file")
    show.add_argument("--out", type=Path, metavar="DIR", required=True, help="write DIR/<stem>-<page>.png")
    show.add_argument("--force", action="store_true", help="also replace pictures that you made or changed")

    schema = command("commands", "schema", help="print the schema of the JSON or XML output")
    schema.add_argument("--to", choices=["json", "xml"], default="json", help="the format (default: json)")

    serving = [serving_options(), reading]
    command("serve", "serve", parents=serving, help="start the review page and the HTTP API")

    # These two load a module for each task, which the other commands need not wait for.
    if next(iter(sys.argv[1:] if arguments is None else arguments), None) not in commands.choices:
        add_learning_commands(partial(command, "learning"))

    options = parser.parse_args(arguments)
    if options.module == "learning":
        check_learning_options(options, parser.error)
    return options
