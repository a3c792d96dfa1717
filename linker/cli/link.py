"""`doser link`."""

import os
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kb_store.compression import plain_suffix
from kb_store.progress import Progress, silent
from linker.cli.options import link_options
from linker.cli.output import STANDARD_INPUT, opened_output
from linker.cli.progress import shown_progress
from linker.cli.readable import readable_lines, table_lines
from linker.cli.tables import Tables, check_table_output, given_tables, link_tables
from linker.documents.formats import (
    FORMAT_OF_SUFFIX,
    INPUT_FORMATS,
    NIF_SYNTAXES,
    OUTPUT_FORMATS,
    TABLE_FORMAT_OF_SUFFIX,
    TABLE_FORMATS,
)

if TYPE_CHECKING:
    from linker.api import Linker, LinkOptions
    from linker.documents.tables.model import LinkedTable
    from linker.documents.writing import Result


@click.command("link")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", *OUTPUT_FORMATS, *TABLE_FORMATS]),
    help="By default: as the name after -o implies, text in a terminal, NIF for NIF, a table for a table, "
    "and else jsonl.",
)
@click.option(
    "--input-format",
    type=click.Choice([*INPUT_FORMATS, *TABLE_FORMATS]),
    help="By default a file's name tells.",
)
@click.option("-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Write to this file.")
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
@link_options
@click.option("--store", is_flag=True, help="Keep the results in DIR, for SPARQL and export.")
def command(
    directory: Path,
    inputs: tuple[str, ...],
    output_format: str | None,
    input_format: str | None,
    output: Path | None,
    columns: tuple[str, ...],
    header: str | None,
    sheets: tuple[str, ...],
    options: "LinkOptions",
    store: bool,
) -> None:
    """Link documents and tables.

    An INPUT is a file (text, JSON Lines, NIF, a corpus, CSV, TSV, xlsx or HTML), a sentence in quotes,
    or - for standard input.
    """
    from linker.api import Linker
    from linker.documents.tables.model import LinkedTable
    from linker.documents.writing import write_documents, write_tables

    linker = Linker.open(directory)
    tables = given_tables(inputs, input_format, header, sheets, columns)
    output_format = output_format or _default_format(inputs, tables, input_format, output)
    with ExitStack() as stack:
        files = [
            STANDARD_INPUT if given == "-" else Path(given)
            for given in inputs
            if given == "-" or os.path.lexists(given)
        ]
        out = stack.enter_context(opened_output(output, directory, files))
        if output_format in TABLE_FORMATS:
            check_table_output(inputs, tables, output_format, is_terminal=out.isatty())
        linked = link_tables(linker, tables, options, report=output_format != "text")
        results: Iterable[Result] = _in_order(linker, inputs, input_format, linked, options)
        progress: Progress = silent
        if not out.isatty():
            progress = stack.enter_context(shown_progress(quiet_start=True))
            results = _counted(results, progress)
        if store:
            # All are read before any is stored, so that bad input stores nothing.
            results = list(results)
            _store(linker, results, progress)
            results = linker.results.corrected(results)
        if output_format == "text":
            for result in results:
                lines = table_lines(result) if isinstance(result, LinkedTable) else readable_lines(result)
                out.writelines(f"{line}\n".encode() for line in lines)
        elif output_format in TABLE_FORMATS:
            answered = [table for each in linked.values() for table in each]
            write_tables(
                linker.results.corrected(answered) if store else answered, output_format, out, progress
            )
        else:
            write_documents(results, output_format, out, progress)


def _default_format(
    inputs: Sequence[str], tables: Tables, input_format: str | None, output: Path | None
) -> str:
    if output and (named := (FORMAT_OF_SUFFIX | TABLE_FORMAT_OF_SUFFIX).get(plain_suffix(output))):
        return named
    if not output and sys.stdout.isatty():
        return "text"
    if tables:
        is_alone = len(set(inputs)) == 1
        return (
            (input_format or TABLE_FORMAT_OF_SUFFIX[plain_suffix(Path(inputs[0]))]) if is_alone else "jsonl"
        )
    from linker.documents.reading import format_of

    formats = (input_format or (os.path.lexists(given) and format_of(Path(given))) for given in inputs)
    return "nif" if all(found in NIF_SYNTAXES for found in formats) else "jsonl"


def _in_order(
    linker: "Linker",
    inputs: Sequence[str],
    input_format: str | None,
    linked: dict[str, list["LinkedTable"]],
    options: "LinkOptions",
) -> Iterator["Result"]:
    from linker.cli.inputs import documents_in

    for are_tables, run in groupby(inputs, linked.__contains__):
        if are_tables:
            yield from (table for given in run for table in linked[given])
        else:
            documents = (document for given in run for document in documents_in(given, input_format))
            yield from linker.link_all(documents, **options)


def _store(linker: "Linker", results: Sequence["Result"], progress: Progress) -> None:
    from linker.documents.tables.model import LinkedTable

    outcomes: dict[str, Counter[str]] = {}
    for result, receipt in zip(results, linker.results.add(results, progress), strict=True):
        kind = "Tables" if isinstance(result, LinkedTable) else "Documents"
        outcomes.setdefault(kind, Counter())[receipt.outcome] += 1
    for kind, counts in outcomes.items():
        click.echo(f"{kind}: " + ", ".join(f"{n:,} {outcome}" for outcome, n in counts.items()), err=True)


def _counted(results: Iterable["Result"], progress: Progress) -> Iterator["Result"]:
    for count, result in enumerate(results):
        if count % 100 == 0:
            progress(f"Linked {count:,} documents")
        yield result
