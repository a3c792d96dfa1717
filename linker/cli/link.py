"""`doser link`."""

import os
import sys
from collections.abc import Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kb_store.progress import silent
from linker.cli.options import link_options
from linker.cli.output import opened_output
from linker.cli.progress import shown_progress
from linker.cli.readable import printable, readable
from linker.cli.tables import answer_as_tables, check_table_output, given_tables, given_texts, link_tables
from linker.documents.destination import STANDARD_INPUT, check_destination, is_device
from linker.documents.formats import (
    DELIMITED_FORMATS,
    INPUT_FORMATS,
    OUTPUT_FORMATS,
    TABLE_FORMATS,
)

if TYPE_CHECKING:
    from linker.api import LinkOptions
    from linker.bulk.batches import Input

_SOME_WERE_SKIPPED = 3
"""The exit status. Click has 1 for an error, and 2 for a wrong command line."""


@click.command("link")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", *OUTPUT_FORMATS, *TABLE_FORMATS], case_sensitive=False),
    help="By default: as the name after -o implies, text in a terminal, NIF for NIF, a table for a table, "
    "and else jsonl.",
)
@click.option(
    "--input-format",
    type=click.Choice([*INPUT_FORMATS, *TABLE_FORMATS], case_sensitive=False),
    help="By default a file's name tells.",
)
@click.option(
    "-o",
    "--output",
    type=click.Path(path_type=Path, dir_okay=False),
    help="Write to this file. After an interruption, the same command carries it on.",
)
@click.option(
    "--columns",
    multiple=True,
    metavar="COLUMN,...",
    help="A table's columns to link, by heading or by number from 0. By default they are found.",
)
@click.option(
    "--header", metavar="ROW|none", help="A table's row of headings, from 0. By default it is found."
)
@click.option(
    "--sheet",
    "sheets",
    multiple=True,
    metavar="NAME",
    help="Link only this sheet, or a page's table by number.",
)
@click.option(
    "--text-columns",
    multiple=True,
    metavar="COLUMN,...",
    help="A table's columns of running text. Each row is then a document.",
)
@click.option("--id-column", metavar="COLUMN", help="With --text-columns: the documents' ids.")
@link_options
@click.option("--store", is_flag=True, help="Keep the results in DIR, for SPARQL and export.")
@click.option(
    "--workers", type=click.IntRange(1), metavar="N", help="How many processes link. By default: one a core."
)
@click.option("--scheduler", metavar="ADDRESS", help="Link on this Dask cluster, such as tcp://HOST:8786.")
def command(
    directory: Path,
    inputs: tuple[str, ...],
    output_format: str | None,
    input_format: str | None,
    output: Path | None,
    columns: tuple[str, ...],
    header: str | None,
    sheets: tuple[str, ...],
    text_columns: tuple[str, ...],
    id_column: str | None,
    options: LinkOptions,
    store: bool,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Link documents and tables.

    An INPUT is a file (text, JSON Lines, NIF, a corpus, CSV, TSV, xlsx or HTML), a folder of documents,
    a sentence in quotes, or - for standard input. A bad document is skipped, and the exit status is then 3.
    """
    from linker.api import Linker
    from linker.bulk import link_corpus
    from linker.cli.answer_format import default_format
    from linker.cli.inputs import input_of

    linker = Linker.open(directory)
    tables = given_tables(inputs, input_format, header, sheets, columns)
    texts = given_texts(tables, text_columns, id_column, columns)
    tables = {} if texts else tables
    output_format = output_format or default_format(inputs, tables, input_format, output)
    output = None if str(output) == "-" else output
    if output and not is_device(output):
        files = (
            STANDARD_INPUT if each == "-" else Path(each)
            for each in inputs
            if each == "-" or os.path.lexists(each)
        )
        check_destination(output, directory, files)
    if output_format in TABLE_FORMATS and (tables or output_format not in DELIMITED_FORMATS):
        with opened_output(output, directory) as out:
            check_table_output(inputs, tables, output_format, is_terminal=out.isatty())
            stored = answer_as_tables(linker, tables, options, output_format, out, store=store)
        _tell_stored("Tables", stored)
        return
    linked = link_tables(linker, tables, options, report=output_format != "text")
    sources: list[Input] = []
    for given in inputs:
        sources += linked[given] if given in linked else texts.get(given, [input_of(given)])
    is_watched = not output and sys.stdout.isatty()
    with nullcontext(silent) if is_watched else shown_progress(quiet_start=True) as progress:
        tally = link_corpus(
            linker,
            sources,
            output or sys.stdout.buffer,
            output_format=readable if output_format == "text" else output_format,
            input_format=input_format,
            store=store,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
            report=lambda message: print(printable(message), file=sys.stderr),  # above the bar, unlike echo
            **options,
        )
    _tell_stored("Documents", tally.stored)
    _tell_stored("Tables", tally.stored_tables)
    if tally.skipped:
        click.echo(f"Documents: {tally.documents:,} linked, {tally.skipped:,} skipped", err=True)
        sys.exit(_SOME_WERE_SKIPPED)


def _tell_stored(kind: str, counts: Mapping[str, int]) -> None:
    if counts:
        click.echo(f"{kind}: " + ", ".join(f"{n:,} {outcome}" for outcome, n in counts.items()), err=True)
