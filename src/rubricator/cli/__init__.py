"""The `rubricator` command."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module

from rubricator.cli.arguments import read_arguments
from rubricator.cli.terminal import emit, tell
from rubricator.compiled import why_uncompiled
from rubricator.errors import RubricatorError
from rubricator.workers import ONE_THREAD, collect_less
from rubricator.workers.launch import allow_forking

_INTERRUPTED, _PIPE_CLOSED = 130, 141


def main(arguments: Sequence[str] | None = None) -> int:
    options = Namespace(command="rubricator")
    try:
        try:
            options = read_arguments(arguments)
        except SystemExit:
            emit(b"")  # What --help or --version has printed may not fit on the disk either.
            raise
        if os.environ.get("RUBRICATOR_COMPILE_NOTICE") != "0" and (cause := why_uncompiled()):
            tell(f"running uncompiled, which is slower: {cause}")
        # This must come before numpy loads, and `--help` should not wait for numpy either.
        os.environ.update(ONE_THREAD)
        collect_less()
        if arguments is None:
            allow_forking()
        exit_code: int = getattr(import_module(f"rubricator.cli.{options.module}"), options.command)(options)
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except Exception as error:
        from rubricator.batch.places import without_secrets

        given = vars(options).get("inputs") or [vars(options).get("file") or options.command]
        failure = RubricatorError.wrapping(error, ", ".join(without_secrets(str(one)) for one in given))
        tell(str(failure))
        return failure.exit_code
    # triton, which comes with torch, lists as leaks the objects that no last search frees.
    if arguments is None and "triton" not in sys.modules:
        collect_less()  # which spares the exit a last search for cycles
    return exit_code
