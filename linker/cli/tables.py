"""The part of `doser link` that is about tables."""

from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from kb_store.progress import silent
from linker.cli.progress import shown_progress
from linker.cli.readable import running_text_hint, table_findings
from linker.documents.formats import TABLE_FORMATS
from sparql.errors import InputError

if TYPE_CHECKING:
    from linker.api import Linker, LinkOptions
    from linker.bulk.batches import Input
    from linker.documents.tables.model import LinkedTable, Table

Tables = dict[str, list[tuple["Table", list[int] | None]]]
"""For each input that holds tables, those to link, each with its columns if any are named."""


def given_tables(
    inputs: Sequence[str],
    input_format: str | None,
    header: str | None,
    sheets: Sequence[str],
    columns: Sequence[str],
) -> Tables:
    from linker.cli.inputs import refuse_missing_file, tables_in
    from linker.documents.tables.arguments import chosen_tables
    from linker.documents.tables.reading import header_choice

    tables: Tables = {}
    with shown_progress(quiet_start=True) as progress:
        for given in dict.fromkeys(inputs):
            refuse_missing_file(given, input_format)
            progress("Reading")
            if found := tables_in(given, input_format, header_choice(header)):
                tables[given] = chosen_tables(found, sheets, columns)
    if not tables and (columns or header or sheets):
        raise InputError(
            "--columns, --header and --sheet are for tables, and no input holds one. "
            f"Leave them out, or name the table's format with --input-format: {', '.join(TABLE_FORMATS)}."
        )
    return tables


def given_texts(
    tables: Tables, text_columns: Sequence[str], id_column: str | None, columns: Sequence[str]
) -> dict[str, list[Input]]:
    """Return the documents of each input that holds tables, if those are tables of texts."""
    if not text_columns and id_column is None:
        return {}
    if not text_columns or not tables or columns:
        raise InputError(
            "--text-columns makes a document of each row of a table, and --id-column names it. "
            "Give a table and --text-columns, and leave --columns out."
        )
    from linker.documents.tables.texts import text_rows

    return {
        given: [
            *chain.from_iterable(
                text_rows((table for table, _ in each), text_columns, id_column, Path(given))
            )
        ]
        for given, each in tables.items()
    }


def check_table_output(
    inputs: Sequence[str], tables: Tables, output_format: str, *, is_terminal: bool
) -> None:
    from linker.documents.tables.writing import check_capacity

    if not tables:
        raise InputError(
            f"The links of documents are not written as {output_format}. Ask for csv, jsonl or nif."
        )
    if others := [given for given in inputs if given not in tables]:
        raise InputError(
            f"{others[0]!r} is not a table, and {output_format} holds only tables. Add --format jsonl or nif."
        )
    if is_terminal and output_format == "xlsx":
        raise InputError("A workbook cannot be shown in a terminal. Add -o FILE.xlsx.")
    check_capacity([table for each in tables.values() for table, _ in each], output_format)


def link_tables(
    linker: Linker, tables: Tables, options: LinkOptions, *, report: bool
) -> dict[str, list[LinkedTable]]:
    with shown_progress(quiet_start=True) as progress:
        linked = {
            given: [
                linker.link_table(table, columns, progress=progress, **options) for table, columns in each
            ]
            for given, each in tables.items()
        }
    results = list(chain.from_iterable(linked.values()))
    if all(columns is None for each in tables.values() for _, columns in each):
        _refuse_running_text(results)
    if report:
        for result in results:
            click.echo("\n".join(table_findings(result)), err=True)
    return linked


def _refuse_running_text(results: Sequence[LinkedTable]) -> None:
    if not any(cell.link.entity for result in results for cell in result):
        for result in results:
            if hint := running_text_hint(result.table):
                raise InputError(f"{result.table.place}: no cell is the name of an entity. {hint}")


def answer_as_tables(
    linker: Linker,
    tables: Tables,
    options: LinkOptions,
    output_format: str,
    out: BinaryIO,
    *,
    store: bool,
) -> Counter[str]:
    """Return how many tables each outcome of storing had."""
    from linker.documents.writing import write_tables

    linked = [table for each in link_tables(linker, tables, options, report=True).values() for table in each]
    with nullcontext(silent) if out.isatty() else shown_progress(quiet_start=True) as progress:
        receipts = linker.results.add(linked, progress) if store else []
        write_tables(linker.results.corrected(linked) if store else linked, output_format, out, progress)
    return Counter(receipt.outcome for receipt in receipts)
