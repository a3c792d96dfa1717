"""doser check"""

from pathlib import Path

import click

from linker.cli.progress import shown_progress


@click.command("check")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
def command(directory: Path) -> None:
    """Read all of a linker, and tell how to mend any damage."""
    from linker.upkeep import check

    with shown_progress(quiet_start=True) as progress:
        stored = check(directory, progress)
    click.echo(f"No damage was found in {directory}. Stored documents and tables: {stored:,}", err=True)
