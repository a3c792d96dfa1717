"""doser restore"""

from pathlib import Path

import click

from linker.cli.progress import shown_progress


@click.command("restore")
@click.argument("backup", metavar="BACKUP", type=click.Path(path_type=Path))
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--keep-results", is_flag=True, help="Restore only the linker, and keep what DIR has stored.")
@click.option("--replace-results", is_flag=True, help="Erase what DIR has stored since the backup.")
def command(backup: Path, directory: Path, keep_results: bool, replace_results: bool) -> None:
    """Put a backup in a new folder, or in the place of a linker.

    It stops, with nothing changed, if DIR has stored results that the backup lacks and no option decides.
    """
    from linker.upkeep import restore

    if keep_results and replace_results:
        raise click.UsageError("Give either --keep-results or --replace-results.")
    with shown_progress(quiet_start=True) as progress:
        done = restore(
            backup,
            directory,
            results="keep" if keep_results else "replace" if replace_results else None,
            progress=progress,
        )
    if done.set_aside:
        click.echo(f"The journal that could not be read is now in {done.set_aside}", err=True)
    click.echo(f"Restored {directory}. Stored documents and tables: {done.stored:,}", err=True)
