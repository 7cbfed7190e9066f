"""`serve`: the review page and the HTTP API."""

import os
import re
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rubricator.cli.limit_options import chosen_limits
from rubricator.cli.reading_options import parse_options
from rubricator.cli.terminal import tell
from rubricator.cli.values import whole
from rubricator.errors import RubricatorError, first_line, needing_extra
from rubricator.server.settings import Settings, new_token

_TOKEN = "RUBRICATOR_TOKEN"
_SECONDS_TO_FINISH = 1


def serving_options() -> ArgumentParser:
    serving = ArgumentParser(add_help=False)
    add = serving.add_argument_group("service").add_argument
    usual = " (default: %(default)s)"
    add("--port", type=whole(0), default=8000, metavar="N", help=f"0 takes a free one{usual}")
    add("--data", type=Path, default=Settings.data, metavar="DIR", help=f"for documents and corrections{usual}")
    add(
        "--host",
        default="127.0.0.1",
        metavar="ADDRESS",
        help=f"on any but loopback, parsing needs the token too{usual}",
    )
    add("--token", help=f"that every client must send; better given as ${_TOKEN} (default: a new one, printed)")
    add("--size-limit", type=whole(1), default=Settings.most_megabytes, metavar="MB", help=f"of a file{usual}")
    add("--page-limit", type=whole(1), default=Settings.most_pages, metavar="N", help=f"of a file{usual}")
    add("--queue-limit", type=whole(1), default=Settings.most_waiting, metavar="N", help=f"of waiting files{usual}")
    return serving


def serve(options: Namespace) -> int:
    import socket

    from rubricator.workers.pool import core_count

    with needing_extra("serve", "serve"):
        import uvicorn

        from rubricator.server.access import is_loopback
        from rubricator.server.app import create_app
        from rubricator.server.service import Service

    if options.pages:
        options.refuse("serve reads all the pages of each file; leave --pages out")
    # Workers and the programs that they start have no use for it.
    given = os.environ.pop(_TOKEN, None)
    given = options.token or given
    if given and not re.fullmatch(r"[!-~]+", given):
        options.refuse("the token must be of ASCII letters, digits and punctuation, with no spaces")
    token, open_parsing = given or new_token(), not given and is_loopback(options.host)
    workers, limits = options.jobs or core_count(), chosen_limits(options)
    most = options.size_limit, options.page_limit, options.queue_limit
    settings = Settings(options.data, token, open_parsing, workers, *most, limits, parse_options(options))

    family, host = (socket.AF_INET6, f"[{options.host}]") if ":" in options.host else (socket.AF_INET, options.host)
    try:
        listener = socket.create_server((options.host, options.port), family=family)
    except (OSError, OverflowError) as error:
        cause = first_line(error).partition(" (while")[0].lower()
        raise RubricatorError(f"{host}:{options.port}", f"cannot listen: {cause}; see --port and --host") from None
    with listener:
        # Connections inherit it. Without it, a short answer waits 40 ms for the client to acknowledge its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        service = Service(settings)
        service.warm_up()
        config = uvicorn.Config(
            create_app(service),
            ws="none",
            log_level="warning",
            access_log=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
        )
        # A browser never sends an address's fragment, so the token reaches no proxy's log.
        fragment = "" if given else f"#token={token}"
        tell(f"serving at http://{host}:{listener.getsockname()[1]}/{fragment} with data in {options.data}")
        uvicorn.Server(config).run([listener])
    return 0
