"""From a table to its links, its columns' types and their relations."""

from collections.abc import Sequence

from kb_store.progress import Progress
from linker.documents.model import Document, Mention
from linker.documents.tables.model import Cell, Column, LinkedTable, Table
from linker.index.index import Index
from linker.index.network import Models
from linker.methods.linking import Linking, Options


class TableLinking:
    def __init__(self, index: Index, models: Models, linking: Linking) -> None:
        self._linking = linking

    def link(
        self, table: Table, columns: Sequence[int] | None, options: Options, progress: Progress
    ) -> LinkedTable:
        headings = table.headings()
        wanted = range(len(headings)) if columns is None else columns
        places = [
            (row, column, text)
            for row in table.body()
            for column, text in enumerate(table.rows[row])
            if column in wanted and text.strip()
        ]
        linked = self._linking.link(
            [Document(text, (Mention(0, len(text)),)) for *_, text in places], options
        )
        cells = tuple(
            Cell(row, column, links[0]) for (row, column, _), links in zip(places, linked, strict=True)
        )
        return LinkedTable(
            table, cells, tuple(Column(n, headings[n], None, 0) for n in wanted), (), options.method
        )
