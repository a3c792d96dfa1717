"""The INPUT arguments of `doser link`: files, sentences and standard input."""

import os
import re
import shlex
import sys
from pathlib import Path

from kb_store.compression import plain_suffix
from linker.bulk.batches import Input
from linker.documents.decoding import decode
from linker.documents.formats import TABLE_FORMAT_OF_SUFFIX, TABLE_FORMATS
from linker.documents.model import Document
from linker.documents.tables.model import Table
from linker.documents.tables.reading import Header, NoTableError, parse_tables, read_tables
from sparql.errors import InputError

_FILE_ENDING = re.compile(
    r"\.(txt|text|md|jsonl?|ndjson|jsonld|ttl|nif|nt|rdf|xml|[ct]sv|xlsx|html?|gz|bz2|xz)$", re.I
)
_TELLING_BYTES = 1 << 16
_START_OF_FORMAT = {
    "json-ld": re.compile(r'(\[\s*)?\{\s*"@'),
    "jsonl": re.compile(r'(\[\s*)?\{\s*"'),
    "rdfxml": re.compile(r"<\?xml|<rdf:RDF"),
    "nif": re.compile(r"(#.*\n\s*)*+(@?(prefix\s+\S*:|base)\s*<|(<\S+>|_:\S+)\s+(<\S+>|a\s+<))", re.I),
}


def refuse_missing_file(given: str) -> None:
    """A mistyped file name must be an error, not a sentence without links."""
    looks_like_file = _FILE_ENDING.search(given) or re.fullmatch(r"\S*/\S*|\S+\.[a-z]{2,5}", given)
    if looks_like_file and not os.path.lexists(given):
        raise InputError(
            f"{given}: No such file. Check the path or, to link these words, send them on standard input: "
            f"echo {shlex.quote(given)} | doser link DIR -"
        )


def tables_in(given: str, input_format: str | None, header: Header) -> list[Table]:
    """Return none if the input holds documents."""
    if input_format in TABLE_FORMATS:
        if given == "-":
            return parse_tables(
                sys.stdin.buffer, input_format, name="stdin", place="standard input", header=header
            )
        return read_tables(given, input_format, header=header)
    by_suffix = TABLE_FORMAT_OF_SUFFIX.get(plain_suffix(Path(given)))
    if input_format or not by_suffix:
        return []
    try:
        return read_tables(given, header=header)
    except NoTableError:
        if by_suffix == "html":
            return []
        raise


def input_of(given: str, input_format: str | None) -> Input:
    if given != "-":
        return Path(given) if os.path.lexists(given) else Document(given)
    if input_format:
        return sys.stdin.buffer
    start = sys.stdin.buffer.read(_TELLING_BYTES)
    _refuse_markup(start.decode("utf-8-sig", "replace"))
    return Document(decode(start + sys.stdin.buffer.read(), "standard input"))


def _refuse_markup(text: str) -> None:
    for input_format, start in _START_OF_FORMAT.items():
        if start.match(text.lstrip()):
            raise InputError(
                f"Standard input is read as plain text, but this looks like {input_format}. "
                f"Add --input-format {input_format}, or --input-format text to link it as it is."
            )
