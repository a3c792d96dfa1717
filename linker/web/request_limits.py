"""What one request may ask for in all. Unlike `doser link`, it holds all of its results at once."""

from collections.abc import Iterable, Sequence
from itertools import islice

from linker.api import Linker, LinkOptions
from linker.documents import limits
from linker.documents.limits import check_limit
from linker.documents.model import Document, LinkedDocument
from linker.documents.naming import escape
from linker.documents.tables.limits import cells_in, cells_linked, characters_in, check_table, limited
from linker.documents.tables.model import LinkedTable, Table
from linker.documents.uploads import MAX_CELLS
from linker.methods.options import Options
from sparql.errors import TooLargeError

MAX_DOCUMENTS = 100_000
MAX_TABLES = 1000
MAX_LINKED_CELLS = 1_000_000
MAX_CELL_CHARACTERS = 100_000_000
MAX_NAMED_COLUMNS = 1000
_REQUEST, _MEND = "The request", "Send less at a time, or use `doser link`"


def link_documents(linker: Linker, given: Iterable[Document], options: LinkOptions) -> list[LinkedDocument]:
    """Together they may have as many mentions as one document may."""
    documents = list(islice(given, MAX_DOCUMENTS + 1))
    if len(documents) > MAX_DOCUMENTS:
        raise TooLargeError(f"{_REQUEST} has more documents than the limit of {MAX_DOCUMENTS:,}. {_MEND}.")
    _check_mentions(sum(len(document.mentions or ()) for document in documents))
    limits.check_spanned(sum(map(limits.spanned, documents)), _REQUEST)
    results, mentions, ranked, named = [], 0, 0, 0
    for result in linker.link_all(documents, **options):
        results.append(result)
        _check_mentions(mentions := mentions + len(result))
        ranked += sum(len(link.ranking) for link in result.links if link.ranking)
        check_limit(ranked, limits.MAX_RANKED, _REQUEST, "or more candidates to explain", _MEND)
        limits.check_named(named := named + len(result) * limits.name_length(result.document), _REQUEST)
    return results


def link_tables(
    linker: Linker, chosen: Iterable[tuple[Table, Sequence[int | str] | None]], options: LinkOptions
) -> list[LinkedTable]:
    """Each table comes with its columns, if they are named."""
    top = min(options.get("top", Options().top), limits.LONGEST_RANKING) if options.get("explain") else 1
    results, left = [], min(MAX_LINKED_CELLS, limits.MAX_RANKED // top)
    for table, columns in chosen:
        with limited(cells_linked, left):
            results.append(linker.link_table(table, columns, **options))
        left -= len(results[-1].cells)
    return results


def check_tables(tables: Sequence[Table], columns: Iterable[object] = ()) -> None:
    check_limit(len(tables), MAX_TABLES, _REQUEST, "tables", _MEND)
    check_limit(sum(cells_in(table.rows) for table in tables), MAX_CELLS, _REQUEST, "cells", _MEND)
    characters = sum(characters_in(table.rows) for table in tables)
    check_limit(characters, MAX_CELL_CHARACTERS, _REQUEST, "characters in its cells", _MEND)
    named = sum(1 + str(column).count(",") for column in columns)
    check_limit(named, MAX_NAMED_COLUMNS, _REQUEST, "names in `columns`", "Leave them out to have them found")
    for table in tables:
        check_table(table)


def check_cells_as_rdf(results: Sequence[LinkedTable]) -> None:
    """As RDF, a cell takes a hundred times the room that it takes in a table."""
    cells = sum(len(result.cells) for result in results)
    check_limit(cells, limits.MAX_MENTIONS, _REQUEST, "cells to write as RDF", "Ask for a table or for JSON")
    limits.check_named(sum(len(each.cells) * len(escape(each.table.name)) for each in results), _REQUEST)


def _check_mentions(count: int) -> None:
    check_limit(count, limits.MAX_MENTIONS, _REQUEST, "or more mentions", _MEND)
