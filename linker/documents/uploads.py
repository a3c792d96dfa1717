"""A file that was sent with its name, and may hold documents or tables."""

from io import BytesIO
from pathlib import PurePath

from kb_store.compression import decompressing, plain_name, plain_suffix, reporting_damage
from linker.documents.formats import FORMAT_OF_SUFFIX, TABLE_FORMAT_OF_SUFFIX
from linker.documents.model import Document
from linker.documents.naming import file_prefix
from linker.documents.reading import parse_documents
from linker.documents.tables.model import Table
from linker.documents.tables.reading import NoTableError, parse_tables
from sparql.errors import InputError


def parse_upload(data: bytes, path: PurePath) -> tuple[list[Document], list[Table]]:
    suffix, place = plain_suffix(path), path.name or str(path)
    if table_format := TABLE_FORMAT_OF_SUFFIX.get(suffix):
        try:
            with reporting_damage(place), decompressing(BytesIO(data), path) as plain:
                return [], parse_tables(plain, table_format, name=plain_name(path).stem, place=place)
        except NoTableError:
            if table_format != "html":
                raise
    if plain_name(path).name != path.name:
        raise InputError(f"{place}: only a table may be sent compressed. Unpack the file first.")
    input_format = FORMAT_OF_SUFFIX.get(suffix, "text")
    documents = parse_documents(data, input_format, name=place)
    if input_format == "text":
        documents = [
            Document(each.text, id=place, iri_prefix=file_prefix(place, each.text)) for each in documents
        ]
    return documents, []
