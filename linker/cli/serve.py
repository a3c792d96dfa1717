"""doser serve"""

import os
import signal
import sys
from pathlib import Path
from typing import Any

import click

from linker.cli.query import limit_options
from linker.web.settings import MAX_BODY_MB, STOP_SECONDS, TOKEN_VARIABLE
from sparql.limits import QueryLimits
from sparql.room import room_for


@click.command("serve")
@click.argument("directory", metavar="[DIR]", required=False, type=click.Path(path_type=Path))
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 takes a free one."
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help=f"Any address but loopback needs a bearer token in ${TOKEN_VARIABLE}.",
)
@click.option("--workers", type=click.IntRange(1), default=2, show_default=True, help="Processes that link.")
@click.option(
    "--max-body",
    metavar="MB",
    type=click.FloatRange(0, 1_000_000, min_open=True),
    default=MAX_BODY_MB,
    show_default=True,
    help="The largest request body.",
)
@click.option(
    "--allow-origin",
    "allowed_origins",
    metavar="ORIGIN",
    multiple=True,
    help="Let this site's pages call the service. May be repeated.",
)
@click.option(
    "--public-url", metavar="URL", help="Behind a proxy: the address that callers use, with its path."
)
@click.option(
    "--trust-proxy",
    "trusted_proxies",
    metavar="ADDRESS",
    multiple=True,
    help="Believe the X-Forwarded- headers from this IP address or network. May be repeated.",
)
@limit_options
def command(
    directory: Path | None,
    port: int,
    host: str,
    workers: int,
    max_body: float,
    limits: QueryLimits,
    **reach: Any,
) -> None:
    """Serve the page, linking and SPARQL over HTTP.

    The page is at /. Post text or NIF to /nif, query /sparql, and give OpenRefine /reconcile.

    Without DIR, serve the built-in sample, which forgets what it stored when it stops.
    """
    from kb_store.scratch import scratch_folder
    from linker.web.exposure import Exposure
    from linker.web.scratch import FigureFiles

    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    Exposure.of(token, host=host, **reach)  # refused before anything listens
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # a stop during the start cleans up too
    with scratch_folder() as scratch:
        with room_for(scratch):
            figures = FigureFiles(scratch, workers)
        from linker.api import Linker
        from linker.web.app import create_app
        from linker.web.server import Server, listen, url_of
        from linker.web.trainer import build_sample

        with listen(host, port) as listener:
            linker = Linker.open(directory or build_sample(scratch))
            greeting = _greeting(directory, url_of(listener), has_token=bool(token))
            Server(
                create_app(linker, limits=limits, max_body_mb=max_body, token=token, **reach),
                listener,
                figures,
                workers=workers,
                stop_seconds=limits.seconds + STOP_SECONDS,
                on_ready=lambda: click.echo(greeting, err=True),
            ).run()


def _greeting(directory: Path | None, url: str, *, has_token: bool) -> str:
    lines = (
        f"Serving {directory or 'the built-in sample'} at {url} (Ctrl-C stops it)",
        f"NIF: {url}nif",
        f"SPARQL: {url}sparql",
        f"OpenRefine: {f'see {url}lookup-urls' if has_token else f'{url}reconcile'}",
    )
    return ("\n  " if sys.stderr.isatty() else "  ").join(lines)  # a log has one line for each event
