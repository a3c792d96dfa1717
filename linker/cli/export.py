"""doser export"""

from pathlib import Path

import click

from linker.cli.output import opened_output
from linker.documents.formats import NIF_SYNTAXES


@click.command("export")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option("--all-versions", is_flag=True, help="Include superseded texts, under IRIs of their own.")
@click.option(
    "--format", "output_format", type=click.Choice(list(NIF_SYNTAXES)), default="nif", show_default=True
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def command(
    directory: Path, keys: tuple[str, ...], all_versions: bool, output_format: str, output: Path | None
) -> None:
    """Write the stored documents as NIF: all, or those with these keys."""
    from linker.api import Linker

    results = Linker.open(directory).results
    with opened_output(output, directory) as out:
        results.export(out, *keys, all_versions=all_versions, output_format=output_format)
