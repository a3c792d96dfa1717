"""doser export"""

from pathlib import Path

import click

from linker.cli.output import format_named_by, opened_output
from linker.documents.formats import NIF_SYNTAXES
from sparql.errors import InputError
from sparql.formats import GRAPH_FORMAT_ALIASES


@click.command("export")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("keys", metavar="[KEY]...", nargs=-1)
@click.option("--all-versions", is_flag=True, help="Include superseded texts, under IRIs of their own.")
@click.option(
    "--format", "output_format", type=click.Choice(list(NIF_SYNTAXES)), help="[default: as -o ends; else nif]"
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
def command(
    directory: Path, keys: tuple[str, ...], all_versions: bool, output_format: str | None, output: Path | None
) -> None:
    """Write the stored documents as NIF: all, or those with these keys."""
    from linker.api import Linker

    named = output_format or format_named_by(output) or "nif"
    if (output_format := GRAPH_FORMAT_ALIASES.get(named, named)) not in NIF_SYNTAXES:
        raise InputError(
            f"{output}: an export is RDF, not a table. End the name with .ttl, .nt, .rdf or .jsonld, "
            "or get a table from `doser query`."
        )
    results = Linker.open(directory).results
    with opened_output(output, directory) as out:
        results.export(out, *keys, all_versions=all_versions, output_format=output_format)
