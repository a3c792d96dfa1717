"""A file that was sent with its name, and may hold documents or tables."""

from io import BytesIO
from pathlib import PurePath

from kb_store.compression import decompressing, plain_name, plain_suffix, reporting_damage
from linker.documents.decoding import decode
from linker.documents.formats import FORMAT_OF_SUFFIX, TABLE_FORMAT_OF_SUFFIX
from linker.documents.model import Document
from linker.documents.naming import file_prefix
from linker.documents.reading import parse_documents
from linker.documents.tables.model import Table
from linker.documents.tables.reading import Header, NoTableError, parse_tables
from sparql.errors import InputError

_UNREAD = (".pdf", ".doc", ".docx", ".odt", ".rtf", ".xls", ".ods", ".ppt", ".pptx", ".epub", ".zip")
_BLOCKS = (
    "p",
    "div",
    "br",
    "li",
    "dt",
    "dd",
    "td",
    "th",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "blockquote",
    "pre",
)


def parse_upload(data: bytes, path: PurePath) -> tuple[list[Document], list[Table]]:
    suffix, place = plain_suffix(path), path.name or str(path)
    if table_format := TABLE_FORMAT_OF_SUFFIX.get(suffix):
        try:
            return [], uploaded_tables(data, path, table_format, place=place)
        except NoTableError:
            if table_format != "html":
                raise
            data = _visible_text(decode(data, place)).encode()
    if suffix in _UNREAD:
        raise InputError(f"{place}: {suffix} files are not read. Save it as plain text, CSV or xlsx.")
    if plain_name(path).name != path.name:
        raise InputError(f"{place}: only a table may be sent compressed. Unpack the file first.")
    input_format = FORMAT_OF_SUFFIX.get(suffix, "text")
    documents = parse_documents(data, input_format, name=place)
    if input_format == "text":
        documents = [
            Document(each.text, id=place, iri_prefix=file_prefix(place, each.text)) for each in documents
        ]
    return documents, []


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
        return parse_tables(
            plain, table_format, name=name or plain_name(path).stem, place=place, header=header
        )


def _visible_text(page: str) -> str:
    import lxml.html

    root = lxml.html.document_fromstring(f"<p>{page}")
    for hidden in list(root.iter("script", "style", "template", "title")):
        hidden.drop_tree()
    for element in root.iter("*"):
        if element.tag in _BLOCKS:
            element.tail = f"\n{element.tail or ''}"
    return "\n".join(filter(None, (" ".join(line.split()) for line in root.text_content().splitlines())))
