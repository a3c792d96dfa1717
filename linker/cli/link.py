"""`doser link`."""

import os
import re
import shlex
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kb_store.compression import plain_suffix
from kb_store.progress import Progress
from linker.cli.options import link_options
from linker.cli.output import STANDARD_INPUT, opened_output
from linker.cli.progress import shown_progress
from linker.cli.readable import readable_lines
from linker.documents.formats import FORMAT_OF_SUFFIX, INPUT_FORMATS, NIF_SYNTAXES, OUTPUT_FORMATS
from sparql.errors import InputError

if TYPE_CHECKING:
    from linker.api import LinkOptions
    from linker.documents.model import Document, LinkedDocument

_FILE_ENDING = re.compile(
    r"\.(txt|text|md|jsonl?|ndjson|jsonld|ttl|nif|nt|rdf|xml|[ct]sv|xlsx|gz|bz2|xz)$", re.I
)
_START_OF_FORMAT = {
    "json-ld": re.compile(r'(\[\s*)?\{\s*"@'),
    "jsonl": re.compile(r'(\[\s*)?\{\s*"'),
    "rdfxml": re.compile(r"<\?xml|<rdf:RDF"),
    "nif": re.compile(r"(#.*\n\s*)*+(@?(prefix\s+\S*:|base)\s*<|(<\S+>|_:\S+)\s+(<\S+>|a\s+<))", re.I),
}


@click.command("link")
@click.argument("directory", metavar="DIR", type=click.Path(path_type=Path))
@click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["text", *OUTPUT_FORMATS]),
    help="By default: as the name after -o implies, text in a terminal, NIF for NIF, and else jsonl.",
)
@click.option("--input-format", type=click.Choice(INPUT_FORMATS), help="By default a file's name tells.")
@click.option("-o", "--output", type=click.Path(path_type=Path, dir_okay=False), help="Write to this file.")
@link_options
@click.option("--store", is_flag=True, help="Keep the results in DIR, for SPARQL and export.")
def command(
    directory: Path,
    inputs: tuple[str, ...],
    output_format: str | None,
    input_format: str | None,
    output: Path | None,
    options: "LinkOptions",
    store: bool,
) -> None:
    """Link documents.

    An INPUT is a file (text, JSON Lines, NIF or a corpus), a sentence in quotes, or - for standard input.
    """
    from linker.api import Linker
    from linker.documents.writing import write_documents

    linker = Linker.open(directory)
    output_format = output_format or _default_format(inputs, input_format, output)
    with ExitStack() as stack:
        files = [
            STANDARD_INPUT if given == "-" else Path(given)
            for given in inputs
            if given == "-" or os.path.lexists(given)
        ]
        out = stack.enter_context(opened_output(output, directory, files))
        documents = (document for given in inputs for document in _documents(given, input_format))
        results: Iterable[LinkedDocument] = linker.link_all(documents, **options)
        if not out.isatty():
            results = _counted(results, stack.enter_context(shown_progress(quiet_start=True)))
        if store:
            # All are read before any is stored, so that bad input stores nothing.
            results = list(results)
            outcomes = Counter(str(receipt.outcome) for receipt in linker.results.add(results))
            click.echo(
                "Documents: " + ", ".join(f"{n:,} {outcome}" for outcome, n in outcomes.items()), err=True
            )
        if output_format == "text":
            out.writelines(f"{line}\n".encode() for result in results for line in readable_lines(result))
        else:
            write_documents(results, output_format, out)


def _default_format(inputs: tuple[str, ...], input_format: str | None, output: Path | None) -> str:
    if output and plain_suffix(output) in FORMAT_OF_SUFFIX:
        return FORMAT_OF_SUFFIX[plain_suffix(output)]
    if not output and sys.stdout.isatty():
        return "text"
    from linker.documents.reading import format_of

    formats = (input_format or (os.path.lexists(given) and format_of(Path(given))) for given in inputs)
    return "nif" if all(found in NIF_SYNTAXES for found in formats) else "jsonl"


def _documents(given: str, input_format: str | None) -> Iterable["Document"]:
    from linker.documents.model import Document
    from linker.documents.reading import parse_documents, read_documents

    if given == "-":
        documents = parse_documents(sys.stdin.buffer.read(), input_format or "text", name="standard input")
        if not input_format:
            _refuse_markup(documents[0].text)
        return documents
    if os.path.lexists(given):
        return read_documents(Path(given), input_format)
    # A mistyped file name must be an error, not a sentence without links.
    if _FILE_ENDING.search(given) or re.fullmatch(r"\S*/\S*|\S+\.[a-z]{2,5}", given):
        raise InputError(
            f"{given}: No such file. Check the path or, to link these words, send them on standard input: "
            f"echo {shlex.quote(given)} | doser link DIR -"
        )
    return [Document(given)]


def _refuse_markup(text: str) -> None:
    for input_format, start in _START_OF_FORMAT.items():
        if start.match(text.lstrip()):
            raise InputError(
                f"Standard input is read as plain text, but this looks like {input_format}. "
                f"Add --input-format {input_format}, or --input-format text to link it as it is."
            )


def _counted(results: Iterable["LinkedDocument"], progress: Progress) -> Iterator["LinkedDocument"]:
    for count, result in enumerate(results):
        if count % 100 == 0:
            progress(f"Linked {count:,} documents")
        yield result
