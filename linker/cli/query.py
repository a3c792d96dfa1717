"""doser query"""

import functools
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from linker.cli.output import STANDARD_INPUT, format_named_by, opened_output
from linker.cli.progress import shown_progress
from sparql.answer import Answer
from sparql.formats import GRAPH_FORMAT_ALIASES, GRAPH_FORMATS, TABLE_FORMATS
from sparql.limits import DEFAULT_LIMITS, MEGABYTE, QueryLimits
from sparql.spreadsheets import inert_csv

LIMIT_OPTIONS = (
    ("--query-timeout", "seconds", float, "SECONDS", "How long a query may run."),
    ("--query-memory", "memory_mb", int, "MB", "How much memory a query may take."),
    ("--query-output", "output_mb", float, "MB", "The largest answer."),
    ("--query-rows", "rows", int, "N", "The most rows, or triples, of an answer."),
    ("--query-length", "length_mb", float, "MB", "The longest query."),
    ("--query-nesting", "nesting", int, "N", "How deeply a query may nest brackets."),
    ("--query-concurrency", "concurrency", int, "N", "How many queries run at once."),
)


def limit_options(callback: Callable[..., None]) -> Callable[..., None]:
    """Add an option for each query limit, and pass them on together as `limits`."""

    @functools.wraps(callback)
    def with_limits(**given: Any) -> None:
        limits = QueryLimits(**{field: given.pop(field) for _, field, *_ in LIMIT_OPTIONS})
        callback(limits=limits, **given)

    for flag, field, kind, metavar, meaning in reversed(LIMIT_OPTIONS):
        default = getattr(DEFAULT_LIMITS, field)
        click.option(
            flag, field, type=kind, metavar=metavar, default=default, show_default=True, help=meaning
        )(with_limits)
    return with_limits


@click.command("query")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("text", metavar="SPARQL")
@click.option(
    "--format",
    "answer_format",
    type=click.Choice(["table", *(TABLE_FORMATS | GRAPH_FORMATS | GRAPH_FORMAT_ALIASES)]),
    help="[default: as -o ends; else table in a terminal, else json; turtle for CONSTRUCT and DESCRIBE]",
)
@click.option("-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file.")
@limit_options
def command(
    directory: Path, text: str, answer_format: str | None, output: Path | None, limits: QueryLimits
) -> None:
    """Query the KB and the stored results with SPARQL.

    Give - for SPARQL to read the query from standard input. This one lists the stored documents with the
    labels of their entities:

    \b
        doser query DIR 'SELECT DISTINCT ?document ?label {
          ?mention nif:referenceContext ?document ; itsrdf:taIdentRef ?entity .
          ?entity rdfs:label|skos:prefLabel ?label }'
    """
    from linker.api import Linker
    from linker.documents.decoding import decode

    results = Linker.open(directory).results
    answer_format = answer_format or format_named_by(output)
    inputs = [STANDARD_INPUT] if text == "-" else []
    if inputs:
        given = sys.stdin.buffer.read(int(limits.length_mb * MEGABYTE) + 1)
        limits.check_length(len(given))
        text = decode(given, "The query")
    with opened_output(output, directory, inputs) as out:
        as_table = answer_format == "table" or (answer_format is None and out.isatty())
        with shown_progress(quiet_start=True) as progress:
            answer = results.query(
                text, format=None if as_table else answer_format, limits=limits, progress=progress
            )
        body = _readable(answer) if as_table else answer.body
        if answer.format == "csv":
            body = inert_csv(body)
        out.write(body if body.endswith(b"\n") else body + b"\n")
        out.flush()  # a full disk is then reported as any other fault is


def _readable(answer: Answer) -> bytes:
    from pyoxigraph import QueryResultsFormat, QuerySolutions, parse_query_results
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    if answer.form == "graph":
        return answer.body
    parsed = parse_query_results(answer.body, QueryResultsFormat.JSON)
    if not isinstance(parsed, QuerySolutions):
        return b"true" if parsed else b"false"
    table = Table(*(Column(Text(variable.value), overflow="fold") for variable in parsed.variables))
    for row in parsed:
        table.add_row(*(Text(_printable(term)) for term in row))
    table.caption = f"{table.row_count} row{'' if table.row_count == 1 else 's'}"
    console = Console(color_system=None)
    with console.capture() as drawn:
        console.print(table)
    return drawn.get().encode()


def _printable(term: object) -> str:
    """A stored text must not be able to send escape sequences to the terminal."""
    value = "" if term is None else str(getattr(term, "value", term))
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in value)
