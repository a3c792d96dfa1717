"""The routes that link."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePath

from flask import request

from linker.api import Linker, LinkOptions
from linker.documents.model import Document, LinkedDocument, Mention
from linker.documents.tables.arguments import as_table
from linker.documents.tables.model import LinkedTable
from linker.documents.uploads import parse_upload
from linker.documents.writing import Result
from linker.web.api import replies
from linker.web.api.operations import FILE, Operations
from linker.web.api.shapes import linking as shapes
from linker.web.api.shapes import results as answers
from linker.web.request_limits import check_tables, link_documents, link_tables
from sparql.errors import InputError


def add_linking(operations: Operations, current_linker: Callable[[], Linker]) -> None:
    @operations.route("POST", "/link")
    def link_text(asked: shapes.LinkText) -> answers.Document:
        """Link a text."""
        linker = current_linker()
        return _answer(linker, [linker.link(_document(asked), **_options(asked))], asked).documents[0]

    @operations.route("POST", "/batch")
    def link_batch(asked: shapes.LinkBatch) -> answers.Results:
        """Link several texts, which is quicker than a request for each."""
        linker, documents = current_linker(), []
        for number, given in enumerate(asked.documents):
            try:
                documents.append(_document(given))
            except InputError as error:
                raise InputError(f"documents[{number}]: {error}") from None
        return _answer(linker, link_documents(linker, documents, _options(asked)), asked)

    @operations.route("POST", "/table")
    def link_table(asked: shapes.LinkTable) -> answers.Table:
        """Link the cells of a table."""
        if (asked.header or 0) >= len(asked.rows):
            raise InputError(f"The table has no row {asked.header or 0}. Rows count from 0.")
        linker, table = current_linker(), replace(as_table(asked.rows), name=asked.name, header=asked.header)
        check_tables([table], asked.columns or ())
        return _answer(linker, link_tables(linker, [(table, asked.columns)], _options(asked)), asked).tables[
            0
        ]

    @operations.route("POST", "/file", body=FILE)
    def link_file(asked: shapes.LinkFile) -> answers.Results:
        """Link a file of documents or of tables."""
        linker, options = current_linker(), _options(asked)
        documents, tables = parse_upload(request.get_data(), PurePath(asked.name))
        check_tables(tables)
        linked = link_tables(linker, [(table, None) for table in tables], options)
        return _answer(linker, [*link_documents(linker, documents, options), *linked], asked)


def _document(given: shapes.LinkText | shapes.GivenDocument) -> Document:
    mentions = (
        Mention(mention.start, mention.end, None if mention.candidates is None else tuple(mention.candidates))
        for mention in given.mentions or ()
    )
    return Document(given.text, None if given.mentions is None else tuple(mentions), given.id)


def _options(asked: shapes.Linking) -> LinkOptions:
    return {
        "method": asked.method,
        "min_confidence": asked.min_confidence,
        "types": asked.types,
        "sources": asked.sources,
        "explain": asked.explain,
        "top": asked.top,
    }


def _answer(linker: Linker, results: Sequence[Result], asked: shapes.Linking) -> answers.Results:
    receipts = linker.results.add(list(map(_unexplained, results))) if asked.store else [None] * len(results)
    pairs = list(zip(linker.results.corrected(results) if asked.store else results, receipts, strict=True))
    return answers.Results(
        [
            replies.document(result, receipt)
            for result, receipt in pairs
            if isinstance(result, LinkedDocument)
        ],
        [replies.table(result, receipt) for result, receipt in pairs if isinstance(result, LinkedTable)],
    )


def _unexplained(result: Result) -> Result:
    """Stored rivals would have itsrdf:taIdentRef too, and so count as links in a plain query."""
    if isinstance(result, LinkedDocument):
        return replace(result, links=tuple(replace(link, ranking=None) for link in result))
    return replace(result, cells=tuple(replace(c, link=replace(c.link, ranking=None)) for c in result))
