"""A file that was sent with its name, and may hold documents or tables."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import islice
from pathlib import PurePath
from zipfile import BadZipFile, ZipFile

from kb_store.compression import decompressing, plain_name, plain_suffix, reporting_damage
from linker.documents.foreign import refuse_foreign_name
from linker.documents.formats import FORMAT_OF_SUFFIX, TABLE_FORMAT_OF_SUFFIX
from linker.documents.model import Document
from linker.documents.naming import file_prefix
from linker.documents.reading import documents_in
from linker.documents.tables.limits import cells_read, check_unpacked, limited
from linker.documents.tables.model import Table
from linker.documents.tables.reading import Header, NoTableError, parse_tables
from sparql.errors import InputError

MAX_UNPACKED_MB = 200
MAX_CELLS = 5_000_000


def parse_upload(data: bytes, path: PurePath) -> tuple[Iterable[Document], list[Table]]:
    suffix, place = plain_suffix(path), path.name or str(path)
    input_format = FORMAT_OF_SUFFIX.get(suffix, "text")
    if table_format := TABLE_FORMAT_OF_SUFFIX.get(suffix):
        try:
            return [], uploaded_tables(data, path, table_format, place=place)
        except NoTableError:
            if table_format != "html":
                raise
            input_format = "page"
    refuse_foreign_name(PurePath(place))
    if plain_name(path).name != path.name:
        raise InputError(f"{place}: only a table may be sent compressed. Unpack the file first.")
    documents = uploaded_documents(data, input_format, place)
    if input_format in ("text", "page"):
        return [Document(d.text, id=place, iri_prefix=file_prefix(place, d.text)) for d in documents], []
    return documents, []


def uploaded_documents(data: bytes, input_format: str, place: str) -> Iterator[Document]:
    """Each is parsed when it is taken, so that too many are refused early."""
    return documents_in(BytesIO(data), input_format, place)


def uploaded_tables(
    data: bytes,
    path: PurePath,
    table_format: str,
    *,
    place: str,
    name: str | None = None,
    header: Header = "auto",
) -> list[Table]:
    with reporting_damage(place), decompressing(BytesIO(data), path) as plain:
        content = b"".join(islice(iter(lambda: plain.read(1 << 20), b""), MAX_UNPACKED_MB + 1))
    size = max(len(content), _unzipped_size(content) if table_format == "xlsx" else 0)
    check_unpacked(size, place, MAX_UNPACKED_MB << 20)
    name = name or plain_name(path).stem
    with limited(cells_read, MAX_CELLS):
        return parse_tables(BytesIO(content), table_format, name=name, place=place, header=header)


def _unzipped_size(content: bytes) -> int:
    """zipfile reads no more of a part than the archive declares."""
    # The workbook's reader explains a damaged archive.
    with suppress(BadZipFile, ValueError, RuntimeError), ZipFile(BytesIO(content)) as archive:
        return sum(part.file_size for part in archive.infolist())
    return 0
