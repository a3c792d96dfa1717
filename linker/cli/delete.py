"""doser delete"""

from pathlib import Path

import click


@click.command("delete")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("keys", metavar="KEY...", nargs=-1, required=True)
def command(directory: Path, keys: tuple[str, ...]) -> None:
    """Erase stored documents for good.

    Their earlier versions and their corrections go too. `doser list` shows the keys.
    """
    from linker.api import Linker

    Linker.open(directory).results.delete(*keys)
    click.echo(f"Deleted: {len(set(keys)):,}", err=True)
