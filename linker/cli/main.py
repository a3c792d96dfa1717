"""The entry point. It finds each command, and turns our errors into messages."""

import os
from importlib import import_module
from typing import Any

import click

from linker.cli.readable import printable
from sparql.errors import DoserError
from sparql.room import lacks_room, no_room

_COMMANDS = (
    "demo",
    "fetch",
    "build",
    "link",
    "evaluate",
    "study",
    "query",
    "list",
    "export",
    "delete",
    "enrich",
    "serve",
    "backup",
    "restore",
    "check",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _COMMANDS:
            return None
        command: click.Command = import_module(f"linker.cli.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except DoserError as error:
            raise _refusal(error) from error
        except BrokenPipeError:
            raise  # click ends quietly when the reader, such as `head`, has left
        except OSError as error:
            if lacks_room(error):
                raise _refusal(no_room(error.filename or "the output")) from error
            place = f"{error.filename}: " if error.filename else ""
            raise _refusal(f"{place}{error.strerror or error}.") from error


def _refusal(message: object) -> click.ClickException:
    """It may quote a file's name or a cell, which must not steer the terminal."""
    return click.ClickException("\n".join(map(printable, str(message).split("\n"))))


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(package_name="doser")
def main() -> None:
    """Link text to your own RDF knowledge base, and query the links with SPARQL."""
    # Our matrices are small: BLAS threads would spin, and gain nothing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
