"""doser list"""

import json
from pathlib import Path

import click

_TITLE_LENGTH = 60


@click.command("list")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
def command(directory: Path) -> None:
    """List the stored documents and tables.

    Each line has a key, a tab, and the start of the text or the table's name. The last changed come first.
    """
    from linker.api import Linker

    for key, title in Linker.open(directory).results.titles():
        click.echo(f"{key}\t{json.dumps(title[:_TITLE_LENGTH], ensure_ascii=False)}")
