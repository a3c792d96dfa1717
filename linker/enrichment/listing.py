"""Reading lists from a store that may cut its answers."""

from collections.abc import Iterator

from kb_store.remote.paging import Pager
from sparql.errors import QueryLimitError
from sparql.terms import Term


def subjects(pager: Pager, pattern: str) -> Iterator[Term]:
    """Yield every ?s that matches, or raise at the end."""
    total = pager.count("?s", pattern)
    listed, key = 0, ""
    while total and (rows := pager.subjects_after(key, pattern)):
        yield from (row["s"] for row in rows)
        listed, key = listed + len(rows), rows[-1]["key"].value
    # Subjects that were deleted meanwhile are no loss, so a shortfall is counted again.
    if listed < total and listed < pager.count("?s", pattern):
        raise QueryLimitError(f"{pager.url}: the server listed only {listed:,} of {total:,} resources.")
