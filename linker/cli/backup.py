"""doser backup"""

from pathlib import Path

import click

from linker.cli.progress import shown_progress


@click.command("backup")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("target", metavar="TARGET", type=click.Path(path_type=Path))
def command(directory: Path, target: Path) -> None:
    """Copy a linker and its stored results to a new folder.

    A server and a build may go on meanwhile. The copy is checked, and appears only once it is whole.
    """
    from linker.upkeep import backup

    with shown_progress(quiet_start=True) as progress:
        stored = backup(directory, target, progress)
    click.echo(f"Backed up {directory} to {target}. Stored documents and tables: {stored:,}", err=True)
