"""Asking a remote SPARQL endpoint. An answer that shows any sign of being partial is an error."""

import json

import requests
from SPARQLWrapper import JSON, POST, SPARQLWrapper

from sparql.connection import Connection
from sparql.errors import InputError, QueryLimitError
from sparql.terms import Term

Row = dict[str, Term]

_ADDRESS_MEND = (
    "Give the address that takes SPARQL queries; it often ends in /sparql or /query. "
    "If this is a dump, download it and give the file."
)


class RowCapError(QueryLimitError):
    """The server says that it sent no more rows than its cap. They are the first of the answer."""

    def __init__(self, url: str, rows: list[Row]) -> None:
        super().__init__(f"{url}: the server cut its answer at {len(rows):,} rows.")
        self.rows = rows


class Client(Connection):
    """A QueryLimitError means that a smaller query may succeed.

    Some servers cut answers with no sign at all: only a count, or a further page, can show that.
    """

    address_mend = _ADDRESS_MEND
    successes = (200, 206)

    def select(self, query: str) -> list[Row]:
        wrapper = SPARQLWrapper(self.url, returnFormat=JSON, agent=str(self._session.headers["User-Agent"]))
        wrapper.setMethod(POST)
        wrapper.setOnlyConneg(True)
        wrapper.setQuery(query)
        # SPARQLWrapper words the request but must not send it: it would install a Digest login for the
        # whole process, pass a token on to wherever it is redirected, and drop the query on the way.
        request = wrapper._createRequest()
        assert isinstance(request.data, bytes)
        with self._answer_to("POST", request.data, dict(request.header_items())) as response:
            return self._rows(response)

    def _rows(self, response: requests.Response) -> list[Row]:
        headers = response.headers
        # Checked before the body is read, which may be a dump of many gigabytes.
        media_type = headers.get("Content-Type", "").partition(";")[0].strip().lower()
        if not media_type.endswith(("/json", "results+json", "/javascript")):
            what = "an HTML page" if "html" in media_type else media_type or "an unnamed format"
            raise InputError(f"{self.url}: the answer is {what}, not SPARQL results in JSON. {_ADDRESS_MEND}")
        if headers.get("X-SQL-State") == "S1TAT" or "X-SPARQL-Anytime" in headers:
            raise QueryLimitError(f"{self.url}: the server ran out of time, and sent part of its answer.")
        try:
            # Fuseki and QLever append a complaint to an answer that they give up on: then it is no JSON.
            results = json.loads(response.content.decode("utf-8-sig", "surrogateescape"), strict=False)
        except ValueError:
            raise QueryLimitError(f"{self.url}: the answer broke off, as after a timeout.") from None
        try:
            rows = list(results["results"]["bindings"])
            for row in rows:  # in place, as a page of them takes many megabytes
                row.update({name: Term.from_json(term) for name, term in row.items()})
        except AttributeError, KeyError, TypeError, ValueError:
            raise InputError(
                f"{self.url}: the answer is JSON, but not SPARQL results. {_ADDRESS_MEND}"
            ) from None
        cap = headers.get("X-SPARQL-MaxRows", "")
        if cap.isdecimal() and 0 < int(cap) <= len(rows):
            raise RowCapError(self.url, rows)
        if response.status_code == 206:
            raise QueryLimitError(f"{self.url}: the server sent part of its answer (206).")
        return rows
