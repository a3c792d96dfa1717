"""Getting whole answers from a server that may cut them, in pages that it can bear.

Pages are keyed by MD5 digests. Those are hex digits, which every server sorts alike, and which are
safe in a query whatever the IRIs and literals hold.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from kb_store.remote.scope import Scope
from sparql.client import Client, Row, RowCapError
from sparql.errors import InputError, QueryLimitError
from sparql.terms import Term

_MOST_ROWS = 20_000
_MOST_NODES = 500
_ROWS_PER_NODE = 5
# The server sorts all subjects for each page of them, so the pages are as large as can be.
_MOST_SUBJECTS = 200_000
_VIRTUOSO_MOST_SORTED = 10_000
_SUCCESSES_BEFORE_GROWING = 32
_SHARE_KEYS = range(16**8)


@dataclass(frozen=True, slots=True)
class Question:
    """What to ask about some nodes. The callables get the clause that binds ?s to them."""

    variables: str
    pattern: Callable[[str], str]
    key: Callable[[str], str]
    """Binds ?key to a digest. Rows about one node come in one answer if they have the same key."""


def digest(predicate: str, value: str) -> str:
    """Return an expression for the digest of what two variables hold."""
    return f'MD5(CONCAT(STR({predicate}), COALESCE(STR({value}), ""), COALESCE(LANG({value}), "")))'


def named(nodes: Sequence[str]) -> str:
    # Virtuoso writes a lone value into the pattern, and then answers wrongly if it is a blank node.
    return f"VALUES ?s {{ {' '.join(nodes)} <urn:doser:nothing> }}"


def keyed(keys: Sequence[str]) -> str:
    """For subjects whose IRIs cannot be written in a query. This costs the server a scan."""
    quoted = ", ".join(f'"{key}"' for key in keys)
    return f"FILTER(MD5(STR(?s)) IN ({quoted}))"


class _PageSize:
    """Shrinks at a failure, and grows again in time, as the failure may have been a passing one."""

    def __init__(self, most: int) -> None:
        self.rows = self._most = most
        self._successes = 0

    def shrink_to(self, rows: int) -> None:
        self.rows, self._successes = max(1, min(self.rows, rows)), 0

    def succeeded(self) -> None:
        self._successes += 1
        if self._successes % _SUCCESSES_BEFORE_GROWING == 0:
            self.rows = min(self._most, self.rows * 2)


class Pager:
    def __init__(self, client: Client, scope: Scope) -> None:
        self.scope = scope
        self.url = client.url
        self._client = client
        self._page = _PageSize(_MOST_ROWS)
        self._subject_page = _PageSize(_VIRTUOSO_MOST_SORTED if scope.is_virtuoso else _MOST_SUBJECTS)

    @property
    def nodes_at_once(self) -> int:
        return min(_MOST_NODES, math.ceil(self._page.rows / _ROWS_PER_NODE))

    def count(self, variables: str, pattern: str) -> int:
        rows = self._first_rows("(COUNT(*) AS ?n)", f"SELECT DISTINCT {variables} WHERE {{ {pattern} }}")
        if not rows:
            raise QueryLimitError(f"{self.url}: the server sent no rows, not even for a count.")
        if "n" not in rows[0] or not rows[0]["n"].value.isdecimal():
            raise self._off_the_point()
        return int(rows[0]["n"].value)

    def subjects(self, pattern: str) -> Iterator[Term]:
        """Yield every ?s that matches, or raise at the end."""
        total = self.count("?s", pattern)
        listed, key = 0, ""
        while total and (rows := self.subjects_after(key, pattern)):
            listed, key = listed + len(rows), rows[-1]["key"].value
            while rows:  # so that two pages are never held at once
                yield rows.pop()["s"]
        self.check_listed(pattern, listed, total)

    def check_listed(self, pattern: str, listed: int, total: int) -> None:
        """Subjects that were deleted meanwhile are no loss, so a shortfall is counted again."""
        if listed < total and listed < self.count("?s", pattern):
            raise QueryLimitError(
                f"{self.url}: the server listed only {listed:,} of its {total:,} subjects. "
                "It cuts answers without saying so, or its data is changing."
            )

    def subjects_after(self, key: str, pattern: str) -> list[Row]:
        """Return the next rows of ?s and ?key, by key. Only an empty page is the end."""
        subjects = f"{{ SELECT DISTINCT ?s WHERE {{ {pattern} }} }} BIND(MD5(STR(?s)) AS ?key)"
        while True:
            limit = self._subject_page.rows
            try:
                rows = self._first_rows(
                    "?s ?key", f'{subjects} FILTER(?key > "{key}")', f"ORDER BY ?key LIMIT {limit}"
                )
                break
            except QueryLimitError:
                if limit == 1:
                    raise
                self._subject_page.shrink_to(limit // 8)
        self._subject_page.succeeded()
        keys = [row["key"].value if row.keys() == {"s", "key"} else "" for row in rows]
        if not all(a < b and re.fullmatch("[0-9a-f]{32}", b) for a, b in pairwise([key, *keys])):
            raise self._off_the_point()
        return rows

    def answers(
        self, question: Question, nodes: Sequence[str], anchor: Callable[[Sequence[str]], str] = named
    ) -> Iterator[list[Row]]:
        """Yield answers that together hold every row about the nodes."""
        for part in _parts(nodes, math.ceil(len(nodes) / _MOST_NODES)):
            yield from self._in_parts(question, part, anchor)

    def _in_parts(
        self, question: Question, nodes: Sequence[str], anchor: Callable[[Sequence[str]], str]
    ) -> Iterator[list[Row]]:
        pattern = question.pattern(anchor(nodes))
        if len(nodes) == 1:
            yield from self._in_shares(question.variables, pattern, question.key(anchor(nodes)), _SHARE_KEYS)
            return
        try:
            count = self.count(question.variables, pattern)
        except QueryLimitError:
            count = len(nodes) * _ROWS_PER_NODE
            self._page.shrink_to(count // 2)
        if count <= self._page.rows:
            with suppress(QueryLimitError):
                yield self._whole(question.variables, pattern, count)
                return
        for part in _parts(nodes, self._pages_for(count)):
            yield from self._in_parts(question, part, anchor)

    def _in_shares(self, variables: str, pattern: str, key: str, keys: range) -> Iterator[list[Row]]:
        """Yield the rows about one node whose key begins with one of `keys`."""
        share = pattern
        if keys != _SHARE_KEYS:
            share += f' {key} FILTER(?key >= "{keys[0]:08x}" && ?key < "{keys[-1]:08x}g")'
        count = self.count(variables, share)
        if count == 1 or len(keys) == 1:
            yield self._whole(variables, share, count)
            return
        if count <= self._page.rows:
            with suppress(QueryLimitError):
                yield self._whole(variables, share, count)
                return
        width = math.ceil(len(keys) / self._pages_for(count))
        for start in range(0, len(keys), width):
            yield from self._in_shares(variables, pattern, key, keys[start : start + width])

    def _pages_for(self, count: int) -> int:
        """With room to spare, as the rows are not spread evenly."""
        return max(2, math.ceil(1.5 * count / self._page.rows))

    def _whole(self, variables: str, pattern: str, count: int) -> list[Row]:
        if not count:
            return []
        try:
            rows = self._first_rows(f"DISTINCT {variables}", pattern)
        except QueryLimitError:
            self._page.shrink_to(count // 2)
            raise
        if len(rows) != count:
            self._page.shrink_to(len(rows) or count // 2)
            raise QueryLimitError(
                f"{self.url}: the server sent {len(rows):,} rows of an answer that has {count:,}."
            )
        self._page.succeeded()
        return rows

    def _first_rows(self, projection: str, pattern: str, order: str = "") -> list[Row]:
        try:
            return self._client.select(
                f"{self.scope.prologue}SELECT {projection} {self.scope.dataset} WHERE {{ {pattern} }} {order}"
            )
        except RowCapError as capped:
            self._page.shrink_to(len(capped.rows))
            return capped.rows

    def _off_the_point(self) -> InputError:
        return InputError(
            f"{self.url}: the answer does not fit the query. "
            "Give an endpoint that speaks SPARQL 1.1, or build from a dump."
        )


def _parts(nodes: Sequence[str], number: int) -> list[Sequence[str]]:
    size = math.ceil(len(nodes) / number) if nodes else 1
    return [nodes[start : start + size] for start in range(0, len(nodes), size)]
