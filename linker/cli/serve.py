"""doser serve"""

import os
from contextlib import nullcontext
from pathlib import Path

import click

from linker.cli.query import limit_options
from linker.web.settings import MAX_BODY_MB, TOKEN_VARIABLE
from sparql.errors import InputError
from sparql.limits import QueryLimits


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
@limit_options
def command(
    directory: Path | None, port: int, host: str, workers: int, max_body: float, limits: QueryLimits
) -> None:
    """Serve NIF linking and SPARQL over HTTP.

    Without DIR, serve the built-in sample, which forgets what it stored when it stops.
    """
    from linker.api import Linker
    from linker.web.access import is_loopback
    from linker.web.app import create_app
    from linker.web.sample import temporary_sample
    from linker.web.server import Server, listen, url_of

    token = os.environ.get(TOKEN_VARIABLE, "").strip() or None
    if token is None and not is_loopback(host):
        raise InputError(
            f"--host {host} lets other machines read and write. Set {TOKEN_VARIABLE} to a secret, "
            "which callers then send as a bearer token."
        )
    with (
        listen(host, port) as listener,
        nullcontext(directory) if directory else temporary_sample() as folder,
    ):
        app = create_app(Linker.open(folder), limits=limits, max_body_mb=max_body, token=token)
        greeting = f"Serving {directory or 'the built-in sample'} at {url_of(listener)} (Ctrl-C stops it)"
        Server(app, listener, workers=workers, on_ready=lambda: click.echo(greeting, err=True)).run()
