"""One stored document or table, read from its parts."""

from collections.abc import Generator

from kb_store.journal import Journal, not_stored
from kb_store.versions import Recorded
from linker.documents.tables.model import Column
from linker.stored.corrections import Cell, by_cell
from linker.stored.model import StoredDocument, StoredText
from linker.stored.overlay import corrected_triples, with_corrections
from linker.stored.reading import columns_in, is_table, lines_of_cell, texts_in, title_of


def parts_of(journal: Journal, key: str) -> Generator[Recorded]:
    parts = journal.versions(superseded_too=False, whole=key)
    if (first := next(parts, None)) is None:
        raise not_stored(key)
    yield first
    yield from parts


def read_document(journal: Journal, key: str, cell: Cell = None) -> StoredDocument:
    texts: list[StoredText] = []
    columns: tuple[Column, ...] = ()
    lines, table_name = [], None
    for part in parts_of(journal, key):
        version = part.version
        if cell and is_table(version):
            data = version.own_triples[lines_of_cell(version.own_triples, cell)]
            lines.append(data and with_corrections(data, by_cell(part.corrections).get(cell, {})))
        else:
            lines.append(corrected_triples(part))
        texts += texts_in(version, lines[-1])
        if version.key == key and is_table(version):
            table_name, columns = title_of(version), tuple(columns_in(version.own_triples))
    texts.sort(key=lambda text: text.cell or ())
    return StoredDocument(key, tuple(texts), table_name, columns, tuple(lines))
